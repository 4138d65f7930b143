#!/usr/bin/env python3
"""Run every .mmo file of a directory under mmix and under a peer, and list those that differ.

Each run is in a fresh scratch directory, with copies of the program and of its source. The
output, the exit status and any files written are compared. The default options put the five
counts and the place of the halt in the output. The status is 1 if anything is listed.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, fields
from itertools import zip_longest
from pathlib import Path

LIMIT_STATUS = 125
SAMPLE = b"pear 3\napple 1\nfig 2\n"


@dataclass(frozen=True)
class Result:
    output: bytes
    status: int
    files: dict[str, bytes]


def run(
    command: list[str], program: Path, options: argparse.Namespace, report: Path
) -> Result:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        given = [
            path for path in (program, program.with_suffix(".mms")) if path.exists()
        ]
        for path in given:
            shutil.copy2(path, scratch)
        (scratch / "sample").write_bytes(SAMPLE)
        done = subprocess.run(
            [
                *command,
                *shlex.split(options.options),
                "-fsample",
                program.name,
                "sample",
            ],
            cwd=scratch,
            env={**os.environ, "MMIX_STATS_JSON": str(report)},
            input=options.commands.read_bytes() if options.commands else b"",
            capture_output=True,
            timeout=options.timeout,
            check=False,
        )
        files = {path.name: path.read_bytes() for path in scratch.iterdir()}
        return Result(done.stdout, done.returncode, {**files, "stderr": done.stderr})


def difference(ours: Result, theirs: Result) -> str | None:
    lines = zip_longest(
        ours.output.split(b"\n"), theirs.output.split(b"\n"), fillvalue=b""
    )
    for number, (our_line, their_line) in enumerate(lines, 1):
        if our_line != their_line:
            return (
                f"line {number}\n  ours {our_line[:200]!r}\n  peer {their_line[:200]!r}"
            )
    for field in fields(Result):
        if getattr(ours, field.name) != getattr(theirs, field.name):
            return f"{field.name} not the same"
    return None


def check(program: Path, options: argparse.Namespace) -> str | None:
    """What is wrong, or the empty string if the program does not halt."""
    command = [*shlex.split(options.mmix), f"--limit={options.limit}"]
    with tempfile.NamedTemporaryFile() as file:
        report = Path(file.name)
        try:
            ours = run(command, program, options, report)
            figures = json.loads(report.read_text() or "{}")
            if figures.get("ending") == "limit" and ours.status == LIMIT_STATUS:
                return ""
            theirs = run(shlex.split(options.peer), program, options, report)
        except subprocess.TimeoutExpired as error:
            return f"{error.cmd[0]} timed out"
    ending = (figures.get("ending"), figures.get("function"), ours.status)
    if options.halts_in and ending != ("halted", options.halts_in, 0):
        return difference(ours, theirs) or "as the peer, {} in {} with {}".format(
            *ending
        )
    return difference(ours, theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument(
        "--peer", required=True, help="the other simulator, by its full path"
    )
    parser.add_argument(
        "--mmix", default="mmix", help="our command, with any long options"
    )
    parser.add_argument(
        "--options", default="-s", help="for both, as in --options='-t2 -L'"
    )
    parser.add_argument(
        "--commands", type=Path, help="a file of interactive commands for both"
    )
    parser.add_argument(
        "--halts-in", help="the function in which each must halt, with status 0"
    )
    parser.add_argument(
        "--limit", type=int, default=10**9, help="the most instructions"
    )
    parser.add_argument("--timeout", type=float, default=300)
    options = parser.parse_args()

    programs = sorted(options.directory.glob("*.mmo"))
    failed = endless = 0
    for program in programs:
        problem = check(program, options)
        if problem is not None:
            print(
                f"{program.stem}: {problem or 'does not halt; not compared'}",
                flush=True,
            )
            failed += bool(problem)
            endless += not problem
    print(
        f"{len(programs) - failed - endless} agree, {failed} listed, {endless} do not halt"
    )
    return int(failed > 0 or not programs)


if __name__ == "__main__":
    sys.exit(main())
