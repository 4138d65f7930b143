% A jmp_buf holds the return address, $253, $254, and the place of setjmp's frame in the register stack.
	GLOBAL	setjmp,longjmp
setjmp	GET	$1,rJ
	STOU	$1,$0,0
	STOU	$253,$0,8
	STOU	$254,$0,16
	GET	$1,rO
	STOU	$1,$0,24
	SET	$0,0
	POP	1,0

longjmp	SLU	$251,$1,32
	SR	$251,$251,32
	CSZ	$251,$251,1
	LDOU	$255,$0,0
	PUT	rW,$255
	LDOU	$253,$0,8
	LDOU	$254,$0,16
	LDOU	$252,$0,24
% Pops frames until it is in that of setjmp's caller.
L:pop	GETA	$255,L:below
	PUT	rJ,$255
	POP	0,0
L:below	GET	$255,rO
	SUBU	$255,$252,$255
	BNP	$255,L:pop
% The distance tells which register was to get setjmp's result. RESUME runs a SET of it from $251.
	SUBU	$255,$255,8
	SLU	$255,$255,13
	ORML	$255,#c100
	ORL	$255,#fb00
	PUT	rX,$255
	RESUME	0
