; The kernel enters here with the signal in r1, its handler in r2, and the saved registers at sp.
	.global	__trampoline
SYS_sigreturn = 66

__trampoline:
	callr	r2
	li	r1, SYS_sigreturn
	syscall
