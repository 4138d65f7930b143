# Makes the files that the command lines in *.cases read. The host runs this.
: >empty
printf 'one\ntwo\nlast' >unended
printf 'beta\r\nalpha two\r\n\r\nalpha two\r\n' >crlf
printf 'caf\303\251\n\377\376 high\nplain\n\200\nna\357ve word\n' >high
printf 'a\000b\nab\na\000a\n' >nul
printf '%s\n' 'The quick brown fox' 'jumps over the lazy dog.' '' '  indented line' 'foo_bar foo-bar foobar' \
    'aaa bbb aaa' 'abab cdcd' 'a+b a*b a.b a|b (a) {1}' 'THE END 42' 'tab	here' '/usr/local/bin' 'back\slash $5 ^up' >text
printf '%s\n' pear Apple fig apple pear banana Fig fig fig cherry >fruit
printf '%s\n' 10 9 -3 2.50 2.5 ' 7' -0 0 abc 100000000000000000001 100000000000000000000 .5 -.5 007 1e3 '' >numbers
printf '%s\n' root:x:0:0:Root:/:/bin/sh ken:x:100:10:Ken:/usr/ken: dmr:x:7:10::/usr/dmr:/bin/csh 'no colons' \
    bwk:x:12:3:Brian:/usr/bwk:/bin/sh >accounts
printf '%s\n' 'b 2 x Mar 1K' 'a 10 y jan 3M' 'c  2 x Dec 900' ' d 1 z feb 2K' 'a 10 w Jan 1G' >table
printf '%s\n' 'a 1' 'b 2' 'b 3' 'd 4 extra' 'e' >left
printf '%s\n' 'a x' 'b y' 'b z' 'c w' 'e  v' >right
printf '%s\n' a b c d e f g h i j k l m n o p q r s t >old
printf '%s\n' a B c d e f g h i j k m n o . 'p  ' q r s t u v >new
awk 'BEGIN { for (i = 1; i <= 1500; i++) printf "w%d ", i * 7 % 100; print "end"; print "short" }' >long
awk 'BEGIN { for (i = 1; i <= 3000; i++) { x = (x * 421 + 1663) % 7875; print x % 1000, "item", i } }' >many
awk 'NR % 97 == 0 { next } NR % 131 == 0 { print "added", NR } NR <= 1500 { print }' many >edited
mkdir -p d1/sub d1/only d2/sub
cp old d1/changed; cp new d2/changed; cp text d1/same; cp text d2/same
cp left d1/sub/deep; cp right d2/sub/deep; cp fruit d2/extra; cp nul d1/data; cp old d2/data
awk 'NR <= 30 { s = ""; for (n = $1 * 37 + NR; n > $1 % 7; n = int(n / 3)) s = s substr("aabbc ", n % 6 + 1, 1); print s }' many >letters
