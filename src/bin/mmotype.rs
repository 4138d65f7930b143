use nix::libc;
use std::ffi::CStr;

/// A time as `ctime` spells it, in the local zone.
#[allow(unsafe_code)]
fn local_date(seconds: u32) -> String {
    let mut text = [0u8; 26];
    // SAFETY: ctime_r writes at most 26 bytes, and keeps neither pointer.
    unsafe { libc::ctime_r(&seconds.into(), text.as_mut_ptr().cast()) };
    let text = CStr::from_bytes_until_nul(&text).unwrap_or_default();
    text.to_string_lossy().trim_end().into()
}

fn main() -> std::process::ExitCode {
    oldiron_mmix_tools::command::mmotype(local_date)
}
