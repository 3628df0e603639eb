//! Undefined behaviour ends a run; poison only travels.

use super::*;
use nirvana_interp::ErrorKind;

fn binary(body: &str, x: u64, y: u64) -> Result<Option<u64>> {
    let text = format!("fn @f(%x: u32, %y: u32) -> u32 {{\nentry:\n{body}\nreturn %r\n}}");
    Ok(call(&text, &[x, y])?[0])
}

#[test]
fn undefined_arithmetic_names_its_instruction_and_line() {
    let text = "const %file = string \"a.comp\"
        fn @f(%x: i32, %y: i32) -> i32 {
            %q = sdiv %x, %y [at 12:3 in %file]
            return %q
        }";
    assert_eq!(call(text, &[0x8000_0000, 2]), Ok(vec![Some(0xc000_0000)]));
    let error = call(text, &[1, 0]).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Undefined);
    assert_eq!(
        error.to_string(),
        "`sdiv` \"q\" at a.comp:12: undefined behaviour: division by zero"
    );
    assert_fails(call(text, &[0x8000_0000, 0xffff_ffff]), "overflows");
    let convert = "%f: f32 = bitcast %x\n%r: u32 = f2u %f";
    assert_eq!(binary(convert, (-0.5f32).to_bits().into(), 0), Ok(Some(0)));
    assert_fails(binary(convert, (-1f32).to_bits().into(), 0), "-1 is out of range");
}

#[test]
fn poison_is_harmless_where_it_is_not_chosen() {
    let shift = "%s = shl %x, %y\n";
    assert_eq!(binary(&format!("{shift}%r = iand %s, 0"), 1, 32), Ok(None));
    let guarded = format!("{shift}%fits = ult %y, 32\n%r = select %fits, %s, 7");
    assert_eq!(binary(&guarded, 1, 32), Ok(Some(7)));
    assert_eq!(binary(&guarded, 1, 31), Ok(Some(1 << 31)));
}

#[test]
fn branching_or_dividing_on_poison_is_undefined() {
    let branch = "%r = shl %x, %y\n%c = ieq %r, 0\nbranch_if %c, a, b merge b\na:\nbranch b\nb:";
    assert_fails(binary(branch, 1, 32), "the condition is poison, from `shl`");
    assert_fails(binary("%s = shl %x, %y\n%r = udiv 8, %s", 1, 33), "the divisor is poison");
    assert_eq!(binary("%s = shl %x, %y\n%r = udiv %s, 8", 1, 33), Ok(None));
}

#[test]
fn a_broken_promise_not_to_wrap_is_poison() {
    assert_eq!(binary("%r = iadd %x, %y [no_signed_wrap]", 0x7fff_ffff, 1), Ok(None));
    assert_eq!(binary("%r = iadd %x, %y [no_signed_wrap]", 0xffff_ffff, 1), Ok(Some(0)));
    assert_eq!(binary("%r = iadd %x, %y [no_unsigned_wrap]", 0xffff_ffff, 1), Ok(None));
}

#[test]
fn undefined_lanes_and_bytes_stay_apart_from_the_others() {
    let lanes = "fn @f(%x: u32) -> u32x3 {
        %v = insert u32x2(undef), %x, 0
        %w = iadd %v, 1
        %r = shuffle %w, %w, (1, 0, _)
        return %r
    }";
    assert_eq!(call(lanes, &[4]), Ok(vec![None, Some(5), None]));
    let bytes = "%v = variable u32\n%old = load %v\n%new = bitfield_insert %old, %x, 8, 8\n%r = iand %new, %y";
    assert_eq!(binary(bytes, 0x5a, 0xff00), Ok(Some(0x5a00)));
    assert_eq!(binary(bytes, 0x5a, 0xff01), Ok(None));
}

#[test]
fn a_runaway_loop_meets_the_step_limit() {
    let module = compute(1, "", "branch spin\nspin:\nbranch spin merge none continue spin");
    let options = Options { step_limit: 1000, ..Options::default() };
    assert_eq!(
        dispatch(&module, &options, with_data(&[0])).unwrap_err().kind,
        ErrorKind::StepLimit
    );
}

#[test]
fn an_unknown_instruction_is_refused_by_name() {
    let error = binary("%t: u64 = generic ReadClockKHR 3\n%r: u32 = u2u %t", 0, 0).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Unsupported);
    assert!(error.to_string().starts_with("`OpReadClockKHR`"), "{error}");
}

#[test]
fn a_variable_is_poison_once_its_lifetime_has_ended() {
    let read_after = |marker: &str| {
        let body = format!("%v = variable u32\nstore %v, 7\n{marker}\n%x = load %v\nreturn %x");
        call(&format!("memory_model Physical64 OpenCL\nfn @f() -> u32 {{\n{body}\n}}"), &[])
            .unwrap()
    };
    assert_eq!(read_after("lifetime_stop %v, 0"), [None]);
    assert_eq!(read_after(""), [Some(7)]);
}
