//! What the common instructions do. Given a constant opcode, `execute` folds to that one's code.

use crate::machine::{Attempt, Field, Jump, Machine, Value};
use crate::step::Operands;
use oldiron_engine::Width::{self, Bits8, Bits16, Bits32, Bits64};
use oldiron_engine::{Bits, Val};
use oldiron_mmix_isa::Operation::{self, *};
use oldiron_mmix_isa::{Event, Format, ROWS, Special};

const SIGN: u64 = 1 << 63;

/// Whether the operation makes a marginal `$X` local, which it does even if it is then refused.
#[inline(always)]
pub const fn claims_x(operation: Operation) -> bool {
    match operation.row().format {
        Format::General => !is_store(operation),
        Format::Relative => matches!(operation, Pushj | Geta),
        Format::ByteY | Format::Registers | Format::Rounded | Format::Wyde => true,
        Format::Get | Format::Save => true,
        _ => false,
    }
}

#[inline(always)]
pub const fn is_store(operation: Operation) -> bool {
    Stb as u8 <= operation as u8 && operation as u8 <= Stunc as u8
}

#[inline(always)]
fn is_among(operation: Operation, first: Operation, last: Operation) -> bool {
    (first as u8..=last as u8).contains(&(operation as u8))
}

#[inline(always)]
fn operands<M: Machine>(m: &mut M, opcode: u8) -> Operands<Value<M>> {
    let (row, word, zero) = (&ROWS[usize::from(opcode)], m.instruction(), m.constant(0));
    let operation = row.operation;
    let y = match row.format {
        Format::General | Format::ByteX | Format::Registers | Format::Bytes => m.register(Field::Y),
        Format::ByteY | Format::Rounded => m.constant(word.y().into()),
        Format::Wyde if !is_among(operation, Seth, Setl) => m.register(Field::X),
        Format::Pop => m.special(Special::J),
        _ => zero,
    };
    let z = match row.format {
        _ if row.immediate => m.constant(word.z().into()),
        Format::Wyde => m.constant(u64::from(word.yz()) << (48 - 16 * (opcode & 3))),
        Format::Relative | Format::Jump => m.constant(word.target(m.address())),
        Format::Pop => m.constant(4 * u64::from(word.yz())),
        Format::Get | Format::Save | Format::Number => zero,
        _ => m.register(Field::Z),
    };
    let third = match operation {
        Fcmpe | Fune | Feqle => m.special(Special::E),
        Divu => m.special(Special::D),
        Mux => m.special(Special::M),
        Stco => m.constant(word.x().into()),
        Cswap => m.register(Field::X),
        _ if is_among(operation, Bn, Csev) || is_store(operation) => m.register(Field::X),
        _ => zero,
    };
    m.review(Operands { y, z, third })
}

#[cfg_attr(optimised, inline(always))]
pub fn execute<M: Machine>(m: &mut M, opcode: u8) -> Attempt {
    let operation = ROWS[usize::from(opcode)].operation;
    let Operands { y, z, third } = operands(m, opcode);
    let next = m.constant(m.address().wrapping_add(4));
    let result = match operation {
        Add => {
            let sum = y + z;
            m.event(Event::Overflow, ((sum ^ y) & (sum ^ z)).is_negative(Bits64))?;
            sum
        }
        Sub | Neg => {
            let difference = y - z;
            let overflows = ((y ^ z) & (y ^ difference)).is_negative(Bits64);
            m.event(Event::Overflow, overflows)?;
            difference
        }
        Addu | Inch | Incmh | Incml | Incl => y + z,
        Subu | Negu => y - z,
        Addu2 => (y << 1) + z,
        Addu4 => (y << 2) + z,
        Addu8 => (y << 3) + z,
        Addu16 => (y << 4) + z,
        Mul => {
            let product = y * z;
            let high = y.multiply_high(z) - (sign_of(y) & z) - (sign_of(z) & y);
            m.event(Event::Overflow, high.differs(sign_of(product)))?;
            product
        }
        Mulu => {
            m.set_special(Special::H, y.multiply_high(z));
            y * z
        }
        Div => divide(m, y, z)?,
        Divu => {
            if m.rarely(third.differs(0) | z.equals(0))? {
                return m.on_stepper(|stepper| stepper.execute_rare(operation));
            }
            let quotient = y / z;
            m.set_special(Special::R, y - quotient * z);
            quotient
        }
        Cmp => three_way(y, z),
        Cmpu => z.below(y) - y.below(z),
        Sl => {
            let shifted = z.below(64).select(y << z, 0);
            m.event(Event::Overflow, shift_right(shifted, z).differs(y))?;
            shifted
        }
        Slu => z.below(64).select(y << z, 0),
        Sr => shift_right(y, z),
        Sru => z.below(64).select(y >> z, 0),

        Or | Orh | Ormh | Orml | Orl => y | z,
        Orn => y | not(z),
        Nor => not(y | z),
        Xor => y ^ z,
        And => y & z,
        Andn | Andnh | Andnmh | Andnml | Andnl => y & not(z),
        Nand => not(y & z),
        Nxor => not(y ^ z),
        Mux => z ^ ((y ^ z) & third),
        Bdif => saturating_difference(Bits8, y, z),
        Wdif => saturating_difference(Bits16, y, z),
        Tdif => saturating_difference(Bits32, y, z),
        Odif => z.below(y).select(y - z, 0),
        Sadd => (y & not(z)).count_ones(),
        Mor => matrix_product(y, z, |sum, term| sum | term),
        Mxor => matrix_product(y, z, |sum, term| sum ^ term),
        Seth | Setmh | Setml | Setl | Geta => z,
        Csn | Csz | Csp | Csod | Csnn | Csnz | Csnp | Csev | Zsn | Zsz | Zsp | Zsod | Zsnn
        | Zsnz | Zsnp | Zsev => holds(opcode, y).select(z, third),

        Ldb | Ldw | Ldt => m.load(width(opcode), y + z)?.sign_extended(width(opcode)),
        Ldbu | Ldwu | Ldtu | Ldo | Ldou => m.load(width(opcode), y + z)?,
        Ldunc => m.load(Bits64, y + z)?,
        Ldht => m.load(Bits32, y + z)? << 32,
        Stb | Stw | Stt => {
            let overflows = third.sign_extended(width(opcode)).differs(third);
            m.event(Event::Overflow, overflows)?;
            return m.store(width(opcode), y + z, third);
        }
        Stbu | Stwu | Sttu | Sto | Stou => return m.store(width(opcode), y + z, third),
        Stco | Stunc => return m.store(Bits64, y + z, third),
        Stht => return m.store(Bits32, y + z, third >> 32),
        Preld | Prego | Prest | Syncd | Syncid | Swym => return Ok(()),

        Bn | Bz | Bp | Bod | Bnn | Bnz | Bnp | Bev | Pbn | Pbz | Pbp | Pbod | Pbnn | Pbnz
        | Pbnp | Pbev => {
            m.branch(holds(opcode, third), z, opcode >= Pbn as u8);
            return Ok(());
        }
        Jmp => {
            m.jump(Jump::Plain, z);
            return Ok(());
        }
        Go => {
            m.check_target(y + z)?;
            m.set_result(next);
            m.jump(Jump::Plain, y + z);
            return Ok(());
        }
        Pushj | Pushgo => {
            m.check_target(y + z)?;
            m.push()?;
            m.set_special(Special::J, next);
            m.jump(Jump::Call, y + z);
            return Ok(());
        }
        Pop => {
            m.check_target(y + z)?;
            m.pop()?;
            m.jump(Jump::Return, y + z);
            return Ok(());
        }

        Get if let Some(special) = plain_special(m, Field::Z) => m.special(special),
        Put if let Some(special) = plain_special(m, Field::X) => {
            m.set_special(special, z);
            return Ok(());
        }
        _ => return m.uncommon(operation, Operands { y, z, third }),
    };
    m.set_result(result);
    Ok(())
}

/// The register that a `GET` or `PUT` names, if it holds just what it is given.
#[inline(always)]
fn plain_special<M: Machine>(m: &M, field: Field) -> Option<Special> {
    let word = m.instruction();
    let is_plain = |special: &Special| !(Special::C..=Special::A).contains(special);
    Special::from_number(field.of(word)).filter(|special| word.y() == 0 && is_plain(special))
}

/// The size of one of the first sixteen loads or stores.
#[inline(always)]
fn width(opcode: u8) -> Width {
    [Bits8, Bits16, Bits32, Bits64][usize::from(opcode >> 2 & 3)]
}

/// The condition of a branch, a `CS` or a `ZS`.
#[inline(always)]
fn holds<B: Bits>(opcode: u8, value: Val<B>) -> Val<B> {
    let condition = match opcode >> 1 & 3 {
        0 => value.is_negative(Bits64),
        1 => value.equals(0),
        2 => value.constant(0).less(Bits64, value),
        _ => value & 1,
    };
    match opcode & 8 {
        0 => condition,
        _ => condition.inverted(),
    }
}

#[inline(always)]
fn not<B: Bits>(value: Val<B>) -> Val<B> {
    value ^ u64::MAX
}

/// All ones or all zeros.
#[inline(always)]
fn sign_of<B: Bits>(value: Val<B>) -> Val<B> {
    value.shift_right_signed(63)
}

#[inline(always)]
fn shift_right<B: Bits>(value: Val<B>, count: Val<B>) -> Val<B> {
    value.shift_right_signed(count.below(64).select(count, 63))
}

/// The quotient is rounded down, so the remainder has the divisor's sign.
#[inline(always)]
fn divide<M: Machine>(m: &mut M, y: Value<M>, z: Value<M>) -> Attempt<Value<M>> {
    if m.rarely(z.equals(0))? {
        m.event(Event::DivideCheck, m.constant(1))?;
        m.set_special(Special::R, y);
        return Ok(z);
    }
    m.event(Event::Overflow, y.equals(SIGN) & z.equals(u64::MAX))?;
    let is_turned = z.is_negative(Bits64);
    let dividend = y.negated_if(is_turned);
    let is_negative = is_turned.select(y.constant(0).less(Bits64, y), y.is_negative(Bits64));
    // For a negative n and a positive d, floor(n / d) is !(!n / d).
    let flip = is_negative.negated();
    let quotient = ((dividend ^ flip) / z.negated_if(is_turned)) ^ flip;
    m.set_special(Special::R, y - quotient * z);
    Ok(quotient)
}

/// Subtracts in each lane, with zero where that would be negative.
#[inline(always)]
fn saturating_difference<B: Bits>(lane: Width, y: Val<B>, z: Val<B>) -> Val<B> {
    let tops = u64::MAX / lane.mask() * lane.sign_bit();
    let difference = ((y | tops) - (z & !tops)) ^ (not(y ^ z) & tops);
    let borrows = ((not(y) & z) | (not(y ^ z) & difference)) & tops;
    difference & not((borrows >> (lane.bits() - 1)) * lane.mask())
}

/// -1, 0 or 1, for signed values.
#[inline(always)]
pub fn three_way<B: Bits>(y: Val<B>, z: Val<B>) -> Val<B> {
    z.less(Bits64, y) - y.less(Bits64, z)
}

/// Each byte of the result combines the bytes of `y` that the same byte of `z` selects.
#[inline(always)]
fn matrix_product<B: Bits>(
    y: Val<B>,
    z: Val<B>,
    combine: impl Fn(Val<B>, Val<B>) -> Val<B>,
) -> Val<B> {
    const BYTES: u64 = u64::MAX / 0xff;
    let term = |bit: u64| (z >> bit & BYTES) * (y >> (8 * bit) & 0xff);
    (0..8).map(term).fold(y.constant(0), combine)
}
