//! apsim as a machine that transcripts drive.
use super::{
    Options,
    bundled::Bundled,
    config::{command, conclusion, config},
    root::Root,
};
use crate::{
    emulator::Emulator,
    paths::{genuine_root, translation_cache},
    replay::{Messages, confine_mounts, failure, new_files, parse_run, refuse, replay_all},
    variables::Variables,
};
use anyhow::ensure;
use oldiron_hostfs::{self as hostfs, Overlay};
use oldiron_pdp11::Texts;
use oldiron_transcript::{Machine, Setup, StartError, Stop};
use oldiron_universe::Universe;
use oldiron_unix::{Pause, System};
use parking_lot::Mutex;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// Replays the transcripts that the options name.
pub fn run(options: &Options) -> anyhow::Result<u8> {
    let named = options.universe.as_deref().map(Universe::named);
    let named = named.transpose()?;
    let substitute = options.root.clone().map(|path| Root::given(path, named));
    let common = Common::new(options, substitute.transpose()?);
    replay_all::<Replay, _>(&options.emulator, common)
}

type Shared = crate::replay::Shared<Common>;

/// The code and the roots that all the systems of a replay use.
pub struct Common {
    texts: Arc<Texts>,
    /// Stands in for the genuine root of its universe.
    substitute: Option<Root>,
    /// Unpacked when the first transcript wants it. The user's own copy may have been changed.
    bundled: Mutex<Option<Arc<Bundled>>>,
}

impl Common {
    pub fn new(options: &Options, substitute: Option<Root>) -> Self {
        Self {
            texts: Texts::with_cache(options.emulator.engine, translation_cache()).into(),
            substitute,
            bundled: Mutex::default(),
        }
    }
}

/// Keeps the guest from changing anything on the host, and from seeing the working directory.
pub fn isolate(filesystem: &mut hostfs::Config, scratch: Option<&Path>) -> anyhow::Result<()> {
    ensure!(
        !matches!(filesystem.overlay, Some(Overlay::Kept(_))),
        "a transcript has a scratch root of its own; leave out --overlay"
    );
    filesystem.overlay =
        Some(scratch.map_or(Overlay::Scratch, |path| Overlay::ScratchIn(path.into())));
    filesystem.working_directory = None;
    for mount in &mut filesystem.mounts {
        mount.read_only = true;
    }
    Ok(())
}

/// A command line that means the same in a transcript, wherever that is kept. A genuine root goes
/// by the name of its universe, so that other hosts find their own.
pub fn arguments_to_record(options: &Options, root: &Root) -> Vec<String> {
    let absolute = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    let directory = absolute(root.source());
    let is_genuine =
        genuine_root(root.universe.name).is_some_and(|path| absolute(&path) == directory);
    let mounts = options.mount.iter().map(|mount| {
        format!(
            "--mount={}:{}",
            absolute(&mount.host).display(),
            mount.guest
        )
    });
    let others = [
        (!is_genuine && !root.is_bundled()).then(|| format!("--root={}", directory.display())),
        options
            .emulator
            .has_more_terminals()
            .then(|| "-2pty".into()),
        options.trace_calls.then(|| "-s".into()),
        options.trace_instructions.then(|| "-t".into()),
        options.pid.map(|pid| format!("-p{pid}")),
        options
            .emulator
            .limit
            .map(|limit| format!("--limit={limit}")),
    ];
    let command = options
        .command
        .iter()
        .map(|word| word.display().to_string());
    let system = match root.is_bundled() {
        true => vec!["--bundled".into()],
        false => vec!["-u".into(), root.universe.name.into()],
    };
    system
        .into_iter()
        .chain(mounts)
        .chain(others.into_iter().flatten())
        .chain(command)
        .collect()
}

pub struct Replay {
    system: System,
    options: Options,
    messages: Messages,
    status: Option<u8>,
    shared: Arc<Shared>,
}

impl Shared {
    fn root(
        &self,
        options: &Options,
        variables: &Variables,
        base: &Path,
    ) -> Result<Root, StartError> {
        let named = options.named_universe(variables).map_err(failure)?;
        if let Some(directory) = options.named_root(variables) {
            return Root::given(base.join(directory), named).map_err(failure);
        }
        let Some(universe) = named else {
            let mut bundled = self.own.bundled.lock();
            let copy = match &*bundled {
                Some(copy) => copy.clone(),
                None => Bundled::fresh(self.scratch.path()).map_err(failure)?.into(),
            };
            return Ok(Root::bundled(bundled.insert(copy).clone()));
        };
        let substitute = self
            .own
            .substitute
            .as_ref()
            .filter(|root| root.universe == universe);
        let directory = substitute.map(|root| PathBuf::from(root.directory()));
        match directory.or_else(|| genuine_root(universe.name)) {
            Some(directory) => Root::given(directory, named).map_err(failure),
            None => Err(StartError::Skip(format!("there is no {universe} root"))),
        }
    }
}

fn parse(command: &[String]) -> anyhow::Result<Options> {
    let mut options: Options = parse_run(command)?;
    options.emulator.deterministic = true;
    refuse(&[("--net", options.net)])?;
    Ok(options)
}

impl Machine for Replay {
    const COMMAND: &str = Options::NAME;
    const VARIABLES: &[&str] = &[
        "APSIM_UID",
        "APSIM_GID",
        "APSIM_ENV",
        "APSIM_PID",
        "APSIM_TIME",
    ];

    type Shared = Shared;

    fn start(shared: Arc<Shared>, setup: Setup) -> Result<Self, StartError> {
        let scratch = shared.scratch.clone();
        let _entered = scratch.enter();
        let options = parse(&setup.command).map_err(failure)?;
        let variables = Variables::Given(setup.environment);
        let root = shared.root(&options, &variables, &setup.directory)?;
        let mut config = config(&options, &variables, &root).map_err(failure)?;

        let filesystem = &mut config.filesystem;
        isolate(filesystem, Some(scratch.path())).map_err(failure)?;
        confine_mounts(&mut filesystem.mounts, &setup.directory);
        filesystem.files = new_files(setup.files);

        let mut terminals = setup.terminals.into_iter().map(Arc::new);
        let console = terminals.next().expect("there is always a console");
        let messages = Messages::new(console.clone());
        config.console = Some(console);
        config.terminals = terminals.collect();
        config.texts = shared.own.texts.clone();
        let diagnostics = messages.clone();
        config.diagnostics = Box::new(move |text| {
            diagnostics.send(text);
            Ok(())
        });
        let command = command(&options, &variables).map_err(failure)?;
        Ok(Self {
            system: System::new(config, &command).map_err(failure)?,
            options,
            messages,
            status: None,
            shared,
        })
    }

    fn run(&mut self, instructions: u64) -> Stop {
        let _entered = self.shared.scratch.enter();
        if !self.messages.send("") {
            return Stop::Idle(0);
        } else if let Some(status) = self.status {
            return Stop::Exited(status);
        }
        let before = self.system.counts().instructions;
        let pause = self.system.run_for(instructions);
        let ran = self.system.counts().instructions - before;
        match pause {
            Pause::Busy => Stop::Busy,
            Pause::Sleeping => Stop::Sleeping(ran),
            Pause::Idle => Stop::Idle(ran),
            Pause::Ended(ending) => {
                let (status, remark) = conclusion(&self.options, ending);
                self.status = Some(status);
                match self
                    .messages
                    .send(&remark.map_or(String::new(), |text| text + "\n"))
                {
                    true => Stop::Exited(status),
                    false => Stop::Idle(ran),
                }
            }
        }
    }
}
