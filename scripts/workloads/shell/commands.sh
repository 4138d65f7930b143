#!/bin/sh
# Runs 1,000 tiny commands.
for a in 0 1 2 3 4 5 6 7 8 9; do
	for b in 0 1 2 3 4 5 6 7 8 9; do
		for c in 0 1 2 3 4 5 6 7 8 9; do
			/bin/echo $a$b$c
		done
	done
done | wc
