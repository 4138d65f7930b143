//! An input read as a row of choices. Past its end every choice is the first.

pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    pub fn are_left(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        std::array::from_fn(|_| self.0.split_off_first().map_or(0, |&byte| byte))
    }

    pub fn byte(&mut self) -> u8 {
        self.bytes::<1>()[0]
    }

    pub fn word(&mut self) -> u16 {
        u16::from_le_bytes(self.bytes())
    }

    /// Eight at most, from one byte.
    pub fn flags<const N: usize>(&mut self) -> [bool; N] {
        let byte = self.byte();
        std::array::from_fn(|bit| byte >> bit & 1 != 0)
    }

    pub fn one_of<'t, T>(&mut self, table: &'t [T]) -> &'t T {
        cyclic(table, self.byte())
    }
}

pub fn cyclic<T>(table: &[T], index: impl Into<usize>) -> &T {
    &table[index.into() % table.len()]
}
