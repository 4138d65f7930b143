: Runs a hundred tiny commands for each argument.
ten='0 1 2 3 4 5 6 7 8 9'
for hundreds
do
	for tens in $ten
	do
		for units in $ten
		do
			/bin/echo $hundreds$tens$units
		done
	done
done
