//! Fetching one file of the catalogue. Only a whole file with the right checksum is ever saved.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use oldiron_toolkit::draft::Draft;

use crate::say;
use crate::table::Download;

/// A transfer may take any time, but not be silent for longer than this.
const PATIENCE: Duration = Duration::from_secs(30);
const BAR: &str = "{msg:18} [{bar:30}] {bytes}/{total_bytes} {eta}";

fn receive(address: &str, pieces: &Sender<Vec<u8>>) -> Result<()> {
    let mut body = ureq::get(address).call()?.into_body().into_reader();
    loop {
        let mut piece = vec![0; 64 << 10];
        let count = body.read(&mut piece).context("the connection was cut")?;
        if count == 0 {
            return Ok(());
        }
        piece.truncate(count);
        pieces.send(piece)?;
    }
}

fn transfer(address: &str, file: &Download, bar: &ProgressBar) -> Result<Vec<u8>> {
    let (sender, pieces) = mpsc::channel();
    let address = address.to_owned();
    let worker = std::thread::spawn(move || receive(&address, &sender));
    let mut data = Vec::new();
    loop {
        match pieces.recv_timeout(PATIENCE) {
            Ok(piece) => data.extend(piece),
            Err(RecvTimeoutError::Timeout) => bail!("no answer for {} s", PATIENCE.as_secs()),
            Err(RecvTimeoutError::Disconnected) => break,
        }
        ensure!(
            data.len() as u64 <= 2 * file.size,
            "the server sends far too much"
        );
        bar.set_position(data.len() as u64);
    }
    worker
        .join()
        .unwrap_or_else(|_| bail!("the transfer failed"))?;
    let (found, expected) = (file.checksum.of(&data), file.checksum.expected());
    ensure!(
        found == expected,
        "wrong checksum: expected {expected} ({} bytes), got {found} ({} bytes)",
        file.size,
        data.len()
    );
    Ok(data)
}

fn save(data: &[u8], directory: &Path, path: &Path) -> io::Result<()> {
    fs::create_dir_all(directory)?;
    let draft = Draft::new(path, 0o666)?;
    draft.file().write_all(data)?;
    draft.install()
}

/// Whether the server said that it has no such file.
pub fn is_absent(error: &anyhow::Error) -> bool {
    matches!(
        error.downcast_ref(),
        Some(ureq::Error::StatusCode(404 | 410))
    )
}

/// The path of a good copy in `directory`, downloaded unless it is already there.
pub fn fetch(file: &Download, mirror: Option<&str>, directory: &Path) -> Result<PathBuf> {
    let path = directory.join(file.name);
    if fs::read(&path).is_ok_and(|data| file.checksum.fits(&data)) {
        return Ok(path);
    }
    let address = file.address(mirror);
    say(format_args!("Downloading {address}"));
    let style = ProgressStyle::with_template(BAR)?.progress_chars("=> ");
    let bar = ProgressBar::new(file.size).with_style(style);
    bar.set_message(file.name);
    let data = transfer(&address, file, &bar);
    // A bar that stayed would leave the cursor at its end.
    bar.finish_and_clear();
    let data = data.with_context(|| format!("cannot download {address}"))?;
    save(&data, directory, &path).with_context(|| format!("cannot save {}", path.display()))?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use rstest::rstest;

    use super::*;
    use crate::table::Checksum;

    const FILE: Download = Download {
        directory: "",
        name: "tape",
        size: 6,
        checksum: Checksum::GitBlob("ce013625030ba8dba906f756967f9e9ca394464a"),
    };
    const GOOD: &str = "200 OK\r\nContent-Length: 6\r\n\r\nhello\n";
    const MOVED: &str =
        "302 Found\r\nLocation: /other\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";

    /// A loopback server that gives each answer on a connection of its own.
    fn mirror(answers: &'static [&'static str]) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}/", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for answer in answers {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                lines.take_while(|line| !line.is_empty()).for_each(drop);
                write!(stream, "HTTP/1.1 {answer}").unwrap();
            }
        });
        address
    }

    #[rstest]
    #[case::direct(&[GOOD])]
    #[case::redirected(&[MOVED, GOOD])]
    #[case::chunked(&["200 OK\r\nTransfer-Encoding: chunked\r\n\r\n6\r\nhello\n\r\n0\r\n\r\n"])]
    fn a_good_file_replaces_a_bad_one_and_is_fetched_once(#[case] answers: &'static [&str]) {
        let (cache, mirror) = (tempfile::tempdir().unwrap(), mirror(answers));
        fs::write(cache.path().join(FILE.name), "stale").unwrap();
        for _ in 0..2 {
            let path = fetch(&FILE, Some(&mirror), cache.path()).unwrap();
            assert_eq!(fs::read(path).unwrap(), b"hello\n");
        }
    }

    #[rstest]
    #[case::corrupt(&["200 OK\r\nContent-Length: 6\r\n\r\njello\n"], "wrong checksum")]
    #[case::cut(&["200 OK\r\nContent-Length: 6\r\n\r\nhel"], "the connection was cut")]
    #[case::cut_unannounced(&["200 OK\r\nConnection: close\r\n\r\nhel"], "(3 bytes)")]
    #[case::absent(&["404 Not Found\r\nContent-Length: 0\r\n\r\n"], "404")]
    #[case::endless(&["200 OK\r\nContent-Length: 999\r\n\r\nhello hello hello"], "far too much")]
    #[case::circular(&[MOVED; 20], "redirect")]
    fn a_bad_transfer_saves_nothing(#[case] answers: &'static [&str], #[case] cause: &str) {
        let (cache, mirror) = (tempfile::tempdir().unwrap(), mirror(answers));
        let error = format!(
            "{:#}",
            fetch(&FILE, Some(&mirror), cache.path()).unwrap_err()
        );
        assert!(error.contains(cause) && error.contains(&mirror), "{error}");
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
    }
}
