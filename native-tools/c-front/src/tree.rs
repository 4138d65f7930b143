//! Typed expressions, in which every conversion is spelled out.
use crate::types::Type;
use oldiron_c_ir::{BinaryOp, BitField, BlockId, Cond, Extent, UnaryOp, Value};
use oldiron_cpp::Position;
use std::ops::Index;

#[derive(Clone, Copy)]
pub struct Expr(u32);

#[derive(Clone, Copy)]
pub enum Node {
    /// A number, or an address that needs no code.
    Constant(Value),
    /// The lvalue at an address.
    Object(Expr, Option<BitField>),
    /// To the node's type. An aggregate "converts" to its address.
    Convert(Expr),
    Unary(UnaryOp, Expr),
    Binary(BinaryOp, Expr, Expr),
    Compare(Cond, Expr, Expr),
    And(Expr, Expr),
    Or(Expr, Expr),
    Choice(Expr, Expr, Expr),
    Sequence(Expr, Expr),
    Assign(Expr, Expr),
    /// `op=`, `++` and `--`, computed in the type `within`.
    Modify {
        op: BinaryOp,
        target: Expr,
        operand: Expr,
        within: Type,
        gives_old: bool,
    },
    /// By index in [`Tree::calls`].
    Call(usize),
    /// Fills an automatic object and gives its address; by index in [`Tree::fillings`].
    Fill(usize),
    VarArgs,
    /// Statements that were lowered as they were read, by their first and last blocks, and then a value.
    Statements(BlockId, Option<BlockId>, Expr),
}

#[derive(Clone, Copy)]
pub struct Typed {
    pub node: Node,
    pub ty: Type,
    pub position: Position,
    pub height: u32,
    pub has_call: bool,
}

pub struct Call {
    pub callee: Expr,
    pub arguments: Vec<Expr>,
    pub named: Option<usize>,
}

/// One value of an initialiser, converted to the type of its place.
#[derive(Clone, Copy)]
pub struct Item {
    pub offset: u32,
    pub bits: Option<BitField>,
    pub value: Expr,
}

pub struct Filling {
    pub address: Value,
    /// A constant image of the object's start.
    pub copied: Option<(Value, Extent)>,
    /// The offset and extent of what must be zeroed.
    pub cleared: Option<(u32, Extent)>,
    pub items: Vec<Item>,
}

/// The expressions of one external declaration.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Typed>,
    pub calls: Vec<Call>,
    pub fillings: Vec<Filling>,
}

impl Tree {
    pub fn add(&mut self, node: Node, ty: Type, position: Position) -> Expr {
        let (mut height, mut has_call) = (0, matches!(node, Node::Call(_) | Node::Statements(..)));
        let mut visit = |child: Expr| {
            height = height.max(self[child].height + 1);
            has_call |= self[child].has_call;
        };
        match node {
            Node::Constant(_) | Node::VarArgs => {}
            Node::Object(a, _) | Node::Convert(a) | Node::Unary(_, a) | Node::Statements(.., a) => {
                visit(a)
            }
            Node::Binary(_, a, b)
            | Node::Compare(_, a, b)
            | Node::And(a, b)
            | Node::Or(a, b)
            | Node::Sequence(a, b)
            | Node::Assign(a, b)
            | Node::Modify {
                target: a,
                operand: b,
                ..
            } => [a, b].into_iter().for_each(visit),
            Node::Choice(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Node::Call(index) => {
                visit(self.calls[index].callee);
                self.calls[index].arguments.iter().copied().for_each(visit);
            }
            Node::Fill(index) => {
                (self.fillings[index].items.iter()).for_each(|item| visit(item.value))
            }
        }
        self.nodes.push(Typed {
            node,
            ty,
            position,
            height,
            has_call,
        });
        Expr(self.nodes.len() as u32 - 1)
    }

    pub fn constant(&self, expr: Expr) -> Option<Value> {
        match self[expr].node {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.calls.clear();
        self.fillings.clear();
    }
}

impl Index<Expr> for Tree {
    type Output = Typed;

    fn index(&self, expr: Expr) -> &Typed {
        &self.nodes[expr.0 as usize]
    }
}
