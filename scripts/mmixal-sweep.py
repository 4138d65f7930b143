#!/usr/bin/env python3
"""Compare mmixal and mmotype with another build of them, such as Knuth's.

Each .mms file of a directory, and each random program, is assembled by both, with and
without -x. The exit statuses, the .mmo files (time stamp aside), the listings (wording
of messages aside) and mmotype's three outputs must agree. The status is 1 if any differs.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MESSAGE = re.compile(rb"^(\*{10,12} (?:warning|error):).*$", re.MULTILINE)
ARITHMETIC = "ADD SUBU 2ADDU 16ADDU MUL DIVU CMP SL SRU CSN ZSEV OR NXOR MUX MXOR SADD"
MEMORY = "LDA LDB LDOU LDSF CSWAP LDVTS GO STB STOU STHT STUNC PUSHGO"
# Opcodes, and the forms of their operands: r a register, b a byte, z either, w a wyde,
# a an address in the data, t a target in the text.
FORMS = [
    (ARITHMETIC, "rrz"),
    (MEMORY, "rrz rr ra"),
    ("PRELD PREGO STCO SYNCD PREST SYNCID", "brz br ba"),
    ("FADD FCMP FUNE FREM", "rrr"),
    ("FIX FSQRT FINT", "rr rbr"),
    ("FLOT SFLOTU NEG NEGU", "rz rbz"),
    ("SETH INCML ORL ANDNMH", "rw"),
    ("SET", "rr rw"),
    ("BN BZ PBNZ PBEV GETA", "rt"),
    ("PUSHJ", "zt"),
    ("JMP", "t"),
    ("PUT", "bz"),
    ("GET SAVE", "rb"),
    ("POP", "bw w"),
    ("UNSAVE", "r br"),
    ("RESUME SYNC", "b"),
    ("TRAP TRIP SWYM", "zzz zz w"),
]
OPERATORS = ["+", "-", "*", "/", "//", "%", "<<", ">>", "&", "|", "^"]
PREDEFINED = ["rA", "rZZ", "Inf", "V_BIT", "X_Handler", "StdErr", "Ftell", "ROUND_UP"]


class Program:
    """A random program that assembles, though often with warnings."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.numbers = [f":{name}" for name in PREDEFINED]
        self.registers = ["$1"]
        self.targets = [":Main"]
        self.future: list[str] = []
        self.names: set[str] = set()
        self.is_careless = self.random.random() < 0.3

    def name(self) -> str:
        while True:
            size = self.random.randint(0, 4)
            name = self.random.choice("ADMRSXabrz_é")
            name += "".join(self.random.choices("aeiz_:019", k=size))
            if name not in self.names:
                self.names.add(name)
                return f":{name}"

    def number(self, depth: int = 0) -> str:
        pick = self.random.choice
        if depth < 3 and self.random.random() < 0.4:
            operator = pick(OPERATORS if self.is_careless else "+-*&|^")
            text = self.number(depth + 1) + operator + self.number(depth + 1)
            return pick([text, f"({text})", f"-({text})", f"~{text}"])
        value = self.random.getrandbits(pick([3, 8, 16, 40, 70]))
        symbol = pick(self.numbers)
        character = pick("a;'\" ,")
        return pick(
            [str(value), f"#{value:x}", f"'{character}'", "@", symbol, f"&{symbol}"]
        )

    def operand(self, kind: str) -> str:
        pick = self.random.choice
        if self.is_careless and kind not in "at" and self.random.random() < 0.05:
            return pick([self.number(), "$300", "$2", '""'])
        if kind == "z":
            kind = pick("rb")
        if kind == "r":
            return pick([*self.registers, f"${self.random.randrange(256)}", "$3+2"])
        if kind == "a":
            return f":base+{self.random.getrandbits(pick([3, 7, 8, 8, 8, 8, 8]))}"
        if kind == "t":
            if self.random.random() < 0.3:
                self.future.append(self.name())
            return pick([*self.future, pick(self.targets), "@+8", "1B", "1F", "2F"])
        mask = {"b": 0xFF, "w": 0xFFFF, "T": 0xFFFFFFFF}[kind]
        return f"({self.number()})&{mask}"

    def label(self) -> str:
        if self.future and self.random.random() < 0.3:
            self.targets.append(
                self.future.pop(self.random.randrange(len(self.future)))
            )
            return self.targets[-1]
        return self.random.choice(["", "", "", "1H", "2H"])

    def instruction(self) -> str:
        opcodes, forms = self.random.choice(FORMS)
        label = self.label()
        operands = map(self.operand, self.random.choice(forms.split()))
        return f"{label}\t{self.random.choice(opcodes.split())} {','.join(operands)}"

    def data(self) -> str:
        pick = self.random.choice
        opcode, kind = pick(
            [("BYTE", "b"), ("WYDE", "w"), ("TETRA", "T"), ("OCTA", "t")]
        )
        count = self.random.randint(1, 4)
        items = [pick([self.operand(kind), '"a; b"', "#98"]) for _ in range(count)]
        return f" {opcode} {','.join(items)}"

    def definition(self) -> str:
        name, choice = self.name(), self.random.random()
        if choice < 0.6:
            line = f"{name} IS {self.number()}"
            self.numbers.append(name)
            return line
        operation = "IS $7" if choice < 0.8 else f"GREG {self.number()}"
        self.registers.append(name)
        return f"{name} {operation}"

    def oddity(self) -> str:
        pick, name = self.random.choice, self.name()
        far = pick(["0", "#10000", ":base+#12345", "#123400005678", "-8"])
        return pick(
            [
                f" BSPEC 5\n{self.data()}\n{self.data()}\n ESPEC",
                f"8H LOC 9B\n{name}{self.data()}\n9H LOC 8B",
                f" LOC @+{pick([1, 2, 4, 100, 4096])}",
                " LOC @-64",
                f" PREFIX {name}:\ninner IS 1\n PREFIX :",
                f'# {self.random.randrange(100)} "{pick(["a.c", "four", "b/c.mms"])}"',
                f" LOCAL ${self.random.randrange(64)}",
                f" LDO $1,{far}" if self.is_careless else "% a comment",
                "Fseek IS 9",
                " SWYM % no operands",
                "",
            ]
        )

    def text(self) -> str:
        lines = [" LOC Data_Segment", "base IS @; GREG @", "9H IS @", " LOC #1000"]
        lines += ["1H IS @", "Main SWYM"]
        makers = [self.instruction, self.data, self.definition, self.oddity]
        for maker in self.random.choices(makers, [6, 2, 1, 2], k=120):
            line = maker()
            if maker != self.oddity and self.random.random() < 0.2:
                line += self.random.choice(["  a remark", " % note", f";{self.data()}"])
            lines.append(line)
        lines += [f"{label} SWYM" for label in [*self.future, "1H", "2H"]]
        return "\n".join(lines) + "\n"


def run(*command: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, capture_output=True, timeout=60, check=False)


def assemble(
    tools: Path, source: Path, flags: list[str], stem: Path
) -> dict[str, object]:
    output, listing = stem.with_suffix(".mmo"), stem.with_suffix(".lst")
    # Knuth's cuts lines at 72 columns unless it is told otherwise.
    result = run(
        tools / "mmixal", *flags, "-b", "9999", "-o", output, "-l", listing, source
    )
    if result.returncode != 0:
        return {"status": result.returncode}
    return {
        "status": 0,
        ".mmo": output.read_bytes()[8:],
        "listing": MESSAGE.sub(rb"\1", listing.read_bytes()),
    }


def compare(
    ours: Path, peer: Path, source: Path, scratch: Path
) -> tuple[bool, list[str]]:
    """Whether the source assembles, and what differs."""
    differences = []
    for flags in [], ["-x"]:
        expected = assemble(peer, source, flags, scratch / "peer")
        found = assemble(ours, source, flags, scratch / "ours")
        differences += [
            " ".join([key, *flags])
            for key in expected
            if expected[key] != found.get(key)
        ]
    for flags in ([], ["-s"], ["-v"]) if expected["status"] == 0 else ():
        first, second = (
            run(t / "mmotype", *flags, scratch / "peer.mmo") for t in (ours, peer)
        )
        if (first.returncode, first.stdout) != (second.returncode, second.stdout):
            differences.append(" ".join(["mmotype", *flags]))
    return expected["status"] == 0, differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "directory", type=Path, help="holds .mms files; gets failing random ones"
    )
    parser.add_argument("--peer", type=Path, required=True, help="the peer's directory")
    parser.add_argument("--ours", type=Path, default=Path("target/release"))
    parser.add_argument("--random", type=int, default=0, metavar="COUNT")
    options = parser.parse_args()
    sources = sorted(options.directory.glob("*.mms"))
    assembled = failed = 0
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        for seed in range(options.random):
            sources.append(scratch / f"random-{seed}.mms")
            sources[-1].write_text(Program(seed).text(), encoding="utf-8")
        for source in sources:
            assembles, differences = compare(
                options.ours, options.peer, source, scratch
            )
            assembled += assembles
            if differences:
                failed += 1
                print(f"{source.name}: {', '.join(differences)}")
                if source.parent == scratch:
                    (options.directory / source.name).write_bytes(source.read_bytes())
    print(f"{len(sources)} programs, {assembled} of which assemble; {failed} differ")
    return int(failed > 0 or not sources)


if __name__ == "__main__":
    sys.exit(main())
