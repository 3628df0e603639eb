//! A quick share of the random programs, and the tools that report on them.

use nirvana_ir::text::print;
use nirvana_ir::{Module, Op};
use nirvana_random::{Behaviour, FailureKind, Features, Recipe, Trial, generate};

fn ops(module: &Module) -> Vec<Op> {
    let cfg = module.cfg();
    cfg.blocks().iter().flat_map(|&block| module.insts(block)).map(|inst| module.op(inst)).collect()
}

#[test]
fn no_recipe_changes_what_a_program_does() {
    for seed in 0..500 {
        if let Err(failure) = Trial::new(seed, Features::all()).run(&|_| Ok(())) {
            panic!("{failure}\nshrink it with `cargo xtask random --seed {seed} --count 1`");
        }
    }
}

#[test]
fn a_seed_always_gives_the_same_program() {
    let text = |seed| print(&generate(seed, Features::all()));
    assert_eq!(text(1), text(1));
    assert_ne!(text(1), text(2));
}

#[test]
fn a_program_keeps_to_its_features() {
    for seed in 0..50 {
        let module = generate(seed, Features::VECTORS);
        assert!(!module.cfg().has_cycles() && module.functions().len() == 1);
        assert!(!print(&module).contains("f32"));
    }
}

#[test]
fn a_wrong_operation_is_noticed() {
    let is_noticed = |&seed: &u64| {
        let mut module = generate(seed, Features::all());
        let before = Behaviour::of(&module).unwrap();
        module.rewrite(|b, inst| (b.op(inst) == Op::IXor).then(|| b[inst].op = Op::IOr).and(None));
        before.check(&module, false).is_err()
    };
    assert!((0..100).filter(is_noticed).count() > 5);
}

#[test]
fn a_failure_is_shrunk_and_laid_at_the_first_pass_that_shows_it() {
    let steps = ["inline", "ssa", "dead-code"].map(String::from).into();
    let recipe = Recipe { steps, ..Recipe::default() };
    let mut modules = (0..).map(|seed| generate(seed, Features::all()));
    let module = modules
        .find(|module| ops(module).len() > 200 && ops(module).contains(&Op::Variable))
        .unwrap();
    let dislikes_ssa = |module: &Module| {
        ops(module).contains(&Op::Variable).then_some(()).ok_or("no locals".to_owned())
    };
    let (small, failure) = Trial { module, recipe }.shrunk(&dislikes_ssa).unwrap();
    assert_eq!(failure.kind, FailureKind::Invalid);
    assert_eq!(small.recipe.steps, [failure.pass]);
    assert!(ops(&small.module).len() < 6, "{}", small.to_file_test());
}
