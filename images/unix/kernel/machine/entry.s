; The ways into the kernel and out of it. This file is linked first.
;
; While a process runs, the supervisor's sp points at its `struct frame`.
	.global	_start, switch_stacks, first_return

FRAME_SP = 60
FRAME_PC = 64
FRAME_TABLE = 68
FRAME_REFILLS = 72
CAUSE_FETCH_MISS = 8
USER_PAGES = 2048
BOOT_STACK_SIZE = 4096

_start:
	la	sp, _end + BOOT_STACK_SIZE
	la	r1, _bss
	li	r2, 0
	la	r3, _end
	sub	r3, r3, r1
	call	memset
	la	r1, exception
	mtcr	VBR, r1
	mov	r1, sp			; free memory starts above the stack
	call	main

; A TLB miss on a page that is present takes 22 instructions, and goes no further than this.
exception:
	sw	r1, 4(sp)
	sw	r2, 8(sp)
	mfcr	r1, CAUSE
	addi	r1, r1, -CAUSE_FETCH_MISS
	sltiu	r1, r1, 3
	beqz	r1, .Lsave
	mfcr	r1, BADADDR
	srli	r1, r1, 12
	sltiu	r2, r1, USER_PAGES
	beqz	r2, .Lsave
	lw	r2, FRAME_TABLE(sp)
	lwx	r1, r2, r1, 4
	andi	r2, r1, 1
	beqz	r2, .Lsave
	mtcr	TLBLO, r1
	tlbw
	lw	r1, FRAME_REFILLS(sp)
	addi	r1, r1, 1
	sw	r1, FRAME_REFILLS(sp)
	lw	r1, 4(sp)
	lw	r2, 8(sp)
	rte

.Lsave:
	sw	r3, 12(sp)
	sw	r4, 16(sp)
	sw	r5, 20(sp)
	sw	r6, 24(sp)
	sw	r7, 28(sp)
	sw	r8, 32(sp)
	sw	r9, 36(sp)
	sw	r10, 40(sp)
	sw	r11, 44(sp)
	sw	r12, 48(sp)
	sw	r13, 52(sp)
	sw	r14, 56(sp)
	mfcr	r1, USP
	sw	r1, FRAME_SP(sp)
	mfcr	r1, EPC
	sw	r1, FRAME_PC(sp)
	mov	r1, sp
	mfcr	r2, CAUSE
	call	trap
.Lrestore:
	lw	r1, FRAME_SP(sp)
	mtcr	USP, r1
	lw	r1, FRAME_PC(sp)
	mtcr	EPC, r1
	lw	r1, 4(sp)
	lw	r2, 8(sp)
	lw	r3, 12(sp)
	lw	r4, 16(sp)
	lw	r5, 20(sp)
	lw	r6, 24(sp)
	lw	r7, 28(sp)
	lw	r8, 32(sp)
	lw	r9, 36(sp)
	lw	r10, 40(sp)
	lw	r11, 44(sp)
	lw	r12, 48(sp)
	lw	r13, 52(sp)
	lw	r14, 56(sp)
	rte

; Where a new process starts.
first_return:
	li	r1, 9			; RTE is to enter user mode, with interrupts on
	mtcr	STATUS, r1
	call	before_returning
	jmp	.Lrestore

; void switch_stacks(uint **save, uint *resume)
switch_stacks:
	addi	sp, sp, -28
	sw	r8, 0(sp)
	sw	r9, 4(sp)
	sw	r10, 8(sp)
	sw	r11, 12(sp)
	sw	r12, 16(sp)
	sw	r13, 20(sp)
	sw	r14, 24(sp)
	sw	sp, 0(r1)
	mov	sp, r2
	lw	r8, 0(sp)
	lw	r9, 4(sp)
	lw	r10, 8(sp)
	lw	r11, 12(sp)
	lw	r12, 16(sp)
	lw	r13, 20(sp)
	lw	r14, 24(sp)
	addi	sp, sp, 28
	ret
