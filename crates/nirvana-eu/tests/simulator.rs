//! The simulator on small programs in assembly.

use nirvana_eu::Generation::{self, Gen9, Gen11, Gen12};
use nirvana_eu::sim::{Cause, Dispatch, Fault, Memory, Options, Simulator};
use nirvana_eu::swsb::{self, Wait};
use nirvana_eu::{File, text};

const END: &str = "(W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud
    (W) send (8|M0) null r127 0x27 0x02000010 {EOT}";
/// Stores r10 in surface 0, a dword for each lane.
const STORE: &str = "shl (8|M0) r9.0<1>:ud r1.0<8;8,1>:uw 2:uw
    sends (8|M0) null r9 r10 0x4C 0x02026E00";
const BARRIER: &str = "(W) and (8|M0) r20.0<1>:ud r0.2<0;1,0>:ud 0x7F000000:ud
    (W) send (1|M0) null r20 0x3 0x02000004
    (W) wait n0.0<0;1,0>:ud";
const COUNTING: [u32; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Local ids are in r1, and the eight words of `input` in r4.
fn run_code(
    generation: Generation,
    code: &[u8],
    lanes: u32,
    input: [u32; 8],
    options: Options,
) -> Result<Vec<u32>, Fault> {
    let mut memory = Memory::default();
    let buffer = memory.allocate(vec![0; 4 * lanes as usize]);
    memory.bind(0, buffer);
    let mut dispatch =
        Dispatch { shared_bytes: 64, scratch_bytes: 1024, ..Dispatch::new(8, [lanes, 1, 1]) };
    let payload =
        |thread| [dispatch.local_ids(thread), input.map(u32::to_le_bytes).concat()].concat();
    dispatch.payloads = (0..dispatch.threads()).map(payload).collect();
    Simulator::new(generation, code).unwrap().run(&dispatch, &mut memory, options)?;
    Ok(memory.bytes(buffer).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

fn run_on(
    generation: Generation,
    body: &str,
    lanes: u32,
    input: [u32; 8],
) -> Result<Vec<u32>, Fault> {
    let code = text::assemble(generation, &format!("{body}\n{STORE}\n{END}")).unwrap();
    run_code(generation, &code, lanes, input, Options { step_limit: 10_000, ..Options::default() })
}

fn run(body: &str) -> Vec<u32> {
    run_on(Gen9, body, 8, COUNTING).unwrap()
}

fn cause(body: &str) -> Cause {
    run_on(Gen9, body, 8, COUNTING).unwrap_err().cause
}

/// The first lane's result, given two inputs in r4.0 and r4.1.
fn first(generation: Generation, body: &str, a: u32, b: u32) -> u32 {
    run_on(generation, body, 1, [a, b, 0, 0, 0, 0, 0, 0]).unwrap()[0]
}

#[test]
fn regions_choose_elements_and_all_are_read_before_any_is_written() {
    assert_eq!(run("mov (8|M0) r10.0<1>:ud r4.1<4;4,0>:ud"), [1, 1, 1, 1, 5, 5, 5, 5]);
    let shifted = "mov (8|M0) r10.0<1>:ud r4.0<8;8,1>:ud\nmov (4|M0) r10.1<1>:ud r10.0<4;4,1>:ud";
    assert_eq!(run(shifted), [0, 0, 1, 2, 3, 5, 6, 7]);
    assert_eq!(run("mov (8|M0) r10.0<1>:d 0x7654321F:v"), [u32::MAX, 1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn an_address_for_each_channel_shuffles() {
    let body = "mul (8|M0) r5.0<1>:w r1.0<8;8,1>:w -4:w
        add (8|M0) a0.0<1>:uw r5.0<8;8,1>:w 156:w
        mov (8|M0) r10.0<1>:ud r[a0.0]<1,0>:ud";
    assert_eq!(run(body), [7, 6, 5, 4, 3, 2, 1, 0]);
}

#[test]
fn a_predicate_masks_a_move_and_steers_a_select() {
    let after_compare = |line| {
        run(&format!(
            "cmp (8|M0) (lt)f0.1 null<1>:d r4.0<8;8,1>:d 3:d
            mov (8|M0) r10.0<1>:d 9:d
            {line}"
        ))
    };
    assert_eq!(after_compare("(~f0.1) mov (8|M0) r10.0<1>:d 1:d"), [9, 9, 9, 1, 1, 1, 1, 1]);
    assert_eq!(
        after_compare("(f0.1.any4h) sel (8|M0) r10.0<1>:d r4.0<8;8,1>:d 8:d"),
        [0, 1, 2, 3, 8, 8, 8, 8]
    );
}

#[test]
fn mach_gives_the_high_half_and_from_gen11_the_low_one_without_accwren() {
    let product = |generation, options| {
        let body = format!(
            "mul (1|M0) acc0.0<1>:d r4.0<0;1,0>:d r4.2<0;1,0>:uw
            mach (1|M0) r10.0<1>:d r4.0<0;1,0>:d r4.1<0;1,0>:d {options}"
        );
        first(generation, &body, 0x1234_5678, -0x7654_3210i32 as u32)
    };
    let whole = 0x1234_5678i64 * -0x7654_3210;
    assert_eq!(product(Gen9, "{AccWrEn}"), (whole >> 32) as u32);
    assert_eq!(product(Gen11, "{AccWrEn}"), (whole >> 32) as u32);
    assert_eq!(product(Gen11, ""), whole as u32);
}

#[test]
fn integers_saturate_only_when_asked() {
    let add = |dst| format!("add (1|M0) {dst}r10.0<1>:d r4.0<0;1,0>:d r4.1<0;1,0>:d");
    assert_eq!(first(Gen9, &add(""), 0x7fff_ffff, 2), 0x8000_0001);
    assert_eq!(first(Gen9, &add("(sat)"), 0x7fff_ffff, 2), 0x7fff_ffff);
}

#[test]
fn cr0_governs_denormals_and_rounding_but_not_a_plain_move() {
    let add = "add (1|M0) r10.0<1>:f r4.0<0;1,0>:f r4.1<0;1,0>:f";
    let with = |bits: u32| format!("(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud {bits}:ud\n{add}");
    assert_eq!([first(Gen9, add, 1, 2), first(Gen9, &with(0x80), 1, 2)], [0, 3]);
    assert_eq!(first(Gen9, "mov (1|M0) r10.0<1>:f r4.0<0;1,0>:f", 1, 0), 1);
    let (one, tiny) = (1f32.to_bits(), 1e-20f32.to_bits());
    assert_eq!([first(Gen9, add, one, tiny), first(Gen9, &with(0x10), one, tiny)], [one, one + 1]);
}

#[test]
fn mixed_float_widens_its_halves() {
    let body = "mul (1|M0) r10.0<1>:f r4.0<0;1,0>:f r4.2<0;1,0>:hf";
    assert_eq!(first(Gen9, body, 1e6f32.to_bits(), 0x3e00), 1.5e6f32.to_bits());
}

#[test]
fn a_minimum_prefers_a_number_to_a_nan() {
    let body = "sel (1|M0) (lt)f0.0 r10.0<1>:f r4.0<0;1,0>:f r4.1<0;1,0>:f";
    let (nan, two) = (f32::NAN.to_bits(), 2f32.to_bits());
    assert_eq!([first(Gen9, body, nan, two), first(Gen9, body, two, nan)], [two, two]);
}

#[test]
fn channels_part_and_meet_again() {
    let body = "
        and (8|M0) (ne)f0.0 null<1>:d r4.0<8;8,1>:d 1:d
        (f0.0) if (8|M0) other meet
        mov (8|M0) r10.0<1>:d 100:d
        else (8|M0) meet meet
        other: mov (8|M0) r10.0<1>:d 200:d
        meet: endif (8|M0) top
        top: add (8|M0) (lt)f0.0 r4.0<1>:d r4.0<8;8,1>:d -1:d
        (f0.0) break (8|M0) end end
        cmp (8|M0) (eq)f0.0 null<1>:d r4.0<8;8,1>:d 2:d
        (f0.0) cont (8|M0) end end
        add (8|M0) r10.0<1>:d r10.0<8;8,1>:d 1:d
        end: while (8|M0) top";
    assert_eq!(run(body), [200, 101, 202, 102, 203, 104, 205, 106]);
}

#[test]
fn jumping_over_waiting_channels_is_a_fault() {
    let body = |jip| {
        format!(
            "mov (8|M0) r10.0<1>:d 1:d
            cmp (8|M0) (lt)f0.0 null<1>:d r4.0<8;8,1>:d 2:d
            (f0.0) goto (8|M0) near near
            goto (8|M0) {jip} far
            nop
            near: join (8|M0) far
            mov (8|M0) r10.0<1>:d 2:d
            far: join (8|M0) after
            after:"
        )
    };
    let run = |jip| run_on(Gen11, &body(jip), 8, COUNTING);
    assert_eq!(run("near").unwrap(), [2, 2, 1, 1, 1, 1, 1, 1]);
    assert_eq!(run("far").unwrap_err().cause, Cause::LostChannels(0b11));
}

#[test]
fn the_predicate_of_a_forward_goto_changes_sense_with_gen11() {
    let body = "mov (8|M0) r10.0<1>:d 0:d
        cmp (8|M0) (lt)f0.0 null<1>:d r4.0<8;8,1>:d 2:d
        (f0.0) goto (8|M0) meet meet
        mov (8|M0) r10.0<1>:d 1:d
        meet: join (8|M0) after
        after:";
    assert_eq!(run(body), [1, 1, 0, 0, 0, 0, 0, 0]);
    assert_eq!(run_on(Gen11, body, 8, COUNTING).unwrap(), [0, 0, 1, 1, 1, 1, 1, 1]);
}

#[test]
fn a_barrier_orders_shared_memory_between_threads() {
    let body = |barrier| {
        format!(
            "shl (8|M0) r5.0<1>:ud r1.0<8;8,1>:uw 2:uw
            sends (8|M0) null r5 r5 0x4C 0x02026EFE
            {barrier}
            xor (8|M0) r5.0<1>:ud r5.0<8;8,1>:ud 32:ud
            send (8|M0) r10 r5 0xC 0x02106EFE"
        )
    };
    let swapped: Vec<_> = (0..16).map(|lane| 4 * (lane ^ 8)).collect();
    assert_eq!(run_on(Gen9, &body(BARRIER), 16, COUNTING).unwrap(), swapped);
    let too_soon = run_on(Gen9, &body(""), 16, COUNTING).unwrap_err();
    assert!(matches!(too_soon.cause, Cause::Unwritten { .. }));
}

#[test]
fn a_barrier_that_a_thread_skips_and_an_endless_loop_are_faults() {
    let body = format!(
        "mov (8|M0) r10.0<1>:d 1:d
        (W) cmp (1|M0) (eq)f0.0 null<1>:w r1.0<0;1,0>:w 0:w
        (W&f0.0) jmpi skip
        {BARRIER}
        skip:"
    );
    assert_eq!(run_on(Gen9, &body, 16, COUNTING).unwrap_err().cause, Cause::Deadlock);
    assert_eq!(cause("top: nop\nwhile (8|M0) top"), Cause::StepLimit(10_000));
}

#[test]
fn atomics_take_their_lanes_in_turn() {
    let body = "mov (8|M0) r5.0<1>:ud 0:ud\nsends (8|M0) r10 r5 r4 0x4C 0x0210B700";
    assert_eq!(run(body), [0, 0, 1, 3, 6, 10, 15, 21]);
}

#[test]
fn a_surface_checks_its_bounds_and_other_memory_faults() {
    let load = |at: u32, surface: u8| {
        format!("mov (8|M0) r5.0<1>:ud {at}:ud\nsend (8|M0) r10 r5 0xC 0x02106E{surface:02X}")
    };
    assert_eq!(run(&load(4000, 0)), [0; 8]);
    assert_eq!(cause(&load(0, 7)), Cause::Unbound(7));
    assert_eq!(cause(&load(2, 0)), Cause::Misaligned { address: 2, alignment: 4 });
    assert!(matches!(cause(&load(4000, 255)), Cause::OutsideMemory { address: 4000, .. }));
}

#[test]
fn scratch_keeps_registers_and_which_of_their_bits_are_undefined() {
    let through = |register, slot| {
        format!(
            "(W) sends (8|M0) null r0 {register} 0x4A 0x020E00{slot}
            (W) send (8|M0) r10 r0 0xA 0x021C00{slot}"
        )
    };
    assert_eq!(run(&through("r4", "1F")), COUNTING);
    assert!(matches!(cause(&through("r50", "1F")), Cause::Unwritten { .. }));
    assert!(matches!(cause(&through("r4", "20")), Cause::OutsideMemory { .. }));
}

#[test]
fn an_unwritten_register_is_reported_where_it_matters() {
    let copy = "mov (4|M0) r5.0<1>:d 3:d\n(W) add (8|M0) r10.0<1>:d r5.0<8;8,1>:d 1:d";
    assert_eq!(run_on(Gen9, copy, 4, COUNTING).unwrap(), [4; 4]);
    let Cause::Unwritten { what: "a stored value", origin } = cause(copy) else { panic!() };
    let register = origin.register.unwrap();
    assert_eq!(
        (origin.offset, register.file, register.number, register.offset),
        (16, File::General, 5, 16)
    );
    assert_eq!(run("and (8|M0) r10.0<1>:d r5.0<8;8,1>:d 0:d"), [0; 8]);
    assert!(matches!(
        cause("(W&f1.0) jmpi next\nnext:"),
        Cause::Unwritten { what: "a branch", .. }
    ));
}

#[test]
fn gen12_needs_its_dependencies_written_out() {
    let source = "
        math.inv (8|M0) r10.0<1>:f r4.0<8;8,1>:f {$1}
        shl (8|M0) r9.0<1>:ud r1.0<8;8,1>:uw 2:uw
        send.dc1 (8|M0) null r9 r10 0x40 0x02026E00 {@1,$2}
        (W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud
        (W) send.ts (8|M0) null r127 null 0x0 0x02000010 {EOT,@1}";
    let mut program = text::parse(Gen12, source).unwrap().program;
    let run = |code: Vec<u8>| run_code(Gen12, &code, 1, [4f32.to_bits(); 8], Options::default());
    let fault = run(program.encode(Gen12).unwrap()).unwrap_err();
    assert_eq!(fault.cause, Cause::MissingDependency { earlier: 0, wait: Wait::Destination(1) });
    swsb::annotate(&mut program);
    assert_eq!(run(program.encode(Gen12).unwrap()).unwrap(), [0.25f32.to_bits()]);
}

#[test]
fn what_is_not_modelled_is_named_with_its_place() {
    let fault = run_on(Gen9, "nop\nsend (8|M0) r10 r4 0x2 0x02127001", 8, COUNTING).unwrap_err();
    let text = fault.to_string();
    assert!(
        text.contains("model this message: smpl: ld") && text.contains("at 0x10: send"),
        "{text}"
    );
    assert_eq!(
        cause("mov (1|M0) r10.0<1>:ud tm0.0<0;1,0>:ud"),
        Cause::NotModelled("register tm0".into())
    );
}

#[test]
fn a_trace_has_each_instruction_with_its_mask_and_result() {
    let code =
        text::assemble(Gen9, &format!("add (4|M0) r10.0<1>:d r4.0<4;4,1>:d 16:d\n{END}")).unwrap();
    let mut lines = Vec::new();
    let mut note = |line: &str| lines.push(line.to_owned());
    run_code(Gen9, &code, 3, COUNTING, Options { trace: Some(&mut note), ..Options::default() })
        .unwrap();
    assert_eq!(lines.len(), 3);
    assert!(lines[0].starts_with("0,0,0/0 0x0000 00000007 add"), "{lines:?}");
    assert!(lines[0].ends_with("=> 10 11 12 ?"), "{lines:?}");
}

#[test]
fn mutated_code_never_panics() {
    let source = format!(
        "mad (8|M0) r10.0<1>:f r4.0<2;1>:f r4.0<2;1>:f r4.0<1>:f
        shl (8|M0) r5.0<1>:d r4.0<8;8,1>:d 1:d
        goto (8|M0) next next
        next: {STORE}\n{BARRIER}\n{END}"
    );
    let mut random = fastrand::Rng::with_seed(3);
    let (code, mut ran) = (text::assemble(Gen9, &source).unwrap(), 0);
    for _ in 0..20_000 {
        let (mut code, start) = (code.clone(), 16 * random.usize(..code.len() / 16));
        for _ in 0..random.u32(1..6) {
            code[start + random.usize(..16)] ^= 1 << random.u8(..8);
        }
        if Simulator::new(Gen9, &code).is_ok() {
            let options = Options { step_limit: 100, allow_unwritten: true, ..Options::default() };
            ran += usize::from(run_code(Gen9, &code, 8, [random.u32(..); 8], options).is_ok());
        }
    }
    assert!(ran > 1000);
}
