//! Names for addresses: the monitor's, the stock kernel's, and those of a.outs and maps.
use super::Options;
use anyhow::{Context, ensure};
use oldiron_debugger::{Program, Space, Symbol};
use oldiron_p32w_board::MONITOR_LABELS;
use oldiron_p32w_tools::{Executable, TEXT_ADDRESS};
use std::{collections::HashMap, fs::File, io::Read, ops::Range, path::Path, sync::Arc};

/// Far more than the machine's memory holds.
const LARGEST_FILE: u64 = 256 << 20;

pub struct Symbols {
    supervisor: Arc<Program>,
    /// User programs, by name.
    given: HashMap<String, Arc<Program>>,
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
    fn of_executable(bytes: &[u8]) -> anyhow::Result<Self> {
        let executable = Executable::parse(bytes)?;
        let symbols = executable.symbols.iter().filter_map(|found| {
            let letter = found.letter.to_ascii_uppercase();
            (letter != b'A').then(|| symbol(&found.name, found.address, letter == b'T'))
        });
        let text = TEXT_ADDRESS as usize..TEXT_ADDRESS as usize + executable.text.len();
        Ok(Self {
            symbols: symbols.collect(),
            is_user_program: text.contains(&(executable.entry as usize)),
        })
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
        let mut bytes = Vec::new();
        File::open(path)?
            .take(LARGEST_FILE)
            .read_to_end(&mut bytes)?;
        let table = match Executable::is(&bytes) {
            true => Self::of_executable(&bytes)?,
            false => Self::of_map(&String::from_utf8_lossy(&bytes))?,
        };
        ensure!(!table.symbols.is_empty(), "it has no symbols");
        Ok(table)
    }
}

impl Symbols {
    pub fn new(options: &Options) -> anyhow::Result<Self> {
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
        if options.rom.is_none() {
            let labels = MONITOR_LABELS.iter();
            supervisor.extend(labels.map(|&(name, at)| symbol(&format!("rom.{name}"), at, true)));
        }
        Ok(Self {
            supervisor: Arc::new(Program::new("supervisor", supervisor)),
            given,
        })
    }

    pub fn supervisor(&self) -> Arc<Program> {
        self.supervisor.clone()
    }

    /// `name` is what the kernel calls a process, and `path` what it gave to `execve`.
    pub fn user(&mut self, name: Option<String>, path: Option<&[u8]>) -> Arc<Program> {
        let last = path.and_then(|path| path.rsplit(|&byte| byte == b'/').next());
        let name = name.or(last.map(|last| String::from_utf8_lossy(last).into()));
        let program = self.given.entry(name.unwrap_or("user".into()));
        let stripped = |name: &String| Arc::new(Program::new(name, Vec::new()));
        program.or_insert_with_key(stripped).clone()
    }
}
