//! `; eval: @f(arguments) == result`.

use anyhow::{Context, Result, bail, ensure};
use nirvana_ir::text::{describe_constant, parse_constant};
use nirvana_ir::{Func, Module, Note, Op, Type, Value};

/// The scalars of a value, each `None` if it is undefined.
type Scalars = Vec<Option<u64>>;

pub struct Eval {
    /// In the module as it was written. Steps may renumber it, so it is found again by name.
    pub func: Func,
    name: String,
    args: Vec<u64>,
    expected: Scalars,
    /// The type of each scalar of the result.
    lanes: Vec<Type>,
}

fn flatten(module: &mut Module, value: Value, scalars: &mut Vec<(Type, Option<u64>)>) {
    let (op, ty) = (module.op(value), module.ty(value));
    let Some(count) = module.part_count(ty) else {
        return scalars.push((ty, module.as_const(value)));
    };
    for index in 0..count {
        let part = match (op, module.types.part(ty, index).unwrap_or(ty)) {
            (Op::ConstComposite, _) => module.args(value).get(index as usize).copied(),
            (Op::Null, part) => Some(module.zero(part)),
            (_, part) => Some(module.undef(part)),
        };
        part.into_iter().for_each(|part| flatten(module, part, scalars));
    }
}

fn constant(module: &mut Module, text: &str, ty: Type) -> Result<(Vec<Type>, Scalars)> {
    let (value, mut scalars) = (parse_constant(module, text, ty)?, Vec::new());
    flatten(module, value, &mut scalars);
    Ok(scalars.into_iter().unzip())
}

fn function(module: &Module, name: &str) -> Result<Func> {
    let is_named =
        |&func: &Func| module.name(module[func].notes, Note::WHOLE).as_deref() == name.get(1..);
    module.functions().iter().copied().find(is_named).with_context(|| format!("there is no {name}"))
}

impl Eval {
    pub fn parse(module: &Module, text: &str) -> Result<Self> {
        let shape = "expected `@function(arguments) == result`";
        let (call, result) = text.split_once("==").context(shape)?;
        let (name, _) = call.split_once('(').context(shape)?;
        let func = function(module, name)?;

        let mut scratch = module.clone();
        let params: Vec<Type> =
            module.params(module[func].entry).iter().map(|&param| module.ty(param)).collect();
        let tuple = scratch.add_struct(&params, Default::default());
        let args: Scalars = constant(&mut scratch, &call[name.len()..], tuple)?.1;
        ensure!(
            args.len() == constant(&mut scratch, "null", tuple)?.1.len(),
            "an argument is missing"
        );
        let args = args.into_iter().collect::<Option<_>>().context("an argument is undefined")?;
        let (lanes, expected) = constant(&mut scratch, result, module[func].result)?;
        Ok(Self { func, name: name.into(), args, expected, lanes })
    }

    /// An expected `undef` matches anything.
    pub fn check(&self, module: &Module) -> Result<()> {
        let found = nirvana_interp::call(module, function(module, &self.name)?, &self.args)?;
        let agrees = |(expected, found): (&Option<u64>, _)| expected.is_none() || expected == found;
        if found.len() == self.expected.len() && self.expected.iter().zip(&found).all(agrees) {
            return Ok(());
        }
        let mut scratch = Module::default();
        let shown = found.iter().zip(&self.lanes).map(|(bits, &ty)| {
            let value = bits.map(|bits| scratch.constant(ty, bits));
            value.map_or("poison".into(), |value| describe_constant(&scratch, value))
        });
        bail!("it gives {}", shown.collect::<Vec<_>>().join(", "))
    }
}
