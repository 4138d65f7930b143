//! Naming the cause when old programs will trip over a file, or pass over a failure, in silence.
use super::FileIndex;
use crate::{kernel::Kernel, process::Pid};

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// Programs that take what they read for source text. To any other, CR may be data.
const SOURCE_READERS: [&str; 15] = [
    "sh", "csh", "tcsh", "make", "cpp", "cc", "c0", "as", "yacc", "lex", "m4", "ratfor",
    "f77pass1", "pi", "bc",
];
/// A read from before here takes in the first line, or the first after a `#!` line.
const START: u64 = 64;

impl Kernel {
    /// Looks over what `pid` has just read from `offset` in a stored file.
    pub(super) fn inspect_source(&mut self, pid: Pid, index: FileIndex, offset: u64, text: &[u8]) {
        let is_reader = || SOURCE_READERS.contains(&&*self.processes[pid].image.name);
        if offset >= START || !self.warns_of_line_ends || !is_reader() {
            return;
        }
        let mut lines = text.split_inclusive(|&byte| byte == b'\n').take(2);
        let flaw = if lines.any(|line| line.ends_with(b"\r\n")) && !text.contains(&0) {
            "has CR LF line endings, and old programs take the CR for text; save it with LF alone"
        } else if offset == 0 && text.starts_with(BYTE_ORDER_MARK) {
            "starts with a byte order mark, which old programs take for text; save it without one"
        } else {
            return;
        };
        if let Ok(node) = self.files[index].node() {
            let path = self.filesystem.path_of_file(&node);
            self.report_once(pid, &format!("{} {flaw}", String::from_utf8_lossy(&path)));
        }
    }

    /// Few programs of the time looked at what `write` returned.
    pub(super) fn note_full_disk(&mut self, pid: Pid) {
        self.has_lost_output = true;
        self.report_once(pid, "output was lost: the host's disk is full");
    }
}
