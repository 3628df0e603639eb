//! Layouts, bounds and pointers.

use super::*;

#[test]
fn only_robust_access_excuses_a_miss_of_a_buffer() {
    let body = "%n = load %own\n%p = chain %data, 0, %n\n%x = load %p [speculatable]\nstore %p, 9\nstore %own, %x\nreturn";
    let module = compute(1, "", body);
    assert_eq!(words(&module, &[1, 5]), [5, 9]);
    let plain = dispatch(&module, &Options::default(), with_data(&[2, 5]));
    assert_fails(
        plain,
        "4 bytes at offset 8 are out of bounds of `variable` \"data\", which has 8",
    );
    let robust = Options { robust_buffer_access: true, ..Options::default() };
    assert_eq!(dispatch(&module, &robust, with_data(&[2, 5])), Ok(vec![None, Some(5)]));
    assert_fails(dispatch(&module, &robust, Resources::default()), "\"data\" is not bound");
}

#[test]
fn an_index_may_not_reach_the_next_member() {
    let body =
        "%v = variable $Pair, null\n%n = load %own\n%p = chain %v, 0, %n\nstore %p, 1\nreturn";
    let module = compute(1, "type $Pair = struct { array<u32, 2>, u32 }", body);
    let robust = Options { robust_buffer_access: true, ..Options::default() };
    assert!(dispatch(&module, &robust, with_data(&[1])).is_ok());
    for index in [2, u32::MAX] {
        assert_fails(
            dispatch(&module, &robust, with_data(&[index])),
            "an index into `variable` \"v\"",
        );
    }
}

#[test]
fn a_row_major_matrix_is_read_across_its_strides() {
    let declarations =
        "type $M = struct [Block] { matrix<f32x2, 3> [Offset 4, RowMajor, MatrixStride 16] }
        %m = variable Uniform $M [DescriptorSet 0, Binding 0]";
    let body = "%p = chain %m, 0, 2\n%column = load %p\n%whole = load %m
        %matrix = extract %whole, 0\n%first = extract %matrix, 0
        %both = shuffle %column, %first, (0, 1, 2, 3)
        %lane = extract_dynamic %both, %i\n%bits: u32 = bitcast %lane\nstore %own, %bits\nreturn";
    let result = words(&compute(4, declarations, body), &[0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(result[..4], [3, 7, 1, 5]);
}

#[test]
fn bindings_can_alias_and_form_arrays() {
    let declarations = "%many = variable StorageBuffer array<$Data> [DescriptorSet 0, Binding 1]";
    let body = "%n = load %own\n%p = chain %many, %n, 0, 1\nstore %p, 42
        %block = chain %many, %n\n%length: u32 = array_length %block, 0\nstore %own, %length\nreturn";
    let module = compute(1, declarations, body);
    let run = |element| {
        let mut resources = with_data(&[element, 0, 0]);
        resources.aliases.insert(Binding { set: 0, binding: 1, element: 2 }, DATA);
        dispatch(&module, &Options::default(), resources)
    };
    assert_eq!(run(2), Ok(vec![Some(3), Some(42), Some(0)]));
    assert_fails(run(1), "unbound descriptor");
    assert_fails(run(3), "unbound descriptor");
}

#[test]
fn a_device_address_reaches_its_buffer() {
    let module = module(
        "memory_model PhysicalStorageBuffer64 GLSL450
        entry GLCompute @main
        type $Push = struct [Block] { u64 [Offset 0] }
        %push = variable PushConstant $Push
        fn @main() [mode LocalSize 1 1 1] {
            %p = chain %push, 0
            %start = load %p
            %address = iadd %start, 4
            %word: ptr<PhysicalStorageBuffer, u32> = int_to_ptr %address
            store %word, 7 [align 4]
            return
        }",
    );
    let (interpreter, mut resources) =
        (Interpreter::new(&module, &Options::default()).unwrap(), with_data(&[1, 2]));
    resources.push_constants =
        interpreter.address(&resources, DATA).unwrap().to_le_bytes().to_vec().into();
    assert_eq!(dispatch(&module, &Options::default(), resources), Ok(vec![Some(1), Some(7)]));
}

#[test]
fn specialization_decides_an_arrays_length() {
    let declarations = "%n: u32 = spec_const 1 [SpecId 3]\n%twice = imul %n, 2
        %items = variable Private array<u32, %twice>";
    let module = compute(
        1,
        declarations,
        "%p = chain %items, 5\nstore %p, %twice\n%x = load %p\nstore %own, %x\nreturn",
    );
    let options = Options { spec: vec![(3, 3)], ..Options::default() };
    assert_eq!(dispatch(&module, &options, with_data(&[0])), Ok(vec![Some(6)]));
    assert_fails(dispatch(&module, &Options::default(), with_data(&[0])), "out of bounds");
}

#[test]
fn a_kernels_pointer_may_leave_its_object_and_come_back() {
    for (model, word) in [("Physical32", "i32"), ("Physical64", "i64")] {
        let module = module(&format!(
            "memory_model {model} OpenCL
            entry Kernel @main
            fn @main(%data: ptr<CrossWorkgroup, u32>) {{
                %before = ptr_chain %data, {word}(-3)
                %n = load %data
                %p = ptr_chain %before, %n
                store %p, 8
                return
            }}"
        ));
        assert_eq!(words(&module, &[4, 0]), [4, 8]);
        assert_fails(dispatch(&module, &Options::default(), with_data(&[2, 0])), "offset -4");
    }
}

#[test]
fn huge_declarations_are_refused_without_being_allocated() {
    let huge = "array<array<array<f32x4, 4000000000>, 4000000000>, 4000000000>";
    let module = compute(1, &format!("%big = variable Private {huge}"), "return");
    assert_fails(
        dispatch(&module, &Options::default(), with_data(&[0])),
        "the variables take more",
    );
}
