#!/usr/bin/env python3
"""Time guest commands under apsim and its peers, in turn, and print the ratios.

Each COMMAND is a guest path and its arguments. It runs in --dir of a scratch
copy of the root, where its wildcards are expanded.
"""

import argparse
import shlex
import shutil
import tempfile
from pathlib import Path

import timing
from timing import Run


def expand(command: str, directory: Path) -> list[str]:
    words = []
    for word in shlex.split(command):
        is_pattern = word[0] != "/" and any(mark in word for mark in "*?[")
        matches = sorted(directory.glob(word)) if is_pattern else []
        words += [str(path.relative_to(directory)) for path in matches] or [word]
    return words


def contenders(options: argparse.Namespace, command: str, scratch: Path) -> list[Run]:
    root = scratch / "root"
    directory = root / options.dir.lstrip("/")
    words = expand(command, directory)
    apsim = options.apsim or options.bin / "apsim"
    ours = Run([apsim, "-u", options.universe, "--root", root, *words], directory)
    # The peers want the program's host path.
    hosted = [f"{root}{words[0]}" if words[0][0] == "/" else words[0], *words[1:]]
    peers = [
        ([options.apout], "APOUT_ROOT"),
        ([options.xdev, "-u", options.universe], "APSIM_ROOT"),
    ]
    path = {"PATH": "/bin:/usr/bin:/usr/ucb"}
    return timing.first_and_repeat(ours, scratch) + [
        Run([*launcher, *hosted], directory, path | {variable: str(root)})
        for launcher, variable in peers
        if launcher[0]
    ]


def parse_options() -> argparse.Namespace:
    parser = timing.argument_parser(__doc__)
    parser.add_argument("commands", nargs="+", metavar="COMMAND")
    parser.add_argument("-u", "--universe", required=True)
    parser.add_argument("--root", required=True, type=Path)
    parser.add_argument("--dir", default="/tmp", help="guest directory to run in")
    parser.add_argument("--copy", type=Path, help="host directory to copy into it")
    parser.add_argument(
        "--setup", action="append", default=[], help="guest command to run first"
    )
    parser.add_argument("--apsim", type=timing.host_path)
    parser.add_argument("--apout", type=timing.host_path)
    parser.add_argument("--xdev", type=timing.host_path, help="pdp11-xdev's apsim")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        shutil.copytree(options.root, scratch / "root", symlinks=True)
        directory = scratch / "root" / options.dir.lstrip("/")
        if options.copy:
            shutil.copytree(options.copy, directory, dirs_exist_ok=True)
        for command in options.setup:
            contenders(options, command, scratch)[0]()
        peers = [name for name in ["apout", "xdev"] if getattr(options, name)]
        timing.print_heading("Command", "first run", "repeat run", *peers)
        for command in options.commands:
            runs = contenders(options, command, scratch)
            timings = timing.in_turn(runs, options.rounds)
            timing.print_row(f"`{command}`", *timing.against_peers(timings))


if __name__ == "__main__":
    main()
