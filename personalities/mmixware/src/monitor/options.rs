//! Knuth's one-letter options, which are also commands.

use super::numbers::Scanner;

const NARROWEST_LINE: usize = 72;
const USUAL_GAP: u32 = 3;
const VERBOSE_GAP: u32 = 10;

pub const OPTION_HELP: &str = "  \
  -tN      Trace the first N runs of each instruction
  -eX      Trace instructions that raise an event in the hex mask X; any, without X
  -r       Trace the register stack's loads and stores
  -lN      Put source lines in traces, and bridge gaps of up to N lines (3)
  -s       Print the counts after each traced instruction, and at the end
  -P       Print how often each instruction ran, at the end
  -LN      The same, with source lines as for -l
  -v       All of the above
  -q       None of the above
  -i       Take commands from the start
  -I       Take commands once the program stops
  -bN      Cut source lines short at N-1 bytes (72)
  -cN      Have N local registers, a power of two (256)
  -fFILE   Read the program's standard input from FILE
  -DFILE   Write the loaded memory to FILE for another simulator, and do not run
";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(crate) traced_times: u64,
    pub(crate) traced_events: u8,
    pub(crate) traces_stack: bool,
    pub(crate) shows_counts: bool,
    pub(crate) shows_source: bool,
    pub(crate) gap: u32,
    pub(crate) shows_profile: bool,
    pub(crate) profile_shows_source: bool,
    pub(crate) profile_gap: u32,
    pub(crate) line_width: usize,
    pub is_interactive: bool,
    /// Becomes `is_interactive` at the first pause.
    pub interacts_later: bool,
    pub ring: u64,
    pub input: Option<Vec<u8>>,
    pub dump: Option<Vec<u8>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            traced_times: 0,
            traced_events: 0,
            traces_stack: false,
            shows_counts: false,
            shows_source: false,
            gap: 0,
            shows_profile: false,
            profile_shows_source: false,
            profile_gap: 0,
            line_width: NARROWEST_LINE,
            is_interactive: false,
            interacts_later: false,
            ring: 0,
            input: None,
            dump: None,
        }
    }
}

impl Options {
    /// Takes an option without its hyphen, and returns whether there is such a one.
    pub fn apply(&mut self, option: &[u8]) -> bool {
        let Some((&letter, rest)) = option.split_first() else {
            return false;
        };
        let number = Scanner(rest.trim_ascii_start()).number(10);
        let gap = if rest.is_empty() {
            USUAL_GAP
        } else {
            number as u32
        };
        match letter {
            b't' if rest.len() > 9 => self.traced_times = u64::MAX,
            b't' => self.traced_times = number,
            b'e' if rest.is_empty() => self.traced_events = u8::MAX,
            // Knuth's simulator heeds the enables' bits, and its manual names the events'.
            b'e' => {
                let mask = Scanner(rest.trim_ascii_start()).number(16);
                self.traced_events = (mask | mask >> 8) as u8;
            }
            b'r' => self.traces_stack = true,
            b's' => self.shows_counts = true,
            b'l' => (self.shows_source, self.gap) = (true, gap),
            b'P' => self.shows_profile = true,
            b'L' => {
                (
                    self.shows_profile,
                    self.profile_shows_source,
                    self.profile_gap,
                ) = (true, true, gap)
            }
            b'v' => {
                self.set_all(true);
                (self.gap, self.profile_gap) = (VERBOSE_GAP, VERBOSE_GAP);
            }
            b'q' => self.set_all(false),
            b'i' => self.is_interactive = true,
            b'I' => self.interacts_later = true,
            b'b' => self.line_width = NARROWEST_LINE.max(number as usize),
            b'c' => self.ring = number,
            b'f' => self.input = Some(rest.into()),
            b'D' => self.dump = Some(rest.into()),
            _ => return false,
        }
        true
    }

    fn set_all(&mut self, is_on: bool) {
        self.traced_times = u64::MAX * u64::from(is_on);
        self.traced_events = self.traced_times as u8;
        self.traces_stack = is_on;
        self.shows_counts = is_on;
        self.shows_source = is_on;
        self.shows_profile = is_on;
        self.profile_shows_source = is_on;
    }
}
