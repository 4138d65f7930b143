mkdir -p d/sub d/empty; seq 3000 >d/big; : >d/none; echo x >d/sub/x; ln d/sub/x d/sub/y; chmod 751 d/sub; chmod 600 d/none
long=d/directory-with-a-long-name-1/directory-with-a-long-name-2/directory-with-a-long-name-3/directory-with-a-long-name-4
mkdir -p $long; echo deep >$long/file; old d/big d/none d/sub/x d/sub
t 'tar cf a.tar d; tar tf a.tar | sort'
t 'tar -cvf b.tar d/big d/sub/x d/sub/y; wc -c <b.tar; tar -tvf b.tar | tr -s " " | cut -d" " -f1,3-'
t 'mkdir x; tar -xf a.tar -C x; show x; ls -go x/d/big; date -r x/d/sub'
t 'mkdir y; tar -cf - -C d sub | (cd y; tar xf -); show y'
t 'tar -xOf a.tar d/sub/x; tar -tf a.tar d/sub | sort'
t 'tar -tf a.tar d/missing'
t 'echo changed >x/d/big; tar -xkf a.tar -C x d/big; cat x/d/big; tar -xf a.tar -C x; cmp d/big x/d/big'
t 'mkdir z; tar -xf b.tar --strip-components=1 -C z; show z'
t 'tar -cf - --exclude=sub --exclude="dir*" d | tar -tf - | sort'
t 'tar -rf b.tar d/none; tar -rf new.tar d/none; tar -tf b.tar; tar -tf new.tar'
t '(cd d/empty; tar -cf ../../up.tar ../none); tar -tf up.tar'
t 'dd if=b.tar of=cut.tar bs=512 count=9; tar -tf cut.tar'
t 'tar -tf d/big'
t 'tar -cf c.tar missing'
