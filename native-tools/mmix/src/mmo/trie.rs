//! The symbol table of a `.mmo` file: a ternary search trie, whose shape records the order in
//! which the names were first met.

use super::{Equivalent, KIND, LEFT, MIDDLE, RIGHT};
use oldiron_mmix_isa::DATA_SEGMENT;
use std::cmp::Ordering;

#[derive(Clone, Copy, Default)]
struct Node {
    character: u8,
    /// Whether the file has it: it lies on the way to a name with a serial number.
    is_written: bool,
    /// Left, middle and right. The root is nobody's child, so 0 is none.
    children: [u32; 3],
    /// From 1.
    entry: u32,
}

pub(crate) struct Trie {
    nodes: Vec<Node>,
    entries: Vec<(Equivalent, u32)>,
    /// By first character, the nodes that spell the last written name. Labels are mostly numbered
    /// in turn, so the next one need be searched for only from where it differs.
    trails: Vec<Vec<u32>>,
}

impl Trie {
    pub fn new() -> Self {
        let root = Node {
            character: b':',
            is_written: true,
            children: [0, 1, 0],
            entry: 0,
        };
        // Knuth's assembler keeps its operation codes under this, and leaves the node behind.
        let operations = Node {
            character: b'^',
            ..Node::default()
        };
        Self {
            nodes: vec![root, operations],
            entries: Vec::new(),
            trails: vec![Vec::new(); 256],
        }
    }

    /// `name` lacks its first colon. With a serial number of 0, it only shapes the trie.
    pub fn insert(&mut self, name: &[u8], equivalent: Equivalent, serial: u32) {
        let trail = &mut self.trails[usize::from(*name.first().unwrap_or(&0))];
        let shared = (trail.iter().zip(name))
            .take_while(|&(&node, &character)| self.nodes[node as usize].character == character)
            .count();
        trail.truncate(shared);
        let mut at = trail.last().map_or(0, |&node| node as usize);
        for &character in &name[shared..] {
            let mut side = Ordering::Equal;
            loop {
                let (next, side_index) = (self.nodes.len(), (side as isize + 1) as usize);
                let child = &mut self.nodes[at].children[side_index];
                if *child == 0 {
                    *child = next as u32;
                    self.nodes.push(Node {
                        character,
                        ..Node::default()
                    });
                }
                at = self.nodes[at].children[side_index] as usize;
                self.nodes[at].is_written |= serial != 0;
                side = character.cmp(&self.nodes[at].character);
                if side.is_eq() {
                    break;
                }
            }
            trail.extend((serial != 0).then_some(at as u32));
        }
        if serial != 0 && equivalent != Equivalent::Undefined {
            self.entries.push((equivalent, serial));
            self.nodes[at].entry = self.entries.len() as u32;
        }
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        // Each node is visited twice: for its control byte, and after its left subtrie.
        let mut pending = vec![(&self.nodes[0], true)];
        while let Some((node, is_first)) = pending.pop() {
            let [left, middle, right] = node.children.map(|child| {
                Some(&self.nodes[child as usize]).filter(|node| child != 0 && node.is_written)
            });
            let entry = self.entries.get((node.entry as usize).wrapping_sub(1));
            let (kind, value, length) = entry.map_or((0, 0, 0), |entry| stored(entry.0));
            if is_first {
                let present = [(left, LEFT), (middle, MIDDLE), (right, RIGHT)];
                out.push(present.iter().fold(kind, |control, (child, bit)| {
                    control | child.map_or(0, |_| *bit)
                }));
                pending.extend(right.map(|child| (child, true)));
                pending.extend((middle.is_some() || kind != 0).then_some((node, false)));
                pending.extend(left.map(|child| (child, true)));
                continue;
            }
            out.push(node.character);
            if let Some(&(_, serial)) = entry {
                out.extend(&value.to_be_bytes()[8 - usize::from(length)..]);
                out.extend(
                    (1..=serial.ilog2() / 7)
                        .rev()
                        .map(|digit| (serial >> (7 * digit)) as u8 & 0x7F),
                );
                out.push(serial as u8 | 0x80);
            }
            pending.extend(middle.map(|child| (child, true)));
        }
    }
}

/// The kind for the control byte, the value that follows, and its length.
fn stored(equivalent: Equivalent) -> (u8, u64, u8) {
    let (kind, value) = match equivalent {
        Equivalent::Register(number) => return (KIND, number.into(), 1),
        Equivalent::Number(number) if number >> 48 == DATA_SEGMENT >> 48 => {
            (8, number - DATA_SEGMENT)
        }
        Equivalent::Number(number) => (0, number),
        Equivalent::Undefined => unreachable!("it is given no entry"),
    };
    let length = ((value | 1).ilog2() / 8 + 1) as u8;
    (kind + length, value, length)
}
