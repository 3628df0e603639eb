//! `spirv-tools-crate-example IN OUT`. Nothing here knows of nirvana; to use it, link it as
//! `spirv-opt` in a folder early on the PATH.

use spirv_tools::opt::{self, Optimizer, Passes};
use spirv_tools::{TargetEnv, binary, val};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: spirv-tools-crate-example IN OUT".into());
    };
    let mut optimizer = opt::create(Some(TargetEnv::Vulkan_1_2));
    optimizer
        .register_pass(Passes::EliminateDeadConstant)
        .register_pass(Passes::AggressiveDCE)
        .register_pass(Passes::StripDebugInfo)
        .register_performance_passes()
        .register_size_passes();
    let options = opt::Options {
        validator_options: Some(val::ValidatorOptions {
            scalar_block_layout: true,
            ..Default::default()
        }),
        max_id_bound: Some(1 << 23),
        preserve_bindings: true,
        preserve_spec_constants: true,
    };
    let words = binary::Binary::try_from(std::fs::read(input)?)?;
    let mut report = |message: spirv_tools::error::Message| eprintln!("{}", message.message);
    Ok(std::fs::write(output, optimizer.optimize(words, &mut report, Some(options))?.as_bytes())?)
}
