//! MMIX's archive.
use crate::{Files, sources::Sources};
use anyhow::Result;
use oldiron_c_mmix::Mmix;
use oldiron_mmix_tools::{archive, assemble_object};

pub fn build(sources: &Sources) -> Result<Files> {
    let assemble = |name: &str, text: &str| Ok(assemble_object(name, text.as_bytes())?);
    sources.library(&Mmix, &[], assemble, archive)
}
