//! Turns `demote_if` and `terminate_if` back into branches.

use super::emit::all_instructions;
use nirvana_ir::spv::function_control;
use nirvana_ir::{Edge, Func, Module, Op, Type, Value};

pub fn to_branches(module: &mut Module) -> bool {
    let mut discards = all_instructions(module);
    discards.retain(|&inst| matches!(module.op(inst), Op::DemoteIf | Op::TerminateIf));
    for &inst in &discards {
        module.isolate_loop_header(module[inst].block());
    }
    let constructs = module.constructs();
    let continuing: Vec<bool> =
        discards.iter().map(|&inst| constructs.around(module[inst].block()).continuing).collect();
    let mut terminator = None;
    // From the last to the first, so that each split moves few instructions.
    for (&inst, is_continuing) in discards.iter().zip(continuing).rev() {
        let callee = (is_continuing && module.op(inst) == Op::TerminateIf)
            .then(|| *terminator.get_or_insert_with(|| terminating_function(module)));
        branch(module, inst, callee);
    }
    !discards.is_empty()
}

fn branch(module: &mut Module, inst: Value, terminator: Option<Func>) {
    let (op, condition, head) = (module.op(inst), module.arg(inst, 0), module[inst].block());
    let (rest, arm, loc) = (module.split_block(inst), module.add_block(), module[inst].loc);
    module.remove(inst);
    let mut b = module.append_to(head);
    b.loc = loc;
    b.branch_if(condition, Edge::to(arm), Edge::to(rest), Some(rest));
    b.move_to(arm);
    match terminator {
        Some(callee) => b.call(callee, &[]),
        None if op == Op::DemoteIf => b.emit(Op::Demote, Type::VOID, &[], 0),
        None => {
            let op = termination(&b);
            return b.end(op, &[], &[]);
        }
    };
    b.branch(rest, &[]);
}

fn termination(module: &Module) -> Op {
    let header = &module.header;
    let has_extension = header.extensions.iter().any(|name| name == "SPV_KHR_terminate_invocation");
    if header.version >= 6 || has_extension { Op::Terminate } else { Op::Kill }
}

/// A continue construct may not end the invocation itself, but may call a function that does.
fn terminating_function(module: &mut Module) -> Func {
    let (func, op) = (module.add_function(Type::VOID, &[]), termination(module));
    module[func].control = function_control::DontInline;
    module.append_to(module[func].entry).end(op, &[], &[]);
    func
}
