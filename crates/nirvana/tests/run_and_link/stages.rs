//! Linking the stages of a pipeline.

use super::Folder;

/// A vertex shader with `%x`, its input, and outputs `%a` to `%c` at locations 0 to 2.
fn vertex(attributes: &str, body: &str) -> String {
    format!(
        "entry Vertex @main %in, %position, %a, %b, %c
        %in = variable Input f32 [Location 0]
        %position = variable Output f32x4 [BuiltIn Position]
        %a = variable Output f32 [Location 0]
        %b = variable Output f32 [Location 1{attributes}]
        %c = variable Output f32x2 [Location 2]
        fn @main() {{
        entry:
            %x = load %in
            %sine = sin %x
            %cosine = cos %x
            store %position, (0.0, 0.0, 0.0, 1.0)
            {body}
            return
        }}"
    )
}

/// A fragment shader with the inputs that match, which writes `%r`.
fn fragment(attributes: &str, body: &str) -> String {
    format!(
        "entry Fragment @main %a, %b, %c, %out
        %a = variable Input f32 [Location 0]
        %b = variable Input f32 [Location 1{attributes}]
        %c = variable Input f32x2 [Location 2]
        %out = variable Output f32 [Location 0]
        fn @main() [mode OriginUpperLeft] {{
            {body}
            store %out, %r
            return
        }}"
    )
}

const READS_A: &str = "%r = load %a";
const READS_BOTH: &str = "%p = load %a\n%q = load %b\n%r = fadd %p, %q";

/// Links the modules, and gives the text of each and what each writes for the input 2.
fn link(modules: &[&str]) -> Vec<(String, String)> {
    let named: Vec<_> = ["0", "1", "2", "3"].into_iter().zip(modules.iter().copied()).collect();
    let (folder, names) = (Folder::with(&named), named.iter().map(|module| module.0));
    // Their order does not matter.
    folder.succeeds(&format!(
        "link {} --out-dir out",
        names.clone().rev().collect::<Vec<_>>().join(" ")
    ));
    let describe = |name| {
        let outputs =
            folder.attempt(&format!("run out/{name} --input 0=2 --input 1=2 --print outputs"));
        (folder.succeeds(&format!("print out/{name}")), String::from_utf8(outputs.stdout).unwrap())
    };
    names.map(describe).collect()
}

#[test]
fn an_unread_output_goes_with_its_work_unless_it_is_captured() {
    let (body, reader) = ("store %a, %sine\nstore %b, %cosine", fragment("", READS_A));
    let (text, outputs) = &link(&[&vertex("", body), &reader])[0];
    assert!(
        !text.contains("= cos") && !text.contains("Location 1") && !text.contains("Location 2"),
        "{text}"
    );
    assert_eq!(outputs, "0: location 0 = (0.9092974), Position = (0.0, 0.0, 0.0, 1.0)\n");
    let captured = vertex(", XfbBuffer 0, XfbStride 4, Offset 0", body);
    assert!(link(&[&captured, &reader])[0].1.contains("location 1 = (-0.41614684)"));
}

#[test]
fn an_output_that_only_its_own_stage_reads_becomes_private() {
    let producer =
        vertex("", "store %b, %x\n%back = load %b\n%twice = fadd %back, %back\nstore %a, %twice");
    let (text, outputs) = &link(&[&producer, &fragment("", READS_A)])[0];
    assert!(!text.contains("Location 1") && outputs.contains("location 0 = (4.0)"), "{text}");
}

#[test]
fn an_unread_lane_is_not_computed() {
    let producer = vertex("", "%both: f32x2 = construct %sine, %cosine\nstore %c, %both");
    let text = &link(&[&producer, &fragment("", "%v = load %c\n%r = extract %v, 1")])[0].0;
    assert!(!text.contains("= sin") && text.contains("= cos"), "{text}");
    let text = &link(&[&producer, &fragment("", "%v = load %c\n%r = length %v")])[0].0;
    assert!(text.contains("= sin") && text.contains("= cos"), "{text}");
}

#[test]
fn a_constant_crosses_only_if_every_store_agrees() {
    let with_second = |value| {
        let body = format!(
            "store %a, %x\nstore %b, 3.0\n%small = flt %x, 0.0\nbranch_if %small, again, done merge done
            again:\nstore %b, {value}\nbranch done\ndone:"
        );
        link(&[&vertex("", &body), &fragment("", READS_BOTH)])
    };
    let linked = with_second("3.0");
    assert!(linked.iter().all(|module| !module.0.contains("Location 1")));
    assert_eq!(linked[1].1, "0: location 0 = (5.0)\n");
    assert!(with_second("4.0").iter().all(|module| module.0.contains("Location 1")));
}

#[test]
fn duplicates_merge_only_if_they_are_interpolated_alike() {
    let producer = vertex("", "store %a, %sine\nstore %b, %sine");
    let linked = link(&[&producer, &fragment("", READS_BOTH)]);
    assert!(linked.iter().all(|module| !module.0.contains("Location 1")));
    assert_eq!(linked[1].1, "0: location 0 = (4.0)\n");
    let linked = link(&[&producer, &fragment(", Flat", READS_BOTH)]);
    assert!(linked.iter().all(|module| module.0.contains("Location 1")));
}

#[test]
fn what_the_last_stage_ignores_goes_from_every_stage() {
    let geometry = "entry Geometry @main %in_a, %in_b, %a, %b
        %in_a = variable Input array<f32, 3> [Location 0]
        %in_b = variable Input array<f32, 3> [Location 1]
        %a = variable Output f32 [Location 0]
        %b = variable Output f32 [Location 1]
        fn @main() [mode Triangles, mode OutputPoints, mode OutputVertices 1] {
            %p = chain %in_a, 2
            %x = load %p
            store %a, %x
            %q = chain %in_b, 1
            %y = load %q
            store %b, %y
            emit_vertex
            return
        }";
    let linked = link(&[
        &vertex("", "store %a, %sine\nstore %b, %cosine"),
        geometry,
        &fragment("", READS_A),
    ]);
    assert!(linked.iter().all(|module| !module.0.contains("Location 1")));
    assert!(linked[0].0.contains("= sin") && linked[1].0.contains("store %a"));
}

#[test]
fn stages_that_do_not_match_are_refused_and_nothing_is_written() {
    let (producer, consumer) = (vertex("", "store %a, %x"), fragment("", READS_BOTH));
    let moved = consumer.replace("Location 1", "Location 7");
    let retyped = producer.replace("%b = variable Output f32", "%b = variable Output i32");
    let folder = Folder::with(&[
        ("v", &producer),
        ("f", &consumer),
        ("moved", &moved),
        ("retyped", &retyped),
    ]);
    folder.fails(
        "link v moved --out-dir out",
        "moved: the Fragment stage reads f32 at location 7, component 0, but the Vertex stage has no output there",
    );
    folder.fails(
        "link retyped f --out-dir out",
        "location 1, component 0, but the Vertex stage writes i32",
    );
    folder
        .fails("link v retyped f --out-dir out", "the Vertex stage cannot follow the Vertex stage");
    folder.fails("link v ./v --out-dir out", "would both be written");
    assert!(!folder.0.path().join("out").exists());
    folder.succeeds("link -Os v f --out-dir out");
}
