//! The `apsim-root` command.

use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::{Args, Parser};
use oldiron_media::counted;
use oldiron_universe::{UNIVERSES, Universe};

use crate::assemble::{Layer, gather, stack};
use crate::download::{fetch, is_absent};
use crate::finish::{borrow_headers, finish};
use crate::store::Site;
use crate::table::{LICENCE_ADDRESS, Piece, System};
use crate::{Places, say};

/// Installs genuine UNIX systems for apsim to run
#[derive(Debug, Parser)]
#[command(name = "apsim-root", version)]
pub enum Verb {
    /// Install a system, or add what an installed one lacks
    Install(Install),
    /// Show what is installed, and what can be downloaded
    List,
    /// Print the directory of an installed root
    Path { universe: &'static Universe },
    /// Remove a root, unless it holds files that you added or changed
    Remove {
        universe: &'static Universe,
        /// Remove those too
        #[arg(short, long)]
        force: bool,
    },
}

#[derive(Debug, Args)]
pub struct Install {
    /// Such as v7 or bsd211; `list` shows them
    universe: &'static Universe,
    /// Use these tapes, disks or archives, or the catalogue's files in a directory, and download
    /// nothing
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Download from this directory of a web server instead
    #[arg(long, value_name = "URL", env = "APSIM_MIRROR")]
    mirror: Option<String>,
    /// Start afresh, discarding the installed root and any files of yours in it
    #[arg(short, long)]
    force: bool,
}

fn root_of(universe: &Universe, places: &Places) -> PathBuf {
    places.data.join("roots").join(universe.name)
}

/// The published pieces that a root does not have.
fn lacking(system: &'static System, root: &Path) -> Vec<&'static Piece> {
    let published = system.pieces.iter().filter(|piece| !piece.files.is_empty());
    published.filter(|p| !p.is_installed_in(root)).collect()
}

fn local_files(system: &System, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let (count, name) = (files.len(), path.display());
        files.extend(system.pieces.iter().filter_map(|piece| {
            let mut candidates = piece.files.iter().map(|file| path.join(file.name));
            candidates.find(|path| path.is_file())
        }));
        ensure!(
            files.len() > count,
            "{name} holds none of this system's media; a directory of its files needs no \
             installing: give it to `apsim --root`"
        );
    }
    Ok(files)
}

fn download(options: &Install, pieces: &[&Piece], places: &Places) -> Result<Vec<PathBuf>> {
    let (title, licence) = (options.universe.title, System::of(options.universe).licence);
    say(format_args!(
        "{title} is distributed under {licence}: see {LICENCE_ADDRESS}"
    ));
    let mirror = options.mirror.as_deref().filter(|url| !url.is_empty());
    let (cache, mut paths) = (places.cache.join("media"), Vec::new());
    let failure = |cause| {
        anyhow::anyhow!(
            "{cause:#}\nNothing was installed. Try again, name a --mirror, or get the files \
             another way and give them with --from"
        )
    };
    let mut absent = Vec::new();
    for &piece in pieces.iter().filter(|piece| !piece.files.is_empty()) {
        let mut attempts = piece.files.iter().map(|file| fetch(file, mirror, &cache));
        let first = attempts.next().expect("the piece has a file");
        let is_root = std::ptr::eq(piece, &System::of(options.universe).pieces[0]);
        match first.or_else(|cause| match is_absent(&cause) {
            true => attempts.find_map(Result::ok).ok_or(cause),
            false => Err(cause),
        }) {
            Ok(path) => paths.push(path),
            // A system runs with its root alone.
            Err(cause) if is_absent(&cause) && !is_root => absent.push(cause),
            Err(cause) => return Err(failure(cause)),
        }
    }
    if paths.is_empty() && !absent.is_empty() {
        return Err(failure(absent.remove(0)));
    }
    for cause in absent {
        say(format_args!("{cause:#}; going on without it"));
    }
    Ok(paths)
}

fn install(options: &Install, places: &Places, output: &mut impl Write) -> Result<()> {
    let (universe, system) = (options.universe, System::of(options.universe));
    let site = Site::claim(root_of(universe, places))?;
    let (is_fresh, root) = (options.force || !site.is_occupied(), site.root.display());
    let wanted = match is_fresh {
        true => system.pieces.iter().collect(),
        false => lacking(system, &site.root),
    };
    let files = if !options.from.is_empty() {
        local_files(system, &options.from)?
    } else if wanted.is_empty() {
        return Ok(writeln!(
            output,
            "{universe} is already installed in {root}; --force starts afresh"
        )?);
    } else if system.download_size().is_none() {
        bail!(
            "no copy of {} is published; give your own with --from",
            universe.title
        );
    } else {
        download(options, &wanted, places)?
    };
    let layers = gather(system, &files)?;
    if is_fresh && !layers.iter().any(Layer::is_root) {
        let names = system.pieces[0].files.iter().map(|file| file.name);
        let names: Vec<_> = names.chain(["any medium with /bin/sh"]).collect();
        bail!(
            "the root filesystem is needed too: add {}",
            names.join(" or ")
        );
    }
    let mut tree = stack(layers);
    finish(&mut tree);
    if is_fresh || !site.root.join("usr/include").exists() {
        borrow_headers(&mut tree);
    }
    if is_fresh {
        site.install(&tree)?;
        writeln!(output, "Installed {universe} in {root}")?;
    } else {
        let (added, kept) = site.add(&tree)?;
        writeln!(output, "Added {} to {root}", counted(added, "file"))?;
        if kept > 0 {
            let kept = counted(kept, "file");
            writeln!(output, "Kept {kept} of yours; --force starts afresh")?;
        }
    }
    for piece in lacking(system, &site.root) {
        let (contents, name) = (piece.contents, piece.files[0].name);
        writeln!(
            output,
            "It lacks {name} ({contents}); `install` can add that later"
        )?;
    }
    Ok(())
}

fn list(places: &Places, output: &mut impl Write) -> Result<()> {
    for universe in UNIVERSES {
        let (system, root) = (System::of(universe), root_of(universe, places));
        let state = if root.is_dir() {
            let names = lacking(system, &root).into_iter().map(|p| p.files[0].name);
            let without: String = names.map(|name| format!(", without {name}")).collect();
            format!("installed in {}{without}", root.display())
        } else if let Some(size) = system.download_size() {
            format!("available, {size}")
        } else {
            continue;
        };
        writeln!(output, "{:9}{:17}{state}", universe.name, universe.title)?;
    }
    Ok(())
}

fn installed(universe: &Universe, places: &Places) -> Result<PathBuf> {
    let root = root_of(universe, places);
    ensure!(
        root.symlink_metadata().is_ok(),
        "{universe} is not installed"
    );
    Ok(root)
}

fn run(verb: Verb, places: &Places, output: &mut impl Write) -> Result<()> {
    match verb {
        Verb::Install(options) => install(&options, places, output)?,
        Verb::List => list(places, output)?,
        Verb::Path { universe } => {
            let root = installed(universe, places)?;
            output.write_all(&[root.as_os_str().as_bytes(), b"\n"].concat())?;
        }
        Verb::Remove { universe, force } => {
            let site = Site::claim(installed(universe, places)?)?;
            site.remove(force)?;
            writeln!(output, "Removed {}", site.root.display())?;
        }
    }
    Ok(())
}

pub fn main(verb: Verb, places: Result<Places>) -> ExitCode {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match places.and_then(|places| run(verb, &places, &mut io::stdout())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.downcast_ref().is_some_and(is_closed_pipe) => ExitCode::FAILURE,
        Err(error) => {
            say(format_args!("apsim-root: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
