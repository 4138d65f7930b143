//! The machine's time, in microseconds from reset.
//!
//! Each tick of the CPU is a microsecond, and so is each that is skipped while it waits. A ceiling
//! ties this to the host's time: ticks run at the ceiling take no time, and a machine that has
//! fallen behind catches up at a microsecond a tick, so it misses no expiry of its timer.

pub struct Clock {
    /// The time when the CPU had run `ticks`.
    time: u64,
    ticks: u64,
    ceiling: u64,
}

impl Clock {
    pub fn new() -> Self {
        Self {
            time: 0,
            ticks: 0,
            ceiling: u64::MAX,
        }
    }

    pub fn at(&self, ticks: u64) -> u64 {
        (self.time + (ticks - self.ticks)).min(self.ceiling)
    }

    /// Time never runs backwards, so a ceiling in the past only stops it.
    pub fn set_ceiling(&mut self, ticks: u64, ceiling: u64) {
        (self.time, self.ticks) = (self.at(ticks), ticks);
        self.ceiling = ceiling.max(self.time);
    }

    /// Moves on by `span`, or to the ceiling, and gives how far that was.
    pub fn skip(&mut self, ticks: u64, span: u64) -> u64 {
        let now = self.at(ticks);
        (self.time, self.ticks) = (now.saturating_add(span).min(self.ceiling), ticks);
        self.time - now
    }

    /// How many more ticks bring `time`, unless it lies above the ceiling.
    pub fn ticks_until(&self, ticks: u64, time: u64) -> Option<u64> {
        (time <= self.ceiling).then(|| time - self.at(ticks))
    }
}
