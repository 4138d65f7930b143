//! Which decoded program each mode is running, and whether memory still agrees with it.
//!
//! A program is a set of words at virtual addresses, in no particular frames. Before the fast tiers
//! run a page, its frame is compared with the program and then *watched*: stores into it go to the
//! stepper. If the frame differs, another program is found that it agrees with, or a new one begun.
//! So every run of a command shares one program wherever the kernel loads it, with no help from it.

use crate::isa::P32w;
use crate::memory::{FRAMES, Frame, PAGE};
use crate::state::{Mode, PROGRAM_SPAN, State, program_page};
use oldiron_engine::{Claims, Code, Engine, Tier};
use oldiron_p32w_isa::{Mnemonic, Row, Word, decode};
use std::path::PathBuf;
use std::sync::{Arc, Weak};

const PROGRAMS_KEPT: usize = 128;
/// More changed words than this in a page mean new code, and not code that rewrites itself.
const MOST_REWRITTEN: usize = 2;
/// After this many stores beside its code, a frame is probably being used for something else.
const PATIENCE: u32 = 64;

pub struct Program {
    pub mode: Mode,
    pub claims: Claims,
    /// Its name in the cache on disk: the mode, and the address and contents of its first page.
    pub identity: Vec<u8>,
}

pub struct Fetched {
    pub row: &'static Row,
    pub word: Word,
    pub second_word: u32,
}

impl Program {
    /// The instruction at `pc`, if it is fixed, legal in this mode and within one page.
    pub fn instruction(&self, pc: u32) -> Option<Fetched> {
        let word = self.claims.fixed(pc.into())?;
        let row = decode(word).filter(|row| !row.privileged || self.mode == Mode::Supervisor)?;
        let second_word = match row.mnemonic {
            Mnemonic::Li32 if pc % PAGE == PAGE - 4 => return None,
            Mnemonic::Li32 => self.claims.fixed(u64::from(pc) + 4)?,
            _ => 0,
        };
        Some(Fetched {
            row,
            word: Word(word),
            second_word,
        })
    }

    /// Takes on an earlier run's words. Pages that are not yet fetchable are checked on entry.
    pub fn adopt(&self, state: &State, words: &[u8]) -> bool {
        self.claims.adopt(words, |address, word| {
            (state.fetch(self.mode, address as u32)).is_none_or(|found| found == word)
        })
    }

    fn covers(&self, mode: Mode, page: Page) -> bool {
        self.mode == mode && self.claims.addresses().contains(&page.start.into())
    }

    /// The addresses at which memory differs from the program.
    fn differences(&self, state: &State, page: Page) -> impl Iterator<Item = u64> {
        let bytes = &state.memory.bytes[page.frame.bytes()];
        (self.claims.in_page(page.start.into()))
            .filter(|(offset, word)| bytes[*offset..][..4] != word.to_le_bytes())
            .map(move |(offset, _)| u64::from(page.start) + offset as u64)
    }
}

/// A virtual page and where it is.
#[derive(Clone, Copy)]
pub struct Page {
    pub start: u32,
    pub frame: Frame,
}

/// What a frame was last found to agree with.
#[derive(Default)]
struct Record {
    code: Weak<Code<P32w>>,
    start: u32,
    /// How many of the page's words were fixed then.
    fixed_count: u32,
    is_watched: bool,
    stray_stores: u32,
}

#[derive(Default)]
struct Running {
    code: Option<Arc<Code<P32w>>>,
    /// Those that the state's table has as fetchable.
    pages: Vec<Page>,
}

pub struct Programs {
    engine: Arc<Engine<P32w>>,
    /// The most recently used is last.
    kept: Vec<Arc<Code<P32w>>>,
    running: [Running; 2],
    records: Vec<Option<Box<Record>>>,
}

impl Programs {
    pub fn new(tier: Tier, cache: Option<PathBuf>) -> Programs {
        Programs {
            engine: Engine::new(tier, cache),
            kept: Vec::new(),
            running: Default::default(),
            records: bytemuck::zeroed_vec(FRAMES),
        }
    }

    /// The mode's program, if `pc` is fetchable in it.
    #[inline]
    pub fn ready(&self, state: &State, mode: Mode, pc: u32) -> Option<&Code<P32w>> {
        let code = self.running[mode as usize].code.as_deref()?;
        let is_covered = code.program().claims.addresses().contains(&pc.into());
        (is_covered && state.fetchable[mode as usize][program_page(pc)] != 0).then_some(code)
    }

    fn record(&self, frame: Frame) -> Option<&Record> {
        self.records[frame.0 as usize].as_deref()
    }

    pub fn is_watched(&self, frame: Frame) -> bool {
        self.record(frame).is_some_and(|record| record.is_watched)
    }

    /// The frame's record, if that is of this page of `code`.
    fn record_of(&self, code: &Arc<Code<P32w>>, page: Page) -> Option<&Record> {
        (self.record(page.frame)).filter(|record| {
            record.code.as_ptr() == Arc::as_ptr(code) && record.start == page.start
        })
    }

    fn agrees(&self, state: &State, code: &Arc<Code<P32w>>, page: Page) -> bool {
        let program = code.program();
        let fixed_count = program.claims.count_in_page(page.start.into());
        let is_known = |record: &Record| record.is_watched && record.fixed_count == fixed_count;
        self.record_of(code, page).is_some_and(is_known)
            || program.differences(state, page).next().is_none()
    }

    /// Makes `page` fetchable, and its frame watched.
    pub fn enter(&mut self, state: &mut State, mode: Mode, page: Page) {
        let code = self.choose(state, mode, page);
        let running = &self.running[mode as usize].code;
        if running
            .as_ref()
            .is_none_or(|running| !Arc::ptr_eq(running, &code))
        {
            self.forget(state, mode, |_| true);
            self.keep(&code);
            self.running[mode as usize].code = Some(Arc::clone(&code));
        }
        let fixed_count = code.program().claims.count_in_page(page.start.into());
        if self.record_of(&code, page).is_none() {
            // A frame is watched for one page at a time.
            self.release(state, page.frame);
        }
        **self.records[page.frame.0 as usize].get_or_insert_default() = Record {
            code: Arc::downgrade(&code),
            start: page.start,
            fixed_count,
            is_watched: true,
            stray_stores: 0,
        };
        state.fetchable[mode as usize][program_page(page.start)] = page.frame.0 as u16 + 1;
        self.running[mode as usize].pages.push(page);
    }

    fn choose(&self, state: &State, mode: Mode, page: Page) -> Arc<Code<P32w>> {
        let running = &self.running[mode as usize];
        let covers = |code: &&Arc<Code<P32w>>| code.program().covers(mode, page);
        let present = running.code.as_ref().filter(covers);
        let others = if present.is_some() {
            &running.pages[..]
        } else {
            &[]
        };
        let suits = |code: &&Arc<Code<P32w>>| {
            (std::iter::once(&page).chain(others)).all(|page| self.agrees(state, code, *page))
        };
        if let Some(code) = present {
            // With no page entered the address space has changed, and so perhaps has the program.
            if !others.is_empty() && self.agrees(state, code, page) {
                return Arc::clone(code);
            }
            let rewritten = code
                .program()
                .differences(state, page)
                .take(MOST_REWRITTEN + 1);
            if self.record_of(code, page).is_some()
                && let rewritten = Vec::from_iter(rewritten)
                && (1..=MOST_REWRITTEN).contains(&rewritten.len())
            {
                return self.begin(
                    state,
                    mode,
                    page,
                    code.program().claims.successor(rewritten),
                );
            }
        }
        let recorded = self
            .record(page.frame)
            .and_then(|record| record.code.upgrade());
        let knows =
            |code: &&Arc<Code<P32w>>| code.program().claims.count_in_page(page.start.into()) > 0;
        let candidates = recorded.iter().chain(self.kept.iter().rev());
        match candidates
            .filter(covers)
            .filter(knows)
            .chain(present)
            .find(suits)
        {
            Some(code) => Arc::clone(code),
            None => {
                let start = u64::from(page.start - page.start % PROGRAM_SPAN);
                self.begin(
                    state,
                    mode,
                    page,
                    Claims::new(start..start + u64::from(PROGRAM_SPAN)),
                )
            }
        }
    }

    fn begin(&self, state: &State, mode: Mode, page: Page, claims: Claims) -> Arc<Code<P32w>> {
        let addresses = claims.addresses();
        let contents = &state.memory.bytes[page.frame.bytes()];
        let identity = [&[mode as u8], &page.start.to_le_bytes()[..], contents].concat();
        Code::new(
            &self.engine,
            Program {
                mode,
                claims,
                identity,
            },
            addresses,
        )
    }

    fn keep(&mut self, code: &Arc<Code<P32w>>) {
        match self.kept.iter().rposition(|kept| Arc::ptr_eq(kept, code)) {
            Some(index) => self.kept[index..].rotate_left(1),
            None => self.kept.push(Arc::clone(code)),
        }
        if self.kept.len() > PROGRAMS_KEPT {
            self.kept.remove(0).save();
        }
    }

    /// Makes the chosen pages unfetchable until they are entered again.
    pub fn forget(&mut self, state: &mut State, mode: Mode, is_chosen: impl Fn(&Page) -> bool) {
        for page in self.running[mode as usize]
            .pages
            .extract_if(.., |page| is_chosen(page))
        {
            state.fetchable[mode as usize][program_page(page.start)] = 0;
        }
    }

    /// Stops watching a frame, whose contents may change.
    pub fn release(&mut self, state: &mut State, frame: Frame) {
        if let Some(record) = &mut self.records[frame.0 as usize]
            && std::mem::take(&mut record.is_watched)
        {
            for mode in [Mode::User, Mode::Supervisor] {
                self.forget(state, mode, |page| page.frame == frame);
            }
        }
    }

    /// Called before each store that the stepper makes.
    pub fn note_store(&mut self, state: &mut State, physical: u32) {
        let frame = Frame::of(physical);
        let Some(record) = self.records[frame.0 as usize]
            .as_mut()
            .filter(|it| it.is_watched)
        else {
            return;
        };
        record.stray_stores += 1;
        let word = u64::from(record.start + physical % PAGE) & !3;
        let is_beside_code = |code: Arc<Code<P32w>>| code.program().claims.fixed(word).is_none();
        if record.stray_stores > PATIENCE || !record.code.upgrade().is_some_and(is_beside_code) {
            self.release(state, frame);
        }
    }
}

impl Drop for Programs {
    fn drop(&mut self) {
        self.kept.iter().for_each(|code| code.save());
    }
}
