; Linked ahead of the library when a program prints no doubles, to keep that part of printf out.
	.global	__print_float
__print_float:
	ret
