; Start-up for a program that is the ROM. It serves the few system calls that need no kernel.
STACK_TOP = 0x00900000
STACK_ROOM = 0x10000		; that the heap leaves below the stack pointer
UART = 0xFFFFFF00
LINE_STATUS = UART + 5
DATA_READY = 0x01
TRANSMITTER_EMPTY = 0x20
SYSTEM_CALL = 5			; as a cause
ENOMEM = 12
ENOSYS = 38

	.global	_start, environ
_start:
	li	sp, STACK_TOP
	la	r1, _data_load
	la	r2, _data
	la	r3, _edata
	jmp	.Lcopying
.Lcopy:
	lbup	r4, (r1), 1
	sbp	r4, (r2), 1
.Lcopying:
	bltu	r2, r3, .Lcopy
	la	r2, _bss
	la	r3, _end
	jmp	.Lclearing
.Lclear:
	swp	r0, (r2), 4
.Lclearing:
	bltu	r2, r3, .Lclear

	li	r1, 0x83		; 9600 baud, eight bits, no parity
	sb	r1, UART+3(r0)
	li	r1, 12
	sb	r1, UART(r0)
	sb	r0, UART+1(r0)
	li	r1, 0x03
	sb	r1, UART+3(r0)
	la	r1, .Ltrap
	mtcr	VBR, r1

	li	r1, 0
	la	r2, .Lnothing
	mov	r3, r2
	call	main
	call	exit

; The call's number is in r1 and its arguments in r2 to r4. Only r1 changes.
.Ltrap:
	addi	sp, sp, -12
	sw	r3, 0(sp)
	sw	r5, 4(sp)
	sw	r6, 8(sp)
	mfcr	r5, CAUSE
	li	r6, SYSTEM_CALL
	beq	r5, r6, .Lserve
	mtcr	VBR, r0			; any other trap happens again, with no handler to hide it
	jmp	.Lresume
.Lserve:
	mfcr	r5, EPC
	addi	r5, r5, 4
	mtcr	EPC, r5
	mov	r5, r1
	li	r1, 0
	li	r6, 4
	beq	r5, r6, .Lwrite
	li	r6, 3
	beq	r5, r6, .Lread
	li	r6, 17
	beq	r5, r6, .Lsbrk
	li	r1, -ENOSYS
	li	r6, 1
	bne	r5, r6, .Lresume
	andi	r1, r2, 0xFF
	halt

.Lwrite:
	beq	r1, r4, .Lresume
	lbu	r5, LINE_STATUS(r0)
	andi	r5, r5, TRANSMITTER_EMPTY
	beqz	r5, .Lwrite
	lbux	r5, r3, r1
	sb	r5, UART(r0)
	addi	r1, r1, 1
	jmp	.Lwrite

; Up to the end of a line. A carriage return is a newline, and ^D the end of the input.
.Lread:
	beq	r1, r4, .Lresume
	lbu	r5, LINE_STATUS(r0)
	andi	r5, r5, DATA_READY
	beqz	r5, .Lread
	lbu	r5, UART(r0)
	li	r6, 4
	beq	r5, r6, .Lresume
	li	r6, '\r'
	bne	r5, r6, .Lkeep
	li	r5, '\n'
.Lkeep:
	sbx	r5, r3, r1
	addi	r1, r1, 1
	li	r6, '\n'
	bne	r5, r6, .Lread
	jmp	.Lresume

.Lsbrk:
	la	r3, .Lbreak
	lw	r5, 0(r3)
	add	r5, r5, r2
	li	r1, -ENOMEM
	la	r6, _end
	bltu	r5, r6, .Lresume
	li	r6, STACK_ROOM
	sub	r6, sp, r6
	bltu	r6, r5, .Lresume
	lw	r1, 0(r3)
	sw	r5, 0(r3)

.Lresume:
	lw	r3, 0(sp)
	lw	r5, 4(sp)
	lwp	r6, 8(sp), 12
	rte

	.data
environ:
	.word	.Lnothing
.Lbreak:
	.word	_end
.Lnothing:
	.word	0
