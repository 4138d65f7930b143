#!/usr/bin/env python3
"""Time work under P32W Unix, from power-on to power-off, beside simh's PDP-11.

Each COMMAND is a C file or a shell script, and its arguments. The first must be C that
makes no system call until it ends: built for the PDP-11 too, it gives simh's rate of
instructions, with which the others are compared.
"""

import json
import shlex
import shutil
import struct
import sys
import tempfile
from pathlib import Path

import timing
from timing import Run

SIMH_INSTRUCTIONS = 200_000_000
STACK = 0o150000


def simh_run(commands: Path, source: Path, scratch: Path) -> Run:
    """Runs the program with no kernel, and a repeat count that it will not reach."""
    Run([commands / "pdp11-cc", "-w", "-O", "-u", "v7", source], scratch)()
    image = (scratch / "a.out").read_bytes()
    _, text, data = struct.unpack_from("<3H", image)
    arguments = struct.pack("<5H", 2, STACK + 10, STACK + 10, 0, 0) + b"30000\0"
    lines = ["set cpu 11/70", f"deposit sp {STACK:o}", "deposit pc 0"]
    for start, contents in [(0, image[16:][: text + data]), (STACK, arguments)]:
        for index, (word,) in enumerate(struct.iter_unpack("<H", contents)):
            lines.append(f"deposit {start + 2 * index:o} {word:o}")
    lines += [f"step {SIMH_INSTRUCTIONS}", "quit", ""]
    (scratch / "simh.ini").write_text("\n".join(lines))
    return Run(
        [shutil.which("pdp11") or sys.exit("simh is missing"), "simh.ini"], scratch
    )


def session(commands: Path, command: list[str], scratch: Path) -> Run:
    """Boots a fresh stock system, and has guest run the command if there is one."""
    Run([commands / "p32fs", "new", "-f", "root.img"], scratch)()
    typed = ""
    if command:
        job = Path(command[0]).absolute()
        if job.suffix == ".c":
            Run([commands / "p32cc", "-w", "-o", "job", job], scratch)()
            job = scratch / "job"
        put = ["put", "root.img", str(job), "/bin/job", "--mode", "755"]
        Run([commands / "p32fs", *put], scratch)()
        typed = f"guest\njob {shlex.join(command[1:])}\n"
    options = ["--deterministic", "--stats-json", "counts.json", "-d", "root.img"]
    return Run([commands / "p32emu", *options], scratch, stdin=typed.encode())


def main() -> None:
    parser = timing.argument_parser(__doc__)
    parser.add_argument("commands", nargs="+", type=shlex.split, metavar="COMMAND")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        timing.print_heading("Work", "first run", "repeat run", "peer")
        boot = timing.first_and_repeat(session(options.bin, [], scratch), scratch)
        *ours, echo = timing.in_turn([*boot, Run(["/bin/echo"], scratch)], 21)
        cells = [f"{us}, {us.over(echo):.1f}x the time" for us in ours]
        timing.print_row("Boot to `login:` and shut down", *cells, f"/bin/echo {echo}")
        peer = simh_run(options.bin, Path(options.commands[0][0]).absolute(), scratch)
        for command in options.commands:
            runs = timing.first_and_repeat(
                session(options.bin, command, scratch), scratch
            )
            *ours, simh = timing.in_turn([*runs, peer], options.rounds)
            if b"Step expired" not in simh.output:
                sys.exit(f"simh stopped early: {simh.output[1:].decode()}")
            count = json.loads((scratch / "counts.json").read_text())["instructions"]
            cells = [
                f"{us}, {count / us.median() / 1e6:.0f} M/s, "
                f"{simh.over(us) * count / SIMH_INSTRUCTIONS:.1f}x"
                for us in ours
            ]
            rate = f"simh {SIMH_INSTRUCTIONS / simh.median() / 1e6:.0f} M/s"
            timing.print_row(
                " ".join([Path(command[0]).name, *command[1:]]), *cells, rate
            )


if __name__ == "__main__":
    main()
