; The monitor ROM: boots the first CompactFlash card, or takes commands on UART 0.
;
; Subroutines take r1 to r3, answer in r1, and may change r1 to r7. r13 is the place reached in
; the command line. Everything starts afresh at `prompt`, so an error simply jumps there.

STACK_TOP = 0x001FFC00
LINE = 0x001FFC00
LONGEST_LINE = 126
HEADER = 0x001FF800             ; the copy of sector 0
BOOT_MAGIC = 0x42323350         ; "P32B"

UART_DATA = 0xFFFFFF00
UART_IER = 0xFFFFFF01
UART_FCR = 0xFFFFFF02
UART_LCR = 0xFFFFFF03
UART_LSR = 0xFFFFFF05
UART_LINE = 4                   ; as a bit of IMASK

ATA_FEATURES = 0xFFFFEF01
ATA_COUNT = 0xFFFFEF02
ATA_LBA = 0xFFFFEF03
ATA_HEAD = 0xFFFFEF06
ATA_STATUS = 0xFFFFEF07
ATA_COMMAND = 0xFFFFEF07
DMA_ADDRESS = 0xFFFFEF40
DMA_COUNT = 0xFFFFEF44
DMA_CONTROL = 0xFFFFEF48
DISK_LINE = 2

        jmp reset
autoboot:
        .word 1                 ; the emulator clears this to stay at the prompt

reset:  li sp, STACK_TOP
        call take_over
        li r1, 0x80             ; 9600 baud, 8N1, FIFOs on
        sb r1, UART_LCR(r0)
        li r1, 12
        sb r1, UART_DATA(r0)
        sb r0, UART_IER(r0)
        li r1, 3
        sb r1, UART_LCR(r0)
        li r1, 7
        sb r1, UART_FCR(r0)
        lw r1, autoboot(r0)
        beqz r1, greet
        li r12, 0               ; a boot that was not asked for is silent
        call boot
greet:  la r1, banner
report: call print
prompt: li sp, STACK_TOP
        la r1, prompt_text
        call print
        call read_line
        call skip_blanks
        beqz r1, prompt
        addi r13, r13, 1
        la r2, commands
.Lfind: lwp r3, 0(r2), 8
        beq r3, r1, .Lfound
        bnez r3, .Lfind
        la r1, unknown_text
        jmp report
.Lfound:
        lw r2, -4(r2)
        li r12, 1
        callr r2
        jmp prompt

commands:
        .word 'b', boot
        .word 'd', dump
        .word 'g', go
        .word 'l', load
        .word 'm', modify
        .word 'q', quit
        .word '?', help
        .word 0

; Turns interrupts off, and has exceptions come here.
take_over:
        li r2, 1
        mtcr STATUS, r2
        mtcr IMASK, r0
        la r2, exception
        mtcr VBR, r2
        ret

; Undoes what a program may have done to the console.
restore_console:
        li r2, 3
        sb r2, UART_LCR(r0)
        sb r0, UART_IER(r0)
        ret

exception:
        li sp, STACK_TOP
        call take_over
        call restore_console
        la r1, cause_text
        mfcr r2, CAUSE
        call print_labelled
        la r1, epc_text
        mfcr r2, EPC
        call print_labelled
        la r1, badaddr_text
        mfcr r2, BADADDR
; Prints the text at r1 and the number r2, and goes back to the prompt.
conclude:
        call print_labelled
        call new_line
        jmp prompt

; ---- Commands

help:   la r1, help_text
        jmp print

quit:   li r1, 0
        halt

dump:   call need_number
        mov r8, r1
        li r9, 16
        call number
        beqz r2, .Lrows
        mov r9, r1
.Lrows: beqz r9, prompt
        mov r1, r8
        call print_number
        li r1, ':'
        call put
        li r10, 4
.Lword: la r1, blank_text
        lwp r2, 0(r8), 4
        call print_labelled
        sltiu r1, r9, 5
        addi r9, r9, -4
        beqz r1, .Lmore
        jmp new_line
.Lmore: addi r10, r10, -1
        bnez r10, .Lword
        call new_line
        jmp .Lrows

modify: call need_number
        mov r8, r1
        call need_number
        mov r9, r1
        sw r9, 0(r8)
        mov r1, r8
        call print_number
        la r1, equals_text
        mov r2, r9
        jmp conclude

go:     call need_number
enter:  li sp, STACK_TOP
        callr r1
        li sp, STACK_TOP
        call take_over
        call restore_console
        mov r2, r1
        la r1, returned_text
        jmp conclude

load:   call need_number
        mov r8, r1
        call need_number
        mov r9, r1
        call need_number
        mov r10, r1
        call find_disk
        beqz r1, no_disk
; Reads r9 sectors from sector r8 to address r10, and says so if r12 is set.
load_sectors:
        mov r1, r8
        mov r2, r9
        mov r3, r10
        call read_sectors
        beqz r12, done
        la r1, loaded_text
        mov r2, r9
        call print_labelled
        la r1, sectors_text
        mov r2, r10
        call print_labelled
        jmp new_line

no_disk:
        beqz r12, done
        la r1, no_disk_text
        jmp print

; Returns only if there is nothing to boot.
boot:   call find_disk
        beqz r1, no_disk
        li r11, HEADER
        li r1, 0
        li r2, 1
        mov r3, r11
        call read_sectors
        lw r1, 0(r11)
        li r2, BOOT_MAGIC
        bne r1, r2, .Lunbootable
        li r8, 1
        lw r9, 4(r11)
        beqz r9, .Lunbootable
        lw r10, 8(r11)
        lw r11, 12(r11)
        call load_sectors
        beqz r12, .Lenter
        la r1, entry_text
        mov r2, r11
        call print_labelled
        call new_line
.Lenter:
        mov r1, r11
        jmp enter
.Lunbootable:
        la r1, unbootable_text
        jmp print

; ---- The disk

; Selects the card and puts it in 16-bit mode. Gives 0 if there is none.
find_disk:
        li r1, 0xE0
        sb r1, ATA_HEAD(r0)
        lbu r1, ATA_STATUS(r0)
        beqz r1, done
        xori r1, r1, 0xFF
        beqz r1, done
        li r1, 0x81
        sb r1, ATA_FEATURES(r0)
        li r1, 0xEF
        sb r1, ATA_COMMAND(r0)
        call await_disk
        li r1, 1
done:   ret

; Waits until the drive is not busy, which also releases its request. Changes only r4 and r5.
await_disk:
        lb r4, ATA_STATUS(r0)
        blt r4, r0, await_disk
        andi r5, r4, 1
        beqz r5, done
disk_error:
        la r1, disk_error_text
        mov r2, r4
        jmp conclude

; Reads r2 sectors from sector r1 to address r3, up to 256 with each run of DMA.
read_sectors:
        beqz r2, done
        li r6, 256
        bgeu r2, r6, .Lcommand
        mov r6, r2
.Lcommand:
        sb r6, ATA_COUNT(r0)
        sb r1, ATA_LBA(r0)
        srli r4, r1, 8
        sb r4, ATA_LBA+1(r0)
        srli r4, r1, 16
        sb r4, ATA_LBA+2(r0)
        srli r4, r1, 24
        andi r4, r4, 0x0F
        ori r4, r4, 0xE0
        sb r4, ATA_HEAD(r0)
        li r4, 0x20
        sb r4, ATA_COMMAND(r0)
        call await_disk
        sw r3, DMA_ADDRESS(r0)
        slli r4, r6, 7
        sw r4, DMA_COUNT(r0)
        li r4, DISK_LINE
        mtcr IMASK, r4
        li r4, 0x11             ; run, and request the line when done
        sw r4, DMA_CONTROL(r0)
.Lmoving:
        wait
        lw r7, DMA_CONTROL(r0)
        andi r4, r7, 1
        bnez r4, .Lmoving
        sw r0, DMA_CONTROL(r0)
        mtcr IMASK, r0
        call await_disk
        andi r7, r7, 0x80
        bnez r7, disk_error
        add r1, r1, r6
        sub r2, r2, r6
        slli r6, r6, 9
        add r3, r3, r6
        jmp read_sectors

; ---- The command line

; Reads and echoes a line, and sets r13 to its start. The LF of a CR LF is no second line.
read_line:
        li r13, LINE
        li r8, 0
.Lkey:  call get
        lbu r3, LONGEST_LINE+1(r13)
        sb r1, LONGEST_LINE+1(r13)
        li r2, '\r'
        beq r1, r2, .Lend
        li r4, '\n'
        bne r1, r4, .Ledit
        beq r3, r2, .Lkey
.Lend:  sbx r0, r13, r8
        jmp new_line
.Ledit: li r2, 0x08
        beq r1, r2, .Lerase
        li r2, 0x7F
        beq r1, r2, .Lerase
        li r2, LONGEST_LINE
        beq r8, r2, .Lkey
        sbx r1, r13, r8
        addi r8, r8, 1
        call put
        jmp .Lkey
.Lerase:
        beqz r8, .Lkey
        addi r8, r8, -1
        la r1, erase_text
        call print
        jmp .Lkey

; Gives the next character that is not a blank, and leaves r13 at it.
skip_blanks:
        lbu r1, 0(r13)
        li r2, ' '
        beqz r1, done
        bltu r2, r1, done
        addi r13, r13, 1
        jmp skip_blanks

; Gives a hexadecimal number in r1, and how many digits it had in r2.
number: call skip_blanks
        li r1, 0
        li r2, 0
.Ldigit:
        lbu r4, 0(r13)
        addi r3, r4, -'0'
        sltiu r5, r3, 10
        bnez r5, .Ltake
        ori r3, r4, 0x20
        addi r3, r3, -'a'
        sltiu r5, r3, 6
        beqz r5, done
        addi r3, r3, 10
.Ltake: slli r1, r1, 4
        or r1, r1, r3
        addi r2, r2, 1
        addi r13, r13, 1
        jmp .Ldigit

need_number:
        call number
        bnez r2, done
        la r1, syntax_text
        jmp report

; ---- The console

; Sleeps until there is a character, and gives it.
get:    lbu r1, UART_LSR(r0)
        andi r1, r1, 1
        bnez r1, .Lready
        li r1, 1
        sb r1, UART_IER(r0)
        li r1, UART_LINE
        mtcr IMASK, r1
        wait
        mtcr IMASK, r0
        sb r0, UART_IER(r0)
        jmp get
.Lready:
        lbu r1, UART_DATA(r0)
        ret

; Sends the character in r1. Changes only r7.
put:    lbu r7, UART_LSR(r0)
        andi r7, r7, 0x20
        beqz r7, put
        sb r1, UART_DATA(r0)
        ret

new_line:
        la r1, new_line_text
; Prints the text at r1. Leaves r2 alone.
print:  mov r6, r1
.Lnext: lbup r1, 0(r6), 1
        beqz r1, done
        call put
        jmp .Lnext

; Prints the text at r1, and then the number in r2.
print_labelled:
        call print
        mov r1, r2
print_number:
        mov r5, r1
        li r4, 28
        la r6, digits
.Lnibble:
        srl r1, r5, r4
        andi r1, r1, 15
        lbux r1, r6, r1
        call put
        addi r4, r4, -4
        bge r4, r0, .Lnibble
        ret

digits:          .ascii "0123456789ABCDEF"
banner:          .asciz "\r\nP32W monitor -- ? for help\r\n"
prompt_text:     .asciz "> "
new_line_text:   .asciz "\r\n"
blank_text:      .asciz " "
erase_text:      .byte 8, ' ', 8, 0
equals_text:     .asciz " = "
unknown_text:    .asciz "?\r\n"
syntax_text:     .asciz "syntax? (? for help)\r\n"
no_disk_text:    .asciz "no disk\r\n"
unbootable_text: .asciz "not a boot disk\r\n"
disk_error_text: .asciz "disk error "
loaded_text:     .asciz "loaded "
sectors_text:    .asciz " sectors at "
entry_text:      .asciz "entry "
returned_text:   .asciz "returned "
cause_text:      .asciz "exception, CAUSE "
epc_text:        .asciz " EPC "
badaddr_text:    .asciz " BADADDR "
help_text:       .ascii "b          boot the disk\r\n"
                 .ascii "d A [N]    show N bytes from address A\r\n"
                 .ascii "g A        call A\r\n"
                 .ascii "l LBA N A  read N sectors from LBA to A\r\n"
                 .ascii "m A V      write the word V at A\r\n"
                 .ascii "q          halt\r\n"
                 .asciz "Numbers are hexadecimal.\r\n"
