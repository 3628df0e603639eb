//! Makes programs as a front end does: locals in memory, small functions, and no clean-up.
//!
//! Each kind of expression and statement is a form: a function that builds one, or declines. Every
//! form guards its own operands, so no program has undefined behaviour or a race.

mod booleans;
mod branches;
mod composites;
mod floats;
mod functions;
mod images;
mod integers;
mod interface;
mod invocations;
mod loops;
mod places;
mod pointers;
mod statements;
mod values;

use crate::Features;
use functions::Callee;
use interface::Interface;
use nirvana_ir::{Block, Builder, Flags, Func, Module, Op, Table, Type, Value};
use places::Root;

/// The same seed and features always give the same module. Without a stage among the features,
/// it is a compute shader.
pub fn generate(seed: u64, features: Features) -> Module {
    generate_with(seed, features, &[])
}

/// As [`generate`], with 64-bit integers, on which these operations are common even if SPIR-V
/// cannot encode them.
pub fn generate_with(seed: u64, features: Features, wide_operations: &[Op]) -> Module {
    let mut generator = Generator::new(seed, features);
    if !wide_operations.is_empty() {
        generator.features |= Features::INT64;
        generator.wide_operations = wide_operations.to_vec();
    }
    generator.declare();
    generator.functions();
    generator.module
}

/// A weight, and a way to make a value of a type.
type Form<T = Value> = (u32, fn(&mut Generator, Type) -> Option<T>);

/// Where a break and a continue lead, where they are allowed.
#[derive(Clone, Copy, Default)]
struct Exits {
    break_to: Block,
    continue_to: Block,
    /// Whether the function or the invocation may end here.
    may_leave: bool,
    may_kill: bool,
}

struct Generator {
    module: Module,
    rng: fastrand::Rng,
    /// One stage, and what this program uses.
    features: Features,
    /// The few types that this program likes, so that its values meet often.
    palette: Vec<Type>,
    wide_operations: Vec<Op>,
    interface: Interface,
    callees: Vec<Callee>,

    func: Func,
    /// Absent after a statement that control does not get past.
    block: Block,
    reached: Table<Block, bool>,
    /// The variables and values that are in scope.
    roots: Vec<Root>,
    values: Vec<Value>,
    exits: Exits,
    /// Whether every invocation gets here together.
    is_uniform: bool,
    /// Whether some invocations may have returned, or been killed, by now.
    has_left: bool,
    has_killed: bool,

    depth: u32,
    max_depth: u32,
    nesting: u32,
    /// How many more statements the function may have.
    budget: u32,
    /// How often this point can run in one call, and the statements run in one call so far.
    trips: u32,
    cost: u32,
}

impl Generator {
    fn new(seed: u64, allowed: Features) -> Self {
        use Features as F;
        let mut rng = fastrand::Rng::with_seed(seed);
        let stages =
            [F::COMPUTE, F::COMPUTE, F::COMPUTE, F::FRAGMENT, F::FRAGMENT, F::VERTEX, F::KERNEL];
        let stage = rng.choice(
            stages.into_iter().filter(|&stage| allowed.contains(stage)).collect::<Vec<_>>(),
        );
        let rare =
            F::INT8 | F::INT16 | F::INT64 | F::FLOAT16 | F::FLOAT64 | F::IMAGES | F::POINTERS;
        let odds = |feature| {
            if rare.contains(feature) {
                1
            } else if feature == F::ROUNDING {
                4
            } else {
                3
            }
        };
        let others = allowed - stages.into_iter().collect();
        let mut features: F =
            others.iter().filter(|&feature| rng.u32(..4) < odds(feature)).collect();
        features |= stage.unwrap_or(F::COMPUTE);
        for (needs, dependents) in [
            (F::FRAGMENT, F::DISCARDS | F::DERIVATIVES),
            (F::COMPUTE, F::SUBGROUPS),
            (F::COMPUTE | F::KERNEL, F::SHARED),
            (F::KERNEL, F::GOTOS),
            (F::COMPUTE | F::FRAGMENT | F::VERTEX, F::PRIVATE_GLOBALS | F::IMAGES),
            (F::FLOATS, F::FLOAT16 | F::FLOAT64 | F::DERIVATIVES),
            (F::STORAGE, F::ATOMICS),
        ] {
            if !features.intersects(needs) {
                features -= dependents;
            }
        }
        Self {
            module: Module::default(),
            max_depth: rng.u32(2..=4),
            rng,
            features,
            palette: Vec::new(),
            wide_operations: Vec::new(),
            interface: Interface::default(),
            callees: Vec::new(),
            func: Func::NONE,
            block: Block::NONE,
            reached: Table::default(),
            roots: Vec::new(),
            values: Vec::new(),
            exits: Exits::default(),
            is_uniform: true,
            has_left: false,
            has_killed: false,
            depth: 0,
            nesting: 0,
            budget: 0,
            trips: 1,
            cost: 0,
        }
    }

    fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// For `?`: declines unless the program has all these features.
    fn needs(&self, features: Features) -> Option<()> {
        provided(self.has(features))
    }

    fn is_kernel(&self) -> bool {
        self.has(Features::KERNEL)
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// Tries forms by weight until one does not decline.
    fn choose<T>(&mut self, forms: &[&[Form<T>]], ty: Type) -> T {
        let all = || forms.iter().copied().flatten();
        let total: u32 = all().map(|form| form.0).sum();
        loop {
            let (drawn, mut sum) = (self.rng.u32(..total), 0);
            let form = all().find(|form| {
                sum += form.0;
                sum > drawn
            });
            if let Some(made) = form.and_then(|form| form.1(self, ty)) {
                return made;
            }
        }
    }

    fn build(&mut self) -> Builder<'_> {
        self.module.append_to(self.block)
    }

    fn ty(&self, value: Value) -> Type {
        self.module.ty(value)
    }

    /// An operation whose operands decide its type.
    fn apply(&mut self, op: Op, args: &[Value]) -> Value {
        let is_exact = self.ty(args[0]).is_float() && !self.is_kernel() && self.one_in(24);
        let mut builder = self.build();
        builder.flags.set(Flags::EXACT, is_exact && matches!(op, Op::FAdd | Op::FSub | Op::FMul));
        builder.apply(op, args)
    }

    /// An integer operation whose second operand is a constant.
    fn with(&mut self, op: Op, x: Value, bits: u64) -> Value {
        let constant = self.module.constant(self.ty(x), bits);
        self.apply(op, &[x, constant])
    }

    /// Builds something whose variables and values end with it.
    fn scoped<T>(&mut self, is_uniform: bool, inner: impl FnOnce(&mut Self) -> T) -> T {
        let (roots, values, was_uniform) = (self.roots.len(), self.values.len(), self.is_uniform);
        self.is_uniform &= is_uniform;
        self.nesting += 1;
        let made = inner(self);
        self.nesting -= 1;
        self.roots.truncate(roots);
        self.values.truncate(values);
        self.is_uniform = was_uniform && !self.has_left;
        made
    }
}

fn provided(condition: bool) -> Option<()> {
    condition.then_some(())
}
