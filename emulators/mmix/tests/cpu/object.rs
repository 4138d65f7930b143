//! A random program as an object file, for whatever loads those.

use super::generate::Program;
use oldiron_mmix_tools::mmo::{
    END, ESCAPE, LOCATION, POSTAMBLE, PREAMBLE, QUOTE, SYMBOLS, VERSION,
};

pub fn object(program: &Program) -> Vec<u8> {
    let mut bytes = vec![ESCAPE, PREAMBLE, VERSION, 0];
    for (address, tetras) in &program.pieces {
        bytes.extend([ESCAPE, LOCATION, 0, 2]);
        bytes.extend(address.to_be_bytes());
        for tetra in tetras {
            bytes.extend([ESCAPE, QUOTE, 0, 1]);
            bytes.extend(tetra.to_be_bytes());
        }
    }
    bytes.extend([ESCAPE, POSTAMBLE, 0, (256 - program.globals.len()) as u8]);
    bytes.extend(program.globals.iter().flat_map(|octa| octa.to_be_bytes()));
    bytes.extend([ESCAPE, SYMBOLS, 0, 0, 0, 0, 0, 0, ESCAPE, END, 0, 1]);
    bytes
}
