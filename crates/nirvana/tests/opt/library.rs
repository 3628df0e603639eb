//! What callers of SPIRV-Tools' optimiser library rely on, through the Rust interface.

use crate::support::*;
use nirvana::ir::analysis::Keeps;
use nirvana::ir::spv::{decoration, op};
use nirvana::{ErrorKind, Goal, Optimizer, Options, Pass, Place, Prepared, Step};

#[test]
fn an_optimiser_moves_between_threads_and_keeps_nothing_of_a_module() {
    let (words, expected) = (Spirv::new(LIT).0, opt(&["-O"], LIT).0);
    assert_eq!(nirvana::optimize(&words).unwrap(), expected);
    let mut optimizer = Optimizer::new(Options::speed());
    optimizer.run(&Spirv::new(ASSORTED).0).unwrap();
    optimizer.run(&words[..300]).unwrap_err();
    assert_eq!(
        std::thread::spawn(move || optimizer.run(&words)).join().unwrap().unwrap(),
        expected
    );
}

#[test]
fn recipes_combine_as_their_flags_do() {
    let mut options = Options::default();
    let strip = Step::Pass(*Pass::named("strip-debug").unwrap());
    options.steps =
        vec![Step::LegalizeHlsl, Step::Optimize(Goal::Speed), Step::Optimize(Goal::Size), strip];
    options.validation.relaxed = true;
    options.preserve_interface = true;
    let flags = ["--legalize-hlsl", "-O", "-Os", "--strip-debug", "--preserve-interface"];
    for options in [options, Options::from_flags(flags).unwrap()] {
        assert_eq!(Optimizer::new(options).run(&Spirv::new(HLSL).0).unwrap(), opt(&flags, HLSL).0);
    }
    assert_eq!(Options::from_flags(["-O", "--nope"]).unwrap_err().kind, ErrorKind::Flag);
}

#[test]
fn an_error_has_a_kind_and_a_position() {
    let module = Spirv::new(&mistyped());
    let error = nirvana::optimize(&module.0).unwrap_err();
    let Place::Instruction(place) = error.place else { panic!("{error}") };
    assert_eq!((error.kind, place.opcode), (ErrorKind::Invalid, op::IAdd));
    assert!(module.offsets(op::IAdd).contains(&place.offset));
    assert_eq!(nirvana::optimize(&[]).unwrap_err().kind, ErrorKind::Invalid);
}

#[test]
fn a_panic_becomes_an_error_and_the_optimiser_lives_on() {
    let pass = Pass {
        name: "faulty",
        summary: "",
        keeps: Keeps::empty(),
        run: |_, _| panic!("on purpose"),
    };
    let mut options = Options::default();
    options.steps.push(Step::PassKeepingInterface(pass));
    let (mut optimizer, words) = (Optimizer::new(options), Spirv::new(LIT).0);
    let error = optimizer.run(&words).unwrap_err();
    assert!(error.kind == ErrorKind::Internal && error.message.contains("on purpose"));
    optimizer.set_options(Options::speed());
    assert_eq!(optimizer.run(&words), nirvana::optimize(&words));
}

#[test]
fn variants_come_from_many_threads() {
    let prepared = &Prepared::new(&Spirv::new(LIT).0, Options::speed()).unwrap();
    let variant = |lights: i32| Spirv(prepared.variant(&[(1, lights.into())]).unwrap());
    let variants = std::thread::scope(|scope| {
        [0, 1, 1].map(|n| scope.spawn(move || variant(n))).map(|t| t.join().unwrap())
    });
    assert_eq!(variants[1], variants[2]);
    assert!(variants[0].0.len() < variants[1].0.len());
    assert_eq!(
        (variants[1].decorations(decoration::SpecId), variants[1].count(op::LoopMerge)),
        (vec![0, 2], 0)
    );
    assert_eq!(prepared.variant(&[(1, true.into())]).unwrap_err().kind, ErrorKind::Refused);
}

#[test]
fn linking_removes_an_output_that_the_next_stage_never_reads() {
    let mut modules = [LIT_VERTEX, LIT].map(|bytes| nirvana::load(bytes).unwrap());
    nirvana::link::stages(&mut modules, &mut Default::default()).unwrap();
    let outputs = nirvana::reflect(&modules[0]).outputs;
    assert_eq!(outputs.iter().filter_map(|output| output.location).collect::<Vec<_>>(), [0, 1, 2]);
}
