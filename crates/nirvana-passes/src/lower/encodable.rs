//! Rewrites the operations that have no encoding in a module's flavour of SPIR-V.

use super::emit::{Term, Walk, all_values};
use super::{bit_size, discard, int64, operations};
use crate::{Context, Error};
use nirvana_ir::spv::capability;
use nirvana_ir::{Module, Op, Props, Type};

/// Whether an operation may lack an encoding, by its number, for Vulkan and for OpenCL.
static SUSPECT: [[bool; Op::ALL.len()]; 2] = [suspects(false), suspects(true)];

const fn suspects(is_kernel: bool) -> [bool; Op::ALL.len()] {
    use Op::*;
    let mut table = [false; Op::ALL.len()];
    let mut at = 0;
    while at < table.len() {
        let (op, info) = (Op::ALL[at], Op::ALL[at].info());
        let extended = if is_kernel { info.opencl } else { info.glsl };
        table[at] = match op {
            DemoteIf | TerminateIf | DdxUnsigned | DdyUnsigned | FindLsb | FindUMsb | FindSMsb => {
                true
            }
            IsFinite | SignBitSet | Ordered | Unordered => !is_kernel,
            BitFieldInsert | BitFieldUExtract | BitFieldSExtract | BitReverse => is_kernel,
            _ => op.is(Props::FOLDS) && info.spirv.is_none() && extended.is_none(),
        };
        at += 1;
    }
    table
}

/// Leaves only operations that the writer can encode. It is one quick scan if there are no others.
pub fn for_spirv(module: &mut Module, _: &mut Context) -> Result<bool, Error> {
    let suspect = &SUSPECT[usize::from(module.header.is_kernel())];
    let is_suspect = |value| suspect[module.op(value) as usize] && module[value].block().is_some();
    if !all_values(module).any(is_suspect) {
        return Ok(false);
    }
    let mut has_discards = false;
    let walk = Walk::lacking(Op::ALL.into_iter().filter(|&op| suspect[op as usize]).collect());
    let changed = walk.run(module, |inst| {
        has_discards |= matches!(inst.op(), Op::DemoteIf | Op::TerminateIf);
        suspect[inst.op() as usize].then(|| lower(inst))?
    });
    Ok((has_discards && discard::to_branches(module)) || changed)
}

fn lower(inst: Term) -> Option<Term> {
    let (op, x) = (inst.op(), inst.arg(0));
    match op {
        Op::DdxUnsigned => Some(inst.emit(Op::Ddx, x.ty(), &[x], 0)),
        Op::DdyUnsigned => Some(inst.emit(Op::Ddy, x.ty(), &[x], 0)),
        Op::UMulHigh | Op::SMulHigh => {
            let extended = if op == Op::UMulHigh { Op::UMulExtended } else { Op::SMulExtended };
            let factors = inst.args::<2>().map(Term::unsigned);
            Some(inst.emit(extended, inst.pair_type([x.ty().unsigned(); 2]), &factors, 0).part(1))
        }
        Op::Rotr if inst.is_kernel() => Some(Term::apply(Op::Rotl, &[x, -inst.arg(1)])),
        // `GLSL.std.450` searches only 32-bit integers.
        Op::FindLsb | Op::FindUMsb | Op::FindSMsb if !inst.is_kernel() => match x.bits() {
            64 => int64::lower(inst, crate::target::Int64Classes::all()),
            _ => bit_size::lower(inst, |_| Type::U32.bits()),
        },
        _ if op.info().spirv.is_some() && inst.module().header.has(capability::BitInstructions) => {
            None
        }
        _ => operations::expand(inst),
    }
}
