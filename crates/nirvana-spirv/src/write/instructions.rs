//! The instructions of a block, other than its terminator.

use super::{MAX_WORD_COUNT, Words, Writer};
use crate::{GLSL_SET, OPENCL_SET};
use nirvana_ir::spv::{self, decoration, memory_access, op, storage_class};
use nirvana_ir::{
    Class, Flags, Generic, Handle, Immediate, Inst, MemoryAccess, Op, Swizzle, Value,
};

/// For each operation whose SPIR-V is just a type, a result and its operands, the opcode; else 0.
static PLAIN: [u16; Op::ALL.len()] = {
    let mut table = [0; Op::ALL.len()];
    let mut at = 0;
    while at < table.len() {
        let (op, info) = (Op::ALL[at], Op::ALL[at].info());
        table[at] = match (op, info.spirv, info.result, info.immediate) {
            (Op::Chain, ..) => op::AccessChain as u16,
            (Op::SampledImage | Op::CopyLogical, ..) | (_, None, ..) | (_, _, Class::Void, _) => 0,
            (.., Immediate::Word | Immediate::GroupOperation) => 0,
            (_, Some(opcode), ..) => opcode as u16,
        };
        at += 1;
    }
    table
};

/// The flags that change an instruction's opcode or operands.
const ENCODED: Flags = Flags::VOLATILE.union(Flags::NON_TEMPORAL).union(Flags::IN_BOUNDS);

impl Writer<'_> {
    /// Starts an instruction in `code`. [`close`](Self::close) gives it its first word.
    #[inline(always)]
    pub(super) fn begin(&mut self) {
        self.open = self.code.words.len();
        self.code.words.push(0);
    }

    #[inline(always)]
    pub(super) fn begin_result(&mut self, value: Value, inst: &Inst) {
        let (ty, id) = (self.type_id(inst.ty), self.define(value, inst));
        self.open = self.code.words.len();
        self.code.words.extend([0, ty, id]);
    }

    #[inline(always)]
    pub(super) fn word(&mut self, word: u32) {
        self.code.words.push(word);
    }

    #[inline(always)]
    pub(super) fn operands(&mut self, values: &[Value]) {
        for &value in values {
            let id = self.id(value);
            self.word(id);
        }
    }

    #[inline(always)]
    pub(super) fn close(&mut self, opcode: u32) {
        let count = self.code.words.len() - self.open;
        self.code.overflowed |= count > MAX_WORD_COUNT;
        self.code.words[self.open] = (count as u32) << 16 | opcode;
    }

    /// Writes the commonest shapes of instruction in one piece, and leaves the rest to
    /// [`operation`](Self::operation).
    #[inline(always)]
    pub(super) fn instruction(&mut self, value: Value, inst: &Inst) {
        let (opcode, module) = (u32::from(PLAIN[inst.op as usize]), self.module);
        if opcode == 0 || inst.imm != 0 || inst.flags.intersects(ENCODED) {
            return self.operation(value, inst);
        }
        self.open = self.code.words.len();
        match module[inst.args()] {
            [x] => {
                let words = [self.type_id(inst.ty), self.define(value, inst), self.id(x)];
                self.code.add(opcode, words);
            }
            [x, y] => {
                let words =
                    [self.type_id(inst.ty), self.define(value, inst), self.id(x), self.id(y)];
                self.code.add(opcode, words);
            }
            ref args => {
                self.begin_result(value, inst);
                self.operands(args);
                self.close(opcode);
            }
        }
    }

    pub(super) fn operation(&mut self, value: Value, inst: &Inst) {
        let module = self.module;
        let (args, in_bounds) = (&module[inst.args()], inst.flags.contains(Flags::IN_BOUNDS));
        let opcode = match inst.op {
            Op::Extract => return self.extract(value, inst),
            Op::Insert => return self.insert(value, inst),
            Op::Shuffle => return self.shuffle(value, inst),
            Op::Generic => return self.generic(value),
            Op::Variable => return self.initialize(value),
            // Each block that uses it writes its own.
            Op::SampledImage => return,
            Op::Call => {
                self.begin_result(value, inst);
                let callee = self.function_id(inst.callee());
                self.word(callee);
                self.operands(args);
                return self.close(op::FunctionCall);
            }
            Op::Chain if in_bounds => op::InBoundsAccessChain,
            Op::Chain => op::AccessChain,
            Op::PtrChain if in_bounds => op::InBoundsPtrAccessChain,
            Op::PtrChain => op::PtrAccessChain,
            Op::CopyLogical if module.ty(args[0]) == inst.ty => op::CopyObject,
            op => match op.info().spirv {
                Some(opcode) => opcode,
                None => return self.extended(value, inst),
            },
        };
        let info = inst.op.info();
        if info.result == Class::Void {
            self.begin();
        } else {
            self.begin_result(value, inst);
        }
        let is_plain = inst.imm == 0 && !inst.flags.intersects(ENCODED);
        match info.immediate {
            Immediate::Own => self.operands(args),
            Immediate::MemoryAccess | Immediate::ImageOperands if is_plain => self.operands(args),
            _ => self.operands_with_immediate(inst, args),
        }
        self.close(opcode);
    }

    fn operands_with_immediate(&mut self, inst: &Inst, args: &[Value]) {
        let info = inst.op.info();
        let named = match info.immediate {
            Immediate::GroupOperation => 1,
            _ => info.operands().len(),
        };
        self.operands(&args[..named]);
        match info.immediate {
            Immediate::MemoryAccess => self.memory_operands(inst, &args[..named]),
            Immediate::ImageOperands if inst.imm == 0 => {}
            _ => self.word(inst.imm as u32),
        }
        self.operands(&args[named..]);
    }

    fn memory_operands(&mut self, inst: &Inst, named: &[Value]) {
        let MemoryAccess { mut mask, alignment } = MemoryAccess::from_imm(inst.imm);
        let pointers = &named[..if inst.op == Op::Store { 1 } else { named.len().min(2) }];
        // A pointer's flags would also count the other members of its block.
        let implies = |&pointer: &Value| {
            let notes = self.module.notes_of(self.module.root(pointer));
            self.module.decoration(notes, decoration::Volatile).is_some()
        };
        if inst.flags.contains(Flags::VOLATILE) && !pointers.iter().any(implies) {
            mask |= memory_access::Volatile;
        }
        if inst.flags.contains(Flags::NON_TEMPORAL) {
            mask |= memory_access::Nontemporal;
        }
        if alignment != 0 {
            self.code.words.extend([mask | memory_access::Aligned, alignment]);
        } else if mask != 0 {
            self.word(mask);
        }
    }

    fn extended(&mut self, value: Value, inst: &Inst) {
        let (info, is_kernel) = (inst.op.info(), self.module.header.is_kernel());
        let (set, number) =
            if is_kernel { (OPENCL_SET, info.opencl) } else { (GLSL_SET, info.glsl) };
        let Some(number) = number else {
            let kind = if is_kernel { "kernel" } else { "shader" };
            return self.fail(value, format!("`{}` has no encoding in a SPIR-V {kind}", inst.op));
        };
        let set = self.import(set);
        self.begin_result(value, inst);
        self.code.words.extend_from_slice(&[set, number]);
        self.operands(self.module.args(value));
        self.close(op::ExtInst);
    }

    fn shuffle(&mut self, value: Value, inst: &Inst) {
        self.begin_result(value, inst);
        self.operands(&self.module.first_args::<2>(value));
        // All picks are written and the surplus cut off, which needs no loop.
        let end = self.code.words.len() + (inst.ty.lanes() as usize).min(Swizzle::MAX_LANES);
        let word =
            |pick: u8| if u32::from(pick) == Swizzle::UNDEFINED { u32::MAX } else { pick.into() };
        self.code.words.extend(inst.imm.to_le_bytes().map(word));
        self.code.words.truncate(end);
        self.close(op::VectorShuffle);
    }

    /// The words of a generic instruction's operands, with `id` for those that have one.
    pub(super) fn generic_operands(
        &mut self,
        operands: &[Value],
        mut id: impl FnMut(&mut Self, Value) -> u32,
    ) -> Words {
        let (module, mut words) = (self.module, Words::new());
        for &operand in operands {
            match module.op(operand) {
                Op::Literal => words.push(module[operand].imm as u32),
                Op::Text => words.extend_from_slice(&module[module.string_words(operand)]),
                _ => words.push(id(self, operand)),
            }
        }
        words
    }

    #[inline(never)]
    pub(super) fn generic(&mut self, value: Value) {
        let module = self.module;
        let (inst, generic) = (&module[value], Generic::from_imm(module[value].imm));
        let opcode = generic.opcode.into();
        let Some(entry) = spv::instructions().get(opcode) else {
            return self.fail(value, format!("SPIR-V has no opcode {opcode}"));
        };
        // A sampled image among the operands is written here, before the instruction starts.
        self.open = self.code.words.len();
        let operands = self.generic_operands(module.args(value), Self::id);
        match crate::result_shape(entry) {
            (true, _) => self.begin_result(value, inst),
            (false, has_result) => {
                self.begin();
                if has_result {
                    let id = self.define(value, inst);
                    self.word(id);
                }
            }
        }
        if generic.is_extended() {
            let set = self.set_of(value);
            self.code.words.extend([set, generic.number]);
        }
        self.code.words.extend_from_slice(&operands);
        self.close(opcode);
        if opcode == op::UntypedVariableKHR && inst.block().is_some() {
            self.locals.words.extend(self.code.words.drain(self.open..));
        }
    }

    /// The id of the set that a generic instruction is from.
    pub(super) fn set_of(&mut self, value: Value) -> u32 {
        let module = self.module;
        let set = Generic::from_imm(module[value].imm).set;
        match module.header.imports.get(usize::from(set)) {
            Some(name) => self.import(name),
            None => {
                self.fail(value, format!("the module imports no instruction set {set}"));
                0
            }
        }
    }

    /// Writes a sampled image just before the open instruction, unless this block has it.
    pub(super) fn sampled_image(&mut self, value: Value) -> u32 {
        let (module, label) = (self.module, self.labels.get(self.block.index()).copied());
        let label = label.unwrap_or(0);
        if let Some(&(_, id)) = self.sampled_images.get(&value).filter(|known| known.0 == label) {
            return id;
        }
        let [image, sampler] = module.first_args(value).map(|arg| match module.op(arg) {
            Op::SampledImage => 0,
            _ => self.id(arg),
        });
        let (ty, id) = (self.type_id(module.ty(value)), self.fresh());
        self.annotate(id, value, &module[value]);
        self.sampled_images.insert(value, (label, id));
        let words = [5 << 16 | op::SampledImage, ty, id, image, sampler];
        self.code.words.splice(self.open..self.open, words);
        self.open += words.len();
        id
    }

    /// A variable's initializer, if the declaration at the function's start can hold it.
    fn static_initializer(&self, variable: Value) -> Option<Value> {
        let module = self.module;
        let initializer = module.resolve(*module.args(variable).first()?);
        let inst = &module[initializer];
        let runs_once = module[variable].block() == module[self.func].entry;
        let is_static = inst.block().is_none() && inst.op != Op::Undef;
        (runs_once && is_static).then_some(initializer)
    }

    pub(super) fn local_variable(&mut self, variable: Value) -> u32 {
        let inst = &self.module[variable];
        if self.func.is_none() {
            self.fail(variable, "a function's variable is used outside it".into());
            return 0;
        }
        let initializer = self.static_initializer(variable).map(|value| self.id(value));
        let (ty, id) = (self.type_id(inst.ty), self.define(variable, inst));
        self.locals.add_with(
            op::Variable,
            [ty, id, storage_class::Function],
            initializer.as_slice(),
        );
        id
    }

    fn initialize(&mut self, variable: Value) {
        let module = self.module;
        if module[variable].block().is_none() {
            return;
        }
        self.id(variable);
        if let &[initializer] = module.args(variable)
            && self.static_initializer(variable).is_none()
        {
            self.begin();
            self.operands(&[variable, initializer]);
            self.close(op::Store);
        }
    }
}
