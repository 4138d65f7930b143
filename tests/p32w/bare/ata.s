; The ATA ports. Each disk has 2100 sectors and part of one more; halfword H of sector N holds
; N + 256 * H.
; options: -d disk -d2 disk2 -d2s disk1 -d3s disk3
        jmp first
; Gives command r1 for r2 sectors from r3, to the master of the port at r6.
order:  sb r2, COUNT(r6) | sb r3, LBA(r6) | srli r3, r3, 8 | sb r3, LBA+1(r6) | sb r0, LBA+2(r6)
        li r3, 0xE0 | sb r3, HEAD(r6) | sb r1, COMMAND(r6) | ret
; Reads r2 halfwords to RAM, the last of them into r1.
drain:  li r3, RAM
.Lin:   lhu r1, 0(r6) | shp r1, 0(r3), 2 | addi r2, r2, -1 | bnez r2, .Lin | ret
; Writes r2 halfwords of r1.
pour:   sh r1, 0(r6) | addi r2, r2, -1 | bnez r2, pour | ret

first:  li r6, ATA0
        reads lbu ATA0 + STATE, 0x50
        reads lbu ATA0 + 8, 0xFF
        reads lbu ATA0 + 15, 0xFF
        writes sb ATA0 + ALTERNATE, 4 | writes sb ATA0 + 9, 1 | writes sh ATA0, 1
        reads lhu ATA0, 0
        reads lw DISK_REQUESTS, 0

        li r1, 0x20 | li r2, 2 | li r3, 0x105 | call order
        reads lbu ATA0 + ALTERNATE, 0x58 | reads lw DISK_REQUESTS, 1
        reads lbu ATA0 + STATE, 0x58 | reads lw DISK_REQUESTS, 0
        reads lhu ATA0, 0x105
        reads lbu ATA0, 0x05            ; a byte uses up a halfword
        reads lhu ATA0, 0x305
        li r2, 252 | call drain | reads lw DISK_REQUESTS, 0
        reads lh ATA0, 0x0005 | reads lw DISK_REQUESTS, 1
        reads lbu ATA0 + STATE, 0x58
        reads lhu ATA0, 0x106
        li r2, 255 | call drain | reads lw DISK_REQUESTS, 0
        reads lbu ATA0 + STATE, 0x50
        reads lbu ATA0 + COUNT, 2 | reads lbu ATA0 + LBA, 5 | reads lbu ATA0 + LBA + 1, 1
        reads lbu ATA0 + LBA + 2, 0 | reads lbu ATA0 + HEAD, 0xE0
        ; A count of 0 is 256.
        li r1, 0x21 | li r2, 0 | li r3, 0 | call order
        li r2, 255 * 256 + 1 | call drain | expect r1, 255
        li r2, 255 | call drain | reads lbu ATA0 + STATE, 0x50

        li r1, 0x30 | li r2, 2 | li r3, 7 | call order
        reads lbu ATA0 + ALTERNATE, 0x58 | reads lw DISK_REQUESTS, 0
        reads lhu ATA0, 0
        writes sb ATA0, 0xCD
        li r1, 0xBEEF | li r2, 254 | call pour | reads lw DISK_REQUESTS, 0
        writes sh ATA0, 0x1234 | reads lw DISK_REQUESTS, 1 | reads lbu ATA0 + STATE, 0x58
        ; A new command abandons the second sector, and finds the first written.
        writes sh ATA0, 0x1234
        li r1, 0x20 | li r2, 2 | li r3, 7 | call order
        reads lhu ATA0, 0x00CD | reads lhu ATA0, 0xBEEF
        li r2, 254 | call drain | expect r1, 0x1234 | reads lhu ATA0, 8
        li r1, 0x31 | li r2, 1 | li r3, 2099 | call order | reads lw DISK_REQUESTS, 0
        li r2, 256 | call pour | reads lw DISK_REQUESTS, 1 | reads lbu ATA0 + STATE, 0x50

        li r1, 0x20 | li r2, 1 | li r3, 2100 | call order | reads lw DISK_REQUESTS, 1
        reads lbu ATA0 + STATE, 0x51 | reads lbu ATA0 + ERROR, 0x10
        li r1, 0x30 | li r3, 2100 | call order | reads lbu ATA0 + STATE, 0x51
        li r1, 0x20 | li r2, 2 | li r3, 2099 | call order | reads lbu ATA0 + ERROR, 0
        li r2, 256 | call drain | expect r1, 0x31
        reads lbu ATA0 + STATE, 0x51 | reads lbu ATA0 + ERROR, 0x10
        writes sb ATA0 + LBA + 1, 0 | writes sb ATA0 + HEAD, 0xE1 | writes sb ATA0 + COMMAND, 0x20
        reads lbu ATA0 + ERROR, 0x10
        writes sb ATA0 + HEAD, 0xA0 | writes sb ATA0 + COMMAND, 0x20 | reads lbu ATA0 + ERROR, 0x04
        writes sb ATA0 + COMMAND, 0x30 | reads lbu ATA0 + STATE, 0x51
        li r1, 0xC8 | call order | reads lw DISK_REQUESTS, 1
        reads lbu ATA0 + STATE, 0x51 | reads lbu ATA0 + ERROR, 0x04
        li r1, 0xE0 | call order | reads lw DISK_REQUESTS, 1 | reads lbu ATA0 + STATE, 0x50
        li r1, 0xE1 | call order | reads lw DISK_REQUESTS, 1 | reads lbu ATA0 + STATE, 0x50
        li r1, 0xE5 | call order | reads lw DISK_REQUESTS, 1 | reads lbu ATA0 + STATE, 0x50
        li r1, 0xE7 | call order | reads lw DISK_REQUESTS, 1 | reads lbu ATA0 + STATE, 0x50
        li r1, 0x91 | call order | reads lw DISK_REQUESTS, 1 | reads lbu ATA0 + STATE, 0x50

        writes sb ATA0 + FEATURES, 0x01 | li r1, 0xEF | call order
        reads lw DISK_REQUESTS, 1 | reads lbu ATA0 + STATE, 0x50
        writes sb ATA0 + FEATURES, 0x55 | call order | reads lbu ATA0 + STATE, 0x50
        li r1, 0x30 | li r2, 1 | li r3, 9 | call order
        writes sb ATA0, 0x12 | li r1, 0x5634 | li r2, 511 | call pour | reads lbu ATA0 + STATE, 0x50
        li r1, 0x20 | li r2, 1 | li r3, 9 | call order
        reads lbu ATA0, 0x12 | reads lhu ATA0, 0xFF34
        writes sb ATA0 + FEATURES, 0x81 | li r1, 0xEF | call order
        li r1, 0x20 | li r3, 9 | call order | reads lhu ATA0, 0x3412

        li r1, 0xEC | call order | reads lw DISK_REQUESTS, 1 | reads lbu ATA0 + STATE, 0x58
        li r2, 256 | call drain | reads lbu ATA0 + STATE, 0x50
        reads lhu RAM, 0x848A | reads lhu RAM + 2, 2 | reads lhu RAM + 6, 16
        reads lhu RAM + 12, 63 | reads lhu RAM + 94, 1 | reads lhu RAM + 98, 0x0200
        reads lw RAM + 120, 2100 | reads lhu RAM + 510, 0
        reads lhu RAM + 54, 'P' * 256 + '3' | reads lhu RAM + 92, 0x2020

        ; A master and a slave share the task file, and nothing else.
        li r6, ATA2 | li r1, 0xEC | li r3, 0 | call order | reads lhu ATA2, 0x0040
        writes sb ATA2 + COUNT, 1 | writes sb ATA2 + LBA, 7 | writes sb ATA2 + HEAD, 0xF0
        reads lbu ATA2 + STATE, 0x50 | reads lw DISK_REQUESTS, 4 | reads lbu ATA2 + LBA, 7
        writes sb ATA2 + COMMAND, 0x20 | reads lhu ATA2, 7 | reads lbu ATA2 + STATE, 0x58
        writes sb ATA2 + HEAD, 0xE0 | reads lhu ATA2, 2
        reads lbu ATA2 + STATE, 0x58 | reads lw DISK_REQUESTS, 0

        ; The absent one of a pair, and a port with no drive.
        reads lbu ATA3 + STATE, 0 | reads lbu ATA3 + ALTERNATE, 0 | reads lbu ATA3 + ERROR, 0xFF
        reads lbu ATA3 + COUNT, 0xFF | reads lhu ATA3, 0xFFFF
        writes sb ATA3 + COMMAND, 0xEC | reads lw DISK_REQUESTS, 0
        writes sb ATA1 + COUNT, 1 | writes sb ATA1 + COMMAND, 0xEC
        reads lbu ATA1 + COUNT, 0 | reads lbu ATA1 + STATE, 0 | reads lbu ATA1 + 8, 0
        reads lhu ATA1, 0
