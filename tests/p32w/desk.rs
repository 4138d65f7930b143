//! A directory to run commands in.
use oldiron_p32w_tools::assemble_flat;
use oldiron_terminal::Pty;
use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};
use tempfile::TempDir;

pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Desk(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Outcome {
    /// The standard output, without its CRs.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).replace('\r', "")
    }
}

/// A flat image, from source in which ` | ` separates statements.
pub fn assemble(source: &str) -> Vec<u8> {
    let source = source.replace(" | ", "\n");
    assemble_flat("test.s", source.as_bytes()).unwrap_or_else(|errors| panic!("{errors}"))
}

/// Waits for a command to end, and kills it if it does not.
pub fn status_of(mut child: Child) -> i32 {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait().unwrap() {
            return status
                .code()
                .unwrap_or_else(|| panic!("it ended by {status}"));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    panic!("it did not end: {:?}", child.wait());
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a ROM called `rom`.
    pub fn with_rom(source: &str) -> Self {
        let desk = Self::new();
        desk.write("rom", assemble(source));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into()
    }

    /// `line` is one of our commands, and its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let path =
            PathBuf::from(env!("CARGO_BIN_EXE_p32emu")).with_file_name(words.next().unwrap());
        let mut command = Command::new(path);
        command.args(words).current_dir(self.0.path());
        for variable in ["XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"] {
            command.env(variable, self.path("home"));
        }
        command
    }

    /// Starts it with its output going to the files `stdout` and `stderr`.
    pub fn spawn(&self, line: &str, input: impl Into<Stdio>) -> Child {
        let file = |name| File::create(self.path(name)).unwrap();
        let mut command = self.command(line);
        oldiron_terminal::heed_signals(&mut command);
        let command = command
            .stdin(input)
            .stdout(file("stdout"))
            .stderr(file("stderr"));
        command.spawn().unwrap()
    }

    pub fn finish(&self, child: Child) -> Outcome {
        Outcome {
            status: status_of(child),
            stdout: fs::read(self.path("stdout")).unwrap(),
            stderr: self.read("stderr"),
        }
    }

    /// Runs it with its input in a file.
    pub fn run(&self, line: &str, input: impl AsRef<[u8]>) -> Outcome {
        self.write("stdin", input);
        self.finish(self.spawn(line, File::open(self.path("stdin")).unwrap()))
    }

    /// Runs a command that must succeed, and gives its output.
    #[track_caller]
    pub fn must(&self, line: &str) -> String {
        let outcome = self.run(line, "");
        assert_eq!(
            outcome.status,
            0,
            "{line}: {}{}",
            outcome.text(),
            outcome.stderr
        );
        outcome.text()
    }

    pub fn on_terminal(&self, line: &str) -> Pty {
        Pty::spawn(self.command(line))
    }

    /// Makes `disk`, which boots a program that is linked for the start of RAM.
    pub fn make_boot_disk(&self, source: &str) {
        self.write("program.s", source.replace(" | ", "\n"));
        self.must("p32asm -c program.s");
        self.must("p32ld program.o --format bin --text 0x100000 -o program -M program.map");
        self.must("p32fs mkfs disk 2 --kernel program");
    }
}
