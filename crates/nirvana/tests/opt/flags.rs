//! The flags that build scripts use most, and the flaws of `spirv-opt` that are not copied.

use crate::support::*;
use nirvana::ir::Module;
use nirvana::ir::spv::{capability, decoration, op, storage_class};

fn spec_defaults(module: &Spirv) -> Vec<(u32, String)> {
    let constants = nirvana::reflect(&nirvana::load(&module.bytes()).unwrap()).spec_constants;
    let mut defaults: Vec<_> =
        constants.iter().map(|constant| (constant.id, constant.default_text())).collect();
    defaults.sort();
    defaults
}

#[test]
fn optimising_inlines_and_drops_only_what_is_unused() {
    let (before, after) = (Spirv::new(LIT), opt(&["-O"], LIT));
    assert_eq!(after.0[..3], before.0[..3], "the version and the generator stay");
    assert_eq!((before.count(op::Function), after.count(op::Function)), (3, 1));
    assert!(after.mentions("albedo_map") && after.count(op::Source) == 1);
    assert!(!after.mentions("detail_map") && !after.mentions("tangent"));
    assert_eq!(after.decorations(decoration::SpecId), [0, 1, 2]);
    assert_eq!(opt(&["--strip-debug", "-O"], ASSORTED).decorations(decoration::SpecId), [0]);
    // Nothing reads these outputs within the module.
    assert!(opt(&["-O"], LIT_VERTEX).mentions("tangent"));
}

#[test]
fn there_are_no_numbered_levels() {
    for level in ["-O0", "-O1", "-O2", "-O3", "-Oz"] {
        assert_failed(try_opt(&[level], LIT), &format!("unknown flag `{level}`; "));
    }
}

#[test]
fn stripping_in_any_order_leaves_no_source_text() {
    assert!(opt(&["-O"], ASSORTED).mentions("never_called(uint x)"));
    let [debug, other, old] = ["--strip-debug", "--strip-nonsemantic", "--strip-reflect"];
    for flags in [&[debug][..], &[other], &[old], &[debug, other], &[other, debug], &[debug, "-O"]]
    {
        assert!(!opt(flags, ASSORTED).mentions("never_called(uint x)"), "{flags:?}");
    }
    assert_eq!(opt(&[debug], LIT).count(op::Name), 0);
    let stripped = opt(&[other], ASSORTED);
    assert!(stripped.count(op::Name) > 0 && !stripped.mentions("NonSemantic"));
}

#[test]
fn the_environment_limits_the_version_and_never_changes_it() {
    assert_eq!(opt(&["-O", "--target-env=vulkan1.3"], LIT).0[1], 0x1_0000);
    assert_eq!(opt(&["-O"], ASSORTED).0[1], 0x1_0600);
    assert_eq!(opt(&["-O", "--target-env", "vulkan1.3"], ASSORTED).0[1], 0x1_0600);
    assert_failed(try_opt(&["--target-env=vulkan1.2"], ASSORTED), "SPIR-V 1.6, but vulkan1.2");
    assert_failed(try_opt(&["--target-env=vulkan9"], LIT), "vulkan1.3");
}

#[test]
fn size_drops_unused_members_and_keeps_offsets() {
    let plain = opt(&["--strip-debug"], ASSORTED).bytes();
    let offsets = |flags| opt(flags, &plain).decorations(decoration::Offset);
    assert_eq!(offsets(&["-O"]), [0, 0, 4, 16]);
    assert_eq!(offsets(&["-Os"]), [0, 16]);
    assert_eq!(offsets(&["-O", "-Os"]), [0, 16]);
}

#[test]
fn preserve_flags_also_hold_for_earlier_passes() {
    let plain = opt(&["-O"], ASSORTED);
    assert_eq!(plain.decorations(decoration::Binding), [0, 1]);
    let kept =
        opt(&["--strip-debug", "-O", "--preserve-bindings", "--preserve-spec-constants"], ASSORTED);
    assert_eq!(kept.decorations(decoration::Binding), [0, 1, 5]);
    assert_eq!(kept.interface_size(), plain.interface_size() + 1);
    assert_eq!(kept.decorations(decoration::SpecId), [0, 1]);
}

#[test]
fn legalising_takes_resources_out_of_locals() {
    let locals = |module: &Spirv| {
        module.all(op::Variable).iter().filter(|v| v[2] == storage_class::Function).count()
    };
    assert!(locals(&Spirv::new(HLSL)) > 0);
    for flags in [
        &["--legalize-hlsl"][..],
        &["--before-hlsl-legalization", "--legalize-hlsl", "-O"],
        &["--skip-validation", "--legalize-hlsl", "-Os"],
    ] {
        let legal = opt(flags, HLSL);
        assert_eq!((locals(&legal), legal.count(op::TypeStruct)), (0, 0), "{flags:?}");
        assert_eq!(legal.count(op::ImageSampleImplicitLod), 1);
    }
}

#[test]
fn validation_is_on_unless_skipped() {
    assert_failed(try_opt(&["--strip-debug"], &mistyped()), "OpIAdd");
    succeeded(try_opt(&["--strip-debug", "--skip-validation"], &mistyped()));
    let flags = ["--strip-debug", "--skip-validation", "--validate-after-all"];
    assert_failed(try_opt(&flags, &mistyped()), "invalid after a pass");
    opt(&["-O", "--skip-validation", "--target-env=vulkan1.0"], ASSORTED);
}

#[test]
fn defaults_are_set_and_stay_open() {
    let flag = "--set-spec-const-default-value";
    let expected = [(0, "false"), (1, "16"), (2, "-1.5")].map(|(id, text)| (id, text.to_owned()));
    assert_eq!(spec_defaults(&opt(&[flag, "0:false 1:0x10  2:-1.5 99:1"], LIT)), expected);
    assert_eq!(spec_defaults(&opt(&[&format!("{flag}=2:-1.5 1:16 0:false")], LIT)), expected);
    for (list, cause) in
        [("1:2 1:3", "twice"), ("1", "ID:VALUE"), ("", "ID:VALUE"), ("x:1", "`x`"), ("1:pi", "pi")]
    {
        assert_failed(try_opt(&[flag, list], LIT), cause);
    }
}

#[test]
fn a_value_of_the_wrong_type_is_an_error() {
    for (list, module) in [("0:1", LIT), ("1:1.5", LIT), ("0:-1", ASSORTED)] {
        assert_failed(try_opt(&["--set-spec-const-default-value", list], module), "constant");
        assert_failed(try_opt(&["--spec", &list.replace(':', "=")], module), "constant");
    }
}

#[test]
fn freezing_ends_specialization() {
    let frozen = opt(&["--freeze-spec-const"], LIT);
    assert_eq!(
        (frozen.count(op::SpecConstant), frozen.decorations(decoration::SpecId)),
        (0, vec![])
    );
    assert_eq!(opt(&["--freeze-spec-const", "--set-spec-const-default-value", "1:7"], LIT), frozen);
    assert_eq!(opt(&["-O"], ASSORTED).count(op::SpecConstantOp), 1);
    for then in ["--fold-spec-const-op-composite", "-O"] {
        assert_eq!(opt(&["--freeze-spec-const", then], ASSORTED).count(op::SpecConstantOp), 0);
    }
}

#[test]
fn spec_freezes_only_what_it_names_and_optimises() {
    let variant = opt(&["--spec", "0=false", "--spec=1=1"], LIT);
    assert_eq!(variant.decorations(decoration::SpecId), [2]);
    assert_eq!((variant.count(op::LoopMerge), variant.count(op::FunctionCall)), (0, 0));
    assert_eq!(opt(&["-O", "--spec", "0=false,1=1"], LIT), variant);
    assert_failed(try_opt(&["--spec", "1=1", "--spec", "1=2"], LIT), "twice");
}

#[test]
fn ids_are_dense_whatever_the_input_claims() {
    let mut sparse = Spirv::new(LIT);
    sparse.0[3] = 4_194_303;
    assert!(opt(&["--compact-ids"], &sparse.bytes()).0[3] <= Spirv::new(LIT).0[3]);
    assert_eq!(opt(&["-O", "--max-id-bound=8000000"], &sparse.bytes()), opt(&["-O"], LIT));
    assert_failed(try_opt(&["--max-id-bound=4194302"], LIT), "at least 4194303");
}

#[test]
fn a_preserved_input_stays_listed_also_when_legalising() {
    for (flag, module) in [("-O", LIT), ("--legalize-hlsl", HLSL)] {
        let all = Spirv::new(module).interface_size();
        assert_eq!(opt(&[flag, "--preserve-interface"], module).interface_size(), all);
    }
    assert!(opt(&["-O"], LIT).interface_size() < Spirv::new(LIT).interface_size());
}

#[test]
fn layout_flags_change_nothing() {
    let plain = opt(&["-O"], ASSORTED);
    for flag in [
        "--scalar-block-layout",
        "--relax-block-layout",
        "--skip-block-layout",
        "--workgroup-scalar-block-layout",
        "--relax-logical-pointer",
        "--relax-struct-store",
    ] {
        assert_eq!(opt(&["-O", "--target-env=vulkan1.3", flag], ASSORTED), plain);
    }
}

#[test]
fn a_flag_file_is_spliced_in_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flags.cfg");
    let flag = format!("-Oconfig={}", path.display());
    let expected = opt(
        &[
            "--set-spec-const-default-value",
            "0:false 1:2",
            "-O",
            "--preserve-bindings",
            "--strip-debug",
        ],
        LIT,
    );
    let clean = "# a comment\n--set-spec-const-default-value \"0:false 1:2\"\n\n-O\t--preserve-bindings # why\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for bytes in [
        clean.into(),
        clean.replace('\n', "\r").into(),
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(opt(&[&flag, "--strip-debug"], LIT), expected);
    }
    for (text, cause) in [
        (&*flag, "cannot name another"),
        ("-O\n--nope", "flags.cfg: unknown flag"),
        ("-O\n\"", "line 2"),
    ] {
        std::fs::write(&path, text).unwrap();
        assert_failed(try_opt(&[&flag], LIT), cause);
    }
    std::fs::write(&path, "# -O\n").unwrap();
    let output = try_opt(&[&flag], LIT);
    assert!(output.stdout == LIT && said(&output).ends_with("flags.cfg holds no flags\n"));
}

#[test]
fn capabilities_are_trimmed() {
    let padded = Spirv::new(LIT).with(op::Capability, op::Capability, &[capability::Int64]).bytes();
    assert_eq!(opt(&["-O"], &padded).count(op::Capability), 2);
    assert_eq!(opt(&["--trim-capabilities"], &padded).all(op::Capability), [[capability::Shader]]);
}

#[test]
fn floats_are_relaxed_and_halved() {
    let has_half = |module: Spirv| module.all(op::TypeFloat).iter().any(|float| float[1] == 16);
    assert!(!opt(&["--relax-float-ops"], LIT).decorations(decoration::RelaxedPrecision).is_empty());
    assert!(has_half(opt(&["--relax-float-ops", "--convert-relaxed-to-half"], LIT)));
    assert!(!has_half(opt(&["--convert-relaxed-to-half"], LIT)));
}

#[test]
fn robust_access_clamps_to_the_length_of_a_buffer() {
    assert_eq!(Spirv::new(ASSORTED).count(op::ArrayLength), 0);
    assert!(opt(&["--graphics-robust-access"], ASSORTED).count(op::ArrayLength) > 0);
}

#[test]
fn combined_samplers_are_split() {
    let split = opt(&["-O", "--split-combined-image-sampler"], LIT);
    assert_eq!((split.count(op::TypeSampler), split.count(op::SampledImage)), (1, 1));
    assert_eq!(split.decorations(decoration::DescriptorSet), [0, 1, 1]);
}

#[test]
fn one_descriptor_set_is_switched() {
    assert_eq!(
        opt(&["--switch-descriptorset=1:3"], LIT).decorations(decoration::DescriptorSet),
        [0, 3, 3]
    );
}

#[test]
fn maximal_reconvergence_is_added_and_removed() {
    let added = opt(&["--modify-maximal-reconvergence=add"], LIT);
    assert!(added.count(op::ExecutionMode) == 2 && added.mentions("SPV_KHR_maximal_reconvergence"));
    let removed = opt(&["--modify-maximal-reconvergence=remove"], &added.bytes());
    assert_eq!((removed.count(op::ExecutionMode), removed.count(op::Extension)), (1, 0));
}

#[test]
fn an_unknown_extension_does_not_stop_the_work() {
    let name: Vec<u32> = Module::string_to_words(b"SPV_EXT_not_invented_yet").collect();
    let extended = Spirv::new(LIT).with(op::ExtInstImport, op::Extension, &name);
    assert_eq!(
        opt(&["-O"], &extended.bytes()),
        opt(&["-O"], LIT).with(op::ExtInstImport, op::Extension, &name)
    );
}

#[test]
fn an_unknown_opcode_is_passed_on_only_where_that_is_right() {
    let newer = Spirv::new(LIT).with(op::Store, 0xfff0, &[]).bytes();
    let output = try_opt(&["-O"], &newer);
    assert!(output.status.success() && output.stdout == newer);
    assert!(said(&output).starts_with("warning: ") && said(&output).contains("65520"));
    for flag in ["--strip-debug", "--lower=int64", "--spec=0=true", "--emit=ir"] {
        assert_failed(try_opt(&["-O", flag], &newer), "65520");
    }
}

#[test]
fn targets_come_by_name_or_from_a_file() {
    let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    std::fs::write(&file, nirvana::Target::named("tgl").unwrap().to_toml()).unwrap();
    let path = file.path().to_str().unwrap();
    assert_eq!(opt(&["-O", "--target", path], LIT), opt(&["-O", "--target", "tgl"], LIT));
    assert_failed(try_opt(&["--target", "tlg"], LIT), "tgl");
    assert_failed(try_opt(&["--lower", "int46"], LIT), "int64");
    assert_failed(try_opt(&["--assume", "robust"], LIT), "robust-buffer-access");
}
