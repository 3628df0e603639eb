//! Drops from each entry point the variables that its functions never name, outputs included.

use nirvana_ir::{Func, Module, Op, Table, Value};

pub fn trim(module: &mut Module) -> bool {
    let (cfg, mut changed) = (module.cfg(), false);
    let mut entry_points = std::mem::take(&mut module.entry_points);
    // The last entry point that reached each, counting from 1.
    let mut reached: Table<Func, usize> = Table::new(module.function_bound(), 0);
    let mut used: Table<Value, usize> = Table::new(module.value_bound(), 0);
    for (number, entry) in (1..).zip(&mut entry_points) {
        let (mut functions, mut values) = (vec![entry.function], Vec::new());
        while let Some(func) = functions.pop() {
            if std::mem::replace(&mut reached[func], number) == number {
                continue;
            }
            for &block in cfg.blocks_of(func) {
                values.extend(module.insts(block));
                values.extend(module.edges(block).iter().flat_map(|edge| &module[edge.args]));
            }
            while let Some(value) = values.pop() {
                if std::mem::replace(&mut used[value], number) != number {
                    values.extend(module.args(value));
                    if matches!(module.op(value), Op::Call | Op::FuncRef) {
                        functions.push(module[value].callee());
                    }
                }
            }
        }
        let before = entry.interface.len();
        entry.interface.retain(|&variable| used[variable] == number);
        changed |= entry.interface.len() != before;
    }
    module.entry_points = entry_points;
    changed
}
