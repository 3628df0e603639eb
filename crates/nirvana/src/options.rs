//! What an [`Optimizer`](crate::Optimizer) is to do.

use crate::{Environment, SpecValue};
use nirvana_ir::{Module, Rules, VerifyError};
use nirvana_passes::{Goal, Output, Pass, Target};

/// The steps to run and the settings that all of them obey. The default validates and changes
/// nothing; start from [`speed`](Self::speed), [`size`](Self::size) or
/// [`from_flags`](Self::from_flags).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// These run in order.
    pub steps: Vec<Step>,
    /// Specialization constants to freeze before the steps, by `SpecId`. The module is then
    /// optimised, whether or not a step asks for that.
    pub specialization: Vec<(u32, SpecValue)>,
    /// What the device lacks is lowered after the steps.
    pub target: Target,
    /// Also splits off a shader that runs once a draw. Only [`compile`](crate::Optimizer::compile)
    /// can return it.
    pub preamble: Option<PreambleOptions>,
    /// The format of [`Compiled::code`](crate::Compiled::code).
    pub output: Output,
    pub validation: Validation,
    /// Refuses a module that is too new for it, unless validation is off.
    pub environment: Option<Environment>,
    /// Also verifies the module after each step, and the output.
    pub validate_after_all: bool,
    /// The greatest id bound that the output may have.
    pub max_id_bound: u32,
    /// Keeps every float result bit for bit.
    pub exact_float: bool,
    /// Keeps unused descriptors.
    pub preserve_bindings: bool,
    /// Keeps unused inputs and outputs.
    pub preserve_interface: bool,
    /// Keeps unused specialization constants.
    pub preserve_spec_constants: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Step {
    /// The whole pipeline: `-O` or `-Os`.
    Optimize(Goal),
    /// Makes the output of an HLSL front end legal.
    LegalizeHlsl,
    /// One pass: a built-in one from [`Pass::named`], or your own.
    Pass(Pass),
    /// One pass, with all three `preserve` options set.
    PassKeepingInterface(Pass),
    /// Only passes the module through the IR, which leaves ids dense, constants unique and
    /// in use, and decorations ungrouped.
    Rewrite,
    /// Sets the defaults of specialization constants, and leaves them open.
    SetSpecDefaults(Vec<(u32, SpecValue)>),
    /// Moves every descriptor of one set to another.
    SwitchDescriptorSet { from: u32, to: u32 },
    /// Gives each entry point the `MaximallyReconvergesKHR` mode, or takes it away.
    MaximalReconvergence(bool),
}

/// The uniform block that a preamble writes and the main shader reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PreambleOptions {
    /// The most bytes that it may take; by default 256.
    pub budget: Option<u32>,
    /// Its set and binding; by default ones that the input does not use.
    pub binding: Option<(u32, u32)>,
}

/// How the input is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Validation {
    /// Checks only what reading the module takes. Invalid input may then give invalid output.
    pub skip: bool,
    /// Allows what HLSL front ends emit before legalisation: pointers of the wrong storage class,
    /// and one struct in place of another of the same shape.
    pub relaxed: bool,
}

impl Validation {
    pub(crate) fn check(self, module: &Module) -> Result<(), VerifyError> {
        if self.skip {
            return Ok(());
        }
        nirvana_ir::verify_with(module, Rules { relaxed: self.relaxed })
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            steps: Vec::new(),
            specialization: Vec::new(),
            target: Target::default(),
            preamble: None,
            output: Output::SpirV,
            validation: Validation::default(),
            environment: None,
            validate_after_all: false,
            max_id_bound: Self::UNIVERSAL_ID_BOUND,
            exact_float: false,
            preserve_bindings: false,
            preserve_interface: false,
            preserve_spec_constants: false,
        }
    }
}

impl Options {
    /// The id bound that every consumer of SPIR-V must accept.
    pub const UNIVERSAL_ID_BOUND: u32 = 0x3f_ffff;

    /// As `-O`.
    pub fn speed() -> Self {
        Self { steps: vec![Step::Optimize(Goal::Speed)], ..Self::default() }
    }

    /// As `-Os`.
    pub fn size() -> Self {
        Self { steps: vec![Step::Optimize(Goal::Size)], ..Self::default() }
    }

    /// The goal of the last step that optimises, if any does.
    pub(crate) fn goal(&self) -> Option<Goal> {
        self.steps.iter().rev().find_map(|step| match step {
            Step::Optimize(goal) => Some(*goal),
            _ => None,
        })
    }

    /// Whether the input itself is a right answer, if a poor one.
    pub(crate) fn may_keep_input(&self) -> bool {
        let unlowered = Target { assume: self.target.assume, ..Target::default() };
        self.steps.iter().all(|step| matches!(step, Step::Optimize(_)))
            && self.specialization.is_empty()
            && self.preamble.is_none()
            && self.target == unlowered
            && self.output == Output::SpirV
    }

    pub(crate) fn for_passes(&self) -> nirvana_passes::Options {
        nirvana_passes::Options {
            goal: self.goal().unwrap_or_default(),
            output: self.output,
            target: self.target.clone(),
            exact_float: self.exact_float,
            preserve_bindings: self.preserve_bindings,
            preserve_interface: self.preserve_interface,
            preserve_spec_constants: self.preserve_spec_constants,
        }
    }
}
