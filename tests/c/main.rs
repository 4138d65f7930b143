//! The three C compilers and `pdp11-cpp`, as commands.
mod arithmetic;
mod conventions;
mod driver;
mod large;
mod library;
mod mmix;
mod p32w;
mod random;
mod suite;

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};
use tempfile::TempDir;

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

#[derive(Clone, Copy, Debug)]
enum Machine {
    Pdp11,
    P32w,
    Mmix,
}

const INSTRUCTION_LIMIT: u64 = 200_000_000;

/// A directory to compile and run in.
struct Desk(TempDir);

fn root(name: &str) -> String {
    format!("{}/{name}", env!("OLDIRON_VINTAGE_ROOTS"))
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        for (name, text) in files {
            std::fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
            std::fs::write(desk.path(name), text).unwrap();
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Runs one of our commands. In `line`, `@v7` stands for that genuine root, and a last `<file` is the input.
    fn run(&self, line: &str) -> Outcome {
        let (line, input) = match line.split_once(" <") {
            Some((line, file)) => (line, std::fs::File::open(self.path(file)).unwrap().into()),
            None => (line, Stdio::null()),
        };
        let mut words = line.split_whitespace();
        let program = Path::new(env!("CARGO_BIN_EXE_apsim")).with_file_name(words.next().unwrap());
        let output = Command::new(program)
            .args(words.map(|word| word.strip_prefix('@').map_or(word.into(), root)))
            .current_dir(self.0.path())
            .env_clear()
            .env(
                "XDG_CACHE_HOME",
                Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
            )
            .env("XDG_DATA_HOME", self.path("data"))
            .stdin(input)
            .output()
            .unwrap();
        Outcome {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// Builds a program from the options and files in `line`, and runs it.
    fn execute(&self, machine: Machine, line: &str) -> Outcome {
        let universe = line
            .split_once("-u ")
            .and_then(|(_, rest)| rest.split(' ').next());
        let (compiler, emulator) = match machine {
            Machine::Pdp11 => (
                "pdp11-cc",
                format!("apsim -u {}", universe.unwrap_or("bsd29")),
            ),
            Machine::P32w => ("p32cc --sa", "p32emu".into()),
            Machine::Mmix => ("mmix-cc", "mmix".into()),
        };
        match self.run(&format!("{compiler} -o prog.mmo {line}")) {
            built if built.status != Some(0) => built,
            _ => self.run(&format!(
                "{emulator} --limit {INSTRUCTION_LIMIT} ./prog.mmo"
            )),
        }
    }

    /// What a program prints, if it is built and ends well.
    fn printed(&self, machine: Machine, line: &str) -> String {
        let outcome = self.execute(machine, line);
        assert_eq!(
            outcome.status,
            Some(0),
            "{machine:?} {line}: {}",
            outcome.stderr
        );
        outcome.stdout
    }

    /// The output of a command that must succeed.
    fn output(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "{line}: {}", outcome.stderr);
        outcome.stdout
    }
}
