//! From an initialiser's values to bytes, or to a plan for filling an automatic object.
use crate::{
    parser::Parser,
    tree::{Filling, Item, Node},
};
use oldiron_c_ir::{Contents, Data, Extent, Pointer, Value};
use std::collections::BTreeMap;

/// Fewer constants than this are stored one by one.
const WORTH_COPYING: usize = 5;
/// No assembler takes more, and a designator can ask for it in a few characters.
const MOST_INITIALISED: usize = 64 << 20;

impl Parser<'_> {
    pub fn image(&mut self, items: &[Item]) -> Contents {
        let layout = self.layout;
        let (mut bytes, mut pointers) = (Vec::new(), BTreeMap::new());
        for item in items {
            let typed = self.tree[item.value];
            let ty = self.types.machine(typed.ty);
            let (at, end) = (item.offset, item.offset as usize + ty.size() as usize);
            if end > layout.max_object as usize {
                self.error(typed.position, "this value lies beyond the largest object");
                break;
            }
            self.initialised += end.saturating_sub(bytes.len());
            if self.initialised > MOST_INITIALISED {
                let most = MOST_INITIALISED >> 20;
                let message = format!("this file has more than {most} MiB of initialised data");
                self.give_up(typed.position, message);
                break;
            }
            bytes.resize(bytes.len().max(end), 0);
            let place = &mut bytes[at as usize..];
            pointers.remove(&at);
            match (typed.node, item.bits) {
                (Node::Constant(Value::Int(value)), Some(field)) => {
                    let mask = u64::MAX >> (64 - field.width) << field.shift;
                    let others = layout.read(ty, place) & !mask;
                    layout.write(ty, others | (value as u64) << field.shift & mask, place);
                }
                (Node::Constant(Value::Int(value)), None) => layout.write(ty, value as u64, place),
                (Node::Constant(Value::Float(bits)), None) => layout.write(ty, bits, place),
                (Node::Constant(Value::Symbol(symbol, addend)), None)
                    if ty.size() == layout.pointer.size() =>
                {
                    layout.write(ty, 0, place);
                    pointers.insert(at, Pointer { at, symbol, addend });
                }
                _ => _ = self.error(typed.position, "this initialiser is not a constant"),
            }
        }
        let pointers = pointers.into_values().collect();
        Contents::Image { bytes, pointers }
    }

    pub fn filling(&mut self, address: Value, extent: Extent, mut items: Vec<Item>) -> Filling {
        let end_of = |this: &Self, item: &Item| {
            let size = this
                .types
                .extent(this.tree[item.value].ty)
                .map_or(0, |extent| extent.size);
            item.offset.saturating_add(size)
        };
        let is_number = |item: &&Item| {
            matches!(
                self.tree.constant(item.value),
                Some(Value::Int(_) | Value::Float(_))
            )
        };
        let constants = items.iter().take_while(is_number).count();
        let (mut copied, mut covered) = (None, 0);
        if constants >= WORTH_COPYING {
            let constants: Vec<_> = items.drain(..constants).collect();
            let end = constants.iter().map(|item| end_of(self, item)).max();
            covered = end
                .unwrap_or(0)
                .min(extent.size)
                .next_multiple_of(extent.align);
            let data = Data {
                symbol: self.globals.anonymous(),
                extent: Extent {
                    size: covered,
                    ..extent
                },
                contents: self.image(&constants),
            };
            copied = Some((data.symbol.address(), data.extent));
            self.globals.literals.push(data);
        }
        for item in items.iter().take_while(|item| item.bits.is_none()) {
            if item.offset == covered {
                covered = end_of(self, item);
            }
        }
        let start = covered - covered % extent.align;
        let rest = Extent {
            size: extent.size.saturating_sub(start),
            ..extent
        };
        Filling {
            address,
            copied,
            cleared: (rest.size > 0).then_some((start, rest)),
            items,
        }
    }
}
