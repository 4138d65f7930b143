printf 'a\tb\n\n\n\n\001\177\200\351\nlast' >f
for options in '' -n -b -s -E -T -v -A -ns -e -t; do t "cat $options f - f <f"; done
t 'cat missing f'
t 'cat .'
t 'echo x | tee a b; echo y | tee -a a missing/c; cat a b'
for path in a/b.c / // a/ /a a//b// '' .c; do t "basename '$path' .c; dirname '$path'"; done
t 'basename -s .c a.c d/b.c; dirname a/b c'
for arguments in 3 '2 4' '5 -2 0' '-2 1' '-w 8 10' '-w -1 1' '-s, 4' '0 0.25 1' '1 2.5' '-w 0.5 5 11' '3 1' '1 0 2' x \
	'2147483646 2147483647' '-0.5 .5 .5'; do
	t "seq $arguments"
done
t 'yes | head -2; yes a b | head -1'
t 'seq 7 | xargs; seq 7 | xargs -n3 echo x; seq 4 | xargs -L2'
t 'seq 3000 | xargs echo | wc -w'
t "printf '%s\n' \"a 'b  c'\" 'd\\ e \"f\"' | xargs -n1"
t 'printf "a b\n c\n" | xargs -I{} echo "<{}>" {}'
t 'printf "a b\0c\0" | xargs -0 -n1; printf a,b | xargs -d, -n1'
t 'xargs echo none </dev/null; xargs -r echo none </dev/null; seq 5 | xargs -E 3; seq 9 | xargs -s 12'
t 'echo a | xargs false; echo $?; echo a | xargs missing; echo $?; echo a | xargs sh -c "exit 255"; echo $?'
t "echo \\\" | xargs"
seq 1000 >n
for operands in 'bs=7 count=2' 'bs=10 skip=388' 'ibs=5 obs=3 count=3' 'bs=2x3 skip=1 count=1 conv=swab'; do
	t "dd if=n $operands 2>err; echo; head -2 err"
done
t 'echo Abc | dd conv=ucase; echo Abc | dd conv=lcase,sync bs=8 | cat -v; seq 9 | dd bs=2 skip=7 iflag=fullblock'
t 'echo abcdefgh >o; echo X | dd of=o bs=1 seek=2 count=1 conv=notrunc; cat o; echo Y | dd of=o bs=1 seek=4; cat o'
t 'dd if=/dev/null of=o bs=1k seek=3 count=0; wc -c <o'
t 'dd if=n bs=0'
t 'dd if=missing of=n; wc -l <n'
t 'env -i A=1 B=2 env; A=1 env -i -u A C=3 env; env -i - env; env missing; echo $?'
for moment in @0 @951782400 '2021-01-03 04:05:06' 2024-12-30T23:59 '2001-02-03 00:00:00Z'; do
	t "date -d '$moment' '+%a %A %b %B %C %d %D %e %F %G %H %I %j %k %l %m %M %p %r %R %s %S %T %u %U %V %w %W %y %z %-d %_m %%'"
	t "TZ=CET-1CEST,M3.5.0,M10.5.0/3 date -d '$moment' '+%c %Z %z %:z'; date -R -d '$moment'; date -u -d '$moment'"
done
t 'date -d 2021-02-29'
t 'sleep 0.01 0.0001m; sleep x'
t 'true; false'
