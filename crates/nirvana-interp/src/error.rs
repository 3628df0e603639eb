//! Why a run ended early, and where.

use nirvana_ir::{Generic, Module, Note, Op, Value, spv};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The program has undefined behaviour on these inputs.
    Undefined,
    StepLimit,
    /// The interpreter lacks something that the module uses.
    Unsupported,
    /// The arguments, resources or options do not suit the module.
    Input,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// The instruction that was running, if any.
    pub inst: Value,
    message: Box<str>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, cause: std::fmt::Arguments) -> Self {
        let prefix = if kind == ErrorKind::Undefined { "undefined behaviour: " } else { "" };
        Self { kind, inst: Value::NONE, message: format!("{prefix}{cause}").into() }
    }

    #[cold]
    pub(crate) fn at(self, module: &Module, inst: Value) -> Self {
        Self { inst, message: format!("{}: {self}", describe(module, inst)).into(), ..self }
    }
}

/// Returns an error of a kind, with a formatted cause.
macro_rules! fail {
    ($kind:ident, $($cause:tt)*) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format_args!($($cause)*)))
    };
}
pub(crate) use fail;

/// Names an instruction for a message: its operation, its name, and its source line or function.
pub fn describe(module: &Module, value: Value) -> String {
    let mut text = format!("`{}`", operation_name(module, value));
    if let Some(name) = module.name(module.notes_of(value), Note::WHOLE).filter(|n| !n.is_empty()) {
        text += &format!(" {name:?}");
    }
    if let Some(location) = module.debug.location(module[value].loc).filter(|at| at.line != 0) {
        return match file_name(module, location.file) {
            Some(file) => format!("{text} at {}:{}", file.escape_debug(), location.line),
            None => format!("{text} at line {}", location.line),
        };
    }
    let (cfg, block) = (module.cfg(), module[value].block());
    for (number, &func) in module.functions().iter().enumerate() {
        let mut blocks = cfg.blocks_of(func).iter();
        if let Some(position) = blocks.position(|&other| other == block) {
            let name = module.name(module[func].notes, Note::WHOLE);
            let name = name.map_or(number.to_string(), |name| format!("{name:?}"));
            return format!("{text} in block {position} of function {name}");
        }
    }
    text
}

fn file_name(module: &Module, file: Value) -> Option<String> {
    let file = module.resolve(file.some()?);
    let name = module.args(file).first().map_or(file, |&name| module.resolve(name));
    let words = (module.op(name) == Op::String).then(|| module.string_words(name))?;
    Some(Module::unpack_string(&module[words]))
}

fn operation_name(module: &Module, value: Value) -> String {
    if !matches!(module.op(value), Op::Generic | Op::GenericExit) {
        return module.op(value).name().into();
    }
    let generic = Generic::from_imm(module[value].imm);
    if !generic.is_extended() {
        let entry = spv::instructions().get(generic.opcode.into());
        return format!("Op{}", entry.map_or("Unknown", |entry| entry.name()));
    }
    let set = &module.header.imports[usize::from(generic.set)];
    match spv::extended_set(set).and_then(|entries| entries.get(generic.number)) {
        Some(entry) => format!("{set} {}", entry.name()),
        None => format!("{} {}", set.escape_debug(), generic.number),
    }
}
