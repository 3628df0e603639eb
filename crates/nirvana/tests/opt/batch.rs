//! A folder at a time.

use crate::support::*;
use std::fs;
use std::process::Output;
use tempfile::TempDir;

const TREE: [(&str, &[u8]); 3] =
    [("a.spv", LIT), ("deep/er/b.spv", ASSORTED), ("deep/c d.spv", LIT_VERTEX)];

fn tree() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("deep/er")).unwrap();
    for (name, bytes) in TREE.into_iter().chain([("notes.txt", &b"text"[..])]) {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn batch(folder: &TempDir, flags: &[&str]) -> Output {
    nirvana()
        .args(["opt", "-O", ".", "--out-dir", "out"])
        .args(flags)
        .current_dir(folder)
        .output()
        .unwrap()
}

fn assert_optimised(folder: &TempDir) {
    for (name, bytes) in TREE {
        assert_eq!(
            fs::read(folder.path().join("out").join(name)).unwrap(),
            opt(&["-O"], bytes).bytes()
        );
    }
}

#[test]
fn paths_are_kept_and_earlier_output_is_not_input() {
    let folder = tree();
    for jobs in [&["-j", "1"][..], &["-j4"]] {
        let output = batch(&folder, jobs);
        let summary = said(&output);
        assert!(
            output.status.success() && summary.starts_with("optimised 3 of 3 files"),
            "{summary}"
        );
        assert_eq!(summary.lines().count(), 1);
        assert_optimised(&folder);
    }
    assert_eq!(folder.path().join("out").read_dir().unwrap().count(), 2);
    succeeded(batch(&folder, &["--quiet"]));
}

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    let folder = tree();
    fs::write(folder.path().join("bad.spv"), mistyped()).unwrap();
    let output = batch(&folder, &["-j", "1"]);
    assert!(said(&output).contains("optimised 3 of 4 files"));
    assert_failed(output, "bad.spv: instruction");
    assert_optimised(&folder);
    assert!(!folder.path().join("out/bad.spv").exists());
}

#[test]
fn mistakes_are_named() {
    assert_failed(batch(&tempfile::tempdir().unwrap(), &[]), "no .spv file");
    assert_failed(batch(&tree(), &["-j", "0"]), "above 0");
    assert_failed(batch(&tree(), &["-o", "x"]), "not both");
}
