//! The types of one instruction: the table's classes first, then the operation's own rule.

use super::{Rule, Verifier, require};
use crate::{Class, Inst, Module, Op, Props, Type, TypeKind, Value};

pub(super) struct Signature<'a> {
    pub verifier: &'a Verifier<'a>,
    pub module: &'a Module,
    pub inst: &'a Inst,
    /// Of the operands.
    pub types: &'a [Type],
    pub result: Type,
}

pub fn is_scalar_int(ty: Type) -> bool {
    ty.is_scalar() && ty.is_int()
}

#[inline(always)]
fn in_class(class: Class, ty: Type, first: Type) -> Rule {
    let (is_alike, has_lanes) =
        (ty.is_int() && ty.unsigned() == first.unsigned(), ty.lanes() == first.lanes());
    match class {
        Class::Any => Ok(()),
        Class::Float => require(ty == first && ty.is_float(), "it needs floats of one type"),
        Class::Int => require(is_alike, "it needs integers of one width and number of lanes"),
        Class::Uint => {
            require(is_alike && ty.is_unsigned(), "it needs unsigned integers of one type")
        }
        Class::Same => require(ty == first && ty.is_int(), "it needs integers of one type"),
        Class::Bool => require(ty == first.bools(), "it needs one boolean for each lane"),
        Class::Lane => require(ty == first.lane(), "it needs the type of one lane"),
        Class::AnyInt => require(ty.is_int() && has_lanes, "it needs one integer for each lane"),
        Class::AnyUint => {
            require(ty.is_unsigned() && has_lanes, "it needs one unsigned integer for each lane")
        }
        Class::AnyFloat => require(ty.is_float() && has_lanes, "it needs one float for each lane"),
        Class::ScalarInt => require(is_scalar_int(ty), "it needs a scalar integer"),
        Class::Void => require(ty == Type::VOID, "it has no result"),
    }
}

impl Signature<'_> {
    pub fn args(&self) -> &[Value] {
        &self.module[self.inst.args()]
    }

    pub fn kind(&self, ty: Type) -> &TypeKind {
        self.module.types.kind(ty)
    }

    pub fn is_opaque(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Opaque { .. })
    }

    pub fn gives(&self, ty: Type) -> Rule {
        require(self.result == ty, "the result's type does not follow from the operands")
    }

    #[inline(always)]
    pub fn check(&self) -> Rule {
        let (op, info) = (self.inst.op, self.inst.op.info());
        let (classes, count) = (info.operands(), self.types.len());
        let has_count = count == classes.len() || (info.variadic && count > classes.len());
        require(has_count, "it has the wrong number of operands")?;
        // The commonest operations have no classes worth checking.
        match op {
            Op::Load => return self.load(),
            Op::Store => return self.store(),
            Op::Chain => return self.chain(1),
            Op::Extract => return self.gives(self.part(self.types[0])?),
            _ => {}
        }
        let first = self.types.first().copied().unwrap_or(Type::VOID);
        let mut operands = classes.iter().zip(self.types);
        operands.try_for_each(|(&class, &ty)| self.class(class, ty, first))?;
        self.class(info.result, self.result, first)?;
        self.own_rule(op)
    }

    #[inline(always)]
    fn class(&self, class: Class, ty: Type, first: Type) -> Rule {
        in_class(class, ty, first).or_else(|cause| match class {
            // Front ends mix signedness in the operations on specialization constants.
            Class::Uint if self.inst.block().is_none() => in_class(Class::Int, ty, first),
            Class::AnyUint if self.inst.block().is_none() => in_class(Class::AnyInt, ty, first),
            _ => Err(cause),
        })
    }

    #[inline(always)]
    fn own_rule(&self, op: Op) -> Rule {
        use Op::*;
        let (types, result) = (self.types, self.result);
        match op {
            Alias | Param | DebugDeclare | DebugValue => Err("it is not an instruction of its own"),
            Const | SpecConst => require(
                result.is_scalar() && self.inst.imm.unbounded_shr(result.bits()) == 0,
                "it must be a scalar that fits its type",
            ),
            Null => {
                require(!result.is_numeric() && result != Type::VOID, "it must not be a number")
            }
            ConstSampler => {
                require(*self.kind(result) == TypeKind::Sampler, "it must be a sampler")
            }
            Undef | Literal | Text | String | TypeRef | FuncRef | Generic | GenericExit => Ok(()),
            BranchIf | DemoteIf | TerminateIf => {
                require(types[0] == Type::BOOL, "the condition must be one boolean")
            }
            Switch => self.switch(),
            Return => {
                let wanted = self.module[self.verifier.func].result;
                let fits = if wanted == Type::VOID {
                    types.is_empty()
                } else {
                    types.len() == 1 && self.fits(types[0], wanted)
                };
                require(fits, "it must give what the function returns")
            }
            Call => self.call(),
            Construct | ConstComposite => self.construct(),
            Copy | CopyLogical | Insert | Shuffle | ExtractDynamic | InsertDynamic | Select
            | Bitcast => self.movement(op),
            U2U | S2S | F2F => {
                require(result.bits() != types[0].bits(), "it must change the width")
            }
            UMulWide | SMulWide => {
                require(result.bits() == 2 * types[0].bits(), "it must double the width")
            }
            QuantizeF16 => require(result.bits() == 32, "it needs 32-bit floats"),
            Scale | Dot | Any | All => require(types[0].is_vector(), "it needs a vector"),
            Cross => require(matches!(result.lanes(), 3 | 4), "it needs three lanes, or four"),
            Refract => {
                require(types[2].is_scalar() && types[2].is_float(), "the ratio must be one float")
            }
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended | Modf | Frexp => self.pair(op),
            IsHelper | TexelsResident => self.gives(Type::BOOL),
            _ if op.is(Props::ATOMIC) => self.atomic(),
            _ if (Variable..=PtrDiff).contains(&op) => self.memory(op),
            _ if (MatrixScale..=Inverse).contains(&op) => self.matrices(op),
            _ if (PackSnorm4x8..=UnpackDouble2x32).contains(&op) => self.packing(op),
            _ if (InterpolateAtCentroid..=InterpolateAtOffset).contains(&op) => {
                self.interpolation()
            }
            _ if (SampledImage..=QueryLod).contains(&op) => self.image(op),
            _ if (Elect..=GroupXor).contains(&op) => self.subgroup(op),
            _ => Ok(()),
        }
    }

    fn switch(&self) -> Rule {
        require(is_scalar_int(self.types[0]), "the selector must be one integer")?;
        let cases = self.module.cases(self.inst.block());
        let fits = cases.iter().all(|case| case.value.unbounded_shr(self.types[0].bits()) == 0);
        require(fits, "a case does not fit the selector's type")?;
        super::switches::distinct_values(cases)
    }

    fn call(&self) -> Rule {
        let (module, callee) = (self.module, self.inst.callee());
        require(self.verifier.is_listed(callee), "the function is not in the module")?;
        let params = module.params(module[callee].entry);
        require(params.len() == self.types.len(), "it needs one argument for each parameter")?;
        let fits =
            params.iter().zip(self.types).all(|(&param, &ty)| self.fits(ty, module.ty(param)));
        require(fits, "an argument differs in type from its parameter")?;
        require(self.result == module[callee].result, "the function returns another type")
    }

    fn subgroup(&self, op: Op) -> Rule {
        use Op::*;
        let x = self.types.get(1).copied().unwrap_or(Type::VOID);
        let is_mask = |ty: Type| ty.is_int() && ty.lanes() == 4;
        let (is_taken, is_given) = match op {
            Elect => (true, self.result == Type::BOOL),
            VoteAll | VoteAny => (x == Type::BOOL, self.result == Type::BOOL),
            VoteEqual => (x.is_numeric(), self.result == Type::BOOL),
            Ballot => (x == Type::BOOL, is_mask(self.result)),
            InverseBallot | BallotBit => (is_mask(x), self.result == Type::BOOL),
            BallotCount | BallotLsb | BallotMsb => (is_mask(x), is_scalar_int(self.result)),
            _ => {
                let class = op.info().combines.map(|combine| combine.info().result);
                (
                    x.is_numeric() && class.is_none_or(|class| in_class(class, x, x).is_ok()),
                    self.result == x,
                )
            }
        };
        require(is_taken, "it cannot take an operand of that type")?;
        require(is_given, "the result's type does not follow from the operands")?;
        require(
            self.types.iter().skip(2).all(|ty| ty.is_int()),
            "its last operand must be an integer",
        )
    }
}
