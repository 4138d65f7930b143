//! Deciding on the universe and the root.
use super::{
    Options,
    bundled::Bundled,
    programs::{
        default_universe, examine, has_magic_number, is_headerless, state_guess,
        universe_of_programs,
    },
};
use crate::{
    command::say,
    paths::{installed_root, places},
    variables::Variables,
};
use anyhow::{Context, bail, ensure};
use oldiron_catalogue::{Unpacked, offer_to_install};
use oldiron_universe::{UNIVERSES, Universe};
use oldiron_unix::Insistence;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};
use tempfile::TempDir;

enum Directory {
    Chosen(PathBuf),
    /// An image or an archive, and its files.
    Medium(PathBuf, Unpacked),
    /// Enough for a program from the host that needs no files of its system.
    Empty(TempDir),
    Bundled(Arc<Bundled>),
}

pub struct Root {
    pub universe: &'static Universe,
    pub insistence: Insistence,
    directory: Directory,
}

impl Root {
    pub fn choose(options: &Options, variables: &Variables) -> anyhow::Result<Self> {
        if options.bundled {
            return Self::bundled_for(options);
        }
        let named = options.named_universe(variables)?;
        let program = options.program();
        match options.named_root(variables) {
            Some(directory) => Self::given_for(directory, named, Some(program)),
            None => Self::installed(named, options),
        }
    }

    /// The directory that goes when this is dropped.
    pub fn temporary(&self) -> Option<&Path> {
        match &self.directory {
            Directory::Empty(temporary) => Some(temporary.path()),
            Directory::Bundled(copy) => copy.temporary.as_ref().map(TempDir::path),
            _ => None,
        }
    }

    pub fn bundled(copy: Arc<Bundled>) -> Self {
        Self {
            universe: Bundled::universe(),
            insistence: Insistence::None,
            directory: Directory::Bundled(copy),
        }
    }

    /// A recording has the files that its replay will have.
    fn bundled_for(options: &Options) -> anyhow::Result<Self> {
        let copy = match options.emulator.transcripts.record {
            Some(_) => Bundled::fresh(&std::env::temp_dir()),
            None => Bundled::kept(),
        };
        Ok(Self::bundled(copy?.into()))
    }

    pub fn is_bundled(&self) -> bool {
        matches!(self.directory, Directory::Bundled(_))
    }

    pub fn directory(&self) -> &Path {
        match &self.directory {
            Directory::Chosen(path) => path,
            Directory::Medium(_, unpacked) => &unpacked.root,
            Directory::Empty(temporary) => temporary.path(),
            Directory::Bundled(copy) => &copy.path,
        }
    }

    /// What `--root` would name.
    pub fn source(&self) -> &Path {
        match &self.directory {
            Directory::Medium(path, _) => path,
            _ => self.directory(),
        }
    }

    /// Where changes must go, if the root itself is only to be read.
    pub fn own_overlay(&self) -> Option<&Path> {
        match &self.directory {
            Directory::Medium(_, unpacked) => Some(&unpacked.overlay),
            _ => None,
        }
    }

    pub fn given(path: PathBuf, named: Option<&'static Universe>) -> anyhow::Result<Self> {
        Self::given_for(path, named, None)
    }

    fn given_for(
        path: PathBuf,
        named: Option<&'static Universe>,
        program: Option<&Path>,
    ) -> anyhow::Result<Self> {
        let shown = path.display();
        let (directory, files) = if path.is_dir() {
            (Directory::Chosen(path.clone()), path.clone())
        } else {
            ensure!(
                path.is_file(),
                "the root {shown} is not a directory, an image or an archive"
            );
            let unpacked = Unpacked::of(&path, &places()?)?;
            for problem in unpacked.problems.lines() {
                say(format_args!("apsim: {shown}: {problem}"));
            }
            let files = unpacked.root.clone();
            (Directory::Medium(path.clone(), unpacked), files)
        };
        let (universe, insistence) = match (named, Universe::of_root(&files)) {
            (Some(named), own) => (named, insistence(named, own)),
            (None, Some(own)) => (own, Insistence::None),
            (None, None) => (
                universe_of_programs(&files, &path, program),
                Insistence::None,
            ),
        };
        Ok(Self {
            universe,
            insistence,
            directory,
        })
    }

    fn installed(named: Option<&'static Universe>, options: &Options) -> anyhow::Result<Self> {
        let program = options.program();
        let is_aout = has_magic_number(program);
        let recognition = is_aout.then(|| examine(program)).flatten();
        let universe = match (named, &recognition) {
            (Some(named), _) => named,
            (None, Some(found)) => {
                let installed = found.universes.iter().find(|each| root_of(each).is_some());
                let universe = *installed.unwrap_or(&found.universes[0]);
                if !found.is_clear {
                    state_guess(program, universe);
                }
                universe
            }
            (None, None) => match usual_universe()? {
                Some(installed) => installed,
                None if !is_aout && Bundled::suffices(options) => {
                    return Self::bundled_for(options);
                }
                None => default_universe(),
            },
        };
        let directory = match root_of(universe) {
            Some(path) => Directory::Chosen(path),
            None if is_aout || is_headerless(program, universe) => {
                Directory::Empty(TempDir::new().context("cannot make an empty root in TMPDIR")?)
            }
            None => {
                offer_to_install(universe)?;
                Directory::Chosen(root_of(universe).context("the new root cannot be found")?)
            }
        };
        let is_settled = named.is_some() || recognition.is_some();
        Ok(Self {
            universe,
            insistence: if is_settled {
                Insistence::FirstProgram
            } else {
                Insistence::None
            },
            directory,
        })
    }
}

/// A name that agrees with the root leaves room for programs of other eras that were put there.
fn insistence(named: &Universe, own: Option<&Universe>) -> Insistence {
    match own {
        Some(own) if own == named => Insistence::FirstProgram,
        _ => Insistence::WholeRoot,
    }
}

fn root_of(universe: &Universe) -> Option<PathBuf> {
    installed_root(universe.name).filter(|path| path.is_dir())
}

/// One installed root leaves no doubt. Of several, the default must be one.
fn usual_universe() -> anyhow::Result<Option<&'static Universe>> {
    let has_roots = installed_root("").is_some_and(|directory| directory.is_dir());
    let installed = (UNIVERSES.iter()).filter(|each| has_roots && root_of(each).is_some());
    match installed.collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        ref all if all.contains(&default_universe()) => Ok(Some(default_universe())),
        _ => bail!(
            "several roots are installed; name a universe with -u, or a root with --root or --bundled"
        ),
    }
}
