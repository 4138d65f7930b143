% The total length of the 3n+1 sequences that start below a limit. The
% low byte is the exit status.
start   IS    $0
n       IS    $1
steps   IS    $2
t       IS    $3
        LOC   #100
Main    SETML start,3
        SET   steps,0
Next    SET   n,start
Step    ADD   steps,steps,1
        BEV   n,Halve
        MUL   n,n,3
        ADD   n,n,1
Halve   SR    n,n,1
        CMP   t,n,1
        PBP   t,Step
        SUB   start,start,1
        PBP   start,Next
        AND   $255,steps,#ff
        TRAP  0,Halt,0
