; The supervisor's instructions, for C.
	.global	read_status, read_bad_address, read_tlb_tag, pending_lines, enable_lines
	.global	wait_for_lines, write_tlb, enter_space, memory_answers, halt, restart

read_status:
	mfcr	r1, STATUS
	ret

read_bad_address:
	mfcr	r1, BADADDR
	ret

read_tlb_tag:
	mfcr	r1, TLBHI
	ret

pending_lines:
	mfcr	r1, IPEND
	ret

enable_lines:
	mtcr	IMASK, r1
	ret

wait_for_lines:
	wait
	ret

write_tlb:
	mtcr	TLBHI, r1
	mtcr	TLBLO, r2
	tlbw
	ret

; The processor ignores the address left in BADADDR, which is for whoever watches from outside.
enter_space:
	mtcr	BADADDR, r2
	mtcr	ASID, r1
	ret

; Whether a word can be read without a bus error. Only for use before the first process runs.
memory_answers:
	mfcr	r2, VBR
	la	r3, .Lanswered
	mtcr	VBR, r3
	mov	r4, r1
	li	r1, 0
	lw	r4, 0(r4)
	li	r1, 1
.Lanswered:
	mtcr	VBR, r2
	ret

halt:
	halt
	jmp	halt

restart:
	li	r1, 1
	mtcr	STATUS, r1
	mtcr	IMASK, r0
	mtcr	VBR, r0
	jr	r0
