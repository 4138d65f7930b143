//! The interval timer. It is brought up to date when looked at, not at every tick.

const RUNNING: u32 = 1;
const PENDING: u32 = 2;

#[derive(Clone, Copy)]
pub enum Register {
    Count,
    Reload,
    Control,
}

#[derive(Default)]
pub struct Timer {
    count: u32,
    reload: u32,
    is_running: bool,
    is_pending: bool,
    /// The time at which `count` was right.
    as_of: u64,
}

/// A count of 0 goes all the way round.
fn span(count: u32) -> u64 {
    u64::from(count.wrapping_sub(1)) + 1
}

impl Timer {
    pub fn advance_to(&mut self, now: u64) {
        match self.expiry() {
            Some(expiry) if now >= expiry => {
                self.is_pending = true;
                let late = (now - expiry) % span(self.reload);
                self.count = self.reload.wrapping_sub(late as u32);
            }
            Some(expiry) => self.count = (expiry - now) as u32,
            None => {}
        }
        self.as_of = now;
    }

    /// When the count next runs out.
    pub fn expiry(&self) -> Option<u64> {
        self.is_running.then(|| self.as_of + span(self.count))
    }

    pub fn is_requesting(&self) -> bool {
        self.is_pending
    }

    pub fn read(&mut self, now: u64, register: Register) -> u32 {
        self.advance_to(now);
        match register {
            Register::Count => self.count,
            Register::Reload => self.reload,
            Register::Control => {
                (u32::from(self.is_running) * RUNNING) | (u32::from(self.is_pending) * PENDING)
            }
        }
    }

    pub fn write(&mut self, now: u64, register: Register, value: u32) {
        self.advance_to(now);
        match register {
            Register::Count => self.count = value,
            Register::Reload => self.reload = value,
            Register::Control => {
                self.is_running = value & RUNNING != 0;
                self.is_pending &= value & PENDING == 0;
            }
        }
    }
}
