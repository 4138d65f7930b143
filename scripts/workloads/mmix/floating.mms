% Steps a planet round its sun. The exit status is the low byte of
% where it ends.
steps   IS    $0
x       IS    $1
y       IS    $2
vx      IS    $3
vy      IS    $4
dt      IS    $5
pull    IS    $6
t       IS    $7
        LOC   #100
Main    SETML steps,#20
        FLOT  x,1
        SET   y,0
        SET   vx,0
        SETH  vy,#3ff2
        SETH  dt,#3f50
Step    FMUL  pull,x,x
        FMUL  t,y,y
        FADD  pull,pull,t
        FSQRT t,pull
        FMUL  pull,pull,t
        FDIV  pull,dt,pull
        FMUL  t,pull,x
        FSUB  vx,vx,t
        FMUL  t,pull,y
        FSUB  vy,vy,t
        FMUL  t,vx,dt
        FADD  x,x,t
        FMUL  t,vy,dt
        FADD  y,y,t
        SUB   steps,steps,1
        PBP   steps,Step
        AND   $255,x,#ff
        TRAP  0,Halt,0
