//! What a CPU's instructions drive to build one trace.

use super::graph::{Access, Graph, Id};
use super::probe::{Probe, Probes};
use super::trace::{Changes, Destination, Edge, Modes, SlotSet, Step, Trace, members, of_class};
use crate::dispatch::STEP;
use crate::meter::{CYCLE_SHIFT, INSTRUCTION_SHIFT};
use crate::value::Op;
use crate::{Bits, Slot, SlotClass, Val, Width};
use std::cell::RefCell;

/// A value that translated code will compute.
#[derive(Clone, Copy)]
pub struct Symbol<'g> {
    graph: &'g RefCell<Graph>,
    pub(super) id: Id,
}

type Value<'g> = Val<Symbol<'g>>;

impl Bits for Symbol<'_> {
    fn constant(self, value: u64) -> Self {
        let id = self.graph.borrow_mut().constant(value);
        Symbol { id, ..self }
    }

    fn apply(self, op: Op, other: Self) -> Self {
        let id = self.graph.borrow_mut().binary(op, self.id, other.id);
        Symbol { id, ..self }
    }

    fn select(self, if_true: Self, if_false: Self) -> Self {
        let id = (self.graph.borrow_mut()).select(self.id, if_true.id, if_false.id);
        Symbol { id, ..self }
    }
}

impl Value<'_> {
    pub fn as_constant(self) -> Option<u64> {
        self.0.graph.borrow().as_constant(self.0.id)
    }

    /// The two terms, if this is a value of `width` plus a constant, wrapped to `width`.
    pub fn as_wrapped_sum(self, width: Width) -> Option<(Self, i64)> {
        let graph = self.0.graph.borrow();
        let (sum, mask) = graph.with_constant(Op::And, self.0.id)?;
        let (id, offset) = graph.with_constant(Op::Add, sum)?;
        (mask == width.mask() && graph.bits(id) <= mask)
            .then_some((Val(Symbol { id, ..self.0 }), width.signed(offset)))
    }
}

/// Where a translated instruction leads.
pub enum Flow<'g> {
    Jump(Value<'g>),
    Branch {
        condition: Value<'g>,
        target: u64,
        next: u64,
        /// Cycles added when the branch is taken.
        extra_cycles: i64,
    },
    Call {
        target: Value<'g>,
        resume: u64,
    },
    Return(Value<'g>),
    /// Discard what was emitted and leave the instruction to [`Isa::step`](crate::Isa::step).
    Decline,
    /// The instruction has not been decoded yet, so the region ends before it.
    Unknown,
}

/// Where a conditional stretch began.
pub struct Rarely(usize);

/// The slots and the meter at one point of a trace.
#[derive(Clone)]
struct Snapshot<'g> {
    values: Vec<Id>,
    written: SlotSet,
    has_moved_window: bool,
    meter: Value<'g>,
    /// Kept apart from `meter`, so that constant charges cost one addition at each exit.
    charged: u64,
}

pub struct Emitter<'g> {
    graph: &'g RefCell<Graph>,
    slots: &'static [Slot],
    trace: Trace,
    now: Snapshot<'g>,
    before_instruction: Snapshot<'g>,
    steps_before_instruction: usize,
    pc: u64,
    modes: Modes,
    probes: Probes,
    doubt: Id,
    /// Memory whose contents are in hand.
    remembered: Vec<(Access, Id)>,
    /// Conditions that an exit has ruled out.
    untrue: Vec<Id>,
    /// A value and a mask, and the node that is known to lie within it.
    checked: Vec<((Id, u64), Id)>,
}

impl<'g> Emitter<'g> {
    pub fn constant(&self, value: u64) -> Value<'g> {
        let id = self.graph.borrow_mut().constant(value);
        self.value(id)
    }

    pub fn get(&mut self, slot: usize) -> Value<'g> {
        self.trace.inputs |= 1 << slot & !self.now.written;
        self.value(self.now.values[slot])
    }

    pub fn set(&mut self, slot: usize, value: Value<'g>) {
        self.now.values[slot] = (value & self.slots[slot].mask).0.id;
        self.now.written |= 1 << slot;
    }

    /// The value of a mode slot. If it is not known here, it is guessed and the guess is checked.
    pub fn mode(&mut self, slot: usize) -> u64 {
        let actual = self.get(slot);
        actual.as_constant().unwrap_or_else(|| {
            let position = Modes::slots(self.slots).position(|mode| mode == slot);
            let guess = u64::from(self.modes.0[position.expect("a mode slot")]);
            self.step_if(actual.differs(guess));
            self.now.values[slot] = self.constant(guess).0.id;
            guess
        })
    }

    /// Reads the state at `offset + index`, little-endian.
    pub fn load(&mut self, width: Width, offset: usize, index: Value<'g>) -> Value<'g> {
        let access = self.access(width, offset, index);
        if let Some(&(_, id)) = self.remembered.iter().find(|(known, _)| *known == access) {
            return self.value(id) & width.mask();
        }
        let id = self.graph.borrow_mut().load(access);
        self.trace.steps.push(Step::Evaluate(id));
        self.remembered.push((access, id));
        self.value(id)
    }

    pub fn store(&mut self, width: Width, offset: usize, index: Value<'g>, value: Value<'g>) {
        let access = self.access(width, offset, index);
        let graph = self.graph.borrow();
        self.remembered.retain(|(known, _)| {
            let ends_before = |a: &Access, b: &Access| {
                let reach = if a.index == b.index {
                    0
                } else {
                    graph.bits(a.index)
                };
                reach.saturating_add(a.offset as u64 + a.width.bytes()) <= b.offset as u64
            };
            ends_before(known, &access) || ends_before(&access, known)
        });
        self.remembered.push((access, value.0.id));
        self.trace.steps.push(Step::Store(access, value.0.id));
    }

    /// Zeroes `bytes` bytes at `offset + index`, and up to 64 more.
    pub fn clear(&mut self, offset: usize, index: Value<'g>, bytes: Value<'g>) {
        let access = self.access(Width::Bits8, offset, index);
        self.remembered.clear();
        self.trace.steps.push(Step::Clear(access, bytes.0.id));
    }

    /// Copies `count` 64-bit words, at least one, reversing the bytes of each. Each
    /// place is an offset and an index.
    pub fn copy_reversed(
        &mut self,
        to: (usize, Value<'g>),
        from: (usize, Value<'g>),
        count: Value<'g>,
    ) {
        let [to, from] =
            [to, from].map(|(offset, index)| self.access(Width::Bits64, offset, index));
        let count = count.0.id;
        self.remembered.clear();
        self.trace
            .steps
            .push(Step::CopyReversed { to, from, count });
    }

    /// Starts a stretch of loads and stores that are made only on a rare condition. Their values
    /// must not be used after it, and they must do no harm if the instruction is then stepped.
    pub fn begin_rarely(&mut self) -> Rarely {
        Rarely(self.trace.steps.len())
    }

    pub fn end_rarely(&mut self, start: Rarely, condition: Value<'g>) {
        let steps = self.trace.steps.split_off(start.0);
        self.remembered.clear();
        self.trace.steps.push(Step::Rarely(condition.0.id, steps));
    }

    /// Stores the windowed slots, as a store does.
    pub fn save_window(&mut self) {
        let changes = self.changes();
        self.remembered.clear();
        self.trace.steps.push(Step::SaveWindow(changes));
    }

    /// Gives the window a new base, and forgets what was not saved. The instruction must not use a
    /// windowed slot afterwards.
    pub fn move_window(&mut self, base: Value<'g>) {
        let slot = of_class(self.slots, SlotClass::WindowBase).trailing_zeros();
        self.set(slot as usize, base);
        self.now.written &= !of_class(self.slots, SlotClass::Windowed);
        self.now.has_moved_window = true;
    }

    /// Has the whole run replayed by the interpreter unless the byte at `offset + index` passes.
    /// Translated code must never store into the table.
    pub fn probe(&mut self, probe: Probe, offset: usize, index: Value<'g>) {
        let access = self.access(Width::Bits8, offset, index);
        self.probes.add(probe, access.offset, access.index);
    }

    /// If `condition` holds, the instruction is left to [`Isa::step`](crate::Isa::step). It must
    /// not have stored yet.
    pub fn step_if(&mut self, condition: Value<'g>) {
        let emitted = &self.trace.steps[self.steps_before_instruction..];
        let is_harmless =
            |step: &Step| matches!(step, Step::Evaluate(_) | Step::Exit(..) | Step::Rarely(..));
        assert!(emitted.iter().all(is_harmless));
        std::mem::swap(&mut self.now, &mut self.before_instruction);
        let to = Destination::Leave(self.constant(self.pc | STEP).0.id);
        self.exit_if(condition, to, 0, true);
        std::mem::swap(&mut self.now, &mut self.before_instruction);
    }

    /// `value`, with the instruction left to the stepper unless it has only bits of `mask`.
    pub fn within(&mut self, value: Value<'g>, mask: u64) -> Value<'g> {
        let key = (value.0.id, mask);
        if let Some(&(_, id)) = self.checked.iter().find(|(known, _)| *known == key) {
            return self.value(id);
        }
        let stray = value & !mask;
        self.step_if(stray);
        if stray.as_constant().is_some() {
            return value & mask;
        }
        let id = self.graph.borrow_mut().checked(value.0.id, mask);
        self.checked.push((key, id));
        self.value(id)
    }

    pub fn charge(&mut self, cycles: Value<'g>) {
        let cost = cycles << CYCLE_SHIFT;
        match cost.as_constant() {
            Some(cost) => self.now.charged = self.now.charged.wrapping_add(cost),
            None => self.now.meter = self.now.meter + cost,
        }
    }

    fn value(&self, id: Id) -> Value<'g> {
        let graph = self.graph;
        Val(Symbol { graph, id })
    }

    fn access(&self, width: Width, offset: usize, index: Value<'g>) -> Access {
        let (offset, index) = match index.as_constant() {
            Some(fixed) => (offset.saturating_add(fixed as usize), self.constant(0)),
            None => (offset, index),
        };
        let index = index.0.id;
        Access {
            width,
            offset,
            index,
        }
    }
}

/// The side that `region` sees.
impl<'g> Emitter<'g> {
    pub(super) fn new(graph: &'g RefCell<Graph>, slots: &'static [Slot], modes: Modes) -> Self {
        let input = |slot, mask| graph.borrow_mut().input(slot, mask);
        let id = input(slots.len(), u64::MAX);
        let now = Snapshot {
            values: (slots.iter().enumerate())
                .map(|(number, slot)| input(number, slot.mask))
                .collect(),
            written: 0,
            has_moved_window: false,
            meter: Val(Symbol { graph, id }),
            charged: 0,
        };
        Emitter {
            graph,
            slots,
            trace: Trace::default(),
            before_instruction: now.clone(),
            now,
            steps_before_instruction: 0,
            pc: 0,
            modes,
            probes: Probes::default(),
            doubt: graph.borrow_mut().constant(0),
            remembered: Vec::new(),
            untrue: Vec::new(),
            checked: Vec::new(),
        }
    }

    pub(super) fn begin_instruction(&mut self, pc: u64) {
        if self.probes.is_crowded() {
            self.flush_probes();
        }
        self.pc = pc;
        let mut values = std::mem::take(&mut self.before_instruction.values);
        values.clone_from(&self.now.values);
        self.before_instruction = Snapshot { values, ..self.now };
        self.steps_before_instruction = self.trace.steps.len();
        self.now.charged += 1 << INSTRUCTION_SHIFT;
    }

    /// Ends the trace before the current instruction, and leaves with `address`.
    pub(super) fn end_before(mut self, address: u64) -> Trace {
        let emitted = self.trace.steps.split_off(self.steps_before_instruction);
        let harmless = |step: &Step| matches!(step, Step::Evaluate(_));
        self.trace
            .steps
            .extend(emitted.into_iter().filter(harmless));
        self.now = self.before_instruction.clone();
        let address = self.constant(address).0.id;
        self.finish(Destination::Leave(address))
    }

    /// The best guess at the modes for code reached from here.
    pub(super) fn modes(&self) -> Modes {
        let mut modes = self.modes;
        for (position, slot) in Modes::slots(self.slots).enumerate() {
            if let Some(known) = self.value(self.now.values[slot]).as_constant() {
                modes.0[position] = known as u8;
            }
        }
        modes
    }

    pub(super) fn exit_if(
        &mut self,
        condition: Value<'g>,
        to: Destination,
        extra_cycles: i64,
        is_rare: bool,
    ) {
        if condition.as_constant() != Some(0) && !self.untrue.contains(&condition.0.id) {
            self.untrue.push(condition.0.id);
            let edge = self.edge(to, extra_cycles, is_rare);
            self.trace
                .steps
                .push(Step::Exit(Some(condition.0.id), edge));
        }
    }

    pub(super) fn finish(mut self, to: Destination) -> Trace {
        let edge = self.edge(to, 0, false);
        self.trace.steps.push(Step::Exit(None, edge));
        self.trace
    }

    fn edge(&mut self, to: Destination, extra_cycles: i64, is_rare: bool) -> Edge {
        self.flush_probes();
        let now = &self.now;
        let charged = now.charged.wrapping_add_signed(extra_cycles << CYCLE_SHIFT);
        Edge {
            to,
            meter: ((now.meter | self.value(self.doubt)) + charged).0.id,
            changes: self.changes(),
            moves_window: now.has_moved_window,
            is_rare,
        }
    }

    fn changes(&self) -> Changes {
        let Snapshot {
            written, values, ..
        } = &self.now;
        Changes {
            written: *written,
            values: members(*written).map(|slot| values[slot]).collect(),
        }
    }

    /// If so, the trace must end with this instruction.
    pub(super) fn has_moved_window(&self) -> bool {
        self.now.has_moved_window
    }

    fn flush_probes(&mut self) {
        self.doubt = self.probes.flush(&mut self.graph.borrow_mut(), self.doubt);
        self.trace.steps.push(Step::Evaluate(self.doubt));
    }
}
