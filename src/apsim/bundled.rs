//! The root of our own shell and commands, which is built into `apsim`.
use super::{Options, programs::is_script};
use crate::{command::say, paths::data_directory};
use anyhow::Context;
use oldiron_catalogue::keep_current;
use oldiron_guest::pdp11::{EDITION, FILES, UNIVERSE, tree};
use oldiron_universe::Universe;
use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

/// Where a name alone is looked for.
const COMMAND_DIRECTORIES: [&str; 2] = ["/bin", "/usr/bin"];

pub struct Bundled {
    pub path: PathBuf,
    pub temporary: Option<TempDir>,
}

fn kept_path() -> Option<PathBuf> {
    Some(data_directory()?.join("bundled/root"))
}

impl Bundled {
    pub fn universe() -> &'static Universe {
        Universe::named(UNIVERSE).expect("the build knew it")
    }

    /// Whether the run can do without a genuine system, as one of `csh` cannot.
    pub fn suffices(options: &Options) -> bool {
        let program = options.program();
        let paths = COMMAND_DIRECTORIES.map(|directory| Path::new(directory).join(program));
        let is_stock = |path: &PathBuf| FILES.iter().any(|entry| entry.path == path.as_os_str());
        let is_added = |path: &PathBuf| {
            let inner = path.strip_prefix("/").unwrap_or(path);
            kept_path().is_some_and(|root| root.join(inner).exists())
        };
        let mut mounts = options.mount.iter().map(|mount| &*mount.guest);
        paths.iter().any(is_stock)
            || paths.iter().any(is_added)
            || program.starts_with("/host")
            || mounts.any(|guest| program.starts_with(guest))
            || is_script(program)
    }

    /// The user's copy. One that cannot be renewed is used as it is, for it may have their files.
    pub fn kept() -> anyhow::Result<Self> {
        let path = kept_path().context("there is no home directory");
        let outcome = path.and_then(|path| match keep_current(&path, EDITION, tree) {
            Err(error) if !path.is_dir() => Err(error),
            _ => Ok(path),
        });
        match outcome {
            Ok(path) => Ok(Self {
                path,
                temporary: None,
            }),
            Err(error) => {
                if std::io::stdin().is_terminal() {
                    say(format_args!(
                        "apsim: {error:#}; files outside /host will last only for this run"
                    ));
                }
                Self::fresh(&std::env::temp_dir())
            }
        }
    }

    /// A copy under `parent` that goes when it is dropped.
    pub fn fresh(parent: &Path) -> anyhow::Result<Self> {
        let cannot = || format!("cannot unpack the bundled root in {}", parent.display());
        let temporary = TempDir::with_prefix_in("oldiron-", parent).with_context(cannot)?;
        let path = temporary.path().join("root");
        keep_current(&path, EDITION, tree).with_context(cannot)?;
        Ok(Self {
            path,
            temporary: Some(temporary),
        })
    }
}
