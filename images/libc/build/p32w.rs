//! P32W's archive and start-up objects.
use crate::{Files, sources::Sources};
use anyhow::Result;
use oldiron_c_p32w::P32w;
use oldiron_p32w_tools::{archive, assemble_object};

pub fn build(sources: &Sources) -> Result<Files> {
    let assemble = |name: &str, text: &str| Ok(assemble_object(name, text.as_bytes())?);
    let apart = ["crt0", "bare", "nofloat"];
    sources.library(&P32w, &apart, assemble, archive)
}
