//! What each instruction does. Nothing is changed until the last thing that can fail is past.

use crate::machine::{Attempt, Jump, Machine, Value};
use crate::state::CONTROLS;
use oldiron_engine::Width::{Bits8, Bits16, Bits32};
use oldiron_engine::{Bits, Val, Width};
use oldiron_p32w_isa::{Format, Mnemonic, Row, SP, Word};

const WORD: u64 = Bits32.mask();

/// Privilege has been checked.
#[inline(always)]
pub fn execute<M: Machine>(machine: &mut M, row: &Row, word: Word) -> Attempt {
    use Mnemonic::*;
    let Row {
        mnemonic, format, ..
    } = *row;
    let mut it = Instruction {
        machine,
        format,
        word,
    };
    match mnemonic {
        Add | Addi => it.compute(|b, c| b + c),
        Sub => it.compute(|b, c| b - c),
        And | Andi => it.compute(|b, c| b & c),
        Or | Ori => it.compute(|b, c| b | c),
        Xor | Xori => it.compute(|b, c| b ^ c),
        Nor => it.compute(|b, c| (b | c) ^ WORD),
        Sll | Slli => it.compute(|b, c| b << (c & 31)),
        Srl | Srli => it.compute(|b, c| b >> (c & 31)),
        Sra | Srai => it.compute(|b, c| signed(b).shift_right_signed(c & 31)),
        Slt | Slti => it.compute(|b, c| b.less(Bits32, c)),
        Sltu | Sltiu => it.compute(|b, c| b.below(c & WORD)),
        Lui => it.compute(|_, c| c << 16),
        Li32 => it.load_wide(),
        Mul => it.compute(|b, c| b * c),
        Mulh => it.compute(|b, c| (signed(b) * signed(c)) >> 32),
        Mulhu => it.compute(|b, c| (b * c) >> 32),
        Div => it.compute(|b, c| c.equals(0).select(WORD, signed_quotient(b, c))),
        Divu => it.compute(|b, c| c.equals(0).select(WORD, b / c)),
        Rem => it.compute(|b, c| b - signed_quotient(b, c) * c),
        Remu => it.compute(|b, c| b - b / c * c),
        Lb | Lbx | Lbp => it.load(Bits8, true),
        Lh | Lhx | Lhp => it.load(Bits16, true),
        Lw | Lwx | Lwp => it.load(Bits32, false),
        Lbu | Lbux | Lbup => it.load(Bits8, false),
        Lhu | Lhux | Lhup => it.load(Bits16, false),
        Sb | Sbx | Sbp => it.store(Bits8),
        Sh | Shx | Shp => it.store(Bits16),
        Sw | Swx | Swp => it.store(Bits32),
        Swap => it.swap(),
        Beq => it.branch(|a, b| a.equals(b)),
        Bne => it.branch(|a, b| a.differs(b)),
        Blt => it.branch(|a, b| a.less(Bits32, b)),
        Bge => it.branch(|a, b| a.less(Bits32, b).inverted()),
        Bltu => it.branch(|a, b| a.below(b)),
        Bgeu => it.branch(|a, b| a.below(b).inverted()),
        Jmp | Jr => it.jump(Jump::Plain),
        Call | Callr => it.jump(Jump::Call),
        Ret => it.come_back(),
        Mfcr | Mtcr => it.move_control(mnemonic),
        Halt | Syscall | Rte | Break | Wait | Tlbw => it.machine.system(mnemonic),
    }
}

#[inline(always)]
fn signed<B: Bits>(value: Val<B>) -> Val<B> {
    value.sign_extended(Bits32)
}

/// Truncates. A divisor of zero gives something that times zero is zero.
#[inline(always)]
fn signed_quotient<B: Bits>(dividend: Val<B>, divisor: Val<B>) -> Val<B> {
    let magnitude = |value: Val<B>| value.negated_if(value.is_negative(Bits32)) & WORD;
    (magnitude(dividend) / magnitude(divisor)).negated_if((dividend ^ divisor).is_negative(Bits32))
}

struct Instruction<'a, M> {
    machine: &'a mut M,
    format: Format,
    word: Word,
}

impl<M: Machine> Instruction<'_, M> {
    #[inline(always)]
    fn compute(&mut self, operation: impl FnOnce(Value<M>, Value<M>) -> Value<M>) -> Attempt {
        let Instruction { machine, word, .. } = self;
        let right = match self.format {
            Format::R => machine.register(word.c()),
            Format::I => machine.constant(word.signed() as u64),
            _ => machine.constant(word.unsigned().into()),
        };
        let result = operation(machine.register(word.b()), right);
        machine.set_register(word.a(), result);
        Ok(())
    }

    #[inline(always)]
    fn load_wide(&mut self) -> Attempt {
        let value = self.machine.second_word()?;
        self.machine.set_register(self.word.b(), value);
        Ok(())
    }

    /// The base register's value, and the address.
    #[inline(always)]
    fn address(&mut self) -> (Value<M>, Value<M>) {
        let Instruction { machine, word, .. } = self;
        let base = machine.register(word.b());
        let offset = match self.format {
            Format::X => machine.register(word.c()) << u64::from(word.scale_shift()),
            Format::P => machine.constant(word.offset() as u64),
            _ => machine.constant(word.signed() as u64),
        };
        (base, (base + offset) & WORD)
    }

    #[inline(always)]
    fn advance(&mut self, base: Value<M>) -> Attempt {
        if self.format == Format::P {
            let advanced = base + self.word.increment() as u64;
            self.machine.set_register(self.word.b(), advanced);
        }
        Ok(())
    }

    #[inline(always)]
    fn load(&mut self, width: Width, is_signed: bool) -> Attempt {
        let (base, address) = self.address();
        let value = self.machine.load(width, address)?;
        let value = if is_signed {
            value.sign_extended(width)
        } else {
            value
        };
        self.machine.set_register(self.word.a(), value);
        self.advance(base)
    }

    #[inline(always)]
    fn store(&mut self, width: Width) -> Attempt {
        let (base, address) = self.address();
        let value = self.machine.register(self.word.a());
        self.machine.store(width, address, value)?;
        self.advance(base)
    }

    #[inline(always)]
    fn swap(&mut self) -> Attempt {
        let (_, address) = self.address();
        let old = self.machine.load(Bits32, address)?;
        self.store(Bits32)?;
        self.machine.set_register(self.word.a(), old);
        Ok(())
    }

    #[inline(always)]
    fn branch(&mut self, test: impl FnOnce(Value<M>, Value<M>) -> Value<M>) -> Attempt {
        let Instruction { machine, word, .. } = self;
        let condition = test(machine.register(word.a()), machine.register(word.b()));
        machine.branch(condition, word.branch_target(machine.pc()));
        Ok(())
    }

    #[inline(always)]
    fn jump(&mut self, kind: Jump) -> Attempt {
        let Instruction { machine, word, .. } = self;
        let target = if self.format == Format::J {
            machine.constant(word.jump_target(machine.pc()).into())
        } else {
            let target = machine.register(word.b());
            machine.check_target(target)?;
            target
        };
        if kind == Jump::Call {
            let sp = (machine.register(SP) - 4) & WORD;
            let resume = machine.constant(machine.pc().wrapping_add(4).into());
            machine.store(Bits32, sp, resume)?;
            machine.set_register(SP, sp);
        }
        machine.jump(kind, target);
        Ok(())
    }

    #[inline(always)]
    fn come_back(&mut self) -> Attempt {
        let machine = &mut *self.machine;
        let sp = machine.register(SP);
        let target = machine.load(Bits32, sp)?;
        machine.check_target(target)?;
        machine.set_register(SP, sp + 4);
        machine.jump(Jump::Return, target);
        Ok(())
    }

    #[inline(always)]
    fn move_control(&mut self, mnemonic: Mnemonic) -> Attempt {
        let Instruction { machine, word, .. } = self;
        let Some(row) = CONTROLS.get(usize::from(word.b())) else {
            return machine.system(mnemonic);
        };
        if mnemonic == Mnemonic::Mtcr {
            let value = machine.register(word.a()) & u64::from(row.kept);
            return machine.write_control(row, value);
        }
        let value = machine.control(row.control);
        machine.set_register(word.a(), value);
        machine.charge(row.extra_read_cycles);
        Ok(())
    }
}
