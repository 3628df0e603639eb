//! Drops the members that nothing names from structs whose layout does not depend on them: private
//! ones, and those in buffers and push constants, whose members have explicit offsets.
//!
//! A struct that another stage shares, or that is used as a whole, keeps all its members.

use nirvana_ir::spv::storage_class as class;
use nirvana_ir::{Module, Note, Op, Table, Type, TypeKind, Value};

const TRIMMABLE: [u32; 5] =
    [class::Function, class::Private, class::Uniform, class::StorageBuffer, class::PushConstant];

#[derive(Default)]
struct Usage {
    whole: Table<Type, bool>,
    members: Table<Type, Vec<bool>>,
}

impl Usage {
    fn keep_whole(&mut self, m: &Module, ty: Type) {
        let mut pending = smallvec::SmallVec::<[Type; 8]>::from_slice(&[ty]);
        while let Some(ty) = pending.pop() {
            if !ty.is_numeric() && !std::mem::replace(&mut self.whole[ty], true) {
                pending.extend(m.types.members(ty).iter().copied());
                pending.extend(m.types.pointee(ty).or_else(|| m.types.part(ty, 0)));
            }
        }
    }

    fn keep_member(&mut self, m: &Module, ty: Type, index: u64) {
        let count = m.types.members(ty).len();
        if count > 0 {
            self.members[ty].resize(count, false);
            self.members[ty][index as usize] = true;
        }
    }

    fn visit(&mut self, m: &Module, inst: Value) {
        let args = m.args(inst);
        match m.op(inst) {
            Op::Chain => {
                each_struct_index(m, inst, |ty, at| self.keep_member(m, ty, m[args[at]].imm))
            }
            Op::Extract if m[args[0]].block().is_none() => self.keep_whole(m, m.ty(args[0])),
            Op::Extract | Op::ArrayLength => {
                self.keep_member(m, indexed_type(m, inst), m[inst].imm)
            }
            Op::Load => {}
            Op::Variable
                if args.is_empty()
                    && m.types
                        .storage_class(m.ty(inst))
                        .is_some_and(|class| TRIMMABLE.contains(&class)) => {}
            Op::Call => args
                .iter()
                .filter(|&&arg| m.op(arg).is(nirvana_ir::Props::CONSTANT))
                .for_each(|&arg| self.keep_whole(m, m.ty(arg))),
            _ => {
                self.keep_whole(m, m.ty(inst));
                for &arg in args {
                    self.keep_whole(
                        m,
                        if m.op(arg) == Op::TypeRef { Type(m[arg].imm as u32) } else { m.ty(arg) },
                    );
                }
            }
        }
    }
}

fn indexed_type(m: &Module, inst: Value) -> Type {
    let ty = m.ty(m.arg(inst, 0));
    m.types.pointee(ty).unwrap_or(ty)
}

/// Calls `visit` with each struct that a chain steps into, and the position of its index.
fn each_struct_index(m: &Module, chain: Value, mut visit: impl FnMut(Type, usize)) {
    let mut ty = indexed_type(m, chain);
    for (at, &index) in m.args(chain).iter().enumerate().skip(1) {
        if !m.types.members(ty).is_empty() {
            visit(ty, at);
        }
        ty = m.types.part(ty, m.as_const(index).unwrap_or(0) as u32).unwrap_or(Type::VOID);
    }
}

pub fn remove_dead_members(m: &mut Module) -> bool {
    // Debug info describes the members, and other modules may share a library's types.
    if m.header.is_kernel()
        || !m.debug.declarations.is_empty()
        || m.header.has(nirvana_ir::spv::capability::Linkage)
    {
        return false;
    }
    let (cfg, mut usage) = (m.cfg(), Usage::default());
    let insts: Vec<Value> = m
        .globals
        .iter()
        .copied()
        .chain(cfg.blocks().iter().flat_map(|&block| m.insts(block)))
        .collect();
    insts.iter().for_each(|&inst| usage.visit(m, inst));
    for &arg in cfg.blocks().iter().flat_map(|&block| m.edges(block)).flat_map(|edge| &m[edge.args])
    {
        usage.keep_whole(m, m.ty(arg));
    }
    for ty in m.types.declared() {
        if m.types.storage_class(ty).is_some_and(|class| !TRIMMABLE.contains(&class)) {
            usage.keep_whole(m, ty);
        }
    }

    let is_trimmed = |&ty: &Type| !usage.whole[ty] && usage.members[ty].contains(&false);
    let trimmed: Vec<Type> = m.types.declared().filter(is_trimmed).collect();
    let mut new_index: Table<Type, Vec<u32>> = Table::default();
    for &ty in &trimmed {
        new_index[ty] = usage.members[ty]
            .iter()
            .scan(0, |next, &is_used| Some(std::mem::replace(next, *next + u32::from(is_used))))
            .collect();
    }
    for inst in insts.into_iter().filter(|_| !trimmed.is_empty()) {
        if m.op(inst) == Op::Chain {
            let mut indices = smallvec::SmallVec::<[(usize, u32); 4]>::new();
            each_struct_index(m, inst, |ty, at| {
                indices.extend(
                    new_index[ty].get(m[m.arg(inst, at)].imm as usize).map(|&index| (at, index)),
                )
            });
            for (at, index) in indices {
                m.args_mut(inst)[at] = m.const_u32(index);
            }
        } else if matches!(m.op(inst), Op::Extract | Op::ArrayLength)
            && let Some(&index) = new_index[indexed_type(m, inst)].get(m[inst].imm as usize)
        {
            m[inst].imm = index.into();
        }
    }
    for &ty in &trimmed {
        let (is_used, new_index) = (&usage.members[ty], &new_index[ty]);
        let kept: Vec<Type> = m
            .types
            .members(ty)
            .iter()
            .zip(is_used)
            .filter(|(_, is_used)| **is_used)
            .map(|(&member, _)| member)
            .collect();
        let members = m.types.list(&kept);
        m.types.redefine(ty, TypeKind::Struct { members });
        let notes = m.filter_notes(m.types.notes(ty), |mut note| {
            if note.member != Note::WHOLE {
                note.member = *new_index
                    .get(note.member as usize)
                    .filter(|_| is_used[note.member as usize])?;
            }
            Some(note)
        });
        m.types.set_notes(ty, notes);
    }
    !trimmed.is_empty()
}
