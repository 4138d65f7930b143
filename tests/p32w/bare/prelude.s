; What every self-checking program starts with. `../sheet.rs` describes the statements that it adds
; to the assembler's. A program may use r1 to r6 and sp.

RAM = 0x00100000
STACK = 0x00180000
NOWHERE = 0x04000000
UPPER = 0x80000000

ILLEGAL = 1
PRIVILEGE = 2
MISALIGNED = 3
BUSERROR = 4
SYSTEM_CALL = 5
BREAKPOINT = 6
MISS_X = 8
MISS_R = 9
MISS_W = 10
PROTECT = 11

S = 1
IE = 2
PS = 4
PIE = 8

V = 1
W = 2
X = 4
FETCH_SIDE = 0x100

UART0 = 0xFFFFFF00
UART1 = 0xFFFFFF08
UART2 = 0xFFFFFF30
UART3 = 0xFFFFFF38
IER = 1
IIR = 2
FCR = 2
LCR = 3
MCR = 4
LSR = 5
MSR = 6
SCR = 7
TCOUNT = 0xFFFFFF10
TRELOAD = 0xFFFFFF14
TCTRL = 0xFFFFFF18
IO_REQUESTS = 0xFFFFFFF4

ATA0 = 0xFFFFEF00
ATA1 = 0xFFFFEF10
ATA2 = 0xFFFFEF20
ATA3 = 0xFFFFEF30
ERROR = 1
FEATURES = 1
COUNT = 2
LBA = 3
HEAD = 6
STATE = 7
COMMAND = 7
ALTERNATE = 14
DMAADR = 0xFFFFEF40
DMACNT = 0xFFFFEF44
DMACTL = 0xFFFFEF48
DISK_REQUESTS = 0xFFFFEFF4

        jmp start
nothing:
        .word 0                 ; a zero that a translator cannot foresee

; Notes an exception in r10 to r13, and goes on at r9 in supervisor mode.
handler:
        mfcr r10, STATUS
        mfcr r11, BADADDR
        mfcr r12, EPC
        mfcr r13, CAUSE
        mov r14, r9
        la r9, unexpected
        jr r14

unexpected:
        mov r7, r12
        neg r8, r13
        jmp report

; r8 is the line that failed, and r7 what it found.
fail:   la r9, report
        syscall
report: sb r0, UART0+LCR(r0)
        li r2, 4
.Lbyte: sb r7, UART0(r0)
        srli r7, r7, 8
        addi r2, r2, -1
        bnez r2, .Lbyte
        mov r1, r8
        halt

; Lets user mode with the present ASID run and read the first 64 KiB of ROM, where they are.
map_rom:
        lui r7, 1
.Lpage: addi r7, r7, -0x1000
        ori r8, r7, V + X
        mtcr TLBLO, r8
        mfcr r8, ASID
        or r8, r8, r7
        mtcr TLBHI, r8
        tlbw
        ori r8, r8, FETCH_SIDE
        mtcr TLBHI, r8
        tlbw
        bnez r7, .Lpage
        ret

begin:  la r9, handler
        mtcr VBR, r9
        la r9, unexpected
        li sp, STACK
        jmp checks
