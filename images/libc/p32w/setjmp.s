; A jmp_buf holds r8 to r14, the stack pointer after the return, and the return address.
	.global	setjmp, longjmp

setjmp:
	sw	r8, 0(r1)
	sw	r9, 4(r1)
	sw	r10, 8(r1)
	sw	r11, 12(r1)
	sw	r12, 16(r1)
	sw	r13, 20(r1)
	sw	r14, 24(r1)
	addi	r2, sp, 4
	sw	r2, 28(r1)
	lw	r2, 0(sp)
	sw	r2, 32(r1)
	li	r1, 0
	ret

longjmp:
	lw	r8, 0(r1)
	lw	r9, 4(r1)
	lw	r10, 8(r1)
	lw	r11, 12(r1)
	lw	r12, 16(r1)
	lw	r13, 20(r1)
	lw	r14, 24(r1)
	lw	sp, 28(r1)
	lw	r3, 32(r1)
	sltiu	r1, r2, 1	; a value of 0 becomes 1
	add	r1, r1, r2
	jr	r3
