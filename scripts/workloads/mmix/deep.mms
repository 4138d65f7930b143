% Ackermann's function, which nests far deeper than the ring of
% registers.
m       IS    $0
n       IS    $1
        LOC   #100
Ack     BZ    m,Base
        BZ    n,Edge
        GET   $2,rJ
        SET   $4,m
        SUB   $5,n,1
        PUSHJ $3,Ack
        PUT   rJ,$2
        SET   n,$3
        SUB   m,m,1
        JMP   Ack
Edge    SET   n,1
        SUB   m,m,1
        JMP   Ack
Base    ADD   $0,n,1
        POP   1,0

Main    SET   $1,3
        SET   $2,9
        PUSHJ $0,Ack
        AND   $255,$0,#ff
        TRAP  0,Halt,0
