say() { printf '%s\n' "$@"; }
rules() { say "$@" | sed 's/^>/	/' >m; }
