//! Turns arithmetic on 64-bit pointers into arithmetic on integers, which the target's lowerings
//! then split where the chip lacks them.

use nirvana_ir::{Builder, Module, Op, Type, Value};

pub fn to_integers(m: &mut Module) {
    m.rewrite(|b, inst| {
        let op = b.op(inst);
        match op {
            Op::PtrChain if b.args(inst).len() == 2 && b.ty(b.arg(inst, 1)).bits() == 64 => {
                let ([base, offset], ty) = (b.first_args(inst), b.ty(inst));
                let address = address_of(b, base);
                let sum = b.apply_as(Op::IAdd, Type::U64, &[address, offset]);
                Some(b.apply_as(Op::IntToPtr, ty, &[sum]))
            }
            Op::PtrEq | Op::PtrNe => {
                let addresses = b.first_args::<2>(inst).map(|pointer| address_of(b, pointer));
                Some(b.apply_as(
                    if op == Op::PtrEq { Op::IEq } else { Op::INe },
                    Type::BOOL,
                    &addresses,
                ))
            }
            _ => None,
        }
    });
}

fn address_of(b: &mut Builder, mut pointer: Value) -> Value {
    while b.op(pointer) == Op::Bitcast && !b.ty(b.arg(pointer, 0)).is_numeric() {
        pointer = b.arg(pointer, 0);
    }
    if b.op(pointer) == Op::IntToPtr && b.ty(b.arg(pointer, 0)) == Type::U64 {
        return b.arg(pointer, 0);
    }
    b.apply_as(Op::PtrToInt, Type::U64, &[pointer])
}
