//! Changing a text by whole tokens. Changed bytes seldom get past a parser, but one number, name,
//! type or operator in the place of another often does.

use crate::seeds::LIMITS;
use fastrand::Rng;
use std::ops::Range;

const FAMILIES: [&str; 6] = [
    "+,-,*,/,%,<<,>>,&,|,^,&&,||,<,<=,==,!=,>",
    "=,+=,-=,*=,/=,%=,<<=,>>=,&=,|=,^=",
    "++,--,-,~,!,*,&",
    "int,char,short,long,unsigned,float,double,void,unsigned char,unsigned long,long long,\
     char *,volatile int,register long,static char,extern int,_Bool",
    "struct,union,enum",
    "if,while,switch",
];
const CASTS: [&str; 6] = [
    "(char)",
    "(long)",
    "(unsigned)",
    "(float)",
    "(char *)",
    "(void)",
];

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Word,
    Operator,
    Other,
}

fn class(byte: u8) -> Class {
    match byte {
        _ if byte.is_ascii_alphanumeric() || b"_.#$".contains(&byte) => Class::Word,
        _ if b"+-*/%<>&|^!~=".contains(&byte) => Class::Operator,
        _ => Class::Other,
    }
}

fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs = text.chunk_by(|&a, &b| class(a) == class(b)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    runs.filter(|run| class(text[run.start]) != Class::Other)
        .collect()
}

/// Gives `None` if it finds nothing to change.
pub fn mutate(text: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let tokens = tokens(text);
    let (place, other) = (random.choice(&tokens)?, random.choice(&tokens)?);
    let old = &text[place.clone()];
    let has_old = |family: &&str| family.split(',').any(|word| word.as_bytes() == old);
    let families: Vec<_> = FAMILIES.into_iter().filter(has_old).collect();
    let new = match (random.choice(families), random.u8(..8)) {
        (Some(family), _) => random.choice(Vec::from_iter(family.split(',')))?.into(),
        (None, 0) => [random.choice(CASTS)?.as_bytes(), old].concat(),
        (None, 1..6) if class(old[0]) == Class::Word && !old[0].is_ascii_alphabetic() => {
            random.choice(Vec::from_iter(LIMITS.split(' ')))?.into()
        }
        _ => text[other.clone()].to_vec(),
    };
    Some([&text[..place.start], &new, &text[place.end..]].concat())
}
