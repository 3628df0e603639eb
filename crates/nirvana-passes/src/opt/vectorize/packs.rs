//! Packs scalar operations on corresponding lanes of the same vectors into one vector operation.
//!
//! Packing starts at extracts and works towards the results, a level at a time. Packs that feed one
//! another are then made or abandoned together, by whether they save instructions.

use super::groups::{Form, Groups, MAX_LANES, NONE, Operand};
use crate::opt::Uses;
use nirvana_ir::{Class, Flags, Module, Op, Props, Table, Value, Values};
use smallvec::SmallVec;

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
    pack: u32,
    lane: u32,
    /// The uses that packing would do away with.
    absorbed: u32,
}

impl Default for Scalar {
    fn default() -> Self {
        Self { pack: NONE, lane: 0, absorbed: 0 }
    }
}

pub struct Packer {
    /// For a scalar, one more than the longest path to it from an extract; 0 if there is none.
    levels: Table<Value, u16>,
    scalars: Table<Value, Scalar>,
    candidates: Vec<Value>,
    constructs: Vec<Value>,
    packs: Vec<Pack>,
}

fn is_lane(m: &Module, value: Value) -> bool {
    m.op(value) == Op::Extract && (2..=MAX_LANES as u32).contains(&m.ty(m.arg(value, 0)).lanes())
}

impl Packer {
    pub fn new(m: &Module) -> Self {
        Self {
            levels: Table::new(m.value_bound(), 0),
            scalars: Table::default(),
            candidates: Vec::with_capacity(m.value_bound() / 8),
            constructs: Vec::with_capacity(m.value_bound() / 32),
            packs: Vec::new(),
        }
    }

    /// Takes in instructions in program order.
    #[inline]
    pub fn consider(&mut self, m: &Module, inst: Value) {
        let (op, ty) = (m.op(inst), m.ty(inst));
        if !ty.is_scalar() {
            if op == Op::Construct && ty.is_vector() {
                self.constructs.push(inst);
            }
            return;
        }
        if op == Op::Extract {
            self.levels[inst] = is_lane(m, inst).into();
            return;
        }
        let is_lanewise = op.props() & (Props::PER_COMPONENT | Props::PARTIAL | Props::DERIVATIVE)
            == Props::PER_COMPONENT;
        if !(is_lanewise || (op == Op::Bitcast && m.ty(m.arg(inst, 0)).is_scalar())) {
            return;
        }
        let level = match *m.args(inst) {
            [x] => self.levels[x],
            [x, y] => self.levels[x].max(self.levels[y]),
            [x, y, z] if !op.info().operands().contains(&Class::ScalarInt) => {
                self.levels[x].max(self.levels[y]).max(self.levels[z])
            }
            _ => 0,
        };
        if (1..u16::MAX).contains(&level)
            && m.header.can_compute(ty)
            && m.header.can_compute(m.ty(m.arg(inst, 0)))
        {
            self.levels[inst] = level + 1;
            self.candidates.push(inst);
        }
    }

    /// Builds the packs that pay. Gives each member with the vector and lane that now hold it.
    pub fn pack(&mut self, m: &mut Module, uses: &Uses) -> Vec<(Value, Value, u64)> {
        let mut lanes = Vec::new();
        if self.candidates.len() < 2 {
            return lanes;
        }
        // Each level as a linked list, in program order.
        let (mut levels, mut next) = (Vec::with_capacity(64), vec![NONE; self.candidates.len()]);
        for (at, &inst) in self.candidates.iter().enumerate().rev() {
            let level = usize::from(self.levels[inst]);
            levels.resize(levels.len().max(level + 1), (NONE, 0));
            if uses[inst] > 0 && m.op(inst) != Op::Copy {
                next[at] = std::mem::replace(&mut levels[level].0, at as u32);
                levels[level].1 += 1;
            }
        }
        let mut groups = Groups::default();
        for &(mut at, len) in &levels[2..] {
            let packs = self.packs.len();
            groups.clear(len);
            while at != NONE {
                self.list_forms(m, uses, at, &mut groups);
                at = next[at as usize];
            }
            self.packs.reserve(len / 2);
            self.choose(m, &groups);
            // A higher level has little to build on where this one gave nothing.
            if self.packs.len() == packs {
                break;
            }
        }
        if self.packs.is_empty() {
            return lanes;
        }
        self.weigh(m, uses);
        for index in 0..self.packs.len() {
            let root = self.representative(index as u32);
            if self.packs[root].saving > 0 {
                self.emit(m, index);
                let Pack { members, vector, .. } = self.packs[index];
                let members = members.into_iter().zip(0..).filter(|(member, _)| member.is_some());
                lanes.extend(members.map(|(member, lane)| (member, vector, lane)));
            }
        }
        lanes
    }

    #[inline]
    fn source(&self, m: &Module, value: Value) -> Option<(Operand, u32)> {
        let Scalar { pack, lane, .. } = self.scalars[value];
        if pack != NONE {
            return Some((Operand::Pack(pack), lane));
        }
        is_lane(m, value).then(|| (Operand::Vector(m.arg(value, 0)), m[value].imm as u32))
    }

    /// Every way to see a scalar operation as one lane of a vector operation.
    fn list_forms(&self, m: &Module, uses: &Uses, at: u32, groups: &mut Groups) {
        let inst = self.candidates[at as usize];
        let (mut alike, mut own) = ([Operand::Absent; 3], [(Operand::Absent, 0); 3]);
        let (mut available, mut unshared) = (0u32, 0u32);
        for (index, &arg) in m.args(inst).iter().enumerate().take(3) {
            let is_constant = m.op(arg) == Op::Const;
            alike[index] =
                if is_constant { Operand::Constants(m.ty(arg)) } else { Operand::Shared(arg) };
            unshared |= u32::from(!is_constant && uses.is_single(arg)) << index;
            if let Some(source) = self.source(m, arg) {
                (own[index], available) = (source, available | 1 << index);
            }
        }
        let (data, mut chosen) = (&m[inst], 0u32);
        let flags = (data.flags - Flags::MARKED).bits();
        while chosen != available {
            chosen = chosen.wrapping_sub(available) & available;
            let is_own = |index: usize| chosen >> index & 1 != 0;
            let lane = own[chosen.trailing_zeros() as usize].1;
            if unshared & !chosen == 0 && (1..3).all(|index| !is_own(index) || own[index].1 == lane)
            {
                let operands =
                    std::array::from_fn(
                        |index| if is_own(index) { own[index].0 } else { alike[index] },
                    );
                groups.add(
                    Form { block: data.block(), op: data.op, ty: data.ty, flags, operands },
                    at,
                    lane,
                );
            }
        }
    }

    /// Makes the packs of one level.
    fn choose(&mut self, m: &Module, groups: &Groups) {
        for group in groups.best_first() {
            let (form, index) = (group.form, self.packs.len() as u32);
            let (mut members, mut first) = ([Value::NONE; MAX_LANES], Value::NONE);
            for (at, lane) in groups.members(group) {
                let inst = self.candidates[at as usize];
                if self.scalars[inst].pack == NONE && members[lane as usize].is_none() {
                    members[lane as usize] = inst;
                    first = first.some().unwrap_or(inst);
                }
            }
            if members.iter().filter(|member| member.is_some()).count() < 2 {
                continue;
            }
            self.scalars.reserve(m.value_bound());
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
            if m.args(construct).iter().any(|&part| self.scalars[part].pack != NONE) {
                self.weigh_construct(m, construct);
            }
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
    }
}

/// Whether the vector form of an operation can take a scalar at a position.
fn takes_scalar(m: &Module, form: Form, at: usize) -> bool {
    form.op == Op::FMul || (form.op == Op::Select && at == 0 && m.header.version >= 4)
}
