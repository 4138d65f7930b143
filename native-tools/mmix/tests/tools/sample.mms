% Something of every kind that a .mmo file can hold.
Size    IS      3*4+1
count   IS      $2
        LOC     Data_Segment
        GREG    @
sp      GREG    0
Table   OCTA    Last,#9800000000000001
Text    BYTE    "odd; one",#a,0
        WYDE    Size
        LOC     #100
Main    LDA     $255,Text      the greeting
        TRAP    0,Fputs,StdOut; SET count,Size
1H      SUB     count,count,1
        PBP     count,1B
        LDO     $0,Table+1000
        BZ      count,Before
        JMP     Last
        PREFIX  Far:
        LOCAL   $40
# 70 "other.c"
        LOC     #f0f0f0
Place   GETA    $1,1F
1H      JMP     :Main
        BSPEC   7
        BYTE    1
        TETRA   &Place
        ESPEC
        PREFIX  :
        LOC     #80
Before  SWYM
        LOC     #123456
Last    TRAP    0,Halt,0
