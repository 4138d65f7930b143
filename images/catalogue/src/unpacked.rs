//! `apsim --root MEDIUM`: the medium is unpacked once into the cache, and only ever read there.

use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use oldiron_hostfs::metadata_path;
use oldiron_media::{Medium, Selection};

use crate::Places;
use crate::assemble::{Layer, damage, layers, stack};
use crate::finish::finish;
use crate::manifest::digest_of;
use crate::seal::Seal;
use crate::store::Site;
use crate::table::SYSTEMS;

/// Changes when the same medium would be unpacked differently.
const CACHE: &str = "unpacked-1";

#[derive(Debug)]
pub struct Unpacked {
    /// The lower layer for an overlay.
    pub root: PathBuf,
    /// Where changes are kept. It belongs to these contents at this path: a copy of the medium
    /// starts afresh, and changes are never laid over files that they were not made to.
    pub overlay: PathBuf,
    /// What is damaged in the medium, a line each.
    pub problems: String,
}

/// The digest of a medium's contents, remembered for as long as the file is untouched.
fn digest(path: &Path, cache: &Path) -> Result<String> {
    let file = File::open(path)?;
    let status = file.metadata()?;
    let stamp = (
        status.dev(),
        status.ino(),
        status.len(),
        status.ctime(),
        status.ctime_nsec(),
    );
    let memo = cache.join(digest_of(format!("{stamp:?}").as_bytes())? + ".digest");
    if let Ok(known) = fs::read_link(&memo) {
        return Ok(known.to_string_lossy().into());
    }
    let digest = digest_of(io::BufReader::with_capacity(1 << 16, file))?;
    fs::create_dir_all(cache)
        .and_then(|()| symlink(&digest, memo))
        .ok();
    Ok(digest)
}

fn unpack(path: &Path, site: &Site, problems: &Path) -> Result<()> {
    let medium = Medium::open(path, &Selection::default())?;
    let pieces: Vec<_> = SYSTEMS.iter().flat_map(|system| system.pieces).collect();
    let layers = layers(&medium, &pieces);
    let mut tree = match layers.iter().any(Layer::is_root) {
        true => stack(layers),
        false => medium.tree(),
    };
    finish(&mut tree);
    site.replace(&tree, |_| {
        Ok(fs::write(problems, damage(&medium).problems.join("\n"))?)
    })
}

impl Unpacked {
    pub fn of(medium: &Path, places: &Places) -> Result<Self> {
        let (cache, name) = (places.cache.join(CACHE), medium.display());
        let real = medium.canonicalize().with_context(|| name.to_string())?;
        ensure!(
            real.is_file(),
            "{name} is neither a directory nor a regular file"
        );
        let digest = digest(&real, &cache).with_context(|| name.to_string())?;
        let root = cache.join(&digest);
        let problems = root.with_extension("problems");
        let seal = Seal {
            path: root.with_extension("seal"),
            covers: &[&root, &metadata_path(&root), &problems],
        };
        if !seal.is_whole() {
            let site = Site::claim(root.clone())?;
            if !seal.is_whole() {
                unpack(medium, &site, &problems)?;
                seal.make()
                    .with_context(|| seal.path.display().to_string())?;
            }
        }
        let identity = [real.as_os_str().as_bytes(), digest.as_bytes()].concat();
        let mut label = real.file_name().unwrap_or_default().to_owned();
        label.push(format!("-{:.12}", digest_of(&identity[..])?));
        Ok(Self {
            overlay: places.data.join("overlays").join(label),
            problems: fs::read_to_string(problems)?,
            root,
        })
    }
}
