//! Builds the Cranelift function for a region: `fn(core, code) -> next address`.

use super::call::signature;
use super::expression::IN_BOUNDS;
use super::graph::{Graph, Id, Node};
use super::plan::Plan;
use super::trace::{Changes, Destination, Edge, Region, SlotSet, Step, members, of_class};
use crate::value::Op;
use crate::{Slot, SlotClass, Width};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    Block, BlockArg, Function, InstBuilder, StackSlot, StackSlotData, StackSlotKind, Value, types,
};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

/// Where the arguments wait.
pub(super) const CORE: i32 = 0;
pub(super) const CODE: i32 = 8;

/// Where things are in a core.
pub(super) struct Layout {
    pub slots: &'static [Slot],
    pub meter: usize,
    pub call: usize,
    pub stack_limit: usize,
    /// In the code, not the core.
    pub links: usize,
    pub state: usize,
    pub state_size: usize,
}

impl Layout {
    /// The offset in the core of an access to the state. This check is what makes regions safe.
    pub fn place(&self, offset: usize, greatest_index: u64, length: u64) -> i32 {
        let end = offset as u128 + u128::from(greatest_index) + u128::from(length);
        assert!(
            end <= self.state_size as u128,
            "an access may leave the state"
        );
        i32::try_from(self.state + offset).expect("a state under 2 GiB")
    }
}

pub(super) struct Lowering<'a> {
    pub builder: FunctionBuilder<'a>,
    pub graph: &'a Graph,
    pub layout: &'a Layout,
    /// A value that lived across calls would be kept on the stack and reloaded at every use, so
    /// the core is a new value after each call, and the two arguments wait in `arguments`.
    pub core: Value,
    core_variable: Variable,
    arguments: StackSlot,
    /// The nodes computed on the path to here, and the order they came in.
    pub values: Vec<Option<Value>>,
    pub computed: Vec<Id>,
    region: &'a Region,
    plan: Plan,
    window_base: Option<usize>,
    /// What this trace has written through so far, for each slot.
    stored: Vec<Option<Id>>,
    /// One for each slot, then the meter.
    variables: Vec<Variable>,
    trace_blocks: Vec<Block>,
    /// Returns its parameter.
    pub exit: Block,
    /// For each node, the last trace that was found to need it.
    needed_by: Vec<usize>,
}

pub(super) fn lower(
    function: &mut Function,
    context: &mut FunctionBuilderContext,
    host: &dyn TargetIsa,
    graph: &Graph,
    region: &Region,
    layout: &Layout,
) {
    function.signature = signature(2, host.default_call_conv());
    let mut builder = FunctionBuilder::new(function, context);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let mut lowering = Lowering {
        core: builder.block_params(entry)[0],
        core_variable: builder.declare_var(types::I64),
        arguments: builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            16,
            3,
        )),
        variables: (0..=layout.slots.len())
            .map(|_| builder.declare_var(types::I64))
            .collect(),
        trace_blocks: (region.traces.iter())
            .map(|_| builder.create_block())
            .collect(),
        exit: builder.create_block(),
        builder,
        graph,
        layout,
        values: vec![None; graph.len()],
        computed: Vec::new(),
        region,
        plan: Plan::new(region, layout.slots),
        window_base: members(of_class(layout.slots, SlotClass::WindowBase)).next(),
        stored: vec![None; layout.slots.len()],
        needed_by: vec![usize::MAX; graph.len()],
    };
    let next = (lowering.builder).append_block_param(lowering.exit, types::I64);
    let calls = |edge: &Edge| matches!(edge.to, Destination::Call { .. });
    if region.traces.iter().any(|trace| trace.edges().any(calls)) {
        for (offset, argument) in [CORE, CODE]
            .into_iter()
            .zip(lowering.builder.block_params(entry).to_vec())
        {
            (lowering.builder.ins()).stack_store(types::I64, argument, lowering.arguments, offset);
        }
    }
    lowering.enter_from_memory(0);
    for trace in 0..region.traces.len() {
        lowering.trace(trace);
    }
    let mut builder = lowering.builder;
    builder.switch_to_block(lowering.exit);
    builder.ins().return_(&[next]);
    builder.seal_all_blocks();
    builder.finalize(host.frontend_config());
}

impl Lowering<'_> {
    pub fn input(&mut self, slot: usize) -> Value {
        if slot == self.layout.slots.len() || self.plan.registers & 1 << slot != 0 {
            self.builder.use_var(self.variables[slot])
        } else {
            self.load_slot(slot)
        }
    }

    pub fn argument(&mut self, offset: i32) -> Value {
        (self.builder.ins()).stack_load(types::I64, types::I64, self.arguments, offset)
    }

    /// A block that is as cold as the present one.
    pub fn create_block(&mut self) -> Block {
        let (present, block) = (self.builder.current_block(), self.builder.create_block());
        if present.is_some_and(|present| self.builder.func.layout.is_cold(present)) {
            self.builder.set_cold_block(block);
        }
        block
    }

    fn slot_address(&mut self, slot: usize) -> (Width, Value, i32) {
        let Slot {
            offset,
            width,
            class,
            ..
        } = self.layout.slots[slot];
        let (base, reach) = match self.window_base.filter(|_| class == SlotClass::Windowed) {
            Some(base) => {
                let count = self.input(base);
                let index = (self.builder.ins()).ishl_imm_u(count, width.bytes().ilog2() as i64);
                (
                    self.builder.ins().iadd(self.core, index),
                    self.layout.slots[base].mask.saturating_mul(width.bytes()),
                )
            }
            None => (self.core, 0),
        };
        (width, base, self.layout.place(offset, reach, width.bytes()))
    }

    fn load_slot(&mut self, slot: usize) -> Value {
        let (width, base, offset) = self.slot_address(slot);
        let value = self.load_from(width, base, offset);
        // Proofs of bounds rest on the mask, so it is enforced and not assumed.
        match self.layout.slots[slot].mask {
            mask if mask == width.mask() => value,
            mask => self.builder.ins().band_imm_u(value, mask as i64),
        }
    }

    fn meter_variable(&self) -> Variable {
        self.variables[self.layout.slots.len()]
    }

    fn load_slots(&mut self, slots: SlotSet) {
        // The window's base comes before the slots that are found by it.
        let windowed = self.plan.windowed;
        for slot in members(slots & !windowed).chain(members(slots & windowed)) {
            let value = self.load_slot(slot);
            self.builder.def_var(self.variables[slot], value);
        }
    }

    fn enter_from_memory(&mut self, trace: usize) {
        self.builder.def_var(self.core_variable, self.core);
        self.load_slots(self.plan.live[trace] & self.plan.registers);
        let meter = self.load_from(Width::Bits64, self.core, self.layout.meter as i32);
        self.builder.def_var(self.meter_variable(), meter);
        self.builder.ins().jump(self.trace_blocks[trace], &[]);
    }

    fn trace(&mut self, trace: usize) {
        self.mark_needed(trace);
        self.builder.switch_to_block(self.trace_blocks[trace]);
        self.forget_since(0);
        self.stored.fill(None);
        self.core = self.builder.use_var(self.core_variable);
        self.steps(trace, &self.region.traces[trace].steps);
    }

    fn steps(&mut self, trace: usize, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Evaluate(id) if self.needed_by[id.index()] == trace => {
                    if self.graph.as_constant(*id).is_none() {
                        self.value(*id);
                    }
                }
                Step::Evaluate(_) => {}
                Step::Store(access, value) => self.store(*access, *value),
                Step::Clear(access, bytes) => self.clear(*access, *bytes),
                Step::CopyReversed { to, from, count } => self.copy_reversed(*to, *from, *count),
                Step::Rarely(condition, steps) => {
                    let condition = self.condition(*condition);
                    self.aside(condition, true, |this, onward| {
                        this.steps(trace, steps);
                        this.builder.ins().jump(onward, &[]);
                    });
                }
                Step::SaveWindow(changes) => self.save(trace, changes, self.plan.windowed),
                Step::Exit(None, edge) => self.take(trace, edge),
                Step::Exit(Some(condition), edge) => self.take_if(*condition, trace, edge),
            }
        }
    }

    fn take_if(&mut self, condition: Id, from: usize, edge: &Edge) {
        self.write_through(&edge.changes, self.plan.surviving(edge));
        // Of two conditions for a rare exit, the second is worked out only when the first holds.
        let (first, second) = match self.graph[condition] {
            Node::Binary(Op::And, a, b)
                if edge.is_rare && self.graph.bits(a) | self.graph.bits(b) == 1 =>
            {
                (a, Some(b))
            }
            _ => (condition, None),
        };
        let first = self.condition(first);
        self.aside(first, edge.is_rare, |this, onward| {
            if let Some(second) = second {
                let second = this.condition(second);
                this.branch(second, true, onward);
            }
            this.take(from, edge);
        });
    }

    /// Goes on in a new block if `condition` holds, and otherwise at `otherwise`.
    fn branch(&mut self, condition: Value, is_rare: bool, otherwise: Block) {
        let taken = self.create_block();
        if is_rare {
            self.builder.set_cold_block(taken);
        }
        (self.builder.ins()).brif(condition, taken, &[], otherwise, &[]);
        self.builder.seal_block(taken);
        self.builder.switch_to_block(taken);
    }

    /// Emits a path that is taken on `condition`. It is given the block that follows otherwise.
    fn aside(&mut self, condition: Value, is_rare: bool, path: impl FnOnce(&mut Self, Block)) {
        let onward = self.create_block();
        self.branch(condition, is_rare, onward);
        let computed = self.computed.len();
        path(self, onward);
        self.forget_since(computed);
        self.builder.seal_block(onward);
        self.builder.switch_to_block(onward);
    }

    fn forget_since(&mut self, computed: usize) {
        for id in self.computed.drain(computed..) {
            self.values[id.index()] = None;
        }
    }

    fn take(&mut self, from: usize, edge: &Edge) {
        let meter = self.value(edge.meter);
        match edge.to {
            Destination::Leave(address) => {
                let address = self.value(address);
                self.leave(from, edge, meter, address);
            }
            Destination::Call { target, resume } => {
                let (routine, target) = (self.graph.as_constant(target), self.value(target));
                self.write_back(from, edge, meter);
                self.call(target, routine, meter, self.region.traces[resume].address);
                let before = self.core;
                self.core = self.argument(CORE);
                self.enter_from_memory(resume);
                self.core = before;
            }
            Destination::Trace(to) => {
                let live = self.plan.live[to];
                let carried: Vec<_> = (edge.changes.among(live & self.plan.registers))
                    .map(|(slot, id)| (self.variables[slot], self.value(id)))
                    .collect();
                if self.plan.checks_meter(from, to) {
                    let ins = self.builder.ins();
                    let time_is_up = ins.icmp_imm_s(IntCC::SignedGreaterThanOrEqual, meter, 0);
                    self.aside(time_is_up, true, |this, _| {
                        let address = this.constant(this.region.traces[to].address);
                        this.leave(from, edge, meter, address);
                    });
                }
                let stored = live & !self.plan.registers | self.plan.written_through;
                self.store_slots(&edge.changes, stored & self.plan.surviving(edge));
                for (variable, value) in carried {
                    self.builder.def_var(variable, value);
                }
                self.load_slots(live & !self.plan.surviving(edge));
                self.builder.def_var(self.meter_variable(), meter);
                self.builder.ins().jump(self.trace_blocks[to], &[]);
            }
        }
    }

    fn leave(&mut self, from: usize, edge: &Edge, meter: Value, address: Value) {
        self.write_back(from, edge, meter);
        self.builder
            .ins()
            .jump(self.exit, &[BlockArg::Value(address)]);
    }

    /// Brings all of memory up to date.
    fn write_back(&mut self, from: usize, edge: &Edge, meter: Value) {
        self.save(from, &edge.changes, self.plan.surviving(edge));
        let offset = self.layout.meter as i32;
        self.builder
            .ins()
            .store(IN_BOUNDS, meter, self.core, offset);
    }

    /// Brings the memory of `slots` up to date.
    fn save(&mut self, from: usize, changes: &Changes, slots: SlotSet) {
        self.store_slots(changes, slots);
        for slot in members(self.plan.dirty[from] & slots & !changes.written) {
            let value = self.input(slot);
            let (width, base, offset) = self.slot_address(slot);
            let ins = self.builder.ins();
            match width {
                Width::Bits8 => ins.istore8(IN_BOUNDS, value, base, offset),
                Width::Bits16 => ins.istore16(IN_BOUNDS, value, base, offset),
                Width::Bits32 => ins.istore32(IN_BOUNDS, value, base, offset),
                Width::Bits64 => ins.store(IN_BOUNDS, value, base, offset),
            };
        }
    }

    fn write_through(&mut self, changes: &Changes, slots: SlotSet) {
        let slots = slots & self.plan.written_through;
        self.store_slots(changes, slots);
        for (slot, id) in changes.among(slots) {
            self.stored[slot] = Some(id);
        }
    }

    fn store_slots(&mut self, changes: &Changes, slots: SlotSet) {
        // A value may read a slot that is about to be overwritten, so all are computed first.
        let unstored = changes
            .among(slots)
            .filter(|&(slot, id)| self.stored[slot] != Some(id));
        let stores: Vec<_> = (Vec::from_iter(unstored).into_iter())
            .map(|(slot, id)| {
                let (width, base, offset) = self.slot_address(slot);
                (self.narrow(id, width), base, offset)
            })
            .collect();
        for (value, base, offset) in stores {
            self.builder.ins().store(IN_BOUNDS, value, base, offset);
        }
    }

    fn mark_needed(&mut self, trace: usize) {
        let mut pending = Vec::new();
        let mut steps = Vec::from_iter(&self.region.traces[trace].steps);
        while let Some(step) = steps.pop() {
            match step {
                Step::Evaluate(_) => {}
                Step::Rarely(condition, inner) => {
                    pending.push(*condition);
                    steps.extend(inner);
                }
                Step::Store(access, value) | Step::Clear(access, value) => {
                    pending.extend([access.index, *value]);
                }
                Step::CopyReversed { to, from, count } => {
                    pending.extend([to.index, from.index, *count])
                }
                Step::SaveWindow(changes) => {
                    pending.extend(changes.among(self.plan.windowed).map(|(_, id)| id));
                }
                Step::Exit(condition, edge) => {
                    pending.extend(condition.iter().chain([&edge.meter]));
                    let wanted = self.plan.wanted(trace, edge);
                    pending.extend(edge.changes.among(wanted).map(|(_, id)| id));
                    if let Destination::Leave(target) | Destination::Call { target, .. } = edge.to {
                        pending.push(target);
                    }
                }
            }
        }
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.needed_by[id.index()], trace) != trace {
                match self.graph[id] {
                    Node::Constant(_) | Node::Input(_) => {}
                    Node::Load(access) => pending.push(access.index),
                    Node::Checked(inner) => pending.push(inner),
                    Node::Binary(_, a, b) => pending.extend([a, b]),
                    Node::Select(condition, a, b) => pending.extend([condition, a, b]),
                }
            }
        }
    }
}
