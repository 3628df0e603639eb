//! Message descriptors, built and taken apart.

use nirvana_eu::send::{Addressing, Lengths, Message, Operation, SharedFunction, Surface};

#[test]
fn descriptors_that_compilers_emit() {
    use SharedFunction::*;
    let cases = [
        (
            DataCache1,
            0x0420_5e01,
            "dc1: untyped read of x, SIMD16, surface 1; sends 2+0, returns 2",
        ),
        (
            DataCache1,
            0x0210_b7fe,
            "dc1: atomic add of 4 bytes, SIMD8, shared memory; sends 1+0, returns 1",
        ),
        (
            DataCache1,
            0x0806_91ff,
            "dc1: scattered write of 1 x 4 bytes, SIMD16, 64-bit addresses, stateless; sends 4+0, returns 0",
        ),
        (
            ConstantCache,
            0x0228_0305,
            "dcro: block read of 64 bytes, surface 5; sends 1h+0, returns 2",
        ),
        (DataCache0, 0x0219_e0fe, "dc0: shared memory fence; sends 1h+0, returns 1"),
        (Sampler, 0x0464_0006, "smpl: sample, SIMD16, surface 6, sampler 0; sends 2+0, returns 6"),
    ];
    for (function, descriptor, words) in cases {
        assert_eq!(Message::immediate(function, descriptor, 0).to_string(), words);
    }
}

#[test]
fn building() {
    let store = |lanes| Operation::Untyped {
        write: true,
        addressing: Addressing::Offset(Surface(3)),
        lanes,
        components: 1,
    };
    assert_eq!(store(16).registers(), [2, 2, 0]);
    let lengths = Lengths { header: false, payloads: [2, 2], reply: 0 };
    assert_eq!(
        Message::new(store(16), lengths),
        Some(Message::immediate(SharedFunction::DataCache1, 0x0402_5e03, 0x80))
    );
    assert_eq!(Message::new(store(32), lengths), None);
    assert_eq!(Message::new(store(16), Lengths { reply: 32, ..lengths }), None);
}

#[test]
fn whatever_decodes_can_be_built() {
    for &function in SharedFunction::ALL {
        for operation in (0..1 << 11).filter_map(|high| Operation::decode(function, high << 8 | 4))
        {
            let (function, control) = operation.encode().unwrap_or_else(|| panic!("{operation:?}"));
            assert_eq!(Operation::decode(function, control), Some(operation));
        }
    }
}
