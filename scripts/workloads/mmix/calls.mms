% Fibonacci numbers, by the definition. The low byte is the exit
% status.
        LOC   #100
Fib     CMP   $1,$0,2
        BN    $1,Done
        GET   $1,rJ
        SUB   $3,$0,1
        PUSHJ $2,Fib
        SUB   $4,$0,2
        PUSHJ $3,Fib
        ADD   $0,$2,$3
        PUT   rJ,$1
Done    POP   1,0

Main    SET   $1,34
        PUSHJ $0,Fib
        AND   $255,$0,#ff
        TRAP  0,Halt,0
