/ Start-up. apsim reads the universe from the first four words.
.globl	___era, ___universe, _environ
start:
	setd
	mov	$__univ,r0
	mov	r0,___universe
	mov	$7,r4
	cmp	r0,$210.
	blt	1f
	sub	$210.-8.,r0	/ 2.10BSD and 2.11BSD are eras 8 and 9
	br	2f
1:
	cmp	r0,r4
	ble	2f
	cmp	r0,$11.
	bne	3f
	dec	r4		/ 1BSD ran on V6
	br	3f
2:
	mov	r0,r4
3:
	mov	r4,___era

/ Before V7 no null follows the arguments. Moving them down over their count makes room for one.
	mov	(sp),r2
	mov	sp,r3
	mov	sp,r1
	mov	r2,r0
	beq	2f
1:
	mov	2(r1),(r1)+
	sob	r0,1b
2:
	clr	(r1)
	cmp	r4,$7
	blt	1f
	cmp	(r1)+,(r1)+
1:
	mov	r1,_environ
	clr	r5
	mov	r1,-(sp)
	mov	r3,-(sp)
	mov	r2,-(sp)
	jsr	pc,___profile	/ only in mcrt0.o
	jsr	pc,_main
	mov	r0,(sp)
	jsr	pc,_exit

/ With separate spaces the data starts at 0, where no variable may be.
.data
	0

.bss
___era:		.=.+2
___universe:	.=.+2
_environ:	.=.+2
