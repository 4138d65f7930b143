#!/usr/bin/env python3
"""Time MMIX programs under mmix and Knuth's simulator, in turn, and print the ratios.

Each COMMAND is a .mms or .mmo file and its arguments. Both run with -s, so outputs
agree only if the five counts do.
"""

import shlex
import shutil
import tempfile
from pathlib import Path

import timing
from timing import Run


def main() -> None:
    parser = timing.argument_parser(__doc__)
    parser.add_argument("commands", nargs="+", metavar="COMMAND")
    parser.add_argument("--knuth", type=timing.host_path, help="MMIXware's mmix")
    options = parser.parse_args()
    peers = [options.knuth] if options.knuth else []
    timing.print_heading(
        "Program", "first run", "repeat run", *["Knuth's"] * len(peers)
    )
    for command in options.commands:
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            path, *arguments = shlex.split(command)
            program = Path(shutil.copy(path, scratch))
            if program.suffix == ".mms":
                Run([options.bin / "mmixal", program.name], scratch)()
            words = ["-s", program.stem + ".mmo", *arguments]
            ours = Run([options.bin / "mmix", *words], scratch)
            runs = timing.first_and_repeat(ours, scratch)
            runs += [Run([peer, *words], scratch) for peer in peers]
            cells = timing.against_peers(timing.in_turn(runs, options.rounds))
            timing.print_row(" ".join([program.name, *arguments]), *cells)


if __name__ == "__main__":
    main()
