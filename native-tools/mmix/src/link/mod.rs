//! The linker, which turns objects into a `.mmo` file.

mod image;
mod layout;
mod output;

use crate::object::Object;
use anyhow::{Context, Result};
use layout::Layout;
use oldiron_toolkit::Input;
use oldiron_toolkit::select::select;

const ENTRY: &str = "Main";

#[derive(Clone, Debug, Default)]
pub struct LinkOptions {
    /// Leave out every symbol but `Main`, and the source lines.
    pub strip: bool,
    pub map: bool,
    /// The file's time stamp, in seconds since 1970.
    pub created: u32,
}

#[derive(Debug)]
pub struct Linked {
    /// The `.mmo` file.
    pub bytes: Vec<u8>,
    /// Empty unless asked for.
    pub map: String,
}

/// Joins objects and archives, given as the bytes of their files.
pub fn link(inputs: &[Input], options: &LinkOptions) -> Result<Linked> {
    let objects = select::<Object>(inputs, &[ENTRY])?;
    let layout = Layout::new(&objects)?;
    let image = image::Image::new(&objects, &layout)?;
    let entry = layout
        .globals
        .get(ENTRY)
        .context("no object defines a global Main, where the program starts")?;
    let bytes = output::program(&objects, &layout, &image, entry.address, options)?;
    let map = if options.map {
        output::map(&objects, &layout, &image)
    } else {
        String::new()
    };
    Ok(Linked { bytes, map })
}
