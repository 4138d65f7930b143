use super::{Ending, Guest, Output, contents, file_of};
use crate::apsim::{Bundled, Root};
use oldiron_hostfs::{self as hostfs, Overlay};
use oldiron_pdp11::Texts;
use oldiron_universe::Universe;
use oldiron_unix::{self as unix, Command, Config, System};
use std::path::PathBuf;
use tempfile::tempfile;

/// A PDP-11 with UNIX. See [`Guest::pdp11`].
#[derive(Clone, Debug)]
pub struct Pdp11 {
    command: Command,
    root: Option<(String, PathBuf)>,
}

impl Guest<Pdp11> {
    /// A guest path, or a name on the guest's `PATH`; failing that, a host path.
    pub fn pdp11(program: impl Into<Vec<u8>>) -> Self {
        let command = Command {
            program: program.into(),
            ..Command::default()
        };
        Self::on(Pdp11 {
            command,
            root: None,
        })
    }

    /// Adds arguments.
    pub fn args(mut self, words: impl IntoIterator<Item: Into<Vec<u8>>>) -> Self {
        (self.machine.command.arguments).extend(words.into_iter().map(Into::into));
        self
    }

    /// Runs it in the root of a release such as `v7`, in place of the bundled one. The root is a
    /// directory, an image or an archive, and is left as it is.
    pub fn root(mut self, universe: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        self.machine.root = Some((universe.into(), path.into()));
        self
    }

    /// Runs it to its end. Fails if the root or the program cannot be loaded.
    pub fn run(&self) -> anyhow::Result<Output> {
        let root = match &self.machine.root {
            Some((universe, path)) => Root::given(path.clone(), Some(Universe::named(universe)?))?,
            None => Root::bundled(Bundled::fresh(&std::env::temp_dir())?.into()),
        };
        let filesystem = hostfs::Config {
            overlay: (!root.is_bundled()).then_some(Overlay::Scratch),
            files: self.files.clone(),
            ..hostfs::Config::new(root.directory())
        };
        let (stdout, stderr) = (tempfile()?, tempfile()?);
        let config = Config {
            insistence: root.insistence,
            stdio: [
                file_of(&self.stdin)?,
                stdout.try_clone()?,
                stderr.try_clone()?,
            ]
            .map(Some),
            texts: Texts::new(self.engine).into(),
            instruction_limit: self.limit,
            diagnostics: Box::new(|_| Ok(())),
            ..Config::new(root.universe, filesystem)
        };
        let system = System::new(config, &self.machine.command)?;
        let ending = match system.run_until_idle() {
            Some(unix::Ending::Exited(status)) => Ending::Exited(status),
            Some(unix::Ending::Killed(signal)) => Ending::Fault(format!("killed by {signal}")),
            Some(unix::Ending::LimitReached) => Ending::LimitReached,
            None => Ending::Stuck,
        };
        anyhow::ensure!(!system.has_lost_output(), "the host's disk is full");
        let counts = system.counts();
        Ok(Output {
            ending,
            stdout: contents(&stdout)?,
            stderr: contents(&stderr)?,
            instructions: counts.instructions,
            cycles: counts.cycles,
        })
    }
}
