//! The optimiser's part of `spirv-tools/libspirv.h`, so that its callers only relink.

#![allow(non_snake_case)]

use crate::native::{nirvana_words, nirvana_words_free};
use crate::{c_string, free_handle, into_handle, slice, strings};
use nirvana::{Error, ErrorKind, Input, Options, Place};
use std::ffi::{c_char, c_int};

type Consumer = Option<unsafe extern "C" fn(c_int, *const c_char, *const Position, *const c_char)>;

#[repr(C)]
#[derive(Default)]
pub struct Position {
    line: usize,
    column: usize,
    index: usize,
}

pub struct Optimizer {
    options: Options,
    consumer: Consumer,
}

/// The rules that are relaxed.
#[derive(Clone, Copy, Default)]
pub struct ValidatorOptions {
    before_hlsl: bool,
    logical_pointer: bool,
    struct_store: bool,
}

pub struct RunOptions {
    runs_validator: bool,
    validation: ValidatorOptions,
    max_id_bound: u32,
    preserve_bindings: bool,
    preserve_spec_constants: bool,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            runs_validator: true,
            validation: ValidatorOptions::default(),
            max_id_bound: Options::UNIVERSAL_ID_BOUND,
            preserve_bindings: false,
            preserve_spec_constants: false,
        }
    }
}

const SPV_SUCCESS: c_int = 0;
const SPV_ERROR_INTERNAL: c_int = -1;
const SPV_ERROR_INVALID_POINTER: c_int = -3;
const SPV_MSG_INTERNAL_ERROR: c_int = 1;
const SPV_MSG_ERROR: c_int = 2;
const SPV_MSG_WARNING: c_int = 3;

/// The names of `spv_target_env`'s values, in order.
#[rustfmt::skip]
const ENVIRONMENTS: [&str; 27] = [
    "spv1.0", "vulkan1.0", "spv1.1", "opencl2.1", "opencl2.2", "opengl4.0", "opengl4.1",
    "opengl4.2", "opengl4.3", "opengl4.5", "spv1.2", "opencl1.2", "opencl1.2embedded", "opencl2.0",
    "opencl2.0embedded", "opencl2.1embedded", "opencl2.2embedded", "spv1.3", "vulkan1.1",
    "webgpu0", "spv1.4", "vulkan1.1spv1.4", "spv1.5", "vulkan1.2", "spv1.6", "vulkan1.3",
    "vulkan1.4",
];

impl Optimizer {
    fn tell(&self, level: c_int, index: usize, text: &str) {
        if let Some(consumer) = self.consumer {
            let position = Position { index, ..Position::default() };
            unsafe { consumer(level, c"".as_ptr(), &position, c_string(text).as_ptr()) };
        }
    }

    fn report(&self, error: Error) {
        let level =
            if error.kind == ErrorKind::Internal { SPV_MSG_INTERNAL_ERROR } else { SPV_MSG_ERROR };
        let index = if let Place::Instruction(place) = error.place { place.index } else { 0 };
        self.tell(level, index, &error.to_string());
    }

    fn options_for(&self, run: &RunOptions) -> Options {
        let mut options = self.options.clone();
        let ValidatorOptions { before_hlsl, logical_pointer, struct_store } = run.validation;
        options.validation.skip |= !run.runs_validator;
        options.validation.relaxed |= before_hlsl | logical_pointer | struct_store;
        options.max_id_bound = options.max_id_bound.max(run.max_id_bound);
        options.preserve_bindings |= run.preserve_bindings;
        options.preserve_spec_constants |= run.preserve_spec_constants;
        options
    }
}

unsafe fn register(optimizer: *mut Optimizer, flags: impl IntoIterator<Item: AsRef<str>>) -> bool {
    let Some(optimizer) = (unsafe { optimizer.as_mut() }) else { return false };
    let applied = Error::catching(|| optimizer.options.apply_flags(flags));
    applied.map_err(|error| optimizer.report(error)).is_ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn spvSoftwareVersionString() -> *const c_char {
    concat!("nirvana ", env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn spvSoftwareVersionDetailsString() -> *const c_char {
    spvSoftwareVersionString()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvParseTargetEnv(name: *const c_char, environment: *mut c_int) -> bool {
    let name = unsafe { strings(&name, 1) }
        .next()
        .filter(|name| name.parse::<nirvana::Environment>().is_ok());
    let found = name.and_then(|name| ENVIRONMENTS.iter().position(|known| *known == name));
    if !environment.is_null() {
        unsafe { environment.write(found.unwrap_or(0) as c_int) };
    }
    found.is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn spvOptimizerCreate(environment: c_int) -> *mut Optimizer {
    let mut options = Options::default();
    options.environment = ENVIRONMENTS.get(environment as usize).and_then(|name| name.parse().ok());
    into_handle(Optimizer { options, consumer: None })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerDestroy(optimizer: *mut Optimizer) {
    unsafe { free_handle(optimizer) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterLegalizationPasses(optimizer: *mut Optimizer) {
    unsafe { register(optimizer, ["--legalize-hlsl"]) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPerformancePasses(optimizer: *mut Optimizer) {
    unsafe { register(optimizer, ["-O"]) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterSizePasses(optimizer: *mut Optimizer) {
    unsafe { register(optimizer, ["-Os"]) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPassFromFlag(
    optimizer: *mut Optimizer,
    flag: *const c_char,
) -> bool {
    unsafe { spvOptimizerRegisterPassesFromFlags(optimizer, &flag, 1) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPassesFromFlags(
    optimizer: *mut Optimizer,
    flags: *const *const c_char,
    count: usize,
) -> bool {
    unsafe { register(optimizer, strings(flags, count)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(
    optimizer: *mut Optimizer,
    flags: *const *const c_char,
    count: usize,
) -> bool {
    unsafe {
        register(optimizer, ["--preserve-interface"]) && register(optimizer, strings(flags, count))
    }
}

/// `spv_binary_t` has the layout of `nirvana_words`. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRun(
    optimizer: *const Optimizer,
    words: *const u32,
    count: usize,
    out: *mut *mut nirvana_words,
    options: *const RunOptions,
) -> c_int {
    let (Some(optimizer), false) = (unsafe { optimizer.as_ref() }, out.is_null()) else {
        return SPV_ERROR_INVALID_POINTER;
    };
    let options =
        optimizer.options_for(unsafe { options.as_ref() }.unwrap_or(&RunOptions::default()));
    let input = Input::SpirV(unsafe { slice(words, count) }.into());
    let words = nirvana::Optimizer::new(options).compile(&input).and_then(|compiled| {
        compiled.warning.inspect(|warning| optimizer.tell(SPV_MSG_WARNING, 0, warning));
        compiled.code.into_words()
    });
    match words {
        Ok(words) => {
            unsafe { out.write(into_handle(words.into())) };
            SPV_SUCCESS
        }
        Err(error) => {
            optimizer.report(error);
            unsafe { out.write(std::ptr::null_mut()) };
            SPV_ERROR_INTERNAL
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvBinaryDestroy(binary: *mut nirvana_words) {
    unsafe {
        nirvana_words_free(binary);
        free_handle(binary);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn spvOptimizerOptionsCreate() -> *mut RunOptions {
    into_handle(RunOptions::default())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerOptionsDestroy(options: *mut RunOptions) {
    unsafe { free_handle(options) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerOptionsSetValidatorOptions(
    options: *mut RunOptions,
    validation: *const ValidatorOptions,
) {
    if let (Some(options), Some(validation)) = unsafe { (options.as_mut(), validation.as_ref()) } {
        options.validation = *validation;
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsCreate() -> *mut ValidatorOptions {
    into_handle(ValidatorOptions::default())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidatorOptionsDestroy(validation: *mut ValidatorOptions) {
    unsafe { free_handle(validation) }
}

macro_rules! setters {
    ($($name:ident($owner:ty, $field:ident: $value:ty);)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(owner: *mut $owner, value: $value) {
            if let Some(owner) = unsafe { owner.as_mut() } {
                owner.$field = value;
            }
        }
    )*};
}

setters! {
    spvOptimizerSetMessageConsumer(Optimizer, consumer: Consumer);
    spvOptimizerOptionsSetRunValidator(RunOptions, runs_validator: bool);
    spvOptimizerOptionsSetMaxIdBound(RunOptions, max_id_bound: u32);
    spvOptimizerOptionsSetPreserveBindings(RunOptions, preserve_bindings: bool);
    spvOptimizerOptionsSetPreserveSpecConstants(RunOptions, preserve_spec_constants: bool);
    spvValidatorOptionsSetBeforeHlslLegalization(ValidatorOptions, before_hlsl: bool);
    spvValidatorOptionsSetRelaxLogicalPointer(ValidatorOptions, logical_pointer: bool);
    spvValidatorOptionsSetRelaxStoreStruct(ValidatorOptions, struct_store: bool);
}

/// Options of rules that nirvana never checks.
macro_rules! without_effect {
    ($($name:ident($($value:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(_: *mut ValidatorOptions, $(_: $value),*) {}
    )*};
}

without_effect! {
    spvValidatorOptionsSetUniversalLimit(c_int, u32);
    spvValidatorOptionsSetRelaxBlockLayout(bool);
    spvValidatorOptionsSetUniformBufferStandardLayout(bool);
    spvValidatorOptionsSetScalarBlockLayout(bool);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(bool);
    spvValidatorOptionsSetSkipBlockLayout(bool);
    spvValidatorOptionsSetAllowLocalSizeId(bool);
    spvValidatorOptionsSetAllowOffsetTextureOperand(bool);
    spvValidatorOptionsSetAllowVulkan32BitBitwise(bool);
    spvValidatorOptionsSetFriendlyNames(bool);
}
