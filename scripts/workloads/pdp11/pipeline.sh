: Lists the words of a file that end in ing, through two pipes.
tr -cs A-Za-z '\012' <$1 | tr A-Z a-z | grep 'ing$'
