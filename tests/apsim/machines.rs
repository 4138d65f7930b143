//! Runs one shell command on either of the systems that our own commands make up.
use crate::guest::{Guest, run};
use oldiron_guest::{Content, Entry, p32w};
use std::{
    fs::{self, File},
    process::{Command, Stdio},
};

#[derive(Clone, Copy, Debug)]
pub enum Machine {
    Pdp11,
    P32w,
}

impl Machine {
    /// The command starts among the files of the guest's working directory. Returns its output.
    pub fn run(self, files: &Guest, command: &str) -> Vec<u8> {
        match self {
            Self::Pdp11 => {
                let script = format!("({command}) >report");
                files.run(&["sh", "-c", &script]).output();
                fs::read(files.path("report")).unwrap()
            }
            Self::P32w => run_on_p32w(files, command),
        }
    }
}

/// Runs the same kind of command on the host, whose own commands come before any that were added.
pub fn on_host(files: &Guest, command: &str) -> Vec<u8> {
    let mut shell = Command::new("/bin/sh");
    oldiron_terminal::heed_signals(&mut shell);
    let path = format!(
        "/bin:/usr/bin:{}",
        std::env::var("PATH").unwrap_or_default()
    );
    shell.env_clear().env("PATH", path).env("LC_ALL", "C");
    let output = shell
        .current_dir(files.path(""))
        .args(["-c", command])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

const GUEST_UID: u16 = 200;
const GUEST_GID: u16 = 20;

fn run_on_p32w(files: &Guest, command: &str) -> Vec<u8> {
    let top = files.path("");
    let walk = walkdir::WalkDir::new(&top).min_depth(1).into_iter();
    let contents = Vec::from_iter(walk.map(Result::unwrap).map(|file| {
        let name = file.path().strip_prefix(&top).unwrap().display();
        (format!("/usr/guest/{name}"), fs::read(file.path()).ok())
    }));
    let entries = Vec::from_iter(contents.iter().map(|(path, bytes)| Entry {
        path,
        mode: 0o755,
        uid: GUEST_UID,
        gid: GUEST_GID,
        content: bytes.as_deref().map_or(Content::Directory, Content::File),
    }));
    let (card, keys) = (files.path("../card.img"), files.path("../keys"));
    let image = File::create_new(&card).unwrap();
    p32w::write_card(&image, 16, 0, p32w::FILES.iter().chain(&entries)).unwrap();
    fs::write(&keys, format!("guest\n({command}) >/tmp/report\n")).unwrap();

    let mut emulator = Command::new(env!("CARGO_BIN_EXE_p32emu"));
    emulator.env("XDG_CACHE_HOME", files.path("../cache"));
    emulator.stdin(File::open(keys).unwrap());
    let session = run(emulator.arg("-d").arg(&card).stdout(Stdio::piped()));
    assert_eq!(session.status, 0, "{session:?}");
    let mut reader = Command::new(env!("CARGO_BIN_EXE_p32fs"));
    let report = reader.arg("cat").arg(&card).arg("/tmp/report").output();
    report.unwrap().stdout
}
