; Every instruction that computes.
MIN = 0x80000000
MAX = 0x7FFFFFFF
        computes add 2, 3, 5
        computes add MAX, 1, MIN
        computes add -1, 1, 0
        computes sub 2, 3, -1
        computes sub MIN, 1, MAX
        computes and 0xFF00FF00, 0x0FF00FF0, 0x0F000F00
        computes or 0xFF00FF00, 0x0FF00FF0, 0xFFF0FFF0
        computes xor 0xFF00FF00, 0x0FF00FF0, 0xF0F0F0F0
        computes nor 0xFF00FF00, 0x0FF00FF0, 0x000F000F
        computes sll 0x80000003, 1, 6
        computes sll 1, 31, MIN
        computes sll 5, 32, 5
        computes sll 5, 33, 10
        computes sll 1, -1, MIN
        computes srl MIN, 31, 1
        computes srl MIN, 32, MIN
        computes srl -1, 36, 0x0FFFFFFF
        computes sra MIN, 31, -1
        computes sra MAX, 30, 1
        computes sra MIN, 32, MIN
        computes sra MIN, 36, 0xF8000000
        computes slt -1, 0, 1
        computes slt 0, -1, 0
        computes slt 4, 4, 0
        computes slt MIN, MAX, 1
        computes sltu -1, 0, 0
        computes sltu 0, -1, 1
        computes sltu 4, 4, 0
        computes sltu MAX, MIN, 1

        computes addi 5, -32768, -32763
        computes addi MAX, 32767, 0x80007FFE
        computes addi -1, 1, 0
        computes andi -1, 0x8001, 0x8001
        computes ori 0x12340000, 0x8001, 0x12348001
        computes xori -1, 0x8001, 0xFFFF7FFE
        computes slli 0x80000003, 0, 0x80000003
        computes slli 3, 31, MIN
        computes srli MIN, 31, 1
        computes srli -1, 4, 0x0FFFFFFF
        computes srai MIN, 31, -1
        computes srai MAX, 4, 0x07FFFFFF
        computes slti -2, -1, 1
        computes slti 0, -1, 0
        computes slti 7, 7, 0
        computes sltiu 0x10000, -1, 1
        computes sltiu -1, -1, 0
        computes sltiu -1, 1, 0
        lui r1, 0xABCD | expect r1, 0xABCD0000
        li32 r1, 0xDEADBEEF | expect r1, 0xDEADBEEF
        li32 r1, 0x01000000 | expect r1, 0x01000000     ; the second word, a HALT, is not run

        computes mul 6, -7, -42
        computes mul 0x10001, 0x10001, 0x20001
        computes mulh -1, -1, 0
        computes mulh -1, 1, -1
        computes mulh MIN, MIN, 0x40000000
        computes mulh MAX, MAX, 0x3FFFFFFF
        computes mulhu -1, -1, 0xFFFFFFFE
        computes mulhu MIN, 2, 1
        computes div 7, 2, 3
        computes div -7, 2, -3
        computes div 7, -2, -3
        computes div -7, -2, 3
        computes div 7, 0, -1
        computes div -7, 0, -1
        computes div 0, 0, -1
        computes div MIN, -1, MIN
        computes divu -7, 2, 0x7FFFFFFC
        computes divu MIN, -1, 0
        computes divu 7, 0, -1
        computes rem 7, 2, 1
        computes rem -7, 2, -1
        computes rem 7, -2, 1
        computes rem -7, 0, -7
        computes rem MIN, -1, 0
        computes remu -7, 10, 9
        computes remu MIN, -1, MIN
        computes remu -7, 0, -7

        ; r0 takes no value.
        li r1, 5
        add r0, r1, r1 | addi r0, r1, 1 | lui r0, 1 | li32 r0, 9 | mul r0, r1, r1 | mfcr r0, STATUS
        sub r2, r1, r0 | expect r2, 5
        ; A result may replace its operands.
        add r1, r1, r1 | expect r1, 10
        divu r1, r1, r1 | expect r1, 1
