#!/bin/sh
# Counts the commonest words of the manual, in a pipeline, ten times over.
for round in 0 1 2 3 4 5 6 7 8 9; do
	cat /usr/man/*.1 | tr -cs 'a-z' '\012' | sort | uniq -c | sort -n | tail -1
done
