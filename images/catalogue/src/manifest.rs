//! The record of what was installed, by which the user's own files are told from ours.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use oldiron_toolkit::draft::Draft;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const VERSION: u32 = 1;

/// By path, with bytes other than printable ASCII escaped.
pub type Fingerprints = BTreeMap<String, String>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    pub files: Fingerprints,
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            version: VERSION,
            files: Fingerprints::new(),
        }
    }
}

pub fn digest_of(mut input: impl io::Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut input, &mut hasher)?;
    Ok(format!("{:.32x}", hasher.finalize()))
}

fn fingerprint(path: &Path, key: &str, all: &mut Fingerprints) -> Result<()> {
    let mut describe = || -> Result<String> {
        let kind = path.symlink_metadata()?.file_type();
        Ok(if kind.is_dir() {
            for entry in fs::read_dir(path)? {
                let name = entry?.file_name();
                let key = format!("{key}/{}", name.as_bytes().escape_ascii());
                fingerprint(&path.join(name), &key, all)?;
            }
            "directory".into()
        } else if kind.is_symlink() {
            let target = fs::read_link(path)?;
            format!("link {}", target.as_os_str().as_bytes().escape_ascii())
        } else if kind.is_file() {
            File::open(path)
                .and_then(digest_of)
                .unwrap_or_else(|_| "unreadable".into())
        } else {
            "special".into()
        })
    };
    let description = describe()?;
    all.insert(key.into(), description);
    Ok(())
}

/// Of `path` and all below it, which in the root is at `inner`.
pub fn fingerprints(path: &Path, inner: &[u8]) -> Result<Fingerprints> {
    let mut all = Fingerprints::new();
    let result = fingerprint(path, &inner.escape_ascii().to_string(), &mut all);
    result.with_context(|| format!("cannot read all of {}", path.display()))?;
    Ok(all)
}

impl Manifest {
    pub fn path(root: &Path) -> PathBuf {
        root.with_extension("manifest.json")
    }

    /// A root that we did not install has an empty one: all its files are the user's.
    pub fn load(root: &Path) -> Result<Self> {
        let path = Self::path(root);
        let load = || {
            let manifest: Self = match fs::read(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Self::default(),
                text => serde_json::from_slice(&text?)?,
            };
            ensure!(
                manifest.version == VERSION,
                "only version {VERSION} is known"
            );
            Ok(manifest)
        };
        load().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn save(&self, root: &Path) -> Result<()> {
        let draft = Draft::new(&Self::path(root), 0o666)?;
        draft.file().write_all(&serde_json::to_vec(self)?)?;
        Ok(draft.install()?)
    }

    /// Whether these files are as they were installed.
    pub fn has_all(&self, files: &Fingerprints) -> bool {
        (files.iter()).all(|(path, print)| self.files.get(path) == Some(print))
    }

    /// The files that have been added or changed since.
    pub fn strangers(&self, root: &Path) -> Result<Vec<String>> {
        let mut now = fingerprints(root, b"")?;
        let is_plain_top = |path: &str, print: &str| path.is_empty() && print == "directory";
        now.retain(|path, print| self.files.get(path) != Some(print) && !is_plain_top(path, print));
        let shown = |path: String| if path.is_empty() { "/".into() } else { path };
        Ok(now.into_keys().map(shown).collect())
    }
}
