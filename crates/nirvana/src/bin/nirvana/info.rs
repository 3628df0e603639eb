//! `nirvana info`.

use crate::files;
use nirvana::reflect::{Interface, Member, Reflection, Size, TypeInfo};
use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// SPIR-V or IR text, or - for standard input
    input: PathBuf,
    /// Write JSON in place of tables
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let reflection = nirvana::reflect(&files::load(&args.input)?);
    crate::print(if args.json { nirvana::to_json(&reflection) } else { tables(&reflection) })
}

fn tables(r: &Reflection) -> String {
    let mut text = format!("SPIR-V 1.{}\nCapabilities: {}\n", r.version, r.capabilities.join(" "));
    if !r.extensions.is_empty() {
        text += &format!("Extensions: {}\n", r.extensions.join(" ").escape_debug());
    }
    text += &table(
        "Entry points",
        ["name", "stage", "workgroup", "parameters"],
        &r.entry_points,
        |entry| {
            let workgroup = entry.workgroup_size.map(|sides| sides.map(size).join(" x "));
            let parameters: Vec<_> = entry.parameters.iter().map(ty).collect();
            [entry.name.clone(), entry.stage.to_owned(), cell(workgroup), parameters.join(", ")]
        },
    );
    text += &table("Inputs", ["location", "type", "name"], &r.inputs, interface);
    text += &table("Outputs", ["location", "type", "name"], &r.outputs, interface);
    text +=
        &table("Descriptors", ["set", "binding", "kind", "type", "name"], &r.descriptors, |d| {
            [
                d.set.to_string(),
                d.binding.to_string(),
                d.kind.to_owned(),
                ty(&d.ty),
                cell(d.name.as_ref()),
            ]
        });
    text += &table("Push constants", ["type", "name"], &r.push_constants, |block| {
        [ty(&block.ty), cell(block.name.as_ref())]
    });
    text += &table(
        "Specialization constants",
        ["id", "type", "default", "name"],
        &r.spec_constants,
        |c| [c.id.to_string(), c.type_name.clone(), c.default_text(), cell(c.name.as_ref())],
    );
    text += &table(
        "Transform feedback",
        ["buffer", "stride", "offset", "stream", "type", "name"],
        &r.transform_feedback,
        |c| {
            [
                c.buffer.to_string(),
                cell(c.stride),
                c.offset.to_string(),
                c.stream.to_string(),
                ty(&c.ty),
                cell(c.name.as_ref()),
            ]
        },
    );
    text += &table(
        "Inline samplers",
        ["addressing", "normalized", "filter"],
        &r.inline_samplers,
        |s| [s.addressing.to_owned(), s.normalized.to_string(), s.filter.to_owned()],
    );
    let headings =
        ["shared bytes", "scratch bytes", "input slots", "output slots", "uniform slots"];
    text += &table("Sizes", headings, r.sizes.as_slice(), |s| {
        [s.shared_size, s.scratch_size, s.num_inputs, s.num_outputs, s.num_uniforms]
            .map(|n| n.to_string())
    });
    for (index, structure) in r.structs.iter().enumerate() {
        let bytes = structure.size.map(|size| format!(", {size} bytes"));
        let name = structure.name.as_deref().unwrap_or("struct").escape_debug();
        let title = format!("{name}#{index}{}", bytes.unwrap_or_default());
        text += &table(&title, ["offset", "location", "type", "name"], &structure.members, member);
    }
    text
}

/// Aligned columns under a title, without those that are empty. No rows give no table.
fn table<T, const N: usize>(
    title: &str,
    headings: [&str; N],
    items: &[T],
    row: impl Fn(&T) -> [String; N],
) -> String {
    let printable = |cell: String| cell.replace(char::is_control, "\u{fffd}");
    let rows: Vec<_> = items.iter().map(|item| row(item).map(printable)).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        let widest = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        // One long name does not push out every other row.
        if widest == 0 { 0 } else { widest.clamp(headings[column].len(), 60) }
    });
    if rows.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{title}\n");
    for row in [headings.map(String::from)].iter().chain(&rows) {
        let cells = row.iter().zip(widths).filter(|&(_, width)| width > 0);
        text +=
            cells.map(|(cell, width)| format!("  {cell:width$}")).collect::<String>().trim_end();
        text.push('\n');
    }
    text
}

fn cell(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn size(size: Size) -> String {
    match size {
        Size::Fixed(size) => size.to_string(),
        Size::Spec { id, default } => format!("{default} (id {id})"),
        Size::Computed => "computed".to_owned(),
        Size::Runtime => String::new(),
    }
}

fn ty(ty: &TypeInfo) -> String {
    let lengths: String = ty.array.iter().map(|&length| format!("[{}]", size(length))).collect();
    format!("{}{}{lengths}", ty.name, cell(ty.structure.map(|index| format!("#{index}"))))
}

fn slot(location: Option<u32>, component: Option<u32>, built_in: Option<&str>) -> String {
    cell(built_in) + &cell(location) + &cell(component.map(|component| format!(".{component}")))
}

fn interface(variable: &Interface) -> [String; 3] {
    [
        slot(variable.location, variable.component, variable.built_in),
        ty(&variable.ty),
        cell(variable.name.as_ref()),
    ]
}

fn member(member: &Member) -> [String; 4] {
    let slot = slot(member.location, member.component, member.built_in);
    [cell(member.offset), slot, ty(&member.ty), cell(member.name.as_ref())]
}
