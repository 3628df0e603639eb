//! From IR text to the buffers that its simulated code leaves.

use nirvana_eu::Generation;
use nirvana_eu::validate::{Scope, Severity, check_code};
use nirvana_intel::{Kernel, Options, compile, launch};
use nirvana_interp::{Binding, Buffer, Launch, Resources};
use nirvana_ir::{text, verify};

pub const CHIPS: [Generation; 3] = [Generation::Gen9, Generation::Gen11, Generation::Gen12];

/// The first entry point, whose code must be legal, or why it is refused.
pub fn compiled(source: &str, generation: Generation, simd: Option<u8>) -> Result<Kernel, String> {
    let module = text::parse(source).unwrap_or_else(|error| panic!("{error}"));
    verify(&module).unwrap();
    let options = Options { simd, ..Options::new(generation) };
    let kernel = compile(&module, &options).map_err(|error| error.to_string())?.remove(0);
    let findings = check_code(generation, &kernel.code, Scope::Program).unwrap();
    assert!(findings.iter().all(|found| found.rule.severity == Severity::Warning), "{findings:?}");
    Ok(kernel)
}

/// Runs one workgroup. The buffers are the elements of binding 0.
pub fn run(kernel: &Kernel, buffers: &[&[u32]]) -> Vec<Vec<u32>> {
    let mut resources = Resources::default();
    for (element, words) in (0..).zip(buffers) {
        resources
            .buffers
            .insert(Binding { set: 0, binding: 0, element }, Buffer::from_words(words));
    }
    let options = nirvana_eu::sim::Options { step_limit: 1_000_000, ..Default::default() };
    launch::simulate(kernel, &Launch::default(), &mut resources, &|_, _| None, options).unwrap();
    let words = |buffer: &Buffer| {
        buffer.bytes().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    };
    resources.buffers.values().map(words).collect()
}
