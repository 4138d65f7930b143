//! The linker.

use crate::aout::{Executable, ExecutableSymbol, PAGE, TEXT_ADDRESS};
use crate::object::{Kind, Object, Section, Symbol};
use anyhow::{Context, Result, bail, ensure};
use oldiron_toolkit::Input;
use oldiron_toolkit::select::{Chosen, Undefined, select};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Of text and of data. The machine holds 63 MiB.
const LARGEST_SECTION_MB: usize = 256;
const MOST_SYMBOLS: usize = 4_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A Unix executable.
    #[default]
    Aout,
    /// Text, then data, with no header.
    Bin,
}

#[derive(Clone, Debug, Default)]
pub struct LinkOptions {
    pub format: Format,
    pub text: Option<u32>,
    pub data: Option<u32>,
    /// `_start` by default.
    pub entry: Option<String>,
    pub strip: bool,
}

/// A linked program.
pub struct Linked<'a> {
    /// The output file.
    pub bytes: Vec<u8>,
    /// Every symbol, local ones too, in order of address.
    pub symbols: Vec<ExecutableSymbol<'a>>,
    layout: Layout,
    names: Vec<String>,
}

struct Layout {
    sections: [Range<u32>; 3],
    /// Where the data is stored, which for a ROM is not where it runs.
    data_load: u32,
    /// The address of each section of each object.
    bases: Vec<[u32; 3]>,
}

fn align(address: u32, alignment: u32) -> Result<u32> {
    address
        .checked_next_multiple_of(alignment)
        .context("the program runs past the end of memory")
}

impl Layout {
    fn new(objects: &[Chosen<Object>], options: &LinkOptions) -> Result<Self> {
        let mut bases = vec![[0; 3]; objects.len()];
        let mut place = |section: Section, start: u32| {
            let (mut end, index) = (start, section as usize);
            for (Chosen { name, module }, bases) in objects.iter().zip(&mut bases) {
                let base = end.checked_next_multiple_of(module.alignments[index]);
                end = base
                    .and_then(|base| base.checked_add(module.sizes()[index]))
                    .with_context(|| {
                        format!("{name}: {} runs past the end of memory", section.name())
                    })?;
                bases[index] = end - module.sizes()[index];
                ensure!(
                    section == Section::Bss || (start..end).len() <= LARGEST_SECTION_MB << 20,
                    "{name}: {} grows past {LARGEST_SECTION_MB} MB",
                    section.name()
                );
            }
            Ok(start..end)
        };
        let (text_start, data_alignment) = match options.format {
            Format::Aout => (TEXT_ADDRESS, PAGE),
            Format::Bin => (0, 4),
        };
        let text = place(Section::Text, options.text.unwrap_or(text_start))?;
        let after_text = align(text.end, data_alignment)?;
        let data = place(Section::Data, options.data.unwrap_or(after_text))?;
        let bss = place(Section::Bss, align(data.end, 4)?)?;
        ensure!(
            text.start.max(data.start) >= text.end.min(bss.end),
            "text ({:08X}-{:08X}) overlaps data and bss ({:08X}-{:08X})",
            text.start,
            text.end,
            data.start,
            bss.end
        );
        let data_load = if options.format == Format::Bin {
            after_text
        } else {
            data.start
        };
        Ok(Self {
            sections: [text, data, bss],
            data_load,
            bases,
        })
    }

    fn provided(&self) -> Result<[(&'static str, u32); 7]> {
        let [text, data, bss] = &self.sections;
        Ok([
            ("_text", text.start),
            ("_etext", text.end),
            ("_data", data.start),
            ("_edata", data.end),
            ("_data_load", self.data_load),
            ("_bss", bss.start),
            ("_end", align(bss.end, 4)?),
        ])
    }
}

fn placed<'a>(symbol: &Symbol<'a>, bases: &[u32; 3]) -> ExecutableSymbol<'a> {
    let (base, letter) = symbol.section.map_or((0, b'a'), |section| {
        (bases[section as usize], b"tdb"[section as usize])
    });
    ExecutableSymbol {
        address: base.wrapping_add(symbol.value),
        name: symbol.name.into(),
        letter: if symbol.global {
            letter.to_ascii_uppercase()
        } else {
            letter
        },
    }
}

/// Each global's address, and the object that defines it.
type Globals<'a> = FxHashMap<&'a str, (u32, &'a str)>;

/// Joins objects and archives, given as the bytes of their files.
pub fn link<'a>(inputs: &[Input<'a>], options: &LinkOptions) -> Result<Linked<'a>> {
    let objects = select::<Object>(inputs, &[])?;
    ensure!(
        !objects.is_empty(),
        "nothing to link: name at least one object file"
    );
    let layout = Layout::new(&objects, options)?;

    let (mut globals, mut symbols) = (Globals::default(), Vec::new());
    for (name, address) in layout.provided()? {
        globals.insert(name, (address, "the linker"));
        symbols.push(ExecutableSymbol {
            address,
            name: name.into(),
            letter: b'A',
        });
    }
    for (object, bases) in objects.iter().zip(&layout.bases) {
        ensure!(
            symbols.len() + object.module.symbols.len() <= MOST_SYMBOLS,
            "{}: the program has more than {MOST_SYMBOLS} symbols",
            object.name
        );
        for symbol in &object.module.symbols {
            let entry = placed(symbol, bases);
            if symbol.global
                && let Some((_, first)) = globals.insert(symbol.name, (entry.address, &object.name))
            {
                bail!(
                    "{} defined twice ({first} and {})",
                    symbol.name,
                    object.name
                );
            }
            symbols.push(entry);
        }
    }
    symbols.sort_unstable();

    let [mut text, data] = relocate(&objects, &layout, &globals)?;
    let bytes = match options.format {
        Format::Bin => {
            text.resize((layout.data_load - layout.sections[0].start) as usize, 0);
            [text, data].concat()
        }
        Format::Aout => {
            let name = options.entry.as_deref().unwrap_or("_start");
            let entry = globals.get(name);
            let &(entry, _) =
                entry.with_context(|| format!("entry symbol {name} is not defined"))?;
            let symbols = if options.strip {
                Vec::new()
            } else {
                symbols.clone()
            };
            let bss = layout.sections[2].len() as u32;
            Executable {
                text: &text,
                data: &data,
                bss,
                entry,
                symbols,
            }
            .encode()
        }
    };
    let names = objects.into_iter().map(|object| object.name).collect();
    Ok(Linked {
        bytes,
        symbols,
        layout,
        names,
    })
}

/// The finished text and data.
fn relocate(
    objects: &[Chosen<Object>],
    layout: &Layout,
    globals: &Globals,
) -> Result<[Vec<u8>; 2]> {
    let mut images = [Vec::new(), Vec::new()];
    let mut undefined = Undefined::default();
    for (Chosen { name, module }, bases) in objects.iter().zip(&layout.bases) {
        for (index, bytes) in [module.text, module.data].into_iter().enumerate() {
            images[index].resize((bases[index] - layout.sections[index].start) as usize, 0);
            images[index].extend_from_slice(bytes);
        }
        for relocation in &module.relocations {
            let own = Section::named(relocation.target).map(|section| bases[section as usize]);
            let Some(target) = own.or_else(|| Some(globals.get(relocation.target)?.0)) else {
                undefined.add(relocation.target, name);
                continue;
            };
            let index = relocation.section as usize;
            let address = bases[index] + relocation.offset;
            let word = images[index][(address - layout.sections[index].start) as usize..]
                .first_chunk_mut()
                .expect("offsets are checked on reading");
            let value = target.wrapping_add_signed(relocation.addend);
            let (mask, bits) = field(relocation.kind, value, address).with_context(|| {
                format!(
                    "{name}: the jump to {} is out of range or unaligned",
                    relocation.target
                )
            })?;
            *word = (u32::from_le_bytes(*word) & !mask | bits & mask).to_le_bytes();
        }
    }
    undefined.check()?;
    Ok(images)
}

/// Which bits of the word at `address` change, and to what.
fn field(kind: Kind, value: u32, address: u32) -> Option<(u32, u32)> {
    match kind {
        Kind::Abs32 => Some((!0, value)),
        Kind::Hi16 => Some((0xFFFF, value >> 16)),
        Kind::Lo16 => Some((0xFFFF, value)),
        Kind::J24 => {
            let distance = i64::from(value) - i64::from(address) - 4;
            let fits = distance % 4 == 0 && (-1 << 25..1 << 25).contains(&distance);
            fits.then_some((0xFF_FFFF, (distance / 4) as u32))
        }
    }
}

impl Linked<'_> {
    /// What `-M` writes: the sections, the objects, and the globals by address.
    pub fn map(&self) -> String {
        let mut map = String::new();
        for (name, range) in ["text", "data", "bss"].iter().zip(&self.layout.sections) {
            map += &format!(
                "{name:5} {:08X}-{:08X}  {} bytes\n",
                range.start,
                range.end,
                range.len()
            );
        }
        map += &format!("data stored at {:08X}\n\n", self.layout.data_load);
        for (name, [text, data, bss]) in self.names.iter().zip(&self.layout.bases) {
            map += &format!("{name:40} text {text:08X} data {data:08X} bss {bss:08X}\n");
        }
        map.push('\n');
        for symbol in self
            .symbols
            .iter()
            .filter(|symbol| symbol.letter.is_ascii_uppercase())
        {
            map += &format!("{:08X}  {}\n", symbol.address, symbol.name);
        }
        map
    }
}
