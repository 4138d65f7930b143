//! Our own C library, as the build script compiled it from the sources beside this file.

/// What a compiler needs besides a program's own files.
pub struct Bundle {
    /// Each header's name, as `#include` spells it, and its text.
    pub headers: &'static [(&'static str, &'static [u8])],
    /// Start-up objects and libraries, by file name.
    pub files: &'static [(&'static str, &'static [u8])],
}

impl Bundle {
    pub fn file(&self, name: &str) -> Option<&'static [u8]> {
        let row = self.files.iter().find(|(known, _)| *known == name);
        row.map(|&(_, bytes)| bytes)
    }
}

/// One library for every universe. It has `crt0.o`, `mcrt0.o`, `libc.a`, an empty `libm.a`,
/// `overlay.o` for programs with overlays, and `nofloat.o` for those that do not name `fltused`.
pub static PDP11: Bundle = include!(concat!(env!("OUT_DIR"), "/pdp11.rs"));

/// It has `crt0.o`, `bare.o` in its place for a program that is the ROM, `libc.a`, an empty `libm.a`,
/// and `nofloat.o` for programs that do not name `__printf_fp`.
pub static P32W: Bundle = include!(concat!(env!("OUT_DIR"), "/p32w.rs"));

/// It has `libc.a`, where the linker also finds `Main`, and an empty `libm.a`.
pub static MMIX: Bundle = include!(concat!(env!("OUT_DIR"), "/mmix.rs"));
