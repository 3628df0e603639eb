//! Reads IR text: first all that stands outside function bodies, then the bodies.
//!
//! It checks the syntax and the names. Whether the module makes sense is for the verifier.

mod attributes;
mod cursor;
mod debug;
mod function;
mod instruction;
mod operands;
mod types;

use super::lex::{Token, tokens};
use super::{ParseError, VERSION};
use crate::spv::{Kind, capability};
use crate::{Block, EntryPoint, Func, Module, Op, Props, Type, Value};
use debug::Wanted;
use rustc_hash::FxHashMap;
use types::ForwardType;

type Parsed<T> = Result<T, ParseError>;
type Scope<'a, T> = FxHashMap<&'a str, T>;

/// The module that the text describes. It still needs [`verify`](crate::verify).
pub fn parse(source: &str) -> Result<Module, ParseError> {
    let mut module = Module::default();
    Parser::new(source, &mut module)?.whole()?;
    Ok(module)
}

/// Adds a constant of the given type, such as `-3`, `(1.0, 0.5)` or `undef`, to a module.
pub fn parse_constant(module: &mut Module, source: &str, ty: Type) -> Result<Value, ParseError> {
    let mut parser = Parser::new(source, module)?;
    let value = parser.operand(Some(ty))?;
    parser.expect("")?;
    parser.check_values_defined()?;
    if parser.module.ty(value) == ty { Ok(value) } else { parser.fail_at(0, "it has another type") }
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: u32,
    module: &'a mut Module,
    types: Scope<'a, Type>,
    forward_types: Scope<'a, ForwardType>,
    functions: Scope<'a, Func>,
    globals: Scope<'a, Value>,
    locals: Scope<'a, Value>,
    blocks: Scope<'a, Block>,
    /// Values that are used but not yet defined, each with the token of its first use.
    undefined: FxHashMap<Value, usize>,
    /// References of debug information that were not yet right when they were read.
    doubtful: Vec<debug::Reference>,
    /// The function whose parameters or body are being read.
    func: Func,
    /// One bit for each scalar type that the text names.
    scalars: u32,
    states_capabilities: bool,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, module: &'a mut Module) -> Parsed<Self> {
        Ok(Self {
            source,
            tokens: tokens(source)?,
            at: 0,
            depth: 0,
            module,
            types: Scope::default(),
            forward_types: Scope::default(),
            functions: Scope::default(),
            globals: Scope::default(),
            locals: Scope::default(),
            blocks: Scope::default(),
            undefined: FxHashMap::default(),
            doubtful: Vec::new(),
            func: Func::NONE,
            scalars: 0,
            states_capabilities: false,
        })
    }

    fn whole(&mut self) -> Parsed<()> {
        self.version()?;
        self.name_functions()?;
        let mut bodies = Vec::new();
        while !self.peek().is_empty() {
            if self.eat("fn") {
                bodies.extend(self.signature()?);
            } else {
                self.declaration()?;
            }
            self.end_line()?;
        }
        self.check_types_defined()?;
        self.check_values_defined()?;
        bodies.into_iter().try_for_each(|body| self.body(body))?;
        self.check_debug_references()?;
        if !self.states_capabilities {
            self.imply_capabilities();
        }
        Ok(())
    }

    fn version(&mut self) -> Parsed<()> {
        if !self.eat("nirvana") {
            return self.expected(&format!("the version line `nirvana {VERSION}`"));
        }
        let version: u32 = self.number()?;
        if !(1..=VERSION).contains(&version) {
            let cause =
                format!("format {version} is not known; this release reads up to {VERSION}");
            return self.fail_at(self.at - 1, cause);
        }
        self.end_line()
    }

    fn declaration(&mut self) -> Parsed<()> {
        if self.peek().starts_with('%') {
            let value = self.global()?;
            self.module.globals.push(value);
            return Ok(());
        }
        let start = self.at;
        match self.next() {
            "spirv" => {
                let minor =
                    self.next().strip_prefix("1.").and_then(|minor| minor.parse::<u8>().ok());
                let Some(minor) = minor else {
                    return self.fail_at(start + 1, "expected a version of SPIR-V, such as 1.3");
                };
                self.module.header.version = minor.into();
            }
            "generator" => self.module.header.generator = self.number()?,
            "memory_model" => {
                self.module.header.addressing = self.enumerant(Kind::AddressingModel)?;
                self.module.header.memory_model = self.enumerant(Kind::MemoryModel)?;
            }
            "capabilities" => {
                let stated: Vec<u32> =
                    self.rest_of_line(|parser| parser.enumerant(Kind::Capability))?;
                self.module.header.capabilities.extend(stated);
                self.states_capabilities = true;
            }
            word @ ("extension" | "import") => {
                let (name, header) = (self.utf8_string()?, &mut self.module.header);
                if word == "import" { &mut header.imports } else { &mut header.extensions }
                    .push(name);
            }
            "entry" => self.entry_point()?,
            "type" => self.type_declaration()?,
            "const" => self.named_constant()?,
            "pin" => {
                let pinned = self.rest_of_line(|parser| parser.operand(None))?;
                self.module.pinned.extend(pinned);
            }
            word @ ("source" | "debug") => {
                let (value, debug) = (self.global()?, &mut self.module.debug);
                let (list, wanted) = match word {
                    "source" => (&mut debug.sources, Wanted::Source),
                    _ => (&mut debug.declarations, Wanted::Declaration),
                };
                list.push(value);
                self.want(start, value, wanted);
            }
            _ => {
                self.at = start;
                return self.expected("a declaration or a function");
            }
        }
        Ok(())
    }

    fn global(&mut self) -> Parsed<Value> {
        let (start, value) = (self.at, self.instruction(Block::NONE)?);
        let op = self.module.op(value);
        if op.is(Props::TERMINATOR) || matches!(op, Op::Call | Op::DebugDeclare | Op::DebugValue) {
            return self.fail_at(start, format!("`{op}` can stand only in a function"));
        }
        Ok(value)
    }

    fn entry_point(&mut self) -> Parsed<()> {
        let model = self.enumerant(Kind::ExecutionModel)?;
        let (label, function) = (self.peek(), self.function_name()?);
        let name =
            if self.peek().starts_with('"') { self.utf8_string()? } else { label[1..].into() };
        let interface = self.rest_of_line(|parser| parser.operand(None))?;
        self.module.entry_points.push(EntryPoint { model, name, function, interface });
        Ok(())
    }

    fn imply_capabilities(&mut self) {
        let names = |ty: Type| self.scalars & 1 << ty.0 != 0;
        let is_kernel = self.module.header.is_kernel();
        let implied = [
            (capability::Shader, !is_kernel),
            (capability::Addresses, is_kernel),
            (capability::Kernel, is_kernel),
            (capability::Linkage, self.module.entry_points.is_empty()),
            (capability::Int8, names(Type::U8) || names(Type::I8)),
            (capability::Int16, names(Type::U16) || names(Type::I16)),
            (capability::Int64, names(Type::U64) || names(Type::I64)),
            (capability::Float16, names(Type::F16)),
            (capability::Float64, names(Type::F64)),
        ];
        self.module.header.capabilities =
            implied.iter().filter(|row| row.1).map(|row| row.0).collect();
    }
}
