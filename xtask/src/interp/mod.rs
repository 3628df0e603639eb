//! `cargo xtask interp`: the interpreter beside other implementations.

mod kernels;
pub mod lavapipe;
mod link;
mod optimised;
pub mod pocl;

use nirvana_ir::{Number, Scalar, Type};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    check: Check,
}

#[derive(clap::Subcommand)]
enum Check {
    /// Replay the runs that shader-diff makes on lavapipe, and compare the results
    Lavapipe(lavapipe::Args),
    /// Run OpenCL kernels in pocl, and in `nirvana run` before and after -O
    Kernels(kernels::Args),
    /// Render vertex and fragment shaders before and after linking them
    Link(link::Args),
    /// Interpret modules before and after optimising them
    Optimised(optimised::Args),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.check {
        Check::Lavapipe(args) => lavapipe::run(args),
        Check::Kernels(args) => kernels::run(args),
        Check::Link(args) => link::run(args),
        Check::Optimised(args) => optimised::run(args),
    }
}

/// Random bits that depend only on a key.
pub fn noise(key: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
}

/// A float between two bounds, from random bits.
pub fn float_between(low: f64, high: f64, noise: u64, ty: Type) -> u64 {
    Scalar::from_f64(low + (high - low) * (noise >> 48) as f64 / 65536.0, ty.bits()).bits()
}

/// A number that suits most shaders as a factor, a count or an index.
fn moderate(noise: u64, ty: Type) -> u64 {
    if ty.is_float() { float_between(0.1, 1.0, noise, ty) } else { noise % 3 }
}

fn real(bits: u64, ty: Type) -> f64 {
    Scalar::new(bits, ty.bits()).to_f64()
}

/// Whether integers are equal, or floats within a share of the larger of their size and `floor`.
pub fn close(ours: u64, theirs: u64, ty: Type, share: f64, floor: f64) -> bool {
    if ours == theirs || !ty.is_float() {
        return ours == theirs;
    }
    let (ours, theirs) = (real(ours, ty), real(theirs, ty));
    let share = if ty.bits() == 16 { share.max(4e-3) } else { share };
    (ours.is_nan() && theirs.is_nan()) || (ours - theirs).abs() <= share * theirs.abs().max(floor)
}

fn show(bits: u64, ty: Type) -> String {
    if ty.is_float() { format!("{:?}", real(bits, ty) as f32) } else { format!("{bits:#x}") }
}
