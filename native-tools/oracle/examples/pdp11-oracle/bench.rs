//! Runs one job with the genuine tools and with ours, each in a directory of its own.

use crate::tally::{Tally, Verdict};
use crate::{Settings, difference};
use anyhow::{Context, Result};
use oldiron_universe::{Tools, Universe};
use parking_lot::Mutex;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// In instructions: far more than any real job takes, so that a looping guest cannot stall a sweep.
const GUEST_LIMIT: &str = "4000000000";

/// A tool's output, or its complaint.
pub type Outcome = Result<Vec<u8>, String>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Genuine,
    Ours,
}

#[derive(Default)]
pub struct Job<'a> {
    /// Files to put in the directory first.
    pub inputs: Vec<(String, &'a [u8])>,
    /// Each is a tool's name and its arguments.
    pub commands: Vec<String>,
    /// Added to our commands only.
    pub our_arguments: Vec<String>,
    /// The file to compare; `None` for standard output.
    pub product: Option<&'a str>,
}

pub struct Bench {
    pub settings: Settings,
    pub universe: &'static Universe,
    pub tally: Tally,
    bin: PathBuf,
}

/// Does `work` on every item, on all processors, and returns the results in order.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (queue, done) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
    let next = || queue.lock().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((position, item)) = next() {
                    let result = work(item);
                    done.lock().push((position, result));
                }
            });
        }
    });
    let mut done = done.into_inner();
    done.sort_by_key(|(position, _)| *position);
    done.into_iter().map(|(_, result)| result).collect()
}

impl Bench {
    pub fn new(mut settings: Settings) -> Result<Self> {
        for path in [&mut settings.root, &mut settings.directory] {
            *path = path
                .canonicalize()
                .with_context(|| path.display().to_string())?;
        }
        let universe = settings
            .universe
            .or_else(|| Universe::of_root(&settings.root));
        let bin = match &settings.bin {
            Some(bin) => bin.canonicalize()?,
            None => std::env::current_exe()?.with_file_name(".."),
        };
        Ok(Self {
            universe: universe.context("cannot tell the root's release; name it with -u")?,
            tally: Tally {
                verbose: settings.verbose,
                ..Tally::default()
            },
            bin,
            settings,
        })
    }

    pub fn since(&self, tools: Tools) -> bool {
        self.universe.tools >= tools
    }

    pub fn title(&self, path: &Path) -> String {
        path.strip_prefix(&self.settings.directory)
            .unwrap_or(path)
            .display()
            .to_string()
    }

    /// The guest's path of a file that is in one of the usual places.
    pub fn find(&self, name: &str) -> Option<String> {
        let places =
            ["bin", "usr/bin", "usr/ucb", "lib", "usr/lib"].map(|place| format!("{place}/{name}"));
        let found = places
            .into_iter()
            .find(|path| self.settings.root.join(path).is_file());
        found.map(|path| format!("/{path}"))
    }

    pub fn apsim(&self) -> Command {
        let mut apsim = Command::new(self.bin.join("apsim"));
        apsim.arg("--root").arg(&self.settings.root);
        apsim.args([
            "-u",
            self.universe.name,
            "--scratch",
            "--limit",
            GUEST_LIMIT,
        ]);
        apsim.stdin(Stdio::null());
        apsim
    }

    pub fn run(&self, job: &Job, side: Side) -> Result<(Outcome, TempDir)> {
        let directory = tempfile::tempdir()?;
        for (name, bytes) in &job.inputs {
            let path = directory.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(path, bytes)?;
        }
        let (mut printed, mut complaints, mut failed) = (Vec::new(), String::new(), false);
        for line in &job.commands {
            let (tool, arguments) = line.split_once(' ').unwrap_or((line, ""));
            let mut command = self.apsim();
            if side == Side::Genuine {
                command.arg(
                    self.find(tool)
                        .with_context(|| format!("the root has no {tool}"))?,
                );
            } else {
                command = Command::new(self.bin.join(format!("pdp11-{tool}")));
                command
                    .args(["--universe", self.universe.name])
                    .args(&job.our_arguments);
            }
            let output = command
                .args(arguments.split_whitespace())
                .current_dir(&directory)
                .output();
            let output =
                output.with_context(|| format!("cannot run {:?}", command.get_program()))?;
            let said = [&output.stderr[..], &output.stdout].concat();
            let said = String::from_utf8_lossy(&said);
            failed |= match side {
                Side::Genuine => genuine_failed(tool, &said, output.status.code()),
                Side::Ours => !output.status.success(),
            };
            complaints += &said;
            // Ours says so on standard error, as the later originals do.
            if output.stdout != b"no name list\n" {
                printed.extend(output.stdout);
            }
        }
        let product = match job.product {
            _ if failed => None,
            Some(name) => fs::read(directory.path().join(name)).ok(),
            None => Some(printed),
        };
        Ok((product.ok_or(complaints), directory))
    }

    /// Runs both sides, records the verdict under `row`, and returns the genuine outcome.
    pub fn compare(&self, row: &str, title: &str, job: &Job) -> Result<Outcome> {
        let (genuine, genuine_directory) = self.run(job, Side::Genuine)?;
        let (ours, our_directory) = self.run(job, Side::Ours)?;
        let verdict = self.judge(genuine.clone(), ours);
        self.tally.record(row, title, &verdict);
        if let Some(keep) = self
            .settings
            .keep
            .as_ref()
            .filter(|_| !verdict.is_agreement())
        {
            let place = keep.join(
                format!("{row} {title}").replace(|letter: char| !letter.is_alphanumeric(), "_"),
            );
            fs::create_dir_all(&place)?;
            for (directory, name) in [(genuine_directory, "genuine"), (our_directory, "ours")] {
                let _ = fs::remove_dir_all(place.join(name));
                Command::new("cp")
                    .arg("-R")
                    .arg(directory.path())
                    .arg(place.join(name))
                    .status()?;
            }
        }
        Ok(genuine)
    }

    pub fn judge(&self, genuine: Outcome, ours: Outcome) -> Verdict {
        match (genuine, ours) {
            (Ok(genuine), Ok(ours)) => difference::first(&genuine, &ours, self.universe.dialect)
                .map_or(Verdict::Identical, Verdict::Different),
            (Err(_), Err(complaint)) => Verdict::RefusedByBoth(complaint),
            (Err(complaint), Ok(_)) => Verdict::RefusedByOriginal(complaint),
            (Ok(_), Err(complaint)) => Verdict::RefusedByOurs(complaint),
        }
    }
}

/// The early tools leave their status to chance, and print their errors on standard output.
fn genuine_failed(tool: &str, said: &str, status: Option<i32>) -> bool {
    let says = |phrases: &[&str]| {
        phrases
            .iter()
            .any(|phrase| said.to_lowercase().contains(phrase))
    };
    let killed = status.is_none() || said.contains("apsim:");
    killed
        || match tool {
            // The 1972 assembler announces its passes.
            "as" => !said.trim_start_matches(['I', '\n']).is_empty(),
            "ld" => says(&[
                "multiply",
                "overflow",
                "too big",
                "too many",
                "cannot",
                "botch",
                "undefined!",
                ": undefined",
                "premature",
                "bad ",
            ]),
            _ => says(&[
                "bad format",
                "improper format",
                "not an object",
                "not in ",
                "out of memory",
                "unexpected eof",
                "string table",
                "overflow\n",
            ]),
        }
}
