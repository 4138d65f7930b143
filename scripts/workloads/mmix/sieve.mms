% Counts the primes below 2^20, several times over. The low byte is
% the exit status.
rounds  IS    $0
limit   IS    $1
count   IS    $2
p       IS    $3
k       IS    $4
t       IS    $5
        LOC   Data_Segment
marks   GREG  @
        LOC   #100
Main    SET   rounds,10
        SETML limit,#10
Round   SET   count,0
        SET   p,2
Look    LDBU  t,marks,p
        CMP   t,t,rounds
        PBZ   t,Skip
        ADD   count,count,1
        SET   k,p
Strike  STBU  rounds,marks,k
        ADD   k,k,p
        CMP   t,k,limit
        PBN   t,Strike
Skip    ADD   p,p,1
        CMP   t,p,limit
        PBN   t,Look
        SUB   rounds,rounds,1
        PBP   rounds,Round
        AND   $255,count,#ff
        TRAP  0,Halt,0
