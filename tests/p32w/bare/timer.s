; The timer, which ticks once for each instruction attempted.
        li r5, 1
        writes sw TRELOAD, 0x87654321
        writes sw TCOUNT, 100
        reads lw TRELOAD, 0x87654321
        reads lw TCOUNT, 100
        sw r5, TCTRL(r0) | lw r1, TCOUNT(r0) | lw r2, TCOUNT(r0) | lw r3, TCTRL(r0) | sw r0, TCTRL(r0)
        expect r1, 99 | expect r2, 98 | expect r3, 1
        reads lw TCOUNT, 96
        reads lw TCTRL, 0

        ; The tick that reaches 0 reloads, and raises the request.
        writes sw TRELOAD, 10
        writes sw TCOUNT, 2
        sw r5, TCTRL(r0) | lw r1, TCTRL(r0) | lw r2, TCOUNT(r0) | lw r3, TCTRL(r0) | sw r0, TCTRL(r0)
        expect r1, 1 | expect r2, 10 | expect r3, 3
        reads lw TCTRL, 2
        reads lw IO_REQUESTS, 1
        writes sw TCTRL, 0xFFFFFFFE
        reads lw TCTRL, 0

        ; It goes round while the request stands.
        writes sw TCOUNT, 10
        li r1, 1001 | sw r5, TCTRL(r0)
round:  addi r1, r1, -1 | bnez r1, round
        lw r1, TCOUNT(r0) | expect r1, 7

        ; A count of 0 wraps.
        writes sw TCTRL, 2
        sw r0, TCOUNT(r0) | sw r5, TCTRL(r0) | lw r1, TCOUNT(r0) | lw r2, TCTRL(r0)
        expect r1, -1 | expect r2, 1

        ; An LI32 is one tick, a failed instruction is one, and the entry to the handler is none.
        jmp counted
look:   lw r2, TCOUNT(r0) | jmp handler
counted:
        li r1, 100 | sw r1, TCOUNT(r0) | li32 r2, 0 | lw r2, TCOUNT(r0) | expect r2, 98
        la r2, look | mtcr VBR, r2
        traps MISALIGNED, 1: sw r1, TCOUNT(r0) | lw r3, 1(r0)
        expect r2, 98

        ; WAIT goes straight to the expiry.
        mtcr IMASK, r5
        writes sw TRELOAD, 500
        writes sw TCOUNT, 0xF0000000
        wait | lw r1, TCOUNT(r0) | expect r1, 499
