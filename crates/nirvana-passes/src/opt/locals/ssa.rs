//! Turns local variables into values and block parameters.
//!
//! A variable gets a parameter wherever its stores meet, unless no block reads it before writing
//! it. A variable that is never read loses its stores, however it is indexed.

use super::frontiers::{Frontiers, follow};
use super::survey::{Access, Local, NONE, Survey, path};
use super::tables;
use crate::opt::facts::can_merge;
use crate::opt::graph::forward;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Builder, Flags, Module, Op, Table, Value, Values};

/// How many arguments edges may gain, beyond a multiple of the module's size.
const MAX_ARGUMENTS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Stays,
    Promoted,
    Unread,
}

/// What was done, and what may yet be.
pub struct Promotion {
    pub changed: bool,
    /// Whether `constant-tables` may have something to do.
    pub has_tables: bool,
    /// The chains whose indices kept variables in memory.
    obstacles: Vec<Value>,
}

impl Promotion {
    /// Whether some index that was in the way has become a constant, or gone.
    pub fn is_outdated(&self, m: &Module) -> bool {
        self.obstacles.iter().map(|&chain| m.resolve(chain)).any(|chain| {
            m[chain].block().is_none()
                || m.args(chain).iter().skip(1).all(|&index| m.op(index) == Op::Const)
        })
    }

    pub fn has_obstacles(&self) -> bool {
        !self.obstacles.is_empty()
    }
}

/// With `split`, does the work of `split-aggregates` first and of `constant-tables` last.
pub fn build_ssa(m: &mut Module, split: bool) -> Promotion {
    let cfg = m.cfg();
    let mut survey = Survey::new(m, &cfg);
    let was_split = split && super::split::split(m, &cfg, &mut survey);
    let fate = |local: &Local| match local {
        _ if local.is_split => Fate::Unread,
        _ if local.escapes => Fate::Stays,
        _ if local.loads == 0 && (local.indexed || !m.debug.has_marks()) => Fate::Unread,
        _ if local.indexed => Fate::Stays,
        _ => Fate::Promoted,
    };
    let fates: Vec<Fate> = survey.locals.iter().map(fate).collect();
    let is_used =
        |local: &Local| local.loads + local.stores > 0 || m[local.variable].block().is_some();
    let is_idle = |(local, &fate): (_, &Fate)| fate == Fate::Stays || !is_used(local);
    let mut changed = was_split;
    if !survey.locals.iter().zip(&fates).all(is_idle) {
        let initial = |local: &Local| m.args(local.variable).first().copied().unwrap_or_default();
        let mut renamer = Renamer {
            current: survey.locals.iter().map(initial).collect(),
            declarations: Table::default(),
            survey: &survey,
            fates,
            first_param: Table::new(m.block_bound(), NONE),
            params: Vec::with_capacity(m.block_bound()),
            undo: Vec::with_capacity(survey.accesses.len() / 2),
        };
        renamer.place_params(m, &cfg);
        renamer.rename(m, &cfg);
        changed = true;
    }
    changed |= split && tables::read_in_place(m, &cfg, &mut survey);
    let mut obstacles = std::mem::take(&mut survey.computed_chains);
    obstacles.retain(|&chain| {
        survey
            .local_of(chain)
            .is_none_or(|local| !local.escapes && !local.is_split && local.loads > 0)
    });
    Promotion { changed, has_tables: survey.locals.iter().any(tables::is_candidate), obstacles }
}

struct Renamer<'a> {
    survey: &'a Survey,
    fates: Vec<Fate>,
    /// Linked lists of the locals that each block gets a parameter for.
    first_param: Table<Block, u32>,
    params: Vec<(u32, u32)>,
    /// Each local's value at the point that the walk has reached; none if it is undefined.
    current: Vec<Value>,
    undo: Vec<(u32, Value)>,
    /// The debug mark that says which source variable a variable is.
    declarations: Table<Value, Value>,
}

impl Renamer<'_> {
    fn place_params(&mut self, m: &Module, cfg: &Cfg) {
        let (mut pending, mut joins) = (Vec::with_capacity(64), Vec::with_capacity(64));
        let mut frontiers = None;
        // Each parameter takes an argument from every edge, which a wide switch would multiply.
        let mut budget = MAX_ARGUMENTS + 8 * m.value_bound();
        let mut placed = Table::new(m.block_bound(), NONE);
        let mut locals: Vec<_> = (self.survey.locals.iter().enumerate())
            .filter(|&(index, local)| self.fates[index] == Fate::Promoted && local.crosses_blocks)
            .collect();
        // glslang declares variables in another order when it writes debug information.
        locals.sort_unstable_by_key(|(_, local)| local.first_write);
        for (index, local) in locals {
            let frontiers = frontiers.get_or_insert_with(|| Frontiers::new(m, cfg));
            let home = local.home;
            let in_scope =
                |join: Block| home.is_none() || (join != home && cfg.dominates(home, join));
            pending.extend(follow(&self.survey.writes, local.first_write));
            while let Some(block) = pending.pop() {
                for join in frontiers.of(block).filter(|&join| in_scope(join)) {
                    if std::mem::replace(&mut placed[join], index as u32) != index as u32 {
                        joins.push(join);
                        pending.push(join);
                    }
                }
            }
            let arguments: usize = joins.iter().map(|&join| cfg.preds(join).len()).sum();
            if arguments > budget || (arguments > 0 && !can_merge(m, local.ty)) {
                self.fates[index] = Fate::Stays;
                joins.clear();
            } else {
                budget -= arguments;
            }
            for join in joins.drain(..) {
                self.params.push((index as u32, self.first_param[join]));
                self.first_param[join] = self.params.len() as u32 - 1;
            }
        }
    }

    fn rename(&mut self, m: &mut Module, cfg: &Cfg) {
        let (mut open, mut scratch) = (Vec::<(Block, usize)>::with_capacity(16), Vec::new());
        let mut rest = &self.survey.accesses[..];
        for at in 0..m.functions().len() {
            for &block in cfg.preorder(m.functions()[at]) {
                while let Some((_, mark)) = open.pop_if(|(outer, _)| !cfg.dominates(*outer, block))
                {
                    for &(local, old) in self.undo[mark..].iter().rev() {
                        self.current[local as usize] = old;
                    }
                    self.undo.truncate(mark);
                }
                open.push((block, self.undo.len()));
                scratch.extend(follow(&self.params, self.first_param[block]));
                self.add_params(m, block, &scratch);
                scratch.clear();

                while let Some(&Access { inst, mark }) =
                    rest.first().filter(|next| m[next.inst].block() == block)
                {
                    if mark.is_some() {
                        self.declare(m, mark, inst)
                    } else {
                        self.visit(m, inst)
                    }
                    rest = &rest[1..];
                }
                for edge in 0..m.edges(block).len() {
                    scratch.extend(follow(
                        &self.params,
                        self.first_param[m.edges(block)[edge].target],
                    ));
                    if !scratch.is_empty() {
                        let args: Values =
                            scratch.drain(..).map(|local| self.get(m, local)).collect();
                        m.extend_edge_args(block, edge, &args);
                    }
                }
            }
        }
    }

    fn add_params(&mut self, m: &mut Module, block: Block, locals: &[u32]) {
        let first = m.params(block).len();
        for &local in locals {
            let Local { variable, ty, .. } = self.survey.locals[local as usize];
            let param = m.add_param(block, ty);
            let is_relaxed = m
                .decoration(m.notes_of(variable), nirvana_ir::spv::decoration::RelaxedPrecision)
                .is_some();
            m[param].flags.set(Flags::RELAXED, is_relaxed);
        }
        for (at, &local) in locals.iter().enumerate() {
            self.set(m, local, m.params(block)[first + at], m[block].first());
        }
    }

    #[inline]
    fn get(&self, m: &mut Module, local: u32) -> Value {
        let value = self.current[local as usize];
        if value.is_some() { value } else { m.undef(self.survey.locals[local as usize].ty) }
    }

    #[inline]
    fn set(&mut self, m: &mut Module, local: u32, value: Value, before: Value) {
        self.undo.push((local, std::mem::replace(&mut self.current[local as usize], value)));
        if m.debug.has_marks() {
            self.mark_value(m, local, before);
        }
    }

    /// Tells a debugger the value that a source variable has from here on.
    #[cold]
    fn mark_value(&mut self, m: &mut Module, local: u32, before: Value) {
        let variable = self.survey.locals[local as usize].variable;
        let (Some(declaration), Some(value)) =
            (self.declarations[variable].some(), self.current[local as usize].some())
        else {
            return;
        };
        let mark = m.duplicate(declaration, |arg| if arg == variable { value } else { arg });
        m[mark].op = Op::DebugValue;
        m.add_mark(before, mark);
    }

    #[cold]
    fn declare(&mut self, m: &mut Module, mark: Value, inst: Value) {
        let variable = m.resolve(m.arg(mark, 1));
        let local = self.survey.pointers[variable].local;
        if self.fates.get(local as usize) == Some(&Fate::Promoted)
            && self.survey.locals[local as usize].variable == variable
        {
            self.declarations[variable] = mark;
            self.mark_value(m, local, inst);
        }
    }

    #[inline]
    fn visit(&mut self, m: &mut Module, inst: Value) {
        let op = m.op(inst);
        if op == Op::Chain {
            // An index may have been a load.
            m.resolve_args(inst);
        }
        let pointer = if matches!(op, Op::Variable | Op::Chain) { inst } else { m.arg(inst, 0) };
        let local = self.survey.pointers[pointer].local;
        match (self.fates.get(local as usize), op) {
            (None | Some(Fate::Stays), _) => return,
            (Some(Fate::Promoted), Op::Load) => {
                let mut value = self.get(m, local);
                if let &[base, index] = m.args(pointer)
                    && m.op(base) == Op::Variable
                {
                    value = read_part(&mut m.before(inst), value, index);
                } else if m.op(pointer) == Op::Chain {
                    for index in path(m, pointer) {
                        value = read_part(&mut m.before(inst), value, index);
                    }
                }
                return forward(m, inst, value);
            }
            (Some(Fate::Promoted), Op::Store) => {
                let mut value = m.resolve(m.arg(inst, 1));
                if let &[base, index] = m.args(pointer)
                    && m.op(base) == Op::Variable
                {
                    let whole = self.get(m, local);
                    value = replace_part(&mut m.before(inst), whole, index, value);
                } else if m.op(pointer) == Op::Chain {
                    let (whole, indices) = (self.get(m, local), path(m, pointer));
                    value = write_part(&mut m.before(inst), whole, &indices, value);
                }
                self.set(m, local, value, inst);
            }
            _ => {}
        }
        m.remove(inst);
    }
}

/// An index into a vector that has only now turned out constant may be out of bounds.
fn fixed_index(m: &Module, whole: Value, index: Value) -> Option<u64> {
    m.as_const(index)
        .filter(|&index| !m.ty(whole).is_vector() || index < m.ty(whole).lanes().into())
}

#[inline]
fn read_part(b: &mut Builder, whole: Value, index: Value) -> Value {
    match fixed_index(b, whole, index) {
        // Most parts that are read were written just before.
        Some(index) if b.op(whole) == Op::Insert && b[whole].imm == index => {
            b.resolve(b.arg(whole, 1))
        }
        Some(index) => b.extract(whole, index as u32),
        None => b.emit(Op::ExtractDynamic, b.ty(whole).lane(), &[whole, index], 0),
    }
}

#[inline]
fn replace_part(b: &mut Builder, whole: Value, index: Value, part: Value) -> Value {
    match fixed_index(b, whole, index) {
        Some(index) => b.insert(whole, part, index as u32),
        None => b.emit(Op::InsertDynamic, b.ty(whole), &[whole, part, index], 0),
    }
}

/// The composite with the part at the end of a path replaced.
fn write_part(b: &mut Builder, whole: Value, path: &[Value], mut part: Value) -> Value {
    let mut outer = Values::new();
    outer.push(whole);
    for &index in &path[..path.len().saturating_sub(1)] {
        outer.push(read_part(b, outer[outer.len() - 1], index));
    }
    for (&whole, &index) in outer.iter().zip(path).rev() {
        part = replace_part(b, whole, index, part);
    }
    part
}
