//! Where our files are kept.
use std::path::PathBuf;

/// `$XDG_DATA_HOME/oldiron`, which holds installed roots and disks.
pub fn data_directory() -> Option<PathBuf> {
    our_directory("XDG_DATA_HOME", ".local/share")
}

/// Where translated code is kept between runs. It is safe to delete.
pub fn translation_cache() -> Option<PathBuf> {
    Some(our_directory("XDG_CACHE_HOME", ".cache")?.join("code"))
}

/// Where roots, downloads and unpacked media go.
pub fn places() -> anyhow::Result<oldiron_catalogue::Places> {
    let both = data_directory().zip(our_directory("XDG_CACHE_HOME", ".cache"));
    let (data, cache) = both.ok_or_else(|| anyhow::anyhow!("no home directory; set HOME"))?;
    Ok(oldiron_catalogue::Places { data, cache })
}

/// The commands last given to the debugger.
pub fn debugger_history() -> Option<PathBuf> {
    let directory = our_directory("XDG_STATE_HOME", ".local/state")?;
    std::fs::create_dir_all(&directory).ok()?;
    Some(directory.join("debugger-history"))
}

/// The password file is not asked instead: a statically linked glibc may crash in its plug-ins.
fn home() -> Option<PathBuf> {
    let home = std::env::var_os("HOME").filter(|path| !path.is_empty());
    home.map(PathBuf::from)
}

fn our_directory(variable: &str, under_home: &str) -> Option<PathBuf> {
    let chosen = std::env::var_os(variable).map(PathBuf::from);
    let usual = || Some(home()?.join(under_home));
    let base = chosen.filter(|path| path.is_absolute()).or_else(usual)?;
    Some(base.join("oldiron"))
}

/// Where transcripts find the genuine root of the universe called `name`: under
/// `$OLDIRON_VINTAGE` alone if that is set, and otherwise the installed one before the usual place.
pub fn genuine_root(name: &str) -> Option<PathBuf> {
    let under = |vintage: PathBuf| vintage.join("roots").join(name);
    let usual = || Some(under(home()?.join(".cache/oldiron-vintage")));
    let places = match std::env::var_os("OLDIRON_VINTAGE").filter(|path| !path.is_empty()) {
        Some(vintage) => [Some(under(vintage.into())), None],
        None => [installed_root(name), usual()],
    };
    places.into_iter().flatten().find(|path| path.is_dir())
}

/// Where the root of the universe called `name` is, if it is installed.
pub fn installed_root(name: &str) -> Option<PathBuf> {
    Some(data_directory()?.join("roots").join(name))
}
