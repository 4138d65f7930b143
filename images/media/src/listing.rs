//! `ls`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::{Duration, SystemTime};

use oldiron_hostfs::Kind;

use crate::{NodeId, Status, Tree, shown};

/// Each kind's letter in a listing, and its name in a message.
const KINDS: [(Kind, char, &str); 7] = [
    (Kind::Regular, '-', "plain file"),
    (Kind::Directory, 'd', "directory"),
    (Kind::Symlink, 'l', "symbolic link"),
    (Kind::Character, 'c', "character device"),
    (Kind::Block, 'b', "block device"),
    (Kind::Fifo, 'p', "named pipe"),
    (Kind::Socket, 's', "socket"),
];

fn kind_row(kind: Kind) -> (Kind, char, &'static str) {
    *KINDS.iter().find(|row| row.0 == kind).unwrap_or(&KINDS[0])
}

pub fn kind_name(kind: Kind) -> &'static str {
    kind_row(kind).2
}

pub(crate) fn mode_text(status: &Status) -> String {
    let mut text = String::from(kind_row(status.kind).1);
    for (shift, special, letters) in [
        (6, 0o4000, b"-xSs"),
        (3, 0o2000, b"-xSs"),
        (0, 0o1000, b"-xTt"),
    ] {
        let bits = status.mode >> shift;
        text.push(if bits & 4 == 0 { '-' } else { 'r' });
        text.push(if bits & 2 == 0 { '-' } else { 'w' });
        let index = usize::from(bits & 1) + 2 * usize::from(status.mode & special != 0);
        text.push(letters[index].into());
    }
    text
}

/// In UTC, to the minute.
fn date_text(time: Option<i64>) -> String {
    let Some(seconds) = time.and_then(|time| u32::try_from(time).ok()) else {
        return "-".into();
    };
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.into());
    humantime::format_rfc3339_seconds(time).to_string()[..16].replace('T', " ")
}

/// The names in the medium's own `/etc/passwd` or `/etc/group`; the first for a number wins.
fn names(tree: &Tree, file: &[u8]) -> HashMap<u16, String> {
    let text = tree.get(file).map(|id| tree[id].head(1 << 20));
    let text = text.unwrap_or_default();
    let lines = text.rsplit(|&byte| byte == b'\n');
    let row = |line: &[u8]| {
        let mut fields = line.split(|&byte| byte == b':');
        let name = fields
            .next()
            .filter(|name| (1..=32).contains(&name.len()))?;
        Some((
            str::from_utf8(fields.nth(1)?).ok()?.parse().ok()?,
            shown(name),
        ))
    };
    lines.filter_map(row).collect()
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Style {
    /// Show mode, links, owner, group, size and date (UTC)
    #[arg(short)]
    pub long: bool,
    /// As -l, with numbers instead of the names in the medium's /etc/passwd and /etc/group
    #[arg(short)]
    pub numeric: bool,
    /// Show inode numbers
    #[arg(short)]
    pub inodes: bool,
}

pub struct Lister<'a> {
    tree: &'a Tree,
    style: Style,
    users: HashMap<u16, String>,
    groups: HashMap<u16, String>,
    links: Box<dyn Fn(NodeId) -> u32>,
}

impl<'a> Lister<'a> {
    pub fn new(tree: &'a Tree, style: Style) -> Self {
        let table = |file| {
            if style.numeric {
                HashMap::new()
            } else {
                names(tree, file)
            }
        };
        Self {
            tree,
            style,
            users: table(b"etc/passwd"),
            groups: table(b"etc/group"),
            links: Box::new(tree.link_counter()),
        }
    }

    /// The columns before the name, each with whether it is aligned to the right.
    fn columns(&self, id: NodeId) -> Vec<(String, bool)> {
        let status = &self.tree[id].status;
        let name = |names: &HashMap<u16, String>, id| match names.get(&id) {
            Some(name) => name.clone(),
            None => id.to_string(),
        };
        let size = match status.is_device() {
            true => format!("{}, {}", status.device.major, status.device.minor),
            false => status.size.to_string(),
        };
        let mut columns =
            Vec::from_iter(self.style.inodes.then(|| (status.inode.to_string(), true)));
        if self.style.long || self.style.numeric {
            columns.extend([
                (mode_text(status), false),
                ((self.links)(id).to_string(), true),
                (name(&self.users, status.uid), false),
                (name(&self.groups, status.gid), false),
                (size, true),
                (date_text(status.modified), false),
            ]);
        }
        columns
    }

    /// One line for each file, under the name given.
    pub fn write(&self, files: &[(Vec<u8>, NodeId)], output: &mut impl Write) -> io::Result<()> {
        let mut widths = [0; 7];
        for &(_, id) in files {
            for (width, (text, _)) in widths.iter_mut().zip(self.columns(id)) {
                *width = text.len().max(*width);
            }
        }
        for (name, id) in files {
            for (width, column) in widths.into_iter().zip(self.columns(*id)) {
                match column {
                    (text, true) => write!(output, "{text:>width$} ")?,
                    (text, false) => write!(output, "{text:<width$} ")?,
                }
            }
            write!(output, "{}", shown(name))?;
            let node = &self.tree[*id];
            if (self.style.long || self.style.numeric) && node.status.kind == Kind::Symlink {
                write!(output, " -> {}", shown(&node.target()))?;
            }
            writeln!(output)?;
        }
        Ok(())
    }
}
