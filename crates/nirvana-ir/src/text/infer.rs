//! The types and flags that the text leaves out.
//!
//! Stored text depends on these rules, so changing an answer takes a new format version.

use crate::{Class, Flags, Func, Module, Op, Props, Type, TypeKind, Value};

/// A result's type, which the module need not hold yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inferred {
    Type(Type),
    Pointer { class: u32, pointee: Type },
}

/// What is known of an instruction. A type that is not known is `Type::NONE`.
pub struct Known<'a> {
    pub module: &'a Module,
    pub func: Func,
    pub op: Op,
    pub imm: u64,
    pub operands: &'a [Type],
}

fn follows_first(class: Class) -> bool {
    matches!(class, Class::Int | Class::Uint | Class::Same | Class::Float | Class::Bool)
}

impl Known<'_> {
    fn operand(&self, index: usize) -> Option<Type> {
        self.operands.get(index)?.some()
    }

    fn pointee(&self) -> Option<Type> {
        self.module.types.pointee(self.operand(0)?)
    }

    /// The type of a bare constant, from the named operands, the constants to its left, and the
    /// result's type if that is written.
    pub fn constant_type(&self, index: usize, result: Option<Type>) -> Option<Type> {
        let (module, info) = (self.module, self.op.info());
        let types = &module.types;
        match (self.op, info.operands().get(index).copied().unwrap_or(Class::Any)) {
            (_, class) if follows_first(class) => {
                let mut peers = info.operands().iter().enumerate();
                let peer =
                    peers.find_map(|(at, &of)| self.operand(at).filter(|_| follows_first(of)));
                peer.or(result.filter(|_| follows_first(info.result) && info.result != Class::Bool))
            }
            (_, Class::Lane) => Some(self.operand(0)?.lane()),
            (Op::Ldexp, _) => Some(Type::I32.with_lanes(self.operand(0)?.lanes())),
            (_, Class::AnyInt) => self.operand(0),
            (Op::Select, _) if index > 0 => self.operand(1).or(self.operand(2)).or(result),
            (Op::Shuffle, _) => self.operand(0).or(self.operand(1)),
            (Op::Insert | Op::InsertDynamic | Op::Copy, _) if index == 0 => result,
            (Op::Insert | Op::InsertDynamic, _) if index == 1 => {
                types.part(self.operand(0)?, self.imm as u32)
            }
            (Op::Construct | Op::ConstComposite, _) => match result {
                Some(whole) => types.part(whole, index as u32),
                None => {
                    (0..Type::MAX_LANES as usize).find_map(|at| self.operand(at)).map(Type::lane)
                }
            },
            (Op::Variable, _) => types.pointee(result?),
            (Op::Store, _) if index == 1 => self.pointee(),
            (_, Class::Any) if self.op.is(Props::ATOMIC) && index > 0 => self.pointee(),
            (Op::Call, _) => {
                let params = module.params(module[Func(self.imm as u32)].entry);
                params.get(index).map(|&param| module.ty(param))
            }
            (Op::Return, _) => Some(module[self.func.some()?].result),
            _ => None,
        }
    }

    /// The type of a result that is written without one. `picks` counts a shuffle's lanes.
    pub fn result(&self, args: &[Value], picks: u32) -> Option<Inferred> {
        let types = &self.module.types;
        let numeric = |index| self.operand(index).filter(|ty: &Type| ty.is_numeric());
        let ty = match self.op {
            Op::Chain | Op::PtrChain => {
                let indices = args.get(1 + usize::from(self.op == Op::PtrChain)..)?;
                let part = |ty, &at| types.part(ty, self.module.as_const(at).unwrap_or(0) as u32);
                let pointee = indices.iter().try_fold(self.pointee()?, part)?;
                let class = types.storage_class(self.operand(0)?)?;
                return Some(Inferred::Pointer { class, pointee });
            }
            Op::Generic | Op::String | Op::Text | Op::Literal => Type::VOID,
            Op::Call => self.module[Func(self.imm as u32)].result,
            Op::Copy | Op::Insert | Op::InsertDynamic | Op::BitCount => self.operand(0)?,
            Op::MatrixScale | Op::Inverse => self.operand(0)?,
            Op::Select => self.operand(1)?,
            Op::Extract | Op::ExtractDynamic => types.part(self.operand(0)?, self.imm as u32)?,
            Op::MatrixTimesVector => types.part(self.operand(0)?, 0)?,
            Op::Shuffle => numeric(0).filter(|_| (1..=16).contains(&picks))?.with_lanes(picks),
            Op::Construct => {
                let lanes: u32 = self.operands.iter().map(|ty| ty.lanes()).sum();
                numeric(0).filter(|_| (2..=Type::MAX_LANES).contains(&lanes))?.with_lanes(lanes)
            }
            Op::Image => match *types.kind(self.operand(0)?) {
                TypeKind::SampledImage { image } => image,
                _ => return None,
            },
            Op::Load => self.pointee()?,
            Op::ArrayLength | Op::BallotCount | Op::BallotLsb | Op::BallotMsb => Type::U32,
            Op::Ballot => Type::U32.with_lanes(4),
            Op::IsHelper | Op::PtrEq | Op::PtrNe | Op::TexelsResident | Op::Elect => Type::BOOL,
            Op::VoteAll | Op::VoteAny | Op::VoteEqual => Type::BOOL,
            Op::InverseBallot | Op::BallotBit => Type::BOOL,
            Op::Broadcast | Op::BroadcastFirst | Op::QuadBroadcast | Op::QuadSwap => numeric(1)?,
            Op::LaneShuffle | Op::LaneXor | Op::LaneUp | Op::LaneDown => numeric(1)?,
            op => match op.info().result {
                Class::Void => Type::VOID,
                Class::Bool => numeric(0)?.bools(),
                Class::Lane => numeric(0)?.lane(),
                class if follows_first(class) => numeric(0)?,
                _ if op.is(Props::ATOMIC) => self.pointee()?,
                _ if op.info().combines.is_some() => numeric(1)?,
                _ => return None,
            },
        };
        Some(Inferred::Type(ty))
    }
}

/// The access flags of an address or an access that is written with none.
pub fn inherited_access(module: &Module, op: Op, args: &[Value]) -> Flags {
    let inherits = op.is(Props::ADDRESS | Props::READS | Props::WRITES) && !op.is(Props::OPAQUE);
    args.first().filter(|_| inherits).map_or(Flags::empty(), |&first| module.access_through(first))
}
