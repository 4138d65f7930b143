; The ports, the cards' own registers, absent hardware and absent memory.
; options: -p 0xC3 -M 4,0,16,2
        reads lbu 0xFFFFFF20, 0xC3
        writes sb 0xFFFFFF20, 1
        reads lb 0xFFFFFF20, 0xFFFFFFC3
        writes sb 0xFFFFFF21, 0x1A5
        reads lbu 0xFFFFFF21, 0xA5
        writes sb 0xFFFFFFF0, 9 | writes sb 0xFFFFFFF1, 9 | writes sw IO_REQUESTS, -1
        writes sb 0xFFFFEFF0, 9 | writes sb 0xFFFFEFF1, 9 | writes sw DISK_REQUESTS, -1
        reads lbu 0xFFFFFFF0, 1
        reads lbu 0xFFFFFFF1, 0
        reads lw IO_REQUESTS, 0
        reads lbu 0xFFFFEFF0, 2
        reads lbu 0xFFFFEFF1, 1
        reads lw DISK_REQUESTS, 0

        ; The original kernel's tests for USB, the network, further drives and video.
        writes sb 0xFFFFFF51, 6 | writes sb 0xFFFFFF50, 0x55
        reads lbu 0xFFFFFF50, 0
        reads lbu 0xFFFFFF51, 0x80
        writes sb 0xFFFFFF55, 6 | writes sb 0xFFFFFF54, 0x55
        reads lbu 0xFFFFFF54, 0
        reads lbu 0xFFFFFF55, 0x80
        writes sb 0xFFFFFF52, 1 | writes sb 0xFFFFFF53, 0x80
        reads lbu 0xFFFFFF52, 0
        reads lbu 0xFFFFFF53, 0
        writes sb ATA3 + HEAD, 0xF0
        reads lbu ATA3 + STATE, 0
        traps BUSERROR, 0xFFFFDFF0: lbu r1, 0xFFFFDFF0(r0)
        traps BUSERROR, 0xFE050000: li r1, 0xFE050000 | lbu r1, 0(r1)
        traps BUSERROR, 0xFFFF8FF0: lbu r1, 0xFFFF8FF0(r0)

        ; Widths are strict, and there is nothing between the registers.
        traps BUSERROR, UART0: lhu r1, UART0(r0)
        traps BUSERROR, UART2: sw r1, UART2(r0)
        traps BUSERROR, TCOUNT: lbu r1, TCOUNT(r0)
        traps BUSERROR, TCTRL: sh r1, TCTRL(r0)
        traps BUSERROR, 0xFFFFFF20: lw r1, 0xFFFFFF20(r0)
        traps BUSERROR, 0xFFFFFF40: lhu r1, 0xFFFFFF40(r0)
        traps BUSERROR, 0xFFFFFFF0: lw r1, 0xFFFFFFF0(r0)
        traps BUSERROR, IO_REQUESTS: lbu r1, IO_REQUESTS(r0)
        traps BUSERROR, DISK_REQUESTS: sb r1, DISK_REQUESTS(r0)
        traps BUSERROR, ATA0: lw r1, ATA0(r0)
        traps BUSERROR, ATA0 + 2: lhu r1, ATA0+2(r0)
        traps BUSERROR, DMACTL: lbu r1, DMACTL(r0)
        traps BUSERROR, 0xFFFFEF4C: lw r1, 0xFFFFEF4C(r0)
        traps BUSERROR, 0xFFFFFF1C: lw r1, 0xFFFFFF1C(r0)
        traps BUSERROR, 0xFFFFFF22: lbu r1, 0xFFFFFF22(r0)
        traps BUSERROR, 0xFFFFFF56: sb r1, 0xFFFFFF56(r0)
        traps BUSERROR, 0xFFFFFE00: lbu r1, 0xFFFFFE00(r0)

        writes sw 0x003FFFFC, 1 | reads lw 0x003FFFFC, 1
        writes sw 0x02000000, 2 | reads lw 0x02000000, 2
        writes sw 0x031FFFFC, 3 | reads lw 0x031FFFFC, 3
        traps BUSERROR, 0x00400100: li r1, 0x00400100 | lw r2, 0(r1)
        traps BUSERROR, 0x01FFFFFC: li r1, 0x01FFFFFC | sw r2, 0(r1)
        traps BUSERROR, 0x03200000: li r1, 0x03200000 | lw r2, 0(r1)
