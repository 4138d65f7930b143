//! What the command line and the variables say to the kernel, live or in a transcript.
use super::{Options, root::Root};
use crate::{command::LIMIT_STATUS, options::Speed, variables::Variables};
use oldiron_hostfs::{self as hostfs, Overlay};
use oldiron_unix::{Command, Config, Ending, MAX_PID, Signal};
use std::os::unix::ffi::OsStrExt;

pub fn command(options: &Options, variables: &Variables) -> anyhow::Result<Command> {
    let mut words = options.command.iter().map(|word| word.as_bytes().to_vec());
    let environment = variables.even_if_empty("APSIM_ENV").map(|list| {
        let definitions = list.as_bytes().split(u8::is_ascii_whitespace);
        definitions
            .filter(|definition| !definition.is_empty())
            .map(Vec::from)
            .collect()
    });
    let id = |name| variables.number(name, 0..=u16::MAX - 1);
    Ok(Command {
        program: words.next().unwrap_or_default(),
        arguments: words.collect(),
        environment,
        uid: id("APSIM_UID")?.unwrap_or(0),
        gid: id("APSIM_GID")?.unwrap_or(0),
    })
}

/// A system that is not yet connected to anything.
pub fn config(options: &Options, variables: &Variables, root: &Root) -> anyhow::Result<Config> {
    let mut filesystem = hostfs::Config::new(root.directory());
    filesystem.mounts = options.mount.clone();
    let kept = options.overlay.clone().map(Overlay::Kept);
    filesystem.overlay = kept.or(options.scratch.then_some(Overlay::Scratch));
    let defaults = Config::new(root.universe, filesystem);
    let usual_pid = if options.emulator.deterministic {
        defaults.first_pid
    } else {
        scattered_pid()
    };
    let chosen_pid = match options.pid {
        None => variables.number("APSIM_PID", 2..=MAX_PID)?,
        given => given,
    };
    Ok(Config {
        insistence: root.insistence,
        warns_of_line_ends: !root.is_bundled(),
        deterministic: options.emulator.deterministic,
        is_paced: options.emulator.speed == Speed::Real,
        keeps_symbols: options.emulator.debug || options.emulator.profile.is_some(),
        frozen_date: variables.number("APSIM_TIME", 0..=i32::MAX.into())?,
        uses_host_network: options.net,
        first_pid: chosen_pid.unwrap_or(usual_pid),
        instruction_limit: options.emulator.limit,
        trace_calls: options.trace_calls,
        trace_instructions: options.trace_instructions,
        ..defaults
    })
}

/// Guests name files after their pids, and outside `/tmp` nothing keeps two runs' names apart.
/// This puts runs that the host numbered closely far apart.
fn scattered_pid() -> u16 {
    const GOLDEN_STRIDE: u64 = 17_923;
    100 + (u64::from(std::process::id()) * GOLDEN_STRIDE % 29_000) as u16
}

/// The exit status, and what to say of it.
pub fn conclusion(options: &Options, ending: Ending) -> (u8, Option<String>) {
    let (status, remark) = match ending {
        Ending::Exited(code) => (code, None),
        // The host's shell cannot say it for us. It too would keep quiet about these.
        Ending::Killed(signal @ (Signal::INT | Signal::PIPE | Signal::HUP | Signal::TERM)) => {
            (128 + signal.number(), None)
        }
        Ending::Killed(signal) => (128 + signal.number(), Some(format!("killed by {signal}"))),
        Ending::LimitReached => (LIMIT_STATUS, Some("stopped by --limit".into())),
    };
    let program = options.program().display();
    (
        status,
        remark.map(|text| format!("apsim: {program}: {text}")),
    )
}
