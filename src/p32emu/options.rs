use crate::options::EmulatorOptions;
use oldiron_p32w::Banks;
use oldiron_p32w_board::Socket;
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// Runs a P32W computer: with no disk and no ROM, your own copy of its Unix.
#[derive(Debug, clap::Parser)]
#[command(name = "p32emu", version, after_help = AFTER_HELP, args_override_self = true)]
// The original's -V is for its video card.
#[command(disable_version_flag = true)]
#[command(arg = clap::arg!(--version "Print version").action(clap::ArgAction::Version))]
#[command(mut_arg("limit", |limit| {
    limit.short('l').help("Stop after N instructions, with status 255; 0 is no limit")
}))]
pub struct Options {
    /// The image of the boot disk, changed in place
    #[arg(short = 'd', value_name = "IMG")]
    disk: Option<PathBuf>,
    /// The second CompactFlash card
    #[arg(long, hide = true, value_name = "IMG")]
    d1: Option<PathBuf>,
    /// The first IDE channel's master
    #[arg(long, hide = true, value_name = "IMG")]
    d2: Option<PathBuf>,
    /// The first IDE channel's slave
    #[arg(long, hide = true, value_name = "IMG")]
    d2s: Option<PathBuf>,
    /// The second IDE channel's master
    #[arg(long, hide = true, value_name = "IMG")]
    d3: Option<PathBuf>,
    /// The second IDE channel's slave
    #[arg(long, hide = true, value_name = "IMG")]
    d3s: Option<PathBuf>,
    /// Stop at the built-in monitor's prompt instead of booting
    #[arg(long, conflicts_with = "rom")]
    pub monitor: bool,
    /// Memory cards (1 to 4), or the MiB in each window, such as 16,4,0,2
    #[arg(short = 'M', value_name = "N", value_parser = memory)]
    pub memory: Option<Memory>,
    /// What the input port reads
    #[arg(short = 'p', value_name = "N", value_parser = byte, default_value = "0")]
    pub input_port: u8,
    /// Start the real-time clock at these seconds since 1970
    #[arg(short = 'R', value_name = "SECS", value_parser = clap::value_parser!(u64).range(..=LAST_DATE))]
    pub date: Option<u64>,

    /// Offer UART 1 on a TCP port of 127.0.0.1, with no TELNET
    #[arg(short = 'T', value_name = "PORT", conflicts_with_all = ["second", "a1", "in1"])]
    t1: Option<u16>,
    /// As -T, for UART 2
    #[arg(long = "T2", hide = true, value_name = "PORT", conflicts_with_all = ["third", "a2", "in2"])]
    t2: Option<u16>,
    /// As -T, for UART 3
    #[arg(long = "T3", hide = true, value_name = "PORT", conflicts_with_all = ["fourth", "a3", "in3"])]
    t3: Option<u16>,
    /// Write UART 1's output to a file
    #[arg(short = 'a', value_name = "OUT", conflicts_with = "second")]
    a1: Option<PathBuf>,
    /// As -a, for UART 2
    #[arg(long, hide = true, value_name = "OUT", conflicts_with = "third")]
    a2: Option<PathBuf>,
    /// As -a, for UART 3
    #[arg(long, hide = true, value_name = "OUT", conflicts_with = "fourth")]
    a3: Option<PathBuf>,
    /// Take UART 1's input from a file
    #[arg(short = 'A', value_name = "IN", conflicts_with = "second")]
    in1: Option<PathBuf>,
    /// As -A, for UART 2
    #[arg(long = "A2", hide = true, value_name = "IN", conflicts_with = "third")]
    in2: Option<PathBuf>,
    /// As -A, for UART 3
    #[arg(long = "A3", hide = true, value_name = "IN", conflicts_with = "fourth")]
    in3: Option<PathBuf>,
    /// Feed each line of input only after a prompt
    #[arg(short = 'w')]
    pub waits_for_prompts: bool,
    /// A prompt for -w, in place of the usual ones; it may be repeated
    #[arg(short = 'P', value_name = "STR", allow_hyphen_values = true)]
    pub prompts: Vec<String>,

    /// Trace instructions and traps on stderr
    #[arg(short = 't')]
    pub trace_instructions: bool,
    /// Trace system calls, faults and switches on stderr: all, or those of the named programs or pids
    #[arg(long, value_name = "WHO", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    pub strace: Option<Vec<String>>,
    /// Write the registers to FILE before each instruction
    #[arg(short = 's', value_name = "FILE")]
    pub state_log: Option<PathBuf>,
    /// Print the counts of TLB misses at the end
    #[arg(short = 'm')]
    pub tlb_statistics: bool,
    /// Write the instructions run at each kernel address to FILE
    #[arg(short = 'k', value_name = "FILE")]
    pub kernel_profile: Option<PathBuf>,
    /// An a.out or a p32ld map, with names for --debug and --profile; it may be repeated
    #[arg(long, value_name = "FILE")]
    pub symbols: Vec<PathBuf>,
    #[command(flatten)]
    pub emulator: EmulatorOptions,
    /// A ROM image, in place of the built-in monitor
    #[arg(value_name = "ROM")]
    pub rom: Option<PathBuf>,
}

const AFTER_HELP: &str = "\
More drives and lines:
  -d1 IMG                       The second CompactFlash card
  -d2, -d2s, -d3, -d3s IMG      The master and slave of the two IDE channels
  -T2, -a2, -A2; -T3, -a3, -A3  As -T, -a and -A, for UARTs 2 and 3

Notes:
^] quits. The stock system's users are root (password root) and guest (no password).";

/// The end of the year 9999, and of what the clock can show.
const LAST_DATE: u64 = 253_402_300_799;

/// The original's options that have one dash and several letters.
pub(super) const LONG_WITH_ONE_DASH: [&str; 11] = [
    "d1", "d2", "d2s", "d3", "d3s", "T2", "T3", "a2", "a3", "A2", "A3",
];

/// The original's options that are left out, and why.
const REFUSED: [(&[&str], &str); 4] = [
    (&["-U", "-U1", "-Uout"], "USB drives are not emulated"),
    (
        &["-N", "-Nport", "-Nca"],
        "the network card is not emulated",
    ),
    (
        &["-V", "-K", "-Km", "-KM", "-Kr"],
        "the video card, with its keyboard and mouse, is not emulated",
    ),
    (&["-dbg"], "there is no debug server; use --debug"),
];

fn byte(text: &str) -> Result<u8, String> {
    let value = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u8::from_str_radix(digits, 16),
        None => text.parse(),
    };
    value.map_err(|_| "give a number from 0 to 255, or 0x00 to 0xFF".into())
}

#[derive(Clone, Debug)]
pub struct Memory {
    pub banks: Banks,
    pub spelling: String,
}

fn memory(text: &str) -> Result<Memory, String> {
    let numbers: Result<Vec<u8>, _> = text.split(',').map(str::parse).collect();
    let is_card = |size: &u8| *size <= 16 && size.is_multiple_of(2);
    let mut windows = [0; 4];
    match numbers.as_deref() {
        Ok(&[cards @ 1..=4]) => windows[..cards.into()].fill(16),
        Ok(sizes @ [2..=16, _, ..]) if sizes.len() <= 4 && sizes.iter().all(is_card) => {
            windows[..sizes.len()].copy_from_slice(sizes);
        }
        _ => Err("give 1 to 4 cards, or up to four even sizes of 0 to 16 MiB, the first not 0")?,
    }
    Ok(Memory {
        banks: Banks::of_windows(windows),
        spelling: text.into(),
    })
}

/// How the original's options connect one of UARTs 1 to 3.
pub struct Wiring<'a> {
    pub uart: usize,
    pub port: Option<u16>,
    pub output: Option<&'a Path>,
    pub input: Option<&'a Path>,
}

/// Respells the original's options so that clap can read them.
pub(super) fn respell(words: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, String> {
    let mut words = Vec::from_iter(words);
    let mut is_prompt = false;
    for word in words.iter_mut().take_while(|word| *word != "--") {
        let text = word.to_str().filter(|_| !is_prompt).unwrap_or_default();
        is_prompt = text == "-P";
        if let Some((_, why)) = REFUSED.iter().find(|(names, _)| names.contains(&text)) {
            return Err(format!("{text} is not supported: {why}"));
        } else if text
            .strip_prefix('-')
            .is_some_and(|name| LONG_WITH_ONE_DASH.contains(&name))
        {
            *word = format!("-{text}").into();
        }
    }
    Ok(words)
}

impl Options {
    /// Each image that was named, with its option and its socket.
    pub(super) fn drives(&self) -> impl Iterator<Item = (&'static str, Socket, &Path)> {
        let rows = [
            ("-d", 0, false, &self.disk),
            ("-d1", 1, false, &self.d1),
            ("-d2", 2, false, &self.d2),
            ("-d2s", 2, true, &self.d2s),
            ("-d3", 3, false, &self.d3),
            ("-d3s", 3, true, &self.d3s),
        ];
        rows.into_iter().filter_map(|(name, port, is_slave, path)| {
            Some((name, Socket { port, is_slave }, path.as_deref()?))
        })
    }

    pub(super) fn wants_stock_system(&self) -> bool {
        self.disk.is_none() && self.rom.is_none()
    }

    pub(super) fn wirings(&self) -> [Wiring<'_>; 3] {
        let rows = [
            (1, self.t1, &self.a1, &self.in1),
            (2, self.t2, &self.a2, &self.in2),
            (3, self.t3, &self.a3, &self.in3),
        ];
        rows.map(|(uart, port, output, input)| Wiring {
            uart,
            port,
            output: output.as_deref(),
            input: input.as_deref(),
        })
    }
}
