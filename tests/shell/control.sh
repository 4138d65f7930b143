#### and or
true && echo a || echo b; false && echo c || echo d; false || false || echo e; true || echo f && echo g
#### negation
! true; echo $?; ! false; echo $?; ! false | true; echo $?; ! (exit 7); echo $?
#### operators at the ends of lines
true &&

	echo a |
	# between
	cat ||
	echo b
#### if
for n in 1 2 3; do if [ $n = 1 ]; then echo one; elif [ $n = 2 ]; then echo two; else echo many; fi; done
#### status of if
if false; then :; fi; echo $?; if true; then (exit 4); fi; echo $?; if false; then :; else echo $?; fi
#### if inside else
if false; then :; else if true; then echo a; fi >f; echo b; fi; cat f; if false; then :; else ! if true; then :; fi; fi; echo $?
#### while and until
i=0; while [ $i -lt 3 ]; do echo $i; i=$((i + 1)); done; until [ $i = 0 ]; do i=$((i - 1)); done; echo $i
#### status of loops
false; while false; do :; done; echo $?; i=; while [ -z "$i" ]; do i=1; (exit 3); done; echo $?; false; for i in; do :; done; echo $?
#### for forms
set -- p 'q r'
for i; do echo $i; done; for i do echo $i; done
for i
in do done
do echo $i
done; echo $i
#### for keeps its list
set -- a b c; for i; do shift; set -- z; echo $i; done
#### break and continue
for i in 1 2 3 4; do [ $i = 2 ] && continue; [ $i = 4 ] && break; echo $i; done; echo $?
#### break out of several
for i in 1 2 3; do for j in a b; do [ $i = 1 ] && continue 2; [ $i = 3 ] && break 9; echo $i$j; done; echo end; done
#### break in a condition
while break; do echo never; done; for i in 1 2; do if continue; then echo never; fi; done; echo $i
#### break outside a loop
break; continue; echo $?; for i in 1; do break 0; done; echo never
#### break through eval
for i in 1 2; do eval 'break; echo never'; echo never; done; echo $i
#### break does not leave a function
f() { break; echo in; }; for i in 1 2; do f; echo $i; done
#### case forms
case b in (a|b) echo one;; b) echo two; esac
case x
in

	y) ;;
	x)
		echo three

		;;
esac
case in in in) echo four;; esac; case esac in (esac) echo five;; esac; case a in esac
#### status of case
false; case a in b) ;; esac; echo $?; false; case a in a) ;; esac; echo $?; false; case a in a) echo $?;; esac
#### groups and subshells
v=1; { v=2; }; echo $v; (v=3; cd /; exit 5); echo $? $v; { echo a; echo b; } | cat; ( (echo c) )
#### functions
f() { echo "$# $1 $2"; return 3; echo never; }; set -- x; f a 'b c'; echo $? $1
#### function bodies
a() (v=1; exit 2); b() if true; then echo b; fi; c()
{
	echo c
} >f
a; echo $? "$v"; b; c; cat f
#### recursion
fib() { if [ $1 -lt 2 ]; then r=$1; else local a; fib $(($1 - 1)); a=$r; fib $(($1 - 2)); r=$((a + r)); fi; }; fib 10; echo $r
#### deep recursion
down() { [ $1 = 0 ] || down $(($1 - 1)); }; down 100; echo $?
#### local scope
v=g; inner() { echo $v; v=changed; }; outer() { local v=l w; inner; echo $v; w=1; }; outer; echo $v "${w-unset}"
#### local keeps value and export
export v=g; f() { local v; echo $v; v=l; $SH -c 'echo $v'; unset v; echo ${v-unset}; }; f; $SH -c 'echo $v'
#### local outside a function
local v; echo never
#### a function replaces itself
f() { f() { echo new; }; echo old; }; f; f; g() { unset -f g; echo last; }; g; g 2>/dev/null; echo $?
#### functions come before builtins
echo() { printf 'mine %s\n' "$1"; }; echo a; command echo b; unset -f echo; echo c
#### return
f() { false; return; }; f; echo $?; g() { for i in 1; do while :; do return 7; done; done; }; g; echo $?; h() { (return 2); echo $?; ! return 4; }; h; echo $?
#### return ends a script
echo a; return 6; echo never
#### parameters of a function
f() { shift; set -- "$@" z; echo "$@"; }; set -- 1 2; f a b; echo "$@"
#### assignments before commands
v=0; f() { echo $v; $SH -c 'echo $v'; }; v=1 f; v=2 $SH -c 'echo $v'; v=3 true; echo $v; v=4 :; echo $v; v=5 echo $v
#### pipelines
echo a b | cat | cat | { read x y; echo $y $x; }; true | false; echo $?; false | true; echo $?; echo v | read z; echo "[$z]"
#### a reader that leaves early
while :; do echo y; done | { read a; echo $a; }; echo $?
#### much through a pipe
i=0; while [ $i -lt 500 ]; do echo some text $i; i=$((i + 1)); done | cat | while read a b c; do [ $c = 499 ] && echo $c; done
#### background
(exit 3) & p=$!; echo $?; wait $p; echo $?; wait $p; echo $?; echo a >f & wait; cat f; true && echo b & wait; wait 1; echo $?
#### background pipeline
echo a | (cat; exit 4) & wait $!; echo $?
#### background input
echo data | { cat & wait; echo end; }
#### many background jobs
i=0; while [ $i -lt 40 ]; do (exit $i) & eval p$i=$!; i=$((i + 1)); done; wait $p7; echo $?; wait $p39; echo $?; wait
#### background in a substitution
x=$( (trap 'kill $!; exit' TERM; sleep 9 & wait) >/dev/null 2>&1 & echo $!); kill $x; echo $?
#### killed child
exec 2>/dev/null; sleep 9 & kill -9 $!; wait $!; echo $?; $SH -c 'kill -TERM $$'; echo $?
#### exit
(exit); echo $?; (false; exit); echo $?; (exit 300); echo $?; (exit x); echo $?; f() { exit 9; }; f; echo never
#### errexit
set -e; false || true; ! true; false && true; if false; then :; fi; while false; do :; done; false | true; echo alive; false; echo never
#### errexit in functions
set -e; f() { false; echo in; }; f || echo no; if f; then echo yes; fi; f; echo never
#### errexit and compound commands
set -e; { false && true; }; for i in 1; do ! true; done; echo alive; (false && true); echo never
#### errexit and substitutions
set -e; echo "$(false; echo never)" a; x=$(false) || echo b; x=$(exit 4); echo never
#### errexit and eval
set -e; eval false || echo a; if eval 'false; true'; then echo b; fi; eval 'false; echo never'
#### errexit and a function's status
set -e; f() { false && true; }; f; echo never
#### nounset
set -u; echo ${u-a} ${u+b} "$@" "$*"; (echo $1); echo $?; (echo ${#u}); (echo ${u#a}); echo $u; echo never
#### xtrace
exec 2>&1; set -x; v=1; echo a "b c" 2>/dev/null; w=2 true $v; PS4='$v> '; f() { :; }; f; set +x; echo quiet
#### noexec
echo a; set -n; echo never
#### allexport
set -a; v=1; set +a; w=2; $SH -c 'echo $v-$w'
#### exit trap
trap 'echo bye $?' EXIT; (echo sub); x=$(echo in); echo $x; exit 3
#### exit trap changes the status
(trap 'exit 5' 0; true); echo $?; (trap 'false' 0; true); echo $?; (trap 'true; exit' 0; exit 2); echo $?
#### exit trap after an error
trap 'echo trapped' EXIT; f() { echo ${u?}; }; f >file; echo never
#### exit trap with a last command
$SH -c 'trap "echo bye" EXIT; cat /dev/null'; (trap 'echo sub' EXIT; cat /dev/null)
#### signal traps
trap 'echo got; false' HUP TERM; kill -HUP $$; echo $?; kill $$; trap '' HUP; kill -1 $$; trap - TERM; echo alive
#### listing traps
trap 'echo a' INT; trap '' QUIT; trap "echo 'b'" EXIT; trap; trap 2 3; trap; trap x NOSUCH; echo $?
#### ignored signals are inherited
trap '' TERM; $SH -c 'trap "echo never" TERM; kill $$; echo alive'
#### a trap interrupts wait
trap 'echo got' TERM; sleep 9 & p=$!; (sleep 1; kill $$) & wait $p; echo $?; kill $p
#### eval
a='echo $b' b=c; eval $a; eval 'x=1;' y=2; echo $x$y; false; eval; echo $?; eval 'f() { echo f; }
f'; eval "v='a  b'"; echo "$v"
#### syntax error in eval
(eval 'if'; echo never); echo $?; command eval 'echo "'; echo $?
#### commands run before a later syntax error
echo a
echo b; fi
echo never
#### syntax errors
for s in 'echo )' '{ }' 'a &&' '| a' 'if a; then fi' 'for 1 in a; do :; done' 'a;;' 'echo $(' 'echo `' 'echo ${a' 'a >' '; a' 'case a in a) b' 'a b() { :; }' '(a) b' "'"; do
	$SH -c "$s"; echo $?
done
#### dot
echo 'v=$1; return 4; echo never' >f; set -- p; . ./f; echo $? $v; : >e; false; . ./e; echo $?; PATH=.:$PATH; . f; . ./missing; echo never
#### scripts
echo 'echo plain "$1" $#' >a; printf '#!/bin/sh -e\necho marked $0\nfalse\necho never\n' >b; chmod +x a b; ./a 'x y' z; ./b; echo $?
#### commands that cannot run
: >plain; mkdir d; nothing_here; echo $?; ./plain; echo $?; ./d; echo $?; ./missing; echo $?; ''; echo $?
#### search path
mkdir a b; echo 'echo a' >a/c; echo 'echo b' >b/c; chmod +x b/c; PATH=a:b c; cd b; PATH=/nowhere: c
#### exec
(exec echo a; echo never); (v=1 exec $SH -c 'echo $v'); (exec nothing_here; echo never); echo $?
#### shell arguments
$SH -c 'echo $0 $# $1' name a b; echo 'echo $1' | $SH -s c; $SH -ec 'false; echo never'; echo $?; $SH -c ''; echo $?; $SH -c; echo $?
#### aliases
alias say='echo said' e='echo ' w=word echo='echo x' loop='for i in 1 2; do'
say a; e w w; \echo b; loop command echo $i; done
unalias echo; alias say
echo c; unalias -a
say 2>/dev/null
