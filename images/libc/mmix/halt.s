	GLOBAL	_exit
_exit	AND	$255,$0,255
	TRAP	0,Halt,0
