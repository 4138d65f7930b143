//! The DS12C887 real-time clock, which follows the machine's time and keeps UTC.

use std::time::Duration;

const SECOND: u8 = 0x00;
const MINUTE: u8 = 0x02;
const HOUR: u8 = 0x04;
const WEEKDAY: u8 = 0x06;
const DAY: u8 = 0x07;
const MONTH: u8 = 0x08;
const YEAR: u8 = 0x09;
const CENTURY: u8 = 0x32;
const CONTROL_A: u8 = 0x0A;
const CONTROL_B: u8 = 0x0B;
const FLAGS: u8 = 0x0C;
const BATTERY: u8 = 0x0D;

const A_UPDATING: u8 = 0x80;
const A_OSCILLATOR_ON: u8 = 0x20;
const B_FROZEN: u8 = 0x80;
const B_BINARY: u8 = 0x04;
const B_24_HOURS: u8 = 0x02;
const BATTERY_GOOD: u8 = 0x80;
const AFTERNOON: u8 = 0x80;

const MICROSECONDS: i64 = 1_000_000;
const DAY_SECONDS: i64 = 86_400;

/// A date whose fields may be out of range while it is being set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Date {
    century: i64,
    year: i64,
    month: i64,
    day: i64,
    hour: i64,
    minute: i64,
    second: i64,
}

/// Days from 1970 to the first of a month.
fn days_before(year: i64, month: i64) -> i64 {
    // Years that start in March have their leap day last.
    let months = year * 12 + month - 3;
    let (year, month) = (months.div_euclid(12), months.rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (month * 153 + 2) / 5 - 719_468
}

impl Date {
    fn at(seconds: i64) -> Self {
        let (days, time) = (
            seconds.div_euclid(DAY_SECONDS),
            seconds.rem_euclid(DAY_SECONDS),
        );
        // A guess from the months in 400 years, high by a month or two.
        let mut months = (days * 4800).div_euclid(146_097) + 1;
        while days_before(1970, months + 1) > days {
            months -= 1;
        }
        let year = 1970 + months.div_euclid(12);
        Self {
            century: year.div_euclid(100),
            year: year.rem_euclid(100),
            month: months.rem_euclid(12) + 1,
            day: days - days_before(1970, months + 1) + 1,
            hour: time / 3600,
            minute: time / 60 % 60,
            second: time % 60,
        }
    }

    fn days(&self) -> i64 {
        days_before(self.century * 100 + self.year, self.month) + self.day - 1
    }

    fn seconds(&self) -> i64 {
        self.days() * DAY_SECONDS + self.hour * 3600 + self.minute * 60 + self.second
    }

    fn field(&mut self, index: u8) -> Option<&mut i64> {
        Some(match index {
            SECOND => &mut self.second,
            MINUTE => &mut self.minute,
            HOUR => &mut self.hour,
            DAY => &mut self.day,
            MONTH => &mut self.month,
            YEAR => &mut self.year,
            CENTURY => &mut self.century,
            _ => return None,
        })
    }
}

pub struct Rtc {
    /// Microseconds from 1970 to the machine's time 0.
    origin: i64,
    frozen: Option<Date>,
    index: u8,
    memory: [u8; 128],
}

impl Rtc {
    /// `start` counts from 1970.
    pub fn new(start: Duration) -> Self {
        let mut memory = [0; 128];
        memory[usize::from(CONTROL_A)] = A_OSCILLATOR_ON;
        memory[usize::from(CONTROL_B)] = B_24_HOURS;
        Self {
            origin: start.as_micros() as i64,
            frozen: None,
            index: 0,
            memory,
        }
    }

    pub fn select(&mut self, index: u8) {
        self.index = index & 0x7F;
    }

    fn date(&self, now: u64) -> Date {
        let seconds = self.origin.wrapping_add_unsigned(now) / MICROSECONDS;
        self.frozen.unwrap_or_else(|| Date::at(seconds))
    }

    fn set_date(&mut self, now: u64, date: Date) {
        self.origin = (date.seconds().wrapping_mul(MICROSECONDS)).wrapping_sub_unsigned(now);
    }

    fn has_mode(&self, bit: u8) -> bool {
        self.memory[usize::from(CONTROL_B)] & bit != 0
    }

    fn encode(&self, value: i64) -> u8 {
        match self.has_mode(B_BINARY) {
            true => value as u8,
            false => (value / 10 * 16 + value % 10) as u8,
        }
    }

    fn decode(&self, byte: u8) -> i64 {
        match self.has_mode(B_BINARY) {
            true => byte.into(),
            false => (byte / 16 * 10 + byte % 16).into(),
        }
    }

    pub fn read(&self, now: u64) -> u8 {
        let mut date = self.date(now);
        match self.index {
            HOUR if !self.has_mode(B_24_HOURS) => {
                self.encode((date.hour + 11) % 12 + 1) | (u8::from(date.hour >= 12) * AFTERNOON)
            }
            // 1970 began on a Thursday, and Sunday is 1.
            WEEKDAY => self.encode((date.days() + 4).rem_euclid(7) + 1),
            FLAGS => 0,
            BATTERY => BATTERY_GOOD,
            index => match date.field(index) {
                Some(value) => self.encode(*value),
                None => self.memory[usize::from(index)],
            },
        }
    }

    pub fn write(&mut self, now: u64, byte: u8) {
        let mut date = self.date(now);
        if let Some(field) = date.field(self.index) {
            *field = match self.index == HOUR && !self.has_mode(B_24_HOURS) {
                true => self.decode(byte & !AFTERNOON) % 12 + i64::from(byte / AFTERNOON) * 12,
                false => self.decode(byte),
            };
            match &mut self.frozen {
                Some(frozen) => *frozen = date,
                None => self.set_date(now, date),
            }
            return;
        }
        match self.index {
            CONTROL_B if byte & B_FROZEN != 0 => self.frozen = Some(date),
            CONTROL_B if self.frozen.take().is_some() => self.set_date(now, date),
            _ => {}
        }
        self.memory[usize::from(self.index)] = match self.index {
            CONTROL_A => byte & !A_UPDATING,
            _ => byte,
        };
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// The dates are those of `date -u -d @SECONDS`.
    #[rstest]
    #[case(0, [19, 70, 1, 1, 0, 0, 0])]
    #[case(-1, [19, 69, 12, 31, 23, 59, 59])]
    #[case(951_782_400, [20, 0, 2, 29, 0, 0, 0])]
    #[case(1_791_936_000, [20, 26, 10, 14, 0, 0, 0])]
    #[case(4_107_542_400, [21, 0, 3, 1, 0, 0, 0])]
    fn dates(#[case] seconds: i64, #[case] fields: [i64; 7]) {
        let mut date = Date::at(seconds);
        let order = [CENTURY, YEAR, MONTH, DAY, HOUR, MINUTE, SECOND];
        assert_eq!(order.map(|index| *date.field(index).unwrap()), fields);
    }

    #[test]
    fn every_day_of_eight_centuries_converts_both_ways() {
        for seconds in (-146_097..146_097).map(|day| day * DAY_SECONDS + 3723) {
            let date = Date::at(seconds);
            assert!(date.day <= 31 && date.seconds() == seconds, "{date:?}");
        }
    }
}
