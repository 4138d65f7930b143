# Each script here must print the same with our commands as with GNU's. Messages are not compared.
umask 022
export TZ=UTC0 LC_ALL=C TABSIZE=0

t() {
	echo "--- $*"
	eval "$*" 2>/dev/null
	if [ $? != 0 ]; then echo failed; fi
}

# Every file's name and mode, and the links, size and contents of those that are no directories.
show() {
	find "$@" | sort | while read -r name; do
		if [ -d "$name" ]; then
			echo "$name $(ls -ld "$name" | cut -c1-10)"
		else
			echo "$name $(ls -go "$name" | tr -s ' ' | cut -d' ' -f1-3) $(head -c 20 "$name")"
		fi
	done
}

old() { touch -t 200102030405.06 "$@"; }
