//! Cuts a source file into as many objects as can be, so that a program links only what it uses.
use oldiron_c_ir::{Linkage, Module, SymbolId};
use std::collections::BTreeMap;

/// Every external definition stands alone, unless it shares something `static` with another.
/// Each part is named for its first external symbol.
pub fn split(module: Module) -> Vec<(String, Module)> {
    let is_external = |symbol| module.symbol(symbol).linkage == Linkage::External;
    let mut group: Vec<_> = (0..module.symbols.len()).collect();
    for (user, used) in module.references() {
        if !is_external(used) {
            let (kept, merged) = (group[user.index()], group[used.index()]);
            group
                .iter_mut()
                .filter(|each| **each == merged)
                .for_each(|each| *each = kept);
        }
    }
    let functions = module.functions.iter().map(|function| function.symbol);
    let defined = functions.chain(module.data.iter().map(|data| data.symbol));
    let mut names = BTreeMap::new();
    for symbol in defined.filter(|&symbol| is_external(symbol)) {
        names
            .entry(group[symbol.index()])
            .or_insert(&module.symbol(symbol).name);
    }
    let part = |wanted| {
        let belongs = |symbol: SymbolId| group[symbol.index()] == wanted;
        Module {
            symbols: module.symbols.clone(),
            data: module
                .data
                .iter()
                .filter(|data| belongs(data.symbol))
                .cloned()
                .collect(),
            functions: module
                .functions
                .iter()
                .filter(|function| belongs(function.symbol))
                .cloned()
                .collect(),
        }
    };
    names
        .into_iter()
        .map(|(group, name)| (name.to_string(), part(group)))
        .collect()
}
