//! The table of operations. Each function of `math` and `sync` is an operation of its own.

use super::Generation::{self, Gen9, Gen9Lp, Gen11, Gen12};
use super::Generations;

/// Which fields an operation has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A destination and one source.
    Unary,
    /// A destination and two sources.
    Binary,
    /// A destination and three sources.
    Ternary,
    /// A reply, one or two payloads, and a message.
    Send,
    /// One or two targets, or a register that holds them.
    Branch,
    /// `sync`, whose source is `null` or an immediate mask of tokens.
    Sync,
    /// `wait`, whose source is a notification register.
    Wait,
    /// No operands.
    Bare,
}

struct Row {
    format: Format,
    generations: Generations,
    /// The number before Gen12, and from Gen12.
    codes: [u8; 2],
    function: Option<u8>,
}

const ALL: Generations = Generations::ALL;
const TO_9: Generations = Generations::until(Gen9Lp);
const TO_11: Generations = Generations::until(Gen11);
const SPLIT: Generations = Generations(Gen9, Gen11);
const FROM_11: Generations = Generations::since(Gen11);
const FROM_12: Generations = Generations::since(Gen12);

macro_rules! opcodes {
    ($($variant:ident $name:literal $format:ident $generations:ident
        $old:literal $new:literal $(function $function:literal)?;)*) => {
        super::named_enum! {
            /// An operation.
            Opcode { $($variant = $name,)* }
        }

        const ROWS: &[Row] = &[$(Row {
            format: Format::$format,
            generations: $generations,
            codes: [$old, $new],
            function: [$(Some($function),)? None][0],
        },)*];
    };
}

opcodes! {
    Illegal "illegal" Bare ALL 0x00 0x00;
    Nop "nop" Bare ALL 0x7e 0x60;
    Wait "wait" Wait TO_11 0x30 0x30;
    SyncNop "sync.nop" Sync FROM_12 0x01 0x01 function 0;
    SyncAllRead "sync.allrd" Sync FROM_12 0x01 0x01 function 2;
    SyncAllWrite "sync.allwr" Sync FROM_12 0x01 0x01 function 3;
    SyncBarrier "sync.bar" Sync FROM_12 0x01 0x01 function 14;
    SyncHost "sync.host" Sync FROM_12 0x01 0x01 function 15;

    Mov "mov" Unary ALL 0x01 0x61;
    Sel "sel" Binary ALL 0x02 0x62;
    Movi "movi" Binary ALL 0x03 0x63;
    Not "not" Unary ALL 0x04 0x64;
    And "and" Binary ALL 0x05 0x65;
    Or "or" Binary ALL 0x06 0x66;
    Xor "xor" Binary ALL 0x07 0x67;
    Shr "shr" Binary ALL 0x08 0x68;
    Shl "shl" Binary ALL 0x09 0x69;
    Smov "smov" Binary TO_11 0x0a 0x6a;
    Asr "asr" Binary ALL 0x0c 0x6c;
    Ror "ror" Binary FROM_11 0x0e 0x6e;
    Rol "rol" Binary FROM_11 0x0f 0x6f;
    Cmp "cmp" Binary ALL 0x10 0x70;
    Cmpn "cmpn" Binary ALL 0x11 0x71;
    Csel "csel" Ternary ALL 0x12 0x72;
    Bfrev "bfrev" Unary ALL 0x17 0x77;
    Bfe "bfe" Ternary ALL 0x18 0x78;
    Bfi1 "bfi1" Binary ALL 0x19 0x79;
    Bfi2 "bfi2" Ternary ALL 0x1a 0x7a;

    Jmpi "jmpi" Branch ALL 0x20 0x20;
    Brd "brd" Branch ALL 0x21 0x21;
    If "if" Branch ALL 0x22 0x22;
    Brc "brc" Branch ALL 0x23 0x23;
    Else "else" Branch ALL 0x24 0x24;
    Endif "endif" Branch ALL 0x25 0x25;
    While "while" Branch ALL 0x27 0x27;
    Break "break" Branch ALL 0x28 0x28;
    Cont "cont" Branch ALL 0x29 0x29;
    Halt "halt" Branch ALL 0x2a 0x2a;
    Calla "calla" Branch ALL 0x2b 0x2b;
    Call "call" Branch ALL 0x2c 0x2c;
    Ret "ret" Branch ALL 0x2d 0x2d;
    Goto "goto" Branch ALL 0x2e 0x2e;
    Join "join" Branch ALL 0x2f 0x2f;

    Send "send" Send ALL 0x31 0x31;
    Sendc "sendc" Send ALL 0x32 0x32;
    Sends "sends" Send SPLIT 0x33 0x33;
    Sendsc "sendsc" Send SPLIT 0x34 0x34;

    MathInv "math.inv" Unary ALL 0x38 0x38 function 1;
    MathLog "math.log" Unary ALL 0x38 0x38 function 2;
    MathExp "math.exp" Unary ALL 0x38 0x38 function 3;
    MathSqrt "math.sqt" Unary ALL 0x38 0x38 function 4;
    MathRsqrt "math.rsqt" Unary ALL 0x38 0x38 function 5;
    MathSin "math.sin" Unary ALL 0x38 0x38 function 6;
    MathCos "math.cos" Unary ALL 0x38 0x38 function 7;
    MathFdiv "math.fdiv" Binary TO_11 0x38 0x38 function 9;
    MathPow "math.pow" Binary TO_11 0x38 0x38 function 10;
    MathDivide "math.idiv" Binary ALL 0x38 0x38 function 11;
    MathQuotient "math.iqot" Binary ALL 0x38 0x38 function 12;
    MathRemainder "math.irem" Binary ALL 0x38 0x38 function 13;
    MathInvMacro "math.invm" Binary ALL 0x38 0x38 function 14;
    MathRsqrtMacro "math.rsqtm" Unary ALL 0x38 0x38 function 15;

    Add "add" Binary ALL 0x40 0x40;
    Mul "mul" Binary ALL 0x41 0x41;
    Avg "avg" Binary ALL 0x42 0x42;
    Frc "frc" Unary ALL 0x43 0x43;
    Rndu "rndu" Unary ALL 0x44 0x44;
    Rndd "rndd" Unary ALL 0x45 0x45;
    Rnde "rnde" Unary ALL 0x46 0x46;
    Rndz "rndz" Unary ALL 0x47 0x47;
    Mac "mac" Binary ALL 0x48 0x48;
    Mach "mach" Binary ALL 0x49 0x49;
    Lzd "lzd" Unary ALL 0x4a 0x4a;
    Fbh "fbh" Unary ALL 0x4b 0x4b;
    Fbl "fbl" Unary ALL 0x4c 0x4c;
    Cbit "cbit" Unary ALL 0x4d 0x4d;
    Addc "addc" Binary ALL 0x4e 0x4e;
    Subb "subb" Binary ALL 0x4f 0x4f;
    Sad2 "sad2" Binary TO_9 0x50 0x50;
    Sada2 "sada2" Binary TO_9 0x51 0x51;
    Dp4 "dp4" Binary TO_9 0x54 0x54;
    Dph "dph" Binary TO_9 0x55 0x55;
    Dp3 "dp3" Binary TO_9 0x56 0x56;
    Dp2 "dp2" Binary TO_9 0x57 0x57;
    Dp4a "dp4a" Ternary FROM_12 0x58 0x58;
    Line "line" Binary TO_9 0x59 0x59;
    Pln "pln" Binary TO_9 0x5a 0x5a;
    Mad "mad" Ternary ALL 0x5b 0x5b;
    Lrp "lrp" Ternary TO_9 0x5c 0x5c;
    Madm "madm" Ternary TO_11 0x5d 0x5d;
}

/// For each generation, the first operation with each number.
static BY_CODE: [[Option<Opcode>; 128]; Generation::ALL.len()] = {
    let mut table = [[None; 128]; Generation::ALL.len()];
    let mut at = table.len() * ROWS.len();
    while at > 0 {
        at -= 1;
        let (generation, opcode) = (Generation::ALL[at / ROWS.len()], Opcode::ALL[at % ROWS.len()]);
        if opcode.exists_on(generation) {
            table[generation as usize][opcode.code(generation) as usize] = Some(opcode);
        }
    }
    table
};

impl Opcode {
    const fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub const fn format(self) -> Format {
        self.row().format
    }

    pub const fn exists_on(self, generation: Generation) -> bool {
        self.row().generations.contains(generation)
    }

    pub(crate) const fn code(self, generation: Generation) -> u8 {
        self.row().codes[matches!(generation, Gen12) as usize]
    }

    pub(crate) const fn function(self) -> Option<u8> {
        self.row().function
    }

    /// The operation with this number; for `math` and `sync`, their first function.
    pub(crate) fn from_code(generation: Generation, code: u8) -> Option<Self> {
        BY_CODE[generation as usize][usize::from(code & 0x7f)]
    }

    /// Another function of the same `math` or `sync`.
    pub(crate) fn with_function(self, generation: Generation, function: u8) -> Option<Self> {
        Self::ALL[self as usize..]
            .iter()
            .copied()
            .take_while(|other| other.row().codes == self.row().codes)
            .find(|other| other.function() == Some(function) && other.exists_on(generation))
    }

    pub fn is_math(self) -> bool {
        self.row().codes[0] == 0x38
    }

    pub fn is_integer_division(self) -> bool {
        matches!(self, Self::MathDivide | Self::MathQuotient | Self::MathRemainder)
    }

    /// Whether this is a step of the IEEE division or square root, whose operands name an extra
    /// accumulator each in place of a region.
    pub fn is_macro(self) -> bool {
        matches!(self, Self::Madm | Self::MathInvMacro | Self::MathRsqrtMacro)
    }

    /// Whether a negated source means its complement.
    pub fn is_logic(self) -> bool {
        matches!(self, Self::Not | Self::And | Self::Or | Self::Xor)
    }

    pub fn is_send(self) -> bool {
        self.format() == Format::Send
    }

    /// Whether this is a send with two payloads.
    pub fn is_split_send(self, generation: Generation) -> bool {
        matches!(self, Self::Sends | Self::Sendsc) || self.is_send() && generation == Gen12
    }

    /// Whether on Gen12 it runs beside the in-order pipeline and is tracked by a token.
    pub fn is_out_of_order(self) -> bool {
        self.is_send() || self.is_math()
    }

    /// Whether it reads the accumulator without naming it.
    pub fn reads_accumulator(self) -> bool {
        matches!(self, Self::Mac | Self::Mach | Self::Sada2)
    }

    pub fn has_destination(self) -> bool {
        matches!(self.format(), Format::Unary | Format::Binary | Format::Ternary | Format::Send)
            || matches!(self, Self::Call | Self::Calla)
    }

    /// How many of [`jip` and `uip`](super::Instruction::targets) it has.
    pub fn target_count(self) -> usize {
        match self {
            Self::If | Self::Else | Self::Break | Self::Cont | Self::Halt => 2,
            Self::Goto | Self::Brc => 2,
            Self::Ret => 0,
            _ => usize::from(self.format() == Format::Branch),
        }
    }

    /// Whether source 0 may hold the targets.
    pub fn may_branch_by_register(self) -> bool {
        matches!(self, Self::Jmpi | Self::Brd | Self::Brc | Self::Call | Self::Calla | Self::Ret)
    }

    /// Whether it has a `.b` form.
    pub fn has_branch_control(self) -> bool {
        matches!(self, Self::If | Self::Else | Self::Goto)
    }

    /// Whether the execution size and first channel mean anything to it.
    pub fn has_exec_size(self) -> bool {
        !matches!(self.format(), Format::Bare | Format::Sync | Format::Wait) && self != Self::Jmpi
    }
}
