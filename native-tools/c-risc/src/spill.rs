//! Keeps in the frame the values that got no register, or makes them anew if they are constants.

use crate::code::{Area, Code, End, Op, Operand, Place};
use crate::{Machine, Select};
use oldiron_c_ir::Reg;

/// The value of each register whose only write is a constant.
pub fn constants(code: &mut Code) -> Vec<Option<Operand>> {
    let mut constants = vec![None; code.registers as usize];
    let mut is_written = vec![false; constants.len()];
    for op in code.blocks.iter_mut().flat_map(|block| &mut block.ops) {
        let constant = match *op {
            Op::Move(_, src) if src.is_constant() => Some(src),
            _ => None,
        };
        op.each_write(|reg| {
            let is_first = !std::mem::replace(&mut is_written[reg.index()], true);
            constants[reg.index()] = constant.filter(|_| is_first);
        });
    }
    constants
}

pub fn store<M: Machine>(src: Reg, slot: u32) -> Op {
    let form = M::Select::store_form(M::LAYOUT.pointer);
    Op::Store(form, Operand::Reg(src), Place::Frame(Area::Spill(slot), 0))
}

struct Spiller<'a> {
    code: &'a mut Code,
    /// Where the value of each spilled register can be had.
    homes: Vec<Option<Operand>>,
    out: Vec<Op>,
    /// The spilled registers of the current instruction, each with the one that stands for it.
    stand_ins: Vec<(Reg, Reg)>,
}

pub fn rewrite<M: Machine>(code: &mut Code, spilled: &[usize], constants: &[Option<Operand>]) {
    let mut homes = vec![None; code.registers as usize];
    for &reg in spilled {
        homes[reg] = constants[reg].or_else(|| {
            code.spills += 1;
            Some(Operand::Spilled(code.spills - 1))
        });
    }
    let mut blocks = std::mem::take(&mut code.blocks);
    let mut spiller = Spiller {
        code,
        homes,
        out: Vec::new(),
        stand_ins: Vec::new(),
    };
    for block in &mut blocks {
        block.ops.drain(..).for_each(|op| spiller.op::<M>(op));
        if let End::Return(Some(result)) = &mut block.end {
            spiller.fetch_directly(result);
        }
        spiller.stand_ins.clear();
        block.end.each_read(|reg| spiller.fetch(reg));
        std::mem::swap(&mut block.ops, &mut spiller.out);
    }
    code.blocks = blocks;
}

impl Spiller<'_> {
    fn home(&self, reg: Reg) -> Option<Operand> {
        self.homes.get(reg.index()).copied().flatten()
    }

    fn fetch_directly(&self, operand: &mut Operand) {
        if let Operand::Reg(reg) = *operand {
            *operand = self.home(reg).unwrap_or(*operand);
        }
    }

    fn fetch(&mut self, reg: &mut Reg) {
        let Some(home) = self.home(*reg) else { return };
        let known = self.stand_ins.iter().find(|pair| pair.0 == *reg);
        *reg = known.map(|pair| pair.1).unwrap_or_else(|| {
            let stand_in = self.code.new_reg();
            self.out.push(Op::Move(stand_in, home));
            self.stand_ins.push((*reg, stand_in));
            stand_in
        });
    }

    fn op<M: Machine>(&mut self, mut op: Op) {
        match &mut op {
            Op::Move(dst, _) if self.home(*dst).is_some_and(Operand::is_constant) => return,
            Op::Move(_, src) => self.fetch_directly(src),
            Op::Call { arguments, .. } => {
                (arguments.iter_mut()).for_each(|(_, each)| self.fetch_directly(each));
            }
            _ => {}
        }
        if let Op::Move(dst, Operand::Reg(src)) = op
            && let Some(Operand::Spilled(slot)) = self.home(dst)
        {
            return self.out.push(store::<M>(src, slot));
        }
        let mut stores = Vec::new();
        let stepped = match op.place_mut() {
            Some(&mut Place::Stepping(base, ..)) => self.home(base),
            _ => None,
        };
        self.stand_ins.clear();
        op.each_read(|reg| self.fetch(reg));
        if let (Some(Operand::Spilled(slot)), Some(&mut Place::Stepping(base, ..))) =
            (stepped, op.place_mut())
        {
            stores.push(store::<M>(base, slot));
        }
        op.each_result(|reg| {
            if let Some(Operand::Spilled(slot)) = self.home(*reg) {
                *reg = self.code.new_reg();
                stores.push(store::<M>(*reg, slot));
            }
        });
        self.out.push(op);
        self.out.extend(stores);
    }
}
