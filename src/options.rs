//! The options, statistics and exit statuses that every emulator has.
use anyhow::Context;
use oldiron_pdp11::Tier;
use oldiron_terminal::{Endpoint, Terminal};
use std::{
    fmt::Display,
    fs::File,
    io::Write,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

/// The status for a mistake on the command line, or a program that cannot be loaded.
pub const USAGE_STATUS: u8 = 2;
/// The status when `--limit` ends a run.
pub const LIMIT_STATUS: u8 = 125;
const STATISTICS_VERSION: u32 = 1;

/// Says something on the host's stderr. If that is closed, the exit status must do.
pub fn say(message: impl Display) {
    writeln!(std::io::stderr(), "{message}").ok();
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Speed {
    /// As fast as the host can
    #[default]
    Max,
    /// As the real machine did
    Real,
}

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("terminals").multiple(true).conflicts_with("transcript"))]
pub struct EmulatorOptions {
    /// How to run guest code: interp, jit, or auto (interpret, and translate what is hot)
    #[arg(long, value_name = "TIER", default_value = "auto")]
    pub engine: Tier,
    /// Give the same output, times and counts on every run; sleeping takes no host time
    #[arg(long)]
    pub deterministic: bool,
    /// Offer a second terminal at tcp:PORT, tcp:ADDR:PORT or pty
    #[arg(short = '2', value_name = "WHERE", group = "terminals")]
    second: Option<Endpoint>,
    /// And a third
    #[arg(short = '3', value_name = "WHERE", group = "terminals")]
    third: Option<Endpoint>,
    /// And a fourth
    #[arg(short = '4', value_name = "WHERE", group = "terminals")]
    fourth: Option<Endpoint>,
    /// How fast the guest runs
    #[arg(long, value_enum, default_value_t)]
    pub speed: Speed,
    /// Stop at the first instruction, in the debugger
    #[arg(long, conflicts_with_all = ["profile", "transcript", "record"])]
    pub debug: bool,
    /// Write cycles by function to FILE, and a flame graph to FILE.svg
    #[arg(long, value_name = "FILE", conflicts_with = "transcript")]
    pub profile: Option<PathBuf>,
    /// Stop after N instructions, with status 125
    #[arg(long, value_name = "N")]
    pub limit: Option<u64>,
    /// Print instructions, cycles and the real machine's time on stderr
    #[arg(long)]
    pub stats: bool,
    /// Write the same figures to FILE as JSON
    #[arg(long, value_name = "FILE")]
    pub stats_json: Option<PathBuf>,
    #[command(flatten)]
    pub transcripts: oldiron_transcript::Arguments,
}

/// What a run came to.
pub struct Statistics {
    /// The machine whose cycles are counted.
    pub machine: &'static str,
    pub instructions: u64,
    pub cycles: u64,
    pub machine_time: Duration,
}

/// Reports a run in the ways that the options ask for.
pub struct Reporter {
    started: Instant,
    on_stderr: bool,
    json: Option<File>,
}

impl EmulatorOptions {
    pub fn has_more_terminals(&self) -> bool {
        self.endpoints().next().is_some()
    }

    /// Those of `-2`, `-3` and `-4`, with their numbers.
    pub fn endpoints(&self) -> impl Iterator<Item = (u8, &Endpoint)> {
        let numbered = (2..).zip([&self.second, &self.third, &self.fourth]);
        numbered.filter_map(|(number, endpoint)| Some((number, endpoint.as_ref()?)))
    }

    /// Opens the terminals of `-2`, `-3` and `-4`, and tells the user where they are.
    pub fn open_terminals(&self, command: &str) -> anyhow::Result<Vec<Arc<Terminal>>> {
        let open = |(number, endpoint)| Ok((number, Terminal::open(endpoint)?));
        let opened = self
            .endpoints()
            .map(open)
            .collect::<anyhow::Result<Vec<_>>>()?;
        let announce = |(number, terminal): (u8, Terminal)| {
            say(format_args!(
                "{command}: terminal {number} is at {}",
                terminal.name()
            ));
            Arc::new(terminal)
        };
        Ok(opened.into_iter().map(announce).collect())
    }

    /// Makes these the options of a transcript's `@run`, which may not write files on the host.
    pub fn enter_transcript(&mut self) -> anyhow::Result<()> {
        let refused = [
            ("--transcript", !self.transcripts.transcript.is_empty()),
            ("--record", self.transcripts.record.is_some()),
            ("--debug", self.debug),
            ("--profile", self.profile.is_some()),
            ("--speed real", self.speed == Speed::Real),
            ("--stats", self.stats),
            ("--stats-json", self.stats_json.is_some()),
        ];
        if let Some((name, _)) = refused.iter().find(|(_, is_given)| *is_given) {
            anyhow::bail!("{name} cannot be used in a transcript");
        }
        self.deterministic = true;
        Ok(())
    }

    /// Call it before the run, so that a file that cannot be written is found out at once.
    pub fn reporter(&self) -> anyhow::Result<Reporter> {
        let create = |path: &PathBuf| {
            File::create(path).with_context(|| format!("cannot write {}", path.display()))
        };
        Ok(Reporter {
            started: Instant::now(),
            on_stderr: self.stats,
            json: self.stats_json.as_ref().map(create).transpose()?,
        })
    }
}

impl Reporter {
    pub fn report(self, statistics: &Statistics) -> anyhow::Result<()> {
        let Statistics {
            machine,
            instructions,
            cycles,
            machine_time,
        } = *statistics;
        let machine_seconds = machine_time.as_secs_f64();
        self.report_figures(
            format_args!(
                "{instructions} instructions, {cycles} cycles, \
                 {machine_seconds:.3} s on a real {machine}"
            ),
            serde_json::json!({
                "machine": machine,
                "instructions": instructions,
                "cycles": cycles,
                "machine_seconds": machine_seconds,
            }),
        )
    }

    /// For a machine with figures of its own. The host's time is added to both forms.
    pub fn report_figures(
        self,
        line: impl Display,
        mut json: serde_json::Value,
    ) -> anyhow::Result<()> {
        let host_seconds = self.started.elapsed().as_secs_f64();
        if self.on_stderr {
            say(format_args!("{line}, {host_seconds:.3} s here"));
        }
        if let Some(mut file) = self.json {
            json["version"] = STATISTICS_VERSION.into();
            json["host_seconds"] = host_seconds.into();
            writeln!(file, "{json:#}").context("cannot write the statistics")?;
        }
        Ok(())
    }
}
