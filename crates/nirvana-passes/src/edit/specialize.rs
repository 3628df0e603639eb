//! Sets the defaults of specialization constants, and freezes them.

use super::SpecValue;
use super::fold_globals::fold_globals;
use super::notes::decoration_of;
use crate::Error;
use nirvana_ir::spv::{decoration, op};
use nirvana_ir::{Generic, Module, Op, Value, text};
use rustc_hash::FxHashMap;

/// Gives new defaults to the constants with these ids, and leaves them open. An id that the module
/// lacks is ignored; a value of the wrong type is an error.
pub fn set_spec_defaults(module: &mut Module, values: &[(u32, SpecValue)]) -> Result<bool, Error> {
    let mut changed = false;
    for (constant, bits) in assignments(module, values)? {
        changed |= std::mem::replace(&mut module[constant].imm, bits) != bits;
    }
    Ok(changed)
}

/// Turns the constants with these ids into plain ones, and folds the globals that depend on them.
/// The others stay open.
pub fn specialize(module: &mut Module, values: &[(u32, SpecValue)]) -> Result<bool, Error> {
    freeze(module, assignments(module, values)?)
}

pub(super) fn freeze_all(module: &mut Module) -> Result<bool, Error> {
    let (mut defaults, mut changed) = (Vec::new(), false);
    for global in module.globals.clone() {
        match module.op(global) {
            Op::SpecConst => defaults.push((global, module[global].imm)),
            // A constant of a type that the IR only carries.
            Op::Generic if module[global].imm == Generic::core(op::SpecConstant).to_imm() => {
                module[global].imm = Generic::core(op::Constant).to_imm();
                let notes = module.filter_notes(module.notes_of(global), |note| {
                    (decoration_of(&note) != Some(decoration::SpecId)).then_some(note)
                });
                module.set_notes(global, notes);
                changed = true;
            }
            _ => {}
        }
    }
    Ok(freeze(module, defaults)? || changed)
}

fn freeze(module: &mut Module, values: Vec<(Value, u64)>) -> Result<bool, Error> {
    for &(constant, bits) in &values {
        let plain = module.constant(module.ty(constant), bits);
        module.replace(constant, plain);
    }
    Ok(fold_globals(module)? || !values.is_empty())
}

/// Each constant that `values` names, with its new bits. The last value for an id counts.
fn assignments(module: &Module, values: &[(u32, SpecValue)]) -> Result<Vec<(Value, u64)>, Error> {
    let values: FxHashMap<u32, SpecValue> = values.iter().copied().collect();
    let assign = |&constant: &Value| {
        let id = module.decoration_word(constant, decoration::SpecId)?;
        let (value, ty) = (values.get(&id)?, module.ty(constant));
        let bits = ty.is_scalar().then(|| value.bits(ty)).flatten();
        Some(bits.map(|bits| (constant, bits)).ok_or_else(|| {
            let ty = text::describe_type(module, ty);
            Error::at(
                constant,
                format!("specialization constant {id} is {ty}, which {value} is not"),
            )
        }))
    };
    module.globals.iter().filter_map(assign).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module() -> Module {
        let source = "nirvana 1
            %flag: bool = spec_const false [SpecId 0]
            %count: u32 = spec_const 4 [SpecId 1]
            %offset: i8 = spec_const 0 [SpecId 2]
            %gain: f16 = spec_const 1.0 [SpecId 3]
            %twice = imul %count, 2
            %table = variable Private array<u32, %twice>
            %chosen = select %flag, %twice, 1";
        text::parse(source).unwrap()
    }

    fn default_after(id: u32, value: &str) -> Option<u64> {
        let mut module = module();
        set_spec_defaults(&mut module, &[(id, value.parse().unwrap())]).ok()?;
        Some(module[module.globals[id as usize]].imm)
    }

    #[test]
    fn a_default_must_suit_its_type() {
        for (id, value, bits) in [
            (0, "true", 1),
            (1, "4294967295", 0xffff_ffff),
            (2, "-128", 0x80),
            (2, "0xff", 0xff),
            (2, "-0x1", 0xff),
            (3, "2", 0x4000),
            (3, "-1.5", 0xbe00),
        ] {
            assert_eq!(default_after(id, value), Some(bits), "{value}");
        }
        let unsuited =
            [(0, "1"), (1, "-1"), (1, "1.5"), (1, "true"), (2, "128"), (2, "0x100"), (3, "1e9")];
        for (id, value) in unsuited {
            assert_eq!(default_after(id, value), None, "{value}");
        }
    }

    #[test]
    fn an_array_cannot_become_empty() {
        let error = specialize(&mut module(), &[(1, 0.into())]).unwrap_err();
        assert!(error.message.contains("length 0"), "{error}");
    }

    #[test]
    fn constants_that_are_not_named_stay_open() {
        let mut module = module();
        assert!(specialize(&mut module, &[(1, 21.into()), (99, true.into())]).unwrap());
        let printed = text::print(&module);
        assert!(
            printed.contains("select %flag") && printed.contains("array<u32, 42>"),
            "{printed}"
        );
        assert_eq!(printed.matches("SpecId").count(), 3);
    }
}
