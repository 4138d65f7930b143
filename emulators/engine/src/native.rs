//! Executable memory, and the calls into it. All of the engine's unsafe code is here.
#![allow(unsafe_code)]

use crate::dispatch::Control;
use crate::store::Sealed;
use crate::translate::MachineCode;
use crate::{Code, Core, Isa};
use memmap2::{Mmap, MmapMut};
use std::io;
use std::ops::Range;
use std::sync::Arc;

// Regions treat both as opaque pointers.
#[allow(improper_ctypes_definitions)]
type Entry<I> = unsafe extern "C" fn(&mut Core<I>, &Code<I>) -> u64;

/// One translated region. Its pages are never writable and executable at once.
pub(crate) struct Native<I: Isa> {
    entry: Entry<I>,
    pages: Arc<Mmap>,
    range: Range<usize>,
}

impl<I: Isa> Native<I> {
    pub fn translated(code: &MachineCode<I>) -> io::Result<Self> {
        let mut pages = MmapMut::map_anon(code.bytes().len())?;
        pages.copy_from_slice(code.bytes());
        let range = 0..pages.len();
        Ok(Native::within(&Arc::new(pages.make_exec()?), range))
    }

    /// The regions at `ranges`, where [`Code::save`] put them.
    pub fn restored(file: Sealed, ranges: Vec<Range<usize>>) -> io::Result<Vec<Self>> {
        let pages = Arc::new(file.into_pages().make_exec()?);
        let regions = ranges
            .into_iter()
            .map(|range| Native::within(&pages, range));
        Ok(regions.collect())
    }

    fn within(pages: &Arc<Mmap>, range: Range<usize>) -> Self {
        let start = pages[range.clone()].as_ptr();
        // SAFETY: the bytes come from a `MachineCode<I>`, directly or through a file whose seal
        // shows that this same build wrote it on this kind of host. That is one
        // position-independent function of this signature, and `pages` outlives the pointer.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry<I>>(start) };
        let pages = Arc::clone(pages);
        Native {
            entry,
            pages,
            range,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.pages[self.range.clone()]
    }

    pub fn entry(&self) -> usize {
        self.entry as usize
    }

    /// Returns the address at which the guest goes on.
    #[inline(always)]
    pub fn run(&self, core: &mut Core<I>, code: &Code<I>) -> u64 {
        // SAFETY: the region touches only the meter and the state, which is `Pod`: lowering refuses
        // any access that it cannot prove to lie within it. It cannot trap, and it calls only
        // `Control::call` and the regions that `code` owns and links, with these same references.
        unsafe { (self.entry)(core, code) }
    }
}

impl<I: Isa> Core<I> {
    /// Builds a core in place: a state holds a whole address space, too much to move about.
    pub(crate) fn boxed(state: Option<&I::State>) -> Box<Self> {
        // Fresh zeros cost nothing until they are touched.
        let mut core = match state {
            Some(_) => Box::<Self>::new_uninit(),
            None => Box::new_zeroed(),
        };
        let fields = core.as_mut_ptr();
        // SAFETY: both fields of the fresh allocation are written before it is read, and all
        // zeros is a valid `Pod`.
        unsafe {
            (&raw mut (*fields).control).write(Control::default());
            if let Some(state) = state {
                (&raw mut (*fields).state).copy_from_nonoverlapping(state, 1);
            }
            core.assume_init()
        }
    }
}
