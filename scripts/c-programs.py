#!/usr/bin/env python3
"""Build and run every C file of a directory, each a program that checks itself and exits with 0.

BUILD and RUN are shell commands, run in an empty directory with the file's name in $source:

  scripts/c-programs.py DIRECTORY 'p32cc --sa $source' 'p32emu -l 2000000000 a.out'

It lists the programs that fail, and with --refusals the first complaint about each that is not built.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIME_LIMIT = 60
REFUSAL_STATUS = 1


@dataclass(frozen=True)
class Outcome:
    is_refused: bool
    status: int
    complaint: str


def attempt(source: Path, build: str, run: str) -> Outcome:
    with tempfile.TemporaryDirectory() as directory:
        for command in (build, run):
            done = subprocess.run(
                ["timeout", str(TIME_LIMIT), "sh", "-c", command],
                cwd=directory,
                env={**os.environ, "source": str(source)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="latin-1",
                check=False,
            )
            if done.returncode != 0:
                break
    # A compiler that crashes or hangs has failed, not refused.
    is_refused = command == build and done.returncode == REFUSAL_STATUS
    return Outcome(is_refused, done.returncode, done.stderr.partition("\n")[0])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--refusals", action="store_true")
    parser.add_argument("directory", type=Path)
    parser.add_argument("build")
    parser.add_argument("run")
    options = parser.parse_args()
    sources = sorted(options.directory.resolve().glob("*.c"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(
            pool.map(lambda path: attempt(path, options.build, options.run), sources)
        )
    for source, outcome in zip(sources, outcomes, strict=True):
        if outcome.is_refused and options.refusals:
            print(f"refused {source.name}: {outcome.complaint}")
        elif not outcome.is_refused and outcome.status != 0:
            print(f"failed {source.name}: status {outcome.status}: {outcome.complaint}")
    built = sum(not outcome.is_refused for outcome in outcomes)
    passed = sum(outcome.status == 0 for outcome in outcomes)
    print(f"{len(sources)} programs, {built} built, {passed} pass")
    return 0 if passed == built else 1


if __name__ == "__main__":
    sys.exit(main())
