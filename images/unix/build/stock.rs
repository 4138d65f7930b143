//! Turns `stock.txt`, and the files that it need not list, into one system's table of entries.
use crate::sources::{self, Command, Program, files_under};
use anyhow::{Context, Result, bail};
use std::{
    collections::BTreeMap,
    fmt::Write,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

const TABLE: &str = "stock.txt";
/// Directories of sources that are installed as they are, and where.
const COPIED: [(&str, &str); 2] = [("etc", "/etc"), ("man", "/usr/man")];

#[derive(Hash)]
struct Row {
    kind: String,
    is_ours: bool,
    path: String,
    /// The mode, the user and the group.
    status: [String; 3],
    detail: String,
}

impl Row {
    fn parse(line: &str, ours: &str) -> Result<Self> {
        let columns: Vec<_> = line.split_whitespace().collect();
        let [kind, system, path, mode, user, group, ref detail @ ..] = columns[..] else {
            bail!("{TABLE}: too few columns in: {line}");
        };
        Ok(Row {
            kind: kind.into(),
            is_ours: system == "all" || system == ours,
            path: path.into(),
            status: [mode, user, group].map(|column| column.replace('-', "0")),
            detail: detail.concat(),
        })
    }

    fn usual(kind: &str, path: String, mode: &str, detail: String) -> Self {
        Row {
            kind: kind.into(),
            is_ours: true,
            path,
            status: [mode, "0", "0"].map(String::from),
            detail,
        }
    }

    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    fn places(&self, command: &str) -> bool {
        self.kind == "x" && self.name() == command
    }

    /// Each path, with the Rust for its `Content`.
    fn devices(&self) -> Result<Vec<(String, String)>> {
        let (major, first) = self.detail.split_once(',').context("no major,minor")?;
        let first: u8 = first.parse()?;
        let variant = if self.kind == "b" {
            "Block"
        } else {
            "Character"
        };
        let device = |n: u8| format!("{variant}({major}, {})", first + n);
        Ok(match self.path.split_once("{0-") {
            Some((stem, last)) => (0..=last.trim_end_matches('}').parse()?)
                .map(|n| (format!("{stem}{n}"), device(n)))
                .collect(),
            None => vec![(self.path.clone(), device(0))],
        })
    }
}

pub struct Stock {
    system: &'static str,
    rows: Vec<Row>,
}

impl Stock {
    pub fn read(system: &'static str) -> Result<Self> {
        println!("cargo::rerun-if-changed={TABLE}");
        let text = fs::read_to_string(TABLE)?;
        let lines = text
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        let mut rows = lines
            .map(|line| Row::parse(line, system))
            .collect::<Result<Vec<_>>>()?;
        for (directory, place) in COPIED {
            for file in files_under(directory)? {
                let source = file.to_string_lossy().into_owned();
                let path = source.replacen(directory, place, 1);
                let is_listed = |row: &&mut Row| row.path == path && row.detail.is_empty();
                for row in rows.iter_mut().filter(is_listed) {
                    row.detail.clone_from(&source);
                }
                if !rows.iter().any(|row| row.detail == source) {
                    rows.push(Row::usual("f", path, "644", source));
                }
            }
        }
        Ok(Stock { system, rows })
    }

    /// Those that this system has.
    pub fn commands(&self) -> Result<Vec<Command>> {
        let mut commands = sources::commands()?;
        commands.retain(|command| {
            let mut rows = self
                .rows
                .iter()
                .filter(|row| row.places(&command.name))
                .peekable();
            rows.peek().is_none() || rows.any(|row| row.is_ours)
        });
        Ok(commands)
    }

    /// Of everything that goes into the system.
    pub fn digest(&self, programs: &[Program]) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        for row in self.rows.iter().filter(|row| row.is_ours) {
            row.hash(&mut hasher);
            if row.kind == "f" && !row.detail.is_empty() {
                fs::read(&row.detail)?.hash(&mut hasher);
            }
        }
        for Program { name, bytes } in programs {
            (name, bytes).hash(&mut hasher);
        }
        Ok(format!("{:016x}", hasher.finish()))
    }

    /// Writes `SYSTEM.rs`, a slice in which a directory precedes what is in it, and a link follows
    /// its file.
    pub fn write(&self, programs: &[Program], out: &Path) -> Result<()> {
        let unlisted = programs
            .iter()
            .filter(|program| !self.rows.iter().any(|row| row.places(&program.name)));
        let usual: Vec<_> = unlisted
            .map(|program| Row::usual("x", format!("/bin/{}", program.name), "755", String::new()))
            .collect();
        let mut entries = BTreeMap::new();
        for row in self.rows.iter().chain(&usual).filter(|row| row.is_ours) {
            let contents = self.contents(row, programs, out);
            for (path, content) in contents.with_context(|| format!("{TABLE}: {}", row.path))? {
                let key = (row.kind == "l", path);
                if entries.insert(key, (&row.status, content)).is_some() {
                    bail!("{TABLE}: there are two of {}", row.path);
                }
            }
        }
        let mut table = String::new();
        for ((_, path), ([mode, uid, gid], content)) in entries {
            writeln!(
                table,
                "Entry {{ path: {path:?}, mode: 0o{mode}, uid: {uid}, gid: {gid}, content: Content::{content} }},"
            )?;
        }
        let file = out.join(self.system).with_extension("rs");
        Ok(fs::write(file, format!("&[{table}]"))?)
    }

    /// Each path that a row stands for, with the Rust for its `Content`.
    fn contents(
        &self,
        row: &Row,
        programs: &[Program],
        out: &Path,
    ) -> Result<Vec<(String, String)>> {
        let included = |file: &Path| format!("File(include_bytes!({file:?}))");
        let content = match row.kind.as_str() {
            "b" | "c" => return row.devices(),
            "d" => "Directory".into(),
            "l" => format!("Link({:?})", row.detail),
            "f" if row.detail.is_empty() => "File(&[])".into(),
            "f" => included(&Path::new(&row.detail).canonicalize()?),
            "x" => {
                let program = programs.iter().find(|program| row.places(&program.name));
                let program = program.context("there is no such command")?;
                let file = out.join(format!("{}-{}", self.system, program.name));
                fs::write(&file, &program.bytes)?;
                included(&file)
            }
            other => bail!("no kind is `{other}`"),
        };
        Ok(vec![(row.path.clone(), content)])
    }
}
