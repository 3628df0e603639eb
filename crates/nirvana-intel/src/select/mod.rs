//! Instruction selection: from prepared IR to EU instructions on virtual registers.
//!
//! A value that is the same in all lanes is one scalar. Any other has a dword, or for 64 bits a
//! qword, in each lane. Booleans are 0 or all ones. Selection folds freely and leaves what it
//! made unnecessary to the passes after it; it need not keep the rules on regions either.

mod arithmetic;
mod built_in;
mod compare;
mod control;
mod integer;
mod jumps;
mod memory;
mod message;
mod operand;
mod pointers;
mod start;
mod subgroup;
mod values;

use crate::kernel::{Argument, ArgumentKind, Kernel, Stats};
use crate::machine::{Function, Item, Op, Storage, Virtual};
use crate::prepare::{Prepared, addresses, frames::Frame};
use nirvana_eu::{File, Generation, Instruction, Opcode, Options, Place, Program, Type};
use nirvana_ir::{self as ir, Block, Module, Props, Value};
use nirvana_passes::Error;
use operand::{Base, Operand, Parts};
use rustc_hash::FxHashMap;

type Selected<T = ()> = Result<T, Error>;

struct Selector<'a> {
    m: &'a Module,
    prepared: &'a Prepared,
    frame: &'a Frame,
    f: Function,
    kernel: Kernel,
    block: Block,
    /// Whether the block lies before a branch back that passes it. So may a way out of a loop.
    repeats: bool,
    /// For each value, where its parts start and end in `parts`.
    spans: Vec<(u32, u32)>,
    parts: Vec<Operand>,
    part_counts: FxHashMap<ir::Type, u32>,
    /// The first lane and the number of lanes that instructions are emitted for.
    window: (u8, u8),
    /// The boolean that `f0` holds, and whether it holds the opposite.
    flag: Option<(Value, bool)>,
    arguments: FxHashMap<ArgumentKind, Operand>,
    /// Each lane's address of its private variables.
    private_base: Option<Operand>,
    local_ids: [Option<Operand>; 3],
}

/// The code of one entry point at one width, and its kernel without code.
pub fn select(
    prepared: &Prepared,
    entry: usize,
    generation: Generation,
    simd: u8,
) -> Selected<(Function, Kernel)> {
    let m = &prepared.module;
    let kernel = Kernel {
        name: m.entry_points[entry].name.clone(),
        generation,
        code: Vec::new(),
        simd,
        workgroup_size: prepared.workgroup_sizes[entry],
        shared_bytes: prepared.frames[entry].shared_bytes,
        scratch_bytes: 0,
        has_barrier: false,
        arguments: Vec::new(),
        surfaces: Vec::new(),
        constant_data: Vec::new(),
        global_data: Vec::new(),
        address_bytes: if addresses::is_narrow(m) { 4 } else { 8 },
        stats: Stats::default(),
    };
    let f = Function {
        generation,
        simd,
        items: Vec::new(),
        storage: Vec::new(),
        program: Program::default(),
        scratch_bytes: 0,
        may_idle: Default::default(),
    };
    let mut selector = Selector {
        m,
        prepared,
        frame: &prepared.frames[entry],
        f,
        kernel,
        block: Block::NONE,
        repeats: false,
        spans: vec![(0, 0); m.value_bound()],
        parts: Vec::new(),
        part_counts: FxHashMap::default(),
        window: (0, simd),
        flag: None,
        arguments: FxHashMap::default(),
        private_base: None,
        local_ids: [None; 3],
    };
    selector.function(m.entry_points[entry].function)?;
    Ok((selector.f, selector.kernel))
}

fn unsupported<T>(value: Value, what: impl std::fmt::Display) -> Selected<T> {
    Err(Error::at(value, format!("the Intel back end does not support {what}")))
}

impl Selector<'_> {
    fn instruction(&mut self, inst: Value) -> Selected {
        use ir::Op::*;
        let (m, op) = (self.m, self.m.op(inst));
        let is_double = |&value: &Value| m.ty(value).lane() == ir::Type::F64;
        let computes = (op.is(Props::FOLDS) || op == VoteEqual || op.info().combines.is_some())
            && !matches!(op, Select | Bitcast | PackDouble2x32 | UnpackDouble2x32);
        if computes && !self.has_64_bits() && m.args(inst).iter().chain([&inst]).any(is_double) {
            return unsupported(inst, "64-bit floats on a chip that lacks them");
        }
        let parts = match op {
            Variable | LifetimeStart | LifetimeStop | DebugDeclare | DebugValue => return Ok(()),
            Copy | CopyLogical | Construct | Extract | Insert | Shuffle => self.composite(inst)?,
            Bitcast | PackDouble2x32 | UnpackDouble2x32 | PtrToInt | IntToPtr => {
                self.reinterpret(inst)?
            }
            Chain | PtrChain | ToGeneric | FromGeneric | ArrayLength => self.address(inst)?,
            Load | AtomicLoad => self.load(inst)?,
            Store | AtomicStore => return self.store(inst),
            CopyBytes => return self.copy_bytes(inst),
            ControlBarrier | MemoryBarrier => return self.barrier(inst),
            Select => self.select(inst)?,
            Call if m.is_defined(m[inst].callee()) => {
                return unsupported(inst, "a call that could not be inlined");
            }
            Call => {
                return unsupported(inst, "a call of an imported function; link the modules first");
            }
            Generic => return unsupported(inst, self.generic_name(inst)),
            _ if op.is(Props::ATOMIC) => self.atomic(inst)?,
            _ if op.is(Props::DESCRIPTOR) || matches!(op, SampledImage | Image) => {
                return unsupported(inst, "images and samplers");
            }
            _ if op.is(Props::CONVERGENT) => self.subgroup(inst)?,
            _ => self.arithmetic(inst)?,
        };
        self.define(inst, parts);
        Ok(())
    }

    fn generic_name(&self, inst: Value) -> String {
        let generic = ir::Generic::from_imm(self.m[inst].imm);
        let (prefix, entry) = if generic.is_extended() {
            let set = ir::spv::extended_set(&self.m.header.imports[usize::from(generic.set)]);
            ("", set.and_then(|set| set.get(generic.number)))
        } else {
            ("Op", ir::spv::instructions().get(generic.opcode.into()))
        };
        let name =
            |entry: &ir::spv::Entry| format!("`{prefix}{}`", entry.name().trim_start_matches("Op"));
        entry.map_or(format!("extended instruction {}", generic.number), name)
    }

    fn has_64_bits(&self) -> bool {
        self.f.generation < Generation::Gen11
    }

    fn simd(&self) -> u32 {
        self.f.simd.into()
    }

    /// A bit for each lane of the thread.
    fn all_lanes(&self) -> Operand {
        Operand::dword(u32::MAX >> (32 - self.simd()))
    }

    /// A new register for one value.
    fn fresh(&mut self, uniform: bool, ty: Type) -> Operand {
        let slot = ty.size().max(4);
        let register = if uniform {
            self.f.add_virtual(slot, slot)
        } else {
            self.f.add_virtual(slot * self.simd(), 32)
        };
        Operand::new(Base::Virtual(register), if uniform { 0 } else { slot as u8 }, ty)
    }

    /// A new register for a result of these sources, which is uniform if they are.
    fn fresh_for(&mut self, sources: &[Operand], ty: Type) -> Operand {
        self.fresh(sources.iter().all(|source| source.is_uniform()), ty)
    }

    /// New whole registers, as dwords.
    fn registers(&mut self, count: u32) -> Operand {
        Operand::new(Base::Virtual(self.f.add_virtual(32 * count, 32)), 4, Type::UD)
    }

    /// A part of the payload.
    fn fixed(&mut self, address: u32, bytes: u32, ty: Type) -> Operand {
        self.f.storage.push(Storage {
            bytes,
            align: 1 << address.trailing_zeros().min(5),
            fixed: Some(address),
            pinned: false,
        });
        Operand::new(Base::Virtual(Virtual(self.f.storage.len() as u32 - 1)), 0, ty)
    }

    /// The bytes of one axis of the local ids.
    fn local_id_bytes(&self) -> u32 {
        (2 * self.simd()).max(32)
    }

    /// Something that the driver puts in the payload.
    fn argument(&mut self, at: Value, kind: ArgumentKind, size: u32) -> Selected<Operand> {
        if let Some(&known) = self.arguments.get(&kind) {
            return Ok(known);
        }
        let end = self.kernel.arguments.last().map_or(0, |last| last.offset + last.size);
        let offset = end.next_multiple_of(size.next_power_of_two().min(16));
        if offset + size > 64 * 32 {
            return unsupported(at, "more than 2,048 bytes of arguments");
        }
        self.kernel.arguments.push(Argument { offset, size, kind });
        let operand = self.fixed(32 + 3 * self.local_id_bytes() + offset, size, Type::UD);
        self.arguments.insert(kind, operand);
        Ok(operand)
    }

    fn push(&mut self, op: Op) -> &mut Instruction {
        self.f.items.push(Item::Op(op));
        match self.f.items.last_mut() {
            Some(Item::Op(op)) => &mut op.inst,
            _ => unreachable!("an operation was just pushed"),
        }
    }

    /// An instruction without virtual registers.
    fn push_plain(&mut self, inst: Instruction) {
        self.push(Op { inst, dst: None, src: [None; 3] });
    }

    /// For the lanes of the window, or once and unmasked if the destination is uniform.
    fn emit(&mut self, opcode: Opcode, dst: Operand, sources: &[Operand]) -> &mut Instruction {
        let (first, count) = if dst.is_uniform() { (0, 1) } else { self.window };
        let mut op = Op {
            inst: Instruction::new(opcode, count, dst.destination(first), &[]),
            dst: dst.register(),
            src: [None; 3],
        };
        op.inst.first_channel = first;
        op.inst.options.set(Options::NO_MASK, dst.is_uniform());
        for (index, source) in sources.iter().enumerate() {
            (op.inst.src[index], op.src[index]) = (source.source(first), source.register());
        }
        // One channel of a three-source instruction cannot write just any dword.
        if let (3, Some(register)) = (sources.len(), op.dst) {
            let storage = &mut self.f.storage[register.0 as usize];
            storage.align =
                storage.align.max(if self.f.generation < Generation::Gen11 { 16 } else { 8 });
        }
        self.push(op)
    }

    /// For all lanes of the window, enabled or not.
    fn emit_unmasked(
        &mut self,
        opcode: Opcode,
        dst: Operand,
        sources: &[Operand],
    ) -> &mut Instruction {
        let instruction = self.emit(opcode, dst, sources);
        instruction.options |= Options::NO_MASK;
        instruction
    }

    /// Into a new register, which is uniform if the sources are.
    fn compute(&mut self, opcode: Opcode, ty: Type, sources: &[Operand]) -> Operand {
        let result = self.fresh_for(sources, ty);
        self.emit(opcode, result, sources);
        result
    }

    /// The instruction that was emitted last, if it is the whole definition of this operand.
    fn just_defined(&mut self, operand: Operand) -> Option<&mut Instruction> {
        let Some(Item::Op(op)) = self.f.items.last_mut() else { return None };
        let whole = op.inst.exec_size == if operand.is_uniform() { 1 } else { self.f.simd };
        let defines = op.dst.is_some()
            && op.dst == operand.register()
            && op.inst.dst.ty.size() == operand.ty.size();
        (defines && whole && op.inst.predicate.is_none() && op.inst.condition.is_none())
            .then_some(&mut op.inst)
    }

    /// Runs `emit` for each group of at most `lanes` lanes.
    fn in_groups(&mut self, lanes: u8, mut emit: impl FnMut(&mut Self)) {
        let lanes = lanes.min(self.f.simd);
        for first in (0..self.f.simd).step_by(lanes.into()) {
            self.window = (first, lanes);
            emit(self);
        }
        self.window = (0, self.f.simd);
    }

    fn flag_register(number: u8) -> Operand {
        Operand::scalar(Place::register(File::Flag, number, 0), Type::UD)
    }
}
