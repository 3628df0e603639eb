//! A pass of one's own, run before `-O`: `exp(x)` becomes `exp2(x * log2(e))`.

use nirvana::ir::analysis::Keeps;
use nirvana::ir::{Module, Op};
use nirvana::passes::{Context, Error};
use nirvana::{Optimizer, Options, Pass, Step};

fn exp_to_exp2(module: &mut Module, _: &mut Context) -> Result<bool, Error> {
    Ok(module.rewrite(|b, inst| {
        if b.op(inst) != Op::Exp {
            return None;
        }
        let x = b.arg(inst, 0);
        let factor = b.float_like(x, std::f64::consts::LOG2_E);
        let scaled = b.apply(Op::FMul, &[x, factor]);
        Some(b.apply(Op::Exp2, &[scaled]))
    }))
}

fn main() -> Result<(), nirvana::Error> {
    let pass = Pass {
        name: "exp-to-exp2",
        summary: "Spell exp in terms of exp2",
        keeps: Keeps::CONTROL_FLOW,
        run: exp_to_exp2,
    };
    let mut options = Options::speed();
    options.steps.insert(0, Step::Pass(pass));

    let mut module = nirvana::load(include_bytes!("../shaders/lit.frag.spv"))?;
    Optimizer::new(options).transform(&mut module)?;
    print!("{}", nirvana::ir::text::print(&module));
    Ok(())
}
