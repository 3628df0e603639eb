//! What a module, and each instruction in it, lets rules do to floats.

use nirvana_ir::spv::execution_mode as mode;
use nirvana_ir::{Flags, Module};
use nirvana_rules::Needs;

/// Each set of widths is their sum. Functions can be shared, so a mode of one entry point holds
/// for the whole module.
#[derive(Default)]
pub struct FloatMode {
    /// The user asked for results that are the same bit for bit.
    pub keeps_every_bit: bool,
    /// Widths at which only an instruction's own fast-math flags allow any change.
    strict: u32,
    flushed: u32,
    rounded_otherwise: u32,
}

impl FloatMode {
    pub fn of(module: &Module, keeps_every_bit: bool) -> Self {
        let strict = if module.header.is_kernel() { u32::MAX } else { 0 };
        let mut floats = Self { keeps_every_bit, strict, ..Self::default() };
        for set in module.entry_points.iter().flat_map(|entry| &module[entry.function].modes) {
            let widths = match set.mode {
                mode::SignedZeroInfNanPreserve | mode::DenormPreserve => &mut floats.strict,
                mode::FPFastMathDefault | mode::ContractionOff => &mut floats.strict,
                mode::DenormFlushToZero => &mut floats.flushed,
                mode::RoundingModeRTZ | mode::RoundingModeRTPINTEL | mode::RoundingModeRTNINTEL => {
                    &mut floats.rounded_otherwise
                }
                _ => continue,
            };
            *widths |= set.literals.first().copied().unwrap_or(u32::MAX);
        }
        floats
    }

    pub fn flushes(&self, width: u32) -> bool {
        self.flushed & width != 0
    }

    /// Whether results are rounded in another way than to the nearest.
    pub fn rounds_otherwise(&self, width: u32) -> bool {
        self.rounded_otherwise & width != 0
    }

    /// The liberties that an instruction on floats of a width allows.
    pub fn allows(&self, flags: Flags, width: u32) -> Needs {
        if self.keeps_every_bit || flags.intersects(Flags::EXACT | Flags::INVARIANT) {
            return Needs::empty();
        }
        if !flags.contains(Flags::FAST_MATH) {
            return if self.strict & width == 0 { Needs::FLOAT_MODE } else { Needs::empty() };
        }
        let rewriting = Flags::ALLOW_RECIPROCAL
            | Flags::ALLOW_CONTRACT
            | Flags::ALLOW_REASSOCIATE
            | Flags::ALLOW_TRANSFORM;
        // Reassociating changes which results overflow and which zeros are negative.
        let special = Flags::NOT_NAN | Flags::NOT_INF | Flags::NO_SIGNED_ZERO;
        let grants = [
            (Flags::FAST, Needs::FLOAT_MODE),
            (rewriting | special, Needs::INEXACT),
            (Flags::NOT_NAN | Flags::NOT_INF, Needs::FINITE),
            (Flags::NO_SIGNED_ZERO, Needs::IGNORES_SIGNED_ZERO),
        ];
        grants.into_iter().filter(|grant| flags.contains(grant.0)).map(|grant| grant.1).collect()
    }
}
