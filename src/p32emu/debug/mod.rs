//! The machine as a target for `--debug` and `--profile`.
mod tasks;
mod view;

use super::{ending::Ending, probe::system_calls::CALLS, real_time::Driver, symbols::Symbols};
use oldiron_debugger::{Event, Machine, Observer, Pause, Pid, Process, Radix, Target, Verdict};
use oldiron_terminal::HostSignal;
use tasks::{Tasks, Telling};
use view::SUPERVISOR;

pub struct Debugged<'a> {
    driver: &'a mut Driver,
    tasks: Tasks,
    /// It is for the debugger, not the profiler.
    is_interactive: bool,
    has_started: bool,
    ending: anyhow::Result<Option<Ending>>,
}

impl<'a> Debugged<'a> {
    pub fn new(driver: &'a mut Driver, symbols: Symbols, is_interactive: bool) -> Self {
        Self {
            tasks: Tasks::new(symbols, &driver.session.machine.cpu),
            driver,
            is_interactive,
            has_started: false,
            ending: Ok(None),
        }
    }

    /// `None` if the user quit first.
    pub fn ending(self) -> anyhow::Result<Option<Ending>> {
        self.ending
    }

    fn lend_console(&self, is_lent: bool) {
        if let Some(console) = self.driver.session.lines[0].terminal() {
            console.set_lent(is_lent);
        }
    }

    /// Gives `None` if the run is over.
    fn run(&mut self, observer: &mut dyn Observer) -> Option<Pause> {
        let mut telling = Telling {
            tasks: &mut self.tasks,
            observer,
            verdict: Verdict::Go,
        };
        if !std::mem::replace(&mut self.has_started, true) {
            let cpu = &mut self.driver.session.machine.cpu;
            telling.tell(cpu, SUPERVISOR, Event::Started);
        }
        if telling.verdict == Verdict::Go {
            self.ending = self.driver.run(Some(&mut telling));
        }
        let session = &mut self.driver.session;
        match self.ending {
            Ok(None) => Some(Pause::Stopped),
            Ok(Some(Ending::Signalled(HostSignal::Interrupt))) if self.is_interactive => {
                session.bell.forget_signal();
                self.ending = Ok(None);
                Some(Pause::Other("interrupted".into()))
            }
            Ok(Some(Ending::Unhandled(exception))) => {
                let (id, cause) = (telling.tasks.running(), exception.cause.name());
                telling.tell(&mut session.machine.cpu, id, Event::Dying { cause });
                (telling.verdict == Verdict::Stop).then_some(Pause::Stopped)
            }
            _ => None,
        }
    }
}

impl Target for Debugged<'_> {
    fn machine(&self) -> Machine {
        Machine {
            radix: Radix::Hexadecimal,
            word_bytes: 4,
            big_endian: false,
            result_register: "r1",
        }
    }

    fn resume(&mut self, observer: &mut dyn Observer) -> Pause {
        self.lend_console(false);
        let is_running = matches!(self.ending, Ok(None));
        let pause = is_running.then(|| self.run(observer)).flatten();
        self.lend_console(true);
        pause.unwrap_or_else(|| {
            Pause::Ended(match &self.ending {
                Ok(Some(end)) => {
                    format!("exit status {}", end.status(&self.driver.session.machine))
                }
                _ => "an error".into(),
            })
        })
    }

    fn with_process(&mut self, id: Pid, visit: &mut dyn FnMut(&mut dyn Process)) {
        if let Some(mut view) = self.tasks.view(&mut self.driver.session.machine.cpu, id) {
            visit(&mut view);
        }
    }

    fn system_calls(&self) -> Vec<String> {
        CALLS.iter().map(|(_, name, _)| (*name).into()).collect()
    }
}
