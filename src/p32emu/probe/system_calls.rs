//! P32W Unix's system calls and errors, as a trace shows them.
use super::process::Identity;
use oldiron_p32w::{Cpu, Registers};

pub const EXIT: u32 = 1;
pub const WAIT: u32 = 7;
pub const EXECVE: u32 = 11;
pub const SIGRETURN: u32 = 66;

/// How much of a string or of a list is shown.
const LONGEST_PATH: usize = 256;
const LONGEST_DATA: usize = 32;
const LONGEST_LIST: u32 = 16;

/// The number, the name, and a letter for each argument: `d` decimal, `o` octal, `x` hexadecimal,
/// `s` a string, `v` a list of strings, and `w` or `r` the data that is written or has been read.
pub const CALLS: &[(u32, &str, &str)] = &[
    (EXIT, "exit", "d"),
    (2, "fork", ""),
    (3, "read", "drd"),
    (4, "write", "dwd"),
    (5, "open", "soo"),
    (6, "close", "d"),
    (WAIT, "wait", "x"),
    (8, "creat", "so"),
    (9, "link", "ss"),
    (10, "unlink", "s"),
    (EXECVE, "execve", "svx"),
    (12, "chdir", "s"),
    (13, "time", "x"),
    (14, "mknod", "sox"),
    (15, "chmod", "so"),
    (16, "chown", "sdd"),
    (17, "sbrk", "d"),
    (18, "stat", "sx"),
    (19, "lseek", "ddd"),
    (20, "getpid", ""),
    (21, "mount", "ssd"),
    (22, "umount", "s"),
    (23, "setuid", "d"),
    (24, "getuid", ""),
    (25, "stime", "x"),
    (26, "ptrace", "ddxx"),
    (27, "alarm", "d"),
    (28, "fstat", "dx"),
    (29, "pause", ""),
    (30, "utime", "sx"),
    (33, "access", "sd"),
    (34, "nice", "d"),
    (36, "sync", ""),
    (37, "kill", "dd"),
    (39, "getppid", ""),
    (41, "dup", "d"),
    (42, "pipe", "x"),
    (43, "times", "x"),
    (46, "setgid", "d"),
    (47, "getgid", ""),
    (48, "signal", "dxx"),
    (49, "geteuid", ""),
    (50, "getegid", ""),
    (54, "ioctl", "ddx"),
    (60, "umask", "o"),
    (61, "mkdir", "so"),
    (62, "rmdir", "s"),
    (63, "rename", "ss"),
    (64, "dup2", "dd"),
    (65, "uname", "x"),
    (SIGRETURN, "sigreturn", ""),
    (70, "reboot", "x"),
    (71, "pinfo", "dxd"),
    (72, "setsid", ""),
    (73, "sysinfo", "xd"),
    (74, "ustat", "xx"),
    (92, "fcntl", "ddd"),
    (93, "select", "xxxx"),
];

/// From 1 up.
const ERRORS: &str = "EPERM ENOENT ESRCH EINTR EIO ENXIO E2BIG ENOEXEC EBADF ECHILD EAGAIN ENOMEM \
    EACCES EFAULT ENOTBLK EBUSY EEXIST EXDEV ENODEV ENOTDIR EISDIR EINVAL ENFILE EMFILE ENOTTY \
    ETXTBSY EFBIG ENOSPC ESPIPE EROFS EMLINK EPIPE EDOM ERANGE 35 ENAMETOOLONG 37 ENOSYS ENOTEMPTY";

fn row(number: u32) -> Option<(&'static str, &'static str)> {
    let (_, name, arguments) = CALLS.iter().find(|row| row.0 == number)?;
    Some((name, arguments))
}

pub fn name(number: u32) -> Option<&'static str> {
    Some(row(number)?.0)
}

pub fn show_result(result: u32) -> String {
    match result.wrapping_neg() {
        error @ 1..4096 => match ERRORS.split(' ').nth(error as usize - 1) {
            Some(name) => format!("-1 {name}"),
            None => format!("-1 errno {error}"),
        },
        _ => (result as i32).to_string(),
    }
}

/// A call that a process has made.
#[derive(Clone, Copy)]
pub struct Call {
    pub number: u32,
    pub arguments: [u32; 4],
    /// Where it comes back to, unless it is diverted.
    pub resumes_at: u32,
}

impl Call {
    /// `pc` is the address of the `syscall`.
    pub fn new(registers: &Registers, pc: u32) -> Self {
        let [_, number, a, b, c, d, ..] = registers.general;
        Self {
            number,
            arguments: [a, b, c, d],
            resumes_at: pc.wrapping_add(4),
        }
    }

    /// Whether the registers with which the process goes on are those of a new program.
    pub fn has_replaced_program(&self, after: &Registers) -> bool {
        self.number == EXECVE && after.general[1] == 0
    }

    /// Whether it has more to show once it is over.
    pub fn fills_a_buffer(&self) -> bool {
        row(self.number).is_some_and(|(_, arguments)| arguments.contains('r'))
    }

    pub fn show(&self, cpu: &Cpu, process: &Identity, result: Option<u32>) -> String {
        let unknown = format!("syscall_{}", self.number);
        let (name, kinds) = row(self.number).unwrap_or((&unknown, "xxxx"));
        let read = result.filter(|&count| count <= self.arguments[2]);
        let show = |(kind, value): (char, u32)| {
            let shown = match kind {
                'd' => Some((value as i32).to_string()),
                'o' if value > 0 => Some(format!("0{value:o}")),
                's' => string(cpu, process, value),
                'v' => list(cpu, process, value),
                'w' => data(cpu, process, value, self.arguments[2]),
                'r' => read.and_then(|count| data(cpu, process, value, count)),
                _ => None,
            };
            shown.unwrap_or_else(|| hexadecimal(value))
        };
        let arguments: Vec<_> = kinds.chars().zip(self.arguments).map(show).collect();
        format!("{name}({})", arguments.join(", "))
    }
}

pub fn hexadecimal(value: u32) -> String {
    match value {
        0 => "0".into(),
        _ => format!("{value:#x}"),
    }
}

fn quoted(bytes: &[u8], is_whole: bool) -> String {
    let more = if is_whole { "" } else { "..." };
    format!("\"{}\"{more}", bytes.escape_ascii())
}

fn string(cpu: &Cpu, process: &Identity, address: u32) -> Option<String> {
    process.physical(cpu, address)?;
    let text = process.bytes(cpu, address).take_while(|&byte| byte != 0);
    let bytes: Vec<_> = text.take(LONGEST_PATH).collect();
    Some(quoted(&bytes, bytes.len() < LONGEST_PATH))
}

fn data(cpu: &Cpu, process: &Identity, address: u32, length: u32) -> Option<String> {
    process.physical(cpu, address)?;
    let shown = LONGEST_DATA.min(length as usize);
    let bytes: Vec<_> = process.bytes(cpu, address).take(shown).collect();
    Some(quoted(&bytes, bytes.len() == length as usize))
}

fn list(cpu: &Cpu, process: &Identity, address: u32) -> Option<String> {
    let mut items = Vec::new();
    for index in 0..=LONGEST_LIST {
        items.push(match process.word(cpu, address.wrapping_add(4 * index))? {
            0 => break,
            _ if index == LONGEST_LIST => "...".into(),
            item => string(cpu, process, item).unwrap_or_else(|| hexadecimal(item)),
        });
    }
    Some(format!("[{}]", items.join(", ")))
}
