//! Tests through the real matcher, on straight-line functions that are evaluated by the table.

mod every_rule;
mod facts;

use super::{Algebra, constants, fold};
use crate::{Context, Options, Stats};
use nirvana_ir::spv::{capability, memory_model};
use nirvana_ir::*;

/// A module with one block, whose parameters are added as they are needed.
struct Program {
    module: Module,
    block: Block,
}

/// The lanes of a value; poison has none.
type Lanes = Vec<Option<Scalar>>;

impl Program {
    fn new(is_kernel: bool) -> Self {
        let mut module = Module::default();
        module.header.capabilities = vec![capability::Int8, capability::Int16, capability::Float16];
        if is_kernel {
            module.header.memory_model = memory_model::OpenCL;
        }
        let function = module.add_function(Type::VOID, &[]);
        Self { block: module[function].entry, module }
    }

    fn input(&mut self, ty: Type) -> Value {
        self.module.add_param(self.block, ty)
    }

    fn builder(&mut self) -> Builder<'_> {
        self.module.append_to(self.block)
    }

    fn finish(&mut self, result: Value) {
        let function = self.module.functions()[0];
        self.module[function].result = self.module.ty(result);
        self.builder().ret(Some(result));
    }

    fn result(&self) -> Value {
        self.module.arg(self.module[self.block].last(), 0)
    }

    /// Removes what is unused, and counts the uses of the rest.
    fn sweep(&mut self) -> Table<Value, u32> {
        let mut uses = Table::new(0, 0);
        for inst in self.module.insts(self.block).collect::<Vec<_>>().into_iter().rev() {
            if uses[inst] == 0 && self.module.op(inst) != Op::Return {
                self.module.remove(inst);
            } else {
                self.module.args(inst).iter().for_each(|&arg| uses[arg] += 1);
            }
        }
        uses
    }

    fn len(&self) -> usize {
        self.module.insts(self.block).count()
    }

    /// Applies the rules until none fires, and gives the names of those that did.
    fn simplify(&mut self, options: &Options) -> Stats {
        let mut cx = Context::new(options.clone());
        cx.stats = Some(Stats::default());
        for _ in 0..20 {
            let (uses, mut algebra) = (self.sweep(), Algebra::new(&self.module, &cx));
            let changed = self.module.rewrite(|b, inst| {
                let applies = b.op(inst).is(Props::FOLDS | Props::DERIVATIVE);
                applies.then(|| algebra.apply(b, inst, &uses, &mut cx))?
            });
            if !changed {
                return cx.stats.unwrap();
            }
        }
        panic!("the rules do not come to rest: {:?}", cx.stats);
    }

    /// Every value, or nothing after undefined behaviour. Each derivative is the same multiple of
    /// its operand, unless that is constant.
    fn run(&self, inputs: &[Lanes]) -> Option<Table<Value, Lanes>> {
        let (module, mut values) = (&self.module, Table::new(0, Lanes::new()));
        for (&param, lanes) in module.params(self.block).iter().zip(inputs) {
            values[param] = lanes.clone();
        }
        for inst in module.insts(self.block) {
            for &arg in module.args(inst).iter().filter(|&&arg| module.op(arg).is(Props::CONSTANT))
            {
                let lane = |at| Some(constants::lane(module, arg, at));
                values[arg] = (0..module.ty(arg).lanes()).map(lane).collect();
            }
            let args: Vec<_> = module.args(inst).iter().map(|&arg| &values[arg]).collect();
            values[inst] = execute(module, inst, &args)?;
        }
        Some(values)
    }
}

fn execute(module: &Module, inst: Value, args: &[&Lanes]) -> Option<Lanes> {
    let (op, ty) = (module.op(inst), module.ty(inst));
    if matches!(op, Op::Construct | Op::Return) {
        return Some(args.iter().copied().flatten().copied().collect());
    }
    if let Some(meaning) = op.eval_lanes() {
        let defined = |lanes: &&Lanes| lanes.iter().copied().collect::<Option<Vec<_>>>();
        let Some(args) = args.iter().map(defined).collect::<Option<Vec<_>>>() else {
            return Some(vec![None; ty.lanes() as usize]);
        };
        let (shape, mut out) = (Shape { bits: ty.bits(), rows: ty.lanes() as usize }, vec![]);
        meaning(&args.iter().map(Vec::as_slice).collect::<Vec<_>>(), shape, &mut out);
        return Some(out.into_iter().map(Some).collect());
    }
    let lane = |at: usize| {
        let inputs: Lanes = args.iter().map(|lanes| *lanes.get(at).unwrap_or(&lanes[0])).collect();
        if op == Op::Select {
            return Some(inputs[0].and_then(|yes| inputs[if yes.is_true() { 1 } else { 2 }]));
        }
        let Some(inputs) = inputs.into_iter().collect::<Option<Vec<_>>>() else {
            return (!op.is(Props::PARTIAL)).then_some(None);
        };
        let Some(outcome) = op.eval(&inputs, ty.bits()) else {
            let (x, is_constant) = (inputs[0], module.op(module.arg(inst, 0)).is(Props::CONSTANT));
            let slope = if is_constant { x.fsub(x) } else { x };
            return Some(Some(if op.name().starts_with("fwidth") {
                slope.fadd(slope).fabs()
            } else {
                slope
            }));
        };
        let holds = |condition: Option<Scalar>| condition.is_some_and(Scalar::is_true);
        (!holds(outcome.undefined)).then(|| (!holds(outcome.poison)).then_some(outcome.value))
    };
    (0..ty.lanes() as usize).map(lane).collect()
}
