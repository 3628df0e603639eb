//! Every flag that sets [`Options`], with all of `spirv-opt`'s among them.

use super::values::*;
use super::{Action, Flag, Group, Takes};
use crate::{Options, Step};
use nirvana_passes::Goal;

type F = Flag<Options>;

const fn passes(name: &'static str, help: &'static str, passes: &'static [&'static str]) -> F {
    F::new(name, help, Action::PassesKeepingInterface(passes))
}

/// For passes that may change the interface, as far as the `--preserve` flags let them.
const fn edits(name: &'static str, help: &'static str, passes: &'static [&'static str]) -> F {
    F::new(name, help, Action::Passes(passes))
}

/// For what nirvana does to every module that it rewrites.
const fn always(name: &'static str, help: &'static str) -> F {
    F::set(name, help, |options, _| step(options, Step::Rewrite))
}

/// For a rule that nirvana never checks, so that there is nothing to loosen.
const fn unchecked(name: &'static str, help: &'static str) -> F {
    F::set(name, help, |_, _| Ok(()))
}

const fn refused(name: &'static str, why: &'static str) -> F {
    F::new(name, why, Action::Refuse)
}

const LAYOUT: &str = "Accepted: offsets are neither checked nor changed";
const NO_LOOP_SPLITTING: &str = "nirvana does not split, fuse or peel loops; leave the flag out";
const NO_DESCRIPTOR_REWRITE: &str =
    "nirvana does not regroup descriptors; run spirv-opt for this step";
const NO_REWRITE: &str = "nirvana has no such pass; run spirv-opt for this step";

#[rustfmt::skip]
pub static GROUPS: &[Group<Options>] = &[
    Group { title: "Optimising", flags: &[
        F::set("-O", "Optimise for speed", |o, _| step(o, Step::Optimize(Goal::Speed))),
        F::set("-Os", "Optimise for size", |o, _| step(o, Step::Optimize(Goal::Size))),
        F::set("--legalize-hlsl", "Make the output of an HLSL front end legal", legalize_hlsl),
        F::set("--passes", "Run nirvana's own passes, by name", named_passes).taking(Takes::Value("A,B")),
        F::set("--exact-float", "Keep every float result bit for bit", |o, _| on(&mut o.exact_float)),
        F::set("--preserve-bindings", "Keep unused descriptors", |o, _| on(&mut o.preserve_bindings)),
        F::set("--preserve-interface", "Keep unused inputs and outputs", |o, _| on(&mut o.preserve_interface)),
        F::set("--preserve-spec-constants", "Keep unused specialization constants", |o, _| on(&mut o.preserve_spec_constants)),
        edits("--strip-debug", "Remove names, lines and source text", &["strip-debug"]),
        edits("--strip-nonsemantic", "Remove non-semantic instructions and reflection", &["strip-nonsemantic"]),
        edits("--strip-reflect", "The old name of --strip-nonsemantic", &["strip-nonsemantic"]),
    ] },
    Group { title: "Specialization constants", flags: &[
        F::set("--spec", "Freeze this constant only, and optimise", specialize).taking(Takes::Value("ID=VALUE")),
        F::set("--set-spec-const-default-value", "Set defaults, and leave the constants open", set_defaults)
            .taking(Takes::Value("\"ID:VALUE ...\"")),
        edits("--freeze-spec-const", "Freeze every constant at its default", &["freeze-spec-const"]),
        edits("--fold-spec-const-op-composite", "Fold operations on frozen constants", &["fold-spec-const-op-composite"]),
    ] },
    Group { title: "Targets", flags: &[
        F::set("--target", "Lower what a device lacks; see nirvana targets", target).taking(Takes::Value("NAME|FILE.toml")),
        F::set("--lower", "Remove any of int64, int16, int8 and float16", |o, list| o.target.lower_features(list).map_err(|e| e.to_string()))
            .taking(Takes::Value("FEATURES")),
        F::set("--assume", "Rely on bound-descriptors or robust-buffer-access", assume).taking(Takes::Value("GUARANTEE")),
    ] },
    Group { title: "Changes for one platform", flags: &[
        edits("--trim-capabilities", "Remove unused capabilities and extensions", &["trim-capabilities"]),
        edits("--graphics-robust-access", "Clamp indices into buffers and arrays", &["graphics-robust-access"]),
        edits("--relax-float-ops", "Mark float operations RelaxedPrecision", &["relax-float-ops"]),
        edits("--convert-relaxed-to-half", "Run RelaxedPrecision arithmetic at 16 bits", &["convert-relaxed-to-half"]),
        edits("--split-combined-image-sampler", "Split combined samplers into images and samplers", &["split-combined-image-sampler"]),
        edits("--remove-unused-interface-variables", "Drop what an entry point lists but does not use", &["remove-unused-interface-variables"]),
        F::set("--switch-descriptorset", "Move the descriptors of one set to another", switch_set).taking(Takes::Value("FROM:TO")),
        F::set("--modify-maximal-reconvergence", "Add or remove the MaximallyReconvergesKHR mode", reconvergence).taking(Takes::Value("add|remove")),
    ] },
    Group { title: "Validation", flags: &[
        F::set("--target-env", "Refuse a module too new for ENV, such as vulkan1.2", environment).taking(Takes::Value("ENV")),
        F::set("--skip-validation", "Do not check the input or its version", |o, _| on(&mut o.validation.skip)),
        F::set("--validate-after-all", "Also check the result of each flag's passes", |o, _| on(&mut o.validate_after_all)),
        F::set("--max-id-bound", "Allow more than 4194303 ids in the output", max_id_bound).taking(Takes::Value("N")),
        F::set("--before-hlsl-legalization", "Allow what HLSL front ends emit", |o, _| on(&mut o.validation.relaxed)),
        F::set("--relax-logical-pointer", "Allow pointers in variables and as results", |o, _| on(&mut o.validation.relaxed)),
        F::set("--relax-struct-store", "Allow stores between structs of one layout", |o, _| on(&mut o.validation.relaxed)),
        unchecked("--relax-block-layout", LAYOUT),
        unchecked("--scalar-block-layout", LAYOUT),
        unchecked("--skip-block-layout", LAYOUT),
        unchecked("--uniform-buffer-standard-layout", LAYOUT),
        unchecked("--workgroup-scalar-block-layout", LAYOUT),
    ] },
    Group { title: "Single passes of spirv-opt, each of which may do more than its name says", flags: &[
        passes("--ccp", "Propagate constants", &["invariance", "simplify", "clean-cfg", "simplify"]),
        passes("--cfg-cleanup", "Clean up control flow", &["clean-cfg"]),
        passes("--code-sink", "Move values to their only use", &["sink"]),
        passes("--combine-access-chains", "Join chained access chains", &["invariance", "simplify"]),
        always("--compact-ids", "Number ids without gaps"),
        passes("--convert-local-access-chains", "Turn accesses to parts of locals into values", &["split-aggregates", "ssa"]),
        passes("--copy-propagate-arrays", "Read arrays in place of their copies", &["split-aggregates", "ssa", "invariance", "constant-tables", "simplify"]),
        passes("--eliminate-dead-branches", "Remove branches on constants", &["invariance", "simplify", "clean-cfg"]),
        edits("--eliminate-dead-code-aggressive", "Remove all that no output needs", &["ssa", "dead-code", "clean-cfg", "dead-loops", "dead-code", "dead-declarations"]),
        always("--eliminate-dead-const", "Remove unused constants"),
        passes("--eliminate-dead-functions", "Remove functions that nothing calls", &["dead-functions"]),
        passes("--eliminate-dead-inserts", "Remove inserts that nothing reads", &["dead-code"]),
        passes("--eliminate-dead-members", "Remove unused members of structs", &["dead-members"]),
        passes("--eliminate-dead-variables", "Remove unused private and shared variables", &["dead-declarations"]),
        passes("--eliminate-insert-extract", "Forward inserts to extracts", &["invariance", "simplify"]),
        passes("--eliminate-local-multi-store", "Turn local variables into values", &["ssa"]),
        passes("--eliminate-local-single-block", "Turn local variables into values", &["ssa"]),
        passes("--eliminate-local-single-store", "Turn local variables into values", &["ssa"]),
        always("--eliminate-redundant-line-info", "Write a line only where it changes"),
        edits("--fix-storage-class", "Give pointers the storage class of their variable", &["fix-storage-class"]),
        always("--flatten-decorations", "Replace decoration groups with decorations"),
        passes("--if-conversion", "Turn small ifs into selects", &["speculate", "flatten"]),
        passes("--inline-entry-points-exhaustive", "Inline every call", &["inline"]),
        passes("--inline-entry-points-opaque", "Inline every call", &["inline"]),
        passes("--local-redundancy-elimination", "Reuse equal values", &["invariance", "simplify"]),
        passes("--loop-invariant-code-motion", "Hoist invariants out of loops", &["hoist"]),
        passes("--loop-unroll", "Unroll loops with a known trip count", &["unroll"]),
        passes("--merge-blocks", "Join blocks that follow one another", &["clean-cfg"]),
        passes("--merge-return", "Leave each function one return", &["merge-return"]),
        passes("--private-to-local", "Turn private variables into locals and values", &["localize-privates", "ssa"]),
        always("--propagate-line-info", "Accepted: each instruction carries its line"),
        passes("--reduce-load-size", "Load only the parts that are used", &["invariance", "simplify", "dead-code"]).taking(Takes::Optional("THRESHOLD")),
        passes("--redundancy-elimination", "Reuse equal values", &["invariance", "simplify"]),
        passes("--remove-duplicates", "Merge equal types, constants and declarations", &["merge-types"]),
        passes("--scalar-replacement", "Split local structs and arrays", &["split-aggregates"]).taking(Takes::Optional("N")),
        passes("--simplify-instructions", "Fold constants and apply algebraic rules", &["invariance", "simplify"]),
        passes("--ssa-rewrite", "Turn local variables into values", &["ssa"]),
        passes("--strength-reduction", "Multiply by a power of two with a shift", &["strength-reduction"]),
        always("--unify-const", "Merge equal constants"),
        passes("--vector-dce", "Remove unused lanes of vectors", &["dead-code"]),
        always("--wrap-opkill", "Accepted: the inliner deals with OpKill itself"),
    ] },
    Group { title: "Flags of spirv-opt that are refused", flags: &[
        refused("--amd-ext-to-khr", NO_REWRITE),
        refused("--canonicalize-ids", NO_REWRITE),
        refused("--convert-to-sampled-image", NO_DESCRIPTOR_REWRITE),
        refused("--descriptor-array-scalar-replacement", NO_DESCRIPTOR_REWRITE),
        refused("--descriptor-composite-scalar-replacement", NO_DESCRIPTOR_REWRITE),
        refused("--descriptor-scalar-replacement", NO_DESCRIPTOR_REWRITE),
        refused("--eliminate-dead-input-components", NO_REWRITE),
        refused("--fix-func-call-param", NO_REWRITE),
        refused("--legalize-multidim-array", NO_DESCRIPTOR_REWRITE),
        refused("--loop-fission", NO_LOOP_SPLITTING),
        refused("--loop-fusion", NO_LOOP_SPLITTING),
        refused("--loop-peeling", NO_LOOP_SPLITTING),
        refused("--loop-peeling-threshold", NO_LOOP_SPLITTING),
        refused("--loop-unroll-partial", "nirvana unrolls loops fully or not at all; use --loop-unroll"),
        refused("--loop-unswitch", NO_LOOP_SPLITTING),
        refused("--replace-desc-array-access-using-var-index", NO_DESCRIPTOR_REWRITE),
        refused("--replace-invalid-opcode", NO_REWRITE),
        refused("--resolve-binding-conflicts", NO_DESCRIPTOR_REWRITE),
        refused("--spread-volatile-semantics", NO_REWRITE),
        refused("--struct-packing", NO_REWRITE),
        refused("--upgrade-memory-model", NO_REWRITE),
        refused("--workaround-1209", NO_REWRITE),
    ] },
];
