//! A library user's own knowledge of which loads are harmless.

use nirvana_ir::text;
use nirvana_passes::opt::speculate_with;

#[test]
fn a_callback_flags_any_load_but_a_volatile_one() {
    let source = "nirvana 1
        fn @f(%p: ptr<Function, u32>) {
            %plain = load %p
            %changing = load %p [volatile]
            return
        }";
    let mut module = text::parse(source).unwrap();
    assert!(!speculate_with(&mut module, |_, _| false));
    assert!(speculate_with(&mut module, |_, _| true));
    let printed = text::print(&module);
    assert!(printed.contains("%plain = load %p [speculatable]"), "{printed}");
    assert!(printed.contains("%changing = load %p [volatile]"), "{printed}");
}
