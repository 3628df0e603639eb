//! `spirv-opt`'s single passes: each does what its name promises, or is refused by name.

use crate::support::*;
use nirvana::flags::{Action, GROUPS};
use nirvana::ir::spv::{decoration, op};
use nirvana::{Optimizer, Options};

#[test]
fn every_pass_flag_leaves_a_valid_module_with_its_interface() {
    let flags = GROUPS.iter().flat_map(|group| group.flags);
    let interface = |module: &Spirv| {
        [decoration::Binding, decoration::Location, decoration::SpecId]
            .map(|kind| module.decorations(kind))
    };
    for flag in flags
        .filter(|flag| matches!(flag.action, Action::Passes(_) | Action::PassesKeepingInterface(_)))
    {
        let options = Options::from_flags([flag.name, "--validate-after-all"]).unwrap();
        for input in [LIT, ASSORTED].map(Spirv::new) {
            let output = Spirv(Optimizer::new(options.clone()).run(&input.0).unwrap());
            if matches!(flag.action, Action::PassesKeepingInterface(_)) {
                assert_eq!(interface(&output), interface(&input), "{}", flag.name);
                assert!(output.mentions("main") && output.count(op::Name) > 2, "{}", flag.name);
            }
        }
    }
}

#[test]
fn a_flag_that_is_not_done_is_refused_by_name() {
    let flags = GROUPS.iter().flat_map(|group| group.flags);
    for flag in flags.filter(|flag| matches!(flag.action, Action::Refuse)) {
        for spelling in [flag.name.to_owned(), format!("{}=1", flag.name)] {
            let error = Options::from_flags([spelling]).unwrap_err().to_string();
            assert!(error.starts_with(&format!("{}: not supported: ", flag.name)), "{error}");
        }
    }
}

#[test]
fn each_removes_what_it_names() {
    let frozen =
        opt(&["--set-spec-const-default-value", "0:false", "--freeze-spec-const"], LIT).bytes();
    for (flag, opcode) in [
        ("--eliminate-dead-code-aggressive", op::Variable),
        ("--eliminate-dead-branches", op::BranchConditional),
        ("--inline-entry-points-exhaustive", op::FunctionCall),
        ("--inline-entry-points-opaque", op::FunctionCall),
        ("--eliminate-local-multi-store", op::Store),
        ("--ssa-rewrite", op::Store),
        ("--merge-blocks", op::Label),
        ("--merge-return", op::ReturnValue),
        ("--redundancy-elimination", op::Load),
    ] {
        assert!(opt(&[flag], &frozen).count(opcode) < Spirv::new(&frozen).count(opcode), "{flag}");
    }
}

#[test]
fn dead_functions_go_once_nothing_calls_them() {
    let text = "nirvana 1\nentry GLCompute @main \"main\"\nfn @main() {\n return\n}\nfn @spare() {\n return\n}\n";
    assert_eq!(opt(&["--compact-ids"], text.as_bytes()).count(op::Function), 2);
    assert_eq!(opt(&["--eliminate-dead-functions"], text.as_bytes()).count(op::Function), 1);
}

#[test]
fn constants_are_unified_and_dropped() {
    let mut module = Spirv::new(LIT);
    let (first, id) = (module.all(op::Constant)[0].to_vec(), module.0[3]);
    module.0[3] += 2;
    let module = module.with(op::Constant, op::Constant, &[first[0], id, first[2]]).with(
        op::Constant,
        op::Constant,
        &[first[0], id + 1, 12_345],
    );
    for flag in ["--unify-const", "--eliminate-dead-const", "--remove-duplicates"] {
        assert!(
            opt(&[flag], &module.bytes()).count(op::Constant) <= module.count(op::Constant) - 2
        );
    }
}

#[test]
fn decoration_groups_are_flattened() {
    let mut module = Spirv::new(LIT);
    let (group, variable) = (module.0[3], module.all(op::Variable)[0][1]);
    module.0[3] += 1;
    let module = module
        .with(op::TypeVoid, op::Decorate, &[group, decoration::RelaxedPrecision])
        .with(op::TypeVoid, op::DecorationGroup, &[group])
        .with(op::TypeVoid, op::GroupDecorate, &[group, variable]);
    let flat = opt(&["--flatten-decorations"], &module.bytes());
    assert_eq!(
        (flat.count(op::DecorationGroup), flat.decorations(decoration::RelaxedPrecision).len()),
        (0, 1)
    );
}

#[test]
fn strength_reduction_shifts() {
    let reduced = opt(&["--strength-reduction"], ASSORTED);
    assert_eq!((reduced.count(op::IMul), reduced.count(op::ShiftLeftLogical)), (0, 1));
}

#[test]
fn passes_run_in_the_order_given() {
    let stores = |flags| opt(flags, LIT).count(op::Store);
    let [inline, ssa] = ["--inline-entry-points-exhaustive", "--ssa-rewrite"];
    let (first, second) = ([inline, ssa], [ssa, inline]);
    assert!(stores(&first) < stores(&second));
    assert_eq!(opt(&["--passes", "inline,ssa"], LIT), opt(&first, LIT));
}

#[test]
fn a_tuning_number_is_checked() {
    assert_eq!(opt(&["--scalar-replacement=100"], LIT), opt(&["--scalar-replacement"], LIT));
    assert_failed(try_opt(&["--scalar-replacement=many"], LIT), "`many`");
    assert_failed(try_opt(&["--ssa-rewrite=1"], LIT), "takes no value");
}
