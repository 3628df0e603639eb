//! Which values differ between invocations, and which blocks only some of them run.

use nirvana_ir::{Module, Value, text};
use nirvana_passes::analysis::{Divergence, Scope};

const PRELUDE: &str = r#"nirvana 1
entry GLCompute @main %index, %group
%index = variable Input u32 [BuiltIn LocalInvocationIndex]
%group = variable Input u32x3 [BuiltIn WorkgroupId]
fn @main() [mode LocalSize 8 1 1] {
entry:
    %lane = load %index
    %ids = load %group
    %shared = extract %ids, 0
"#;

fn parse(body: &str) -> Module {
    let module = text::parse(&format!("{PRELUDE}{body}\n}}\n")).unwrap();
    nirvana_ir::verify(&module).unwrap();
    module
}

fn named(m: &Module, name: &str) -> Value {
    let cfg = m.cfg();
    let mut values = cfg
        .blocks()
        .iter()
        .flat_map(|&block| m.params(block).iter().copied().chain(m.insts(block)));
    let is_named = |&value: &Value| {
        m.name(m.notes_of(value), nirvana_ir::Note::WHOLE).as_deref() == Some(name)
    };
    values.find(is_named).unwrap()
}

fn branch_on(tested: &str) -> Module {
    parse(&format!(
        "%c = ult %{tested}, 3
         branch_if %c, then, done(1) merge done
         then:
         %inner = iadd %shared, 1
         branch done(2)
         done(%joined: u32):
         return"
    ))
}

fn loop_until(tested: &str) -> Module {
    parse(&format!(
        "branch loop(0)
         loop(%i: u32):
         %next = iadd %i, 1
         %more = ult %i, %{tested}
         branch_if %more, loop(%next), done merge done continue loop
         done:
         %after = imul %next, 2
         return"
    ))
}

#[test]
fn a_workgroups_id_is_the_same_in_a_subgroup_but_not_in_a_dispatch() {
    let m = parse("return");
    assert!(!Divergence::new(&m, Scope::Subgroup).is_divergent(named(&m, "shared")));
    assert!(Divergence::new(&m, Scope::Draw).is_divergent(named(&m, "shared")));
}

#[test]
fn only_a_divergent_branch_splits_its_arms_and_their_join() {
    for (tested, diverges) in [("lane", true), ("shared", false)] {
        let m = branch_on(tested);
        let divergence = Divergence::new(&m, Scope::Subgroup);
        let (inner, joined) = (named(&m, "inner"), named(&m, "joined"));
        assert_eq!(divergence.is_divergent(joined), diverges);
        assert_eq!(divergence.is_partial(m[inner].block()), diverges);
        assert!(!divergence.is_divergent(inner) && !divergence.is_partial(m[joined].block()));
    }
}

#[test]
fn a_counter_differs_after_a_loop_that_lanes_leave_apart() {
    for (tested, diverges) in [("lane", true), ("shared", false)] {
        let m = loop_until(tested);
        assert_eq!(Divergence::new(&m, Scope::Subgroup).is_divergent(named(&m, "after")), diverges);
    }
}
