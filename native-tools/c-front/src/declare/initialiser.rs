//! Initialisers, read into a flat list of values and their offsets.
use crate::{
    parser::{Parsed, Parser},
    tree::{Expr, Item},
    types::{Form, Member, Type},
};
use oldiron_cpp::{Kind, name::*};

/// An aggregate that is being filled, and the index of its next part.
struct Cursor {
    ty: Type,
    offset: u32,
    index: u32,
}

impl Cursor {
    fn at_start_of(place: Member) -> Cursor {
        Cursor {
            ty: place.ty,
            offset: place.offset,
            index: 0,
        }
    }
}

impl Parser<'_> {
    /// Returns `ty` with any missing length filled in, and the values.
    pub fn initialiser(&mut self, ty: Type) -> Parsed<(Type, Vec<Item>)> {
        let whole = Member {
            ty,
            offset: 0,
            bits: None,
        };
        let mut items = Vec::new();
        let length = if self.is(OPEN_BRACE) {
            self.braced(whole, &mut items)?
        } else if self.is_string_for(ty, 0) {
            self.string_items(whole, &mut items)?
        } else if self.types.is_array(ty)
            || self.types.record(ty).is_some() && self.body.result.is_none()
        {
            self.old_habit(self.peek().position, |_| {
                "this initialiser needs braces".into()
            });
            self.element(&mut vec![Cursor::at_start_of(whole)], &mut items)?;
            1
        } else {
            let value = self.assignment()?;
            self.add_item(whole, value, &mut items)?;
            1
        };
        Ok(match *self.types.form(ty) {
            Form::Array(element, None) => {
                (self.types.intern(Form::Array(element, Some(length))), items)
            }
            _ => (ty, items),
        })
    }

    fn add_item(&mut self, place: Member, value: Expr, items: &mut Vec<Item>) -> Parsed<()> {
        items.push(Item {
            offset: place.offset,
            bits: place.bits,
            value: self.assigned(value, place.ty)?,
        });
        Ok(())
    }

    fn is_string_for(&self, ty: Type, distance: usize) -> bool {
        let token = self.peek_at(distance);
        matches!(*self.types.form(ty), Form::Array(element, _) if token.kind == Kind::String
            && element.is_integer()
            && self.types.machine(element).size() == self.types.machine(self.character_type(token)).size()
            && self.peek_at(distance + 1).name != OPEN_BRACKET)
    }

    /// Returns the number of characters, with the final zero.
    fn string_items(&mut self, place: Member, items: &mut Vec<Item>) -> Parsed<u32> {
        let position = self.peek().position;
        let (element, characters) = self.string();
        let length = characters.len() as u32;
        let room = match *self.types.form(place.ty) {
            Form::Array(_, Some(room)) => room,
            _ => length,
        };
        if room < length - 1 {
            self.warn(
                position,
                format!("only the first {room} characters of this string fit"),
            );
        }
        let size = self.types.machine(element).size();
        for (index, character) in (0..room).zip(characters) {
            items.push(Item {
                offset: place.offset.saturating_add(index * size),
                bits: None,
                value: self.integer(character.into(), element, position),
            });
        }
        Ok(length)
    }

    /// Reads a list in braces, and returns how many parts of `place` it reaches.
    fn braced(&mut self, place: Member, items: &mut Vec<Item>) -> Parsed<u32> {
        self.take();
        let mut length = 0;
        let mut cursors = vec![Cursor::at_start_of(place)];
        if self.is_string_for(place.ty, 0) {
            length = self.string_items(place, items)?;
            self.eat(COMMA);
        } else if self.types.is_scalar(place.ty) && !self.is(CLOSE_BRACE) {
            if self.is(OPEN_BRACE) {
                self.nested(|this| this.braced(place, items))?;
            } else {
                let value = self.assignment()?;
                self.add_item(place, value, items)?;
            }
            self.eat(COMMA);
        }
        let is_list = length == 0;
        while is_list && !self.is(CLOSE_BRACE) {
            let is_designated =
                self.is(DOT) || self.is(OPEN_BRACKET) || self.peek_at(1).name == COLON;
            let repeats = if is_designated {
                self.designation(&mut cursors)?
            } else {
                0
            };
            let (level, first) = (cursors.len() - 1, items.len());
            self.element(&mut cursors, items)?;
            self.repeat(&mut cursors[level], repeats, items, first)?;
            length = length.max(cursors[0].index.saturating_add(1));
            self.advance(&mut cursors);
            if !self.eat(COMMA) {
                break;
            }
        }
        self.expect(CLOSE_BRACE)?;
        Ok(length)
    }

    /// The part that the innermost cursor is at, unless it has passed the last.
    fn part(&self, cursors: &[Cursor]) -> Option<Member> {
        let cursor = cursors.last()?;
        let part = match *self.types.form(cursor.ty) {
            Form::Array(ty, length) if length.is_none_or(|length| cursor.index < length) => {
                Member {
                    ty,
                    offset: self.types.extent(ty)?.size.saturating_mul(cursor.index),
                    bits: None,
                }
            }
            _ => *self
                .types
                .record(cursor.ty)?
                .members
                .get(cursor.index as usize)?,
        };
        // A flexible member has no room.
        self.types.extent(part.ty)?;
        let offset = cursor.offset.saturating_add(part.offset);
        Some(Member { offset, ..part })
    }

    fn required_part(&mut self, cursors: &[Cursor]) -> Parsed<Member> {
        self.part(cursors).ok_or_else(|| {
            let position = self.peek().position;
            let whole = cursors[cursors.len() - 1].ty;
            let problem = match self.types.extent(whole) {
                Some(_) => "has no room for this value",
                None => "has no known size",
            };
            self.error(position, format!("{} {problem}", self.described(whole)))
        })
    }

    /// Moves to the next part, out of any aggregates without braces that are now full.
    fn advance(&self, cursors: &mut Vec<Cursor>) {
        while let Some(cursor) = cursors.last_mut() {
            let is_union = self
                .types
                .record(cursor.ty)
                .is_some_and(|record| record.is_union);
            cursor.index = if is_union {
                u32::MAX
            } else {
                cursor.index.saturating_add(1)
            };
            if cursors.len() == 1 || self.part(cursors).is_some() {
                return;
            }
            cursors.pop();
        }
    }

    /// Reads one value, descending to the first part that can take it.
    fn element(&mut self, cursors: &mut Vec<Cursor>, items: &mut Vec<Item>) -> Parsed<()> {
        let mut place = self.required_part(cursors)?;
        if self.is(OPEN_BRACE) {
            return self.nested(|this| this.braced(place, items)).map(drop);
        }
        let value = if self.peek().kind == Kind::String {
            None
        } else {
            Some(self.assignment()?)
        };
        loop {
            if value.is_none() && self.is_string_for(place.ty, 0) {
                return self.string_items(place, items).map(drop);
            }
            let is_whole = |value| {
                self.tree[value].ty.plain() == place.ty.plain() && !self.types.is_array(place.ty)
            };
            if self.types.is_scalar(place.ty) || value.is_some_and(is_whole) {
                let value = value.map_or_else(|| self.assignment(), Ok)?;
                return self.add_item(place, value, items);
            }
            cursors.push(Cursor::at_start_of(place));
            place = self.required_part(cursors)?;
        }
    }

    /// Gives the items from `first` on to `count` more elements of an array.
    fn repeat(
        &mut self,
        array: &mut Cursor,
        count: u32,
        items: &mut Vec<Item>,
        first: usize,
    ) -> Parsed<()> {
        let (position, end) = (self.peek().position, items.len());
        if count == 0 {
            return Ok(());
        }
        let is_constant = |item: &Item| self.tree.constant(item.value).is_some();
        if !items[first..].iter().all(is_constant) {
            return Err(self.error(position, "a range can repeat only constants"));
        }
        let further_items = (end - first).saturating_sub(1) as u64;
        self.count_repeats(further_items * u64::from(count), position)?;
        let start = self.required_part(std::slice::from_ref(array))?.offset;
        for _ in 0..count {
            array.index = array.index.saturating_add(1);
            let distance = self.required_part(std::slice::from_ref(array))?.offset - start;
            let copies = items.len();
            items.extend_from_within(first..end);
            for item in &mut items[copies..] {
                item.offset = item.offset.saturating_add(distance);
            }
        }
        Ok(())
    }

    /// Gives how many more elements it names, if it ends in a range.
    fn designation(&mut self, cursors: &mut Vec<Cursor>) -> Parsed<u32> {
        cursors.truncate(1);
        loop {
            let last = cursors.len() - 1;
            let (ty, opener, mut repeats) = (cursors[last].ty, self.take(), 0);
            // GCC has an older spelling of `.name =`.
            let is_labelled = Self::is_identifier(opener);
            let index = if opener.name != OPEN_BRACKET {
                let name = if is_labelled {
                    opener
                } else {
                    self.identifier()?
                }
                .name;
                let record = self.types.record(ty);
                record.and_then(|record| record.by_name.get(&name)?.0)
            } else {
                let (index, end) = self.constant_range()?;
                repeats = end.wrapping_sub(index) as u32;
                self.expect(CLOSE_BRACKET)?;
                u32::try_from(index)
                    .ok()
                    .filter(|_| self.types.is_array(ty))
            };
            cursors[last].index = index.unwrap_or(u32::MAX);
            let Some(place) = index.and(self.part(cursors)) else {
                return Err(self.error(
                    opener.position,
                    format!("{} has no such part", self.described(ty)),
                ));
            };
            if repeats > 0 || !self.is(DOT) && !self.is(OPEN_BRACKET) {
                self.expect(if is_labelled { COLON } else { ASSIGN })?;
                return Ok(repeats);
            }
            cursors.push(Cursor::at_start_of(place));
        }
    }
}
