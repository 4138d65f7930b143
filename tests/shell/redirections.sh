#### files
echo a >f; echo b >>f; cat <f; echo c >f; cat f; >g; cat g; >f echo d; echo >>f e; cat f
#### digits
echo 1 2>f; echo 3 >f; cat f; echo a2>f; cat f; echo "2">f; cat f
#### order
f() { echo out; echo err >&2; }; f >a 2>&1; f 2>&1 >b; cat a b; f 3>&1 1>&2 2>&3 | cat
#### lasting descriptors
exec 3>f 4>&1; echo a >&3; echo b >&3; exec 3>&- >g; echo c; exec >&4 5<f; read x <&5; read y <&5; echo $y $x; cat g; echo d >&3; echo $?
#### closed for one command
true 7>f; echo a >&7; echo $?; echo b >&-; echo $?; echo c
#### children inherit descriptors
$SH -c 'echo a >&6' 6>f; cat f
#### reading and writing
echo abcdef >f; echo X 1<>f; cat <>f; : <>new; cat new
#### noclobber
set -C; echo a >f; echo b >f; echo $?; echo c >>f; cat f; echo d >|f; cat f; echo e >/dev/null
#### compound commands
for i in a b; do echo $i; done >f; while read l; do echo "<$l>"; done <f; if true; then echo c; fi >>f; case a in a) cat;; esac <f; (cat) <f
#### failures
cat <missing; echo $?; echo a >no/dir; echo $?; { echo never; } <missing; echo $?; (echo never) <missing; echo $?; v=1 <missing; echo "[$v]"
#### failure for a special builtin
command : <missing; echo $?; command exec 3<missing; echo $?; : <missing; echo never
#### expanded names
n='a b'; echo x >$n; cat "$n"; d=1; echo y >&$d; HOME=.; echo z >~/t; cat t
#### undone after return
f() { { echo a; return; } >f; }; f; echo b; for i in 1; do { break; } >f; done; echo c
#### here-document
v=x; cat <<E
$v ${v}y $(echo s) `echo b` $((1 + 1)) \$v \\ \" "q" 'r' \a ~ *

joined \
line
E
#### quoted here-documents
v=x; cat <<'E'; cat <<"F"; cat <<\G; cat <<H''
$v \$ \
E
$v
F
$v
G
`v`
H
#### indented here-document
cat <<-E
	a
		b	c
	 E
	E
#### delimiters
cat <<$v; cat <<''; cat << 'a b'
one
$v
two

three
a b
#### near misses
cat <<E
E 
 E
EE
a\
E
E
#### empty here-document
cat <<E; echo end
E
#### here-document without its end
cat <<E
a
#### here-documents in functions and loops
f() { cat <<E
<$1>
E
}; for i in a b; do f $i; done
while read a b; do echo $b $a; done <<E
1 2
3 4
E
#### here-documents in pipes and substitutions
cat <<E | cat - /dev/null &&
a
E
echo "$(cat <<F
b $(echo c
echo d)
F
)"
#### here-document on another descriptor
{ read a <&3; read b; echo $a $b; } 3<<A <<B
x
A
y
B
#### long here-document
s=0123456789; s=$s$s$s$s$s$s$s$s$s$s; s=$s$s$s$s$s$s$s$s$s$s
x=$(cat <<E
$s$s$s
$s$s
E
); echo ${#x}; true <<E
$s$s$s$s$s
E
wait; echo end
#### a script reads its own file
printf 'read v\ndata\necho "<$v>"\n' >s; $SH -c 'read a; echo "$a"; cat' <s
