; When an interrupt is taken, which, and with what vector.
; options: -d disk -d1 disk1 -d2s disk2 -d3 disk3
TIMER = 0x80007000
        jmp first
; Leaves the timer stopped and requesting.
expire: writes sw TCOUNT, 1
        li r1, 1 | sw r1, TCTRL(r0) | sw r0, TCTRL(r0) | ret
first:  li r2, S + IE | li r3, S | li r4, 0xFF
        call expire
        mfcr r1, IPEND | expect r1, 1
        ; It needs both IE and its bit of IMASK.
        mtcr STATUS, r2 | nop | nop | mtcr STATUS, r3 | nop
        mtcr IMASK, r4 | nop | nop
        ; Enabling, in any of the three ways, lets one more instruction run.
        li r1, 0x55 | mtcr BADADDR, r1 | li r5, 0
        traps TIMER, 0: mtcr STATUS, r2 | addi r5, r5, 1 | addi r5, r5, 1
        expect r5, 1 | expect r10, S + PS + PIE
        traps TIMER, 0: mtcr IMASK, r0 | mtcr STATUS, r2 | nop | mtcr IMASK, r4 | nop | nop
        la r1, resumed | mtcr EPC, r1
        traps TIMER, 0: rte | resumed: nop | nop
        ; It comes before anything that is wrong with the next instruction.
        traps TIMER, 0: mtcr STATUS, r2 | nop | .word 0
        traps TIMER, 0, NOWHERE: li r1, NOWHERE | mtcr STATUS, r2 | jr r1
        ; The one more instruction may be an exception's.
        traps SYSTEM_CALL, 0: mtcr STATUS, r2 | syscall
        call map_rom
        traps TIMER, 0: li r1, IE | mtcr STATUS, r1 | nop | nop
        expect r10, S + PIE

        ; One may still arrive just after disabling.
        li r5, 1 | li r6, 2
        sw r6, TCTRL(r0) | sw r5, TCOUNT(r0) | mtcr STATUS, r2 | nop
        traps TIMER, 0: sw r5, TCTRL(r0) | mtcr STATUS, r3 | nop
        expect r10, S + PS
        sw r6, TCTRL(r0) | sw r5, TCOUNT(r0) | mtcr STATUS, r2 | nop
        traps TIMER, 0: sw r5, TCTRL(r0) | mtcr IMASK, r0 | nop
        ; But not an instruction later.
        sw r6, TCTRL(r0) | sw r6, TCOUNT(r0) | mtcr IMASK, r4 | mtcr STATUS, r2 | nop
        sw r5, TCTRL(r0) | mtcr STATUS, r3 | nop | nop
        mfcr r1, IPEND | expect r1, 1

        ; WAIT ends whatever IE is, and completes before the interrupt is taken.
        wait
        sw r6, TCTRL(r0) | writes sw TCOUNT, 5000
        sw r5, TCTRL(r0) | wait | lw r1, TCTRL(r0) | expect r1, 3
        sw r6, TCTRL(r0) | writes sw TCOUNT, 5000
        traps TIMER, 0: sw r5, TCTRL(r0) | mtcr STATUS, r2 | wait | nop

        ; It lands on the same instruction however long the loop has run.
        sw r6, TCTRL(r0) | writes sw TCOUNT, 300002
        li r1, 0 | mtcr STATUS, r2 | nop
        traps TIMER, 0, spin + 8: sw r5, TCTRL(r0) | spin: addi r1, r1, 1 | nop | jmp spin
        expect r1, 100001
        sw r0, TCTRL(r0)

        ; With every source requesting, the lowest line wins, and on a line the lowest bit.
        sb r6, UART0+IER(r0) | sb r6, UART1+IER(r0) | sb r6, UART2+IER(r0) | sb r6, UART3+IER(r0)
        writes sb ATA2 + HEAD, 0xF0
        li r1, 0xE7
        sb r1, ATA0+COMMAND(r0) | sb r1, ATA1+COMMAND(r0)
        sb r1, ATA2+COMMAND(r0) | sb r1, ATA3+COMMAND(r0)
        writes sw DMACTL, 0x11
        mfcr r1, IPEND | expect r1, 0x0F
        reads lw IO_REQUESTS, 0x1F
        reads lw DISK_REQUESTS, 0x1F
        traps 0x80007203, 0: li r1, 8 | mtcr IMASK, r1 | mtcr STATUS, r2 | nop | nop
        traps TIMER, 0: mtcr IMASK, r4 | mtcr STATUS, r2 | nop | nop
        traps 0x80006001, 0: sw r6, TCTRL(r0) | mtcr STATUS, r2 | nop | nop
        traps 0x80006101, 0: lb r1, ATA0+STATE(r0) | mtcr STATUS, r2 | nop | nop
        traps 0x80006201, 0: lb r1, ATA1+STATE(r0) | mtcr STATUS, r2 | nop | nop
        traps 0x80006301, 0: lb r1, ATA2+STATE(r0) | mtcr STATUS, r2 | nop | nop
        traps 0x80006401, 0: lb r1, ATA3+STATE(r0) | mtcr STATUS, r2 | nop | nop
        traps 0x80007102, 0: sw r0, DMACTL(r0) | mtcr STATUS, r2 | nop | nop
        traps 0x80007302, 0: lb r1, UART0+IIR(r0) | mtcr STATUS, r2 | nop | nop
        traps 0x80007203, 0: lb r1, UART2+IIR(r0) | mtcr STATUS, r2 | nop | nop
        traps 0x80007403, 0: lb r1, UART1+IIR(r0) | mtcr STATUS, r2 | nop | nop
        lb r1, UART3+IIR(r0) | mtcr STATUS, r2 | nop | nop
        mfcr r1, IPEND | expect r1, 0
        ; A device's request is taken right after the access that raises it.
        traps 0x80007403, 0: sb r0, UART3(r0) | nop
