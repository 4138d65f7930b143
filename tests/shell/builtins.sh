#### echo
echo; echo -n a; echo -n; echo b -n; echo -e c; echo -- d; echo 'a\tb\\c\0101\101\q'; echo 'x\cy' z; echo
#### printf strings
printf '[%s] [%5s] [%-5s] [%.2s] [%5.1s] [%c] [%3c] %%\n' a b c defg hi jk l
#### printf integers
printf '%d %i %5d %-5d| %05d %+d % d %x %X %#x %o %#o %u %.3d\n' 1 -2 3 4 5 6 7 255 255 255 8 8 9 1
#### printf number forms
printf '%d ' 0x10 010 "'A" '"a' '' +3 2147483647 -2147483648; echo
#### printf reals
printf '%f %.2f %8.3f %e %g %G %.0f\n' 1.5 2.345678 -3 12345.678 0.0001 1e-10 7
#### printf stars
printf '[%*d] [%-*d] [%*s] [%.*s]\n' 4 1 4 2 -3 a 2 abc
#### printf reuses its format
printf '%s-%s\n' a b c; printf 'plain\n' x; printf '%s|%d|\n'; printf -- '-%s\n' a
#### printf escapes
printf 'a\tb\101\\\n'; printf '%b|%5b|%s\n' 'a\nb\0101' '\t' 'a\nb'; printf '%b%s' 'x\cy' z; echo
#### printf mistakes
printf '%d\n' 12x; echo $?; printf '%d\n' x; echo $?; printf 'a%z'; echo $?; printf; echo $?
#### test strings
t() { test "$@"; printf $?; }; t; t ''; t a; t -n; t -n ''; t -z ''; t a = a; t a != a; t a '<' b; t a '>' b; t ! a; t ! ''; t !; echo
#### test numbers
t() { [ "$@" ]; printf $?; }; t 1 -eq 01; t -1 -lt 0; t 10 -gt 9; t -10 -ge -9; t 2 -le 2; t 0 -ne -0; t ' 3 ' -eq +3; t 4000000000 -gt 5; t a -eq 1; t '' -eq 0; echo
#### test files
mkdir d; : >e; echo a >f; chmod 755 f; chmod 644 e; ln f l
for o in -e -f -d -s -r -w -x -c -b -p -h -u; do for n in d e f missing /dev/null ''; do [ $o "$n" ]; printf $?; done; echo; done
[ f -ef l ]; echo $?; [ f -ef e ]; echo $?; [ -t 0 ]; echo $?
#### test connectives
t() { test "$@"; printf $?; }; t a -a ''; t a -o ''; t '' -a a -o a; t a -o a -a ''; t ! a = b; t '(' a ')'; t '(' a = b ')' -o '(' ! '' ')'; t ! '(' a -o '' ')'; t ! ! a; echo
#### test operands that look like operators
t() { test "$@"; printf $?; }; t = = =; t ! = !; t '(' = ')'; t -n = -n; t -z -z; t ! -n ''; t '(' -n ')'; t -f; echo
#### test mistakes
[ a; echo $?; [ a b ]; echo $?; [ a = ]; echo $?; [ a -x b ]; echo $?; test '(' a = a; echo $?
#### read fields
echo ' a  b  c  d ' | { read x y z; echo "<$x><$y><$z>"; }; echo a | { read x y; echo "<$x><$y>"; }; echo ' a b ' | { IFS= read x; echo "<$x>"; }
#### read separators
for l in a:b:c a::c a:b: a:b:: ':a' 'a : b : c ' a:b:c:; do echo "$l" | { IFS=': ' read x y; echo "<$x><$y>"; }; done
#### read backslashes
printf 'a\\ b c\\\nd \\\\e\\ \n' >f; read x y z <f; printf '<%s>' "$x" "$y" "$z"; read -r x y <f; printf '<%s>' "$x" "$y"
#### read at the end
printf 'a\nb' | { read x; echo $? $x; read x; echo $? $x; read x; echo $? "[$x]"; }
#### read takes one line
printf 'a\nb\nc\n' >f; { read x; cat; } <f; cat f | { read x; cat; }
#### read mistakes
readonly r; echo a | { read r; echo $?; }; read </dev/null; echo $?; echo a | { read 1x; echo $?; }
#### set
set a b; echo $#; set -- -x; echo $1; set -f c; echo $1; set +f; echo $1; set --; echo $#; set -o noglob; echo /*; set +o noglob; set -Z; echo never
#### listing variables
zz1="it's" zz2='a  b'; set | while read -r l; do case $l in zz*) printf '%s\n' "$l"; esac; done
#### shift
set a b c d; shift; echo $*; shift 2; echo $*; shift 0; shift 2; echo never
#### export
a=1; export a b c=3; b=2; d=4; $SH -c 'echo $a$b$c$d'; unset a; a=5; $SH -c 'echo "[$a]"'; export 1x; echo never
#### listing exports
export zz1='a b' zz2; readonly zz3=c; { export -p; readonly -p; } | while read -r l; do case $l in *zz*) printf '%s\n' "$l"; esac; done
#### readonly
readonly r=1; (r=2; echo never); (unset r; echo never); (r=3 true; echo never); (for r in 1; do echo never; done); (export r=4); echo $r; export r; echo $?
#### unset
v=1; v() { echo f; }; unset v; echo ${v-gone}; v; unset -f v; unset -v nothing; echo $?; v 2>/dev/null
#### getopts
set -- -a -b x -cby -- -a z; while getopts ab:c o; do echo "$o $OPTARG $OPTIND"; done; echo $o $OPTIND; shift $((OPTIND - 1)); echo "$@"
#### getopts mistakes
while getopts ab: o -z -b; do echo "$o ${OPTARG-none}"; done; OPTIND=1; while getopts :ab: o -z -b; do echo "$o $OPTARG"; done
#### getopts in a function
f() { OPTIND=1; while getopts xy o; do printf $o; done; echo $OPTIND; }; f -xy a; f -y -x - -x; f
#### cd and pwd
top=$PWD; mkdir -p a/b; cd a/./b/; echo ${PWD#$top}; cd ..; p=$(pwd); echo ${p#$top} ${OLDPWD#$top}; p=$(cd -); echo ${p#$top}; cd missing; echo $?; HOME=$top; cd; [ $PWD = $top ]; echo $?; cd /; cd ..; pwd
#### CDPATH
top=$PWD; mkdir -p a/b c; CDPATH=:$top/a; p=$(cd b); echo ${p#$top}; cd c; cd ./b; echo $?
#### umask
umask 027; umask; umask -S; umask g+w,o=rx; umask; umask 9; echo $?
#### command and type
f() { :; }; alias l='ls -l'; for n in f cd if : l nothing_here; do command -v $n; echo $?; done; type cd if : f l nothing_here; echo $?; p=$(command -v cat); echo ${p##*/}
#### command makes builtins ordinary
v=1 command :; echo "[$v]"; command shift 5; echo $?; command -p cat /dev/null; command; echo $?
#### kill
kill -l 9; kill -l 143; kill -0 $$; echo $?; kill -s NOSUCH $$; echo $?; sleep 9 & kill -s TERM $!; wait $! 2>/dev/null; echo $?
#### hash
hash cat; echo $?; hash -r; hash nothing_here; echo $?
