//! Spells the instructions that the IR only carries, which are mostly OpenCL's library, in the
//! operations of its table. Selection refuses by name whatever is left.

mod copies;
mod core;
mod memory;
mod numbers;
mod signature;

pub use numbers::frexp;

use nirvana_ir::spv::{op, opencl};
use nirvana_ir::{Generic, Module, Op, Value, verify};
use nirvana_passes::Error;
use nirvana_passes::lower::{Term, Walk};

const MISUSED: &str = "a library or group instruction has operands of the wrong number or type";

#[derive(Clone, Copy, PartialEq)]
enum Name {
    Core(u32),
    Glsl(u32),
    OpenCl(u32),
    /// It has no effect on any result.
    Hint,
    Unknown,
}

fn name(m: &Module, inst: Value) -> Name {
    let generic = Generic::from_imm(m[inst].imm);
    let set = generic.is_extended().then(|| &*m.header.imports[usize::from(generic.set)]);
    match (set, generic.opcode.into(), generic.number) {
        (None, op::Nop | op::AssumeTrueKHR, _) | (Some("OpenCL.std"), _, opencl::prefetch) => {
            Name::Hint
        }
        (None, opcode, _) => Name::Core(opcode),
        (Some("GLSL.std.450"), _, number) => Name::Glsl(number),
        (Some("OpenCL.std"), _, number) => Name::OpenCl(number),
        (Some(set), ..) if set.starts_with("NonSemantic.") => Name::Hint,
        _ => Name::Unknown,
    }
}

pub fn expand(m: &mut Module) -> Result<(), Error> {
    let (cfg, walk, mut copies) = (m.cfg(), Walk::default(), copies::Copies::default());
    let all = cfg.blocks().iter().flat_map(|&block| m.insts(block));
    let found: Vec<_> =
        all.filter(|&inst| matches!(m.op(inst), Op::Generic | Op::CopyBytes)).collect();
    let mut changed = false;
    for inst in found {
        if m.op(inst) == Op::CopyBytes {
            changed |= m.header.is_kernel() && walk.replace(m, inst, |inst| copies.bytes(inst));
            continue;
        }
        let name = name(m, inst);
        match (name, signature::fits(m, name, inst)) {
            (Name::Hint, _) => {
                let nothing = m.undef(m.ty(inst));
                m.replace(inst, nothing);
            }
            (_, None) => {}
            (_, Some(false)) => return Err(Error::at(inst, MISUSED)),
            (Name::Core(op::GroupAsyncCopy), _) => {
                changed |= walk.replace(m, inst, |inst| copies.shared(inst))
            }
            _ => changed |= walk.replace(m, inst, |inst| expansion(name, inst)),
        }
    }
    m.resolve_aliases();
    copies.forget_events(m);
    if changed {
        verify(m)
            .map_err(|error| Error::at(Value::NONE, format!("{MISUSED}: {}", error.message)))?;
    }
    Ok(())
}

fn expansion(name: Name, inst: Term) -> Option<Term> {
    match name {
        Name::Core(opcode) => core::expand(opcode, inst),
        Name::Glsl(number) => memory::glsl(number, inst),
        Name::OpenCl(number) => {
            memory::opencl(number, inst).or_else(|| numbers::expand(number, inst))
        }
        Name::Hint | Name::Unknown => None,
    }
}
