; Start-up. The stack holds argc, the arguments, a null, the environment and a null.
	.global	_start, environ
_start:
	lw	r1, 0(sp)
	addi	r2, sp, 4
	slli	r3, r1, 2
	add	r3, r3, r2
	addi	r3, r3, 4
	la	r4, environ
	sw	r3, 0(r4)
	call	main
	call	exit

	.bss
environ:
	.space	4
