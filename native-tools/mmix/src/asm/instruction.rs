//! Machine instructions.

use super::Assembler;
use super::expression::Operand;
use super::operations::{Opcode, Wanted, wanted};
use super::report::{Result, fault};
use super::symbols::{Base, Value};
use crate::object::Kind;
use crate::relative::Reach;
use oldiron_mmix_isa::{Format, Operation};

/// Selects an operation's immediate form.
const IMMEDIATE: u32 = 1 << 24;
/// The register that expanded instructions may change.
const SCRATCH: u32 = 255;

pub(super) const TOO_FAR: &str = "the target is too far away; use JMP, GO or PUSHGO to reach it";
pub(super) const UNALIGNED: &str = "the target is not a multiple of 4, and is rounded down; \
                                    put TETRA 0 or LOC (@+3)&-4 before its label";

fn opcode_bits(operation: Operation) -> u32 {
    (operation as u32) << 24
}

impl Assembler<'_> {
    /// The number of operands is already checked.
    pub(super) fn instruction(&mut self, opcode: Opcode, operands: &[Operand]) -> Result<()> {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let is_register = last.value.base == Base::Register;
        let operation = match opcode {
            Opcode::Machine(operation) => operation,
            Opcode::Set if is_register => Operation::Or,
            Opcode::Set => Operation::Setl,
            _ => Operation::Addu,
        };
        let (format, [wanted_x, wanted_y, wanted_last]) =
            (operation.row().format, wanted(operation));
        let immediate = if format.has_immediate() && !is_register {
            IMMEDIATE
        } else {
            0
        };
        let mut unknown_bytes = 0;
        let rest = match operands {
            &[_, y, z] => {
                self.field(y, wanted_y, 1)? << 8 | self.field(z, wanted_last, 1)? | immediate
            }
            // `$X,$Y` stands for `$X,$Y,0`.
            _ if is_register && matches!(format, Format::General | Format::ByteX) => {
                (last.value.number as u32) << 8 | IMMEDIATE
            }
            _ if opcode.refers_to_memory() && self.options.relocatable => {
                self.linked_address(operation, first.value.number as u32 & 255, last)?
            }
            _ if opcode.refers_to_memory() => self.address(last)?,
            _ if format.has_backward() && !is_register => {
                let reach = if format == Format::Jump {
                    Reach::Jump
                } else {
                    Reach::Branch
                };
                self.relative(last, operation, reach)?.unwrap_or_else(|| {
                    unknown_bytes = reach as usize / 8;
                    0
                })
            }
            [_] => self.field(last, wanted_last, 3)?,
            // With two operands, these leave out Y.
            _ if matches!(format, Format::ByteY | Format::Rounded | Format::Bytes) => {
                self.field(last, wanted_last, 1)? | immediate
            }
            _ => self.field(last, wanted_last, 2)? | immediate,
        };
        let x = if operands.len() > 1 {
            self.field(first, wanted_x, 1)?
        } else {
            0
        };
        self.emit(
            &(opcode_bits(operation) | x << 16 | rest).to_be_bytes(),
            unknown_bytes,
        )
    }

    /// The operand as a field of `size` bytes.
    pub(super) fn field(&mut self, operand: Operand, wanted: Wanted, size: u32) -> Result<u32> {
        let number = self.known(operand)?;
        match (wanted, operand.value.base) {
            (Wanted::Register, Base::Pure) => {
                self.warn(
                    operand.offset,
                    format!("a register belongs here, so this means ${}", number as u8),
                );
            }
            (Wanted::Number, Base::Register) => {
                self.warn(operand.offset, format!("a number belongs here, so this means {number}, not the contents of ${number}"));
            }
            _ => {}
        }
        let largest = u32::MAX >> (32 - 8 * size);
        let kept = number as u32 & largest;
        if number != kept.into() {
            let hint = if (number as i64) < 0 {
                "; for a negative number, use SUB or NEG"
            } else {
                ""
            };
            let hint = if self.opcode.is_instruction() {
                hint
            } else {
                ""
            };
            self.warn(
                operand.offset,
                format!(
                    "{} is outside 0 to {largest}, and becomes {kept}{hint}",
                    number as i64
                ),
            );
        }
        Ok(kept)
    }

    /// The bits that lead to `target`, or `None` if they are filled in later.
    fn relative(
        &mut self,
        target: Operand,
        operation: Operation,
        reach: Reach,
    ) -> Result<Option<u32>> {
        if target.value.base != self.location.base {
            self.refer(
                target,
                if operation == Operation::Pushj {
                    Kind::Call
                } else {
                    Kind::Relative(reach)
                },
            )?;
            return Ok(None);
        }
        if !target.value.number.is_multiple_of(4) {
            self.warn(target.offset, UNALIGNED);
        }
        let bits = reach.bits(self.location.number, target.value.number);
        bits.map_or_else(|| fault(target.offset, TOO_FAR), |bits| Ok(Some(bits)))
    }

    /// Y and Z for an address, from the closest base register at or below it.
    fn address(&mut self, operand: Operand) -> Result<u32> {
        let address = self.known(operand)?;
        let bases = (0..255).rev().zip(self.globals.iter().copied());
        let closest = bases
            .filter(|&(_, base)| (1..=address).contains(&base))
            .max_by_key(|&(_, base)| base);
        let (register, offset) = closest.map_or((None, address), |(register, base)| {
            (Some(register), address - base)
        });
        if let (Some(register), ..256) = (register, offset) {
            return Ok(register << 8 | offset as u32 | IMMEDIATE);
        }
        if !self.options.expand {
            return fault(
                operand.offset,
                format!(
                    "no base register is within 255 bytes below the address #{address:x}; \
                     put GREG @ just before the data, or assemble with -x"
                ),
            );
        }
        let mut first = Operation::Seth;
        for (index, wyde) in (0..).zip([48, 32, 16, 0].map(|shift| (offset >> shift) as u16)) {
            if wyde != 0 || index == 3 && first == Operation::Seth {
                self.emit(
                    &((first as u32 + index) << 24 | SCRATCH << 16 | u32::from(wyde)).to_be_bytes(),
                    0,
                )?;
                first = Operation::Orh;
            }
        }
        Ok(register.map_or(SCRATCH << 8 | IMMEDIATE, |register| register << 8 | SCRATCH))
    }

    /// In an object, an address is a `SETL` of its offset from a base that the linker chooses.
    fn linked_address(&mut self, operation: Operation, x: u32, address: Operand) -> Result<u32> {
        let only_writes_x =
            operation == Operation::Addu || (Operation::Ldb..=Operation::Ldht).contains(&operation);
        let reads_x = operation == Operation::Cswap
            || (Operation::Stb..=Operation::Stunc).contains(&operation);
        if x == SCRATCH && reads_x && operation != Operation::Stco {
            return fault(
                address.offset,
                "$255 is needed to reach this address, so it cannot be stored there",
            );
        }
        let register = if only_writes_x { x } else { SCRATCH };
        self.refer(address, Kind::Based)?;
        self.emit(
            &(opcode_bits(Operation::Setl) | register << 16).to_be_bytes(),
            2,
        )?;
        Ok(register)
    }

    pub(super) fn datum(&mut self, operand: Operand, size: u8) -> Result<()> {
        if size < 8 {
            let value = self.field(operand, Wanted::Number, size.into())?;
            return self.emit(&value.to_be_bytes()[4 - usize::from(size)..], 0);
        }
        let (number, unknown_bytes) = match operand.value {
            Value {
                base: Base::Pure,
                number,
            } => (number, 0),
            Value {
                base: Base::Register,
                ..
            } => (self.field(operand, Wanted::Number, 1)?.into(), 0),
            _ => self.refer(operand, Kind::Octa).map(|()| (0, 4))?,
        };
        number
            .to_be_bytes()
            .chunks(4)
            .try_for_each(|tetra| self.emit(tetra, unknown_bytes))
    }
}
