//! Prints variables and strings.

use crate::code::Base;
use crate::unit::Unit;
use oldiron_c_ir::{Contents, Linkage, Pointer};

/// So many zeros in a row are skipped rather than listed.
const LONGEST_ZEROS: usize = 8;
/// Outside bss, the assembler takes a longer one for a move backwards.
const LONGEST_SKIP: usize = 0x7ffe;
const BYTES_PER_LINE: usize = 32;

impl Unit<'_> {
    pub fn initialised_data(&mut self) {
        for data in &self.module.data {
            let Contents::Image { bytes, pointers } = &data.contents else {
                continue;
            };
            let size = data.extent.size as usize;
            // Old programs take any array of characters for words, so only strings are packed.
            let is_string = self.module.symbol(data.symbol).linkage == Linkage::Anonymous
                && data.extent.align == 1
                && bytes
                    .iter()
                    .position(|&byte| byte == 0)
                    .unwrap_or(bytes.len())
                    + 1
                    >= size;
            self.put(if is_string { "" } else { ".even\n" });
            self.define(Base::Symbol(data.symbol));
            let mut pointers: Vec<&Pointer> = pointers.iter().collect();
            pointers.sort_by_key(|pointer| pointer.at);
            let mut done = 0;
            for pointer in pointers {
                self.stretch(bytes, done..pointer.at as usize, data.extent.align);
                self.put("\t");
                self.put_sum(Base::Symbol(pointer.symbol), pointer.addend as i16);
                self.put("\n");
                done = pointer.at as usize + 2;
            }
            self.stretch(bytes, done..size, data.extent.align);
        }
    }

    /// Prints part of an image, which is zero beyond its bytes.
    fn stretch(&mut self, image: &[u8], range: std::ops::Range<usize>, align: u32) {
        let given = &image[range.start.min(image.len())..range.end.min(image.len())];
        let length = given
            .iter()
            .rposition(|&byte| byte != 0)
            .map_or(0, |last| last + 1);
        let listed = if range.len() - length < LONGEST_ZEROS {
            range.len()
        } else {
            length.next_multiple_of(2)
        };
        let mut bytes = given.to_vec();
        bytes.resize(listed, 0);
        for line in bytes.chunks(BYTES_PER_LINE) {
            if align > 1 && line.len().is_multiple_of(2) {
                for (word, lead) in line
                    .chunks(2)
                    .zip(std::iter::once("\t").chain(std::iter::repeat("; ")))
                {
                    self.put_formatted(format_args!(
                        "{lead}{:o}",
                        u16::from_le_bytes([word[0], word[1]])
                    ));
                }
            } else {
                self.characters(line);
            }
            self.put("\n");
        }
        for start in (listed..range.len()).step_by(LONGEST_SKIP) {
            let length = LONGEST_SKIP.min(range.len() - start);
            self.put_formatted(format_args!("\t.=.+{length:o}\n"));
        }
    }

    fn characters(&mut self, bytes: &[u8]) {
        let is_plain = |byte: &u8| matches!(byte, 0 | b'\t' | b'\n' | b' '..=b'~');
        if !bytes.iter().all(is_plain) {
            for (byte, lead) in bytes
                .iter()
                .zip(std::iter::once("\t.byte\t").chain(std::iter::repeat(",")))
            {
                self.put_formatted(format_args!("{lead}{byte:o}"));
            }
            return;
        }
        self.put("\t<");
        for &byte in bytes {
            match byte {
                0 => self.put("\\0"),
                b'\t' => self.put("\\t"),
                b'\n' => self.put("\\n"),
                b'\\' => self.put("\\\\"),
                b'>' => self.put("\\>"),
                _ => self.put(char::from(byte).encode_utf8(&mut [0; 4])),
            }
        }
        self.put(">");
    }

    pub fn tentative_data(&mut self) {
        for data in self
            .module
            .data
            .iter()
            .filter(|data| matches!(data.contents, Contents::Tentative))
        {
            if self.module.symbol(data.symbol).linkage == Linkage::External {
                self.put(".comm\t");
                self.put_sum(Base::Symbol(data.symbol), 0);
                self.put_formatted(format_args!(
                    ",{:o}\n",
                    data.extent.size.next_multiple_of(2).min(0xffff)
                ));
            } else {
                self.reserve(Base::Symbol(data.symbol), data.extent.size);
            }
        }
    }

    pub fn reserve(&mut self, label: Base, size: u32) {
        self.define(label);
        self.put_formatted(format_args!("\t.=.+{:o}\n", size.next_multiple_of(2)));
    }
}
