//! An object file, and the memory in which it starts.

use oldiron_mmix::{Cpu, PAGE, Width};
use oldiron_mmix_isa::{DATA_SEGMENT, POOL_SEGMENT, STACK_SEGMENT, Special};
use oldiron_mmix_tools::mmo::{Error, Item, Reader, Symbol};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;

/// An instruction loaded here runs before `Main`, to set up a library.
const LIBRARY_ENTRY: u64 = 0xf0;
/// How many special registers a saved context has before its last octa.
const SAVED_SPECIALS: usize = 12;

pub struct Program {
    bytes: Vec<u8>,
    /// In seconds since 1970.
    pub(crate) created: Option<u32>,
    /// From rG on.
    globals: Vec<u64>,
}

impl Program {
    pub fn new(bytes: Vec<u8>) -> Result<Self, Error> {
        let mut reader = Reader::new(&bytes)?;
        let globals = skip_to_symbols(&mut reader)?;
        let created = reader.created;
        Ok(Self {
            bytes,
            created,
            globals,
        })
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let mut reader = Reader::new(&self.bytes).ok();
        let items = std::iter::from_fn(move || reader.as_mut()?.item().ok());
        items.take_while(|item| !matches!(item, Item::Globals(_)))
    }

    pub fn symbols(&self) -> Result<Vec<Symbol>, Error> {
        let mut reader = Reader::new(&self.bytes)?;
        skip_to_symbols(&mut reader)?;
        reader.symbols()
    }

    /// From the first to the last tetra that is loaded in the text segment.
    pub fn code_range(&self) -> Range<u64> {
        let (mut start, mut end) = (DATA_SEGMENT, 0);
        self.each_tetra(|address, _| {
            if address < DATA_SEGMENT {
                (start, end) = (start.min(address), end.max(address + 4));
            }
        });
        start..end
    }

    /// Leaves the machine ready for [`Cpu::start`]. The first argument is the program's name.
    pub(crate) fn load(&self, cpu: &mut Cpu, arguments: &[Vec<u8>]) {
        self.each_tetra(|address, value| {
            let combined = cpu.load(Width::Bits32, address) ^ u64::from(value);
            cpu.store(Width::Bits32, address, combined);
        });

        // A context as `SAVE` would leave it, with two local registers.
        let first_global = 256 - self.globals.len() as u64;
        let mut context = vec![arguments.len() as u64, POOL_SEGMENT + 8, 2];
        context.extend(&self.globals);
        context.extend([0; SAVED_SPECIALS]);
        context.push(first_global << 56);
        store_octas(cpu, STACK_SEGMENT, &context);
        cpu.set_global(Special::G as u8, first_global);
        cpu.set_global(255, STACK_SEGMENT + 8 * (context.len() as u64 - 1));

        // The pool starts with its first free address, then the pointers and a null one.
        let mut pointers = vec![POOL_SEGMENT + 8 * (arguments.len() as u64 + 2)];
        for (index, argument) in arguments.iter().enumerate() {
            cpu.write(pointers[index], argument);
            pointers.push(pointers[index] + (argument.len() as u64 + 1).next_multiple_of(8));
        }
        pointers.rotate_right(1);
        store_octas(cpu, POOL_SEGMENT, &pointers);

        cpu.set_pc(match cpu.load(Width::Bits32, LIBRARY_ENTRY) {
            0 => self.globals[self.globals.len() - 1],
            _ => LIBRARY_ENTRY,
        });
    }

    fn each_tetra(&self, mut visit: impl FnMut(u64, u32)) {
        for item in self.items() {
            match item {
                Item::Tetra { address, value, .. } | Item::FixTetra { address, value } => {
                    visit(address, value);
                }
                Item::FixOcta { address, value } => {
                    visit(address, (value >> 32) as u32);
                    visit(address.wrapping_add(4), value as u32);
                }
                _ => {}
            }
        }
    }

    /// Writes freshly loaded memory as runs of octas that are not zero, each between its address
    /// and a zero.
    pub(crate) fn dump(&self, cpu: &Cpu, out: &mut impl Write) -> io::Result<()> {
        let pool = POOL_SEGMENT..cpu.load(Width::Bits64, POOL_SEGMENT);
        let mut pages: BTreeSet<u64> = pool.step_by(PAGE).chain([STACK_SEGMENT]).collect();
        self.each_tetra(|address, _| _ = pages.insert(address & !(PAGE as u64 - 1)));
        let mut put = |octa: u64| out.write_all(&octa.to_be_bytes());
        let mut expected = None;
        for address in pages
            .iter()
            .flat_map(|&page| (page..=page + (PAGE as u64 - 8)).step_by(8))
        {
            let octa = cpu.load(Width::Bits64, address);
            if octa == 0 {
                continue;
            }
            match expected.replace(address.wrapping_add(8)) {
                Some(expected) if expected == address => {}
                Some(_) => [0, address].into_iter().try_for_each(&mut put)?,
                None => put(address)?,
            }
            put(octa)?;
        }
        put(0)
    }
}

/// Returns the globals that come just before them.
fn skip_to_symbols(reader: &mut Reader) -> Result<Vec<u64>, Error> {
    loop {
        if let Item::Globals(globals) = reader.item()? {
            return Ok(globals);
        }
    }
}

fn store_octas(cpu: &mut Cpu, address: u64, octas: &[u64]) {
    for (address, &octa) in (address..).step_by(8).zip(octas) {
        cpu.store(Width::Bits64, address, octa);
    }
}
