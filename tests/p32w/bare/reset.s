; The state at reset. This program is its own start.
start:  or r1, r1, r2 | or r1, r1, r3 | or r1, r1, r4 | or r1, r1, r5 | or r1, r1, r6
        or r1, r1, r7 | or r1, r1, r8 | or r1, r1, r9 | or r1, r1, r10 | or r1, r1, r11
        or r1, r1, r12 | or r1, r1, r13 | or r1, r1, r14 | or r1, r1, sp
        mfcr r2, VBR
        jmp begin
checks: expect r1, 0
        expect r2, 0
        mfcr r1, STATUS | expect r1, S
        mfcr r1, EPC | expect r1, 0
        mfcr r1, CAUSE | expect r1, 0
        mfcr r1, BADADDR | expect r1, 0
        mfcr r1, USP | expect r1, 0
        mfcr r1, IPEND | expect r1, 0
        mfcr r1, IMASK | expect r1, 0
        mfcr r1, ASID | expect r1, 0
        mfcr r1, TLBHI | expect r1, 0
        mfcr r1, TLBLO | expect r1, 0
        reads lw TCOUNT, 0
        reads lw TRELOAD, 0
        reads lw TCTRL, 0
        reads lw DMACTL, 0
        reads lw RAM, 0
        reads lw 0x00FFFFFC, 0
        reads lw 0x000FFFFC, 0          ; the ROM's padding
        reads lbu 0xFFFFFF20, 0
        traps BUSERROR, 0x01000000: li r1, 0x01000000 | lw r2, 0(r1)
        ; No TLB entry is valid, not even for page 0 and ASID 0.
        traps MISS_X, 0, 0: mtcr EPC, r0 | li r1, S | mtcr STATUS, r1 | rte
