say() { printf '%s\n' "$@"; }
rules() { say "$@" | sed 's/^>/	/' >m; }
note() { echo "[status $1]"; if [ -s errors ]; then echo '[complained]'; fi; }
