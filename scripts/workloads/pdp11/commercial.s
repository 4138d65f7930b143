/ A million rounds of string and packed decimal instructions. It ends with a system
/ call, and touches nothing outside itself, so a bare processor can run it too.
movci = 76130; cmpci = 76144; locci = 76140
addpi = 76170; cmppi = 76172; mulpi = 76174; cvtpni = 76154
packed = 60000; zoned = 0

	mov	$1000.,thousands
1:	mov	$1000.,rounds
2:	movci; line; copy; 40
	cmpci; line; copy; 40
	locci; copy; '.
	addpi; price; total; total
	mulpi; price; price; square
	cmppi; square; total
	cvtpni; total; shown
	dec	rounds
	bne	2b
	dec	thousands
	bne	1b
	mov	$1,r0
	sys	4; digits; 15.
	clr	r0
	sys	1

.data
thousands: 0
rounds:	0
line:	40.; text
copy:	80.; buffer
price:	packed+5; cents
total:	packed+15.; sum
square:	packed+15.; product
shown:	zoned+15.; digits
text:	<Forty characters, and a stop at the end.>
cents:	.byte 22, 64, 134, 0
sum:	.byte 0, 0, 0, 0, 0, 0, 0, 14
product: .=.+8.
digits:	.=.+16.
buffer:	.=.+80.
