//! The part of `OpenCL.std` that is outside the opcode table.

use super::convert::{integer, narrow_float, next_float, rounding, saturate};
use crate::{Interpreter, Lane, Result};
use nirvana_ir::spv::opencl as cl;
use nirvana_ir::{Number, Op, Rounding, Scalar, Type, Value};
use std::f64::consts::PI;

/// An instruction that is another name for an operation of the table.
fn synonym(number: u32) -> Option<Op> {
    Some(match number {
        cl::half_cos => Op::Cos,
        cl::half_divide => Op::FDiv,
        cl::half_exp => Op::Exp,
        cl::half_exp2 => Op::Exp2,
        cl::half_exp10 => Op::Exp10,
        cl::half_log => Op::Log,
        cl::half_log2 => Op::Log2,
        cl::half_log10 => Op::Log10,
        cl::half_recip => Op::NativeRecip,
        cl::half_rsqrt => Op::Rsqrt,
        cl::half_sin => Op::Sin,
        cl::half_sqrt => Op::Sqrt,
        cl::half_tan => Op::Tan,
        cl::fmod => Op::FRem,
        cl::popcount => Op::BitCount,
        cl::bitselect => Op::BitSelect,
        _ => return None,
    })
}

/// An instruction that is a function of one or two real numbers.
fn real_function(number: u32) -> Option<fn(f64, f64) -> f64> {
    Some(match number {
        cl::acospi => |x, _| libm::acos(x) / PI,
        cl::asinpi => |x, _| libm::asin(x) / PI,
        cl::atanpi => |x, _| libm::atan(x) / PI,
        cl::atan2pi => |y, x| libm::atan2(y, x) / PI,
        cl::sinpi => |x, _| sinpi(x),
        cl::cospi => |x, _| cospi(x),
        cl::tanpi => |x, _| sinpi(x) / cospi(x),
        cl::powr | cl::half_powr => |x, y| libm::exp(y * libm::log(x)),
        cl::pown => libm::pow,
        cl::rootn => |x, n| match (n % 2.0 != 0.0, n == 0.0) {
            (true, _) => libm::pow(x.abs(), 1.0 / n).copysign(x),
            (_, false) if x >= 0.0 => libm::pow(x, 1.0 / n),
            _ => f64::NAN,
        },
        cl::logb => |x, _| match x.is_finite() && x != 0.0 {
            true => libm::ilogb(x).into(),
            false => libm::log2(x.abs()),
        },
        cl::maxmag => |x, y| by_magnitude(x, y, [x, y, x.max(y)]),
        cl::minmag => |x, y| by_magnitude(x, y, [y, x, x.min(y)]),
        _ => return None,
    })
}

fn by_magnitude(x: f64, y: f64, [greater, less, tie]: [f64; 3]) -> f64 {
    match x.abs().partial_cmp(&y.abs()) {
        Some(std::cmp::Ordering::Greater) => greater,
        Some(std::cmp::Ordering::Less) => less,
        _ => tie,
    }
}

fn sinpi(x: f64) -> f64 {
    if x.fract() == 0.0 { 0f64.copysign(x) } else { libm::sin(x % 2.0 * PI) }
}

fn cospi(x: f64) -> f64 {
    if x.fract().abs() == 0.5 { 0.0 } else { libm::cos(x % 2.0 * PI) }
}

/// An instruction that is some other function of each lane, whose result has a width.
fn lane_function(number: u32) -> Option<fn(&[Scalar], u32) -> Scalar> {
    Some(match number {
        cl::u_abs => |x, _| x[0],
        cl::s_mul24 | cl::u_mul24 => |x, _| x[0] * x[1],
        cl::s_mad24 | cl::u_mad24 => |x, _| x[0] * x[1] + x[2],
        cl::s_mad_hi => |x, _| x[0].smul_high(x[1]) + x[2],
        cl::u_mad_hi => |x, _| x[0].umul_high(x[1]) + x[2],
        cl::s_mad_sat => |x, width| mad_sat(x, true, width),
        cl::u_mad_sat => |x, width| mad_sat(x, false, width),
        cl::s_upsample | cl::u_upsample => {
            |x, width| Scalar::new(x[0].bits() << (width / 2) | x[1].bits(), width)
        }
        cl::ilogb => |x, width| Scalar::new(ilogb(x[0].to_f64()) as u64, width),
        cl::nan => |_, width| Scalar::from_f64(f64::NAN, width),
        cl::nextafter => |x, _| match x[0].to_f64().partial_cmp(&x[1].to_f64()) {
            None => x[0].float(f64::NAN),
            Some(order) if order.is_eq() => x[1],
            Some(order) => next_float(x[0], order.is_lt()),
        },
        _ => return None,
    })
}

fn ilogb(x: f64) -> i32 {
    if x.is_nan() { i32::MAX } else { libm::ilogb(x) }
}

fn mad_sat(x: &[Scalar], signed: bool, width: u32) -> Scalar {
    let [x, y, z] = [0, 1, 2].map(|at| integer(x[at], signed));
    saturate(x.saturating_mul(y).saturating_add(z), signed, width)
}

type Meaning = fn(&[Scalar]) -> Scalar;

/// The result of an instruction, and what it stores through its last operand.
fn two_results(number: u32) -> Option<[Meaning; 2]> {
    fn word(value: i32) -> Scalar {
        Scalar::new(value as u64, 32)
    }
    Some(match number {
        cl::sincos => [|x| x[0].real("sin", libm::sin), |x| x[0].real("cos", libm::cos)],
        cl::fract => [fract, |x| x[0].round(Rounding::Down)],
        cl::lgamma_r => {
            [|x| x[0].real("lgamma", libm::lgamma), |x| word(libm::lgamma_r(x[0].to_f64()).1)]
        }
        cl::remquo => [
            |x| x[0].real2(x[1], "remainder", libm::remainder),
            |x| word(libm::remquo(x[0].to_f64(), x[1].to_f64()).1 % 128),
        ],
        _ => return None,
    })
}

fn fract(x: &[Scalar]) -> Scalar {
    let (x, below_one) = (x[0], next_float(x[0].float(1.0), false));
    let finite = x.fsub(x.round(Rounding::Down)).fmin(below_one);
    x.is_nan()
        .select(x, (x.is_infinite() | x.fabs().is_zero()).select(x.int(0).copysign(x), finite))
}

impl Interpreter<'_> {
    /// Puts an instruction's result in the scratch lanes. Returns whether it is known.
    pub(super) fn opencl(&mut self, number: u32, inst: Value, seat: usize) -> Result<bool> {
        let (args, ty) = (self.module.args(inst), self.module.ty(inst));
        let width = self.width(ty);
        if let Some(op) = synonym(number) {
            self.map_lanes(args, seat, |x| op.eval(x, width).map_or(x[0], |outcome| outcome.value));
        } else if let Some(function) = real_function(number) {
            let counts = self.module.ty(args[args.len() - 1]).is_int();
            self.map_lanes(args, seat, |x| {
                let last = x[x.len() - 1];
                let second = if counts { last.signed() as f64 } else { last.to_f64() };
                Scalar::from_f64(function(x[0].to_f64(), second), width)
            });
        } else if let Some(function) = lane_function(number) {
            self.map_lanes(args, seat, |x| function(x, width));
        } else if let Some(meanings) = two_results(number) {
            meanings
                .iter()
                .for_each(|meaning| self.map_lanes(&args[..args.len() - 1], seat, meaning));
            self.store_second_result(inst, seat)?;
        } else {
            return self.opencl_on_vectors(number, inst, seat);
        }
        Ok(true)
    }

    fn opencl_on_vectors(&mut self, number: u32, inst: Value, seat: usize) -> Result<bool> {
        let (args, ty) = (self.module.args(inst), self.module.ty(inst));
        match number {
            cl::prefetch => {}
            cl::fast_distance => self.across_lanes(Op::Distance, args, ty, seat),
            cl::fast_length => self.across_lanes(Op::Length, args, ty, seat),
            cl::fast_normalize => self.across_lanes(Op::Normalize, args, ty, seat),
            cl::modf => self.through_pointer(Op::Modf, inst, seat)?,
            cl::frexp => self.through_pointer(Op::Frexp, inst, seat)?,
            cl::select => {
                for lane in 0..ty.lanes() as usize {
                    let [no, yes, test] = [0, 1, 2].map(|at| self.read(args[at], seat)[lane]);
                    let number = test.number(ty.bits());
                    let holds = if ty.is_vector() { number.sign_bit() } else { number }.is_true();
                    self.scratch.push(if holds { yes } else { no }.tainted(test.poison()));
                }
            }
            cl::shuffle | cl::shuffle2 => {
                let (sources, mask) = args.split_at(args.len() - 1);
                sources.iter().for_each(|&source| self.append(source, seat));
                let count = self.scratch.len();
                for at in self.span(mask[0], seat) {
                    let pick = self.lanes[at];
                    self.scratch
                        .push(self.scratch[pick.bits as usize % count].tainted(pick.poison()));
                }
                self.scratch.drain(..count);
            }
            cl::vloadn | cl::vload_half | cl::vload_halfn | cl::vloada_halfn => {
                let (pointer, stored) =
                    self.vector_place(args, ty, number == cl::vloada_halfn, seat);
                self.load(pointer, stored, inst, seat)?;
                self.convert_scratch(stored, ty, Rounding::Even);
            }
            cl::vstoren..=cl::vstorea_halfn_r => {
                let aligned = matches!(number, cl::vstorea_halfn | cl::vstorea_halfn_r);
                let given = self.module.ty(args[0]);
                let (pointer, stored) = self.vector_place(&args[1..], given, aligned, seat);
                let mode = args.get(3).map(|&mode| rounding(self.module[mode].imm as u32));
                self.fetch(args[0], seat);
                self.convert_scratch(given, stored, mode.unwrap_or(Rounding::Even));
                self.store(pointer, stored, seat)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The address and stored type of a vector, from an offset in vectors and a pointer to lanes.
    fn vector_place(&self, args: &[Value], ty: Type, aligned: bool, seat: usize) -> (Lane, Type) {
        let (offset, lane) = (self.scalar(args[0], seat), self.pointee(args[1]));
        let lanes = if aligned { ty.lanes().next_power_of_two() } else { ty.lanes() };
        let bytes = self.index(args[0], seat) * i128::from(lanes * lane.bits() / 8);
        let pointer = self.moved(self.scalar(args[1], seat), bytes).tainted(offset.poison());
        (pointer, if lane.is_scalar() { lane.with_lanes(ty.lanes()) } else { ty })
    }

    fn convert_scratch(&mut self, from: Type, to: Type, rounding: Rounding) {
        for lane in self.scratch.iter_mut().filter(|_| from.bits() != to.bits()) {
            let converted = narrow_float(lane.number(from.bits()), to.bits(), rounding);
            *lane = Lane::from(converted).tainted(lane.poison());
        }
    }
}
