//! Runs a function before and after lowering, on edge values and random ones.

use nirvana_interp::{Interpreter, Options as RunOptions};
use nirvana_ir::text::{describe_type, parse, print};
use nirvana_ir::{Class, Module, Number, Op, Scalar, Type, verify};
use nirvana_passes::{Context, Options, Output, Target, lower};

pub const VULKAN: &str = "nirvana 1\ncapabilities Shader, Int8, Int16, Int64, Float16, Float64\n";
pub const KERNEL: &str = "nirvana 1\nmemory_model Physical64 OpenCL\n\
    capabilities Kernel, Addresses, Int8, Int16, Int64, Float16, Float64\n";

pub fn module(text: &str) -> Module {
    let module = parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    verify(&module).unwrap_or_else(|error| panic!("{error}\n{text}"));
    module
}

pub fn target(keys: &str) -> Target {
    Target::from_toml(&format!("version = 1\n{keys}")).unwrap()
}

pub fn checked(module: Module) -> Module {
    verify(&module).unwrap_or_else(|error| panic!("{error}\n{}", print(&module)));
    module
}

pub fn lowered(module: &Module, target: &Target) -> Module {
    let options = Options { target: target.clone(), output: Output::Ir, ..Options::default() };
    let mut module = module.clone();
    lower::for_target(&mut module, &mut Context::new(options)).unwrap();
    checked(module)
}

pub fn encodable(module: &Module) -> Module {
    let mut module = module.clone();
    lower::for_spirv(&mut module, &mut Context::default()).unwrap();
    checked(module)
}

pub fn instructions(module: &Module) -> Vec<nirvana_ir::Value> {
    module.cfg().blocks().iter().flat_map(|&block| module.insts(block)).collect()
}

pub fn name(ty: Type) -> String {
    describe_type(&Module::default(), ty)
}

/// A function of one instruction. An operand is a type, or a constant such as `u32(7)`.
pub fn function(header: &str, op: &str, operands: &[String], result: &str, notes: &str) -> Module {
    let (mut params, mut args) = (Vec::new(), Vec::new());
    for (at, operand) in operands.iter().enumerate() {
        if operand.ends_with(')') {
            args.push(operand.clone());
        } else {
            params.push(format!("%x{at}: {operand}"));
            args.push(format!("%x{at}"));
        }
    }
    let (params, args) = (params.join(", "), args.join(", "));
    let (declared, result) = match result.starts_with("struct") {
        true => (format!("type $Result = {result}\n"), "$Result"),
        false => (String::new(), result),
    };
    module(&format!(
        "{header}{declared}fn @f({params}) -> {result} {{\n\
         %result: {result} = {op} {args} {notes}\nreturn %result\n}}"
    ))
}

/// The types of an operation's operands and result, given the first operand's.
pub fn signature(op: Op, first: Type) -> (Vec<String>, String) {
    let of = |class| match class {
        Class::Uint => name(first.unsigned()),
        Class::Bool => name(first.bools()),
        Class::Lane => name(first.lane()),
        Class::ScalarInt => name(Type::U32),
        Class::AnyInt if first.is_float() => name(Type::U32.with_lanes(first.lanes())),
        _ => name(first),
    };
    let result = match op {
        Op::UMulWide | Op::SMulWide => name(first.with_bits(2 * first.bits())),
        Op::Frexp => format!("struct {{ {}, {} }}", name(first), of(Class::AnyInt)),
        _ if op.info().result == Class::Any => {
            format!("struct {{ {0}, {0} }}", of(op.info().operands()[0]))
        }
        _ => of(op.info().result),
    };
    (op.info().operands().iter().map(|&class| of(class)).collect(), result)
}

fn scalars(module: &Module, ty: Type) -> Vec<Type> {
    let parts =
        (0..module.part_count(ty).unwrap_or(0)).map(|at| module.types.part(ty, at).unwrap());
    if ty.is_scalar() { vec![ty] } else { parts.flat_map(|part| scalars(module, part)).collect() }
}

/// The types of a function's flattened arguments and result.
fn lanes(module: &Module) -> [Vec<Type>; 2] {
    let function = &module[module.functions()[0]];
    let params = module.params(function.entry).iter();
    [
        params.flat_map(|&param| scalars(module, module.ty(param))).collect(),
        scalars(module, function.result),
    ]
}

/// Numbers as a module holds them once their types are gone.
fn represent(numbers: &[u64], old: &[Type], new: &[Type]) -> Vec<u64> {
    let mut out = Vec::new();
    for (&bits, &ty) in numbers.iter().zip(old) {
        let number = Scalar::new(bits, ty.bits());
        match ty {
            _ if new[out.len()] == ty => out.push(bits),
            Type::F16 => out.push(number.float_to_float(32).bits()),
            _ if ty.bits() == 64 => out.extend([bits & 0xffff_ffff, bits >> 32]),
            _ if ty.is_signed() => out.push(number.sext(32).bits()),
            _ => out.push(bits),
        }
    }
    out
}

pub fn edges(ty: Type) -> Vec<u64> {
    if ty.is_float() {
        let special = [
            0.0,
            0.5,
            1.0,
            1.5,
            2.5,
            6e-8,
            65504.0,
            65520.0,
            1e-40,
            1e-310,
            f64::INFINITY,
            f64::NAN,
        ];
        let powers = [7, 8, 31, 32, 63, 64].map(|power| 2f64.powi(power));
        let numbers = special.into_iter().chain(powers).map(|x| Scalar::from_f64(x, ty.bits()));
        return numbers.flat_map(|x| [x, x.fneg()]).map(Scalar::bits).collect();
    }
    let powers = [0, 2, 3, 4, 5, 6, 7, 15, 16, 24, 31, 32, 33, 48, 63].map(|power| 1u64 << power);
    let near = powers.into_iter().flat_map(|x| [x - 1, x, x + 1, x.wrapping_neg()]);
    let mut edges: Vec<u64> = near.map(|bits| Scalar::new(bits, ty.bits()).bits()).collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// Bits of every length, with long runs of ones and zeros, where carries and ties hide.
pub fn random(rng: &mut fastrand::Rng, ty: Type) -> u64 {
    let run = |rng: &mut fastrand::Rng| u64::MAX >> rng.u32(..64);
    let bits = match rng.u32(..6) {
        _ if ty.is_float() && rng.bool() => {
            let size = (rng.f64() - 0.5) * 2f64.powi(rng.i32(-26..66));
            Scalar::from_f64(size, ty.bits()).bits()
        }
        0 => rng.u64(..u64::from(ty.bits()) + 1),
        1 => rng.u64(..) & run(rng),
        2 => !(rng.u64(..) & run(rng)),
        3 => run(rng) ^ run(rng) ^ run(rng) ^ (rng.u64(..) & run(rng) & run(rng)),
        _ => rng.u64(..),
    };
    Scalar::new(bits, ty.bits()).bits()
}

pub fn case_count() -> usize {
    std::env::var("LOWER_CASES")
        .map_or(200, |count| count.parse().expect("LOWER_CASES is a number"))
}

#[derive(Clone, Copy)]
pub enum Check {
    /// Equal bits, or both NaN, on all pairs of edge values and on `case_count` random inputs.
    Thorough,
    /// The same on a few random inputs.
    Brief,
    /// Floats within this relative error, on moderate inputs whose results are finite.
    Within(f64),
}

fn agree(ty: Type, expected: u64, found: u64, check: Check) -> bool {
    if expected == found || !ty.is_float() {
        return expected == found;
    }
    let [x, y] = [expected, found].map(|bits| Scalar::new(bits, ty.bits()).to_f64());
    match check {
        Check::Within(error) => !x.is_finite() || (x - y).abs() <= error * x.abs().max(1.0),
        _ => x.is_nan() && y.is_nan(),
    }
}

/// Wherever the first function of `before` is defined, that of `after` must be, and agree.
pub fn compare(before: &Module, after: &Module, check: Check) {
    let ([params, results], [new_params, new_results]) = (lanes(before), lanes(after));
    let lenient = RunOptions { lenient: true, ..RunOptions::default() };
    let mut old = Interpreter::new(before, &lenient).unwrap();
    let mut new = Interpreter::new(after, &RunOptions::default()).unwrap();
    let (mut rng, mut defined) = (fastrand::Rng::with_seed(5), 0);
    let edges: Vec<Vec<u64>> = params.iter().map(|&ty| edges(ty)).collect();
    let (pairs, randoms) = match check {
        Check::Thorough => (edges.iter().rev().take(2).map(Vec::len).product(), case_count()),
        _ => (0, 200),
    };
    for case in 0..pairs + randoms {
        let mut rest = case;
        let mut pick = |(&ty, edges): (&Type, &Vec<u64>)| match check {
            Check::Within(_) if ty.is_float() => {
                Scalar::from_f64((rng.f64() - 0.5) * [2.0, 12.0][case % 2], ty.bits()).bits()
            }
            _ if case < pairs && rest > 0 => {
                let edge = edges[rest % edges.len()];
                rest /= edges.len();
                edge
            }
            _ if case < pairs && rng.bool() => edges[0],
            _ if rng.u32(..8) == 0 => edges[rng.usize(..edges.len())],
            _ => random(&mut rng, ty),
        };
        let mut args: Vec<u64> = params.iter().zip(&edges).rev().map(&mut pick).collect();
        args.reverse();
        // Shifts and bit fields are defined only for small counts.
        for (arg, &ty) in
            args.iter_mut().zip(&params).skip(1).filter(|_| case >= pairs && case % 3 == 0)
        {
            *arg = if ty.is_int() { rng.u64(..=u64::from(params[0].bits())) } else { *arg };
        }
        let expected =
            old.call(before.functions()[0], &args).unwrap().iter().map(|lane| lane.get());
        let Some(expected) = expected.collect::<Option<Vec<u64>>>() else { continue };
        let expected = represent(&expected, &results, &new_results);
        let found = new.call(after.functions()[0], &represent(&args, &params, &new_params));
        let same = |(at, lane): (usize, &nirvana_interp::Lane)| {
            lane.get().is_some_and(|bits| agree(new_results[at], expected[at], bits, check))
        };
        assert!(
            found.as_ref().is_ok_and(|found| found.iter().enumerate().all(same)),
            "{args:x?} gave {:x?}, not {expected:x?}\n{}\n{}",
            found.map(|lanes| lanes.iter().map(|lane| lane.get()).collect::<Vec<_>>()),
            print(before),
            print(after),
        );
        defined += 1;
    }
    assert!(defined > 0, "no input was in range\n{}", print(before));
}
