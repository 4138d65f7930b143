//! The command line: Knuth's one-letter options, and the long ones that every emulator has.
use crate::{manual::row, options::EmulatorOptions};
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, error::ErrorKind};
use oldiron_hostfs::Mount;
use oldiron_mmix::{LARGEST_RING, SMALLEST_RING};
use oldiron_mmixware::OPTION_HELP;
use std::ffi::OsString;

pub const STATISTICS_VARIABLE: &str = "MMIX_STATS_JSON";
/// Shared options that mean nothing here: MMIX has one terminal, no clock and no real speed.
const FOREIGN: [&str; 5] = ["second", "third", "fourth", "speed", "record"];

/// Runs an MMIX program as Knuth's simulator does.
#[derive(Debug, clap::Parser)]
#[command(name = "mmix", version, after_help = format!("Knuth's options:\n{OPTION_HELP}"))]
#[command(mut_arg("stats", |stats| stats.help("Print the five counts on stderr")))]
#[command(mut_arg("stats_json", |json| json.help(format!(
    "Write them to FILE as JSON, with where the program stopped [env: {STATISTICS_VARIABLE}]"
))))]
#[command(mut_arg("deterministic", |always| always.hide(true)))]
#[command(mut_args(hide_if_foreign))]
pub struct Options {
    /// Assemble a source file as `mmixal -x` does
    #[arg(short = 'x')]
    pub expands: bool,
    /// Let the program open the files of another host directory
    #[arg(long, value_name = "HOST:GUEST[:ro]")]
    pub mount: Vec<Mount>,
    #[command(flatten)]
    pub emulator: EmulatorOptions,
    /// An object file, with or without its .mmo, or a source file, and the program's arguments
    #[arg(
        value_name = "PROGRAM",
        required_unless_present = "transcript",
        trailing_var_arg = true
    )]
    pub command: Vec<OsString>,
    #[arg(skip)]
    pub knuth: oldiron_mmixware::Options,
}

fn hide_if_foreign(option: Arg) -> Arg {
    match FOREIGN.contains(&option.get_id().as_str()) {
        true => option.hide(true),
        false => option,
    }
}

/// The definition with Knuth's options too, each as a flag, since its value is attached.
pub fn with_knuths() -> clap::Command {
    let flag = |(term, meaning): (&'static str, &'static str)| {
        let flag = Arg::new(term).short(term.chars().nth(1));
        flag.help(meaning).action(ArgAction::SetTrue)
    };
    Options::command().args(OPTION_HELP.lines().filter_map(row).map(flag))
}

/// Knuth's options are taken out first, since clap cannot read such as `-l`, whose value is
/// optional and attached.
pub fn read(mut words: impl Iterator<Item = OsString>) -> Result<Options, clap::Error> {
    let mut command = Options::command();
    let mut knuth = oldiron_mmixware::Options::default();
    let mut rest = Vec::from_iter(words.next());
    while let Some(word) = words.next() {
        match word.as_encoded_bytes() {
            b"-?" | b"-h" => rest.push("--help".into()),
            b"-V" | b"-x" => rest.push(word),
            [b'-', b'-', name @ ..] if !name.is_empty() && name != b"transcript" => {
                let is_it = |option: &&Arg| option.get_long().map(str::as_bytes) == Some(name);
                let option = command.get_arguments().find(is_it);
                let has_value = option.is_some_and(|option| option.get_action().takes_values());
                rest.push(word);
                rest.extend(words.by_ref().take(has_value.into()));
            }
            [b'-', option @ ..] if !option.starts_with(b"-") => {
                if !knuth.apply(option) {
                    let cause = format!("there is no option {}", word.display());
                    return Err(command.error(ErrorKind::UnknownArgument, cause));
                }
            }
            _ => rest.extend([word].into_iter().chain(&mut words)),
        }
    }
    knuth.ring = knuth.ring.max(SMALLEST_RING);
    if !knuth.ring.is_power_of_two() || knuth.ring > LARGEST_RING {
        let cause = format!("-c takes a power of two, up to {LARGEST_RING}");
        return Err(command.error(ErrorKind::InvalidValue, cause));
    }
    let matches = command.try_get_matches_from_mut(rest)?;
    let is_given =
        |name: &&str| matches.value_source(name) == Some(clap::parser::ValueSource::CommandLine);
    if let Some(name) = FOREIGN.into_iter().find(is_given) {
        return Err(command.error(
            ErrorKind::UnknownArgument,
            format!("there is no option --{name}"),
        ));
    }
    Ok(Options {
        knuth,
        ..Options::from_arg_matches(&matches)?
    })
}
