//! Writes IR text. It copes with a broken module too, though that text may not parse.

mod attributes;
mod declare;
mod instruction;
mod names;

use super::VERSION;
use super::literal::{print_enumerant, quote};
use crate::spv::Kind;
use crate::{Block, Func, Module, Op, Props, Table, Type, TypeKind, Value};
use declare::{Item, Spelling};
use names::Names;
use rustc_hash::FxHashMap;

/// The whole module, as text that [`parse`](super::parse) reads back.
pub fn print(module: &Module) -> String {
    let mut printer = Printer::new(module);
    printer.name_module();
    printer.header();
    printer.declarations();
    for &func in module.functions() {
        printer.function(func);
    }
    printer.out
}

/// One instruction on one line, for a message. A value without a name goes by its handle.
pub fn describe(module: &Module, value: Value) -> String {
    let mut printer = Printer::new(module);
    let block = module[value].block();
    let ends_block = module.op(value).is(Props::TERMINATOR) && block.is_some();
    let edges = if ends_block { module.edges(block) } else { &[] };
    let passed = edges.iter().flat_map(|edge| &module[edge.args]);
    let operands: Vec<Value> = module.args(value).iter().chain(passed).copied().collect();
    printer.brief = true;
    printer.declare_uses(value);
    operands.into_iter().for_each(|operand| printer.declare(Item::Value(operand)));
    printer.instruction(value)
}

/// A type as the text spells it, for a message.
pub fn describe_type(module: &Module, ty: Type) -> String {
    let mut printer = Printer::new(module);
    printer.brief = true;
    printer.declare(Item::Type(ty));
    printer.ty(ty)
}

/// A constant as [`parse_constant`](super::parse_constant) reads it, if it is short.
pub fn describe_constant(module: &Module, value: Value) -> String {
    let mut printer = Printer::new(module);
    printer.brief = true;
    printer.declare(Item::Value(value));
    printer.operand(value, Some(module.ty(value)))
}

struct Printer<'m> {
    module: &'m Module,
    out: String,
    /// Whether only one instruction is printed, so that nothing is declared or numbered.
    brief: bool,
    names: Names,
    types: Table<Type, Spelling>,
    values: Table<Value, Spelling>,
    functions: Table<Func, String>,
    labels: Table<Block, u32>,
    /// The type that the parser gets by spelling out each kind.
    plain: FxHashMap<TypeKind, Type>,
    /// Named values whose lines are still to come, so that the parser does not know their types.
    ahead: Table<Value, bool>,
    used: Table<Value, bool>,
    func: Func,
}

fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module) -> Self {
        Self {
            module,
            out: String::new(),
            brief: false,
            names: Names::default(),
            types: Table::default(),
            values: Table::default(),
            functions: Table::default(),
            labels: Table::default(),
            plain: FxHashMap::default(),
            ahead: Table::default(),
            used: Table::default(),
            func: Func::NONE,
        }
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.out += text.as_ref().trim_end();
        self.out.push('\n');
    }

    /// The values with lines of their own outside functions, each with the word that starts it.
    fn listed(&self) -> impl Iterator<Item = (&'static str, Value)> + use<'m> {
        let module = self.module;
        let lists = [
            ("source ", &module.debug.sources),
            ("", &module.globals),
            ("debug ", &module.debug.declarations),
        ];
        let all = lists.into_iter().flat_map(|(word, list)| list.iter().map(move |&v| (word, v)));
        all.filter(|&(_, value)| module.op(value) != Op::Alias)
    }

    fn name_value(&mut self, value: Value) {
        let name = self.names.fresh('%', self.stem(self.module.notes_of(value)));
        (self.values[value], self.ahead[value]) = (Spelling::Named(name), true);
    }

    fn name_module(&mut self) {
        for &func in self.module.functions() {
            self.functions[func] = self.names.fresh('@', self.stem(self.module[func].notes));
        }
        self.listed().for_each(|(_, value)| self.name_value(value));
    }

    fn header(&mut self) {
        let header = &self.module.header;
        self.line(format!("nirvana {VERSION}\nspirv 1.{}", header.version));
        if header.generator != 0 {
            self.line(format!("generator {:#x}", header.generator));
        }
        let addressing = print_enumerant(Kind::AddressingModel, header.addressing);
        let memory = print_enumerant(Kind::MemoryModel, header.memory_model);
        self.line(format!("memory_model {addressing} {memory}"));
        let capability = |&number: &u32| print_enumerant(Kind::Capability, number);
        self.line(format!(
            "capabilities {}",
            joined(header.capabilities.iter().map(capability), ", ")
        ));
        for (word, names) in [("extension", &header.extensions), ("import", &header.imports)] {
            names.iter().for_each(|name| self.line(format!("{word} {}", quote(name.as_bytes()))));
        }
        for entry in &self.module.entry_points {
            let model = print_enumerant(Kind::ExecutionModel, entry.model);
            let (function, name) = (self.func_name(entry.function), quote(entry.name.as_bytes()));
            let interface = self.operands(&entry.interface, ", ");
            self.line(format!("entry {model} {function} {name} {interface}"));
        }
    }

    /// Everything outside functions, with the types and constants that the functions need.
    fn declarations(&mut self) {
        let (module, cfg) = (self.module, self.module.cfg());
        self.line("");
        for (word, value) in self.listed() {
            self.declare_uses(value);
            self.line(format!("{word}{}", self.instruction(value)));
            self.ahead[value] = false;
        }
        if !module.pinned.is_empty() {
            module.pinned.iter().for_each(|&value| self.declare(Item::Value(value)));
            self.line(format!("pin {}", self.operands(&module.pinned, ", ")));
        }
        for &func in module.functions() {
            let function = &module[func];
            self.declare(Item::Type(function.result));
            let modes = function.modes.iter().flat_map(|mode| mode.values.iter().copied());
            let others = self.noted_values(function.notes).chain(function.debug.some());
            modes.chain(others).for_each(|value| self.declare(Item::Value(value)));
            for value in self.locals(func, cfg.blocks_of(func)) {
                self.declare_uses(value);
            }
            let edges = cfg.blocks_of(func).iter().flat_map(|&block| module.edges(block));
            for &arg in edges.flat_map(|edge| &module[edge.args]) {
                self.declare(Item::Value(arg));
            }
        }
        if self.out.ends_with("\n\n") {
            self.out.pop();
        }
    }

    /// A function's parameters, marks and instructions, in the order of the text.
    fn locals(&self, func: Func, blocks: &[Block]) -> Vec<Value> {
        let module = self.module;
        let mut locals = module.params(module[func].entry).to_vec();
        for &block in blocks {
            if block != module[func].entry {
                locals.extend(module.params(block));
            }
            locals.extend(module.insts(block).flat_map(|inst| module.marks(inst).chain([inst])));
        }
        locals
    }

    fn function(&mut self, func: Func) {
        let (module, cfg) = (self.module, self.module.cfg());
        let (blocks, function) = (cfg.blocks_of(func), &module[func]);
        let locals = self.locals(func, blocks);
        self.func = func;
        self.names.enter_function();
        for &value in &locals {
            let is_param = module.op(value) == Op::Param;
            if module.ty(value) != Type::VOID || is_param || self.used[value] {
                self.name_value(value);
                self.ahead[value] = !is_param;
            }
        }
        blocks.iter().zip(0..).for_each(|(&block, number)| self.labels[block] = number);

        let mut head = format!("\nfn {}({})", self.func_name(func), self.params(function.entry));
        if function.result != Type::VOID {
            head += &format!(" -> {}", self.ty(function.result));
        }
        head += &self.function_attributes(func);
        self.line(if blocks.is_empty() { head } else { head + " {" });
        for &block in blocks {
            if block == function.entry || module.params(block).is_empty() {
                self.line(format!("{}:", self.label(block)));
            } else {
                self.line(format!("{}({}):", self.label(block), self.params(block)));
            }
            for value in module.insts(block).flat_map(|inst| module.marks(inst).chain([inst])) {
                self.line(format!("    {}", self.instruction(value)));
                self.ahead[value] = false;
            }
        }
        if !blocks.is_empty() {
            self.line("}");
        }
        locals.into_iter().for_each(|value| self.values[value] = Spelling::Unseen);
    }

    fn params(&self, block: Block) -> String {
        let param = |&param: &Value| {
            let (name, ty) = (self.name(param).unwrap_or_default(), self.ty(self.module.ty(param)));
            format!("{name}: {ty}{}", self.attributes(param, &name))
        };
        joined(self.module.params(block).iter().map(param), ", ")
    }
}
