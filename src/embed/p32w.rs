use super::{Ending, Guest, Output, contents, file_of};
use crate::p32emu::unattended;
use anyhow::{Context, ensure};
use oldiron_p32w::{Config, Cpu, RAM_START};
use oldiron_p32w_board::{Disk, Socket, Start, monitor};
use oldiron_transcript::InputFile;
use tempfile::TempDir;

/// Takes the place of the stock `/etc/rc`, so that no login comes between the guest and its streams.
const START: &str = "\
PATH=/bin:/usr/bin:/etc HOME=/ USER=root
export PATH HOME USER
umask 022
sh /run/script </run/stdin >/run/stdout 2>/run/stderr
halt $?
";

/// A P32W, bare or with its Unix. See [`Guest::p32w`] and [`Guest::p32w_rom`].
#[derive(Clone, Debug)]
pub struct P32w(Program);

#[derive(Clone, Debug)]
enum Program {
    Script(Vec<u8>),
    Rom(Vec<u8>),
}

impl Guest<P32w> {
    /// A shell script, which root runs in `/` on a fresh copy of the stock system. The counts
    /// include the boot and the halt.
    pub fn p32w(script: impl Into<Vec<u8>>) -> Self {
        Self::on(P32w(Program::Script(script.into())))
    }

    /// A ROM image, such as `p32cc --sa` makes. Its streams are UART 0, and its status is r1.
    pub fn p32w_rom(image: impl Into<Vec<u8>>) -> Self {
        Self::on(P32w(Program::Rom(image.into())))
    }

    /// Runs it to its end. Fails if the ROM or the files do not fit.
    pub fn run(&self) -> anyhow::Result<Output> {
        match &self.machine.0 {
            Program::Script(script) => self.run_script(script),
            Program::Rom(rom) => {
                ensure!(rom.len() <= RAM_START as usize, "a ROM has at most 1 MiB");
                ensure!(self.files.is_empty(), "a bare P32W has no files");
                self.power_on(rom, Vec::new(), &self.stdin)
            }
        }
    }

    fn run_script(&self, script: &[u8]) -> anyhow::Result<Output> {
        let own = [
            ("/etc/rc", START.as_bytes()),
            ("/run/script", script),
            ("/run/stdin", &self.stdin),
        ];
        let given = self.files.iter().map(|file| (&*file.path, &*file.contents));
        let files = given.chain(own).map(|(path, contents)| InputFile {
            path: path.into(),
            mode: 0o755,
            contents: contents.into(),
        });
        let scratch = TempDir::with_prefix("oldiron-")?;
        let images = unattended::stock_system(scratch.path())?;
        let disk = images.boot_disk().context("there is no boot disk")?;
        unattended::add_files(disk, files.collect())?;
        let output = self.power_on(&monitor(Start::Boot), images.open()?, &[])?;
        let written = |path: &[u8]| unattended::read_file(disk, path).unwrap_or_default();
        Ok(Output {
            stdout: written(b"/run/stdout"),
            stderr: written(b"/run/stderr"),
            ..output
        })
    }

    fn power_on(
        &self,
        rom: &[u8],
        disks: Vec<(Socket, Disk)>,
        input: &[u8],
    ) -> anyhow::Result<Output> {
        crate::address_space::ensure_room(Cpu::HOST_BYTES)?;
        let cpu = Cpu::new(Config {
            tier: self.engine,
            rom,
            ..Config::default()
        });
        let console = tempfile::tempfile()?;
        let streams = (file_of(input)?, console.try_clone()?);
        let outcome = unattended::run(cpu, disks, streams, self.limit)?;
        let ending = match outcome.ending {
            unattended::Ending::Halted => Ending::Exited(outcome.status),
            unattended::Ending::LimitReached(_) => Ending::LimitReached,
            unattended::Ending::Unhandled(exception) => {
                Ending::Fault(exception.cause.name().into())
            }
            _ => Ending::Stuck,
        };
        Ok(Output {
            ending,
            stdout: contents(&console)?,
            stderr: Vec::new(),
            instructions: outcome.instructions,
            cycles: outcome.cycles,
        })
    }
}
