#!/bin/sh
# Copies, lists, searches and removes the manual, ten times over.
cd /tmp
for round in 0 1 2 3 4 5 6 7 8 9; do
	cp -r /usr/man pages
	ls -lR pages | wc -l
	find pages -name '*.1' | xargs grep -l file | wc -l
	rm -r pages
done
