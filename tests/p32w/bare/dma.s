; The disk card's DMA engine. Halfword H of sector N holds N + 256 * H.
; options: -d disk -d3 disk3
RUN = 0x01
TO_DRIVE = 0x02
PORT_3 = 0x0C
ENABLE = 0x10
DONE = 0x40
FAILED = 0x80
        jmp first
; Gives command r1 for r2 sectors from r3 to the port at r6, and sets up that many at r4.
order:  sb r2, COUNT(r6) | sb r3, LBA(r6) | li r3, 0xE0 | sb r3, HEAD(r6) | sb r1, COMMAND(r6)
        lbu r1, STATE(r6) | sw r4, DMAADR(r0) | slli r2, r2, 7 | sw r2, DMACNT(r0) | ret
finish: lw r1, DMACTL(r0) | andi r2, r1, RUN | bnez r2, finish | ret

first:  writes sw DMAADR, -1 | reads lw DMAADR, 0xFFFFFFFC
        writes sw DMACNT, -1 | reads lw DMACNT, 0xFFFF
        writes sw DMACTL, 0xFFFFFFFE | reads lw DMACTL, 0x3E
        writes sw DMACNT, 0 | writes sw DMACTL, RUN | reads lw DMACTL, DONE
        reads lw DISK_REQUESTS, 0
        writes sw DMACTL, RUN + ENABLE | reads lw DISK_REQUESTS, 0x10
        writes sw DMACTL, ENABLE | reads lw DMACTL, ENABLE | reads lw DISK_REQUESTS, 0

        ; A word moves every four ticks, and can be seen to.
        li r6, ATA0 | li r1, 0x20 | li r2, 1 | li r3, 5 | li r4, RAM | call order
        li r1, RUN | sw r1, DMACTL(r0)
        lw r1, DMACTL(r0) | lw r2, 0(r4) | nop | nop
        lw r3, 0(r4) | lw r5, DMACNT(r0) | lw r4, 4(r4) | nop
        nop | lw r6, DMAADR(r0)
        expect r1, RUN | expect r2, 0 | expect r3, 0x01050005 | expect r4, 0
        expect r5, 127 | expect r6, RAM + 8
        call finish | expect r1, DONE
        reads lw DMAADR, RAM + 512 | reads lw DMACNT, 0
        reads lw RAM + 508, 0xFF05FE05 | reads lw RAM + 512, 0 | reads lbu ATA0 + STATE, 0x50

        ; WAIT finishes it, over a boundary between banks too.
        li r1, 2 | mtcr IMASK, r1
        li r6, ATA0 | li r1, 0x20 | li r2, 256 | li r3, 0 | li r4, 0x001FFE00 | call order
        writes sw DMACTL, RUN + ENABLE | wait
        reads lw DMACTL, DONE + ENABLE | reads lw 0x00200000, 0x01010001
        reads lw 0x001FFE00 + 255 * 512, 0x01FF00FF | reads lbu ATA0 + STATE, 0x50
        ; Even if a line is up already.
        li r1, 0x20 | li r2, 1 | li r3, 9 | li r4, RAM | call order | writes sw DMACTL, 0
        writes sb UART1 + IER, 2 | li r1, 8 | mtcr IMASK, r1
        writes sw DMACTL, RUN | wait | reads lw DMACTL, DONE
        li r1, 2 | mtcr IMASK, r1

        ; To another port, and back over code that has been run.
        writes sw RAM, 0x20300001 | writes sw RAM + 4, 0x64000000       ; addi r3, r0, 1; ret
        li r6, ATA3 | li r1, 0x30 | li r2, 2 | li r3, 3 | li r4, RAM | call order
        writes sw DMACTL, RUN + TO_DRIVE + PORT_3 | call finish | expect r1, DONE + TO_DRIVE + PORT_3
        reads lbu ATA3 + STATE, 0x50
        writes sw RAM, 0x20300002 | callr r4 | expect r3, 2
        li r1, 0x20 | li r2, 1 | li r3, 3 | call order
        writes sw DMACTL, RUN + ENABLE + PORT_3 | wait
        callr r4 | expect r3, 1
        ; ROM may be the source.
        li r1, 0x30 | li r2, 1 | li r3, 3 | li r4, 0 | call order
        writes sw DMACTL, RUN + ENABLE + TO_DRIVE + PORT_3 | wait
        li r1, 0x20 | li r2, 1 | li r3, 3 | li r4, RAM | call order
        writes sw DMACTL, RUN + PORT_3 | call finish
        lw r1, 0(r0) | lw r2, 0(r4) | sub r1, r1, r2 | expect r1, 0

        ; It stops at the word that cannot be moved.
        li r1, 0x20 | li r2, 1 | li r3, 6 | li r4, 0x1000 | call order
        writes sw DMACTL, RUN + PORT_3 | call finish | expect r1, FAILED + PORT_3
        reads lw DMAADR, 0x1000 | reads lw DMACNT, 128
        writes sw DMAADR, 0x00FFFFF8 | writes sw DMACTL, RUN + ENABLE + PORT_3 | wait
        reads lw DMACTL, FAILED + ENABLE + PORT_3 | reads lw DISK_REQUESTS, 0x10
        reads lw DMAADR, 0x01000000 | reads lw DMACNT, 126 | reads lw 0x00FFFFFC, 0x03060206
        writes sw DMACTL, RUN + TO_DRIVE | call finish | expect r1, FAILED + TO_DRIVE
        ; Clearing its bit stops it.
        writes sw DMAADR, RAM | writes sw DMACTL, RUN + PORT_3 | sw r0, DMACTL(r0)
        reads lw DMACTL, 0 | reads lw DMACNT, 126
