"""What the benchmarks share: commands timed in turn, and tables of their ratios.

Hosts are noisy, so a ratio is the median over rounds in which each contender ran once.
"""

import argparse
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

DEADLINE_SECONDS = 600


@dataclass(frozen=True)
class Run:
    words: Sequence[str | Path]
    directory: Path
    environment: dict[str, str] = field(default_factory=dict)
    stdin: bytes = b""
    # Not timed.
    prepare: Callable[[], object] = lambda: None

    def __call__(self) -> tuple[float, bytes]:
        """The elapsed seconds, and the exit status followed by the output."""
        self.prepare()
        signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"{self.words}: timed out"))
        # A timeout would make subprocess poll, and charge some commands a millisecond.
        signal.alarm(DEADLINE_SECONDS)
        start = time.perf_counter()
        finished = subprocess.run(
            self.words,
            cwd=self.directory,
            env=self.environment,
            input=self.stdin,
            capture_output=True,
            check=False,
        )
        seconds = time.perf_counter() - start
        signal.alarm(0)
        # Many old programs leave their status to chance, but they do not complain.
        if finished.returncode != 0 and finished.stderr:
            errors = finished.stderr.decode(errors="replace")
            sys.exit(f"{self.words}: status {finished.returncode}\n{errors}")
        return seconds, bytes([finished.returncode % 256]) + finished.stdout


@dataclass(frozen=True)
class Timing:
    seconds: list[float]
    output: bytes

    def median(self) -> float:
        return statistics.median(self.seconds)

    def over(self, other: "Timing") -> float:
        pairs = zip(self.seconds, other.seconds, strict=True)
        return statistics.median(ours / theirs for ours, theirs in pairs)

    def __str__(self) -> str:
        seconds = self.median()
        return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def in_turn(runs: Sequence[Run], rounds: int) -> list[Timing]:
    # An untimed round warms the caches and gives the outputs.
    timings = [Timing([], run()[1]) for run in runs]
    for _ in range(rounds):
        for run, timing in zip(runs, timings, strict=True):
            timing.seconds.append(run()[0])
    return timings


def first_and_repeat(run: Run, scratch: Path) -> list[Run]:
    """The same run with an empty translation cache, and with a full one."""

    def with_cache(name: str, prepare: Callable[[], object]) -> Run:
        environment = run.environment | {"XDG_CACHE_HOME": str(scratch / name)}
        return Run(run.words, run.directory, environment, run.stdin, prepare)

    def empty() -> None:
        shutil.rmtree(scratch / "cold", ignore_errors=True)
        run.prepare()

    return [with_cache("cold", empty), with_cache("warm", run.prepare)]


def against_peers(timings: Sequence[Timing]) -> list[str]:
    """Our two times, then each peer's time and its ratios to them."""
    ours, peers = timings[:2], timings[2:]
    cells = [str(timing) for timing in ours]
    for peer in peers:
        cells.append(", ".join([str(peer), *(f"{peer.over(us):.1f}x" for us in ours)]))
    for column, timing in enumerate(timings):
        if timing.output != timings[0].output:
            cells[column] += " (other output)"
    return cells


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")


def host_path(text: str) -> Path:
    return Path(text).absolute()


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--bin",
        type=host_path,
        default="target/release",
        help="the directory of our commands",
    )
    return parser
