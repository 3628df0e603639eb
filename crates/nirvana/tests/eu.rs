//! `nirvana eu`, as a user runs it.

#[path = "../../nirvana-eu/tests/support/zebin.rs"]
mod zebin;

use std::fs;
use std::process::Command;

const PROGRAM: &str = "\
(W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud
top: add (8|M0) r4.0<1>:f r4.0<8;8,1>:f 1.0:f
(f0.0) while (8|M0) top
(W) send.ts (8|M0) null r127 null 0x0 0x02000010 {EOT}
";

struct Folder(tempfile::TempDir);

struct Ended {
    status: i32,
    out: String,
    error: String,
}

impl Folder {
    fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write(name, content);
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn eu(&self, arguments: &str) -> Ended {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nirvana"));
        let ended =
            command.arg("eu").args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let [out, error] =
            [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ended { status: ended.status.code().unwrap(), out, error }
    }

    fn succeeds(&self, arguments: &str) -> String {
        let ended = self.eu(arguments);
        assert_eq!(ended.status, 0, "{arguments}: {}{}", ended.out, ended.error);
        ended.out
    }

    fn fails(&self, arguments: &str) -> String {
        let ended = self.eu(arguments);
        assert_eq!(ended.status, 1, "{arguments}");
        ended.out + &ended.error
    }
}

#[test]
fn text_to_code_and_back() {
    let folder = Folder::with("a.asm", PROGRAM);
    assert!(
        folder
            .fails("check --gen 12 a.asm")
            .starts_with("a.asm:2: error[W1] at offset 0x10, src0:")
    );
    assert_eq!(folder.succeeds("check --gen 12 --each a.asm"), "");

    folder.succeeds("asm --gen 12 --swsb --compact a.asm -o a.bin");
    assert_eq!(folder.read("a.bin").len(), 48);
    assert_eq!(folder.succeeds("check --gen 12 a.bin"), "");
    let listing = folder.succeeds("dis --gen 12 a.bin");
    assert!(
        listing.contains("L8:\n") && listing.contains("// ts: end of thread; sends 1+0, returns 0")
    );

    folder.write("b.asm", &listing);
    folder.succeeds("asm --gen 12 --hex b.asm -o b.hex");
    assert_eq!(folder.succeeds("dis --gen 12 --hex b.hex"), listing);
}

#[test]
fn a_syntax_error_has_a_caret_and_leaves_the_output() {
    let folder = Folder::with("a.asm", "nop\nmov (8|M0) r1.0<1>:x r2.0<8;8,1>:f\n");
    folder.write("a.bin", "earlier");
    let error = folder.fails("asm --gen 9 a.asm -o a.bin");
    assert!(error.starts_with("error: a.asm:2:20: expected one of the types"), "{error}");
    assert!(
        error.ends_with("\n    mov (8|M0) r1.0<1>:x r2.0<8;8,1>:f\n                       ^\n"),
        "{error}"
    );
    assert_eq!(folder.read("a.bin"), b"earlier");
}

#[test]
fn findings_as_json() {
    let folder = Folder::with("a.asm", "nop\nmov (16|M0) r4.0<1>:hf r6.0<8;8,1>:f\n");
    let report: serde_json::Value =
        serde_json::from_str(&folder.fails("check --gen 9 --each --json a.asm")).unwrap();
    let finding = &report["findings"][0];
    assert_eq!((&report["errors"], &finding["code"]), (&1.into(), &"M3".into()));
    assert_eq!(
        (&finding["line"], &finding["offset"], &finding["operand"]),
        (&2.into(), &16.into(), &"dst".into())
    );
    assert_eq!(finding["instruction"], "mov (16|M0) r4.0<1>:hf r6.0<8;8,1>:f");
    assert!(finding["fix"].as_str().unwrap().contains("stride 2"));
}

#[test]
fn a_warning_is_not_a_failure() {
    let folder = Folder::with("a.asm", "math.iqot (16) r4:d r6:d r8:d");
    assert!(folder.succeeds("check --gen 9 --each a.asm").ends_with("0 errors, 1 warning\n"));
}

#[test]
fn explain() {
    let folder = Folder::with("unused", "");
    let rule = folder.succeeds("explain m3");
    assert!(
        rule.starts_with("M3 (error on Gen 9, 9lp, 11, 12)")
            && rule.contains("Illegal:\n    mov (16|M0)")
    );
    assert!(folder.succeeds("explain").lines().any(|line| line.starts_with("U7   warning")));
    assert!(folder.fails("explain Z1").contains("there is no rule Z1"));
}

#[test]
fn zebin_files_give_their_generation() {
    let folder = Folder::with("a.asm", PROGRAM);
    folder.succeeds("asm --gen 12 --swsb a.asm -o a.bin");
    let padded = [folder.read("a.bin"), vec![0; 40]].concat();
    folder.write("k", zebin::with_kernel(29, "two\nlines", &padded));
    assert!(folder.succeeds("dis k").starts_with("// kernel two\\nlines\n"));
    assert_eq!(folder.succeeds("check k"), "");
    assert_eq!(folder.succeeds("check --each k"), "");
    assert!(folder.fails("dis --gen 9 k").contains("compiled for Gen12, not for Gen9"));
    assert!(folder.fails("dis --kernel other k").contains("no such kernel"));
    folder.write("cut", &folder.read("k")[..100]);
    assert!(folder.fails("check cut").contains("cut: damaged ELF file"));
}

#[test]
fn input_that_is_not_code() {
    let folder = Folder::with("a.asm", PROGRAM);
    folder.succeeds("asm --gen 12 a.asm -o a.bin");
    folder.write("cut.bin", &folder.read("a.bin")[..40]);
    folder.write("empty", "");
    for verb in ["dis", "check"] {
        let error = |arguments| folder.fails(&format!("{verb} {arguments}"));
        assert!(
            error("--gen 9 a.bin")
                .contains("a.bin: offset 0x0: not Gen9 code: there is no operation 0x61")
        );
        assert!(
            error("--gen 12 cut.bin")
                .contains("offset 0x20: not Gen12 code: the code ends in the middle")
        );
        assert!(error("--gen 12 empty").contains("empty has no instructions"));
        assert!(error("a.bin").contains("--gen"));
    }
    assert!(folder.fails("dis --gen 12 a.asm").contains("is text, not machine code"));
    assert!(folder.fails("asm --gen 12 a.bin").contains("a.bin is not text"));
    assert!(folder.fails("check --gen 9 --each a.bin").contains("error[E1] at offset 0x0"));
}
