//! The macro that turns the opcode table into the enum, its facts, its meaning and builder methods.

macro_rules! maybe {
    () => { None };
    ($value:expr) => { Some($value) };
}

macro_rules! either {
    ($default:expr) => { $default };
    ($default:expr, $value:expr) => { $value };
}

/// Expands to its first part, once for each time that the second is given.
macro_rules! given {
    ($value:expr, $witness:expr) => { $value };
}

macro_rules! class {
    (int) => { Class::Int };
    (uint) => { Class::Uint };
    (same) => { Class::Same };
    (float) => { Class::Float };
    (bool) => { Class::Bool };
    (lane) => { Class::Lane };
    (any_int) => { Class::AnyInt };
    (any_uint) => { Class::AnyUint };
    (any_float) => { Class::AnyFloat };
    (scalar_int) => { Class::ScalarInt };
    (void) => { Class::Void };
    (any) => { Class::Any };
}

/// A method takes the result's type only if the operands do not decide it. Operations that need
/// more than that have methods written by hand.
macro_rules! builder_method {
    ($(#[$doc:meta])* $op:ident $name:ident($($arg:ident)*) any) => {};
    ($(#[$doc:meta])* $op:ident $name:ident($($arg:ident)*) void) => {};
    ($(#[$doc:meta])* $op:ident $name:ident($($arg:ident)*) $result:ident $to:ident) => {
        $(#[$doc])*
        pub fn $name(&mut self, $($arg: Value,)* $to: Type) -> Value {
            self.apply_as(Op::$op, $to, &[$($arg),*])
        }
    };
    ($(#[$doc:meta])* $op:ident $name:ident($($arg:ident)*) $result:ident) => {
        $(#[$doc])*
        pub fn $name(&mut self, $($arg: Value),*) -> Value {
            self.apply(Op::$op, &[$($arg),*])
        }
    };
}

/// One lane's outcome, or nothing for an entry without `eval`.
macro_rules! lane_outcome {
    ($args:ident $width:ident ($($arg:ident)*) ($($to:ident)?) [$($undefined:expr)?] [$($poison:expr)?] []) => { None };
    ($args:ident $width:ident ($($arg:ident)*) ($($to:ident)?) [$($undefined:expr)?] [$($poison:expr)?] [$eval:expr]) => {{
        let &[$($arg),*] = $args else { return None };
        $(let $to = $width;)?
        Some(Outcome { value: $eval, undefined: maybe!($($undefined)?), poison: maybe!($($poison)?) })
    }};
}

/// Splits an operand list into its named operands and whether more may follow.
macro_rules! operands {
    ($then:ident! { $($before:tt)* } ($($arg:ident: $class:ident),*) { $($after:tt)* }) => {
        $then! { $($before)* ($($arg)*) $($after)* }
    };
    ($then:ident! { $($before:tt)* } ($($arg:ident: $class:ident,)* ..) { $($after:tt)* }) => {
        $then! { $($before)* ($($arg)*) $($after)* }
    };
    (facts ($($arg:ident: $class:ident),*)) => { (&[$(class!($class)),*], false) };
    (facts ($($arg:ident: $class:ident,)* ..)) => { (&[$(class!($class)),*], true) };
}

macro_rules! ops {
    ($(
        $(#[$doc:meta])*
        $op:ident $name:ident $operands:tt -> $result:ident $(($to:ident))? {
            $(spirv: $spirv:ident,)?
            $(mirror: $mirror:ident,)?
            $(glsl: $glsl:ident,)?
            $(opencl: $opencl:ident,)?
            props: $props:expr
            $(, imm: $imm:ident)?
            $(, inverse: $inverse:ident)?
            $(, combines: $combines:ident)?
            $(, undefined_if: $undefined:expr)?
            $(, poison_if: $poison:expr)?
            $(, eval: $eval:expr)?
            $(, lanes: $lanes:path)?
        }
    )*) => {
        /// An operation. Its entry in the table is [`Op::info`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u16)]
        pub enum Op {
            $($(#[$doc])* $op,)*
        }

        const COUNT: usize = [$(Op::$op),*].len();

        const fn describe(op: Op) -> Info {
            match op {
                $(Op::$op => Info::new(
                    operands!(facts $operands),
                    class!($result),
                    $props
                        $(.union(given!(Props::PARTIAL, $undefined)))?
                        $(.union(given!(Props::POISONS, $poison)))?
                        $(.union(given!(Props::FOLDS, $eval)))?
                        $(.union(given!(Props::FOLDS, $lanes)))?,
                    either!(Immediate::Own $(, Immediate::$imm)?),
                    [maybe!($(op::$spirv)?), maybe!($(op::$mirror)?), maybe!($(glsl::$glsl)?), maybe!($(opencl::$opencl)?)],
                    [maybe!($(Op::$inverse)?), maybe!($(Op::$combines)?)],
                ),)*
            }
        }

        static INFO: [Info; COUNT] = [$(describe(Op::$op)),*];
        static PROPS: [Props; COUNT] = [$(describe(Op::$op).props),*];

        impl Op {
            /// Every operation, in the order of their numbers.
            pub const ALL: [Op; COUNT] = [$(Op::$op),*];

            #[inline]
            pub const fn info(self) -> &'static Info {
                &INFO[self as usize]
            }

            #[inline]
            pub const fn props(self) -> Props {
                PROPS[self as usize]
            }

            /// The name in IR text and in rules.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Op::$op => stringify!($name),)*
                }
            }

            pub fn named(name: &str) -> Option<Op> {
                match name {
                    $(stringify!($name) => Some(Op::$op),)*
                    _ => None,
                }
            }

            /// One lane of a per-component operation, whose result is `width` bits wide.
            pub fn eval<N: Number>(self, args: &[N], width: u32) -> Option<Outcome<N>> {
                match self {
                    $(Op::$op => operands!(lane_outcome! { args width } $operands {
                        ($($to)?) [$($undefined)?] [$($poison)?] [$($eval)?]
                    }),)*
                }
            }

            /// The meaning of an operation whose lanes are not independent: a function that
            /// appends the result's lanes, given those of each operand.
            pub fn eval_lanes<N: Number>(self) -> Option<vector::Meaning<N>> {
                match self {
                    $(Op::$op => maybe!($($lanes as fn(&[&[N]], Shape, &mut Vec<N>))?),)*
                }
            }
        }

        impl Builder<'_> {
            $(operands!(builder_method! { $(#[$doc])* $op $name } $operands { $result $($to)? });)*
        }
    };
}
