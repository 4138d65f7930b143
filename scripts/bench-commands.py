#!/usr/bin/env python3
"""Time the start-up of every command, and the tools on generated inputs of two sizes."""

import argparse
import io
import shlex
import shutil
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import timing
from timing import Run, Timing

START_UP_ROUNDS = 21
GROWTH = 10


def repeated(piece: str, count: int) -> str:
    """Copies of a piece, in each of which {n} is its number and {m} the next."""
    return "".join(piece.format(n=n, m=n + 1) for n in range(count))


def write_pdp11(directory: Path, scale: int) -> None:
    piece = (
        ".globl f{n}\nf{n}:\tmov\t2(sp),r0\n\tbeq\t1f\n\tjsr\tpc,f{m}\n1:\trts\tpc\n"
    )
    count = 300 * scale
    (directory / "pdp11.s").write_text(repeated(piece, count) + f"f{count}:\trts\tpc\n")


def write_p32w(directory: Path, scale: int) -> None:
    piece = (
        "f{n}:\taddi r1, r1, 4\n\tbeq r1, r2, .L{n}\n\tadd r3, r1, r2\n"
        ".L{n}:\tsub r3, r3, r1\n\tbne r3, r2, f{m}\n"
    )
    count = 12_000 * scale
    body = repeated(piece, count)
    (directory / "p32w.s").write_text(f".globl _start\n_start:\n{body}f{count}:\n")


def write_mmix(directory: Path, scale: int) -> None:
    piece = (
        "F{n} ADDU $1,$1,4\n BZ $1,L{n}\n LDO $3,$1,$2\nL{n} SUB $3,$3,$1\n JMP F{m}\n"
    )
    count = 12_000 * scale
    body = f"Main SWYM\n{repeated(piece, count)}F{count} TRAP 0,Halt,0\n"
    (directory / "program.mms").write_text(" LOC #100\n" + body)
    (directory / "module.mms").write_text(" GLOBAL Main\n" + body)


def write_c(directory: Path, scale: int) -> None:
    piece = """int f{n}(p, count) char *p; {{
    register int sum;
    for (sum = {n}; count-- > 0; p++)
        if (IS_DIGIT(*p)) sum = sum * 10 + *p; else if (*p == ' ') sum ^= f{m}(p, sum);
    return sum;
}}
"""
    heading = "#define IS_DIGIT(c) ((c) >= '0' && (c) <= '9')\n"
    (directory / "unit.c").write_text(heading + repeated(piece, 30 * scale))


def write_archive(directory: Path, scale: int) -> None:
    contents = repeated("line {n}\n", 1000).encode()
    with tarfile.open(
        directory / "files.tar", "w", format=tarfile.USTAR_FORMAT
    ) as archive:
        for number in range(100 * scale):
            member = tarfile.TarInfo(f"d{number // 50}/f{number}")
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    (directory / "manifest").write_text("t /files 644 0 0 files\n")


WRITERS: list[Callable[[Path, int], None]] = [
    write_pdp11,
    write_p32w,
    write_mmix,
    write_c,
    write_archive,
]


@dataclass(frozen=True)
class Job:
    command: str
    # Removed before each run.
    output: str = ""
    # The option that names the peer's directory, and its command if that differs.
    peer: str = ""
    peer_command: str = ""


# In order: a job may read what an earlier one wrote.
JOBS = [
    Job("pdp11-as -o pdp11.o pdp11.s", peer="xdev"),
    Job("pdp11-ld -o pdp11.out pdp11.o", peer="xdev"),
    Job("pdp11-ar rc pdp11.a pdp11.o", "pdp11.a", "xdev"),
    Job("pdp11-nm pdp11.o", peer="xdev"),
    Job("pdp11-das -p pdp11.out", peer="xdev"),
    Job("pdp11-cpp unit.c", peer="xdev"),
    Job("pdp11-cc -c -O unit.c", peer="xdev"),
    Job("p32asm -c -o p32w.o p32w.s"),
    Job("p32ld -o p32w.out p32w.o"),
    Job("p32ar rc p32w.a p32w.o", "p32w.a"),
    Job("p32cc -c -O unit.c"),
    Job("mmixal program.mms", peer="knuth"),
    Job("mmotype program.mmo", peer="knuth"),
    Job("mmixal -c -o module.o module.mms"),
    Job("mmix-ld -o module.mmo module.o"),
    Job("mmix-ar rc module.a module.o", "module.a"),
    Job("mmix-cc -c -O unit.c"),
    Job(
        "pdp11-fs extract files.tar files",
        "files",
        "tar",
        "tar xf files.tar --one-top-level",
    ),
    Job("pdp11-fs mkfs -t v7 -s 16M --from files v7.img", "v7.img"),
    Job("pdp11-fs fsck v7.img"),
    Job("pdp11-fs extract v7.img copy", "copy"),
    Job("p32fs build p32w.img 32 manifest", "p32w.img"),
    Job("p32fs fsck p32w.img"),
    Job("p32fs get p32w.img /files copy", "copy"),
]


def job_run(command: str, commands: Path, directory: Path, output: str) -> Run:
    def remove_output() -> None:
        if (directory / output).is_dir():
            shutil.rmtree(directory / output)
        (directory / output).unlink(missing_ok=True)

    name, *arguments = shlex.split(command)
    prepare = remove_output if output else lambda: None
    return Run([commands / name, *arguments], directory, prepare=prepare)


def time_job(options: argparse.Namespace, job: Job, directory: Path) -> list[Timing]:
    """The peer's time, if there is one, and then ours, whose output is left behind."""
    runs = [job_run(job.command, options.bin, directory, job.output)]
    peers = vars(options).get(job.peer)
    command = job.peer_command or job.command
    if peers and (peers / command.split()[0]).exists():
        runs.insert(0, job_run(command, peers, directory, job.output))
    return timing.in_turn(runs, options.rounds)


def time_tools(options: argparse.Namespace, scratch: Path) -> None:
    directories = [scratch / "small", scratch / "large"]
    for directory, scale in zip(directories, [1, GROWTH], strict=True):
        directory.mkdir()
        for write in WRITERS:
            write(directory, scale)
    timing.print_heading(
        "Job", "small", "peer", f"{GROWTH} times as large", "peer", "growth"
    )
    for job in JOBS:
        cells, medians = [], []
        for directory in directories:
            *peers, ours = time_job(options, job, directory)
            beside = "".join(f"{peer}, {peer.over(ours):.1f}x" for peer in peers)
            cells += [str(ours), beside]
            medians.append(ours.median())
        timing.print_row(f"`{job.command}`", *cells, f"{medians[1] / medians[0]:.1f}x")


def time_start_up(commands: Path, scratch: Path) -> None:
    sources = Path(__file__).absolute().parent.parent / "src/bin"
    names = sorted(path.stem for path in sources.iterdir())
    runs = [Run([commands / name, "--version"], scratch) for name in names]
    echo, *timings = timing.in_turn(
        [Run(["/bin/echo"], scratch), *runs], START_UP_ROUNDS
    )
    timing.print_heading("Command", "`--version`", f"`/bin/echo` ({echo}) times")
    for name, ours in zip(names, timings, strict=True):
        timing.print_row(f"`{name}`", ours, f"{ours.over(echo):.1f}")


def main() -> None:
    parser = timing.argument_parser(__doc__)
    for name, holding in [
        ("xdev", "pdp11-xdev's commands"),
        ("knuth", "MMIXware's commands"),
        ("tar", "the host's tar"),
    ]:
        parser.add_argument(
            f"--{name}", type=timing.host_path, help=f"the directory of {holding}"
        )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        time_start_up(options.bin, Path(name))
        print()
        time_tools(options, Path(name))


if __name__ == "__main__":
    main()
