; The real-time clock. It starts on Thursday 31 December 2026, at 23:59:58.
; options: -R 1798761598
        jmp first
; r1 is register r2.
get:    sb r2, 0xFFFFFF40(r0) | lbu r1, 0xFFFFFF41(r0) | ret
; Register r2 is set to r1.
put:    sb r2, 0xFFFFFF40(r0) | sb r1, 0xFFFFFF41(r0) | ret
; Waits for r1 microseconds.
pause:  sw r1, TCOUNT(r0) | li r1, 3 | sw r1, TCTRL(r0) | mtcr IMASK, r1 | wait | ret
first:  reads lbu 0xFFFFFF40, 0xFF
        li r2, 0x0A | call get | expect r1, 0x20
        li r2, 0x0B | call get | expect r1, 0x02
        li r2, 0x0C | call get | expect r1, 0x00
        li r2, 0x0D | call get | expect r1, 0x80
        li r2, 0x00 | call get | expect r1, 0x58
        li r2, 0x02 | call get | expect r1, 0x59
        li r2, 0x04 | call get | expect r1, 0x23
        li r2, 0x06 | call get | expect r1, 5
        li r2, 0x07 | call get | expect r1, 0x31
        li r2, 0x08 | call get | expect r1, 0x12
        li r2, 0x09 | call get | expect r1, 0x26
        li r2, 0xB2 | call get | expect r1, 0x20        ; the index has seven bits
        li r2, 0x7F | call get | expect r1, 0
        li r1, 0xA5 | call put | call get | expect r1, 0xA5
        li r2, 0x01 | li r1, 0x5A | call put | call get | expect r1, 0x5A
        li r2, 0x0A | li r1, 0xA6 | call put | call get | expect r1, 0x26
        li r2, 0x06 | li r1, 1 | call put | call get | expect r1, 5

        li r2, 0x0B | li r1, 0x00 | call put
        li r2, 0x04 | call get | expect r1, 0x91
        ; Both idle ticks and instructions are microseconds.
        li r1, 1000000 | call pause
        li r2, 0x00 | call get | expect r1, 0x59
        li r1, 500000
busy:   addi r1, r1, -1 | bnez r1, busy
        li r2, 0x04 | call get | expect r1, 0x12
        li r2, 0x0B | li r1, 0x06 | call put
        li r2, 0x04 | call get | expect r1, 0
        li r2, 0x06 | call get | expect r1, 6
        li r2, 0x09 | call get | expect r1, 27

        ; While it is frozen it may pass through a date that does not exist.
        li r2, 0x0B | li r1, 0x86 | call put
        li r2, 0x07 | li r1, 29 | call put
        li r2, 0x08 | li r1, 2 | call put
        li r2, 0x09 | li r1, 96 | call put
        li r2, 0x32 | li r1, 19 | call put
        li r2, 0x00 | li r1, 30 | call put
        li r1, 5000000 | call pause
        li r2, 0x0B | li r1, 0x06 | call put
        li r2, 0x00 | call get | expect r1, 30
        li r2, 0x07 | call get | expect r1, 29
        li r2, 0x06 | call get | expect r1, 5
        li r1, 3000000 | call pause
        li r2, 0x00 | call get | expect r1, 33
        ; A field may be set as it runs, here in BCD and the afternoon.
        li r2, 0x0B | li r1, 0x00 | call put
        li r2, 0x04 | li r1, 0x92 | call put
        li r2, 0x0B | li r1, 0x06 | call put
        li r2, 0x04 | call get | expect r1, 12
        li r2, 0x08 | call get | expect r1, 2
