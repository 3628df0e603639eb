//! IR to SPIR-V. Types and constants are declared when first used, so ids come out dense.

mod annotations;
mod control;
mod debug;
mod declarations;
mod fusion;
mod ghosts;
mod instructions;
mod types;

pub(crate) use declarations::is_spec_operation;

use crate::{HEADER_WORDS, MAGIC, WriteError};
use declarations::Node;
use ghosts::Ghost;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::spv::op;
use nirvana_ir::{Block, Func, Generic, Handle, Loc, Module, Note, Op, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const MAX_WORD_COUNT: usize = u16::MAX as usize;

/// The operands of a declaration.
type Words = SmallVec<[u32; 12]>;

/// A run of instructions.
#[derive(Default)]
struct Section {
    words: Vec<u32>,
    /// Whether some instruction was too long for its word count.
    overflowed: bool,
}

impl Section {
    fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), overflowed: false }
    }

    #[inline(always)]
    fn add<const N: usize>(&mut self, opcode: u32, operands: [u32; N]) {
        // One copy of a fixed size needs one check for room.
        let mut words = [opcode.wrapping_add((N as u32 + 1) << 16); 8];
        words[1..=N].copy_from_slice(&operands);
        self.words.extend_from_slice(&words[..=N]);
    }

    #[inline(always)]
    fn add_with<const N: usize>(&mut self, opcode: u32, first: [u32; N], rest: &[u32]) {
        let count = 1 + N + rest.len();
        self.overflowed |= count > MAX_WORD_COUNT;
        self.add(opcode + ((rest.len() as u32) << 16), first);
        match *rest {
            [] => {}
            [word] => self.words.push(word),
            _ => self.words.extend_from_slice(rest),
        }
    }
}

struct Writer<'m> {
    module: &'m Module,
    cfg: &'m Cfg,
    /// The first fault. Writing goes on after it, which keeps results out of the hot paths.
    error: Option<WriteError>,

    /// Ids by handle, or 0 for what has not been written.
    value_ids: Vec<u32>,
    type_ids: Vec<u32>,
    labels: Vec<u32>,
    function_ids: Vec<u32>,
    bound: u32,
    imports: Vec<(&'m str, u32)>,
    /// The declarations that two handles, or none, can stand for, by opcode and operands.
    shared: FxHashMap<Words, u32>,

    strings: Section,
    names: Section,
    decorations: Section,
    declarations: Section,
    /// The variables of the function being written, which go to its start.
    locals: Section,
    code: Section,
    /// Where in `code` the instruction being built starts.
    open: usize,

    pending: Vec<(Node, bool)>,
    /// The pointers that have only been declared forward.
    incomplete: Vec<Type>,
    notes: Vec<&'m Note>,
    /// Decorations that name values, with their targets. They are written last.
    late_notes: Vec<(u32, &'m Note)>,

    func: Func,
    block: Block,
    loc: Loc,
    ghosts: Vec<Ghost>,
    /// The labels that ghosts branch to, each with the ghost's, in order.
    ghost_edges: Vec<(u32, u32)>,
    /// Operands of phis that are defined further down, and their places in `code`.
    phi_operands: Vec<(usize, Value)>,
    /// The label of the block in which each sampled image was last written, and its id there.
    sampled_images: FxHashMap<Value, (u32, u32)>,
    fusion: fusion::Plan,
}

/// Writes a valid module. The same module always gives the same words.
pub fn write(module: &Module) -> Result<Vec<u32>, WriteError> {
    let cfg = module.cfg();
    let mut writer = Writer::new(module, &cfg);
    let words = writer.module();
    writer.error.map_or(Ok(words), Err)
}

fn text(string: &str) -> Words {
    Module::string_to_words(string.as_bytes()).collect()
}

impl<'m> Writer<'m> {
    fn new(module: &'m Module, cfg: &'m Cfg) -> Self {
        let values = module.value_bound();
        let small = (64 + 2 * values).min(4096);
        Self {
            module,
            cfg,
            error: None,
            value_ids: vec![0; values],
            type_ids: vec![0; module.types.bound()],
            labels: vec![0; module.block_bound()],
            function_ids: vec![0; module.function_bound()],
            bound: 1,
            imports: Vec::new(),
            shared: FxHashMap::default(),
            strings: Section::default(),
            names: Section::with_capacity(small),
            decorations: Section::with_capacity(small),
            declarations: Section::with_capacity(small),
            locals: Section::default(),
            code: Section::with_capacity(64 + values * 2),
            open: 0,
            pending: Vec::with_capacity(32),
            incomplete: Vec::new(),
            notes: Vec::with_capacity(32),
            late_notes: Vec::new(),
            func: Func::NONE,
            block: Block::NONE,
            loc: Loc::NONE,
            ghosts: Vec::new(),
            ghost_edges: Vec::new(),
            phi_operands: Vec::new(),
            sampled_images: FxHashMap::default(),
            fusion: fusion::Plan::default(),
        }
    }

    #[cold]
    fn fail(&mut self, value: Value, message: String) {
        self.error.get_or_insert(WriteError { value, message });
    }

    #[inline]
    fn fresh(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    #[inline(always)]
    fn id(&mut self, value: Value) -> u32 {
        match self.value_ids[value.index()] {
            0 => self.first_use(value),
            id => id,
        }
    }

    #[inline(always)]
    fn type_id(&mut self, ty: Type) -> u32 {
        match self.type_ids[ty.index()] {
            0 => self.declare(Node::Type(ty)),
            id => id,
        }
    }

    fn function_id(&mut self, func: Func) -> u32 {
        let id = self.function_ids[func.index()];
        if id == 0 {
            self.fail(Value::NONE, format!("the function {func:?} is used, but was removed"));
        }
        id
    }

    fn import(&mut self, name: &'m str) -> u32 {
        if let Some(&(_, id)) = self.imports.iter().find(|known| known.0 == name) {
            return id;
        }
        let id = self.fresh();
        self.imports.push((name, id));
        id
    }

    fn module(&mut self) -> Vec<u32> {
        let module = self.module;
        for func in module.functions() {
            self.function_ids[func.index()] = self.fresh();
        }
        let mut non_semantic = Vec::new();
        for &global in &module.globals {
            let inst = &module[global];
            if inst.op == Op::Generic && Generic::from_imm(inst.imm).is_extended() {
                non_semantic.push(global);
            } else {
                self.id(global);
            }
        }
        self.debug_declarations();
        // What names a function comes after the functions, and so does what names that.
        non_semantic.retain(|&global| {
            let is_late = |&arg: &Value| match module.op(arg) {
                Op::Generic => self.value_ids[arg.index()] == 0,
                op => op == Op::FuncRef,
            };
            module.args(global).iter().any(is_late) || self.id(global) == 0
        });
        for is_defined in [false, true] {
            for &func in module.functions() {
                if module.is_defined(func) == is_defined {
                    self.function(func);
                }
            }
        }
        for global in non_semantic {
            self.generic(global);
        }
        self.assemble()
    }

    fn entry_points(&mut self) -> Section {
        let module = self.module;
        let mut section = Section::with_capacity(64);
        for entry in &module.entry_points {
            let mut rest = text(&entry.name);
            rest.extend(entry.interface.iter().map(|&variable| self.id(variable)));
            section.add_with(
                op::EntryPoint,
                [entry.model, self.function_id(entry.function)],
                &rest,
            );
        }
        let mut functions: SmallVec<[Func; 4]> =
            module.entry_points.iter().map(|entry| entry.function).collect();
        functions.sort_unstable();
        functions.dedup();
        for func in functions {
            for mode in &module[func].modes {
                let first = [self.function_id(func), mode.mode];
                if mode.values.is_empty() {
                    section.add_with(op::ExecutionMode, first, &mode.literals);
                } else {
                    let ids: Words = mode.values.iter().map(|&value| self.id(value)).collect();
                    section.add_with(op::ExecutionModeId, first, &ids);
                }
            }
        }
        section
    }

    fn assemble(&mut self) -> Vec<u32> {
        let entry_points = self.entry_points();
        let (sources, processes) = self.sources();
        self.late_notes();
        let sections = [
            &entry_points,
            &self.strings,
            &sources,
            &self.names,
            &processes,
            &self.decorations,
            &self.declarations,
            &self.code,
        ];
        let header = &self.module.header;
        let size: usize = sections.iter().map(|section| section.words.len()).sum();
        let preamble = 2 * header.capabilities.len() + 12 * (header.extensions.len() + 3);
        let mut out = Section::with_capacity(HEADER_WORDS + preamble + size);
        out.words.extend([MAGIC, 1 << 16 | header.version << 8, header.generator, self.bound, 0]);
        for &capability in &header.capabilities {
            out.add(op::Capability, [capability]);
        }
        for extension in &header.extensions {
            out.add_with(op::Extension, [], &text(extension));
        }
        for &(name, id) in &self.imports {
            out.add_with(op::ExtInstImport, [id], &text(name));
        }
        out.add(op::MemoryModel, [header.addressing, header.memory_model]);
        for section in sections {
            out.words.extend_from_slice(&section.words);
            out.overflowed |= section.overflowed;
        }
        if out.overflowed {
            self.fail(Value::NONE, format!("an instruction is over {MAX_WORD_COUNT} words long"));
        }
        out.words
    }
}
