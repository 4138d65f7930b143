//! Shell completions and manual pages, made from an emulator's definition of its command line.
use crate::emulator::Emulator;
use clap::{Arg, Command, ValueHint};
use clap_mangen::{
    Man,
    roff::{Roff, bold, roman},
};
use std::io::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}

/// The term and the meaning in a row of a help text's table.
pub fn row(line: &str) -> Option<(&str, &str)> {
    let (term, meaning) = line.strip_prefix("  ")?.split_once("  ")?;
    Some((term, meaning.trim_start()))
}

pub fn completions<E: Emulator>(shell: Shell) -> String {
    // clap keeps names only if they last for ever.
    let definition = Box::leak(Box::new(E::for_completion()));
    definition.build();
    // clap_complete would offer hidden options too.
    let is_offered = |option: &&Arg| {
        let is_original = |long| E::LONG_WITH_ONE_DASH.contains(&long);
        !option.is_hide_set() || option.get_long().is_some_and(is_original)
    };
    let offered = definition.get_arguments().filter(is_offered).map(alone);
    let mut command = Command::new(E::NAME)
        .disable_help_flag(true)
        .version(env!("CARGO_PKG_VERSION"))
        .disable_version_flag(true)
        .args(offered);
    let generator = match shell {
        Shell::Bash => clap_complete::Shell::Bash,
        Shell::Zsh => clap_complete::Shell::Zsh,
        Shell::Fish => clap_complete::Shell::Fish,
    };
    let mut script = Vec::new();
    clap_complete::generate(generator, &mut command, E::NAME, &mut script);
    let respell = |script: String, name: &&str| match shell {
        Shell::Bash => script.replace(&format!("--{name}"), &format!("-{name}")),
        Shell::Zsh => script.replace(&format!("--{name}="), &format!("-{name}")),
        Shell::Fish => script.replace(&format!(" -l {name} "), &format!(" -o {name} ")),
    };
    let script = String::from_utf8_lossy(&script).into();
    E::LONG_WITH_ONE_DASH.iter().fold(script, respell)
}

/// A copy that refers to no other option, since the other may have been left out.
fn alone(option: &'static Arg) -> Arg {
    let copy = Arg::new(option.get_id())
        .short(option.get_short())
        .long(option.get_long())
        .help(option.get_help().cloned().unwrap_or_default())
        .action(option.get_action().clone());
    if !option.get_action().takes_values() {
        return copy;
    }
    let hint = match option.is_positional() {
        true => ValueHint::AnyPath,
        false => option.get_value_hint(),
    };
    copy.num_args(option.get_num_args().unwrap_or_default())
        .value_names(option.get_value_names().unwrap_or_default())
        .value_parser(option.get_value_parser().clone())
        .value_hint(hint)
}

/// Writes the page in roff. Each table at the end of `--help` becomes a section.
pub fn write_page(mut command: Command, out: &mut dyn Write) -> io::Result<()> {
    let more = command.get_after_help().unwrap_or_default().to_string();
    let usage = command.render_usage().to_string().replace("Usage: ", "");
    let man = Man::new(command.override_usage(usage))
        .source(concat!("oldiron ", env!("CARGO_PKG_VERSION")));
    man.render_title(out)?;
    man.render_name_section(out)?;
    man.render_synopsis_section(out)?;
    man.render_options_section(out)?;
    let mut roff = Roff::new();
    for line in more.lines().filter(|line| !line.is_empty()) {
        match (row(line), line.strip_suffix(':')) {
            (Some((term, meaning)), _) => {
                roff.control("TP", []).text([bold(term)]);
                roff.text([roman(meaning)])
            }
            (None, Some(heading)) => roff.control("SH", [&*heading.to_uppercase()]),
            (None, None) => roff.control("PP", []).text([roman(line)]),
        };
    }
    roff.to_writer(out)
}
