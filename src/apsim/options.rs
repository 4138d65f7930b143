use crate::{options::EmulatorOptions, variables::Variables};
use oldiron_hostfs::Mount;
use oldiron_universe::Universe;
use oldiron_unix::MAX_PID;
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// Runs a PDP-11 UNIX program like a local command.
#[derive(Debug, clap::Parser)]
#[command(name = "apsim", version, after_help = ENVIRONMENT_HELP)]
pub struct Options {
    /// The release of UNIX, such as v7 or bsd211 [default: the root's]
    #[arg(short, long, value_name = "NAME")]
    pub universe: Option<String>,
    /// The host directory, image or archive that is the guest's / [default: the universe's installed root]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Use the root of our own shell and commands [default: when no other is installed]
    #[arg(long, conflicts_with_all = ["universe", "root"])]
    pub bundled: bool,
    /// Show a host directory to the guest
    #[arg(long, value_name = "HOST:GUEST[:ro]")]
    pub mount: Vec<Mount>,
    /// Leave the root as it is: changes to it last only for this run
    #[arg(long)]
    pub scratch: bool,
    /// Let the guest use the host's TCP and UDP, not only a loopback inside the emulator
    #[arg(long)]
    pub net: bool,
    /// Leave the root as it is, and keep changes to it in DIR
    #[arg(long, value_name = "DIR", conflicts_with = "scratch")]
    pub overlay: Option<PathBuf>,
    /// Trace system calls on stderr
    #[arg(short = 's', long)]
    pub trace_calls: bool,
    /// Trace instructions on stderr
    #[arg(short = 't', long)]
    pub trace_instructions: bool,
    /// The program's process id
    #[arg(short, long, value_parser = clap::value_parser!(u16).range(2..=i64::from(MAX_PID)))]
    pub pid: Option<u16>,
    #[command(flatten)]
    pub emulator: EmulatorOptions,
    /// A guest path or a name on the guest's PATH (failing that, a host path), and its arguments.
    /// With -2 it may be left out, and the console too offers a login
    #[arg(
        value_name = "PROGRAM",
        required_unless_present_any = ["transcript", "terminals"],
        trailing_var_arg = true
    )]
    pub command: Vec<OsString>,
}

impl Options {
    /// Empty if there is only to be logging in.
    pub(super) fn program(&self) -> &Path {
        self.command.first().map_or(Path::new(""), Path::new)
    }

    pub(super) fn named_universe(
        &self,
        variables: &Variables,
    ) -> anyhow::Result<Option<&'static Universe>> {
        let inherited = || {
            Some(
                variables
                    .get("PDP11_UNIVERSE")?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        let name = self.universe.clone().or_else(inherited);
        Ok(name.as_deref().map(Universe::named).transpose()?)
    }

    pub(super) fn named_root(&self, variables: &Variables) -> Option<PathBuf> {
        let inherited = || variables.get("APSIM_ROOT").map(PathBuf::from);
        self.root.clone().or_else(inherited)
    }
}

const ENVIRONMENT_HELP: &str = "\
Environment:
  PDP11_UNIVERSE, APSIM_ROOT, APSIM_PID  Defaults for -u, --root and -p
  APSIM_UID, APSIM_GID                   The guest's user and group [default: 0]
  APSIM_ENV                              The guest's whole environment: NAME=VALUE, blanks between
  APSIM_TIME                             Stops the guest's date at these seconds since 1970";
