//! `nirvana compile`, as a user runs it.

use std::fs;
use std::path::Path;
use std::process::Command;

const SHADER: &str = "\
nirvana 1
entry GLCompute @main %id
type $Data = struct [Block] {
    array<u32, stride 4> [Offset 0]
}
%data = variable StorageBuffer $Data [DescriptorSet 0, Binding 0]
%id = variable Input u32 [BuiltIn LocalInvocationIndex]
fn @main() [mode LocalSize 64 1 1] {
entry:
    %i = load %id
    %p = chain %data, 0, %i
    %x = load %p
    %small = ult %x, 100
    branch_if %small, square, done merge done
square:
    %y = imul %x, %x
    store %p, %y
    branch done
done:
    return
}
";

/// Whether it succeeded, and all that it printed.
fn nirvana(folder: &Path, arguments: &str) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nirvana"));
    let ended = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    (ended.status.success(), String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap())
}

#[test]
fn the_code_is_legal_for_every_chip_and_width() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| nirvana(folder.path(), arguments);
    fs::write(folder.path().join("a.nir"), SHADER).unwrap();
    for (chip, generation) in [("skl", 9), ("icl", 11), ("tgl", 12)] {
        for (simd, sends) in [(8, 3), (16, 3), (32, 5)] {
            let (ok, stats) =
                run(&format!("compile a.nir --target {chip} --simd {simd} --stats -o a.bin"));
            assert!(ok && stats.starts_with(&format!("main: SIMD{simd}, ")), "{stats}");
            assert!(stats.contains(&format!(", {sends} sends,")), "{stats}");
            assert_eq!(run(&format!("eu check --gen {generation} a.bin")), (true, String::new()));
        }
        assert!(run(&format!("compile a.nir --target {chip} --emit zebin -o a.zebin")).0);
        assert_eq!(run("eu check a.zebin"), (true, String::new()));
    }
}

#[test]
fn other_stages_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let vertex = "nirvana 1\nentry Vertex @main\nfn @main() {\nentry:\n    return\n}\n";
    fs::write(folder.path().join("a.nir"), vertex).unwrap();
    let (ok, error) = nirvana(folder.path(), "compile a.nir --target tgl -o a.bin");
    assert!(!ok && error.contains("a.nir: `main` is a vertex shader"), "{error}");
    assert!(!folder.path().join("a.bin").exists());
}

#[test]
fn the_simulator_prints_what_the_interpreter_does() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.nir"), SHADER).unwrap();
    let run = |more| {
        nirvana(folder.path(), &format!("run a.nir --buffer 0:0=3,100,7 --print 0:0=3{more}"))
    };
    for more in ["", " --target skl", " --target icl --simd 32", " --target tgl --simd 8"] {
        assert_eq!(run(more), (true, "0x9 0x64 0x31\n".into()), "{more}");
    }
    assert!(run(" --target tgl --trace").1.contains("0,0,0/3 0x0000 "));
    let (ok, error) = run(" --target tgl --simd 12");
    assert!(!ok && error.contains("8, 16 or 32 lanes"), "{error}");
}
