; Each exception but the TLB's, its entry, and its place among the others.
        li r1, 0x55 | mtcr BADADDR, r1
        traps SYSTEM_CALL, 0: syscall
        expect r10, S + PS | expect sp, STACK | lw r1, -4(sp) | expect r1, 0
        traps BREAKPOINT, 0: li r1, S + IE | mtcr STATUS, r1 | break
        expect r10, S + PS + PIE
        ; VBR's low bits are dropped when it is used.
        la r1, handler + 3 | mtcr VBR, r1
        traps BREAKPOINT, 0: break

        traps ILLEGAL, 0: .word 0x00000000
        traps ILLEGAL, 0: .word 0xFF000000
        traps ILLEGAL, 0: .word 0x21000000
        traps ILLEGAL, 0: .word 0x9B000000
        ; One bit of each format's zero mask.
        traps ILLEGAL, 0: .word 0x10123800      ; R
        traps ILLEGAL, 0: .word 0x25120020      ; SH
        traps ILLEGAL, 0: .word 0x2F110000      ; U
        traps ILLEGAL, 0: .word 0x82123004      ; X
        traps ILLEGAL, 0: .word 0x62150000      ; JR
        traps ILLEGAL, 0: .word 0x2E090001      ; L32
        traps ILLEGAL, 0: .word 0x72310001      ; CR
        traps ILLEGAL, 0: .word 0x01800000      ; N
        traps ILLEGAL, 0: mfcr r1, 11
        traps ILLEGAL, 0: mtcr 15, r1

        ; A failed instruction leaves no trace.
        li r1, RAM | li r2, 0x77 | li r3, 1
        traps MISALIGNED, RAM + 1: lh r2, 1(r1)
        traps MISALIGNED, RAM + 3: lhu r2, 3(r1)
        traps MISALIGNED, RAM + 2: lw r2, 2(r1)
        traps MISALIGNED, RAM + 1: sh r2, 1(r1)
        traps MISALIGNED, RAM + 2: sw r2, 2(r1)
        traps MISALIGNED, RAM + 2: swap r2, 2(r1)
        traps MISALIGNED, RAM + 2: lwx r2, r1, r3, 2
        traps MISALIGNED, RAM + 1: shx r2, r1, r3
        traps MISALIGNED, RAM + 1: lwp r2, 1(r1), 4
        traps MISALIGNED, RAM + 1: swp r2, 1(r1), 4
        expect r1, RAM | expect r2, 0x77 | reads lw RAM, 0

        traps MISALIGNED, 0x102: li r1, 0x102 | jr r1
        traps MISALIGNED, 0x101: li r1, 0x101 | callr r1
        expect sp, STACK | lw r1, -4(sp) | expect r1, 0
        traps MISALIGNED, 0x103: li r1, 0x103 | sw r1, 0(sp) | ret
        expect sp, STACK
        ; CALLR tests its target before the stack; RET reads the stack first.
        li sp, NOWHERE + 4
        traps MISALIGNED, 0x101: li r1, 0x101 | callr r1
        traps BUSERROR, NOWHERE: li r1, 0x100 | callr r1
        traps BUSERROR, NOWHERE: call checks
        traps BUSERROR, NOWHERE + 4: ret
        expect sp, NOWHERE + 4
        li sp, STACK + 2
        traps MISALIGNED, STACK - 2: call checks
        traps MISALIGNED, STACK + 2: ret
        li sp, STACK

        li r1, NOWHERE
        traps BUSERROR, NOWHERE: lb r2, 0(r1)
        traps BUSERROR, NOWHERE + 1: sb r2, 1(r1)
        traps BUSERROR, NOWHERE: swp r2, 0(r1), 4
        expect r1, NOWHERE
        traps MISALIGNED, NOWHERE + 1: lw r2, 1(r1)
        traps BUSERROR, NOWHERE, NOWHERE: jr r1
        traps BUSERROR, UPPER: li r1, UPPER | lw r2, 0(r1)
        traps BUSERROR, 4: sw r2, 4(r0)
        traps BUSERROR, 0xFFFFF: li r1, RAM | sb r2, -1(r1)
        traps BUSERROR, 4: swap r2, 4(r0)
        expect r2, 0x77
        ; The second word of an LI32, past the end of memory.
        li r1, 0xFFFFFC | li r3, 0x2E020000 | sw r3, 0(r1)
        traps BUSERROR, 0x1000000, 0xFFFFFC: jr r1
        expect r2, 0x77

        call map_rom
        traps PRIVILEGE, 0: mtcr STATUS, r0 | halt
        expect r10, S
        traps PRIVILEGE, 0: mtcr STATUS, r0 | rte
        traps PRIVILEGE, 0: mtcr STATUS, r0 | mfcr r1, STATUS
        traps PRIVILEGE, 0: mtcr STATUS, r0 | mtcr EPC, r1
        traps PRIVILEGE, 0: mtcr STATUS, r0 | wait
        traps PRIVILEGE, 0: mtcr STATUS, r0 | tlbw
        traps PRIVILEGE, 0: mtcr STATUS, r0 | mfcr r1, 12
        traps ILLEGAL, 0: mtcr STATUS, r0 | .word 0x01000001
        traps BREAKPOINT, 0: mtcr STATUS, r0 | break
        li r1, UPPER | mtcr TLBHI, r0
        traps PRIVILEGE, UPPER: mtcr STATUS, r0 | lw r2, 0(r1)
        traps PRIVILEGE, UART0: mtcr STATUS, r0 | sb r2, UART0(r0)
        traps PRIVILEGE, UPPER, UPPER: mtcr STATUS, r0 | jr r1
        traps MISALIGNED, UPPER + 2: mtcr STATUS, r0 | lw r2, 2(r1)
        ; Only the TLB's own exceptions change TLBHI.
        mfcr r1, TLBHI | expect r1, 0
