//! Checks that a module is well formed, which is all that passes assume of it.
//!
//! It accepts whatever the SPIR-V validator does, bar recursion. It leaves capabilities, layouts,
//! the rules of logical pointers and those of an environment to that validator.

mod declarations;
mod graph;
mod images;
mod memory;
mod quick;
mod signature;
mod switches;
mod values;

use crate::analysis::Cfg;
use crate::text::{describe, describe_type};
use crate::{Block, Func, Handle, Module, Note, Op, Props, Type, Value};
use signature::Signature;

/// A broken rule, and where.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct VerifyError {
    /// The instruction at fault, or `Value::NONE`.
    pub value: Value,
    /// The instruction in the text form, and the cause.
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// Allows what HLSL front ends write before legalisation: a pointer of another storage class
    /// than is declared, and a struct or array in place of another of the same shape.
    pub relaxed: bool,
}

/// How deep structured constructs may nest. SPIR-V's own limit is 1,023.
pub const MAX_NESTING: u32 = 16_384;

pub fn verify(module: &Module) -> Result<(), VerifyError> {
    verify_with(module, Rules::default())
}

pub fn verify_with(module: &Module, rules: Rules) -> Result<(), VerifyError> {
    let mut verifier = Verifier {
        module,
        rules,
        known: vec![Known { ty: Type::NONE, until: 0 }; module.value_bound()],
        point: 0,
        operands: Vec::with_capacity(16),
        listed: vec![false; module.function_bound()],
        calls: Vec::new(),
        func: Func::NONE,
    };
    verifier.run().map_err(|fault| *fault)
}

type Checked<T = ()> = Result<T, Box<VerifyError>>;
/// The cause, if a rule is broken.
type Rule<T = ()> = Result<T, &'static str>;

#[inline]
fn require(holds: bool, cause: &'static str) -> Rule {
    if holds { Ok(()) } else { Err(cause) }
}

/// A value that has been checked. Blocks are visited in preorder of the dominator tree, so it can
/// be used until the walk leaves its block's subtree.
#[derive(Clone, Copy)]
struct Known {
    ty: Type,
    until: u32,
}

const EVERYWHERE: u32 = u32::MAX;

struct Verifier<'m> {
    module: &'m Module,
    rules: Rules,
    known: Vec<Known>,
    /// How many blocks have been visited.
    point: u32,
    operands: Vec<Type>,
    listed: Vec<bool>,
    /// Each call with the function that makes it.
    calls: Vec<(Func, Value)>,
    func: Func,
}

#[cold]
fn fault(module: &Module, value: Value, cause: &str) -> Box<VerifyError> {
    let message = if value.is_some() {
        format!("`{}`: {cause}", describe(module, value))
    } else {
        cause.into()
    };
    Box::new(VerifyError { value, message })
}

#[cold]
fn function_fault(module: &Module, func: Func, cause: &str) -> Box<VerifyError> {
    let name = module.name(module[func].notes, Note::WHOLE);
    let name = name.map_or_else(|| func.0.to_string(), |name| format!("{name:?}"));
    fault(module, Value::NONE, &format!("function {name}: {cause}"))
}

impl Verifier<'_> {
    fn run(&mut self) -> Checked {
        let module = self.module;
        module.functions().iter().for_each(|func| self.listed[func.index()] = true);
        self.types()?;
        self.globals()?;
        self.entry_points()?;
        let cfg = graph::check(module)?;
        let sizes = subtree_sizes(module, &cfg);
        for &func in module.functions() {
            self.func = func;
            self.function_head(func)?;
            for &block in cfg.preorder(func) {
                self.block(block, self.point + sizes[block.index()])?;
                self.point += 1;
            }
        }
        graph::check_calls(module, &self.calls)
    }

    fn block(&mut self, block: Block, until: u32) -> Checked {
        let module = self.module;
        for &param in module.params(block) {
            let inst = &module[param];
            if inst.op != Op::Param || inst.block() != block || inst.ty == Type::VOID {
                return Err(fault(module, param, "it cannot be a parameter of its block"));
            }
            self.known[param.index()] = Known { ty: inst.ty, until };
        }
        let (mut next, last) = (module[block].first(), module[block].last());
        while let Some(value) = next.some() {
            let inst = &module[value];
            if inst.block() != block
                || (inst.op.is(Props::TERMINATOR | Props::CONSTANT) && value != last)
            {
                return Err(fault(module, value, "it cannot stand in the middle of a block"));
            }
            if self.is_plainly_sound(inst) {
                debug_assert!(self.instruction(value).is_ok());
            } else {
                self.instruction(value)?;
            }
            self.known[value.index()] = Known { ty: inst.ty, until };
            next = inst.next();
        }
        for edge in module.edges(block) {
            let (args, params) = (&module[edge.args], module.params(edge.target));
            if args.len() != params.len() {
                return Err(fault(module, last, "an edge needs one argument for each parameter"));
            }
            for (&arg, &param) in args.iter().zip(params) {
                let (given, wanted) = (self.operand(last, arg)?, module.ty(param));
                if given != wanted {
                    let [given, wanted] = [given, wanted].map(|ty| describe_type(module, ty));
                    return Err(fault(
                        module,
                        last,
                        &format!("it passes {given} for a parameter of type {wanted}"),
                    ));
                }
            }
        }
        Ok(())
    }

    /// The type of an operand, if it can be used here.
    #[inline(always)]
    fn operand(&mut self, user: Value, arg: Value) -> Checked<Type> {
        match self.known.get(arg.index()) {
            Some(known) if known.until > self.point => Ok(known.ty),
            _ => self.first_use(user, arg),
        }
    }

    #[inline(never)]
    fn instruction(&mut self, value: Value) -> Checked {
        let (module, inst) = (self.module, &self.module[value]);
        let args = &module[inst.args()];
        self.operands.clear();
        for &arg in args {
            let ty = self.operand(value, arg)?;
            self.operands.push(ty);
        }
        if inst.op == Op::Call {
            self.calls.push((self.func, value));
        }
        self.signature(value, &self.operands)
    }

    #[inline(always)]
    fn signature(&self, value: Value, types: &[Type]) -> Checked {
        let inst = &self.module[value];
        let signature =
            Signature { verifier: self, module: self.module, inst, types, result: inst.ty };
        signature.check().map_err(|cause| self.type_fault(value, types, cause))
    }

    #[cold]
    fn type_fault(&self, value: Value, types: &[Type], cause: &str) -> Box<VerifyError> {
        let name = |&ty: &Type| describe_type(self.module, ty);
        let operands: Vec<String> = types.iter().take(8).map(name).collect();
        let (operands, result) = (operands.join(", "), name(&self.module.ty(value)));
        fault(self.module, value, &format!("{cause}; the types are ({operands}) -> {result}"))
    }
}

fn subtree_sizes(module: &Module, cfg: &Cfg) -> Vec<u32> {
    let mut sizes = vec![1; module.block_bound()];
    for &block in cfg.blocks().iter().rev() {
        if let Some(parent) = cfg.idom(block).some() {
            sizes[parent.index()] += sizes[block.index()];
        }
    }
    sizes
}
