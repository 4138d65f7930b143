//! `--stats` and `--stats-json`, for any emulator.
use crate::{command::say, files::create, options::EmulatorOptions};
use anyhow::Context;
use std::{
    fmt::Display,
    fs::File,
    io::Write,
    time::{Duration, Instant},
};

const STATISTICS_VERSION: u32 = 1;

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

impl Reporter {
    /// Call it before the run, so that a file that cannot be written is found out at once.
    pub fn new(options: &EmulatorOptions) -> anyhow::Result<Self> {
        Ok(Self {
            started: Instant::now(),
            on_stderr: options.stats,
            json: options.stats_json.as_deref().map(create).transpose()?,
        })
    }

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
