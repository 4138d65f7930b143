: Runs a command twice at once.
$* >/dev/null &
$*
wait
