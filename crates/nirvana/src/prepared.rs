//! Many specialised variants of one module.

use crate::optimizer::specialize;
use crate::{Error, Input, Optimizer, Options, SpecValue, Step};
use nirvana_ir::Module;
use nirvana_passes::{Output, Target};

/// A module that is read, checked and optimised once, with its specialization constants open.
/// Any number of threads can make variants of it at once.
///
/// ```
/// # let words = nirvana::example();
/// let prepared = nirvana::Prepared::new(&words, nirvana::Options::speed())?;
/// let with_fog = prepared.variant(&[(0, true.into())])?;
/// let without = prepared.variant(&[(0, false.into())])?;
/// assert!(without.len() < with_fog.len());
/// # Ok::<(), nirvana::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Prepared {
    module: Module,
    /// What is left to do for each variant.
    options: Options,
}

impl Prepared {
    /// Runs the steps of `options` now. Each variant is optimised again, and lowered for the target.
    pub fn new(words: &[u32], options: Options) -> Result<Self, Error> {
        let target = Target { assume: options.target.assume, ..Target::default() };
        let early = Options { target, output: Output::SpirV, ..options.clone() };
        let mut optimizer = Optimizer::new(early);
        // Reading the result back leaves out all that optimising dropped, so copies are small.
        let optimised = optimizer.run(words)?;
        let module =
            optimizer.guarded(|optimizer| optimizer.read(&Input::SpirV(optimised.into())))?;
        let steps = vec![Step::Optimize(options.goal().unwrap_or_default())];
        Ok(Self { module, options: Options { steps, specialization: Vec::new(), ..options } })
    }

    /// Freezes the constants with these `SpecId`s, leaves the others open, and optimises.
    ///
    /// A value of the wrong type is an error. An id that the module lacks is ignored, as in Vulkan.
    pub fn variant(&self, values: &[(u32, SpecValue)]) -> Result<Vec<u32>, Error> {
        Optimizer::new(self.options.clone()).guarded(|optimizer| {
            let mut module = self.module.clone();
            specialize(&mut module, values)
                .and_then(|()| optimizer.compile_module(&mut module))
                .map_err(|fault| fault.place(&module, None))?
                .code
                .into_words()
        })
    }
}
