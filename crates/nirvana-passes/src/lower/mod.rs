//! Passes that rewrite what a target lacks. `docs/targets.md` is the manual.

mod bit_size;
mod constant_division;
mod conversions;
mod discard;
mod emit;
mod encodable;
mod for_target;
mod int64;
mod layout;
mod multiply_add;
mod operations;
mod phis;
mod preamble;
mod remove;
mod scalars;

pub use bit_size::widen;
pub use emit::{Term, Terms, Walk};
pub use encodable::for_spirv;
pub use for_target::{for_target, for_target_and_tidy};
pub use layout::{Offsets, Size, SizeOf, explicit_layout};
pub use operations::lowerable_operations;
pub use preamble::{Preamble, PreambleSlot, preamble};

use crate::Pass;
use crate::target::{Features, Int64Classes, Target};
use for_target::arithmetic;
use nirvana_ir::Modes;
use nirvana_ir::analysis::Keeps;

pub const PASSES: &[Pass] = &[
    Pass {
        name: "lower-for-target",
        summary: "Rewrite everything that the target lacks",
        keeps: Keeps::empty(),
        run: for_target,
    },
    Pass {
        name: "lower-for-spirv",
        summary: "Rewrite the operations that SPIR-V cannot encode",
        keeps: Keeps::empty(),
        run: for_spirv,
    },
    Pass {
        name: "lower-types",
        summary: "Remove 64-bit integers and all 8-bit and 16-bit types",
        keeps: Keeps::empty(),
        run: |module, cx| remove::remove_features(module, Features::all(), cx.options.exact_float),
    },
    Pass {
        name: "lower-explicit-layout",
        summary: "Address buffers, shared memory and variables by byte offsets",
        keeps: Keeps::CONTROL_FLOW,
        run: |module, _| {
            let modes = Modes::all() - Modes::INPUT - Modes::OUTPUT - Modes::IMAGE - Modes::OTHER;
            let size_of = if module.header.is_kernel() { Size::opencl } else { Size::natural };
            explicit_layout(module, modes, &size_of).map(|_| true)
        },
    },
    Pass {
        name: "lower-int64",
        summary: "Do all 64-bit integer arithmetic on pairs of words",
        keeps: Keeps::empty(),
        run: |module, _| {
            Ok(arithmetic(
                module,
                &Target { lower_int64: Int64Classes::all(), ..Target::default() },
            ))
        },
    },
    Pass {
        name: "lower-phis64",
        summary: "Split each 64-bit block parameter into two words",
        keeps: Keeps::CONTROL_FLOW,
        run: |module, _| Ok(phis::split_64_bits(module)),
    },
    Pass {
        name: "lower-bit-size",
        summary: "Do 8-bit and 16-bit arithmetic at 32 bits",
        keeps: Keeps::CONTROL_FLOW,
        run: |module, _| Ok(widen(module, |_, _| 32)),
    },
    Pass {
        name: "lower-to-scalars",
        summary: "Do vector arithmetic one lane at a time",
        keeps: Keeps::CONTROL_FLOW,
        run: |module, _| {
            Ok(Walk::default().run(module, scalars::lower) | phis::split_vectors(module))
        },
    },
    Pass {
        name: "lower-operations",
        summary: "Spell every operation that has an expansion in simpler ones",
        keeps: Keeps::CONTROL_FLOW,
        run: |module, _| {
            Ok(Walk::lacking(lowerable_operations().collect()).run(module, operations::expand))
        },
    },
    Pass {
        name: "lower-conversions",
        summary: "Spell saturation and rounding modes in plain conversions",
        keeps: Keeps::CONTROL_FLOW,
        run: |module, _| Ok(Walk::default().run(module, conversions::lower)),
    },
    Pass {
        name: "lower-constant-division",
        summary: "Divide by a constant by multiplying",
        keeps: Keeps::CONTROL_FLOW,
        run: |module, _| Ok(Walk::default().run(module, constant_division::lower)),
    },
    Pass {
        name: "fuse-multiply-add",
        summary: "Join a product and its only sum",
        keeps: Keeps::CONTROL_FLOW,
        run: |module, cx| Ok(!cx.options.exact_float && multiply_add::fuse(module)),
    },
    Pass {
        name: "split-multiply-add",
        summary: "Take a multiply-add apart where it may round twice",
        keeps: Keeps::CONTROL_FLOW,
        run: |module, _| Ok(Walk::default().run(module, multiply_add::split)),
    },
];
