% Start-up. $0 is argc and $1 is argv. The stack grows down from the end of the pool segment.
	GLOBAL	Main,environ
Main	SETH	$254,#6000
	LDO	$5,environ
	SET	$4,$1
	SET	$3,$0
	PUSHJ	$2,main
	PUSHJ	$1,exit

	DATA
	ALIGN	8
environ	OCTA	L:none
L:none	OCTA	0
