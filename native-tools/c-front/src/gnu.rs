//! GCC's spellings and attributes, which are settled before parsing.
use oldiron_cpp::{Name, Token, Unit, name::*};

const SPELLINGS: [(&[Name], Name); 8] = [
    (&[GNU_CONST, GNU_CONST_], CONST),
    (&[GNU_VOLATILE, GNU_VOLATILE_], VOLATILE),
    (&[GNU_SIGNED, GNU_SIGNED_], SIGNED),
    (&[GNU_INLINE, GNU_INLINE_], INLINE),
    (&[GNU_RESTRICT, GNU_RESTRICT_], RESTRICT),
    (&[GNU_ASM, GNU_ASM_], ASM),
    (&[GNU_ALIGNOF, GNU_ALIGNOF_], ALIGNOF),
    (&[GNU_FUNCTION, GNU_PRETTY_FUNCTION], THIS_FUNCTION),
];

/// These change a layout or a behaviour. The rest only advise.
const MEANINGFUL: [&str; 17] = [
    "alias",
    "aligned",
    "cleanup",
    "constructor",
    "destructor",
    "gnu_inline",
    "ifunc",
    "interrupt",
    "mode",
    "ms_struct",
    "naked",
    "packed",
    "scalar_storage_order",
    "section",
    "transparent_union",
    "vector_size",
    "weak",
];

pub fn normalise(unit: &mut Unit) {
    let is_gnu = |token: &Token| (GNU_CONST..=NORETURN).contains(&token.name);
    if !unit.tokens.iter().any(is_gnu) {
        return;
    }
    let tokens = std::mem::take(&mut unit.tokens);
    let mut rest = &tokens[..];
    while let &[mut token, ref after @ ..] = rest {
        rest = after;
        match token.name {
            EXTENSION | NORETURN => continue,
            ATTRIBUTE | ATTRIBUTE_ => {
                rest = skip_attributes(unit, token, rest);
                continue;
            }
            name if is_gnu(&token) => {
                let row = SPELLINGS.iter().find(|row| row.0.contains(&name));
                token.name = row.map_or(name, |row| row.1);
            }
            _ => {}
        }
        unit.tokens.push(token);
    }
}

/// Gives what follows the brackets.
fn skip_attributes<'a>(unit: &mut Unit, keyword: Token, tokens: &'a [Token]) -> &'a [Token] {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match (token.name, depth) {
            (OPEN_PAREN, _) => depth += 1,
            (CLOSE_PAREN, 1) => return &tokens[at + 1..],
            (_, 0) | (EMPTY | SEMICOLON, _) => {
                let message = "expected a list in double brackets after '__attribute__'";
                unit.diagnostics.error(keyword.position, message);
                return &tokens[at..];
            }
            (CLOSE_PAREN, _) => depth -= 1,
            (name, 2) if MEANINGFUL.contains(&unit.names.text(name).trim_matches('_')) => {
                let message = format!("the attribute '{}' is not supported", unit.names.text(name));
                unit.diagnostics.error(token.position, message);
            }
            _ => {}
        }
    }
    tokens
}
