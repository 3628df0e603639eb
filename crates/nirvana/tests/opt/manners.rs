//! Help, suggestions, reports and closed pipes.

use crate::support::*;
use std::process::{Command, Stdio};

fn text_of(arguments: &[&str]) -> String {
    String::from_utf8(succeeded(nirvana().args(arguments).output().unwrap())).unwrap()
}

#[test]
fn help_goes_to_standard_output_and_the_version_to_standard_error() {
    let help = text_of(&["opt", "--help"]);
    assert!(
        help.contains("Examples:") && help.contains("--out-dir DIR") && help.contains("clean-cfg")
    );
    assert_eq!(text_of(&["help", "opt"]), help);
    assert!(text_of(&["--help"]).contains("nirvana opt -O"));
    let version = nirvana().args(["opt", "--version"]).output().unwrap();
    assert!(version.status.success() && version.stdout.is_empty());
    assert_eq!(said(&version), format!("nirvana {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(text_of(&["completions", shell]).contains("preserve-bindings"), "{shell}");
    }
    let page = text_of(&["man"]);
    assert!(page.contains(".TH nirvana 1") && page.contains(r"\-\-preserve\-bindings"));
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    assert_failed(try_opt(&["--strip-degub"], LIT), "did you mean --strip-debug?");
    assert_failed(try_opt(&["--outdir"], LIT), "did you mean --out-dir?");
    assert_failed(try_opt(&["--passes=inlien"], LIT), "did you mean inline?");
    assert_eq!(said(&try_opt(&["--zebra"], LIT)), "error: unknown flag `--zebra`\n");
    assert_failed(nirvana().arg("prnt").output().unwrap(), "print");
}

#[test]
fn source_text_is_sent_to_the_right_tool() {
    for (source, tool) in [
        (&include_bytes!("../../shaders/lit.frag")[..], "GLSL source"),
        (include_bytes!("../shaders/resources.hlsl"), "dxc"),
        (b"; SPIR-V\r\n  OpCapability Shader\r\n", "spirv-as"),
        (b"@compute fn main() {}", "naga"),
    ] {
        assert_failed(try_opt(&["-O"], source), tool);
    }
}

#[test]
fn named_spirv_opt_it_acts_as_opt() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let link = folder.path().join(format!("spirv-opt{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(env!("CARGO_BIN_EXE_nirvana"), &link).unwrap();
    let output = feed(Command::new(link).args(["-O", "-o", "-"]), LIT);
    assert_eq!(succeeded(output), opt(&["-O"], LIT).bytes());
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for arguments in [&["opt", "--help"][..], &["man"], &["targets"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        succeeded(
            nirvana().args(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap(),
        );
    }
}

#[test]
fn reports_go_to_standard_error_and_change_nothing() {
    for (flag, expected) in [
        ("--stats", " 1  inline\n"),
        ("--time-report", " ms  inline\n"),
        ("--print-all", "; IR after inline\nnirvana 1"),
    ] {
        let output = try_opt(&["-O", flag], LIT);
        assert!(said(&output).contains(expected), "{}", said(&output));
        assert_eq!(output.stdout, opt(&["-O"], LIT).bytes());
    }
}
