; Copying and filling are much of the kernel's work, so these replace the C library's.
	.global	memcpy, memset

memcpy:
	mov	r4, r1
	add	r3, r3, r2		; the end of the source
	xor	r5, r1, r2
	andi	r5, r5, 3
	bnez	r5, .Lskewed
.Lalign:
	andi	r5, r2, 3
	beqz	r5, .Laligned
	beq	r2, r3, .Ldone
	lbup	r5, (r2), 1
	sbp	r5, (r4), 1
	jmp	.Lalign
.Laligned:
	addi	r6, r3, -32
	blt	r6, r2, .Lwords
.Leight_words:
	lwp	r5, (r2), 4
	swp	r5, (r4), 4
	lwp	r5, (r2), 4
	swp	r5, (r4), 4
	lwp	r5, (r2), 4
	swp	r5, (r4), 4
	lwp	r5, (r2), 4
	swp	r5, (r4), 4
	lwp	r5, (r2), 4
	swp	r5, (r4), 4
	lwp	r5, (r2), 4
	swp	r5, (r4), 4
	lwp	r5, (r2), 4
	swp	r5, (r4), 4
	lwp	r5, (r2), 4
	swp	r5, (r4), 4
	bge	r6, r2, .Leight_words
.Lwords:
	addi	r6, r3, -4
	blt	r6, r2, .Lbytes
.Lword:
	lwp	r5, (r2), 4
	swp	r5, (r4), 4
	bge	r6, r2, .Lword
.Lskewed:
	addi	r6, r3, -4
	blt	r6, r2, .Lbytes
.Lfour_bytes:
	lbup	r5, (r2), 1
	sbp	r5, (r4), 1
	lbup	r5, (r2), 1
	sbp	r5, (r4), 1
	lbup	r5, (r2), 1
	sbp	r5, (r4), 1
	lbup	r5, (r2), 1
	sbp	r5, (r4), 1
	bge	r6, r2, .Lfour_bytes
.Lbytes:
	beq	r2, r3, .Ldone
.Lbyte:
	lbup	r5, (r2), 1
	sbp	r5, (r4), 1
	bne	r2, r3, .Lbyte
.Ldone:
	ret

memset:
	mov	r4, r1
	add	r3, r3, r1
	andi	r5, r1, 3
	or	r5, r5, r2
	bnez	r5, .Lfill		; only aligned zeros are worth hurrying
	addi	r6, r3, -32
	blt	r6, r4, .Lfill
.Lclear:
	swp	r0, (r4), 4
	swp	r0, (r4), 4
	swp	r0, (r4), 4
	swp	r0, (r4), 4
	swp	r0, (r4), 4
	swp	r0, (r4), 4
	swp	r0, (r4), 4
	swp	r0, (r4), 4
	bge	r6, r4, .Lclear
.Lfill:
	beq	r4, r3, .Ldone
	sbp	r2, (r4), 1
	jmp	.Lfill
