; Loads and stores in their three formats, and SWAP.
WORD = 0x8091A2F3
        li r1, RAM | li r2, WORD | sw r2, 0(r1)
        li r2, 0x01727374 | sw r2, 4(r1)
        lb r3, 0(r1) | expect r3, 0xFFFFFFF3
        lb r3, 4(r1) | expect r3, 0x74
        lbu r3, 3(r1) | expect r3, 0x80
        lh r3, 2(r1) | expect r3, 0xFFFF8091
        lh r3, 4(r1) | expect r3, 0x7374
        lhu r3, 0(r1) | expect r3, 0xA2F3
        lw r3, 0(r1) | expect r3, WORD
        li r4, RAM + 32768 | lw r3, -32768(r4) | expect r3, WORD
        li r4, RAM - 32764 | lw r3, 32764(r4) | expect r3, WORD
        mov r4, r1 | lw r4, 0(r4) | expect r4, WORD
        li r2, 0x11223344
        sb r2, 9(r1) | lw r3, 8(r1) | expect r3, 0x00004400
        sh r2, 10(r1) | lw r3, 8(r1) | expect r3, 0x33444400
        sw r0, 8(r1) | lw r3, 8(r1) | expect r3, 0

        li r4, 1
        lbx r3, r1, r4 | expect r3, 0xFFFFFFA2
        lbux r3, r1, r4, 2 | expect r3, 0x91
        lhx r3, r1, r4, 2 | expect r3, 0xFFFF8091
        lhux r3, r1, r4, 2 | expect r3, 0x8091
        lwx r3, r1, r4, 4 | expect r3, 0x01727374
        li r5, RAM + 8 | li r6, -1 | lwx r3, r5, r6, 8 | expect r3, WORD
        swx r2, r1, r4, 8 | lw r3, 8(r1) | expect r3, 0x11223344
        sbx r0, r5, r4 | lw r3, 8(r1) | expect r3, 0x11220044
        shx r2, r5, r4, 2 | lw r3, 8(r1) | expect r3, 0x33440044

        mov r4, r1
        lbp r3, 0(r4), 1 | expect r3, 0xFFFFFFF3 | expect r4, RAM + 1
        lbup r3, 2(r4), 127 | expect r3, 0x80 | expect r4, RAM + 128
        lhp r3, -126(r4), 0 | expect r3, 0xFFFF8091 | expect r4, RAM + 128
        lhup r3, -128(r4), -128 | expect r3, 0xA2F3 | expect r4, RAM
        lwp r3, 0(r4), 16 | expect r3, WORD | expect r4, RAM + 16
        swp r2, 0(r4), 2 | shp r2, 0(r4), -2 | sbp r0, 0(r4), 4 | expect r4, RAM + 20
        lw r3, 16(r1) | expect r3, 0x33443300
        ; With one register for both, a load's increment wins, and a store stores the old base.
        mov r4, r1 | lwp r4, 0(r4), 4 | expect r4, RAM + 4
        swp r4, 20(r4), 4 | expect r4, RAM + 8 | lw r3, 24(r1) | expect r3, RAM + 4
        lwp r3, 0(r0), 4 | mov r3, r0 | expect r3, 0

        mov r3, r2 | swap r3, 0(r1) | expect r3, WORD | lw r3, 0(r1) | expect r3, 0x11223344
        mov r4, r1 | swap r4, 0(r4) | expect r4, 0x11223344 | lw r3, 0(r1) | expect r3, RAM
        swap r0, 0(r1) | lw r3, 0(r1) | expect r3, 0

        ; A load into r0 is still made.
        traps BUSERROR, NOWHERE: li r4, NOWHERE | lw r0, 0(r4)
        mov r4, r1 | lwp r0, 0(r4), 4 | expect r4, RAM + 4

        ; Code that is stored is the code that runs: again and again, and just ahead of the PC.
        li r1, RAM + 0x2000 | li r2, 0x64000000 | sw r2, 4(r1)  ; ret
        li r2, 0x20300000 | li r4, 0                            ; addi r3, r0, N
again:  addi r2, r2, 1 | sw r2, 0(r1) | callr r1 | add r4, r4, r3
        andi r5, r2, 0xFF | slti r5, r5, 20 | bnez r5, again
        expect r4, 210
        li r2, 0x4A210004 | sw r2, 0(r1)                        ; sw r2, 4(r1)
        li r2, 0x20300001 | sw r2, 4(r1) | li r2, 0x64000000 | sw r2, 8(r1)
        li r2, 0x20300002 | callr r1 | expect r3, 2
