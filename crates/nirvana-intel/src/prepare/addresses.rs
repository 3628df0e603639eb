//! Turns arithmetic on 64-bit pointers into arithmetic on integers, which the target's lowerings
//! then split where the chip lacks them.

use nirvana_ir::spv::{addressing_model, storage_class};
use nirvana_ir::{Builder, Module, Op, Type, Value};

/// Whether a pointer in memory, or as a number, has 32 bits.
pub fn is_narrow(m: &Module) -> bool {
    m.header.addressing == addressing_model::Physical32
}

/// Divides the bytes between two pointers by those of one step, which the layout then finds.
pub fn expand_differences(m: &mut Module) {
    m.rewrite(|b, inst| {
        if b.op(inst) != Op::PtrDiff {
            return None;
        }
        let ([x, y], ty) = (b.first_args(inst), b.ty(inst));
        let (pointer, one) = (b.ty(y), b.const_u32(1));
        let next = b.emit(Op::PtrChain, pointer, &[y, one], 0);
        let number = if ty.bits() == 64 { Type::U64 } else { Type::U32 };
        let [x, y, next] = [x, y, next].map(|it| b.apply_as(Op::PtrToInt, number, &[it]));
        let (bytes, step) = (b.isub(x, y), b.isub(next, y));
        let steps = b.apply(Op::SDiv, &[bytes, step]);
        Some(b.resize(steps, ty, true))
    });
}

pub fn to_integers(m: &mut Module) {
    let number = if is_narrow(m) { Type::U32 } else { Type::U64 };
    let far_constants = m.header.is_kernel() && !is_narrow(m);
    m.rewrite(|b, inst| match b.op(inst) {
        Op::PtrChain if b.args(inst).len() == 2 => {
            let ([base, offset], ty) = (b.first_args(inst), b.ty(inst));
            // The layout gives these an offset of 32 bits, which may lead backward.
            let is_constant = b.types.storage_class(ty) == Some(storage_class::UniformConstant);
            if b.ty(offset).bits() < 64 && !(is_constant && far_constants) {
                return None;
            }
            let (address, offset) = (address_of(b, base, number), b.resize(offset, number, true));
            let sum = b.apply_as(Op::IAdd, number, &[address, offset]);
            Some(b.apply_as(Op::IntToPtr, ty, &[sum]))
        }
        op @ (Op::PtrEq | Op::PtrNe) => {
            let addresses = b.first_args::<2>(inst).map(|pointer| address_of(b, pointer, number));
            Some(b.apply_as(
                if op == Op::PtrEq { Op::IEq } else { Op::INe },
                Type::BOOL,
                &addresses,
            ))
        }
        _ => None,
    });
}

fn address_of(b: &mut Builder, mut pointer: Value, number: Type) -> Value {
    while b.op(pointer) == Op::Bitcast && !b.ty(b.arg(pointer, 0)).is_numeric() {
        pointer = b.arg(pointer, 0);
    }
    if b.op(pointer) == Op::IntToPtr && b.ty(b.arg(pointer, 0)) == number {
        return b.arg(pointer, 0);
    }
    b.apply_as(Op::PtrToInt, number, &[pointer])
}
