; The way into the kernel, which wants the call's number in r1 and its arguments in r2 to r5.
	.global	syscall, __call

; long syscall(int number, ...)
syscall:
	lw	r1, 4(sp)
	lw	r2, 8(sp)
	lw	r3, 12(sp)
	lw	r4, 16(sp)
	lw	r5, 20(sp)
	jmp	__call

; long __call(int number, long, long, long) finds everything in place.
__call:
	syscall
	addi	r2, r0, -4095
	bgeu	r1, r2, .Lfailed
	ret
.Lfailed:
	neg	r1, r1
	la	r2, errno
	sw	r1, 0(r2)
	li	r1, -1
	ret
