; Branches, jumps, calls and control registers.
        branches beq 5, 5, 1
        branches beq 5, 6, 0
        branches bne 5, 5, 0
        branches bne 5, 0x10005, 1
        branches blt -1, 0, 1
        branches blt 0, 0, 0
        branches blt 0x7FFFFFFF, 0x80000000, 0
        branches bge -1, 0, 0
        branches bge 0, 0, 1
        branches bge 0x7FFFFFFF, 0x80000000, 1
        branches bltu -1, 0, 0
        branches bltu 0, 0, 0
        branches bltu 0, -1, 1
        branches bgeu -1, 0, 1
        branches bgeu 0, 0, 1
        branches bgeu 0, -1, 0
        li r1, 1000 | li r2, 0
back:   add r2, r2, r1 | addi r1, r1, -1 | bnez r1, back
        expect r2, 500500

        jmp onward
peek:   lw r1, 0(sp) | mov r2, sp | ret
onward: call peek
called: expect r1, called | expect r2, STACK - 4 | expect sp, STACK
        la r3, peek | callr r3
called_r:
        expect r1, called_r | expect r2, STACK - 4 | expect sp, STACK
        la r3, jumped | li r1, 0 | jr r3 | li r1, 1
jumped: expect r1, 0
        ; RET goes where the stack says.
        la r1, elsewhere | push r1 | li r1, 0 | ret | li r1, 1
elsewhere:
        expect r1, 0 | expect sp, STACK
        ; CALLR takes its target before it pushes.
        li r1, 0x64000000 | sw r1, 0(sp) | li r1, 0 | callr sp | expect sp, STACK

        li r1, -1
        mtcr EPC, r1 | mfcr r2, EPC | expect r2, -1
        mtcr CAUSE, r1 | mfcr r2, CAUSE | expect r2, -1
        mtcr BADADDR, r1 | mfcr r2, BADADDR | expect r2, -1
        mfcr r3, VBR | mtcr VBR, r1 | mfcr r2, VBR | mtcr VBR, r3 | expect r2, -1
        mtcr USP, r1 | mfcr r2, USP | expect r2, -1 | expect sp, STACK
        mtcr IPEND, r1 | mfcr r2, IPEND | expect r2, 0
        mtcr IMASK, r1 | mfcr r2, IMASK | expect r2, 0xFF
        mtcr ASID, r1 | mfcr r2, ASID | expect r2, 0xFF
        mtcr TLBHI, r1 | mfcr r2, TLBHI | expect r2, 0xFFFFF1FF
        mtcr TLBLO, r1 | mfcr r2, TLBLO | expect r2, 0xFFFFF007
        mtcr STATUS, r1 | mfcr r2, STATUS | expect r2, 0xF
        mtcr IMASK, r0

        ; Clearing S swaps the stack pointers at once, and an exception swaps them back.
        call map_rom
        li r1, 0x1234 | mtcr USP, r1
        traps SYSTEM_CALL, 0: mtcr STATUS, r0 | mov r1, sp | addi sp, sp, 4 | syscall
        expect r1, 0x1234 | expect sp, STACK | mfcr r1, USP | expect r1, 0x1238

        ; RTE drops EPC's low bits, and keeps PS and PIE.
        li r1, S + PS + PIE | mtcr STATUS, r1 | la r1, resumed + 3 | mtcr EPC, r1 | rte | break
resumed:
        mfcr r1, STATUS | expect r1, S + IE + PS + PIE
        li r1, S + IE + PS | mtcr STATUS, r1 | la r1, resumed_again | mtcr EPC, r1 | rte | break
resumed_again:
        mfcr r1, STATUS | expect r1, S + PS
        li r1, S + PIE | mtcr STATUS, r1 | la r1, in_user | mtcr EPC, r1 | la r9, left_user | rte
in_user:
        mov r1, sp | syscall
left_user:
        expect r1, 0x1238 | expect r10, S + PIE
