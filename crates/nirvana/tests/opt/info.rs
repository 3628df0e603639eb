//! `nirvana info`.

use crate::support::*;
use nirvana::ir::spv::{decoration, op};
use serde_json::{Value, json};

fn info(module: &[u8]) -> Value {
    serde_json::from_slice(&succeeded(feed(nirvana().args(["info", "--json", "-"]), module)))
        .unwrap()
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn descriptors_and_their_layout() {
    let info = info(LIT);
    assert_eq!(column(&info["descriptors"], "set"), json!([0, 1, 1]));
    assert_eq!(
        column(&info["descriptors"], "kind"),
        json!(["uniform_buffer", "combined_image_sampler", "combined_image_sampler"])
    );
    let scene = &info["structs"][info["descriptors"][0]["struct"].as_u64().unwrap() as usize];
    assert_eq!(
        (column(&scene["members"], "offset"), &scene["size"]),
        (json!([0, 12, 16, 32]), &json!(288))
    );
    assert_eq!(
        (&scene["members"][3]["array"], &scene["members"][3]["array_stride"]),
        (&json!([8]), &json!(32))
    );
    assert_eq!(
        (&info["sizes"]["num_inputs"], &info["sizes"]["shared_size"]),
        (&json!(4), &json!(0))
    );
    assert_eq!(column(&info["inputs"], "location"), json!([0, 1, 2, 3]));
    assert_eq!(column(&info["spec_constants"], "default"), json!([4, true, 1.0]));
}

#[test]
fn workgroups_push_constants_and_runtime_arrays() {
    let compute = info(ASSORTED);
    assert_eq!(compute["entry_points"][0]["workgroup_size"], json!([8, 1, 1]));
    assert!(
        compute["structs"]
            .as_array()
            .unwrap()
            .iter()
            .any(|s| s["members"][0]["array"] == json!(["runtime"]))
    );
    let vertex = info(LIT_VERTEX);
    assert_eq!(
        vertex["structs"][vertex["push_constants"][0]["struct"].as_u64().unwrap() as usize]["size"],
        128
    );
}

#[test]
fn transform_feedback() {
    let module = Spirv::new(LIT_VERTEX);
    let output =
        module.all(op::Name).iter().find(|name| name[1] == u32::from_le_bytes(*b"uv\0\0")).unwrap()
            [0];
    let decorations =
        [(decoration::XfbBuffer, 1), (decoration::XfbStride, 32), (decoration::Offset, 16)];
    let module = decorations
        .iter()
        .fold(module, |m, &(kind, word)| m.with(op::Decorate, op::Decorate, &[output, kind, word]));
    let expected = json!([{ "name": "uv", "type": "f32x2", "buffer": 1, "stride": 32, "offset": 16, "stream": 0 }]);
    assert_eq!(info(&module.bytes())["transform_feedback"], expected);
    assert_eq!(info(LIT_VERTEX)["transform_feedback"], json!([]));
}

#[test]
fn a_name_stays_text() {
    let mut module = LIT.to_vec();
    let at = module.windows(10).position(|window| window == b"albedo_map").unwrap();
    module[at..at + 4].copy_from_slice(b"\"\\\n\x1b");
    assert_eq!(info(&module)["descriptors"][1]["name"], "\"\\\n\u{1b}do_map");
    let tables =
        String::from_utf8(succeeded(feed(nirvana().args(["info", "-"]), &module))).unwrap();
    assert!(tables.contains("combined_image_sampler") && !tables.contains('\x1b'));
}
