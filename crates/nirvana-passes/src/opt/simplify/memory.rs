//! What the walk knows of memory: reuses loaded and stored values, and drops overwritten stores.
//!
//! Every write goes into a log. What is known behind a pointer holds while it dominates, and no
//! later entry of the log may overlap it. A loop's writes are entered at its header.

use super::numbering::Numbering;
use crate::analysis::alias::{Regions, may_overlap};
use crate::opt::facts::{can_take_apart, tells_access};
use nirvana_ir::analysis::Cfg;
use nirvana_ir::spv::dim;
use nirvana_ir::{Block, Flags, MemoryAccess, Modes, Module, Op, Props, Table, TypeKind, Value};

/// How many later writes are examined one by one before a known value is given up.
const MAX_LATER_WRITES: usize = 48;

#[derive(Clone, Copy, Default)]
struct Known {
    /// The load or store that told of it.
    access: Value,
    /// The length of the log just after it.
    time: u32,
}

pub struct Memory {
    known: Table<Value, Known>,
    /// Where each write may have landed, and its pointer if it had one.
    log: Vec<(Regions, Value)>,
    last_write: [u32; Regions::COUNT],
    last_read: [u32; Regions::COUNT],
    /// Worked out when a loop first has something to spoil.
    written_in_loop: Option<Table<Block, Regions>>,
    /// Whether anything is known of memory that can change.
    is_perishable: bool,
}

/// Whether this reads an image that is only sampled, and so cannot change.
#[inline]
pub fn reads_only_texture(m: &Module, inst: Value) -> bool {
    matches!(m.op(inst), Op::Fetch | Op::SparseFetch)
        && matches!(m.types.kind(m.ty(m.arg(inst, 0))), TypeKind::Image(image) if u32::from(image.dim) != dim::Buffer)
}

/// Whether an access has no meaning beyond its value.
#[inline]
fn is_plain(m: &Module, access: Value) -> bool {
    let inst = &m[access];
    !inst.flags.intersects(Flags::VOLATILE | Flags::COHERENT | Flags::DECORATED)
        && MemoryAccess::from_imm(inst.imm).mask == 0
}

/// Makes an earlier load as precise as one that it stands for.
#[inline]
fn demand_precision(m: &mut Module, known: Value, load: Value) {
    if m.op(known) == Op::Load && !m[load].flags.contains(Flags::RELAXED) {
        m[known].flags -= Flags::RELAXED;
    }
}

/// What each loop may write, by its header.
fn writes_of_loops(m: &Module, cfg: &Cfg) -> Table<Block, Regions> {
    if cfg.is_irreducible() {
        return Table::new(0, Regions::ALL);
    }
    let mut written_in_loop: Table<Block, Regions> = Table::default();
    let loops = m.loops();
    for &block in cfg.blocks().iter().rev().filter(|&&block| loops.innermost(block).is_some()) {
        let written =
            m.insts(block).fold(Regions::NONE, |all, inst| all | Regions::written_by(m, inst));
        written_in_loop[loops.innermost(block)] |= written;
    }
    for &header in loops.headers().iter().rev().filter(|&&header| loops.parent(header).is_some()) {
        let written = written_in_loop[header];
        written_in_loop[loops.parent(header)] |= written;
    }
    written_in_loop
}

impl Memory {
    pub fn new(m: &Module) -> Self {
        Self {
            known: Table::new(m.value_bound(), Known::default()),
            log: Vec::with_capacity(64),
            last_write: [0; Regions::COUNT],
            last_read: [0; Regions::COUNT],
            written_in_loop: None,
            is_perishable: false,
        }
    }

    #[inline]
    pub fn enter(&mut self, m: &Module, cfg: &Cfg, block: Block) {
        if self.is_perishable && (cfg.is_irreducible() || cfg.is_loop_header(block)) {
            let written =
                self.written_in_loop.get_or_insert_with(|| writes_of_loops(m, cfg))[block];
            self.write(written, Value::NONE);
        }
    }

    #[inline]
    fn write(&mut self, regions: Regions, pointer: Value) {
        if regions != Regions::NONE {
            self.log.push((regions, pointer));
            regions.each().for_each(|region| self.last_write[region] = self.log.len() as u32);
        }
    }

    #[inline]
    fn read(&mut self, regions: Regions) {
        regions.each().for_each(|region| self.last_read[region] = self.log.len() as u32);
    }

    /// The value behind a pointer, as an access in this block sees it.
    #[inline]
    fn lookup(&self, m: &Module, cfg: &Cfg, pointer: Value, user: Value) -> Option<Value> {
        let Known { access, time } = self.known[pointer];
        if access.is_none() || !cfg.dominates(m[access].block(), m[user].block()) {
            return None;
        }
        if !m[user].flags.contains(Flags::REORDERABLE) {
            let (regions, later) = (Regions::behind(m, pointer), &self.log[time as usize..]);
            let overlaps = |&(written, at): &(Regions, Value)| {
                written.meets(regions) && (at.is_none() || may_overlap(m, at, pointer))
            };
            if regions.each().any(|region| self.last_write[region] > time)
                && (later.len() > MAX_LATER_WRITES || later.iter().any(overlaps))
            {
                return None;
            }
        }
        Some(if m.op(access) == Op::Store { m.arg(access, 1) } else { access })
    }

    /// The value that a load will give, if that is known.
    #[inline]
    pub fn reuse(
        &mut self,
        m: &mut Module,
        cfg: &Cfg,
        numbering: &Numbering,
        load: Value,
    ) -> Option<Value> {
        let pointer = m.arg(load, 0);
        let inherited = m.access_through(pointer);
        m[load].flags |= inherited;
        if !is_plain(m, load) || !is_stable(m, pointer, load) {
            return None;
        }
        if let Some(value) =
            self.lookup(m, cfg, pointer, load).filter(|&value| m.ty(value) == m.ty(load))
        {
            demand_precision(m, value, load);
            return Some(value);
        }
        if m.op(pointer) != Op::Chain
            || m.args(pointer).len() < 2
            || !m.header.can_compute(m.ty(load))
        {
            return None;
        }
        // A part of something that is known, or that costs no more to load whole.
        let (&index, outer) = m.args(pointer).split_last()?;
        let index = u32::try_from(m.as_const(index)?).ok()?;
        let parent =
            if let [variable] = *outer { variable } else { numbering.find(m, Op::Chain, outer)? };
        let ty = m.types.pointee(m.ty(parent))?;
        if m.part_count(ty).is_none_or(|count| index >= count) {
            return None;
        }
        let whole = match self.lookup(m, cfg, parent, load) {
            Some(whole) if can_take_apart(m, ty) && m.types.is_data(m.ty(load)) => whole,
            None if ty.is_vector() && m.mode(parent) == Modes::INPUT => {
                let whole = m.before(load).load(parent);
                let relaxed = m[load].flags & Flags::RELAXED;
                m[whole].flags |= relaxed;
                whole
            }
            _ => return None,
        };
        demand_precision(m, whole, load);
        Some(m.before(load).extract(whole, index))
    }

    /// Takes in an instruction that reads or writes. Returns whether a store was removed.
    #[inline]
    pub fn record(&mut self, m: &mut Module, cfg: &Cfg, inst: Value) -> bool {
        let op = m.op(inst);
        if !matches!(op, Op::Load | Op::Store) {
            self.clobber(m, inst);
            return false;
        }
        let pointer = m.arg(inst, 0);
        let inherited = m.access_through(pointer);
        m[inst].flags |= inherited;
        let mut is_tracked = is_plain(m, inst) && is_stable(m, pointer, inst);
        let mut removed = false;
        if op == Op::Store {
            let regions = Regions::behind(m, pointer);
            let value = m.arg(inst, 1);
            // In a shader, nothing but a store may use a conversion with a rounding mode.
            is_tracked &= m.op(value) != Op::F2F || !m[value].flags.contains(Flags::DECORATED);
            if is_tracked
                && (m.op(value) == Op::Undef || self.lookup(m, cfg, pointer, inst) == Some(value))
                && !regions.is_shared()
            {
                m.remove(inst);
                return true;
            }
            removed = is_tracked && self.remove_overwritten(m, cfg, inst, regions);
            self.write(regions, pointer);
        } else if !m[inst].flags.contains(Flags::REORDERABLE) {
            self.read(Regions::behind(m, pointer));
        }
        self.is_perishable |= !m[inst].flags.contains(Flags::REORDERABLE);
        let access = if is_tracked { inst } else { Value::NONE };
        self.known[pointer] = Known { access, time: self.log.len() as u32 };
        removed
    }

    fn remove_overwritten(
        &self,
        m: &mut Module,
        cfg: &Cfg,
        store: Value,
        regions: Regions,
    ) -> bool {
        let Known { access, time } = self.known[m.arg(store, 0)];
        let is_dead = access.is_some()
            && m.op(access) == Op::Store
            && regions.each().all(|region| self.last_read[region] < time)
            && always_leads_to(m, cfg, m[access].block(), m[store].block());
        if is_dead {
            m.remove(access);
        }
        is_dead
    }

    /// Takes in any instruction other than a load or store.
    #[inline]
    pub fn clobber(&mut self, m: &Module, inst: Value) {
        if m.op(inst).is(Props::READS | Props::WRITES | Props::FENCE) {
            self.read(Regions::ALL);
            self.write(Regions::written_by(m, inst), Value::NONE);
        }
    }
}

/// Whether every path from one block soon comes to another, without going round a loop.
fn always_leads_to(m: &Module, cfg: &Cfg, from: Block, to: Block) -> bool {
    const MAX_BLOCKS: usize = 32;
    let (start, end) = (cfg.position(from), cfg.position(to));
    let goes_on = |at: usize| {
        let edges = m.edges(cfg.blocks()[at]);
        !edges.is_empty()
            && edges.iter().all(|edge| (at + 1..=end).contains(&cfg.position(edge.target)))
    };
    from == to
        || (!cfg.is_irreducible()
            && (start..start + MAX_BLOCKS).contains(&end)
            && (start..end).all(goes_on))
}

/// Whether only this invocation's own instructions change what is behind a pointer, between fences.
#[inline]
fn is_stable(m: &Module, pointer: Value, access: Value) -> bool {
    if m[access].flags.contains(Flags::REORDERABLE) {
        return true;
    }
    tells_access(m, pointer) && !m.modes_behind(pointer).intersects(Modes::OTHER | Modes::INPUT)
}
