//! Expressions over the state at the start of a trace. Equal expressions are one node.

use crate::Width;
use crate::value::Op;
use rustc_hash::FxHashMap;
use std::ops::Index;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id(u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Bytes of the state, at a fixed offset plus a computed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Access {
    pub width: Width,
    pub offset: usize,
    pub index: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Constant(u64),
    /// A slot as it was when the trace began.
    Input(usize),
    Binary(Op, Id, Id),
    Select(Id, Id, Id),
    /// Never shared: its place among the stores matters.
    Load(Access),
    /// Another node, past an exit that vouches for its bits. Never shared either.
    Checked(Id),
}

/// Most nodes asked for are a handful of masks and counts, which skip the hash table.
const RECENT_CONSTANTS: usize = 61;

pub(super) struct Graph {
    nodes: Vec<Node>,
    /// For each node, the bits that may be set. Bounds on accesses are proved from these.
    bits: Vec<u64>,
    shared: FxHashMap<Node, Id>,
    recent_constants: [Option<(u64, Id)>; RECENT_CONSTANTS],
}

impl Default for Graph {
    fn default() -> Self {
        Graph {
            nodes: Vec::new(),
            bits: Vec::new(),
            shared: FxHashMap::default(),
            recent_constants: [None; _],
        }
    }
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Graph {
    /// Empties the graph and keeps its memory.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.bits.clear();
        self.shared.clear();
        self.recent_constants.fill(None);
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bits(&self, id: Id) -> u64 {
        self.bits[id.index()]
    }

    pub fn as_constant(&self, id: Id) -> Option<u64> {
        match self[id] {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The operands of `id`, if it is `op` with a constant on the right.
    pub fn with_constant(&self, op: Op, id: Id) -> Option<(Id, u64)> {
        match self[id] {
            Node::Binary(found, a, b) if found == op => Some((a, self.as_constant(b)?)),
            _ => None,
        }
    }

    pub fn constant(&mut self, value: u64) -> Id {
        let place = (value % RECENT_CONSTANTS as u64) as usize;
        let id = match self.recent_constants[place] {
            Some((recent, id)) if recent == value => id,
            _ => self.share(Node::Constant(value), value),
        };
        self.recent_constants[place] = Some((value, id));
        id
    }

    pub fn input(&mut self, slot: usize, mask: u64) -> Id {
        self.share(Node::Input(slot), mask)
    }

    pub fn load(&mut self, access: Access) -> Id {
        self.push(Node::Load(access), access.width.mask())
    }

    pub fn checked(&mut self, id: Id, mask: u64) -> Id {
        self.push(Node::Checked(id), self.bits(id) & mask)
    }

    pub fn select(&mut self, condition: Id, a: Id, b: Id) -> Id {
        if let Some(value) = self.as_constant(condition) {
            return if value != 0 { a } else { b };
        }
        if a == b {
            return a;
        }
        self.share(Node::Select(condition, a, b), self.bits(a) | self.bits(b))
    }

    pub fn binary(&mut self, op: Op, a: Id, b: Id) -> Id {
        if let Some(simpler) = self.simplify(op, a, b) {
            return simpler;
        }
        match self.possible_bits(op, a, b) {
            0 => self.constant(0),
            bits => self.share(Node::Binary(op, a, b), bits),
        }
    }

    pub fn immediate(&mut self, op: Op, a: Id, b: u64) -> Id {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    fn possible_bits(&self, op: Op, a: Id, b: Id) -> u64 {
        let up_to = |most: u64| u64::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
        let (left, right) = (self.bits(a), self.bits(b));
        let shifts_by_constant = self.as_constant(b).is_some();
        match op {
            Op::Add => left.checked_add(right).map_or(u64::MAX, up_to),
            Op::Multiply => left.checked_mul(right).map_or(u64::MAX, up_to),
            Op::And => left & right,
            Op::Or | Op::Xor => left | right,
            Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightSigned if shifts_by_constant => {
                op.evaluate(left, right)
            }
            Op::ShiftRight | Op::Divide => up_to(left),
            Op::Equal | Op::Below | Op::Less(_) => 1,
            Op::LeadingZeros | Op::CountOnes => 127,
            Op::Larger => left | right,
            Op::SignExtend(_) | Op::ReverseHalves(_) | Op::ReverseBytes(_) => op.evaluate(left, 0),
            Op::Subtract | Op::MultiplyHigh | Op::ShiftLeft | Op::ShiftRightSigned => u64::MAX,
            Op::Float(_) => u64::MAX,
        }
    }

    fn share(&mut self, node: Node, bits: u64) -> Id {
        if let Some(&id) = self.shared.get(&node) {
            return id;
        }
        let id = self.push(node, bits);
        self.shared.insert(node, id);
        id
    }

    fn push(&mut self, node: Node, bits: u64) -> Id {
        self.nodes.push(node);
        self.bits.push(bits);
        Id(self.nodes.len() as u32 - 1)
    }
}
