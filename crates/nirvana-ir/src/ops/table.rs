//! The opcode table: each operation's types, encoding, properties and meaning.
//!
//! An entry reads `Variant name(operand: class, ...) -> class { ... }`; [`Class`] explains the
//! classes. A result written `class(to)` names its width in bits for the expressions:
//!
//! - `eval` gives one lane of the result from one lane of each operand;
//! - `lanes` names a function from all lanes of the operands to all lanes of the result;
//! - `undefined_if` is when running the operation is undefined behaviour;
//! - `poison_if` is when only its result is unusable.

use super::number::{Number, Rounding};
use super::{Class, Immediate, Info, Outcome, Props, Shape, vector};
use crate::{Builder, Type, Value};
use nirvana_grammar::{glsl, op, opencl};
use std::f64::consts::PI;

const NONE: Props = Props::empty();
const LANES: Props = Props::PER_COMPONENT;
const SYMMETRIC: Props = LANES.union(Props::COMMUTATIVE);
const MONOID: Props = SYMMETRIC.union(Props::ASSOCIATIVE);
const CHOICE: Props = MONOID.union(Props::SELECTION);
const DERIVATIVE: Props = LANES.union(Props::DERIVATIVE);
const TEXTURE: Props = Props::DESCRIPTOR;
const IMPLICIT_LOD: Props = TEXTURE.union(Props::DERIVATIVE);
const TEXEL: Props = TEXTURE.union(Props::READS);
const STORE: Props = Props::WRITES.union(Props::EFFECTS);
const ATOMIC: Props = STORE.union(Props::READS).union(Props::ATOMIC).union(Props::DIVERGENT);
const FENCE: Props = Props::EFFECTS.union(Props::FENCE).union(Props::CONVERGENT);
const GROUP: Props = Props::CONVERGENT.union(Props::DIVERGENT);
const ANYTHING: Props = FENCE.union(STORE).union(Props::READS).union(GROUP).union(Props::OPAQUE);
const END: Props = Props::TERMINATOR.union(Props::EFFECTS);
const LEAF: Props = Props::CONSTANT;

ops! {
    // Values that stand in no block.

    /// A replaced value; the immediate is its replacement.
    Alias alias() -> any { props: NONE }
    /// A scalar constant; the immediate is its bits, zero-extended.
    Const constant() -> any { props: LEAF }
    /// A constant vector, matrix, array or struct, with one operand for each part.
    ConstComposite const_composite(..) -> any { props: LEAF }
    /// The zero of a type that is not a scalar or vector.
    Null null() -> any { props: LEAF }
    /// Any value at all, chosen anew by each use.
    Undef undef() -> any { props: LEAF }
    /// An OpenCL inline sampler; see [`InlineSampler`](crate::InlineSampler).
    ConstSampler const_sampler() -> any { props: LEAF }
    /// A scalar specialization constant; the immediate is its default.
    SpecConst spec_const() -> any { props: NONE }
    /// A literal word among the operands of a generic instruction.
    Literal literal() -> any { props: LEAF }
    /// A literal string among the operands of a generic instruction.
    Text text() -> any { props: LEAF }
    /// A string with an id of its own, as debug information uses.
    String string() -> any { props: LEAF }
    /// A type among the operands of a generic instruction.
    TypeRef type_ref() -> any { props: LEAF }
    /// A function among the operands of a generic instruction.
    FuncRef func_ref() -> any { props: LEAF }
    /// A parameter of a block or function; the immediate is its position.
    Param param() -> any { props: NONE }
    /// A debug mark: from here on, the source variable lives behind the pointer.
    DebugDeclare debug_declare(variable: any, pointer: any, expression: any, ..) -> void { props: NONE }
    /// A debug mark: from here on, the source variable has this value.
    DebugValue debug_value(variable: any, value: any, expression: any, ..) -> void { props: NONE }

    /// An instruction that no pass looks into; see [`Generic`](crate::Generic).
    Generic generic(..) -> any { props: ANYTHING }

    // Control flow. The successors are the block's edges.

    /// Follows the only edge.
    Branch branch() -> void { props: END }
    /// Follows the first edge if the condition holds, else the second.
    BranchIf branch_if(condition: any) -> void { props: END }
    /// Follows the edge of the matching case, else the first.
    Switch switch(selector: any) -> void { props: END }
    /// Returns its operand, if it has one.
    Return return(..) -> void { props: END }
    /// Is never reached.
    Unreachable unreachable() -> void { spirv: Unreachable, props: END }
    /// Ends the invocation and discards its fragment.
    Kill kill() -> void { spirv: Kill, props: END.union(Props::KILLS) }
    /// As `kill`, and certain not to continue as a helper.
    Terminate terminate() -> void { spirv: TerminateInvocation, props: END.union(Props::KILLS) }
    /// A terminator that no pass looks into, and that never comes back.
    GenericExit generic_exit(..) -> void { props: END.union(ANYTHING).union(Props::KILLS) }
    /// Calls the function that the immediate names.
    Call call(..) -> any { props: ANYTHING }
    /// Turns the invocation into a helper.
    Demote demote() -> void { spirv: DemoteToHelperInvocation, props: FENCE.union(Props::DEMOTES) }
    /// A `demote` under a condition.
    DemoteIf demote_if(condition: any) -> void { props: FENCE.union(Props::DEMOTES) }
    /// A `terminate` under a condition.
    TerminateIf terminate_if(condition: any) -> void { props: FENCE.union(Props::KILLS) }
    /// Whether the invocation is a helper at this moment.
    IsHelper is_helper() -> any { spirv: IsHelperInvocationEXT, props: GROUP }

    // Composites.

    /// The operand itself.
    Copy copy(x: any) -> any { spirv: CopyObject, props: NONE }
    /// The operand, as a type of the same shape with other decorations.
    CopyLogical copy_logical(x: any) -> any { spirv: CopyLogical, props: NONE }
    /// A composite of its parts. A vector's parts may be shorter vectors.
    Construct construct(..) -> any { spirv: CompositeConstruct, props: NONE }
    /// The part that the immediate numbers.
    Extract extract(whole: any) -> any { props: NONE }
    /// The composite with the part that the immediate numbers replaced.
    Insert insert(whole: any, part: any) -> any { props: NONE }
    /// Up to eight lanes of two vectors; see [`Swizzle`](crate::Swizzle).
    Shuffle shuffle(x: any, y: any) -> any { props: NONE }
    /// The lane at a computed index, or poison if there is none.
    ExtractDynamic extract_dynamic(vector: any, index: scalar_int) -> any { spirv: VectorExtractDynamic, props: NONE }
    /// The vector with the lane at a computed index replaced, or poison if there is none.
    InsertDynamic insert_dynamic(vector: any, lane: any, index: scalar_int) -> any { spirv: VectorInsertDynamic, props: NONE }
    /// Chooses by a condition, which is one boolean or one for each lane.
    Select select(condition: any, x: any, y: any) -> any {
        spirv: Select, props: LANES.union(Props::SELECTION), eval: condition.select(x, y)
    }
    /// The same bits as another type. Lower lanes hold lower bits.
    Bitcast bitcast(x: any) -> any { spirv: Bitcast, props: NONE, lanes: vector::bitcast }

    // Memory.

    /// A pointer to new storage, with an optional initial value. The immediate is its mode.
    Variable variable(..) -> any { props: NONE }
    /// A pointer to a part of what the base points to, with one index for each level.
    Chain chain(base: any, ..) -> any { props: Props::ADDRESS }
    /// As `chain`, after moving the base by a number of whole elements.
    PtrChain ptr_chain(base: any, element: scalar_int, ..) -> any { props: Props::ADDRESS }
    /// The value behind a pointer.
    Load load(pointer: any, ..) -> any { spirv: Load, props: Props::READS, imm: MemoryAccess }
    /// Writes a value behind a pointer.
    Store store(pointer: any, value: any, ..) -> void { spirv: Store, props: STORE, imm: MemoryAccess }
    /// Copies one object.
    CopyMemory copy_memory(to: any, from: any, ..) -> void { spirv: CopyMemory, props: STORE.union(Props::READS), imm: MemoryAccess }
    /// Copies a number of bytes.
    CopyBytes copy_bytes(to: any, from: any, size: scalar_int, ..) -> void { spirv: CopyMemorySized, props: STORE.union(Props::READS), imm: MemoryAccess }
    /// The length of the runtime array that ends a block, whose index is the immediate.
    ArrayLength array_length(block: any) -> any { spirv: ArrayLength, props: Props::DESCRIPTOR, imm: Word }
    /// From here the object may be used; the immediate is its size, or 0.
    LifetimeStart lifetime_start(pointer: any) -> void { spirv: LifetimeStart, props: STORE.union(Props::LIFETIME), imm: Word }
    /// From here the object is dead.
    LifetimeStop lifetime_stop(pointer: any) -> void { spirv: LifetimeStop, props: STORE.union(Props::LIFETIME), imm: Word }
    /// A pointer's address.
    PtrToInt ptr_to_int(pointer: any) -> any { spirv: ConvertPtrToU, props: NONE }
    /// The pointer with an address.
    IntToPtr int_to_ptr(address: scalar_int) -> any { spirv: ConvertUToPtr, props: NONE }
    /// The same pointer in the generic storage class.
    ToGeneric to_generic(pointer: any) -> any { spirv: PtrCastToGeneric, props: NONE }
    /// A generic pointer in the storage class that it points into.
    FromGeneric from_generic(pointer: any) -> any { spirv: GenericCastToPtr, props: NONE }
    /// Whether two pointers are equal.
    PtrEq ptr_eq(x: any, y: any) -> any { spirv: PtrEqual, props: Props::COMMUTATIVE }
    /// Whether two pointers differ.
    PtrNe ptr_ne(x: any, y: any) -> any { spirv: PtrNotEqual, props: Props::COMMUTATIVE }
    /// The number of elements from the second pointer to the first.
    PtrDiff ptr_diff(x: any, y: any) -> any { spirv: PtrDiff, props: NONE }
    /// Waits for the other invocations of a scope, and orders memory.
    ControlBarrier control_barrier(execution: scalar_int, memory: scalar_int, semantics: scalar_int) -> void { spirv: ControlBarrier, props: FENCE }
    /// Orders memory.
    MemoryBarrier memory_barrier(memory: scalar_int, semantics: scalar_int) -> void { spirv: MemoryBarrier, props: FENCE }
    /// Emits the outputs as a vertex, and leaves them undefined.
    EmitVertex emit_vertex() -> void { spirv: EmitVertex, props: FENCE }
    /// Ends a geometry shader's primitive.
    EndPrimitive end_primitive() -> void { spirv: EndPrimitive, props: FENCE }

    // Atomics. Each gives the old value.

    AtomicLoad atomic_load(pointer: any, scope: scalar_int, semantics: scalar_int) -> any { spirv: AtomicLoad, props: ATOMIC }
    AtomicStore atomic_store(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> void { spirv: AtomicStore, props: ATOMIC }
    AtomicExchange atomic_exchange(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicExchange, props: ATOMIC }
    AtomicCompareExchange atomic_compare_exchange(pointer: any, scope: scalar_int, equal: scalar_int, unequal: scalar_int, value: any, comparator: any) -> any { spirv: AtomicCompareExchange, props: ATOMIC }
    AtomicIncrement atomic_increment(pointer: any, scope: scalar_int, semantics: scalar_int) -> any { spirv: AtomicIIncrement, props: ATOMIC }
    AtomicDecrement atomic_decrement(pointer: any, scope: scalar_int, semantics: scalar_int) -> any { spirv: AtomicIDecrement, props: ATOMIC }
    AtomicIAdd atomic_iadd(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicIAdd, props: ATOMIC, combines: IAdd }
    AtomicISub atomic_isub(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicISub, props: ATOMIC, combines: ISub }
    AtomicSMin atomic_smin(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicSMin, props: ATOMIC, combines: SMin }
    AtomicUMin atomic_umin(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicUMin, props: ATOMIC, combines: UMin }
    AtomicSMax atomic_smax(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicSMax, props: ATOMIC, combines: SMax }
    AtomicUMax atomic_umax(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicUMax, props: ATOMIC, combines: UMax }
    AtomicAnd atomic_and(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicAnd, props: ATOMIC, combines: IAnd }
    AtomicOr atomic_or(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicOr, props: ATOMIC, combines: IOr }
    AtomicXor atomic_xor(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicXor, props: ATOMIC, combines: IXor }
    AtomicFAdd atomic_fadd(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicFAddEXT, props: ATOMIC, combines: FAdd }
    AtomicFMin atomic_fmin(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicFMinEXT, props: ATOMIC, combines: NMin }
    AtomicFMax atomic_fmax(pointer: any, scope: scalar_int, semantics: scalar_int, value: any) -> any { spirv: AtomicFMaxEXT, props: ATOMIC, combines: NMax }

    // Integers. They wrap, and the operation decides the signedness, not the type.

    IAdd iadd(x: int, y: int) -> int { spirv: IAdd, props: MONOID, eval: x + y }
    ISub isub(x: int, y: int) -> int { spirv: ISub, props: LANES, eval: x - y }
    IMul imul(x: int, y: int) -> int { spirv: IMul, props: MONOID, eval: x * y }
    INeg ineg(x: int) -> int { spirv: SNegate, props: LANES, eval: -x }
    /// Unsigned quotient.
    UDiv udiv(x: uint, y: uint) -> uint { spirv: UDiv, props: LANES, undefined_if: y.is_zero(), eval: x.udiv(y) }
    /// Unsigned remainder.
    UMod umod(x: uint, y: uint) -> uint { spirv: UMod, props: LANES, undefined_if: y.is_zero(), eval: x.urem(y) }
    /// Signed quotient, rounded toward zero.
    SDiv sdiv(x: int, y: int) -> int { spirv: SDiv, props: LANES, undefined_if: x.sdiv_fails(y), eval: x.sdiv(y) }
    /// Signed remainder, with the sign of `x`.
    SRem srem(x: int, y: int) -> int { spirv: SRem, props: LANES, undefined_if: x.sdiv_fails(y), eval: x.srem(y) }
    /// Signed remainder, with the sign of `y`.
    SMod smod(x: int, y: int) -> int {
        spirv: SMod, props: LANES, undefined_if: x.sdiv_fails(y),
        eval: { let r = x.srem(y); (!r.is_zero() & (r ^ y).sign_bit()).select(r + y, r) }
    }
    /// The high half of the unsigned product.
    UMulHigh umul_high(x: int, y: int) -> int { opencl: u_mul_hi, props: SYMMETRIC, eval: x.umul_high(y) }
    /// The high half of the signed product.
    SMulHigh smul_high(x: int, y: int) -> int { opencl: s_mul_hi, props: SYMMETRIC, eval: x.smul_high(y) }
    /// The unsigned product, twice as wide as the operands.
    UMulWide umul_wide(x: int, y: int) -> any_int(to) { props: SYMMETRIC, eval: x.zext(to) * y.zext(to) }
    /// The signed product, twice as wide as the operands.
    SMulWide smul_wide(x: int, y: int) -> any_int(to) { props: SYMMETRIC, eval: x.sext(to) * y.sext(to) }
    /// A struct of the sum and its carry.
    IAddCarry iadd_carry(x: uint, y: uint) -> any { spirv: IAddCarry, props: Props::COMMUTATIVE, lanes: vector::add_carry }
    /// A struct of the difference and its borrow.
    ISubBorrow isub_borrow(x: uint, y: uint) -> any { spirv: ISubBorrow, props: NONE, lanes: vector::sub_borrow }
    /// A struct of the low and high halves of the unsigned product.
    UMulExtended umul_extended(x: uint, y: uint) -> any { spirv: UMulExtended, props: Props::COMMUTATIVE, lanes: vector::umul_extended }
    /// A struct of the low and high halves of the signed product.
    SMulExtended smul_extended(x: int, y: int) -> any { spirv: SMulExtended, props: Props::COMMUTATIVE, lanes: vector::smul_extended }
    IAbs iabs(x: int) -> int { glsl: SAbs, opencl: s_abs, props: LANES, eval: x.sign_bit().select(-x, x) }
    /// -1, 0 or 1.
    ISign isign(x: int) -> int { glsl: SSign, props: LANES, eval: x.sign_bit().select(x.ones(), (!x.is_zero()).zext(x.width())) }
    UMin umin(x: int, y: int) -> int { glsl: UMin, opencl: u_min, props: CHOICE, eval: x.umin(y) }
    UMax umax(x: int, y: int) -> int { glsl: UMax, opencl: u_max, props: CHOICE, eval: x.umax(y) }
    SMin smin(x: int, y: int) -> int { glsl: SMin, opencl: s_min, props: CHOICE, eval: x.smin(y) }
    SMax smax(x: int, y: int) -> int { glsl: SMax, opencl: s_max, props: CHOICE, eval: x.smax(y) }
    UClamp uclamp(x: int, low: int, high: int) -> int { glsl: UClamp, opencl: u_clamp, props: LANES, poison_if: high.ult(low), eval: x.umax(low).umin(high) }
    SClamp sclamp(x: int, low: int, high: int) -> int { glsl: SClamp, opencl: s_clamp, props: LANES, poison_if: high.slt(low), eval: x.smax(low).smin(high) }
    UAddSat uadd_sat(x: int, y: int) -> int { opencl: u_add_sat, props: SYMMETRIC, eval: (x + y).ult(x).select(x.ones(), x + y) }
    USubSat usub_sat(x: int, y: int) -> int { opencl: u_sub_sat, props: LANES, eval: x.ult(y).select(x.int(0), x - y) }
    SAddSat sadd_sat(x: int, y: int) -> int { opencl: s_add_sat, props: SYMMETRIC, eval: (!(x ^ y) & (x ^ (x + y))).sign_bit().select(x.signed_limit(), x + y) }
    SSubSat ssub_sat(x: int, y: int) -> int { opencl: s_sub_sat, props: LANES, eval: ((x ^ y) & (x ^ (x - y))).sign_bit().select(x.signed_limit(), x - y) }
    /// The unsigned average, rounded down.
    UHAdd uhadd(x: int, y: int) -> int { opencl: u_hadd, props: SYMMETRIC, eval: (x & y) + ((x ^ y) >> x.int(1)) }
    /// The signed average, rounded down.
    SHAdd shadd(x: int, y: int) -> int { opencl: s_hadd, props: SYMMETRIC, eval: (x & y) + (x ^ y).ashr(x.int(1)) }
    /// The unsigned average, rounded up.
    URHAdd urhadd(x: int, y: int) -> int { opencl: u_rhadd, props: SYMMETRIC, eval: (x | y) - ((x ^ y) >> x.int(1)) }
    /// The signed average, rounded up.
    SRHAdd srhadd(x: int, y: int) -> int { opencl: s_rhadd, props: SYMMETRIC, eval: (x | y) - (x ^ y).ashr(x.int(1)) }
    UAbsDiff uabs_diff(x: int, y: int) -> int { opencl: u_abs_diff, props: SYMMETRIC, eval: x.umax(y) - x.umin(y) }
    SAbsDiff sabs_diff(x: int, y: int) -> int { opencl: s_abs_diff, props: SYMMETRIC, eval: x.smax(y) - x.smin(y) }

    // Bits.

    IAnd iand(x: int, y: int) -> int { spirv: BitwiseAnd, props: MONOID, eval: x & y }
    IOr ior(x: int, y: int) -> int { spirv: BitwiseOr, props: MONOID, eval: x | y }
    IXor ixor(x: int, y: int) -> int { spirv: BitwiseXor, props: MONOID, eval: x ^ y }
    INot inot(x: int) -> int { spirv: Not, props: LANES, eval: !x }
    /// Shifts left, filling with zeros.
    Shl shl(x: int, count: any_int) -> int { spirv: ShiftLeftLogical, props: LANES, poison_if: x.overshifted(count), eval: x << count.zext(x.width()) }
    /// Shifts right, filling with zeros.
    UShr ushr(x: int, count: any_int) -> int { spirv: ShiftRightLogical, props: LANES, poison_if: x.overshifted(count), eval: x >> count.zext(x.width()) }
    /// Shifts right, filling with the sign.
    SShr sshr(x: int, count: any_int) -> int { spirv: ShiftRightArithmetic, props: LANES, poison_if: x.overshifted(count), eval: x.ashr(count.zext(x.width())) }
    /// Rotates left by the count modulo the width.
    Rotl rotl(x: int, count: int) -> int { opencl: rotate, props: LANES, eval: x.rotl(count) }
    /// Rotates right by the count modulo the width.
    Rotr rotr(x: int, count: int) -> int { props: LANES, eval: x.rotl(-count) }
    BitCount bit_count(x: int) -> any_int(to) { spirv: BitCount, props: LANES, eval: x.count_ones().zext(to) }
    BitReverse bit_reverse(x: same) -> same { spirv: BitReverse, props: LANES, eval: x.reverse_bits() }
    /// The number of zeros above the highest one.
    Clz clz(x: int) -> int { opencl: clz, props: LANES, eval: x.leading_zeros() }
    /// The number of zeros below the lowest one.
    Ctz ctz(x: int) -> int { opencl: ctz, props: LANES, eval: x.reverse_bits().leading_zeros() }
    /// The position of the lowest one, or -1.
    FindLsb find_lsb(x: int) -> int { glsl: FindILsb, props: LANES, eval: (x & -x).highest_bit() }
    /// The position of the highest one, or -1.
    FindUMsb find_umsb(x: int) -> int { glsl: FindUMsb, props: LANES, eval: x.highest_bit() }
    /// The position of the highest bit that differs from the sign, or -1.
    FindSMsb find_smsb(x: int) -> int { glsl: FindSMsb, props: LANES, eval: x.sign_bit().select(!x, x).highest_bit() }
    BitFieldInsert bitfield_insert(x: same, bits: same, offset: scalar_int, count: scalar_int) -> same {
        spirv: BitFieldInsert, props: LANES, poison_if: x.field_overflows(offset, count),
        eval: { let at = offset.zext(x.width()); let mask = x.low_mask(count) << at; (x & !mask) | ((bits << at) & mask) }
    }
    BitFieldUExtract bitfield_uextract(x: same, offset: scalar_int, count: scalar_int) -> same {
        spirv: BitFieldUExtract, props: LANES, poison_if: x.field_overflows(offset, count),
        eval: (x >> offset.zext(x.width())) & x.low_mask(count)
    }
    BitFieldSExtract bitfield_sextract(x: same, offset: scalar_int, count: scalar_int) -> same {
        spirv: BitFieldSExtract, props: LANES, poison_if: x.field_overflows(offset, count),
        eval: {
            let spare = x.int(x.width().into()) - count.zext(x.width());
            count.is_zero().select(x.int(0), (x << (spare - offset.zext(x.width()))).ashr(spare))
        }
    }
    /// Each bit from `y` where the mask is set, else from `x`.
    BitSelect bit_select(x: int, y: int, mask: int) -> int { props: LANES, eval: (x & !mask) | (y & mask) }
    /// The byte at an index, zero-extended.
    ExtractU8 extract_u8(x: int, index: int) -> int { props: LANES, poison_if: x.lacks_part(index, 8), eval: (x >> (index * x.int(8))).zext(8).zext(x.width()) }
    /// The byte at an index, sign-extended.
    ExtractI8 extract_i8(x: int, index: int) -> int { props: LANES, poison_if: x.lacks_part(index, 8), eval: (x >> (index * x.int(8))).zext(8).sext(x.width()) }
    /// The 16-bit word at an index, zero-extended.
    ExtractU16 extract_u16(x: int, index: int) -> int { props: LANES, poison_if: x.lacks_part(index, 16), eval: (x >> (index * x.int(16))).zext(16).zext(x.width()) }
    /// The 16-bit word at an index, sign-extended.
    ExtractI16 extract_i16(x: int, index: int) -> int { props: LANES, poison_if: x.lacks_part(index, 16), eval: (x >> (index * x.int(16))).zext(16).sext(x.width()) }

    // Comparisons. `mirror` is the SPIR-V instruction that is read as this one with its operands
    // swapped. A float comparison that ends in `u` is true if an operand is NaN; the others are false.

    IEq ieq(x: int, y: int) -> bool { spirv: IEqual, props: SYMMETRIC, inverse: INe, eval: x.equals(y) }
    INe ine(x: int, y: int) -> bool { spirv: INotEqual, props: SYMMETRIC, inverse: IEq, eval: !x.equals(y) }
    ULt ult(x: int, y: int) -> bool { spirv: ULessThan, mirror: UGreaterThan, props: LANES, inverse: UGe, eval: x.ult(y) }
    UGe uge(x: int, y: int) -> bool { spirv: UGreaterThanEqual, mirror: ULessThanEqual, props: LANES, inverse: ULt, eval: !x.ult(y) }
    SLt slt(x: int, y: int) -> bool { spirv: SLessThan, mirror: SGreaterThan, props: LANES, inverse: SGe, eval: x.slt(y) }
    SGe sge(x: int, y: int) -> bool { spirv: SGreaterThanEqual, mirror: SLessThanEqual, props: LANES, inverse: SLt, eval: !x.slt(y) }
    FEq feq(x: float, y: float) -> bool { spirv: FOrdEqual, props: SYMMETRIC, inverse: FNeU, eval: x.feq(y) }
    FNe fne(x: float, y: float) -> bool { spirv: FOrdNotEqual, props: SYMMETRIC, inverse: FEqU, eval: x.flt(y) | y.flt(x) }
    FLt flt(x: float, y: float) -> bool { spirv: FOrdLessThan, mirror: FOrdGreaterThan, props: LANES, inverse: FGeU, eval: x.flt(y) }
    FGe fge(x: float, y: float) -> bool { spirv: FOrdGreaterThanEqual, mirror: FOrdLessThanEqual, props: LANES, inverse: FLtU, eval: x.fge(y) }
    FEqU fequ(x: float, y: float) -> bool { spirv: FUnordEqual, props: SYMMETRIC, inverse: FNe, eval: !(x.flt(y) | y.flt(x)) }
    FNeU fneu(x: float, y: float) -> bool { spirv: FUnordNotEqual, props: SYMMETRIC, inverse: FEq, eval: !x.feq(y) }
    FLtU fltu(x: float, y: float) -> bool { spirv: FUnordLessThan, mirror: FUnordGreaterThan, props: LANES, inverse: FGe, eval: !x.fge(y) }
    FGeU fgeu(x: float, y: float) -> bool { spirv: FUnordGreaterThanEqual, mirror: FUnordLessThanEqual, props: LANES, inverse: FLt, eval: !x.flt(y) }
    IsNan is_nan(x: float) -> bool { spirv: IsNan, props: LANES.union(Props::CLASSIFIES), eval: x.is_nan() }
    IsInf is_inf(x: float) -> bool { spirv: IsInf, props: LANES.union(Props::CLASSIFIES), eval: x.is_infinite() }
    IsFinite is_finite(x: float) -> bool { spirv: IsFinite, props: LANES.union(Props::CLASSIFIES), eval: x.is_finite() }
    SignBitSet sign_bit_set(x: float) -> bool { spirv: SignBitSet, props: LANES.union(Props::CLASSIFIES), eval: x.sign_bit() }
    Ordered ordered(x: float, y: float) -> bool { spirv: Ordered, props: SYMMETRIC.union(Props::CLASSIFIES), inverse: Unordered, eval: !(x.is_nan() | y.is_nan()) }
    Unordered unordered(x: float, y: float) -> bool { spirv: Unordered, props: SYMMETRIC.union(Props::CLASSIFIES), inverse: Ordered, eval: x.is_nan() | y.is_nan() }

    // Booleans.

    And and(x: bool, y: bool) -> bool { spirv: LogicalAnd, props: MONOID, eval: x & y }
    Or or(x: bool, y: bool) -> bool { spirv: LogicalOr, props: MONOID, eval: x | y }
    Xor xor(x: bool, y: bool) -> bool { spirv: LogicalNotEqual, props: MONOID, inverse: Xnor, eval: x ^ y }
    Xnor xnor(x: bool, y: bool) -> bool { spirv: LogicalEqual, props: MONOID, inverse: Xor, eval: !(x ^ y) }
    Not not(x: bool) -> bool { spirv: LogicalNot, props: LANES, eval: !x }
    Any any(x: bool) -> lane { spirv: Any, props: NONE, lanes: vector::any }
    All all(x: bool) -> lane { spirv: All, props: NONE, lanes: vector::all }

    // Conversions. Those to a float round to nearest even, those from one toward zero.

    /// Truncates, or extends with zeros.
    U2U u2u(x: int) -> any_uint(to) { spirv: UConvert, props: LANES, eval: x.zext(to) }
    /// Truncates, or extends with the sign.
    S2S s2s(x: int) -> any_int(to) { spirv: SConvert, props: LANES, eval: x.sext(to) }
    F2F f2f(x: float) -> any_float(to) { spirv: FConvert, props: LANES, eval: x.float_to_float(to) }
    U2F u2f(x: int) -> any_float(to) { spirv: ConvertUToF, props: LANES, eval: x.int_to_float(false, to) }
    S2F s2f(x: int) -> any_float(to) { spirv: ConvertSToF, props: LANES, eval: x.int_to_float(true, to) }
    F2U f2u(x: float) -> any_uint(to) { spirv: ConvertFToU, props: LANES, undefined_if: !x.fits_int(false, to), eval: x.float_to_int(false, to) }
    F2S f2s(x: float) -> any_int(to) { spirv: ConvertFToS, props: LANES, undefined_if: !x.fits_int(true, to), eval: x.float_to_int(true, to) }
    /// Rounds to the precision of a 16-bit float, and flushes what would be subnormal there.
    QuantizeF16 quantize_f16(x: float) -> float {
        spirv: QuantizeToF16, props: LANES,
        eval: { let y = x.float_to_float(16).float_to_float(32); y.fabs().flt(x.float(1.0 / 16384.0)).select(x.int(0).copysign(x), y) }
    }

    // Floats.

    FAdd fadd(x: float, y: float) -> float { spirv: FAdd, props: SYMMETRIC, eval: x.fadd(y) }
    FSub fsub(x: float, y: float) -> float { spirv: FSub, props: LANES, eval: x.fsub(y) }
    FMul fmul(x: float, y: float) -> float { spirv: FMul, props: SYMMETRIC, eval: x.fmul(y) }
    FDiv fdiv(x: float, y: float) -> float { spirv: FDiv, props: LANES, eval: x.fdiv(y) }
    /// The remainder with the sign of `x`.
    FRem frem(x: float, y: float) -> float { spirv: FRem, props: LANES, eval: x.real2(y, "fmod", libm::fmod) }
    /// The remainder with the sign of `y`.
    FMod fmod(x: float, y: float) -> float { spirv: FMod, props: LANES, eval: x.fsub(y.fmul(x.fdiv(y).round(Rounding::Down))) }
    FNeg fneg(x: float) -> float { spirv: FNegate, props: LANES, eval: x.fneg() }
    FAbs fabs(x: float) -> float { glsl: FAbs, opencl: fabs, props: LANES, eval: x.fabs() }
    /// `x * y + z`, rounded once. Vulkan lets a device round twice.
    Fma fma(x: float, y: float, z: float) -> float { glsl: Fma, opencl: fma, props: SYMMETRIC, eval: x.fma(y, z) }
    /// `x * y + z`, with any rounding.
    Mad mad(x: float, y: float, z: float) -> float { opencl: mad, props: SYMMETRIC, eval: x.fma(y, z) }
    FSign fsign(x: float) -> float { glsl: FSign, opencl: sign, props: LANES, eval: x.is_nan().select(x.int(0), x.feq(x.int(0)).select(x, x.float(1.0).copysign(x))) }
    CopySign copysign(x: float, y: float) -> float { opencl: copysign, props: LANES, eval: x.copysign(y) }
    /// The lesser operand. If one is NaN, a device may give either.
    FMin fmin(x: float, y: float) -> float { glsl: FMin, opencl: fmin_common, props: CHOICE, eval: x.fmin(y) }
    /// The greater operand. If one is NaN, a device may give either.
    FMax fmax(x: float, y: float) -> float { glsl: FMax, opencl: fmax_common, props: CHOICE, eval: x.fmax(y) }
    /// The lesser operand, or the one that is not NaN.
    NMin nmin(x: float, y: float) -> float { glsl: NMin, opencl: fmin, props: CHOICE, eval: x.fmin(y) }
    /// The greater operand, or the one that is not NaN.
    NMax nmax(x: float, y: float) -> float { glsl: NMax, opencl: fmax, props: CHOICE, eval: x.fmax(y) }
    FClamp fclamp(x: float, low: float, high: float) -> float { glsl: FClamp, props: LANES, poison_if: high.flt(low), eval: x.fmax(low).fmin(high) }
    NClamp nclamp(x: float, low: float, high: float) -> float { glsl: NClamp, opencl: fclamp, props: LANES, poison_if: high.flt(low), eval: x.fmax(low).fmin(high) }
    Mix mix(x: float, y: float, t: float) -> float { glsl: FMix, opencl: mix, props: LANES, eval: x.fmul(x.float(1.0).fsub(t)).fadd(y.fmul(t)) }
    Step step(edge: float, x: float) -> float { glsl: Step, opencl: step, props: LANES, eval: x.flt(edge).select(x.int(0), x.float(1.0)) }
    SmoothStep smoothstep(low: float, high: float, x: float) -> float {
        glsl: SmoothStep, opencl: smoothstep, props: LANES,
        eval: { let t = x.fsub(low).fdiv(high.fsub(low)).fmax(x.int(0)).fmin(x.float(1.0)); t.fmul(t).fmul(x.float(3.0).fsub(t.fadd(t))) }
    }
    Floor floor(x: float) -> float { glsl: Floor, opencl: floor, props: LANES, eval: x.round(Rounding::Down) }
    Ceil ceil(x: float) -> float { glsl: Ceil, opencl: ceil, props: LANES, eval: x.round(Rounding::Up) }
    Trunc trunc(x: float) -> float { glsl: Trunc, opencl: trunc, props: LANES, eval: x.round(Rounding::Zero) }
    RoundEven round_even(x: float) -> float { glsl: RoundEven, opencl: rint, props: LANES, eval: x.round(Rounding::Even) }
    /// The nearest whole number. A device may round a half either way.
    Round round(x: float) -> float { glsl: Round, props: LANES, eval: x.round(Rounding::Even) }
    RoundAway round_away(x: float) -> float { opencl: round, props: LANES, eval: x.round(Rounding::Away) }
    Fract fract(x: float) -> float { glsl: Fract, props: LANES, eval: x.fsub(x.round(Rounding::Down)) }
    Sqrt sqrt(x: float) -> float { glsl: Sqrt, opencl: sqrt, props: LANES, eval: x.sqrt() }
    Rsqrt rsqrt(x: float) -> float { glsl: InverseSqrt, opencl: rsqrt, props: LANES, eval: x.float(1.0).fdiv(x.sqrt()) }
    Radians radians(x: float) -> float { glsl: Radians, opencl: radians, props: LANES, eval: x.fmul(x.float(PI / 180.0)) }
    Degrees degrees(x: float) -> float { glsl: Degrees, opencl: degrees, props: LANES, eval: x.fmul(x.float(180.0 / PI)) }
    /// A power. In Vulkan it is meaningless for a negative base.
    Pow pow(x: float, y: float) -> float { glsl: Pow, opencl: pow, props: LANES, eval: x.real2(y, "pow", libm::pow) }
    Ldexp ldexp(x: float, exponent: any_int) -> float { glsl: Ldexp, opencl: ldexp, props: LANES, eval: x.ldexp(exponent) }
    Atan2 atan2(y: float, x: float) -> float { glsl: Atan2, opencl: atan2, props: LANES, eval: y.real2(x, "atan2", libm::atan2) }
    Hypot hypot(x: float, y: float) -> float { opencl: hypot, props: SYMMETRIC, eval: x.real2(y, "hypot", libm::hypot) }
    FDim fdim(x: float, y: float) -> float { opencl: fdim, props: LANES, eval: x.real2(y, "fdim", libm::fdim) }
    Remainder remainder(x: float, y: float) -> float { opencl: remainder, props: LANES, eval: x.real2(y, "remainder", libm::remainder) }
    Sin sin(x: float) -> float { glsl: Sin, opencl: sin, props: LANES, eval: x.real("sin", libm::sin) }
    Cos cos(x: float) -> float { glsl: Cos, opencl: cos, props: LANES, eval: x.real("cos", libm::cos) }
    Tan tan(x: float) -> float { glsl: Tan, opencl: tan, props: LANES, eval: x.real("tan", libm::tan) }
    Asin asin(x: float) -> float { glsl: Asin, opencl: asin, props: LANES, eval: x.real("asin", libm::asin) }
    Acos acos(x: float) -> float { glsl: Acos, opencl: acos, props: LANES, eval: x.real("acos", libm::acos) }
    Atan atan(x: float) -> float { glsl: Atan, opencl: atan, props: LANES, eval: x.real("atan", libm::atan) }
    Sinh sinh(x: float) -> float { glsl: Sinh, opencl: sinh, props: LANES, eval: x.real("sinh", libm::sinh) }
    Cosh cosh(x: float) -> float { glsl: Cosh, opencl: cosh, props: LANES, eval: x.real("cosh", libm::cosh) }
    Tanh tanh(x: float) -> float { glsl: Tanh, opencl: tanh, props: LANES, eval: x.real("tanh", libm::tanh) }
    Asinh asinh(x: float) -> float { glsl: Asinh, opencl: asinh, props: LANES, eval: x.real("asinh", libm::asinh) }
    Acosh acosh(x: float) -> float { glsl: Acosh, opencl: acosh, props: LANES, eval: x.real("acosh", libm::acosh) }
    Atanh atanh(x: float) -> float { glsl: Atanh, opencl: atanh, props: LANES, eval: x.real("atanh", libm::atanh) }
    Exp exp(x: float) -> float { glsl: Exp, opencl: exp, props: LANES, eval: x.real("exp", libm::exp) }
    Exp2 exp2(x: float) -> float { glsl: Exp2, opencl: exp2, props: LANES, eval: x.real("exp2", libm::exp2) }
    Log log(x: float) -> float { glsl: Log, opencl: log, props: LANES, eval: x.real("log", libm::log) }
    Log2 log2(x: float) -> float { glsl: Log2, opencl: log2, props: LANES, eval: x.real("log2", libm::log2) }
    Exp10 exp10(x: float) -> float { opencl: exp10, props: LANES, eval: x.real("exp10", libm::exp10) }
    Expm1 expm1(x: float) -> float { opencl: expm1, props: LANES, eval: x.real("expm1", libm::expm1) }
    Log10 log10(x: float) -> float { opencl: log10, props: LANES, eval: x.real("log10", libm::log10) }
    Log1p log1p(x: float) -> float { opencl: log1p, props: LANES, eval: x.real("log1p", libm::log1p) }
    Cbrt cbrt(x: float) -> float { opencl: cbrt, props: LANES, eval: x.real("cbrt", libm::cbrt) }
    Erf erf(x: float) -> float { opencl: erf, props: LANES, eval: x.real("erf", libm::erf) }
    Erfc erfc(x: float) -> float { opencl: erfc, props: LANES, eval: x.real("erfc", libm::erfc) }
    Tgamma tgamma(x: float) -> float { opencl: tgamma, props: LANES, eval: x.real("tgamma", libm::tgamma) }
    Lgamma lgamma(x: float) -> float { opencl: lgamma, props: LANES, eval: x.real("lgamma", libm::lgamma) }

    // OpenCL's quick functions, whose accuracy is the device's choice.

    NativeSin native_sin(x: float) -> float { opencl: native_sin, props: LANES, eval: x.real("sin", libm::sin) }
    NativeCos native_cos(x: float) -> float { opencl: native_cos, props: LANES, eval: x.real("cos", libm::cos) }
    NativeTan native_tan(x: float) -> float { opencl: native_tan, props: LANES, eval: x.real("tan", libm::tan) }
    NativeExp native_exp(x: float) -> float { opencl: native_exp, props: LANES, eval: x.real("exp", libm::exp) }
    NativeExp2 native_exp2(x: float) -> float { opencl: native_exp2, props: LANES, eval: x.real("exp2", libm::exp2) }
    NativeExp10 native_exp10(x: float) -> float { opencl: native_exp10, props: LANES, eval: x.real("exp10", libm::exp10) }
    NativeLog native_log(x: float) -> float { opencl: native_log, props: LANES, eval: x.real("log", libm::log) }
    NativeLog2 native_log2(x: float) -> float { opencl: native_log2, props: LANES, eval: x.real("log2", libm::log2) }
    NativeLog10 native_log10(x: float) -> float { opencl: native_log10, props: LANES, eval: x.real("log10", libm::log10) }
    NativeSqrt native_sqrt(x: float) -> float { opencl: native_sqrt, props: LANES, eval: x.sqrt() }
    NativeRsqrt native_rsqrt(x: float) -> float { opencl: native_rsqrt, props: LANES, eval: x.float(1.0).fdiv(x.sqrt()) }
    NativeRecip native_recip(x: float) -> float { opencl: native_recip, props: LANES, eval: x.float(1.0).fdiv(x) }
    NativeDivide native_divide(x: float, y: float) -> float { opencl: native_divide, props: LANES, eval: x.fdiv(y) }
    NativePowr native_powr(x: float, y: float) -> float { opencl: native_powr, props: LANES, eval: x.real2(y, "pow", libm::pow) }

    // Vectors and matrices. A matrix's lanes are its columns, one after another.

    /// A vector times a scalar.
    Scale scale(x: float, factor: lane) -> float { spirv: VectorTimesScalar, props: LANES, eval: x.fmul(factor) }
    Dot dot(x: float, y: float) -> lane { spirv: Dot, props: Props::COMMUTATIVE, lanes: vector::dot }
    Length length(x: float) -> lane { glsl: Length, opencl: length, props: NONE, lanes: vector::length }
    Distance distance(x: float, y: float) -> lane { glsl: Distance, opencl: distance, props: Props::COMMUTATIVE, lanes: vector::distance }
    Normalize normalize(x: float) -> float { glsl: Normalize, opencl: normalize, props: NONE, lanes: vector::normalize }
    Cross cross(x: float, y: float) -> float { glsl: Cross, opencl: cross, props: NONE, lanes: vector::cross }
    Reflect reflect(incident: float, normal: float) -> float { glsl: Reflect, props: NONE, lanes: vector::reflect }
    Refract refract(incident: float, normal: float, eta: any) -> float { glsl: Refract, props: NONE, lanes: vector::refract }
    FaceForward face_forward(normal: float, incident: float, reference: float) -> float { glsl: FaceForward, props: NONE, lanes: vector::face_forward }
    MatrixScale matrix_scale(matrix: any, factor: any) -> any { spirv: MatrixTimesScalar, props: NONE, lanes: vector::matrix_scale }
    MatrixTimesVector matrix_times_vector(matrix: any, vector: any) -> any { spirv: MatrixTimesVector, props: NONE, lanes: vector::matrix_product }
    VectorTimesMatrix vector_times_matrix(vector: any, matrix: any) -> any { spirv: VectorTimesMatrix, props: NONE, lanes: vector::vector_times_matrix }
    MatrixTimesMatrix matrix_times_matrix(x: any, y: any) -> any { spirv: MatrixTimesMatrix, props: NONE, lanes: vector::matrix_product }
    OuterProduct outer_product(column: any, row: any) -> any { spirv: OuterProduct, props: NONE, lanes: vector::matrix_product }
    Transpose transpose(matrix: any) -> any { spirv: Transpose, props: NONE, lanes: vector::transpose }
    Determinant determinant(matrix: any) -> any { glsl: Determinant, props: NONE, lanes: vector::determinant }
    Inverse inverse(matrix: any) -> any { glsl: MatrixInverse, props: NONE, lanes: vector::inverse }
    /// A struct of the fraction and the whole part.
    Modf modf(x: float) -> any { glsl: ModfStruct, props: NONE, lanes: vector::modf }
    /// A struct of the significand, from a half up to one, and the exponent.
    Frexp frexp(x: float) -> any { glsl: FrexpStruct, props: NONE, lanes: vector::frexp }
    PackSnorm4x8 pack_snorm4x8(x: any) -> any { glsl: PackSnorm4x8, props: NONE, lanes: vector::pack_snorm }
    PackUnorm4x8 pack_unorm4x8(x: any) -> any { glsl: PackUnorm4x8, props: NONE, lanes: vector::pack_unorm }
    PackSnorm2x16 pack_snorm2x16(x: any) -> any { glsl: PackSnorm2x16, props: NONE, lanes: vector::pack_snorm }
    PackUnorm2x16 pack_unorm2x16(x: any) -> any { glsl: PackUnorm2x16, props: NONE, lanes: vector::pack_unorm }
    PackHalf2x16 pack_half2x16(x: any) -> any { glsl: PackHalf2x16, props: NONE, lanes: vector::pack_half }
    PackDouble2x32 pack_double2x32(x: any) -> any { glsl: PackDouble2x32, props: NONE, lanes: vector::bitcast }
    UnpackSnorm4x8 unpack_snorm4x8(x: scalar_int) -> any { glsl: UnpackSnorm4x8, props: NONE, lanes: vector::unpack_snorm }
    UnpackUnorm4x8 unpack_unorm4x8(x: scalar_int) -> any { glsl: UnpackUnorm4x8, props: NONE, lanes: vector::unpack_unorm }
    UnpackSnorm2x16 unpack_snorm2x16(x: scalar_int) -> any { glsl: UnpackSnorm2x16, props: NONE, lanes: vector::unpack_snorm }
    UnpackUnorm2x16 unpack_unorm2x16(x: scalar_int) -> any { glsl: UnpackUnorm2x16, props: NONE, lanes: vector::unpack_unorm }
    UnpackHalf2x16 unpack_half2x16(x: scalar_int) -> any { glsl: UnpackHalf2x16, props: NONE, lanes: vector::unpack_half }
    UnpackDouble2x32 unpack_double2x32(x: any) -> any { glsl: UnpackDouble2x32, props: NONE, lanes: vector::bitcast }

    // Derivatives: differences between the invocations of a quad.

    Ddx ddx(x: float) -> float { spirv: DPdx, props: DERIVATIVE }
    DdxFine ddx_fine(x: float) -> float { spirv: DPdxFine, props: DERIVATIVE }
    DdxCoarse ddx_coarse(x: float) -> float { spirv: DPdxCoarse, props: DERIVATIVE }
    Ddy ddy(x: float) -> float { spirv: DPdy, props: DERIVATIVE }
    DdyFine ddy_fine(x: float) -> float { spirv: DPdyFine, props: DERIVATIVE }
    DdyCoarse ddy_coarse(x: float) -> float { spirv: DPdyCoarse, props: DERIVATIVE }
    Fwidth fwidth(x: float) -> float { spirv: Fwidth, props: DERIVATIVE }
    FwidthFine fwidth_fine(x: float) -> float { spirv: FwidthFine, props: DERIVATIVE }
    FwidthCoarse fwidth_coarse(x: float) -> float { spirv: FwidthCoarse, props: DERIVATIVE }
    /// Mali's x derivative: the magnitude of `ddx`, with either sign.
    DdxUnsigned ddx_unsigned(x: float) -> float { props: DERIVATIVE }
    /// Mali's y derivative: the magnitude of `ddy`, with either sign.
    DdyUnsigned ddy_unsigned(x: float) -> float { props: DERIVATIVE }
    InterpolateAtCentroid interpolate_at_centroid(input: any) -> any { glsl: InterpolateAtCentroid, props: Props::DERIVATIVE.union(Props::DIVERGENT) }
    InterpolateAtSample interpolate_at_sample(input: any, sample: scalar_int) -> any { glsl: InterpolateAtSample, props: Props::DERIVATIVE.union(Props::DIVERGENT) }
    InterpolateAtOffset interpolate_at_offset(input: any, offset: any) -> any { glsl: InterpolateAtOffset, props: Props::DERIVATIVE.union(Props::DIVERGENT) }

    // Images. The immediate is SPIR-V's mask of image operands, which follow the named ones.

    /// An image together with a sampler.
    SampledImage sampled_image(image: any, sampler: any) -> any { spirv: SampledImage, props: NONE }
    /// The image of a sampled image.
    Image image(sampled: any) -> any { spirv: Image, props: NONE }
    /// A pointer to a texel, for atomics.
    TexelPointer texel_pointer(image: any, coordinate: any, sample: any) -> any { spirv: ImageTexelPointer, props: Props::DESCRIPTOR }
    Sample sample(image: any, coordinate: any, ..) -> any { spirv: ImageSampleImplicitLod, props: IMPLICIT_LOD, imm: ImageOperands }
    SampleLod sample_lod(image: any, coordinate: any, ..) -> any { spirv: ImageSampleExplicitLod, props: TEXTURE, imm: ImageOperands }
    SampleDref sample_dref(image: any, coordinate: any, reference: any, ..) -> any { spirv: ImageSampleDrefImplicitLod, props: IMPLICIT_LOD, imm: ImageOperands }
    SampleDrefLod sample_dref_lod(image: any, coordinate: any, reference: any, ..) -> any { spirv: ImageSampleDrefExplicitLod, props: TEXTURE, imm: ImageOperands }
    SampleProj sample_proj(image: any, coordinate: any, ..) -> any { spirv: ImageSampleProjImplicitLod, props: IMPLICIT_LOD, imm: ImageOperands }
    SampleProjLod sample_proj_lod(image: any, coordinate: any, ..) -> any { spirv: ImageSampleProjExplicitLod, props: TEXTURE, imm: ImageOperands }
    SampleProjDref sample_proj_dref(image: any, coordinate: any, reference: any, ..) -> any { spirv: ImageSampleProjDrefImplicitLod, props: IMPLICIT_LOD, imm: ImageOperands }
    SampleProjDrefLod sample_proj_dref_lod(image: any, coordinate: any, reference: any, ..) -> any { spirv: ImageSampleProjDrefExplicitLod, props: TEXTURE, imm: ImageOperands }
    Gather gather(image: any, coordinate: any, component: any, ..) -> any { spirv: ImageGather, props: TEXTURE, imm: ImageOperands }
    GatherDref gather_dref(image: any, coordinate: any, reference: any, ..) -> any { spirv: ImageDrefGather, props: TEXTURE, imm: ImageOperands }
    Fetch fetch(image: any, coordinate: any, ..) -> any { spirv: ImageFetch, props: TEXEL, imm: ImageOperands }
    ImageRead image_read(image: any, coordinate: any, ..) -> any { spirv: ImageRead, props: TEXEL, imm: ImageOperands }
    SparseSample sparse_sample(image: any, coordinate: any, ..) -> any { spirv: ImageSparseSampleImplicitLod, props: IMPLICIT_LOD, imm: ImageOperands }
    SparseSampleLod sparse_sample_lod(image: any, coordinate: any, ..) -> any { spirv: ImageSparseSampleExplicitLod, props: TEXTURE, imm: ImageOperands }
    SparseSampleDref sparse_sample_dref(image: any, coordinate: any, reference: any, ..) -> any { spirv: ImageSparseSampleDrefImplicitLod, props: IMPLICIT_LOD, imm: ImageOperands }
    SparseSampleDrefLod sparse_sample_dref_lod(image: any, coordinate: any, reference: any, ..) -> any { spirv: ImageSparseSampleDrefExplicitLod, props: TEXTURE, imm: ImageOperands }
    SparseGather sparse_gather(image: any, coordinate: any, component: any, ..) -> any { spirv: ImageSparseGather, props: TEXTURE, imm: ImageOperands }
    SparseGatherDref sparse_gather_dref(image: any, coordinate: any, reference: any, ..) -> any { spirv: ImageSparseDrefGather, props: TEXTURE, imm: ImageOperands }
    SparseFetch sparse_fetch(image: any, coordinate: any, ..) -> any { spirv: ImageSparseFetch, props: TEXEL, imm: ImageOperands }
    SparseImageRead sparse_image_read(image: any, coordinate: any, ..) -> any { spirv: ImageSparseRead, props: TEXEL, imm: ImageOperands }
    ImageWrite image_write(image: any, coordinate: any, texel: any, ..) -> void { spirv: ImageWrite, props: STORE.union(TEXTURE), imm: ImageOperands }
    TexelsResident texels_resident(code: scalar_int) -> any { spirv: ImageSparseTexelsResident, props: NONE }
    ImageSize image_size(image: any) -> any { spirv: ImageQuerySize, props: TEXTURE }
    ImageSizeLod image_size_lod(image: any, lod: scalar_int) -> any { spirv: ImageQuerySizeLod, props: TEXTURE }
    ImageLevels image_levels(image: any) -> any { spirv: ImageQueryLevels, props: TEXTURE }
    ImageSamples image_samples(image: any) -> any { spirv: ImageQuerySamples, props: TEXTURE }
    ImageFormat image_format(image: any) -> any { spirv: ImageQueryFormat, props: TEXTURE }
    ImageOrder image_order(image: any) -> any { spirv: ImageQueryOrder, props: TEXTURE }
    /// The level of detail that sampling would use.
    QueryLod query_lod(image: any, coordinate: any) -> any { spirv: ImageQueryLod, props: IMPLICIT_LOD }

    // Subgroups. Where there is an immediate, it is SPIR-V's group operation.

    Elect elect(scope: scalar_int) -> any { spirv: GroupNonUniformElect, props: GROUP }
    VoteAll vote_all(scope: scalar_int, x: any) -> any { spirv: GroupNonUniformAll, props: Props::CONVERGENT }
    VoteAny vote_any(scope: scalar_int, x: any) -> any { spirv: GroupNonUniformAny, props: Props::CONVERGENT }
    VoteEqual vote_equal(scope: scalar_int, x: any) -> any { spirv: GroupNonUniformAllEqual, props: Props::CONVERGENT }
    Broadcast broadcast(scope: scalar_int, x: any, lane: scalar_int) -> any { spirv: GroupNonUniformBroadcast, props: Props::CONVERGENT }
    BroadcastFirst broadcast_first(scope: scalar_int, x: any) -> any { spirv: GroupNonUniformBroadcastFirst, props: Props::CONVERGENT }
    Ballot ballot(scope: scalar_int, x: any) -> any { spirv: GroupNonUniformBallot, props: Props::CONVERGENT }
    InverseBallot inverse_ballot(scope: scalar_int, mask: any) -> any { spirv: GroupNonUniformInverseBallot, props: GROUP }
    BallotBit ballot_bit(scope: scalar_int, mask: any, index: scalar_int) -> any { spirv: GroupNonUniformBallotBitExtract, props: Props::CONVERGENT }
    BallotCount ballot_count(scope: scalar_int, mask: any) -> any { spirv: GroupNonUniformBallotBitCount, props: GROUP, imm: GroupOperation }
    BallotLsb ballot_lsb(scope: scalar_int, mask: any) -> any { spirv: GroupNonUniformBallotFindLSB, props: Props::CONVERGENT }
    BallotMsb ballot_msb(scope: scalar_int, mask: any) -> any { spirv: GroupNonUniformBallotFindMSB, props: Props::CONVERGENT }
    LaneShuffle lane_shuffle(scope: scalar_int, x: any, lane: scalar_int) -> any { spirv: GroupNonUniformShuffle, props: GROUP }
    LaneXor lane_xor(scope: scalar_int, x: any, mask: scalar_int) -> any { spirv: GroupNonUniformShuffleXor, props: GROUP }
    LaneUp lane_up(scope: scalar_int, x: any, delta: scalar_int) -> any { spirv: GroupNonUniformShuffleUp, props: GROUP }
    LaneDown lane_down(scope: scalar_int, x: any, delta: scalar_int) -> any { spirv: GroupNonUniformShuffleDown, props: GROUP }
    LaneRotate lane_rotate(scope: scalar_int, x: any, delta: scalar_int, ..) -> any { spirv: GroupNonUniformRotateKHR, props: GROUP }
    QuadBroadcast quad_broadcast(scope: scalar_int, x: any, index: scalar_int) -> any { spirv: GroupNonUniformQuadBroadcast, props: GROUP }
    QuadSwap quad_swap(scope: scalar_int, x: any, direction: scalar_int) -> any { spirv: GroupNonUniformQuadSwap, props: GROUP }
    GroupIAdd group_iadd(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformIAdd, props: GROUP, imm: GroupOperation, combines: IAdd }
    GroupFAdd group_fadd(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformFAdd, props: GROUP, imm: GroupOperation, combines: FAdd }
    GroupIMul group_imul(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformIMul, props: GROUP, imm: GroupOperation, combines: IMul }
    GroupFMul group_fmul(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformFMul, props: GROUP, imm: GroupOperation, combines: FMul }
    GroupSMin group_smin(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformSMin, props: GROUP, imm: GroupOperation, combines: SMin }
    GroupUMin group_umin(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformUMin, props: GROUP, imm: GroupOperation, combines: UMin }
    GroupNMin group_nmin(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformFMin, props: GROUP, imm: GroupOperation, combines: NMin }
    GroupSMax group_smax(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformSMax, props: GROUP, imm: GroupOperation, combines: SMax }
    GroupUMax group_umax(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformUMax, props: GROUP, imm: GroupOperation, combines: UMax }
    GroupNMax group_nmax(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformFMax, props: GROUP, imm: GroupOperation, combines: NMax }
    GroupIAnd group_iand(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformBitwiseAnd, props: GROUP, imm: GroupOperation, combines: IAnd }
    GroupIOr group_ior(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformBitwiseOr, props: GROUP, imm: GroupOperation, combines: IOr }
    GroupIXor group_ixor(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformBitwiseXor, props: GROUP, imm: GroupOperation, combines: IXor }
    GroupAnd group_and(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformLogicalAnd, props: GROUP, imm: GroupOperation, combines: And }
    GroupOr group_or(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformLogicalOr, props: GROUP, imm: GroupOperation, combines: Or }
    GroupXor group_xor(scope: scalar_int, x: any, ..) -> any { spirv: GroupNonUniformLogicalXor, props: GROUP, imm: GroupOperation, combines: Xor }
}
