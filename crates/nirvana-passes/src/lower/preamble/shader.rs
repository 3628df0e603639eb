//! Builds the compute shader that fills the block.

use super::block::Block;
use super::uniformity::{ALWAYS, Step, Uniformity};
use crate::opt::facts::drop_promises;
use nirvana_ir::spv::{decoration, execution_mode as mode, execution_model, storage_class};
use nirvana_ir::{Builder, Edge, EntryPoint, ExecutionMode, Flags, Module, Note, NoteKind};
use nirvana_ir::{Op, Table, Type, Value, Values};

/// The execution modes that say how floats behave, which must be the same in both shaders.
const FLOAT_CONTROLS: [u32; 6] = [
    mode::DenormPreserve,
    mode::DenormFlushToZero,
    mode::SignedZeroInfNanPreserve,
    mode::RoundingModeRTE,
    mode::RoundingModeRTZ,
    mode::FPFastMathDefault,
];

/// It starts as a copy of the main shader, so that types, constants and variables keep their handles.
pub fn build(main: &Module, uniformity: &Uniformity, block: &Block) -> Module {
    let mut module = main.clone();
    module.clear_debug_info();
    module.retain_functions(|_| false);
    let function = module.add_function(Type::VOID, &[]);
    let modes = main.entry_points.iter().take(1).flat_map(|entry| &main[entry.function].modes);
    let size = ExecutionMode {
        mode: mode::LocalSize,
        literals: [1; 3].into_iter().collect(),
        values: Vec::new(),
    };
    module[function].modes =
        modes.filter(|entry| FLOAT_CONTROLS.contains(&entry.mode)).cloned().chain([size]).collect();
    let (model, name) = (execution_model::GLCompute, "main".to_owned());
    module.entry_points = vec![EntryPoint { model, name, function, interface: Vec::new() }];

    let is_needed = needed_steps(main, uniformity, block);
    keep_used_globals(&mut module, uniformity, &is_needed);
    let output = (block.size > 0).then(|| block.declare(&mut module, storage_class::StorageBuffer));
    let entry = module[function].entry;
    let results = vec![Value::NONE; uniformity.steps.len()];
    let mut writer = Writer { b: module.append_to(entry), uniformity, results };
    for at in (0..is_needed.len()).filter(|&at| is_needed[at]) {
        writer.results[at] = writer.step(&uniformity.steps[at]);
    }
    for (variable, (member, &value)) in output.iter().cycle().zip((0..).zip(&block.values)) {
        let value = writer.value(value);
        Block::store(&mut writer.b, *variable, member, value);
    }
    writer.b.ret(None);
    module
}

fn needed_steps(module: &Module, uniformity: &Uniformity, block: &Block) -> Vec<bool> {
    let step_of = |&value: &Value| uniformity.step_of[value].unwrap_or(ALWAYS);
    let mut is_needed = vec![false; uniformity.steps.len()];
    let mut pending: Vec<usize> = block.values.iter().map(step_of).collect();
    while let Some(at) = pending.pop() {
        if std::mem::replace(&mut is_needed[at], true) {
            continue;
        }
        match &uniformity.steps[at] {
            Step::Always => {}
            Step::Branch(guard, condition, _) => pending.extend([*guard, step_of(condition)]),
            Step::Either(x, y) => pending.extend([x, y]),
            Step::Instruction(inst, guard) => {
                pending.extend(module.args(*inst).iter().map(step_of).chain([*guard]))
            }
            Step::Param(_, ways) => {
                pending.extend(ways.iter().flat_map(|(guard, arg)| [*guard, step_of(arg)]))
            }
        }
    }
    is_needed
}

/// Drops the variables that the preamble does not read, and the main shader's workgroup size.
fn keep_used_globals(module: &mut Module, uniformity: &Uniformity, is_needed: &[bool]) {
    let mut is_used = Table::new(module.value_bound(), false);
    for (step, _) in uniformity.steps.iter().zip(is_needed).filter(|(_, is_needed)| **is_needed) {
        if let Step::Instruction(inst, _) = step {
            module.args(*inst).iter().for_each(|&arg| is_used[arg] = true);
        }
    }
    let is_kept = |module: &Module, value: Value| match module.op(value) {
        Op::Variable => is_used[value],
        _ => module.types.is_data(module.ty(value)),
    };
    module.globals =
        module.globals.iter().copied().filter(|&value| is_kept(module, value)).collect();
    module.pinned = module.pinned.iter().copied().filter(|&value| is_kept(module, value)).collect();
    for value in [module.globals.clone(), module.pinned.clone()].concat() {
        let is_foreign = |note: &Note| {
            matches!(
                note.kind,
                NoteKind::Decoration(decoration::BuiltIn) | NoteKind::DecorationId(_)
            )
        };
        let notes = module
            .filter_notes(module.notes_of(value), |note| (!is_foreign(&note)).then_some(note));
        module.set_notes(value, notes);
    }
    if module.header.version >= 4 {
        let variables = module.globals.iter().filter(|&&value| module.op(value) == Op::Variable);
        module.entry_points[0].interface = variables.copied().collect();
    }
}

struct Writer<'m> {
    b: Builder<'m>,
    uniformity: &'m Uniformity,
    results: Vec<Value>,
}

impl Writer<'_> {
    fn value(&self, value: Value) -> Value {
        self.uniformity.step_of[value].map_or(value, |at| self.results[at])
    }

    /// Guards are joined by selects, as a condition may be poison where its own guard is false.
    fn step(&mut self, step: &Step) -> Value {
        match *step {
            Step::Always => self.b.const_bool(true),
            Step::Branch(guard, condition, taken) => {
                let (condition, never) = (self.value(condition), self.b.const_bool(false));
                let condition = if taken { condition } else { self.b.not(condition) };
                self.b.select(self.results[guard], condition, never)
            }
            Step::Either(x, y) => self.b.or(self.results[x], self.results[y]),
            Step::Param(_, ref ways) => {
                ways[1..].iter().fold(self.value(ways[0].1), |other, way| {
                    let arg = self.value(way.1);
                    self.b.select(self.results[way.0], arg, other)
                })
            }
            // An address is made anew for each load, under that load's guard.
            Step::Instruction(inst, _) if self.b.op(inst) == Op::Chain => inst,
            Step::Instruction(inst, ALWAYS) => self.copy_with_address(inst),
            Step::Instruction(inst, guard) => {
                let (arm, merge, ty) = (self.b.add_block(), self.b.add_block(), self.b.ty(inst));
                let (result, unused) = (self.b.add_param(merge, ty), self.b.zero(ty));
                let skip = self.b.edge(merge, &[unused]);
                self.b.branch_if(self.results[guard], Edge::to(arm), skip, Some(merge));
                self.b.move_to(arm);
                let copy = self.copy_with_address(inst);
                self.b.branch(merge, &[copy]);
                self.b.move_to(merge);
                result
            }
        }
    }

    fn copy_with_address(&mut self, inst: Value) -> Value {
        let base = |&user: &Value| {
            self.b.args(user).first().copied().filter(|&base| self.b.op(base) == Op::Chain)
        };
        let path: Values = std::iter::successors(Some(inst), base).collect();
        path.into_iter().rev().fold(Value::NONE, |base, original| {
            let mut args: Values =
                self.b.args(original).iter().map(|&arg| self.value(arg)).collect();
            args[0] = base.some().unwrap_or(args[0]);
            let (copy, block) = (self.b.duplicate(original, |arg| arg), self.b.block());
            self.b.set_args(copy, &args);
            self.b[copy].flags -= Flags::NON_UNIFORM;
            drop_promises(&mut self.b, copy);
            self.b.place(copy, block, Value::NONE);
            copy
        })
    }
}
