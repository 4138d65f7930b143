mkdir -p d/sub/deep d/empty
for name in a bb ccc .hidden 'two words' a-rather-long-name-of-a-file z9 Z sub/x sub/deep/y; do echo "$name" >"d/$name"; done
seq 1000 >d/big; seq 30000 >d/bigger; ln d/a d/twin; chmod 4755 d/bb; chmod 2640 d/ccc; chmod 1777 d/empty
old d/* d/.hidden; touch -t 199912312359 d/z9; touch -d '2003-01-01 12:00:30' d/Z
for options in '' -a -A -r -R -F -p -t -tr -1 -m -C -x '-C -w 30' '-x -w 40' '-m -w 25' -CF -aR; do t "ls $options d"; done
t 'ls -d d d/sub .'
t 'ls d/sub d/a d/empty d/Z'
t 'ls d/a missing'
t 'ls -go d/a d/bb d/ccc d/bigger d/z9 d/Z'
t 'ls -goh d/big*'
t 'ls -S d/big* d/a d/bb'
t 'ls -ld d/empty | cut -c1-10'
t 'ls --bad'
for expression in '' '-name "b*"' '-iname z\*' '-type d' '-type f -links +1' '! -type f -o -size +7' '-size -2 -type f' \
	'-size 3893c' '-size +100k' -empty '-perm 644' '-perm -4000' '-perm /g=s,o=t' '-perm -u+x -type f' '-path "*/sub/*"' \
	'-maxdepth 1 -type d' '-mindepth 2' '-name sub -prune -o -type f -print' '\( -name a -o -name Z \) -print' \
	'-newer d/a -type f' '-mtime +100 -name "[a-c]*"' '-mmin -600 -type f' '-name "[[:upper:]]"' '-name "[!a-y]?"' \
	'-name "c*" -exec echo x{}x {} \;' '-type f -exec test -s {} \; -name x -print' '-depth -maxdepth 1 -name "*u*"'; do
	t "find d $expression | sort"
done
t 'find d/sub -type f -exec echo {} + | wc -w'
t 'find d/sub/deep -depth'
t 'find d/sub/deep/ -print0 | tr "\0" "|"; echo'
t 'find d -name a -print -quit'
for mistake in -name '-type q' '\( -true' '-exec echo' -bad '-size 1q'; do t "find d $mistake"; done
t 'find d/sub -name y -delete; find d/sub -empty -delete; find d/sub'
t 'du -b d/big d/bigger; du -bc d/a d/twin d/bb'
t 'du -a d | cut -f2 | grep -v "twin\|/a$" | sort; du -d0 d | cut -f2'
