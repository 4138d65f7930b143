//! Having a transcript's conversation with a machine.

use std::collections::HashSet;
use std::mem::take;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;
use oldiron_terminal::{Script, Terminal};

use crate::format::{Action, End, Problem, Step, Transcript};
use crate::machine::Running;
use crate::text::{Ending, Manner, Pattern, Printed, Wanted};
use crate::{Machine, Setup, StartError, Stop};

/// How many instructions run between looks at the terminals.
const SLICE: u64 = 1_000_000;
/// A guest that wakes so often and prints nothing is only keeping time.
const QUIET_WAKINGS: u32 = 1000;
const OUTPUT_LIMIT: usize = 8 << 20;
/// How much a failure shows of each terminal.
const LAST_BYTES: usize = 1000;
const LAST_LINES: usize = 10;

/// What came of a step.
pub struct Seen {
    pub prompt: Vec<u8>,
    pub echoed: bool,
    /// By terminal. A line is counted in the step that ends it.
    pub lines: Vec<Vec<Printed>>,
}

pub enum Outcome {
    Ended(End),
    Skipped(String),
    Failed(Problem),
}

impl From<Problem> for Outcome {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

struct Screen {
    script: Script,
    printed: Vec<u8>,
    /// How much of `printed` has been given to a step.
    used: usize,
    /// Where its last line begins.
    line_start: usize,
}

impl Screen {
    /// Returns whether there was anything new.
    fn collect(&mut self) -> bool {
        let new = self.script.take_output();
        if let Some(newline) = new.iter().rposition(|&byte| byte == b'\n') {
            self.line_start = self.printed.len() + newline + 1;
        }
        self.printed.extend(&new);
        !new.is_empty()
    }

    fn prompt(&self) -> &[u8] {
        &self.printed[self.line_start.max(self.used)..]
    }

    fn take_until(&mut self, end: usize) -> &[u8] {
        let start = self.used;
        self.used = end.max(start);
        &self.printed[start..self.used]
    }

    /// Passes over the echo of a line, if that comes next. tcsh ends it with a second CR.
    fn take_echo(&mut self, keys: &[u8]) -> bool {
        match self.printed[self.used..].strip_prefix(keys) {
            Some([b'\r', b'\n', rest @ ..] | [b'\r', b'\r', b'\n', rest @ ..]) => {
                self.used = self.printed.len() - rest.len();
                true
            }
            _ => false,
        }
    }

    fn take_lines(&mut self, unfinished_too: bool) -> Vec<Printed> {
        let end = if unfinished_too {
            self.printed.len()
        } else {
            self.line_start
        };
        self.take_until(end)
            .split_inclusive(|&byte| byte == b'\n')
            .map(Printed::new)
            .collect()
    }

    fn last_words(&self) -> String {
        let tail = &self.printed[self.printed.len().saturating_sub(LAST_BYTES)..];
        let lines: Vec<_> = tail.split_inclusive(|&byte| byte == b'\n').collect();
        let last = &lines[lines.len().saturating_sub(LAST_LINES)..];
        last.iter()
            .map(|line| format!("\n    {}", Printed::new(line).spell()))
            .collect()
    }
}

/// Everything that the transcript shows a terminal to be waiting after.
#[derive(Default)]
struct Prompts<'a> {
    exact: HashSet<&'a [u8]>,
    varying: Vec<&'a Pattern>,
}

impl<'a> Prompts<'a> {
    fn of(transcript: &'a Transcript) -> Self {
        let mut prompts = Self::default();
        for step in &transcript.steps {
            if let Action::Type { prompt, .. } = &step.action {
                prompts.add(prompt);
            }
            for output in &step.output {
                if let Wanted::Line(prompt, Ending::None) = &output.wanted {
                    prompts.add(prompt);
                }
            }
        }
        prompts
    }

    fn add(&mut self, prompt: &'a Pattern) {
        match prompt {
            Pattern::Exact(bytes) => _ = self.exact.insert(bytes),
            Pattern::Varying(_) => self.varying.push(prompt),
        }
    }

    fn contain(&self, text: &[u8]) -> bool {
        !text.is_empty()
            && (self.exact.contains(text) || self.varying.iter().any(|prompt| prompt.matches(text)))
    }
}

struct Player<'a> {
    transcript: &'a Transcript,
    prompts: Prompts<'a>,
    machine: Running,
    screens: Vec<Screen>,
    deadline: Duration,
    is_stuck: bool,
    seen: Vec<Seen>,
}

/// Plays as many steps as can be played. `deadline` is for each.
pub fn play<M: Machine>(
    shared: &Arc<M::Shared>,
    transcript: &Transcript,
    directory: &Path,
    deadline: Duration,
) -> (Vec<Seen>, Outcome) {
    let refuse = |cause| {
        (
            Vec::new(),
            Problem {
                line: transcript.steps[0].line,
                cause,
            }
            .into(),
        )
    };
    if transcript.command[0] != M::COMMAND {
        return refuse(format!(
            "this is a transcript for `{}`, not for `{}`",
            transcript.command[0],
            M::COMMAND
        ));
    }
    let pair = |_| {
        let (terminal, script) = Terminal::scripted();
        (
            terminal,
            Screen {
                script,
                printed: Vec::new(),
                used: 0,
                line_start: 0,
            },
        )
    };
    let (terminals, screens) = (0..transcript.terminals).map(pair).unzip();
    let setup = Setup {
        command: transcript.command.clone(),
        environment: transcript.environment.clone(),
        files: transcript.files.clone(),
        terminals,
        directory: directory.into(),
    };
    let machine = match Running::start::<M>(shared.clone(), setup) {
        Ok(machine) => machine,
        Err(error) => return refuse(format!("cannot start a thread: {error}")),
    };
    let mut player = Player {
        transcript,
        prompts: Prompts::of(transcript),
        machine,
        screens,
        deadline,
        is_stuck: false,
        seen: Vec::new(),
    };
    let outcome = player
        .converse()
        .map_or_else(|outcome| outcome, Outcome::Ended);
    if !player.is_stuck
        && let Some(cause) = player.machine.finish(deadline)
        && let (Outcome::Ended(_), Some(&Step { line, .. })) = (&outcome, transcript.steps.last())
    {
        return (player.seen, Problem { line, cause }.into());
    }
    (player.seen, outcome)
}

impl Player<'_> {
    fn converse(&mut self) -> Result<End, Outcome> {
        let steps = &self.transcript.steps;
        let mut end = End::Waiting;
        for (index, step) in steps.iter().enumerate() {
            if let End::Exit(status) = end {
                return Err(self.failure(
                    step,
                    format!("the guest exited with status {status} before this line"),
                ));
            }
            let next = steps.get(index + 1);
            let prompt = self.act(step);
            end = self.settle(step, next)?;

            let echoed = match &step.action {
                Action::Type {
                    manner: Manner::Line | Manner::Unechoed,
                    keys,
                    ..
                } => self.screens[step.terminal].take_echo(keys),
                _ => false,
            };
            let is_over = |terminal| {
                next.is_none_or(|next| {
                    matches!(next.action, Action::HangUp) && next.terminal == terminal
                })
            };
            let lines = self
                .screens
                .iter_mut()
                .enumerate()
                .map(|(terminal, screen)| screen.take_lines(is_over(terminal)));
            self.seen.push(Seen {
                prompt,
                echoed,
                lines: lines.collect(),
            });
        }
        Ok(end)
    }

    /// Returns the prompt that was answered.
    fn act(&mut self, step: &Step) -> Vec<u8> {
        let screen = &mut self.screens[step.terminal];
        match &step.action {
            Action::Start => {}
            Action::HangUp => screen.script.hang_up(),
            Action::Resize(size) => screen.script.resize(*size),
            Action::Type { manner, keys, .. } => {
                let enter = if *manner == Manner::Keys { "" } else { "\r" };
                screen.script.send(&[keys, enter.as_bytes()].concat());
                return screen.take_until(screen.printed.len()).into();
            }
        }
        Vec::new()
    }

    /// Runs the machine until it is ready for the next step.
    fn settle(&mut self, step: &Step, next: Option<&Step>) -> Result<End, Outcome> {
        let limit = self.transcript.limit;
        let watched = match (&step.action, next) {
            (Action::Start, Some(next)) => next.terminal,
            _ => step.terminal,
        };
        let awaits_exit = next.is_none() && matches!(self.transcript.end, Some((_, End::Exit(_))));
        let mut redial = matches!(step.action, Action::HangUp);
        let (started, mut spent, mut quiet_wakings) = (Instant::now(), 0, 0);
        loop {
            let slice = step
                .meanwhile
                .unwrap_or(u64::MAX)
                .min(limit)
                .saturating_sub(spent)
                .clamp(1, SLICE);
            let stop = self.run(step, slice, started)?;
            let mut quiet = true;
            self.screens
                .iter_mut()
                .for_each(|screen| quiet &= !screen.collect());
            if !quiet {
                quiet_wakings = 0;
            }
            let at_prompt = || !awaits_exit && self.prompts.contain(self.screens[watched].prompt());
            // Taking output may have let a writer go on, so only a quiet run shows a settled guest.
            let (ran, settled) = match stop {
                Stop::Exited(status) => return Ok(End::Exit(status)),
                Stop::Idle(ran) => (ran, quiet),
                Stop::Busy => (slice, quiet && step.meanwhile.is_none() && at_prompt()),
                Stop::Sleeping(ran) => {
                    quiet_wakings += 1;
                    // Running again would move the clock on, so this cannot wait for a quiet run.
                    (
                        ran,
                        step.meanwhile.is_some() || at_prompt() || quiet_wakings > QUIET_WAKINGS,
                    )
                }
            };
            spent = spent.saturating_add(ran);
            if take(&mut redial) {
                // The guest has had a slice to notice that the line dropped.
                self.screens[step.terminal].script.connect();
            } else if settled || step.meanwhile.is_some_and(|wait| spent >= wait) {
                return Ok(End::Waiting);
            } else if spent >= limit {
                return Err(self.failure(step, format!("the guest was still running {limit} instructions after this line (see `@limit` and `@meanwhile`)")));
            } else if self
                .screens
                .iter()
                .map(|screen| screen.printed.len())
                .sum::<usize>()
                > OUTPUT_LIMIT
            {
                return Err(self.failure(
                    step,
                    format!("the guest has printed more than {} MiB", OUTPUT_LIMIT >> 20),
                ));
            }
        }
    }

    fn run(&mut self, step: &Step, slice: u64, started: Instant) -> Result<Stop, Outcome> {
        let left = self
            .deadline
            .checked_sub(started.elapsed())
            .ok_or(RecvTimeoutError::Timeout);
        // A machine that is merely slow gets time to return, and so to clean up.
        let reply = left.and_then(|left| self.machine.run(slice, left + self.deadline / 10));
        let cause = match reply {
            Ok(Ok(stop)) => return Ok(stop),
            Ok(Err(StartError::Skip(reason))) => return Err(Outcome::Skipped(reason)),
            Ok(Err(StartError::Fail(cause))) => cause,
            Err(RecvTimeoutError::Disconnected) => "the emulator crashed".into(),
            Err(RecvTimeoutError::Timeout) => {
                self.is_stuck = left.is_ok();
                format!(
                    "the guest had not settled {:?} after this line",
                    self.deadline
                )
            }
        };
        Err(self.failure(step, cause))
    }

    fn failure(&mut self, step: &Step, mut cause: String) -> Outcome {
        for (number, screen) in (1..).zip(&mut self.screens) {
            screen.collect();
            if !screen.printed.is_empty() {
                cause += &format!("\n  terminal {number} last printed:{}", screen.last_words());
            }
        }
        Problem {
            line: step.line,
            cause,
        }
        .into()
    }
}
