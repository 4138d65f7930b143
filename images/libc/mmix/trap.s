% long __trap(int call, int handle, long argument)
% The handle is part of the instruction, so that is put together here and run by RESUME.
	GLOBAL	__trap
__trap	SLU	$0,$0,8
	OR	$0,$0,$1
	PUT	rX,$0
	GETA	$0,L:done
	PUT	rW,$0
	SET	$255,$2
	RESUME	0
L:done	SET	$0,$255
	POP	1,0
