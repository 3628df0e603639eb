//! Rules for sends and their descriptors.

use super::rule::{Fault, Group, destination, rules, source, whole};
use super::subject::Subject;
use crate::isa::{File, Footprint, Generation, Options};
use crate::send::SharedFunction;

pub static GROUP: Group = Group {
    applies: |s| s.opcode.is_send(),
    rules: rules! {
        S1 Error ALL payload_elsewhere {
            "Payloads are in general registers, named directly. The second may be `null`."
            fix "Copy the payload to general registers."
            legal "send (8|M0) r4 r6 0xC 0x02106E00"
            illegal "send (8|M0) r4 r[a0.0] 0xC 0x02106E00"
        }
        S2 Error FROM_9 payloads_overlap {
            "The two payloads do not overlap."
            fix "Copy one payload to other registers."
            legal "sends (16|M0) null:ud r6 r8 0x8C 0x04025E00"
            illegal "sends (16|M0) null:ud r6 r7 0x8C 0x04025E00"
        }
        S3 Error ALL low_final_payload {
            "A send that ends the thread has its payloads in r112 to r127."
            fix "Copy the payload to r112 or above."
            legal "send (8|M0) null r112 0x27 0x02000010 {EOT}"
            illegal "send (8|M0) null r111 0x27 0x02000010 {EOT}"
        }
        S4 Error TO_9 overlapping_reply_in_last_register {
            "A reply that reaches r127 does not overlap the payload."
            fix "Move the reply or the payload."
            legal "send (16|M0) r126 r124 0xC 0x04205E00"
            illegal "send (16|M0) r126 r125 0xC 0x04205E00"
        }
        S5 Error ALL urb_without_header {
            "A URB message has a header."
            fix "Put the URB handles first, and set bit 19 of the descriptor."
            legal "send (8|M0) null r6 0x6 0x04080007"
            illegal "send (8|M0) null r6 0x6 0x04000007"
        }
        S6 Error ALL unknown_urb_operation {
            "A URB message is a known operation, and a read has a reply."
            fix "Use operation 7 to write, or 8 with a reply to read."
            legal "send (8|M0) r4 r6 0x6 0x02180008"
            illegal "send (8|M0) r4 r6 0x6 0x0218000C"
        }
        S7 Error ALL unknown_function {
            "A message goes to a shared function that exists."
            fix "Correct the low four bits of the extended descriptor."
            legal "send (8|M0) r4 r6 0xC 0x02106E00"
            illegal "send (8|M0) r4 r6 0xF 0x02106E00"
        }
        S8 Error ALL impossible_lengths {
            "The first payload has at least one register, a `null` one has none, and a reply has \
             at most 16, or none if the thread ends."
            fix "Correct the lengths in the descriptors."
            legal "send (8|M0) null r127 0x27 0x02000010 {EOT}"
            illegal "send (8|M0) r4 r127 0x27 0x02100010 {EOT}"
        }
        S9 Error ALL lengths_unlike_message {
            "A data-port message has the header, and the payload and reply lengths, that its \
             operation needs."
            fix "Correct the lengths, or the message's width and components."
            legal "send (16|M0) r4 r6 0xC 0x04205E00"
            illegal "send (16|M0) r4 r6 0xC 0x04105E00"
        }
        S10 Error ALL reply_elsewhere {
            "A reply goes to general registers or to `null`."
            fix "Receive it in general registers, and move it."
            legal "send (8|M0) r4 r6 0xC 0x02106E00"
            illegal "send (8|M0) acc0 r6 0xC 0x02106E00"
        }
    },
};

/// A payload's registers, of which there is at least one.
fn payload(s: &Subject, index: usize) -> Option<Footprint> {
    let register = s.src[index].place.in_file(File::General)?;
    Some(Footprint::whole(
        register.number.into(),
        s.message.payload_length(index).unwrap_or(1).max(1).into(),
    ))
}

fn payload_elsewhere(s: &Subject) -> Fault {
    source(0, payload(s, 0).is_none())
        .or(source(1, payload(s, 1).is_none() && !s.src[1].place.is_null()))
}

fn payloads_overlap(s: &Subject) -> Fault {
    source(1, payload(s, 0)?.overlap(payload(s, 1)?).is_some())
}

fn low_final_payload(s: &Subject) -> Fault {
    s.any_source(s.has(Options::END_OF_THREAD), |source| {
        source.place.in_file(File::General).is_some_and(|r| r.number < 112)
    })
}

fn overlapping_reply_in_last_register(s: &Subject) -> Fault {
    let reply = s.written()?;
    let overlaps = |index| payload(s, index).and_then(|payload| payload.overlap(reply)).is_some();
    destination(reply.registers().contains(&127) && (overlaps(0) || overlaps(1)))
}

fn urb_descriptor(s: &Subject) -> Option<u32> {
    s.message.descriptor.immediate().filter(|_| s.message.function == SharedFunction::Urb)
}

fn urb_without_header(s: &Subject) -> Fault {
    urb_descriptor(s).and(whole(s.message.has_header() == Some(false)))
}

fn unknown_urb_operation(s: &Subject) -> Fault {
    whole(match urb_descriptor(s)? & 0xf {
        // Whole words of 16 and 32 bytes, which only Gen8's vector shaders move.
        0..=3 => s.generation > Generation::Gen8,
        4..=7 => false,
        8 => s.message.reply_length() == Some(0),
        _ => true,
    })
}

fn unknown_function(s: &Subject) -> Fault {
    use SharedFunction::{Reserved1, Reserved14, Reserved15};
    whole(matches!(s.message.function, Reserved1 | Reserved14 | Reserved15))
}

fn impossible_lengths(s: &Subject) -> Fault {
    let longest_reply = if s.has(Options::END_OF_THREAD) { 0 } else { 16 };
    source(0, s.message.payload_length(0) == Some(0))
        .or(source(1, s.src[1].place.is_null() && s.message.payload_length(1) > Some(0)))
        .or(destination(s.message.reply_length() > Some(longest_reply)))
}

fn lengths_unlike_message(s: &Subject) -> Fault {
    let (operation, lengths) = (s.message.operation()?, s.message.lengths()?);
    if matches!(s.message.function, SharedFunction::Gateway | SharedFunction::ThreadSpawner) {
        return None;
    }
    let [addresses, sent, returned] = operation.registers();
    let needed = u8::from(lengths.header) + addresses + sent;
    // A read without a reply is a prefetch.
    source(
        0,
        operation.needs_header() && !lengths.header
            || lengths.payloads[0] + lengths.payloads[1] != needed,
    )
    .or(destination(lengths.reply != returned && !(lengths.reply == 0 && s.dst.place.is_null())))
}

fn reply_elsewhere(s: &Subject) -> Fault {
    destination(s.dst.place.is_architecture() && !s.dst.place.is_null())
}
