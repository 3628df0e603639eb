//! Joins loads, or stores, of neighbouring dwords into one access of up to four.

use nirvana_ir::{Flags, MemoryAccess, Modes, Module, Op, Props, Type, TypeKind, Value};

/// What a pointer adds a byte offset to, and that offset. The offset of any other pointer is none.
pub fn base_and_offset(m: &Module, mut pointer: Value) -> (Value, Value) {
    let mut offset = Value::NONE;
    loop {
        match m.op(pointer) {
            Op::Bitcast if !m.ty(m.arg(pointer, 0)).is_numeric() => {}
            Op::PtrChain if offset.is_none() && m.args(pointer).len() == 2 => {
                offset = m.arg(pointer, 1)
            }
            _ => return (pointer, offset),
        }
        pointer = m.arg(pointer, 0);
    }
}

#[derive(Clone, Copy)]
struct Access {
    /// The base, and the part of the offset that is not constant.
    key: (Value, Value),
    start: i64,
    dwords: u32,
    inst: Value,
    position: usize,
}

fn access(m: &Module, inst: Value, position: usize) -> Option<Access> {
    let pointer = m.arg(inst, 0);
    let ty = m.ty(if m.op(inst) == Op::Load { inst } else { m.arg(inst, 1) });
    let plain = !m[inst].flags.contains(Flags::VOLATILE)
        && !matches!(MemoryAccess::from_imm(m[inst].imm).alignment, 1 | 2);
    let in_registers = m.modes_behind(pointer).intersects(Modes::INPUT | Modes::PUSH_CONSTANT);
    if !plain
        || in_registers && m.modes_behind(pointer).bits().is_power_of_two()
        || ty.bits() != 32
        || ty.lanes() > 3
    {
        return None;
    }
    let (base, offset) = base_and_offset(m, pointer);
    let signed = |value| {
        m.as_const(value)
            .map(|bits| if m.ty(value).bits() == 32 { i64::from(bits as i32) } else { bits as i64 })
    };
    let (varying, start) = match offset.some().map(|offset| (signed(offset), m.op(offset))) {
        None => (Value::NONE, 0),
        Some((Some(start), _)) => (Value::NONE, start),
        Some((None, Op::IAdd)) => {
            signed(m.arg(offset, 1)).map_or((offset, 0), |start| (m.arg(offset, 0), start))
        }
        Some(_) => (offset, 0),
    };
    (start.unsigned_abs() < 1 << 40).then_some(Access {
        key: (base, varying),
        start,
        dwords: ty.lanes(),
        inst,
        position,
    })
}

pub fn merge_accesses(m: &mut Module) {
    for &block in m.cfg().blocks() {
        let (mut constants, mut loads, mut stores) = (Vec::new(), Vec::new(), Vec::<Access>::new());
        for (position, inst) in m.insts(block).collect::<Vec<_>>().into_iter().enumerate() {
            m.resolve_args(inst);
            let op = m.op(inst);
            let access =
                matches!(op, Op::Load | Op::Store).then(|| access(m, inst, position)).flatten();
            if op == Op::Load && m[inst].flags.contains(Flags::REORDERABLE) {
                constants.extend(access);
                continue;
            }
            if op.is(Props::WRITES | Props::FENCE) {
                join(m, &mut loads);
            }
            // Stores move down to the last of their run, so nothing between may touch their bytes.
            let apart = |new: &Access| {
                let misses = |old: &Access| {
                    old.start + 4 * i64::from(old.dwords) <= new.start
                        || new.start + 4 * i64::from(new.dwords) <= old.start
                };
                stores.len() < 64 && stores.iter().all(|old| old.key == new.key && misses(old))
            };
            if op.is(Props::READS | Props::WRITES | Props::FENCE)
                && !access.as_ref().is_some_and(|new| op == Op::Store && apart(new))
            {
                join(m, &mut stores);
            }
            if op == Op::Load { &mut loads } else { &mut stores }.extend(access);
        }
        for pending in [&mut stores, &mut loads, &mut constants] {
            join(m, pending);
        }
    }
    m.resolve_aliases();
}

/// Merges each run of adjacent accesses, and forgets them all.
fn join(m: &mut Module, accesses: &mut Vec<Access>) {
    accesses.sort_by_key(|access| (access.key, access.start));
    let mut rest = &accesses[..];
    while let [first, ..] = rest {
        let mut dwords = 0;
        let follows = |access: &&Access| {
            let fits = access.key == first.key
                && access.start == first.start + 4 * i64::from(dwords)
                && dwords + access.dwords <= 4;
            dwords += if fits { access.dwords } else { 0 };
            fits
        };
        let run;
        (run, rest) = rest.split_at(rest.iter().take_while(follows).count());
        if run.len() > 1 {
            merge(m, run, Type::U32.with_lanes(dwords));
        }
    }
    accesses.clear();
}

fn merge(m: &mut Module, run: &[Access], ty: Type) {
    let loads = m.op(run[0].inst) == Op::Load;
    // Loads move up to the first of them, and stores down to the last.
    let Some(&anchor) =
        run.iter().min_by_key(|access| if loads { access.position } else { !access.position })
    else {
        return;
    };
    let (base, varying) =
        (m.resolve(anchor.key.0), anchor.key.1.some().map(|value| m.resolve(value)));
    let offset_type = run
        .iter()
        .find_map(|access| base_and_offset(m, m.arg(access.inst, 0)).1.some())
        .map_or(Type::U32, |offset| m.ty(offset));
    let class = m.types.storage_class(m.ty(base)).unwrap_or_default();
    let pointer_type = m.types.intern(TypeKind::Pointer { class, pointee: ty, stride: 1 });
    let flags =
        run.iter().fold(m[anchor.inst].flags, |flags, access| flags.merged(m[access.inst].flags));

    let mut b = m.before(anchor.inst);
    let start =
        b.constant(offset_type, run[0].start as u64 & u64::MAX >> (64 - offset_type.bits()));
    let offset =
        varying.map_or(start, |varying| b.apply_as(Op::IAdd, offset_type, &[varying, start]));
    let base = b.bitcast(base, pointer_type);
    let pointer = b.emit(Op::PtrChain, pointer_type, &[base, offset], 0);
    let merged = if loads {
        let whole = b.emit(Op::Load, ty, &[pointer], 0);
        let mut lanes =
            (0..ty.lanes()).map(|lane| b.extract(whole, lane)).collect::<Vec<_>>().into_iter();
        let values: Vec<_> = run
            .iter()
            .map(|access| {
                let own = b.ty(access.inst);
                let parts: Vec<_> = lanes
                    .by_ref()
                    .take(access.dwords as usize)
                    .map(|lane| b.bitcast(lane, own.lane()))
                    .collect();
                if let [only] = parts[..] { only } else { b.construct(own, &parts) }
            })
            .collect();
        run.iter().zip(values).for_each(|(access, value)| m.replace(access.inst, value));
        whole
    } else {
        let mut lanes = Vec::new();
        for access in run {
            let value = b.resolve(b.arg(access.inst, 1));
            for lane in 0..access.dwords {
                let part = if access.dwords > 1 { b.extract(value, lane) } else { value };
                lanes.push(b.bitcast(part, Type::U32));
            }
        }
        let whole = b.construct(ty, &lanes);
        let store = b.emit(Op::Store, Type::VOID, &[pointer, whole], 0);
        run.iter().for_each(|access| m.remove(access.inst));
        store
    };
    m[merged].flags |= flags - Flags::MARKED;
}
