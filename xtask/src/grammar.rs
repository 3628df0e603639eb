//! Writes the tables of `nirvana-grammar` from the JSON files of SPIRV-Headers.

use crate::process::project_root;
use anyhow::{Context, Result};
use serde_json::Value;
use std::collections::HashMap;
use std::fmt::Write;
use std::path::PathBuf;

/// The name in `OpExtInstImport`, the grammar file, and the module for its constants if it has one.
const SETS: &[(&str, &str, &str)] = &[
    ("GLSL.std.450", "glsl.std.450", "glsl"),
    ("OpenCL.std", "opencl.std.100", "opencl"),
    ("NonSemantic.Shader.DebugInfo.100", "nonsemantic.shader.debuginfo.100", "debug_info"),
    ("OpenCL.DebugInfo.100", "opencl.debuginfo.100", ""),
    ("DebugInfo", "debuginfo", ""),
    ("SPV_AMD_gcn_shader", "spv-amd-gcn-shader", ""),
    ("SPV_AMD_shader_ballot", "spv-amd-shader-ballot", ""),
    ("SPV_AMD_shader_explicit_vertex_parameter", "spv-amd-shader-explicit-vertex-parameter", ""),
    ("SPV_AMD_shader_trinary_minmax", "spv-amd-shader-trinary-minmax", ""),
];

const BANNER: &str = "// Written by `cargo xtask grammar` from the grammar in SPIRV-Headers\n\
                      // (copyright The Khronos Group Inc., MIT licence). Do not edit.\n\n";

#[derive(clap::Args)]
pub struct Args {
    /// The folder `include/spirv/unified1` of SPIRV-Headers
    headers: PathBuf,
}

#[derive(Default)]
struct Tables {
    text: String,
    operands: Vec<String>,
    capabilities: Vec<u32>,
    entries: Vec<String>,
    constants: String,
    core_kinds: Vec<String>,
    capability_numbers: HashMap<String, u32>,
}

fn list<'a>(json: &'a Value, key: &str) -> &'a [Value] {
    json[key].as_array().map_or(&[], Vec::as_slice)
}

fn strings<'a>(json: &'a Value, key: &str) -> impl Iterator<Item = &'a str> {
    list(json, key).iter().filter_map(Value::as_str)
}

fn name(entry: &Value) -> &str {
    match entry["opname"].as_str() {
        Some(name) => name.strip_prefix("Op").unwrap_or(name),
        None => entry["enumerant"].as_str().unwrap_or_default(),
    }
}

fn number(entry: &Value) -> u32 {
    let value = entry.get("opcode").unwrap_or(&entry["value"]);
    let hex = || u64::from_str_radix(value.as_str()?.strip_prefix("0x")?, 16).ok();
    value.as_u64().or_else(hex).expect("an entry has a number") as u32
}

/// Where `items` stand in `pool`, which takes them if it lacks them.
fn pooled<T: Clone + PartialEq>(pool: &mut Vec<T>, items: &[T]) -> String {
    let found = (0..=pool.len()).find(|&start| pool[start..].starts_with(items));
    let start = found.unwrap_or_else(|| {
        pool.extend_from_slice(items);
        pool.len() - items.len()
    });
    format!("S({start}, {})", items.len())
}

fn snake_case(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, letter) in chars.iter().enumerate() {
        let starts_word = chars.get(at + 1).is_some_and(|next| next.is_lowercase());
        if at > 0 && letter.is_uppercase() && starts_word {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

impl Tables {
    fn text(&mut self, text: &str) -> String {
        let start = self.text.find(text).unwrap_or_else(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        });
        format!("S({start}, {})", text.len())
    }

    fn operand(&self, operand: &Value) -> String {
        let kind = operand["kind"].as_str().unwrap_or_default();
        // The enumerations that an extended set defines for itself are single words.
        let is_core = self.core_kinds.iter().any(|known| known == kind);
        let quantity = match operand["quantifier"].as_str() {
            Some("?") => "Optional",
            Some(_) => "Any",
            None => "One",
        };
        format!("O(Kind::{}, {quantity})", if is_core { kind } else { "LiteralInteger" })
    }

    fn entry(&mut self, entry: &Value) -> String {
        let operands = list(entry, "operands").iter().chain(list(entry, "parameters"));
        let operands: Vec<_> = operands.map(|operand| self.operand(operand)).collect();
        let capabilities: Vec<_> =
            strings(entry, "capabilities").map(|name| self.capability_numbers[name]).collect();
        let version = entry["version"].as_str().unwrap_or("1.0").strip_prefix("1.");
        format!(
            "E({}, {}, {}, {}, {}, {})",
            number(entry),
            self.text(name(entry)),
            pooled(&mut self.operands, &operands),
            pooled(&mut self.capabilities, &capabilities),
            self.text(&strings(entry, "extensions").collect::<Vec<_>>().join(" ")),
            version.unwrap_or("255"),
        )
    }

    fn entries(&mut self, entries: &[Value], module: &str) -> Result<String> {
        let mut sorted: Vec<_> = entries.iter().collect();
        sorted.sort_by_key(|entry| number(entry));
        sorted.dedup_by_key(|entry| number(entry));
        let span = format!("S({}, {})", self.entries.len(), sorted.len());
        for entry in &sorted {
            let row = self.entry(entry);
            self.entries.push(row);
        }
        if !module.is_empty() && !sorted.is_empty() {
            writeln!(self.constants, "pub mod {module} {{")?;
            for entry in sorted {
                let starts_with_digit = name(entry).starts_with(|c: char| c.is_ascii_digit());
                let prefix = if starts_with_digit { "Dim" } else { "" };
                let (name, number) = (name(entry), number(entry));
                writeln!(self.constants, "    pub const {prefix}{name}: u32 = {number};")?;
            }
            writeln!(self.constants, "}}\n")?;
        }
        Ok(span)
    }
}

fn table(name: &str, element: &str, rows: &[impl ToString], rows_a_line: usize) -> String {
    let mut text = format!("pub(crate) static {name}: [{element}; {}] = [\n", rows.len());
    for line in rows.chunks(rows_a_line) {
        let cells: Vec<_> = line.iter().map(ToString::to_string).collect();
        text += &format!("    {},\n", cells.join(", "));
    }
    text + "];\n\n"
}

pub fn run(args: Args) -> Result<()> {
    let read = |file: &str| -> Result<Value> {
        let path = args.headers.join(format!("{file}.grammar.json"));
        let text = std::fs::read(&path).with_context(|| format!("reading {}", path.display()))?;
        Ok(serde_json::from_slice(&text)?)
    };
    let core = read("spirv.core")?;
    let kinds = list(&core, "operand_kinds");
    let mut tables = Tables::default();
    for kind in kinds {
        tables.core_kinds.extend(kind["kind"].as_str().map(String::from));
        for entry in list(kind, "enumerants").iter().filter(|_| kind["kind"] == "Capability") {
            for name in strings(entry, "aliases").chain([name(entry)]) {
                tables.capability_numbers.insert(name.into(), number(entry));
            }
        }
    }
    let core_span = tables.entries(list(&core, "instructions"), "op")?;
    let (mut kind_rows, mut set_rows) = (Vec::new(), Vec::new());
    for (kind, name) in kinds.iter().zip(tables.core_kinds.clone()) {
        let span = tables.entries(list(kind, "enumerants"), &snake_case(&name))?;
        let category = kind["category"].as_str().unwrap_or_default();
        kind_rows.push(format!("(Category::{category}, {span})"));
    }
    for (import, file, module) in SETS {
        let span =
            tables.entries(list(&read(&format!("extinst.{file}"))?, "instructions"), module)?;
        set_rows.push(format!("({}, {span})", tables.text(import)));
    }

    let kind_enum = format!(
        "/// A kind of operand.\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\n\
         pub enum Kind {{\n    {},\n}}\n",
        tables.core_kinds.join(",\n    ")
    );
    let lines = tables.text.as_bytes().chunks(92).map(String::from_utf8_lossy);
    let lines: Vec<_> = lines.map(|line| format!("{line:?}")).collect();
    let source = [
        "use crate::{Category, Entry as E, Kind, Operand as O, Quantity::*, Span as S};\n\n".into(),
        format!("pub(crate) const CORE: S = {core_span};\n\n"),
        table("SETS", "(S, S)", &set_rows, 1),
        table("KINDS", "(Category, S)", &kind_rows, 2),
        table("ENTRIES", "E", &tables.entries, 2),
        table("OPERANDS", "O", &tables.operands, 4),
        table("CAPABILITIES", "u32", &tables.capabilities, 16),
        format!("pub(crate) const TEXT: &str = concat!(\n    {},\n);\n", lines.join(",\n    ")),
    ];
    let folder = project_root().join("crates/nirvana-grammar/src/generated");
    std::fs::write(folder.join("tables.rs"), format!("{BANNER}{}", source.concat()))?;
    std::fs::write(
        folder.join("constants.rs"),
        format!("{BANNER}{}{kind_enum}", tables.constants),
    )?;
    Ok(())
}
