{ for (i = 1; i <= NF; i++) if ($i ~ /^[a-z]+$/) seen[length($i)]++ }
END { for (n = 1; n < 20; n++) printf "%d %d\n", n, seen[n] }
