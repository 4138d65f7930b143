//! The words and punctuation of one line.

use oldiron_toolkit::text::describe_start;

/// Something wrong in the current line. It is boxed to keep every `Result` small.
pub(super) struct Fault(pub Box<(usize, String)>);

pub(super) type Result<T> = std::result::Result<T, Fault>;

pub(super) fn fault<T>(column: usize, message: impl Into<String>) -> Result<T> {
    Err(Fault(Box::new((column, message.into()))))
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    line: &'a str,
    /// Always past any blanks.
    pub column: usize,
}

/// A short word in lower case, packed so that it can be compared and hashed at once. Longer words
/// all give 0.
pub(super) const fn keyword(word: &str) -> u64 {
    let (bytes, mut packed, mut index) = (word.as_bytes(), 0, 0);
    while bytes.len() <= 8 && index < bytes.len() {
        packed = packed << 8 | bytes[index].to_ascii_lowercase() as u64;
        index += 1;
    }
    packed
}

pub(super) fn register_named(name: &str) -> Option<u32> {
    match *name.as_bytes() {
        [b'r' | b'R', digit @ b'0'..=b'9'] => Some(u32::from(digit - b'0')),
        [b'r' | b'R', b'1', digit @ b'0'..=b'5'] => Some(u32::from(digit - b'0') + 10),
        _ if name.eq_ignore_ascii_case("sp") => Some(15),
        _ => name.eq_ignore_ascii_case("zero").then_some(0),
    }
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a str, column: usize) -> Self {
        let mut cursor = Self { line, column };
        cursor.advance(0);
        cursor
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.line.as_bytes()[self.column..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    pub fn advance(&mut self, length: usize) {
        self.column += length;
        while matches!(self.peek(), Some(b' ' | b'\t' | 0x0C)) {
            self.column += 1;
        }
    }

    pub fn at_end(&self) -> bool {
        matches!(self.peek(), None | Some(b';'))
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        if found {
            self.advance(1);
        }
        found
    }

    #[cold]
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        let found = match { *self }.word() {
            "" if self.at_end() => describe_start(b""),
            "" => describe_start(self.rest()),
            word => format!("'{word:.40}'"),
        };
        fault(self.column, format!("expected {what}, found {found}"))
    }

    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) {
            Ok(())
        } else {
            self.expected(&format!("'{}'", char::from(byte)))
        }
    }

    /// Takes the name or number that comes next, which may be empty.
    pub fn word(&mut self) -> &'a str {
        let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
        let length = self.rest().iter().take_while(in_word).count();
        let word = &self.line[self.column..][..length];
        self.advance(length);
        word
    }

    pub fn register(&mut self) -> Result<u32> {
        let start = *self;
        register_named(self.word()).map_or_else(|| start.expected("a register"), Ok)
    }

    /// Takes a register and the comma after it.
    pub fn register_and_comma(&mut self) -> Result<u32> {
        let register = self.register()?;
        self.expect(b',')?;
        Ok(register)
    }

    /// Takes text between two of `quote`. As in the original, it is stored in Latin-1.
    pub fn quoted(&mut self, quote: u8) -> Result<Vec<u8>> {
        if self.peek() != Some(quote) {
            return self.expected("a string in double quotes");
        }
        let (start, mut bytes) = (self.column + 1, Vec::new());
        let mut characters = self.line[start..].char_indices();
        while let Some((offset, character)) = characters.next() {
            bytes.push(match u8::try_from(character) {
                Ok(byte) if byte == quote => {
                    self.advance(offset + 2);
                    return Ok(bytes);
                }
                Ok(b'\\') => match characters.next() {
                    Some((_, 'n')) => b'\n',
                    Some((_, 'r')) => b'\r',
                    Some((_, 't')) => b'\t',
                    Some((_, '0')) => 0,
                    Some((_, plain @ ('\\' | '\'' | '"'))) => plain as u8,
                    _ => {
                        return fault(
                            start + offset,
                            r#"the escapes are \n \r \t \0 \\ \' and \""#,
                        );
                    }
                },
                Ok(byte) => byte,
                Err(_) => {
                    let what = describe_start(&self.line.as_bytes()[start + offset..]);
                    return fault(
                        start + offset,
                        format!("text cannot hold {what}; use .byte"),
                    );
                }
            });
        }
        fault(self.column, "this quote is never closed")
    }
}
