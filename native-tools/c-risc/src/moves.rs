//! Puts the machine's registers in the code, and brings values to and from those of calls.

use crate::allocate::Allocation;
use crate::code::{Area, Code, End, Op, Operand, Place};
use crate::{Machine, Select};
use oldiron_c_ir::Reg;

/// Afterwards calls and returns have no operands to place, and no operand is `Spilled`.
pub fn settle<M: Machine>(code: &mut Code, allocation: &Allocation) {
    let (registers, hole) = (M::REGISTERS, allocation.hole);
    let machine = |number: u8| Reg(number.into());
    code.rename(|reg| machine(allocation.names[reg.index()]));
    for block in &mut code.blocks {
        let mut out = Vec::with_capacity(block.ops.len());
        for mut op in block.ops.drain(..) {
            match &mut op {
                Op::Move(dst, src) => transfer::<M>(&mut out, *dst, *src),
                Op::Enter(parameters) => {
                    let moves = parameters.iter();
                    let moves = moves.map(|&(dst, from)| (dst, Operand::Reg(machine(from))));
                    all_at_once::<M>(&mut out, moves.collect());
                }
                Op::Call {
                    arguments, result, ..
                } => {
                    let moves = arguments.drain(..);
                    let moves = moves.map(|(port, src)| (machine(registers.port(port, hole)), src));
                    all_at_once::<M>(&mut out, moves.collect());
                    let result = result.take();
                    out.push(op);
                    if let Some(dst) = result {
                        let src = Operand::Reg(machine(registers.result(hole)));
                        transfer::<M>(&mut out, dst, src);
                    }
                }
                _ => out.push(op),
            }
        }
        if let End::Return(Some(result)) = block.end {
            transfer::<M>(&mut out, machine(registers.first), result);
        }
        block.ops = out;
    }
}

fn transfer<M: Machine>(out: &mut Vec<Op>, dst: Reg, src: Operand) {
    let Operand::Spilled(slot) = src else {
        return out.extend((src != Operand::Reg(dst)).then_some(Op::Move(dst, src)));
    };
    let place = Place::Frame(Area::Spill(slot), 0);
    match out.last() {
        Some(&Op::Store(_, stored, to)) if to == place => transfer::<M>(out, dst, stored),
        _ => out.push(Op::Load {
            form: M::Select::load_form(M::LAYOUT.pointer),
            dst,
            place,
            volatile: false,
        }),
    }
}

/// Makes moves to distinct registers as if none came before another.
fn all_at_once<M: Machine>(out: &mut Vec<Op>, moves: Vec<(Reg, Operand)>) {
    let (mut pending, others): (Vec<_>, Vec<_>) =
        (moves.into_iter()).partition(|(_, src)| matches!(src, Operand::Reg(_)));
    loop {
        pending.retain(|&(dst, src)| src != Operand::Reg(dst));
        let is_read = |reg: Reg| pending.iter().any(|&(_, src)| src == Operand::Reg(reg));
        if let Some(ready) = pending.iter().position(|&(dst, _)| !is_read(dst)) {
            let (dst, src) = pending.remove(ready);
            out.push(Op::Move(dst, src));
        } else if let Some((a, Operand::Reg(b))) = pending.pop() {
            // Only cycles are left. An exchange shortens one, and needs no spare register.
            let both = [a, b].map(Operand::Reg);
            out.extend([a, b, a].map(|dst| Op::Compute(M::REGISTERS.exclusive_or, dst, both)));
            for (_, src) in pending.iter_mut().filter(|(_, src)| *src == both[0]) {
                *src = both[1];
            }
        } else {
            break;
        }
    }
    for (dst, src) in others {
        transfer::<M>(out, dst, src);
    }
}
