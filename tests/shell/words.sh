#### quoting
echo 'a  b' "c  d" e\ \ f '' "" x''y "it's" 'say "so"' \' \" \\
#### backslash in double quotes
printf '%s\n' "\$ \` \" \\ \a \' \}"
#### line continuation
ec\
ho a\
b "c\
d" 'e\
f' $\
{x:-g} &\
& echo h
#### comments
echo a#b #c
# echo d \
echo '#' \# "#" $# #
#### lone dollars
echo $ "$" a$ $/ "$ " $%
#### reserved words as operands
echo if then else fi do done case esac while for in ! { }
#### empty fields
n() { echo $#; }; e=
n $e; n "$e"; n $e""; n ''$e $e; n "$e$e" ""
#### default values
e= s=v
echo ${u-a} ${e-a} ${s-a} ${u:-a} ${e:-a} ${s:-a} "${u-}" ${u:-${e:-${s}}}
#### alternate values
e= s=v
echo "${u+a}" "${e+a}" "${s+a}" "${u:+a}" "${e:+a}" "${s:+a}"
#### assigning defaults
e=
echo ${u=a} "${e=b}" ${e:=c  d} "$u $e"
#### assigning to a position
echo ${1=a}; echo never
#### required value
s=v; echo ${s?no}; (echo ${u?gone}); echo $?; e=; echo ${e?}; echo ${e:?}; echo never
#### lengths
s=hello e=; set -- abc de
echo ${#s} ${#e} ${#u} ${#1} ${#} ${##} ${#?}
#### trimming
p=/usr/src/a.tar.gz
echo ${p#*/} ${p##*/} ${p%.*} ${p%%.*} ${p#x} ${p%} "${p##*}" ${p#?????} ${p%[a-z]}
#### trimming with quoted patterns
s='*a*b' star='*'
echo "${s#"$star"}" "${s##$star}" "${s#'*'}" "${s#\*}" "${s%"*b"}" "${s#*"*"}"
#### first and last character
s=word; echo "${s%"${s#?}"}" "${s#"${s%?}"}"
#### quotes inside braces
printf '<%s>' ${u-a b} ${u-"a b"} "${u-a b}" "${u-'a b'}" ${u-'a b'} "${u-"a  b"}" ${u-a\ b} "${u-\}}"
#### braces that hold braces
printf '<%s>' ${u-{a}} ${u-"}"} "${u-$(echo })}"
#### bad substitution
if false; then echo ${a b} ${}; fi; echo before; echo ${a:1}; echo never
#### positions beyond nine
set -- a b c d e f g h i j k; echo $1 $10 ${10} ${11} "${12}" ${#10}
#### at and star
set -- 'a b' '' c
printf '<%s>' "$@"; printf '[%s]' "$*"; printf '{%s}' $@; printf '(%s)' $* "x$@y" x$@y
#### at with no parameters
n() { echo $#; }; n "$@"; n "$*"; n "$@" "$@"; n "$@"""; n "a$@"; n ${1+"$@"}; n "${@:-x}"
#### at inside braces
set -- 'a b' c; printf '<%s>' ${1+"$@"} "${u-$@}" "${@:-x}" "${*:+y}"
#### star joins with IFS
set -- a b c; IFS=:-; echo "$*"; x=$*; echo "$x"; IFS=; echo "$*"; printf '<%s>' $*; unset IFS; echo "$*"
#### splitting on white space
v=' a  b	c
d '; printf '<%s>' $v x${v}y "$v"
#### splitting on separators
IFS=:; for v in a:b a::b :a a: a:: : ::; do printf '<%s>' $v; echo; done
#### splitting on both
IFS=': '; for v in 'a : b' ' :a' 'a: :b' 'a  b:' ' a ' 'a :: b'; do printf '<%s>' $v; echo; done
#### literal text is not split
IFS=:x; v=1:2; printf '<%s>' a:b ${v}x$v $(echo 3:4) ${u-5:6} "$v"
#### numbers are split
IFS=0; printf '<%s>' $((101 + 100)) "$((201))"
#### empty IFS
IFS=; v='a b'; printf '<%s>' $v $e
#### assignments are not split
v='a  b *'; w=$v; export x=$v; echo "$w|$x"; f() { local y=$v; echo "$y"; }; f
#### assignments in order
a=1 b=$a a=2 c=$a$b; echo $a $b $c
#### words like assignments
echo a=b; a\=b 2>/dev/null; echo $?; 1a=b 2>/dev/null; echo $?; v=a=b; $v 2>/dev/null; echo $?
#### tilde
HOME=/h; echo ~ ~/a a~ "~" \~ ~"/a" a=~ ~nobody_here ${u-~/b} "${u-~}"
#### tilde in assignments
HOME='/h  *'; a=~/x:~:y~; export b=~/z:~; echo "$a" "$b" ~
#### substitution
echo $(echo a   b) "$(echo 'a   b')" `echo c` "`echo d`" x$(true)y "$(printf 'e\n\n\n')" "$(printf '\nf')"
#### nested substitution
echo $(echo $(echo $(echo a))) `echo \`echo b\`` "$(echo "$(echo "c  d")")" "`echo \"e  f\"`"
#### backslashes in backquotes
x=v; printf '%s\n' `printf %s \$x` `printf %s \\$x` `printf %s '\\\\'` `printf %s '\a'`
#### syntax inside a substitution
echo $(case a in a) echo one;; esac) $(echo ')' # )
echo two
) $( (echo three) ) $()
#### status of a substitution
x=$(exit 3); echo $?; x=$(exit 3) y=$(exit 4); echo $?; $(exit 5); echo $?; true $(exit 6); echo $?; false; x=1; echo $?
#### substitution sees the last status
false; echo $(echo $?) $?
#### substitution drops NUL
x=$(printf 'a\0b'); echo "$x" ${#x}
#### long substitution
x=$(i=0; while [ $i -lt 600 ]; do echo line $i; i=$((i + 1)); done); echo ${#x}; set -- $x; echo $# ${1200}
#### eight-bit text
s='héllo wörld'; echo $s ${#s} ${s#h?} "${s%ö*}"; case $s in *é*) echo yes; esac
#### arithmetic precedence
echo $((1 + 2 * 3)) $(((1 + 2) * 3)) $((7 - 2 - 1)) $((1 << 2 + 1)) $((1 | 6 ^ 3 & 2)) $((1 < 2 == 1)) $((2 * 3 % 4))
#### arithmetic signs
echo $((-7 / 2)) $((-7 % 2)) $((7 / -2)) $((- -1)) $((+3)) $((~5)) $((!5)) $((!0)) $((-8 >> 1)) $((1 - -1))
#### arithmetic bases
echo $((010)) $((0x1F)) $((0XfF)) $((0)) $((2147483647)) $((-2147483647 - 1)) $((65536 * 1000)) $((12345))
#### arithmetic variables
a=5 e= h=0x10 n=-3 s=' 4 '; echo $((a + 1)) $(($a * a)) $((e + u)) $((h)) $((n * n)) $((s)) $((${#h} + $(echo 2)))
#### arithmetic assignment
echo $((a = b = 4)) $((a += 2)) $((a -= 1)) $((a *= 4)) $((a /= 2)) $((a %= 7)) $((a <<= 3)) $((a >>= 1)) $((a |= 1)) $((a &= 7)) $((a ^= 3)) $a $b
#### arithmetic comparisons
a=3; echo $((a == 3)) $((a != 3)) $((a <= 3)) $((a >= 4)) $((a < 3)) $((a > 2)) $((a==3&&a<4))
#### arithmetic short circuits
echo $((0 && (a = 1))) $((1 || (b = 1))) $((1 ? 2 : (c = 3))) $((0 ? 1 / 0 : 5)) $((0 ? 1 : 0 ? 2 : 3)) "$a$b$c"
#### division by zero
echo $((1 / 0)); echo never
#### arithmetic mistakes
for e in '1 +' '(1' '1 2' '08' 'a b' '' '1 ? 2' '3 = 4'; do (echo $(($e))); echo $?; done; v=x1; echo $((v))
#### globs
: >b >a >ab >.h >'c d'; printf '<%s>' * a* ? [ab] [!a]* *d .* z* '*' \* "a"* [a-b]?
#### globs in directories
mkdir d e; : >d/x >d/y >e/x >f; echo */x d/* */ ./d/? */z d//* f/* d/../e/*
#### globs from variables
: >a1 >a2; p='a*'; echo $p "$p" ${u-a?}; set -f; echo $p a*; set +f; echo $p
#### quoted wildcards beside live ones
: >'a*b' >axb >'[x]' >'a-'; echo a\** 'a*'? "["*"]" a[x\-z] [
#### no glob in assignments or redirections
: >ab; v=a*; echo "$v"; echo x >a*; echo a*
#### patterns
for s in a B 5 - ] '!' ab ''; do
	case $s in
	[[:lower:]]) echo lower;; [[:upper:][:digit:]]) echo other;; []-]) echo mark;;
	[!a-z]) echo not;; ??) echo two;; '') echo empty;;
	esac
done
#### patterns from variables
p='a*'; case abc in "$p") echo no;; $p) echo yes;; esac; case 'a*' in "$p") echo same; esac; b='\*'; case '*' in $b) echo star; esac
#### special parameters
set -- a b; echo $# $?; [ "$$" = "$(echo $$)" ] && echo same; echo "[$!]"; set -ef; echo $-
