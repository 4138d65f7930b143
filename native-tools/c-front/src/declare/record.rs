//! Structures, unions and enumerations.
use super::{declarator::Naming, specifier::Specifiers};
use crate::{
    parser::{Parsed, Parser},
    scope::Meaning,
    types::{Form, Member, Qualifiers, Record, Type},
};
use oldiron_c_ir::{BitField, ByteOrder, Extent};
use oldiron_cpp::{Token, name::*};

/// A record whose members are being placed.
struct Placing {
    record: Record,
    /// In bits: where the next member may go, and the end of the furthest so far.
    next: u64,
    end: u64,
    align: u32,
    /// The size of the last member's unit, if it was a bit-field.
    last_unit: Option<u32>,
}

impl Placing {
    fn advance(&mut self, bits: u64, align: u32) {
        self.end = self.end.max(self.next + bits);
        self.next = if self.record.is_union {
            0
        } else {
            self.next + bits
        };
        self.align = self.align.max(align);
    }

    fn align_to(&mut self, bytes: u32) {
        self.next = self.next.next_multiple_of(8 * u64::from(bytes));
    }
}

impl Parser<'_> {
    /// What follows `struct` or `union`.
    pub fn record(&mut self, keyword: Token) -> Parsed<Type> {
        let is_union = keyword.name == UNION;
        let tag = if self.is(OPEN_BRACE) {
            None
        } else {
            Some(self.identifier()?)
        };
        let declares = self.is(OPEN_BRACE) || self.is(SEMICOLON);
        let known = tag.and_then(|tag| match declares {
            true => self.tags.get_here(tag.name),
            false => self.by_name(tag.name, |name| self.tags.get(name)),
        });
        let index =
            known.unwrap_or_else(|| self.types.new_record(tag.map(|tag| tag.name), is_union));
        let ty = self.types.intern(Form::Record(index));
        if let (Some(tag), None) = (tag, known) {
            self.tags.set(tag.name, index);
        }
        if self.types.records[index].is_union != is_union {
            self.old_habit(keyword.position, |this| {
                format!("this tag belongs to {}", this.described(ty))
            });
        }
        if self.eat(OPEN_BRACE) {
            let record = self.members(Record {
                tag: tag.map(|tag| tag.name),
                is_union,
                ..Record::default()
            })?;
            if self.types.records[index].extent.is_some() {
                self.error(
                    keyword.position,
                    format!("{} is defined twice", self.described(ty)),
                );
            } else {
                self.types.records[index] = record;
            }
        }
        Ok(ty)
    }

    fn members(&mut self, record: Record) -> Parsed<Record> {
        let mut placing = Placing {
            record,
            next: 0,
            end: 0,
            align: self.layout.struct_align,
            last_unit: None,
        };
        while !self.is(CLOSE_BRACE) && !self.is_at_end() {
            self.recovering(|this| this.member_declaration(&mut placing));
        }
        self.expect(CLOSE_BRACE)?;
        let align = placing.align;
        let size = placing.end.div_ceil(8).next_multiple_of(align.into());
        let size = size.try_into().unwrap_or(u32::MAX);
        placing.record.extent = Some(Extent { size, align });
        Ok(placing.record)
    }

    fn member_declaration(&mut self, placing: &mut Placing) -> Parsed<()> {
        let start = self.peek();
        let specifiers = self.specifiers()?;
        if self.is(SEMICOLON)
            && self
                .types
                .record(specifiers.ty)
                .is_some_and(|record| record.extent.is_some())
        {
            let member = self.place_member(placing, start, specifiers.ty)?;
            placing.record.members.push(member);
            let inner = self
                .types
                .record(specifiers.ty)
                .into_iter()
                .flat_map(|record| &record.by_name);
            for (&name, &(_, part)) in inner {
                let offset = member.offset.saturating_add(part.offset);
                placing
                    .record
                    .by_name
                    .entry(name)
                    .or_insert((None, Member { offset, ..part }));
            }
        }
        while !self.eat(SEMICOLON) {
            let naming = if self.is(COLON) {
                Naming::Absent
            } else {
                Naming::Required
            };
            let declarator = self.declarator(specifiers.ty, naming)?;
            let (name, ty) = (declarator.name, declarator.ty);
            let member = match self.eat(COLON) {
                true => self.place_bit_field(placing, name, Specifiers { ty, ..specifiers })?,
                false => self.place_member(placing, name, ty)?,
            };
            if name.name != EMPTY {
                self.add_member(&mut placing.record, name, member);
            }
            if !self.eat(COMMA) {
                return if self.is(CLOSE_BRACE) {
                    Ok(())
                } else {
                    self.expect_semicolon()
                };
            }
        }
        Ok(())
    }

    fn add_member(&mut self, record: &mut Record, name: Token, member: Member) {
        if record
            .by_name
            .insert(name.name, (Some(record.members.len() as u32), member))
            .is_some()
        {
            self.old_habit(name.position, |this| {
                format!("there is already a member {}", this.quoted(name.name))
            });
        }
        record.members.push(member);
        let known = self.any_member.entry(name.name).or_insert(Some(member));
        let agrees = |old: Member| {
            old.offset == member.offset && self.types.shape(old.ty) == self.types.shape(member.ty)
        };
        *known = known.is_some_and(agrees).then_some(member);
    }

    fn place_member(&mut self, placing: &mut Placing, name: Token, ty: Type) -> Parsed<Member> {
        let extent = match *self.types.form(ty) {
            Form::Array(element, None) => Extent {
                size: 0,
                ..self.extent_of(element, name.position)?
            },
            _ => self.extent_of(ty, name.position)?,
        };
        placing.align_to(extent.align);
        let offset = (placing.next / 8) as u32;
        placing.advance(8 * u64::from(extent.size), extent.align);
        placing.last_unit = None;
        Ok(Member {
            ty,
            offset,
            bits: None,
        })
    }

    fn place_bit_field(
        &mut self,
        placing: &mut Placing,
        name: Token,
        specifiers: Specifiers,
    ) -> Parsed<Member> {
        let width = self.integer_constant()?;
        let is_natural = specifiers.ty.has(Qualifiers::NATURAL);
        let stays_signed =
            self.layout.bit_fields_are_signed && !is_natural || specifiers.says_signed;
        let ty = if stays_signed {
            specifiers.ty
        } else {
            specifiers.ty.unsigned()
        };
        let unit = self.types.machine(ty);
        let narrowest = i64::from(name.name != EMPTY);
        if !ty.is_integer() || !(narrowest..=unit.bits().into()).contains(&width) {
            let message = format!(
                "a bit-field of {} cannot be {width} bits wide",
                self.described(specifiers.ty)
            );
            return Err(self.error(name.position, message));
        }
        let (width, align) = (width as u32, self.layout.align_of(unit));
        // The PDP-11's compilers let only fields of one size share a unit.
        let starts_unit =
            self.layout.byte_order == ByteOrder::Pdp && placing.last_unit != Some(unit.size());
        let used = |placing: &Placing| (placing.next % (8 * u64::from(align))) as u32;
        if width == 0 || starts_unit || used(placing) + width > unit.bits() || align < unit.size() {
            placing.align_to(align);
        }
        let shift = match self.layout.bit_fields_from_low_end {
            true => used(placing),
            false => unit.bits() - used(placing) - width,
        };
        let offset = ((placing.next - u64::from(used(placing))) / 8) as u32;
        // A unit wider than its alignment is not shared.
        let taken = if align < unit.size() && width > 0 {
            unit.bits()
        } else {
            width
        };
        placing.advance(taken.into(), if name.name == EMPTY { 1 } else { align });
        placing.last_unit = Some(unit.size());
        Ok(Member {
            ty,
            offset,
            bits: Some(BitField { unit, shift, width }),
        })
    }

    /// What follows `enum`. An enumeration is an `int`.
    pub fn enumeration(&mut self) -> Parsed<Type> {
        let tag = if self.is(OPEN_BRACE) {
            EMPTY
        } else {
            self.identifier()?.name
        };
        if !self.eat(OPEN_BRACE) {
            return Ok(self.enumerations.get(tag).unwrap_or(Type::INT));
        }
        let (mut value, mut ty) = (0, self.types.qualified(Type::INT, Qualifiers::NATURAL));
        while !self.is(CLOSE_BRACE) {
            let name = self.identifier()?;
            if self.eat(ASSIGN) {
                value = self.integer_constant()?;
            }
            let int = self.layout.int;
            if int.wrap(value) != value && int.with_sign(false).wrap(value) != value {
                self.error(name.position, format!("{value} does not fit in an 'int'"));
            }
            self.bind(name, Meaning::Enumerator(int.wrap(value)));
            if value < 0 {
                ty = Type::INT;
            }
            value = value.wrapping_add(1);
            if !self.eat(COMMA) {
                break;
            }
        }
        self.expect(CLOSE_BRACE)?;
        self.enumerations.set(tag, ty);
        Ok(ty)
    }
}
