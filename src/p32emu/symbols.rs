//! Names for addresses: the monitor's, the stock kernel's, and those of a.outs and maps.
use super::{Options, disk_files::read_file};
use crate::files::read_start;
use anyhow::{Context, ensure};
use oldiron_debugger::{Program, Space, Symbol};
use oldiron_p32w_board::MONITOR_LABELS;
use oldiron_p32w_tools::{Executable, TEXT_ADDRESS};
use std::{
    collections::HashMap,
    fs::File,
    ops::Range,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Far more than the machine's memory holds.
const LARGEST_FILE: u64 = 256 << 20;
/// A boot disk's kernel follows its first sector.
const KERNEL_OFFSET: u64 = 512;

pub struct Symbols {
    supervisor: Arc<Program>,
    /// User programs, by name.
    given: HashMap<String, Arc<Program>>,
    /// Those that have been looked for on the boot disk, by path.
    found: HashMap<Vec<u8>, Arc<Program>>,
    boot_disk: Option<PathBuf>,
}

/// What a file has to say.
struct Table {
    symbols: Vec<Symbol>,
    is_user_program: bool,
}

fn symbol(name: &str, address: u32, is_code: bool) -> Symbol {
    Symbol {
        name: name.into(),
        space: if is_code { Space::Code } else { Space::Data },
        address: address.into(),
    }
}

/// The names that the linker gives to the edges of sections would hide those of what is there.
fn is_edge(name: &str) -> bool {
    [
        "_text",
        "_etext",
        "_data",
        "_edata",
        "_bss",
        "_end",
        "_data_load",
    ]
    .contains(&name)
}

impl Table {
    fn of_executable(executable: &Executable) -> Self {
        let symbols = executable.symbols.iter().filter_map(|found| {
            let letter = found.letter.to_ascii_uppercase();
            (letter != b'A').then(|| symbol(&found.name, found.address, letter == b'T'))
        });
        let text = TEXT_ADDRESS as usize..TEXT_ADDRESS as usize + executable.text.len();
        Self {
            symbols: symbols.collect(),
            is_user_program: text.contains(&(executable.entry as usize)),
        }
    }

    /// A map has a line `text START-END`, and one of `ADDRESS NAME` for each global.
    fn of_map(map: &str) -> anyhow::Result<Self> {
        let number = |digits| u32::from_str_radix(digits, 16).ok();
        let lines = map.trim_start_matches('\u{feff}').lines();
        let rows: Vec<Vec<_>> = lines
            .map(|line| line.split_whitespace().collect())
            .collect();
        let text_range = |row: &Vec<_>| -> Option<Range<u32>> {
            let ["text", range, ..] = row[..] else {
                return None;
            };
            let (start, end) = range.split_once('-')?;
            Some(number(start)?..number(end)?)
        };
        let text = rows.iter().find_map(text_range);
        let text = text.context("it is neither an a.out nor a map from p32ld")?;
        let symbols = rows.iter().filter_map(|row| {
            let [address, name] = row[..] else {
                return None;
            };
            let address = number(address).filter(|_| !is_edge(name))?;
            Some(symbol(name, address, text.contains(&address)))
        });
        Ok(Self {
            symbols: symbols.collect(),
            is_user_program: text.start == TEXT_ADDRESS,
        })
    }

    fn read(path: &Path) -> anyhow::Result<Self> {
        let bytes = read_start(path, LARGEST_FILE)?;
        let table = match Executable::is(&bytes) {
            true => Self::of_executable(&Executable::parse(&bytes)?),
            false => Self::of_map(&String::from_utf8_lossy(&bytes))?,
        };
        ensure!(!table.symbols.is_empty(), "it has no symbols");
        Ok(table)
    }
}

/// The stock kernel's, if that is what a disk boots.
fn of_stock_kernel(disk: &Path) -> Option<Table> {
    let kernel = oldiron_guest::p32w::kernel().ok()?;
    let mut text = vec![0; kernel.text.len()];
    File::open(disk)
        .ok()?
        .read_exact_at(&mut text, KERNEL_OFFSET)
        .ok()?;
    (text == kernel.text).then(|| Table::of_executable(&kernel))
}

impl Symbols {
    pub fn new(options: &Options, boot_disk: Option<&Path>) -> anyhow::Result<Self> {
        let (mut supervisor, mut given) = (Vec::new(), HashMap::new());
        for path in &options.symbols {
            let table = Table::read(path).with_context(|| path.display().to_string())?;
            if table.is_user_program {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let name = name.strip_suffix(".map").unwrap_or(&name);
                given.insert(name.into(), Arc::new(Program::new(name, table.symbols)));
            } else {
                supervisor.extend(table.symbols);
            }
        }
        let stock = boot_disk.and_then(of_stock_kernel);
        supervisor.extend(stock.into_iter().flat_map(|table| table.symbols));
        if options.rom.is_none() {
            let labels = MONITOR_LABELS.iter();
            supervisor.extend(labels.map(|&(name, at)| symbol(&format!("rom.{name}"), at, true)));
        }
        Ok(Self {
            supervisor: Arc::new(Program::new("supervisor", supervisor)),
            given,
            found: HashMap::new(),
            boot_disk: boot_disk.map(Into::into),
        })
    }

    pub fn supervisor(&self) -> Arc<Program> {
        self.supervisor.clone()
    }

    /// `name` is what the kernel calls a process, and `path` what it gave to `execve`.
    pub fn user(&mut self, name: Option<String>, path: Option<&[u8]>) -> Arc<Program> {
        let last = path.and_then(|path| path.rsplit(|&byte| byte == b'/').next());
        let name = name.or(last.map(|last| String::from_utf8_lossy(last).into()));
        let name = name.unwrap_or("user".into());
        if let Some(program) = self.given.get(&name) {
            return program.clone();
        }
        let look_up = |path: &Vec<u8>| {
            let bytes = (self.boot_disk.as_ref()).and_then(|disk| read_file(disk, path));
            let executable = bytes
                .as_ref()
                .and_then(|bytes| Executable::parse(bytes).ok());
            let symbols = executable.map(|found| Table::of_executable(&found).symbols);
            Arc::new(Program::new(&name, symbols.unwrap_or_default()))
        };
        let path = path.unwrap_or(name.as_bytes());
        self.found
            .entry(path.into())
            .or_insert_with_key(look_up)
            .clone()
    }
}
