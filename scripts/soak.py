#!/usr/bin/env python3
"""Keeps two terminals of an emulator busy, and checks that it does not grow.

    scripts/soak.py target/release/p32emu -d root.img
    scripts/soak.py target/release/apsim --bundled

One user works at the console, through a pty. Another calls in over TCP, works, and hangs
up in the middle of a job. The figures come from /proc, so the host must be Linux.
"""

import argparse
import itertools
import os
import pty
import re
import select
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from timing import print_heading, print_row

PATIENCE_SECONDS = 60
SAMPLES = 10
# The allocator's own drift.
MEMORY_SLACK = 1.05
PROMPT = rb"\n[^\n]*[$#] $"

# Each job, and a line of its output. All are in the Bourne shell's language.
JOBS = [
    ("ls /bin | sort -r | grep '^cat$' | tr a-z A-Z", "CAT"),
    ("mkdir d; cp /bin/ls d/a; ln d/a d/b; mv d/b d/c; ls d | wc -l; rm -r d", "2"),
    ("for n in 1 2 3; do echo $n >f$n & done; wait; cat f? | wc -l; rm f?", "3"),
    ("sed s/root/ROOT/ /etc/passwd >p & wait; grep -c '^ROOT' p; rm p", "1"),
    ("tar cf t /etc/passwd 2>e; tar tf t | wc -l; rm t e", "1"),
    ("echo `expr 6 '*' 7`", "42"),
]


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def send(self, keys: str) -> None:
        os.write(self.descriptor, keys.encode())

    def expect(self, pattern: bytes) -> re.Match[bytes]:
        seen = b""
        while not (found := re.search(pattern, seen)):
            ready = select.select([self.descriptor], [], [], PATIENCE_SECONDS)[0]
            more = os.read(self.descriptor, 4096) if ready else b""
            if not more:
                sys.exit(f"waited for {pattern!r}, but saw {seen!r}")
            seen += more
        return found

    def run(self, command: str, line: str) -> None:
        self.send(command + "\r")
        self.expect(rb"\n *" + line.encode() + rb"\r*(?s:\n.*)?" + PROMPT)

    def log_in(self, user: str, directory: str) -> None:
        self.send(user + "\r")
        self.expect(PROMPT)
        self.run(f"mkdir -p {directory}; cd {directory}; pwd", directory)

    def start_endless_job(self) -> None:
        self.send("(echo started; cat) | cat\r")
        self.expect(rb"\nstarted")

    def interrupt(self) -> None:
        self.start_endless_job()
        self.send("\x03")
        self.expect(PROMPT)


@dataclass(frozen=True)
class Sample:
    resident_kib: int
    threads: int
    descriptors: int
    processor_seconds: float

    @staticmethod
    def of(pid: int) -> "Sample":
        process = Path(f"/proc/{pid}")
        fields = (process / "stat").read_text().rpartition(")")[2].split()
        return Sample(
            resident_kib=int(fields[21]) * os.sysconf("SC_PAGE_SIZE") // 1024,
            threads=int(fields[17]),
            descriptors=len(list((process / "fd").iterdir())),
            processor_seconds=sum(map(int, fields[11:13])) / os.sysconf("SC_CLK_TCK"),
        )

    def exceeds(self, earlier: "Sample") -> bool:
        return (
            self.resident_kib > earlier.resident_kib * MEMORY_SLACK
            or self.threads > earlier.threads
            or self.descriptors > earlier.descriptors
        )


def call_in(port: int) -> tuple[socket.socket, Terminal]:
    connection = socket.create_connection(("127.0.0.1", port))
    caller = Terminal(connection.fileno())
    caller.expect(b"login: ")
    return connection, caller


def soak(pid: int, console: Terminal, options: argparse.Namespace) -> list[Sample]:
    port = int(console.expect(rb"127\.0\.0\.1[: ](\d+)(?s:.*)login: ")[1])
    console.log_in(options.user, "/tmp/console")
    print_heading("Seconds", "Calls", "Resident KiB", "Threads", "Descriptors", "CPU s")
    start = time.monotonic()
    samples: list[Sample] = []
    for calls in itertools.count(1):
        connection, caller = call_in(port)
        with connection:
            caller.log_in(options.user, "/tmp/caller")
            for job, terminal in itertools.product(JOBS, (console, caller)):
                terminal.run(*job)
                time.sleep(options.pause)
            caller.interrupt()
            console.interrupt()
            # Always at the same point of the round, so that the counts are comparable.
            elapsed = time.monotonic() - start
            if elapsed >= options.seconds * (len(samples) + 1) / SAMPLES:
                samples.append(Sample.of(pid))
                print_row(round(elapsed), calls, *vars(samples[-1]).values())
            caller.start_endless_job()
        if len(samples) == SAMPLES:
            break
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--pause", type=float, default=0.02, help="after each job")
    parser.add_argument("--user", default="guest", help="one with no password")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    master, slave = pty.openpty()
    command = [*options.command, "-2", "tcp:0"]
    with subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave) as emulator:
        try:
            samples = soak(emulator.pid, Terminal(master), options)
        finally:
            emulator.terminate()
    # The first half is left for translations and caches to fill.
    if samples[-1].exceeds(samples[SAMPLES // 2 - 1]):
        sys.exit("it grew in the second half")


if __name__ == "__main__":
    main()
