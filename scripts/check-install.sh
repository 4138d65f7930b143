#!/usr/bin/env bash
# Installs the last commit as a user would, outside the checkout, and runs the main jobs from there
# with an empty home directory and nothing beside the binaries.
#
#   check-install.sh git [OPTION...]        from a file:// URL
#   check-install.sh packages [OPTION...]   from the .crate files, as from a registry
#   check-install.sh bin DIRECTORY          only run the jobs, with the commands in DIRECTORY
#
# The options are those of `cargo install`, such as --debug. Set CARGO_TARGET_DIR to reuse a build.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

install_from_git() {
    (cd "$work" && cargo install --locked --root "$work" --git "file://$checkout" "$@")
}

# A vendor directory stands in for the registry, so that the packaged lock file holds.
install_from_packages() {
    git clone --quiet "$checkout" "$work/clone"
    cd "$work/clone"
    cargo package --quiet --locked --workspace --no-verify --target-dir "$work/packed"
    cargo vendor --quiet --locked --versioned-dirs --respect-source-config "$work/registry" >/dev/null
    cd "$work"
    rm -rf clone
    for crate in packed/package/*.crate; do
        tar -xzf "$crate" -C registry
        sum=$(shasum -a 256 "$crate")
        echo "{\"files\":{},\"package\":\"${sum%% *}\"}" >"registry/$(basename "$crate" .crate)/.cargo-checksum.json"
    done
    cargo install --locked --root "$work" oldiron "$@" \
        --config 'source.crates-io.replace-with="packages"' \
        --config "source.packages.directory=\"$work/registry\""
    rm -rf packed registry
}

# expect OUTPUT SCRIPT: some line of what the script prints is OUTPUT.
expect() {
    local printed
    if printed=$(env -i HOME="$work/home" PATH="$work/bin" /bin/sh -ec "$2" 2>&1 </dev/null) &&
        tr -d '\r' <<<"$printed" | grep -qxF -- "$1"; then
        echo "ok: $2"
    else
        printf 'FAILED: %s\n%s\n' "$2" "$printed" >&2
        exit 1
    fi
}

run_jobs() {
    mkdir "$work/home" "$work/desk"
    cd "$work/desk"
    version=$("$work/bin/apsim" --version)
    for source in "$checkout"/src/bin/*.rs; do
        name=$(basename "$source" .rs)
        expect "$name ${version#* }" "$name --version"
    done
    printf '#include <stdio.h>\nint main() { printf("hello %%d\\n", 6 * 7); return 0; }\n' >hello.c
    printf ' LOC #100\nMain GETA $255,Text; TRAP 0,Fputs,StdOut; SET $255,0; TRAP 0,Halt,0\nText BYTE "hello",10,0\n' >hello.mms
    expect HELLO "apsim /bin/sh -c 'echo hello | tr a-z A-Z'"
    expect passwd "echo 'ls /etc | cat' | p32emu"
    expect hello "mmix hello.mms"
    expect hello "mmixal hello.mms; mmix hello"
    expect "hello 42" "pdp11-cc -O hello.c; apsim a.out"
    expect "hello 42" "p32cc --sa -o hello.rom hello.c; p32emu hello.rom"
    expect "hello 42" "p32cc -o hello hello.c; p32fs new disk; p32fs put disk hello /bin/hello --mode 755
        printf 'guest\nhello\n' | p32emu -d disk"
    expect "hello 42" "mmix-cc -o c.mmo hello.c; mmix c.mmo"
}

case "${1-}" in
git | packages) "install_from_$1" "${@:2}" ;;
bin) ln -s "$(cd "$2" && pwd)" "$work/bin" ;;
*)
    sed -n '2,9s/^# \{0,1\}//p' "$0" >&2
    exit 2
    ;;
esac
run_jobs
