; Translation, its exceptions, and what must change when an entry does.
PAGE = 0x00420000                       ; slot 32
RIVAL = PAGE + 0x40000                  ; the same slot
OTHER = RAM + 0x1000
        jmp first
; Writes the entry r1, r2.
map:    mtcr TLBHI, r1 | mtcr TLBLO, r2 | tlbw | ret
first:  li r1, 9 | mtcr ASID, r1 | call map_rom
        li r1, 7 | mtcr ASID, r1
        ; Those entries were for another ASID.
        traps MISS_X, unmapped: mtcr STATUS, r0 | unmapped: .word 0
        call map_rom
        writes sw RAM + 8, 0x1111
        writes sw OTHER + 8, 0x2222
        li r5, PAGE | li r6, RIVAL

        traps MISS_R, PAGE + 9: mtcr STATUS, r0 | lb r3, 9(r5)
        mfcr r1, TLBHI | expect r1, PAGE + 7
        traps MISS_W, PAGE + 8: mtcr STATUS, r0 | sw r3, 8(r5)
        traps MISS_R, PAGE + 8: mtcr STATUS, r0 | swap r3, 8(r5)
        traps MISALIGNED, PAGE + 2: mtcr STATUS, r0 | lw r3, 2(r5)
        traps MISS_X, PAGE, PAGE: mtcr STATUS, r0 | jr r5
        mfcr r1, TLBHI | expect r1, PAGE + FETCH_SIDE + 7

        ; V alone grants reading.
        li r1, PAGE + 7 | li r2, RAM + V | call map
        user lw r3, 8(r5)
        expect r3, 0x1111
        mtcr TLBHI, r0
        traps PROTECT, PAGE + 8: mtcr STATUS, r0 | sb r0, 8(r5)
        mfcr r1, TLBHI | expect r1, PAGE + 7
        traps PROTECT, PAGE + 8: li r3, 5 | mtcr STATUS, r0 | swap r3, 8(r5)
        expect r3, 5 | reads lw RAM + 8, 0x1111
        ; The two sides are apart, and the supervisor uses neither.
        traps MISS_X, PAGE, PAGE: mtcr STATUS, r0 | jr r5
        lw r3, 8(r5) | expect r3, 0

        li r1, PAGE + 7 | li r2, OTHER + V + W | call map
        user lw r3, 8(r5) | sw r3, 0xFFC(r5)
        expect r3, 0x2222 | reads lw OTHER + 0xFFC, 0x2222
        traps MISS_R, PAGE + 0x1000: mtcr STATUS, r0 | lw r3, 0x1000(r5)
        ; Rights are lost as soon as the entry changes.
        li r1, PAGE + 7 | li r2, OTHER + V | call map
        traps PROTECT, PAGE: mtcr STATUS, r0 | sw r3, 0(r5)
        li r1, PAGE + 7 | li r2, OTHER + W + X | call map
        traps MISS_R, PAGE: mtcr STATUS, r0 | lw r3, 0(r5)

        ; A slot holds one page, of one address space.
        li r1, PAGE + 7 | li r2, RAM + V | call map
        traps MISS_R, RIVAL: mtcr STATUS, r0 | lw r3, 0(r6)
        li r1, RIVAL + 7 | li r2, OTHER + V | call map
        user lw r3, 8(r6)
        expect r3, 0x2222
        traps MISS_R, PAGE: mtcr STATUS, r0 | lw r3, 0(r5)
        li r1, RIVAL + 8 | call map
        traps MISS_R, RIVAL: mtcr STATUS, r0 | lw r3, 0(r6)
        li r1, 8 | mtcr ASID, r1 | call map_rom
        user lw r4, 8(r6)
        expect r4, 0x2222
        li r1, 7 | mtcr ASID, r1 | call map_rom
        traps MISS_R, RIVAL: mtcr STATUS, r0 | lw r3, 0(r6)

        ; An entry may lead anywhere, and a bus error tells the physical address.
        li r1, PAGE + 7 | li r2, 0xFFFFF000 + V + W | call map
        user li r3, 0x5A | sb r3, 0xF21(r5) | lbu r4, 0xFF0(r5)
        expect r4, 1 | reads lbu 0xFFFFFF21, 0x5A
        li r1, PAGE + 7 | li r2, NOWHERE + V | call map
        traps BUSERROR, NOWHERE + 4: mtcr STATUS, r0 | lw r3, 4(r5)
        traps PROTECT, PAGE + 4: mtcr STATUS, r0 | sw r3, 4(r5)
        li r1, PAGE + 7 | li r2, V + W | call map
        traps BUSERROR, 4: mtcr STATUS, r0 | sw r3, 4(r5)
        ; But it cannot open the upper half.
        li r1, UPPER + PAGE + 7 | li r2, RAM + V | call map
        traps PRIVILEGE, UPPER + PAGE: li r1, UPPER + PAGE | mtcr STATUS, r0 | lw r3, 0(r1)

        writes sw RAM, 0x20300001       ; addi r3, r0, 1
        writes sw RAM + 4, 0x70000000   ; syscall
        writes sw OTHER, 0x20300002
        writes sw OTHER + 4, 0x70000000
        li r1, PAGE + FETCH_SIDE + 7 | li r2, RAM + V + W | call map
        traps PROTECT, PAGE, PAGE: mtcr STATUS, r0 | jr r5
        mfcr r1, TLBHI | expect r1, PAGE + FETCH_SIDE + 7
        li r2, RAM + V + X | call map
        traps SYSTEM_CALL, 0, PAGE + 4: mtcr STATUS, r0 | jr r5
        expect r3, 1
        ; The same address with another frame, then with that frame changed, by either mode.
        li r2, OTHER + V + X | call map
        traps SYSTEM_CALL, 0, PAGE + 4: mtcr STATUS, r0 | jr r5
        expect r3, 2
        writes sw OTHER, 0x20300003
        traps SYSTEM_CALL, 0, PAGE + 4: mtcr STATUS, r0 | jr r5
        expect r3, 3
        li r1, RIVAL + 7 | li r2, OTHER + V + W | call map
        traps SYSTEM_CALL, 0, PAGE + 4: mtcr STATUS, r0 | li r3, 4 | sb r3, 0(r6) | li r3, 0 | jr r5
        expect r3, 4

        ; An LI32 whose second word is on the next page fetches it.
        writes sw OTHER + 0xFFC, 0x2E030000
        li r4, PAGE + 0xFFC
        li r1, PAGE + 0x1000 + 7 | li r2, RAM + V + X | call map
        traps MISS_X, PAGE + 0x1000, PAGE + 0xFFC: mtcr STATUS, r0 | jr r4
        mfcr r1, TLBHI | expect r1, PAGE + 0x1000 + FETCH_SIDE + 7
        li r2, RAM + V | call map
        traps PROTECT, PAGE + 0x1000, PAGE + 0xFFC: mtcr STATUS, r0 | jr r4
        expect r3, 4
        li r2, RAM + V + X | call map
        traps SYSTEM_CALL, 0, PAGE + 0x1004: mtcr STATUS, r0 | jr r4
        expect r3, 0x20300001

        ; A call to an unmapped place is made; one with an unmapped stack is not.
        li r1, RIVAL + 0x100 | mtcr USP, r1
        traps MISS_X, RIVAL, RIVAL: mtcr STATUS, r0 | callr r6
        mfcr r1, USP | expect r1, RIVAL + 0xFC
        li r1, PAGE + 0x100 | mtcr USP, r1
        traps MISS_W, PAGE + 0xFC: mtcr STATUS, r0 | callr r6
        traps MISS_R, PAGE + 0x100: mtcr STATUS, r0 | ret
        mfcr r1, USP | expect r1, PAGE + 0x100

        ; A handler that only loads TLBLO serves a walk over more pages than there are slots.
        jmp walk
refill: mfcr r7, CAUSE | addi r7, r7, -SYSTEM_CALL | beqz r7, handler
        addi r4, r4, 1 | li r7, RAM + V | mtcr TLBLO, r7 | tlbw | rte
walk:   la r1, refill | mtcr VBR, r1 | li r4, 0 | li r3, 0 | li r5, 0x7FF00000
        la r9, walked | mtcr STATUS, r0
step:   lw r1, 8(r5) | lw r2, 8(r5) | add r3, r3, r2 | addi r5, r5, 0x1000 | bge r5, r0, step
        syscall
walked: expect r4, 256 | expect r3, 256 * 0x1111
