//! Going on after a panic, to find many in one run. Each place is reported once.

use std::{collections::HashSet, fs, panic, path::PathBuf, sync::Mutex};

/// A panic hook has no other way to the input.
static INPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Replaces libFuzzer's hook, which aborts.
pub fn start(faults: PathBuf) {
    let places = Mutex::new(HashSet::new());
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(ToString::to_string);
        let place = place.unwrap_or_default().replace(['/', ':'], "-");
        let path = faults.join(format!("panic-{place}"));
        if places.lock().unwrap().insert(place) {
            eprintln!("{panic}\nsaved as {}", path.display());
            fs::write(path, &*INPUT.lock().unwrap()).unwrap();
        }
    }));
}

pub fn run(target: fn(&[u8]), input: &[u8]) {
    input.clone_into(&mut INPUT.lock().unwrap());
    _ = panic::catch_unwind(|| target(input));
}
