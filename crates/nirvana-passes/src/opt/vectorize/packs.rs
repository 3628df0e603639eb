//! Packs scalar operations on corresponding lanes of the same vectors into one vector operation.
//!
//! Packing starts at extracts and works towards the results, a level at a time. Packs that feed one
//! another are then made or abandoned together, by whether they save instructions.

use crate::opt::Uses;
use nirvana_ir::{Block, Class, Flags, Module, Op, Props, Table, Type, Value, Values};
use smallvec::SmallVec;
use std::hash::BuildHasher;

const MAX_LANES: usize = 4;
const NONE: u32 = u32::MAX;

/// What one operand is to all members of a pack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Operand {
    Absent,
    /// Each member has its own lane of this.
    Vector(Value),
    Pack(u32),
    /// Each member has a constant of this type.
    Constants(Type),
    /// All members have this.
    Shared(Value),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Form {
    block: Block,
    op: Op,
    ty: Type,
    flags: u32,
    operands: [Operand; 3],
}

struct Pack {
    form: Form,
    members: [Value; MAX_LANES],
    /// The member that comes first, where the vector operation goes.
    first: Value,
    width: u32,
    /// Towards the representative of the packs that are connected with it.
    parent: u32,
    saving: i32,
    vector: Value,
}

#[derive(Clone, Copy)]
struct Scalar {
    /// One more than the longest path to it from an extract; 0 if there is none.
    level: u32,
    pack: u32,
    lane: u32,
    /// The uses that packing would do away with.
    absorbed: u32,
}

impl Default for Scalar {
    fn default() -> Self {
        Self { level: 0, pack: NONE, lane: 0, absorbed: 0 }
    }
}

#[derive(Default)]
pub struct Packer {
    scalars: Table<Value, Scalar>,
    candidates: Vec<Value>,
    constructs: Vec<Value>,
    packs: Vec<Pack>,
}

fn is_lane(m: &Module, value: Value) -> bool {
    m.op(value) == Op::Extract && (2..=MAX_LANES as u32).contains(&m.ty(m.arg(value, 0)).lanes())
}

impl Packer {
    /// Takes in instructions in program order.
    #[inline]
    pub fn consider(&mut self, m: &Module, inst: Value) {
        let (op, ty) = (m.op(inst), m.ty(inst));
        if op == Op::Construct && ty.is_vector() && !self.candidates.is_empty() {
            self.constructs.push(inst);
        }
        let is_lanewise = op.props() & (Props::PER_COMPONENT | Props::PARTIAL | Props::DERIVATIVE)
            == Props::PER_COMPONENT;
        if !ty.is_scalar()
            || !(is_lanewise || (op == Op::Bitcast && m.ty(m.arg(inst, 0)).is_scalar()))
        {
            return;
        }
        let level = m
            .args(inst)
            .iter()
            .map(|&arg| if is_lane(m, arg) { 1 } else { self.scalars[arg].level })
            .max()
            .unwrap_or(0);
        let operands = op.info().operands();
        let can_compute = || m.header.can_compute(ty) && m.header.can_compute(m.ty(m.arg(inst, 0)));
        if level > 0
            && can_compute()
            && operands.len() <= 3
            && !operands.contains(&Class::ScalarInt)
        {
            self.scalars[inst].level = level + 1;
            self.candidates.push(inst);
        }
    }

    pub fn pack(&mut self, m: &mut Module, uses: &Uses) -> bool {
        if self.candidates.len() < 2 {
            return false;
        }
        let mut order: Vec<(u32, u32)> =
            (0..).zip(&self.candidates).map(|(at, &inst)| (self.scalars[inst].level, at)).collect();
        order.sort_unstable();
        let mut forms = Vec::new();
        for level in order.chunk_by(|a, b| a.0 == b.0) {
            let packs = self.packs.len();
            forms.clear();
            for &(_, at) in level {
                if uses[self.candidates[at as usize]] > 0
                    && m.op(self.candidates[at as usize]) != Op::Copy
                {
                    self.list_forms(m, at, &mut forms);
                }
            }
            self.choose(m, &mut forms);
            // A higher level has little to build on where this one gave nothing.
            if self.packs.len() == packs {
                break;
            }
        }
        if self.packs.is_empty() {
            return false;
        }
        self.weigh(m, uses);
        let mut changed = false;
        for index in 0..self.packs.len() {
            let root = self.representative(index as u32);
            if self.packs[root].saving > 0 {
                self.emit(m, index);
                changed = true;
            }
        }
        changed
    }

    fn source(&self, m: &Module, value: Value) -> Option<(Operand, u32)> {
        let Scalar { pack, lane, .. } = self.scalars[value];
        if pack != NONE {
            return Some((Operand::Pack(pack), lane));
        }
        is_lane(m, value).then(|| (Operand::Vector(m.arg(value, 0)), m[value].imm as u32))
    }

    /// Every way to see a scalar operation as one lane of a vector operation.
    fn list_forms(&self, m: &Module, at: u32, forms: &mut Vec<(Form, u32, u32)>) {
        let inst = self.candidates[at as usize];
        let args = m.args(inst);
        let sources: SmallVec<[_; 3]> = args.iter().map(|&arg| self.source(m, arg)).collect();
        let available = (0..args.len())
            .filter(|&index| sources[index].is_some())
            .fold(0u32, |all, index| all | 1 << index);
        'choices: for chosen in (1..=available).filter(|chosen| chosen & !available == 0) {
            let (mut operands, mut lane) = ([Operand::Absent; 3], None);
            for (index, &arg) in args.iter().enumerate() {
                operands[index] = match sources[index].filter(|_| chosen >> index & 1 != 0) {
                    Some((_, own)) if *lane.get_or_insert(own) != own => continue 'choices,
                    Some((source, _)) => source,
                    None if m.op(arg) == Op::Const => Operand::Constants(m.ty(arg)),
                    None => Operand::Shared(arg),
                };
            }
            let flags = (m[inst].flags - Flags::MARKED).bits();
            forms.push((
                Form { block: m[inst].block(), op: m.op(inst), ty: m.ty(inst), flags, operands },
                at,
                lane.unwrap_or(0),
            ));
        }
    }

    /// Makes packs of one level: the fullest first, and of those, the ones written closest together.
    fn choose(&mut self, m: &Module, forms: &mut [(Form, u32, u32)]) {
        forms.sort_by_cached_key(|form| rustc_hash::FxBuildHasher.hash_one(form.0) as u32);
        let mut groups: Vec<_> =
            forms.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1).collect();
        groups.sort_by_key(|group| {
            (
                std::cmp::Reverse(group.len().min(MAX_LANES)),
                group[group.len() - 1].1 - group[0].1,
                group[0].1,
            )
        });
        for group in groups {
            let (form, index) = (group[0].0, self.packs.len() as u32);
            let (mut members, mut first) = ([Value::NONE; MAX_LANES], Value::NONE);
            for &(_, at, lane) in group {
                let inst = self.candidates[at as usize];
                if self.scalars[inst].pack == NONE && members[lane as usize].is_none() {
                    members[lane as usize] = inst;
                    first = first.some().unwrap_or(inst);
                }
            }
            if members.iter().filter(|member| member.is_some()).count() < 2 {
                continue;
            }
            for (lane, &member) in (0..).zip(&members).filter(|(_, member)| member.is_some()) {
                (self.scalars[member].pack, self.scalars[member].lane) = (index, lane);
            }
            let width = form
                .operands
                .iter()
                .filter_map(|&operand| self.width_of(m, operand))
                .min()
                .unwrap_or(0);
            self.packs.push(Pack {
                form,
                members,
                first,
                width,
                parent: index,
                saving: 0,
                vector: Value::NONE,
            });
        }
    }

    fn width_of(&self, m: &Module, operand: Operand) -> Option<u32> {
        match operand {
            Operand::Vector(vector) => Some(m.ty(vector).lanes()),
            Operand::Pack(pack) => Some(self.packs[pack as usize].width),
            _ => None,
        }
    }

    fn representative(&mut self, mut index: u32) -> usize {
        while self.packs[index as usize].parent != index {
            let grandparent = self.packs[self.packs[index as usize].parent as usize].parent;
            self.packs[index as usize].parent = grandparent;
            index = grandparent;
        }
        index as usize
    }

    /// Works out how many instructions each set of connected packs saves.
    fn weigh(&mut self, m: &Module, uses: &Uses) {
        for index in 0..self.packs.len() {
            let Pack { form, members, width, .. } = self.packs[index];
            let members = members.iter().filter(|member| member.is_some());
            let mut saving = members.clone().count() as i32 - 1;
            for (at, &operand) in form.operands.iter().enumerate() {
                if let Some(own_width) = self.width_of(m, operand) {
                    saving -= i32::from(own_width != width);
                    for arg in members.clone().map(|&member| m.arg(member, at)) {
                        self.scalars[arg].absorbed += 1;
                        saving += i32::from(
                            matches!(operand, Operand::Vector(_))
                                && self.scalars[arg].absorbed == uses[arg],
                        );
                    }
                }
                match operand {
                    Operand::Shared(_) => saving -= i32::from(!takes_scalar(m, form, at)),
                    Operand::Pack(other) => {
                        let root = self.representative(other);
                        self.packs[root].parent = index as u32;
                    }
                    _ => {}
                }
            }
            self.packs[index].saving = saving;
        }
        for construct in std::mem::take(&mut self.constructs) {
            self.weigh_construct(m, construct);
        }
        for index in 0..self.packs.len() {
            let members = self.packs[index].members.into_iter().filter(|member| member.is_some());
            let extracts =
                members.filter(|&member| self.scalars[member].absorbed < uses[member]).count();
            let saving = std::mem::take(&mut self.packs[index].saving) - extracts as i32;
            let root = self.representative(index as u32);
            self.packs[root].saving += saving;
        }
    }

    /// A vector built from a whole pack needs no extracts; nor does one that a shuffle can build.
    fn weigh_construct(&mut self, m: &Module, construct: Value) {
        let parts = m.args(construct);
        let mut sources: SmallVec<[Option<Operand>; 4]> =
            parts.iter().map(|&part| self.source(m, part).map(|source| source.0)).collect();
        let is_shuffle = parts
            .iter()
            .zip(&sources)
            .all(|(&part, source)| source.is_some() || m.op(part) == Op::Const);
        sources.sort_unstable();
        sources.dedup();
        let is_whole = |&source: &Option<Operand>| {
            let own = parts
                .iter()
                .filter_map(|&part| self.source(m, part))
                .filter(|own| Some(own.0) == source);
            source
                .and_then(|source| self.width_of(m, source))
                .is_some_and(|width| own.map(|own| own.1).eq(0..width))
        };
        let wholes: SmallVec<[Option<Operand>; 2]> =
            sources.iter().copied().filter(is_whole).collect();
        for &part in parts {
            let source = self.source(m, part).map(|source| source.0);
            if self.scalars[part].pack != NONE
                && ((is_shuffle && sources.len() <= 2) || wholes.contains(&source))
            {
                self.scalars[part].absorbed += 1;
            }
        }
        if let ([Some(Operand::Pack(pack))], 1) = (&wholes[..], sources.len()) {
            self.packs[*pack as usize].saving += 1;
        }
    }

    fn emit(&mut self, m: &mut Module, index: usize) {
        let Pack { form, members, first, width, .. } = self.packs[index];
        let mut b = m.before(first);
        let mut args = Values::new();
        for (at, &operand) in form.operands.iter().enumerate() {
            let mut narrowed = |vector: Value| {
                if b.ty(vector).lanes() == width {
                    vector
                } else {
                    b.shuffle(vector, vector, &[0, 1, 2, 3][..width as usize])
                }
            };
            args.push(match operand {
                Operand::Absent => break,
                Operand::Vector(vector) => narrowed(vector),
                Operand::Pack(pack) => narrowed(self.packs[pack as usize].vector),
                Operand::Shared(scalar) if takes_scalar(&b, form, at) => scalar,
                Operand::Shared(scalar) => b.splat(scalar, width),
                Operand::Constants(ty) => {
                    let lanes: Values = members[..width as usize]
                        .iter()
                        .map(|member| b.arg(member.some().unwrap_or(first), at))
                        .collect();
                    b.const_composite(ty.with_lanes(width), &lanes)
                }
            });
        }
        let scalar =
            args.iter().position(|&arg| b.ty(arg).is_scalar()).filter(|_| form.op == Op::FMul);
        if scalar == Some(0) {
            args.swap(0, 1);
        }
        let vector = b.emit(
            if scalar.is_some() { Op::Scale } else { form.op },
            form.ty.with_lanes(width),
            &args,
            0,
        );
        m[vector].flags = Flags::from_bits_retain(form.flags);
        // The lanes that no member had must not be promised anything.
        crate::opt::facts::drop_promises(m, vector);
        self.packs[index].vector = vector;
        for (lane, &member) in (0..).zip(&members).filter(|(_, member)| member.is_some()) {
            m.morph(member, Op::Extract, &[vector], lane);
            m[member].flags &= Flags::MARKED | Flags::NON_UNIFORM | Flags::RELAXED;
        }
    }
}

/// Whether the vector form of an operation can take a scalar at a position.
fn takes_scalar(m: &Module, form: Form, at: usize) -> bool {
    form.op == Op::FMul || (form.op == Op::Select && at == 0 && m.header.version >= 4)
}
