//! Linking kernels with libraries.

use super::Folder;

const KERNEL: &str = "memory_model Physical64 OpenCL
    capabilities Addresses, Kernel, Linkage, Int64
    entry Kernel @main
    type $Node = struct { u32, ptr<Function, $Node> }
    %own = variable UniformConstant u32, 1000
    %bias = variable UniformConstant u32 [LinkageAttributes \"bias\" Import]
    fn @sum(%node: ptr<Function, $Node>) -> u32 [LinkageAttributes \"sum\" Import]
    fn @main(%data: ptr<CrossWorkgroup, u32>) {
        %last = variable $Node, (5, null)
        %first = variable $Node
        %x = load %data
        %node: $Node = construct %x, %last
        store %first, %node
        %total = call @sum(%first)
        %a = load %bias
        %b = load %own
        %c = iadd %a, %b
        %result = iadd %total, %c
        store %data, %result
        return
    }";

const LIST: &str = "memory_model Physical64 OpenCL
    type $Link = struct { u32, ptr<Function, $Link> }
    %own = variable UniformConstant u32, 2
    fn @weigh(%x: u32) -> u32 [LinkageAttributes \"weigh\" Import]
    fn @sum(%start: ptr<Function, $Link>) -> u32 [LinkageAttributes \"sum\" Export] {
    entry:
        %initial = load %own
        branch step(%start, %initial)
    step(%at: ptr<Function, $Link>, %total: u32):
        %link = load %at
        %item = extract %link, 0
        %next = extract %link, 1
        %weight = call @weigh(%item)
        %more = iadd %total, %weight
        %address: u64 = ptr_to_int %next
        %ends = ieq %address, 0
        branch_if %ends, done, step(%next, %more)
    done:
        return %more
    }";

const WEIGHTS: &str = "memory_model Physical64 OpenCL
    import \"OpenCL.std\"
    %own = variable UniformConstant u32, 10
    %bias = variable UniformConstant u32, 20000 [LinkageAttributes \"bias\" Export]
    fn @weigh(%x: u32) -> u32 [LinkageAttributes \"weigh\" Export] {
        %factor = load %own
        %weight: u32 = generic ExtInst 0 u_mul24 %x, %factor
        return %weight
    }";

#[test]
fn libraries_import_from_one_another_and_keep_their_own_variables() {
    let folder = Folder::with(&[("kernel", KERNEL), ("list", LIST), ("weights", WEIGHTS)]);
    folder.fails("run kernel", "\"sum\" is imported");
    folder.succeeds("link weights kernel list --out-dir out");
    let printed = folder.succeeds("run out/kernel --buffer 0:0=3 --print 0:0=1");
    assert_eq!(printed, format!("{:#x}\n", 2 + 30 + 50 + 20000 + 1000));
    let text = folder.succeeds("print out/kernel");
    assert!(!text.contains("call ") && !text.contains("Import"), "{text}");
    assert_eq!(std::fs::read_dir(folder.0.path().join("out")).unwrap().count(), 1);
}

#[test]
fn missing_twice_exported_and_mistyped_names_are_refused() {
    let mistyped = LIST.replace("ptr<Function, $Link> }", "ptr<Function, $Link>, u32 }");
    let narrow = WEIGHTS.replace("Physical64", "Physical32");
    let folder = Folder::with(&[
        ("kernel", KERNEL),
        ("list", LIST),
        ("weights", WEIGHTS),
        ("mistyped", &mistyped),
        ("narrow", &narrow),
    ]);
    folder.fails("link kernel weights --out-dir out", "kernel: no input exports \"sum\"");
    folder.fails(
        "link kernel list weights narrow --out-dir out",
        "narrow: \"weigh\" is exported twice",
    );
    folder.fails("link kernel mistyped weights --out-dir out", "mistyped: \"sum\": its type here");
    folder.fails("link kernel list narrow --out-dir out", "is for Physical32");
    folder.succeeds("link kernel list --allow-partial-linkage --out-dir half");
    folder.succeeds("link half/kernel weights --out-dir out");
    assert_eq!(folder.succeeds("run out/kernel --print 0:0=1"), format!("{:#x}\n", 21052));
}
