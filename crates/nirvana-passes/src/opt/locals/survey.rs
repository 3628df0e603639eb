//! Finds the local variables, and how each is used.

use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Flags, Func, Inst, Modes, Module, Op, Props, Table, Type, Value};

/// A chain of chains that is longer than this is not followed.
const MAX_LINKS: u8 = 16;
pub const NONE: u32 = u32::MAX;

pub struct Local {
    pub variable: Value,
    pub ty: Type,
    /// Its address is used for more than a plain load, store or chain, or by a called function.
    pub escapes: bool,
    /// An index into an array or matrix is not a constant within bounds.
    pub indexed: bool,
    /// It has chains, and the first index of each is a constant.
    pub has_fixed_parts: bool,
    /// Its parts have become variables of their own, and nothing reads it any more.
    pub is_split: bool,
    /// A marker ends its life, which changes it as a store does.
    pub expires: bool,
    pub loads: u32,
    pub stores: u32,
    /// Some block reads it before it has written all of it.
    pub crosses_blocks: bool,
    /// The first of its [`Survey::writes`].
    pub first_write: u32,
    /// A block that dominates every access, and in which the old value is lost before any is read.
    /// For a private variable there may be none.
    pub home: Block,
    overwritten_in: Block,
    has_chains: bool,
}

#[derive(Clone, Copy)]
pub struct Pointer {
    pub local: u32,
    links: u8,
}

pub struct Survey {
    pub locals: Vec<Local>,
    /// For each variable or chain, the local that it points into.
    pub pointers: Table<Value, Pointer>,
    /// Linked lists of the blocks that write each local.
    pub writes: Vec<(Block, u32)>,
    /// Everything that touches a local, in preorder of the dominator tree.
    pub accesses: Vec<Access>,
    /// The chains that make their locals `indexed`.
    pub computed_chains: Vec<Value>,
}

/// A local's variable, chain, load, store or lifetime marker; or with a mark, whichever
/// instruction a `debug_declare` stands before.
#[derive(Clone, Copy)]
pub struct Access {
    pub inst: Value,
    pub mark: Value,
}

impl Access {
    /// The pointer that it makes, uses or describes.
    #[inline]
    pub fn pointer(self, m: &Module) -> Value {
        match m.op(self.inst) {
            _ if self.mark.is_some() => m.resolve(m.arg(self.mark, 1)),
            Op::Variable | Op::Chain => self.inst,
            _ => m.arg(self.inst, 0),
        }
    }
}

impl Survey {
    /// Also turns copies to or from a local into a load and a store.
    pub fn new(m: &mut Module, cfg: &Cfg) -> Self {
        let pointers = Table::new(m.value_bound(), Pointer { local: NONE, links: 0 });
        let mut survey = Self {
            locals: Vec::with_capacity(m.value_bound() / 16 + 8),
            pointers,
            writes: Vec::with_capacity(m.value_bound() / 16 + 16),
            accesses: Vec::with_capacity(m.value_bound() / 2),
            computed_chains: Vec::new(),
        };
        for &global in &m.globals {
            m.args(global).iter().for_each(|&arg| survey.escape(arg));
            if m.mode(global) == Modes::PRIVATE
                && !crate::opt::facts::is_exported(m, m.notes_of(global))
            {
                survey.add(m, global);
            }
        }
        m.pinned.iter().for_each(|&pinned| survey.escape(pinned));
        let privates = survey.locals.len() as u32;
        let mut runs_once: Table<Func, bool> = Table::default();
        m.entry_points.iter().for_each(|entry| runs_once[entry.function] = true);
        for at in 0..m.functions().len() {
            let func = m.functions()[at];
            let shared = if runs_once[func] { 0 } else { privates };
            for &block in cfg.preorder(func) {
                survey.visit_block(m, cfg, block, shared);
            }
        }
        survey
    }

    pub fn add(&mut self, m: &Module, variable: Value) {
        let Some(ty) = m.types.pointee(m.ty(variable)) else { return };
        self.pointers[variable].local = self.locals.len() as u32;
        self.locals.push(Local {
            variable,
            ty,
            escapes: m[variable].flags.contains(Flags::VOLATILE),
            indexed: false,
            has_fixed_parts: false,
            has_chains: false,
            is_split: false,
            expires: false,
            loads: 0,
            stores: 0,
            crosses_blocks: false,
            first_write: NONE,
            home: m[variable].block(),
            overwritten_in: m[variable].block(),
        });
    }

    /// The accesses that are instructions, without the debug marks.
    pub fn instructions(&self) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(|access| access.mark.is_none())
    }

    #[inline]
    pub fn local_of(&self, pointer: Value) -> Option<&Local> {
        self.locals.get(self.pointers[pointer].local as usize)
    }

    #[inline]
    fn local_mut(&mut self, pointer: Value) -> Option<&mut Local> {
        let local = self.pointers[pointer].local;
        self.locals.get_mut(local as usize)
    }

    #[inline]
    fn escape(&mut self, value: Value) {
        if let Some(local) = self.local_mut(value) {
            local.escapes = true;
        }
    }

    /// The first `shared` locals are private variables that outlive this function's run.
    fn visit_block(&mut self, m: &mut Module, cfg: &Cfg, block: Block, shared: u32) {
        let mut next = m[block].first();
        while let Some(inst) = next.some() {
            let data = m[inst];
            let op = data.op;
            next = data.next();
            if data.flags.contains(Flags::MARKED) {
                let declarations = m.marks(inst).filter(|&mark| m.op(mark) == Op::DebugDeclare);
                self.accesses.extend(declarations.map(|mark| Access { inst, mark }));
            }
            match op {
                Op::Load | Op::Store | Op::Chain | Op::LifetimeStart | Op::LifetimeStop => {
                    let args = &m[data.args()];
                    let base = self.pointers[args[0]];
                    if base.local != NONE {
                        self.visit_access(m, cfg, (inst, &data), base, shared);
                    }
                    if op == Op::Store {
                        self.escape(args[1]);
                    }
                }
                Op::Variable => {
                    self.add(m, inst);
                    self.accesses.push(Access { inst, mark: Value::NONE });
                    m.args(inst).iter().for_each(|&arg| self.escape(arg));
                }
                // Most instructions cannot take a pointer.
                Op::Shuffle | Op::Extract => {}
                _ if op.is(Props::FOLDS) && !matches!(op, Op::Select | Op::Bitcast) => {}
                _ => {
                    let is_local_copy = op == Op::CopyMemory
                        && m.args(inst).iter().any(|&arg| self.local_of(arg).is_some());
                    match is_local_copy.then(|| expand_copy(m, inst)).flatten() {
                        Some(load) => next = load,
                        None => m.args(inst).iter().for_each(|&arg| self.escape(arg)),
                    }
                }
            }
        }
        for edge in m.edges(block) {
            m[edge.args].iter().for_each(|&arg| self.escape(arg));
        }
    }

    /// Takes in an instruction that was made after the survey, in its turn among the accesses.
    pub fn add_access(&mut self, m: &Module, cfg: &Cfg, inst: Value) {
        if matches!(m.op(inst), Op::Load | Op::Store | Op::Chain) {
            self.visit_access(m, cfg, (inst, &m[inst]), self.pointers[m.arg(inst, 0)], 0);
        }
    }

    #[inline(always)]
    fn visit_access(
        &mut self,
        m: &Module,
        cfg: &Cfg,
        (inst, data): (Value, &Inst),
        base: Pointer,
        shared: u32,
    ) {
        let block = data.block();
        self.accesses.push(Access { inst, mark: Value::NONE });
        let local = &mut self.locals[base.local as usize];
        local.escapes |= (base.local < shared) | data.flags.contains(Flags::VOLATILE);
        let (op, is_whole) = (data.op, base.links == 0);
        if op == Op::Chain {
            let args = &m[data.args()];
            if is_whole {
                let is_fixed = args.get(1).is_none_or(|&index| m.op(index) == Op::Const);
                local.has_fixed_parts = is_fixed && (local.has_fixed_parts || !local.has_chains);
                local.has_chains = true;
            }
            local.escapes |= base.links == MAX_LINKS;
            let mut ty = if is_whole {
                local.ty
            } else {
                m.types.pointee(m.ty(args[0])).unwrap_or(Type::VOID)
            };
            let mut is_computed = false;
            for &index in &args[1..] {
                if ty.is_vector() {
                    is_computed |=
                        m.as_const(index).is_some_and(|index| index >= ty.lanes().into());
                    break;
                }
                let constant = m.as_const(index);
                is_computed |= constant
                    .zip(m.part_count(ty))
                    .is_none_or(|(index, count)| index >= count.into());
                ty = m.types.part(ty, constant.unwrap_or(0) as u32).unwrap_or(Type::VOID);
            }
            local.indexed |= is_computed;
            if is_computed {
                self.computed_chains.push(inst);
            }
            self.pointers[inst] =
                Pointer { local: base.local, links: (base.links + 1).min(MAX_LINKS) };
            return;
        }
        if !matches!(op, Op::Load | Op::Store) {
            local.expires = true;
            return;
        }
        if local.home != block && !cfg.dominates(local.home, block) {
            local.home = m[local.variable].block();
        }
        if op == Op::Store && is_whole {
            if local.loads + local.stores == 0 {
                local.home = block;
            }
            local.overwritten_in = block;
        }
        local.crosses_blocks |= local.overwritten_in != block;
        if op == Op::Load {
            local.loads += 1;
            return;
        }
        local.stores += 1;
        if self.writes.get(local.first_write as usize).is_none_or(|write| write.0 != block) {
            self.writes.push((block, local.first_write));
            local.first_write = self.writes.len() as u32 - 1;
        }
    }
}

fn expand_copy(m: &mut Module, copy: Value) -> Option<Value> {
    let &[to, from] = m.args(copy) else { return None };
    let ty = m.types.pointee(m.ty(to)).filter(|&ty| m.types.pointee(m.ty(from)) == Some(ty))?;
    let (imm, volatile) = (m[copy].imm, m[copy].flags & Flags::VOLATILE);
    if nirvana_ir::MemoryAccess::from_imm(imm).mask != 0 {
        return None;
    }
    let mut b = m.before(copy);
    let load = b.emit(Op::Load, ty, &[from], imm);
    m[load].flags |= volatile;
    m.morph(copy, Op::Store, &[to, load], imm);
    m[copy].flags = (m[copy].flags - Flags::INHERITED) | volatile | m.access_through(to);
    Some(load)
}

/// The indices from a variable to what a pointer points to.
#[inline]
pub fn path(m: &Module, mut pointer: Value) -> nirvana_ir::Values {
    let mut indices = nirvana_ir::Values::new();
    while m.op(pointer) == Op::Chain {
        m.args(pointer)[1..].iter().rev().for_each(|&index| indices.push(index));
        pointer = m.arg(pointer, 0);
    }
    indices.reverse();
    indices
}
