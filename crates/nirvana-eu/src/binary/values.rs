//! What the values of fields mean. `None` marks a reserved value.

use crate::isa::{Condition, File, Options, PredicateMode, Region, Swsb, Token, TokenUse, Type};

/// A table of meanings, with `_` for a reserved value.
macro_rules! table {
    ($enum:ident: $($entry:tt)*) => { &[$(table!(@entry $enum $entry)),*] };
    (@entry $enum:ident _) => { None };
    (@entry $enum:ident $variant:ident) => { Some($enum::$variant) };
    (@entry $enum:ident $number:literal) => { Some($number) };
}

/// What an operand's file field chooses among.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bank {
    Architecture,
    General,
    Immediate,
}

pub const BANKS: &[Option<Bank>] = table!(Bank: Architecture General _ Immediate);
pub const GENERAL_OR_ARCHITECTURE: &[Option<Bank>] = table!(Bank: General Architecture);
pub const GENERAL_OR_IMMEDIATE: &[Option<Bank>] = table!(Bank: General Immediate);

/// By the high four bits of an architecture register's number.
pub const ARCHITECTURE_FILES: &[Option<File>] = table!(File:
    Null Address Accumulator Flag ChannelEnable MessageControl StackPointer State Control
    Notification InstructionPointer ThreadDependency Timestamp FlowControl _ Debug);

pub struct Types {
    pub register: &'static [Option<Type>],
    /// Align1 three-source instructions use `register`, with their float bit as bit 3.
    pub immediate: &'static [Option<Type>],
}

pub const GEN8_TYPES: Types = Types {
    register: table!(Type: UD D UW W UB B DF F UQ Q HF),
    immediate: table!(Type: UD D UW W UV VF V F UQ Q DF HF),
};
pub const GEN11_TYPES: Types = Types {
    register: table!(Type: UD D UW W UB B UQ Q HF F DF NF),
    immediate: table!(Type: UD D UW W UV V UQ Q HF F DF VF),
};
pub const GEN12_TYPES: Types = Types {
    register: table!(Type: UB UW UD UQ B W D Q _ HF F DF),
    immediate: table!(Type: UV UW UD UQ V W D Q VF HF F DF),
};
pub const ALIGN16_TERNARY_TYPES: &[Option<Type>] = table!(Type: F D UD DF HF);

pub const EXEC_SIZES: &[Option<u8>] = table!(u8: 1 2 4 8 16 32);
pub const WIDTHS: &[Option<u8>] = table!(u8: 1 2 4 8 16);
pub const HORIZONTAL_STRIDES: &[Option<u8>] = table!(u8: 0 1 2 4);
pub const TERNARY_DESTINATION_STRIDES: &[Option<u8>] = table!(u8: 1 2);
pub const VERTICAL_STRIDES: &[Option<u8>] = table!(u8: 0 1 2 4 8 16 32 _ _ _ _ _ _ _ _ 255);
const _: () = assert!(Region::ADDRESS_PER_ROW == 255);

/// In these three, zero means that there is none.
pub const CONDITIONS: &[Option<Condition>] = table!(Condition:
    _ Equal NotEqual Greater GreaterOrEqual Less LessOrEqual _ Overflow Unordered);
pub const ALIGN1_PREDICATES: &[Option<PredicateMode>] = table!(PredicateMode:
    _ Normal AnyV AllV Any2H All2H Any4H All4H Any8H All8H Any16H All16H Any32H All32H);
pub const ALIGN16_PREDICATES: &[Option<PredicateMode>] =
    table!(PredicateMode: _ Normal X Y Z W Any4H All4H);

pub const THREAD_CONTROLS: [Options; 4] =
    [Options::empty(), Options::ATOMIC, Options::SWITCH, Options::NO_PREEMPT];

/// The macro register field's value for none.
pub const NO_MACRO_REGISTER: u8 = 8;

const TOKEN_USES: &[Option<TokenUse>] = table!(TokenUse: _ _ Destination Source Set);

/// With a distance there is no room to say how the token is used.
fn use_beside_distance(out_of_order: bool) -> TokenUse {
    if out_of_order { TokenUse::Set } else { TokenUse::Destination }
}

pub fn decode_swsb(code: u8, out_of_order: bool) -> Option<Swsb> {
    let token = |usage| Some(Token { id: code & 0xf, usage });
    Some(match code {
        0..8 => Swsb { distance: code, token: None },
        0x90.. => Swsb { distance: code >> 4 & 7, token: token(use_beside_distance(out_of_order)) },
        _ => Swsb { distance: 0, token: token((*TOKEN_USES.get(usize::from(code >> 4))?)?) },
    })
}

pub fn encode_swsb(swsb: Swsb, out_of_order: bool) -> Option<u8> {
    match (swsb.distance, swsb.token) {
        (8.., _) | (_, Some(Token { id: 16.., .. })) => None,
        (distance, None) => Some(distance),
        (0, Some(token)) => {
            Some((super::field::code_of(TOKEN_USES, token.usage)? as u8) << 4 | token.id)
        }
        (distance, Some(token)) => (token.usage == use_beside_distance(out_of_order))
            .then_some(0x80 | distance << 4 | token.id),
    }
}
