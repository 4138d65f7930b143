//! Running a session against the host: when the guest's time passes, and when the host sleeps.
use super::{
    Options,
    ending::Ending,
    line::{Line, Source},
    probe::Probe,
    session::{Progress, Session},
};
use crate::options::Speed;
use nix::poll::PollFlags;
use oldiron_p32w_board::MEGAHERTZ;
use oldiron_terminal::Pace;
use std::time::{Duration, Instant, SystemTime};

/// How many instructions run between looks at the host: a millisecond's worth or less.
const SLICE: u64 = 100_000;
/// The same at the real machine's speed.
const REAL_SPEED_SLICE: u64 = 4000;

// These are microseconds of the guest's time.
const SECOND: u64 = 1_000_000;
/// A loop that seems only to poll may be counting in memory, so it is run this often...
const POLLING_NAP: u64 = SECOND / 10;
/// ...and for this long before it is given up.
const POLLING_PATIENCE: u64 = SECOND;
/// After so much silence at its prompts, a system has settled. A repeatable run then stops its clock
/// until something is typed...
const SETTLING_TIME: u64 = 2 * SECOND;
/// ...and any other gives it its timer's interrupts in batches, this far apart.
const DOZE: u64 = SECOND / 4;
/// After so much idle silence, a guest is taken to be only keeping time. A system that says when it
/// wants input is more likely to be in a long `sleep`.
const LONG_SILENCE: u64 = 3600 * SECOND;
const SYSTEMS_LONG_SILENCE: u64 = 25 * LONG_SILENCE;

const CONTROL_D: u8 = 0x04;
/// How many programs in turn are told that the input has ended.
const MOST_ENDS_OF_FILE: u8 = 8;

/// The host's time, including any for which the host was suspended.
struct HostClock {
    started: Instant,
    date: SystemTime,
}

impl HostClock {
    fn now(&self) -> u64 {
        let by_date = self.date.elapsed().unwrap_or_default();
        by_date.max(self.started.elapsed()).as_micros() as u64
    }
}

pub struct Driver {
    pub session: Session,
    /// What the guest's time follows, unless that is its instructions.
    host_clock: Option<HostClock>,
    pace: Option<Pace>,
    is_repeatable: bool,
    has_own_rom: bool,
    /// How much had passed on the lines when the guest was last heard or fed, and the idle time then.
    last_heard: (u64, u64),
    polling_since: Option<u64>,
    /// For each UART, whether it wanted input at the end of the last slice too.
    was_listening: [bool; 4],
    ends_of_file: u8,
}

impl Driver {
    pub fn new(options: &Options, session: Session) -> Self {
        let (is_repeatable, is_paced) = (
            options.emulator.deterministic,
            options.emulator.speed == Speed::Real,
        );
        let mut driver = Self {
            session,
            host_clock: None,
            pace: is_paced.then(Pace::default),
            is_repeatable,
            has_own_rom: options.rom.is_some(),
            last_heard: (0, 0),
            polling_since: None,
            was_listening: [false; 4],
            ends_of_file: 0,
        };
        if !is_repeatable && (is_paced || driver.has_terminals()) {
            let (started, date) = (Instant::now(), SystemTime::now());
            driver.host_clock = Some(HostClock { started, date });
        }
        driver
    }

    fn has_terminals(&self) -> bool {
        (self.session.lines.iter()).any(|line| line.terminal().is_some())
    }

    /// Runs until the run ends, or gives `None` if `probe` stops it.
    pub fn run(&mut self, mut probe: Option<&mut dyn Probe>) -> anyhow::Result<Option<Ending>> {
        loop {
            if let Some(signal) = self.session.bell.signal() {
                return Ok(Some(Ending::Signalled(signal)));
            }
            let progress = self.advance(probe.as_mut().map(|probe| &mut **probe as _));
            let ending = match progress? {
                Progress::Ended(ending) => Some(ending),
                Progress::Stopped => return Ok(None),
                Progress::Blocked => {
                    self.session.bell.wait(&[], None);
                    None
                }
                progress => self.attend(progress)?,
            };
            if ending.is_some() {
                return Ok(ending);
            }
        }
    }

    fn advance(&mut self, probe: Option<&mut dyn Probe>) -> anyhow::Result<Progress> {
        if let Some(clock) = &self.host_clock {
            self.session.machine.limit_time(clock.now());
        }
        let Some(pace) = &mut self.pace else {
            return self.session.advance(SLICE, probe);
        };
        let before = self.session.machine.cpu.counts();
        let progress = self.session.advance(REAL_SPEED_SLICE, probe)?;
        let after = self.session.machine.cpu.counts();
        let work = (after.cycles - before.cycles) / MEGAHERTZ;
        pace.keep(Duration::from_micros(work));
        if self.host_clock.is_some() {
            // The real machine takes more than a tick's microsecond over an instruction.
            let ticks = after.instructions - before.instructions;
            self.session.machine.skip(work.saturating_sub(ticks));
        }
        Ok(progress)
    }

    /// Gives the guest what it is waiting for, if it is: input, or time.
    fn attend(&mut self, progress: Progress) -> anyhow::Result<Option<Ending>> {
        let demands = [0, 1, 2, 3].map(|number| self.demands_input(number, progress));
        let is_fed = self.feed(demands)?;
        self.session.holds_input &= progress == Progress::Waiting;
        let traffic = self.session.traffic();
        let is_heard = is_fed || traffic != self.last_heard.0;
        if is_heard {
            self.last_heard = (traffic, self.session.machine.idle_time());
        }
        if is_heard || progress != Progress::Polling {
            self.polling_since = None;
        }
        Ok(match progress {
            _ if is_fed => None,
            _ if self.has_read_its_script(demands) => self.end_input(),
            Progress::Busy => None,
            _ => self.idle(progress == Progress::Polling),
        })
    }

    /// A guest that never idles wants input if it has been listening for a whole slice.
    fn demands_input(&mut self, number: usize, progress: Progress) -> bool {
        let uart = &self.session.machine.uarts()[number];
        let is_listening = uart.is_listening() && uart.unread() == 0;
        match progress {
            Progress::Busy => is_listening && self.was_listening[number],
            Progress::Polling if !uart.heeds_modem() => true,
            _ => is_listening,
        }
    }

    /// Gives whether any stream had something for the guest.
    fn feed(&mut self, demands: [bool; 4]) -> anyhow::Result<bool> {
        let mut is_fed = false;
        for (number, is_demanded) in demands.into_iter().enumerate() {
            let session = &mut self.session;
            let uart = &mut session.machine.uarts()[number];
            if let Source::Stream(stream) = &mut session.lines[number].source {
                is_fed |= stream.feed(uart, is_demanded, &session.bell)?;
            }
            self.was_listening[number] = uart.is_listening() && uart.unread() == 0;
        }
        Ok(is_fed)
    }

    /// Whether a system wants more from its console, and no line has any more to give.
    fn has_read_its_script(&mut self, demands: [bool; 4]) -> bool {
        let Session { machine, lines, .. } = &mut self.session;
        let is_over = |(line, is_demanded): (&Line, bool)| match &line.source {
            Source::Nothing => true,
            Source::Terminal(_) => false,
            Source::Stream(stream) => stream.is_spent() && is_demanded,
        };
        machine.uarts()[0].heeds_modem() && demands[0] && lines.iter().zip(demands).all(is_over)
    }

    /// A reader that shows no prompt, such as `sort`, is told of the end. At a prompt, the run ends.
    fn end_input(&mut self) -> Option<Ending> {
        if self.session.lines[0].last_sent != b'\n' || self.ends_of_file == MOST_ENDS_OF_FILE {
            return Some(Ending::InputEnded);
        }
        self.ends_of_file += 1;
        self.was_listening[0] = false;
        self.session.machine.uarts()[0].receive(&[CONTROL_D]);
        None
    }

    /// Whether something may yet arrive on a line, and end the guest's wait.
    fn may_be_woken_by(&mut self, number: usize, is_polling: bool) -> bool {
        let Session { machine, lines, .. } = &mut self.session;
        let is_open = match &lines[number].source {
            Source::Nothing => false,
            Source::Terminal(_) => true,
            Source::Stream(stream) => {
                let uart = &machine.uarts()[number];
                stream.awaited().is_some()
                    && uart.unread() == 0
                    && (is_polling || uart.is_listening())
            }
        };
        is_open && (is_polling || machine.is_woken_by(number))
    }

    /// Whether everyone who is connected is being listened to, so that the next move is theirs.
    fn awaits_its_users(&mut self, is_polling: bool) -> bool {
        let Session { machine, lines, .. } = &mut self.session;
        let mut connected = (lines.iter().zip(machine.uarts()))
            .filter(|(line, uart)| line.terminal().is_some() && uart.has_carrier());
        connected.all(|(_, uart)| is_polling || uart.is_listening())
    }

    fn idle(&mut self, is_polling: bool) -> Option<Ending> {
        let wakers = [0, 1, 2, 3].map(|number| self.may_be_woken_by(number, is_polling));
        let has_backlog = self.session.has_backlog();
        let may_be_woken = has_backlog || wakers.contains(&true);
        let machine = &mut self.session.machine;
        let timer = machine.time_to_timer();
        if timer.is_none() && !may_be_woken {
            return self.give_up(is_polling);
        }
        let span = match timer {
            _ if is_polling => Some(timer.unwrap_or(u64::MAX).min(POLLING_NAP)),
            timer => timer,
        };
        let silence = machine.idle_time() - self.last_heard.1;
        let is_system = machine.uarts()[0].heeds_modem();
        let is_long_silent = silence
            >= if is_system {
                SYSTEMS_LONG_SILENCE
            } else {
                LONG_SILENCE
            };
        let is_their_move = may_be_woken && self.awaits_its_users(is_polling);
        if self.host_clock.is_some() || has_backlog || timer.is_none() {
            let may_doze = is_system && is_their_move && silence >= SETTLING_TIME;
            self.sleep(span, wakers, may_doze);
        } else if self.is_repeatable && is_system && is_their_move {
            match silence < SETTLING_TIME {
                true => self.session.machine.skip(u64::MAX),
                false => _ = self.await_input(None, wakers),
            }
        } else if is_their_move || (is_long_silent && self.has_terminals()) {
            self.sleep(span, wakers, false);
        } else if is_long_silent && !self.has_own_rom {
            return Some(Ending::Abandoned);
        } else if !is_polling {
            self.session.machine.skip(u64::MAX);
        }
        None
    }

    /// Ends a run that nothing can wake, once that is sure.
    fn give_up(&mut self, is_polling: bool) -> Option<Ending> {
        let machine = &self.session.machine;
        let since = *self.polling_since.get_or_insert(machine.ticks());
        let wants_input = is_polling || (0..4).any(|uart| machine.is_woken_by(uart));
        let is_sure = !is_polling || machine.ticks() - since >= POLLING_PATIENCE;
        is_sure.then_some(Ending::Stuck { wants_input })
    }

    /// Gives how many microseconds that took.
    fn await_input(&self, limit: Option<u64>, wakers: [bool; 4]) -> u64 {
        let lines = self.session.lines.iter().zip(wakers);
        let pipes = lines.filter_map(|(line, wakes)| line.stream()?.awaited().filter(|_| wakes));
        let watched: Vec<_> = pipes.map(|fd| (fd, PollFlags::POLLIN)).collect();
        let started = Instant::now();
        (self.session.bell).wait(&watched, limit.map(Duration::from_micros));
        started.elapsed().as_micros() as u64
    }

    /// Lets `span` of the guest's time pass in real time, or less if something arrives.
    fn sleep(&mut self, span: Option<u64>, wakers: [bool; 4], may_doze: bool) {
        let Some(clock) = &self.host_clock else {
            let slept = self.await_input(span, wakers);
            // How long a person took is no part of a repeatable run, unless a timer shows it.
            if !self.is_repeatable || self.session.machine.time_to_timer().is_some() {
                self.session.machine.skip(slept);
            }
            return;
        };
        let time = self.session.machine.time();
        let left = span.map(|span| (time + span).saturating_sub(clock.now()));
        if left != Some(0) && !std::mem::take(&mut self.session.holds_input) {
            let least = if may_doze { DOZE } else { 0 };
            self.await_input(left.map(|left| left.max(least)), wakers);
            // Input must not arrive before the time that has passed, or a `sleep` would be short.
            self.session.holds_input = may_doze;
        }
        self.session.machine.limit_time(clock.now());
        self.session.machine.skip(u64::MAX);
    }
}
