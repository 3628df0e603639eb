//! Inputs, outputs and exit codes.

use crate::support::*;
use nirvana::ir::spv::op;
use std::fs;
use std::process::Output;
use tempfile::TempDir;

/// A folder that holds `in.spv`.
fn folder_with(input: &[u8]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.spv"), input).unwrap();
    folder
}

fn opt_in(folder: &TempDir, arguments: &str) -> Output {
    feed(nirvana().arg("opt").args(arguments.split(' ')).current_dir(folder), LIT)
}

fn optimised() -> Vec<u8> {
    opt(&["-O"], LIT).bytes()
}

#[test]
fn the_input_is_one_file_anywhere_or_standard_input() {
    let folder = folder_with(LIT);
    for arguments in
        ["in.spv -O -o -", "-O in.spv -o -", "-o - -O -- in.spv", "-O - -o -", "-O -o -"]
    {
        assert_eq!(succeeded(opt_in(&folder, arguments)), optimised());
    }
    assert_failed(opt_in(&folder, "in.spv in.spv -o -"), "two inputs");
    assert_failed(opt_in(&folder, "absent.spv -o -"), "cannot read absent.spv");
    assert_failed(opt_in(&folder, ". -o -"), "--out-dir");
}

#[test]
fn a_hexadecimal_listing_is_read() {
    let words: String = Spirv::new(LIT).0.iter().map(|word| format!("{word:#010x},\r\n")).collect();
    let bytes: String = LIT.iter().map(|byte| format!("{byte:02x} ")).collect();
    for listing in [format!("\u{feff}// 1.2\n{words}"), bytes] {
        assert_eq!(opt(&[], listing.as_bytes()).bytes(), LIT);
    }
    assert_failed(try_opt(&[], b"0x07230203\n 0xg"), "line 2, column 2");
}

#[test]
fn ir_text_goes_out_and_comes_back() {
    let text = succeeded(try_opt(&["-O", "--emit", "ir"], LIT));
    assert_eq!(succeeded(feed(nirvana().args(["print", "-"]), &text)), text);
    assert_eq!(opt(&[], &text).count(op::Function), 1);
    assert_failed(try_opt(&[], b"nirvana 1\n\nfn ?"), "standard input: line 3, column 4");
}

#[test]
fn the_output_is_named_once_with_a_space() {
    let folder = folder_with(LIT);
    assert_failed(opt_in(&folder, "in.spv"), "-o FILE");
    assert_failed(opt_in(&folder, "in.spv -o"), "missing");
    assert_failed(opt_in(&folder, "in.spv -o a -o b"), "twice");
    for spelling in ["-oout.spv", "-o=out.spv", "--output out.spv"] {
        assert_failed(opt_in(&folder, spelling), "did you mean -o FILE?");
    }
    assert_failed(opt_in(&folder, "in.spv -o absent/out.spv"), "cannot write absent/out.spv");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn one_file_can_be_input_and_output() {
    let folder = folder_with(LIT);
    succeeded(opt_in(&folder, "-O in.spv -o in.spv"));
    assert_eq!(fs::read(folder.path().join("in.spv")).unwrap(), optimised());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn without_passes_the_same_bytes_are_written() {
    assert_eq!(opt(&[], ASSORTED).bytes(), ASSORTED);
    assert_failed(try_opt(&[], &mistyped()), "OpIAdd");
}

#[test]
fn big_endian_input_is_written_little_endian() {
    let swapped: Vec<u8> = Spirv::new(LIT).0.iter().flat_map(|word| word.to_be_bytes()).collect();
    assert!(Spirv::new(LIT).mentions("GLSL.std.450"));
    assert_eq!(opt(&["-O"], &swapped).bytes(), optimised());
    assert_eq!(opt(&[], &swapped).bytes(), LIT);
}

#[test]
fn bad_input_names_its_cause_and_leaves_the_output() {
    let mut undefined = Spirv::new(LIT);
    let at = undefined.offsets(op::FAdd)[0];
    undefined.0[at + 3] = 999_999;
    for (input, cause) in [
        (&[][..], "in.spv: the input is empty"),
        (b" \r\n", "in.spv: the input is empty"),
        (&LIT[..1001], "in.spv: the module is truncated"),
        (&LIT[..1000], "in.spv: "),
        (b"\x7fELF\x02\0\0\0", "in.spv: this is not SPIR-V"),
        (b"hello", "in.spv: this is neither SPIR-V nor IR text"),
        (&undefined.bytes(), "(OpFAdd, word "),
        (&mistyped(), "in.spv: instruction "),
    ] {
        let folder = folder_with(input);
        fs::write(folder.path().join("out.spv"), "old").unwrap();
        assert_failed(opt_in(&folder, "-O in.spv -o out.spv"), cause);
        assert_failed(opt_in(&folder, "-O in.spv -o in.spv"), cause);
        assert_eq!(fs::read(folder.path().join("out.spv")).unwrap(), b"old");
        assert_eq!(fs::read(folder.path().join("in.spv")).unwrap(), input);
    }
}

#[cfg(unix)]
#[test]
fn permissions_links_and_devices_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder_with(LIT);
    let path = |name| folder.path().join(name);
    let mode = |name| path(name).metadata().unwrap().permissions().mode();

    succeeded(opt_in(&folder, "in.spv -o new.spv"));
    assert_eq!(mode("new.spv"), mode("in.spv"));

    fs::set_permissions(path("new.spv"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("new.spv", path("link.spv")).unwrap();
    succeeded(opt_in(&folder, "-O in.spv -o link.spv"));
    assert!(path("link.spv").is_symlink());
    assert_eq!((fs::read(path("new.spv")).unwrap(), mode("new.spv") & 0o777), (optimised(), 0o640));

    succeeded(opt_in(&folder, "in.spv -o /dev/null"));
    assert!(!fs::metadata("/dev/null").unwrap().is_file());
    assert_eq!(succeeded(opt_in(&folder, "in.spv -o /dev/stdout")), LIT);
}

#[test]
fn a_preamble_is_a_second_file() {
    let folder = folder_with(LIT_VERTEX);
    let run = |flags: &str| opt_in(&folder, &format!("in.spv -o - --preamble pre.spv{flags}"));
    let moved = run("");
    assert!(said(&moved).starts_with("preamble: set 0, binding 0, "), "{}", said(&moved));
    assert_eq!(
        [LIT_VERTEX, &moved.stdout].map(|main| Spirv::new(main).count(op::Transpose)),
        [1, 0]
    );
    let preamble = nirvana::load(&fs::read(folder.path().join("pre.spv")).unwrap()).unwrap();
    assert_eq!(nirvana::reflect(&preamble).entry_points[0].stage, "GLCompute");

    let nothing = run(" --preamble-budget 0 --preamble-binding 2:7");
    assert_eq!(said(&nothing), "preamble: set 2, binding 7, 0 bytes\n");
    assert_failed(opt_in(&folder, "in.spv -o - --preamble-budget 8"), "--preamble FILE");
    assert_failed(opt_in(&folder, "in.spv -o x --preamble x"), "the same file");
}
