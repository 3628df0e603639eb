//! Reading, running the steps, lowering and writing.

use crate::{Error, ErrorKind, Input, Options, Place, SpecValue, Step, adjust};
use nirvana_ir::{Module, Value};
use nirvana_passes::lower::PreambleSlot;
use nirvana_passes::{self as passes, Context, Output, Stats, edit, lower};
use std::borrow::Cow;

/// Optimises one module after another with the same [`Options`], reusing its buffers.
///
/// It can move between threads; give each thread its own. The output depends only on the input,
/// the options and nirvana's version. No method panics, whatever the input.
///
/// ```
/// # let shaders = [nirvana::example()];
/// let mut optimizer = nirvana::Optimizer::new(nirvana::Options::size());
/// for words in &shaders {
///     assert!(optimizer.run(words)?.len() < words.len());
/// }
/// # Ok::<(), nirvana::Error>(())
/// ```
pub struct Optimizer {
    options: Options,
    context: Context,
    /// The last module, for its buffers.
    spare: Module,
}

/// The buffers of a module with more values than this are not held on to.
const MAX_SPARE_VALUES: usize = 1 << 18;

/// All that [`Optimizer::compile`] makes of an input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    pub code: Code,
    /// Present if [`Options::preamble`] is.
    pub preamble: Option<Preamble>,
    /// Why the module was left as it was, if that was not asked for.
    pub warning: Option<String>,
}

/// A compute shader that fills the uniform block at `set` and `binding` for the main shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preamble {
    pub code: Code,
    pub set: u32,
    pub binding: u32,
    /// The block's bytes. With 0, nothing moved, and the preamble need not run.
    pub size: u32,
}

/// A module in the format of [`Options::output`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    SpirV(Vec<u32>),
    Text(String),
}

impl Code {
    /// The contents of a file: little-endian words, or UTF-8.
    pub fn as_bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::SpirV(words) => nirvana_spirv::bytes_from_words(words).into(),
            Self::Text(text) => text.as_bytes().into(),
        }
    }

    pub fn into_words(self) -> Result<Vec<u32>, Error> {
        match self {
            Self::SpirV(words) => Ok(words),
            Self::Text(_) => Err(Error::new(ErrorKind::Flag, "the options ask for IR text")),
        }
    }
}

/// A failure on the way from the IR to the output, before its place in the input is known.
pub(crate) struct Fault {
    kind: ErrorKind,
    value: Value,
    message: String,
}

impl From<passes::Error> for Fault {
    fn from(error: passes::Error) -> Self {
        Self { kind: ErrorKind::Refused, value: error.value, message: error.message }
    }
}

impl Fault {
    pub(crate) fn place(self, module: &Module, input: Option<&Input>) -> Error {
        let place = input.and_then(|input| input.place_of(self.value));
        let place = place.unwrap_or_else(|| Place::of(module, self.value));
        Error::new(self.kind, self.message).at(place)
    }
}

impl Optimizer {
    pub fn new(options: Options) -> Self {
        Self { context: Context::new(options.for_passes()), options, spare: Module::default() }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the options, and keeps the buffers.
    pub fn set_options(&mut self, options: Options) {
        self.context.options = options.for_passes();
        self.options = options;
    }

    /// SPIR-V in, in either byte order, and SPIR-V out.
    pub fn run(&mut self, words: &[u32]) -> Result<Vec<u32>, Error> {
        self.refuse_preamble()?;
        self.compile(&Input::SpirV(words.into()))?.code.into_words()
    }

    /// As [`run`](Self::run), for any format in and out, and with any warning.
    pub fn compile(&mut self, input: &Input) -> Result<Compiled, Error> {
        self.guarded(|this| {
            let unchanged = match input {
                Input::SpirV(words) if this.options.may_keep_input() => Some(words),
                _ => None,
            };
            let keep = |words: &[u32], warning| Compiled {
                code: native_order(words),
                preamble: None,
                warning,
            };
            let mut module = match (this.read(input), unchanged) {
                (Ok(_), Some(words)) if this.options.steps.is_empty() => {
                    return Ok(keep(words, None));
                }
                (Err(error), Some(words)) if error.kind == ErrorKind::TooNew => {
                    return Ok(keep(words, Some(format!("{error}; the module is left unchanged"))));
                }
                (module, _) => module?,
            };
            let compiled =
                this.compile_module(&mut module).map_err(|fault| fault.place(&module, Some(input)));
            if module.value_bound() <= MAX_SPARE_VALUES {
                this.spare = module;
            }
            compiled
        })
    }

    /// Runs the steps and the lowerings on a module in the IR, which must be valid.
    pub fn transform(&mut self, module: &mut Module) -> Result<(), Error> {
        self.refuse_preamble()?;
        self.guarded(|this| {
            this.run_steps(module)
                .and_then(|()| this.lower(module))
                .map_err(|fault| fault.place(module, None))
        })
    }

    /// Writes a module in the format of [`Options::output`].
    pub fn write(&mut self, module: &mut Module) -> Result<Code, Error> {
        self.guarded(|this| this.emit(module).map_err(|fault| fault.place(module, None)))
    }

    /// Starts to count how often each pass makes progress and each rule fires.
    pub fn keep_stats(&mut self) {
        self.context.stats.get_or_insert_default();
    }

    /// The counts since the last call.
    pub fn take_stats(&mut self) -> Stats {
        self.context.stats.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Shows the module to `observer` after each pass, with the name of the pass.
    pub fn observe(&mut self, observer: impl FnMut(&'static str, &Module) + Send + 'static) {
        self.context.observer = Some(Box::new(observer));
    }

    pub(crate) fn guarded<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        Error::catching(|| work(self)).inspect_err(|_| {
            // A pass that stopped halfway may have left anything in the context.
            let old = std::mem::replace(&mut self.context, Context::new(self.options.for_passes()));
            (self.context.stats, self.context.observer) = (old.stats, old.observer);
        })
    }

    pub(crate) fn read(&mut self, input: &Input) -> Result<Module, Error> {
        let Options { validation, environment, .. } = self.options;
        let module = input.read(validation, std::mem::take(&mut self.spare))?;
        if let Some(environment) = environment.filter(|_| !validation.skip) {
            environment.admit(module.header.version)?;
        }
        self.show("read", &module);
        Ok(module)
    }

    fn show(&mut self, stage: &'static str, module: &Module) {
        if let Some(observer) = &mut self.context.observer {
            observer(stage, module);
        }
    }

    /// Without its preamble, the main shader would read a block that nothing writes.
    fn refuse_preamble(&self) -> Result<(), Error> {
        let refusal = |_| Err(Error::new(ErrorKind::Flag, "only `compile` can return a preamble"));
        self.options.preamble.map_or(Ok(()), refusal)
    }

    pub(crate) fn compile_module(&mut self, module: &mut Module) -> Result<Compiled, Fault> {
        // The host still binds the descriptors that the steps remove, so the block avoids them too.
        let slot = self.options.preamble.map(|asked| {
            let free = PreambleSlot::free_in(module);
            let (set, binding) = asked.binding.unwrap_or((free.set, free.binding));
            PreambleSlot { set, binding, budget: asked.budget.unwrap_or(free.budget) }
        });
        self.run_steps(module)?;
        let preamble = slot.map(|slot| self.split_preamble(module, slot)).transpose()?;
        self.lower(module)?;
        Ok(Compiled { code: self.emit(module)?, preamble, warning: None })
    }

    fn split_preamble(&mut self, main: &mut Module, slot: PreambleSlot) -> Result<Preamble, Fault> {
        let lower::Preamble { mut module, size } = lower::preamble(main, &mut self.context, slot)?;
        if size > 0 {
            passes::optimize(main, &mut self.context)?;
        }
        passes::optimize(&mut module, &mut self.context)?;
        self.lower(&mut module)?;
        Ok(Preamble { code: self.emit(&mut module)?, set: slot.set, binding: slot.binding, size })
    }

    fn run_steps(&mut self, module: &mut Module) -> Result<(), Fault> {
        let Self { options, context, .. } = self;
        specialize(module, &options.specialization)?;
        for step in &options.steps {
            run_step(step, module, context)?;
            if options.validate_after_all {
                recheck(options, module)?;
            }
        }
        context.options.goal = options.goal().unwrap_or_default();
        // Removing a type needs calls inlined and locals promoted.
        let implies_optimising = !options.specialization.is_empty()
            || options.preamble.is_some()
            || !options.target.remove.is_empty();
        if implies_optimising && options.goal().is_none() {
            passes::optimize(module, context)?;
        }
        Ok(())
    }

    fn lower(&mut self, module: &mut Module) -> Result<(), Fault> {
        Ok(lower::for_target_and_tidy(module, &mut self.context)?)
    }

    fn emit(&mut self, module: &mut Module) -> Result<Code, Fault> {
        let Self { options, context, .. } = self;
        if options.output == Output::SpirV {
            lower::for_spirv(module, context)?;
        }
        if options.validate_after_all {
            recheck(options, module)?;
        }
        if options.output == Output::Ir {
            return Ok(Code::Text(nirvana_ir::text::print(module)));
        }
        let words = nirvana_spirv::write(module)
            .map_err(|error| passes::Error::at(error.value, error.message))?;
        let (bound, limit) = (words[3], options.max_id_bound);
        if bound > limit {
            let message = format!("the output needs {bound} ids, and --max-id-bound is {limit}");
            return Err(passes::Error::at(Value::NONE, message).into());
        }
        Ok(Code::SpirV(words))
    }
}

pub(crate) fn specialize(module: &mut Module, values: &[(u32, SpecValue)]) -> Result<(), Fault> {
    if !values.is_empty() {
        edit::specialize(module, values)?;
    }
    Ok(())
}

fn run_step(step: &Step, module: &mut Module, context: &mut Context) -> Result<(), passes::Error> {
    match step {
        Step::Optimize(goal) => {
            context.options.goal = *goal;
            passes::optimize(module, context)?;
        }
        Step::LegalizeHlsl => _ = edit::legalize_hlsl(module, context)?,
        Step::Pass(pass) => _ = context.run(pass, module)?,
        Step::PassKeepingInterface(pass) => {
            let asked = context.options.clone();
            context.options.preserve_bindings = true;
            context.options.preserve_interface = true;
            context.options.preserve_spec_constants = true;
            context.run(pass, module)?;
            context.options = asked;
        }
        Step::Rewrite => {}
        Step::SetSpecDefaults(values) => _ = edit::set_spec_defaults(module, values)?,
        Step::SwitchDescriptorSet { from, to } => adjust::switch_descriptor_set(module, *from, *to),
        Step::MaximalReconvergence(on) => adjust::set_maximal_reconvergence(module, *on),
    }
    Ok(())
}

fn recheck(options: &Options, module: &Module) -> Result<(), Fault> {
    let validation = crate::Validation { skip: false, ..options.validation };
    validation.check(module).map_err(|error| Fault {
        kind: ErrorKind::Internal,
        value: Value::NONE,
        message: format!("the module is invalid after a pass: {}", error.message),
    })
}

/// The words of a module whose header has been read.
fn native_order(words: &[u32]) -> Code {
    let is_swapped = words[0] != nirvana_spirv::MAGIC;
    Code::SpirV(
        words.iter().map(|&word| if is_swapped { word.swap_bytes() } else { word }).collect(),
    )
}
