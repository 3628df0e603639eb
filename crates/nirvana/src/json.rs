//! A [`Reflection`] as JSON. `docs/command.md` describes the format.

use crate::reflect::{Interface, Reflection, Size, SpecConstant, TypeInfo};
use serde_json::{Value, json};

/// The text that `nirvana info --json` prints.
pub fn to_json(reflection: &Reflection) -> String {
    let r = reflection;
    let document = json!({
        "format": 1,
        "spirv_version": format!("1.{}", r.version),
        "capabilities": r.capabilities,
        "extensions": r.extensions,
        "entry_points": list(&r.entry_points, |entry| json!({
            "name": entry.name,
            "stage": entry.stage,
            "modes": entry.modes,
            "workgroup_size": entry.workgroup_size.map(|sides| sides.map(size)),
            "inputs": entry.inputs,
            "outputs": entry.outputs,
            "descriptors": entry.descriptors,
            "parameters": list(&entry.parameters, |ty| typed(ty, json!({}))),
        })),
        "inputs": list(&r.inputs, interface),
        "outputs": list(&r.outputs, interface),
        "descriptors": list(&r.descriptors, |descriptor| typed(&descriptor.ty, json!({
            "name": descriptor.name,
            "set": descriptor.set,
            "binding": descriptor.binding,
            "kind": descriptor.kind,
            "image_format": descriptor.image_format,
            "input_attachment_index": descriptor.input_attachment_index,
            "readonly": descriptor.readonly,
            "writeonly": descriptor.writeonly,
        }))),
        "push_constants": list(&r.push_constants, |block| typed(&block.ty, json!({ "name": block.name }))),
        "spec_constants": list(&r.spec_constants, |constant| json!({
            "name": constant.name,
            "id": constant.id,
            "type": constant.type_name,
            "default": default_value(constant),
        })),
        "transform_feedback": list(&r.transform_feedback, |capture| typed(&capture.ty, json!({
            "name": capture.name,
            "buffer": capture.buffer,
            "offset": capture.offset,
            "stride": capture.stride,
            "stream": capture.stream,
        }))),
        "inline_samplers": list(&r.inline_samplers, |sampler| json!({
            "addressing": sampler.addressing,
            "normalized": sampler.normalized,
            "filter": sampler.filter,
        })),
        "sizes": r.sizes.map(|sizes| json!({
            "shared_size": sizes.shared_size,
            "scratch_size": sizes.scratch_size,
            "num_inputs": sizes.num_inputs,
            "num_outputs": sizes.num_outputs,
            "num_uniforms": sizes.num_uniforms,
        })),
        "structs": list(&r.structs, |structure| json!({
            "name": structure.name,
            "size": structure.size,
            "members": list(&structure.members, |member| typed(&member.ty, json!({
                "name": member.name,
                "offset": member.offset,
                "matrix_stride": member.matrix_stride,
                "row_major": member.matrix_stride.map(|_| member.row_major),
                "location": member.location,
                "component": member.component,
                "built_in": member.built_in,
            }))),
        })),
    });
    format!("{document:#}\n")
}

/// Describes each item as an object, without the keys that do not apply to it.
fn list<T>(items: &[T], describe: impl Fn(&T) -> Value) -> Value {
    let described = items.iter().map(describe).map(|mut item| {
        item.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
        item
    });
    described.collect()
}

fn typed(ty: &TypeInfo, mut item: Value) -> Value {
    item["type"] = json!(ty.name);
    item["array"] = json!(
        (!ty.array.is_empty()).then(|| ty.array.iter().copied().map(size).collect::<Value>())
    );
    item["array_stride"] = json!(ty.array_stride);
    item["struct"] = json!(ty.structure);
    item
}

fn size(size: Size) -> Value {
    match size {
        Size::Fixed(size) => json!(size),
        Size::Spec { id, default } => json!({ "spec_id": id, "default": default }),
        Size::Computed => json!("computed"),
        Size::Runtime => json!("runtime"),
    }
}

fn interface(variable: &Interface) -> Value {
    let item = json!({
        "name": variable.name,
        "location": variable.location,
        "component": variable.component,
        "index": variable.index,
        "built_in": variable.built_in,
    });
    typed(&variable.ty, item)
}

/// JSON has no infinity or NaN, so those are strings.
fn default_value(constant: &SpecConstant) -> Value {
    let text = constant.default_text();
    text.parse().unwrap_or(Value::String(text))
}
