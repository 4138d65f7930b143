#!/usr/bin/env python3
"""Run the programs of C suite files through any compiler, or take their expected output from it.

COMMAND is a shell command that compiles and runs prog.c in the current directory. $flags holds the
program's own flags for pdp11-cc. The two oracles:

  scripts/c-suite.py --bless 'gcc -w -trigraphs prog.c && ./a.out' tests/c/{portable,wide}/*.suite
  scripts/c-suite.py --bless 'pdp11-cc --vintage -u v7 prog.c && apsim -u v7 ./a.out' tests/c/pdp11/*
"""

import argparse
import os
import subprocess
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

PRELUDE = Path(__file__).resolve().parent.parent / "tests/c/show.h"
START, OUTPUT = "\n==== ", "\n----\n"
TIME_LIMIT = 60


@dataclass
class Program:
    title: str
    source: str
    expected: list[str]

    @staticmethod
    def parse(text: str) -> "Program":
        title, _, rest = text.partition("\n")
        source, _, expected = f"{rest}\n".partition(OUTPUT)
        return Program(title, source.rstrip("\n"), expected.split())

    def __str__(self) -> str:
        output = textwrap.fill(" ".join(self.expected), 120, break_on_hyphens=False)
        return f"{START}{self.title}\n{self.source}{OUTPUT}{output}"

    def run(self, command: str) -> subprocess.CompletedProcess[str]:
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "prog.c").write_text(
                f"{PRELUDE.read_text()}{self.source}\n"
            )
            return subprocess.run(
                ["timeout", str(TIME_LIMIT), "sh", "-c", command],
                cwd=directory,
                env={**os.environ, "flags": self.title.partition(" ")[2]},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="latin-1",
                check=False,
            )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--bless", action="store_true", help="rewrite the expected output"
    )
    parser.add_argument("command")
    parser.add_argument("suites", nargs="+", type=Path)
    options = parser.parse_args()
    total = failures = 0
    for suite in options.suites:
        header, *texts = suite.read_text().rstrip("\n").split(START)
        programs = [Program.parse(text) for text in texts]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = list(
                pool.map(lambda program: program.run(options.command), programs)
            )
        for program, run in zip(programs, runs, strict=True):
            if options.bless and run.returncode == 0:
                program.expected = run.stdout.split()
            if run.returncode != 0 or run.stdout.split() != program.expected:
                failures += 1
                print(
                    f"{suite.stem}: {program.title}: status {run.returncode}\n{run.stderr}"
                )
                print(
                    "  expected", *program.expected, "\n  got     ", *run.stdout.split()
                )
        total += len(programs)
        if options.bless:
            suite.write_text(header + "".join(map(str, programs)) + "\n")
    print(f"{total - failures} of {total} programs are right")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
