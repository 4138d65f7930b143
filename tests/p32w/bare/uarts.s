; The registers of each UART. Each is given "hi", and must send "ok".
; options: -A input -a output1 -A2 input -a2 output2 -A3 input -a3 output3
        li r6, UART0 | li r5, 2 | call check
        li r6, UART1 | li r5, 4 | call check
        li r6, UART2 | li r5, 8 | call check
        li r6, UART3 | li r5, 16 | call check
        jmp end

; r6 is the UART, and r5 its bit of the card's requests.
check:  lbu r1, IER(r6) | expect r1, 0
        lbu r1, IIR(r6) | expect r1, 0x01
        lbu r1, LSR(r6) | expect r1, 0x61
        lbu r1, MSR(r6) | expect r1, 0xB0
        li r2, 0xA5 | sb r2, SCR(r6) | lbu r1, SCR(r6) | expect r1, 0xA5
        li r2, 0xFF | sb r2, MCR(r6) | lbu r1, MCR(r6) | expect r1, 0x1F
        sb r2, LSR(r6) | sb r2, MSR(r6) | lbu r1, MSR(r6) | expect r1, 0xB0

        li r2, 0x83 | sb r2, LCR(r6) | lbu r1, LCR(r6) | expect r1, 0x83
        lbu r1, 0(r6) | expect r1, 12
        lbu r1, 1(r6) | expect r1, 0
        li r2, 0x31 | sb r2, 0(r6) | li r2, 0xF3 | sb r2, 1(r6)
        lbu r1, 0(r6) | expect r1, 0x31
        lbu r1, 1(r6) | expect r1, 0xF3
        li r2, 3 | sb r2, LCR(r6) | lbu r1, IER(r6) | expect r1, 0

        ; Clearing the FIFOs discards nothing, and input comes before the transmitter.
        li r2, 7 | sb r2, FCR(r6) | lbu r1, IIR(r6) | expect r1, 0xC1
        li r2, 0xF7 | sb r2, IER(r6) | lbu r1, IER(r6) | expect r1, 7
        lbu r1, IIR(r6) | expect r1, 0xC4
        sb r0, FCR(r6) | sb r0, MCR(r6)
        lw r1, IO_REQUESTS(r0) | sub r1, r1, r5 | expect r1, 0
        lbu r1, 0(r6) | expect r1, 'h'
        lbu r1, IIR(r6) | expect r1, 0x04
        lbu r1, 0(r6) | expect r1, 'i'
        lbu r1, LSR(r6) | expect r1, 0x60
        lbu r1, 0(r6) | expect r1, 0

        ; The transmitter's latch: set by enabling it and by sending, cleared by being reported.
        lbu r1, IIR(r6) | expect r1, 0x02
        lbu r1, IIR(r6) | expect r1, 0x01
        reads lw IO_REQUESTS, 0
        li r2, 2 | sb r2, IER(r6) | lbu r1, IIR(r6) | expect r1, 0x01
        li r2, 0x10 | sb r2, MCR(r6)    ; there is no loopback
        li r2, 'o' | sb r2, 0(r6) | lbu r1, LSR(r6) | expect r1, 0x60
        lw r1, IO_REQUESTS(r0) | sub r1, r1, r5 | expect r1, 0
        lbu r1, IIR(r6) | expect r1, 0x02
        sb r0, IER(r6) | li r2, 'k' | sb r2, 0(r6) | lbu r1, IIR(r6) | expect r1, 0x01
        ret
end:
