//! `-m` and `-k`, which count and report at the end.
use super::{Event, Log, Notes, Probe};
use oldiron_debugger::Verdict;
use oldiron_p32w::{Cause, Mode};
use oldiron_p32w_board::Machine;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct TlbMisses {
    fetches: u64,
    loads: u64,
    stores: u64,
    protections: u64,
}

impl Probe for TlbMisses {
    fn steps(&self) -> bool {
        false
    }

    fn observe(&mut self, _: &mut Machine, event: &Event, _: &mut Notes) -> Verdict {
        if let Event::Entered(exception) = event {
            match exception.cause {
                Cause::FetchMiss => self.fetches += 1,
                Cause::ReadMiss => self.loads += 1,
                Cause::WriteMiss => self.stores += 1,
                Cause::Protect => self.protections += 1,
                _ => {}
            }
        }
        Verdict::Go
    }

    fn finish(&mut self, notes: &mut Notes) -> anyhow::Result<()> {
        notes.say(format_args!(
            "TLB: {} fetch misses, {} load misses, {} store misses, {} protection faults",
            self.fetches, self.loads, self.stores, self.protections
        ));
        Ok(())
    }
}

pub struct KernelProfile {
    log: Log,
    by_address: BTreeMap<u32, u64>,
    in_user_mode: u64,
}

impl KernelProfile {
    pub(super) fn new(log: Log) -> Self {
        Self {
            log,
            by_address: BTreeMap::new(),
            in_user_mode: 0,
        }
    }
}

impl Probe for KernelProfile {
    fn steps(&self) -> bool {
        true
    }

    fn observe(&mut self, _: &mut Machine, event: &Event, _: &mut Notes) -> Verdict {
        if let Event::Attempted(attempt) = event {
            match attempt.before.mode() {
                Mode::Supervisor => *self.by_address.entry(attempt.before.pc).or_default() += 1,
                Mode::User => self.in_user_mode += 1,
            }
        }
        Verdict::Go
    }

    fn finish(&mut self, _: &mut Notes) -> anyhow::Result<()> {
        self.log.write(format_args!("user {}", self.in_user_mode));
        for (address, count) in &self.by_address {
            self.log.write(format_args!("{address:08X} {count}"));
        }
        self.log.close()
    }
}
