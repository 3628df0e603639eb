//! The ELF container that Intel's OpenCL and Level Zero runtime loads.

use crate::kernel::{Argument, ArgumentKind, Kernel, Surface};
use nirvana_eu::{Generation, REGISTER_BYTES};
use std::collections::BTreeSet;
use std::fmt::Write;

const HEADER_BYTES: usize = 64;
const MACHINE_INTEL_GT: u16 = 205;
const PROGRAM_BITS: u32 = 1;
const SYMBOL_TABLE: u32 = 2;
const STRING_TABLE: u32 = 3;
const NOTE: u32 = 7;
const ZE_INFO: u32 = 0xff00_0011;
const WRITABLE: u64 = 1;
const ALLOCATED: u64 = 2;
const EXECUTABLE: u64 = 4;
const SYMBOL_BYTES: u64 = 24;
const GLOBAL_FUNCTION: u8 = 0x12;
/// The instruction cache reads this far past the end of a program.
const PREFETCH_BYTES: usize = 128;

/// Kernels of one module, compiled for one generation.
///
/// The runtime knows only numbered arguments. A shader's are its binding table in order, and then
/// its push constants, and the size of each buffer for which it asks.
pub fn zebin(kernels: &[Kernel]) -> Vec<u8> {
    let mut elf = Elf {
        file: vec![0; HEADER_BYTES],
        headers: vec![0; HEADER_BYTES],
        names: vec![0],
        count: 1,
    };
    let mut symbols = vec![0; SYMBOL_BYTES as usize];
    for kernel in kernels {
        let mut code = kernel.code.clone();
        code.resize((code.len() + PREFETCH_BYTES).next_multiple_of(64), 0);
        let section = elf.section(
            &format!(".text.{}", kernel.name),
            PROGRAM_BITS,
            ALLOCATED | EXECUTABLE,
            &code,
        );
        symbols.extend(elf.name(&kernel.name).to_le_bytes());
        symbols.extend([GLOBAL_FUNCTION, 0]);
        symbols.extend(section.to_le_bytes());
        symbols.extend([0, kernel.code.len() as u64].map(u64::to_le_bytes).concat());
    }
    if let Some(kernel) = kernels.iter().find(|kernel| !kernel.constant_data.is_empty()) {
        elf.section(".data.const", PROGRAM_BITS, ALLOCATED, &kernel.constant_data);
    }
    if let Some(kernel) = kernels.iter().find(|kernel| !kernel.global_data.is_empty()) {
        elf.section(".data.global", PROGRAM_BITS, ALLOCATED | WRITABLE, &kernel.global_data);
    }
    let mut info = "---\nversion: '1.20'\nkernels:\n".to_owned();
    kernels.iter().for_each(|kernel| _ = describe(&mut info, kernel));
    elf.section(".ze_info", ZE_INFO, 0, (info + "...\n").as_bytes());
    if let Some(kernel) = kernels.first() {
        elf.section(".note.intelgt.compat", NOTE, 0, &product_note(kernel.generation));
    }
    elf.section(".symtab", SYMBOL_TABLE, 0, &symbols);
    elf.finish()
}

fn product_note(generation: Generation) -> Vec<u8> {
    let family: u32 = match generation {
        Generation::Gen8 => 16,
        Generation::Gen9 => 18,
        Generation::Gen9Lp => 22,
        Generation::Gen11 => 26,
        Generation::Gen12 => 29,
    };
    // The lengths of the owner's name and of the contents, and the kind of note.
    [&[8u32, 4, 1].map(u32::to_le_bytes).concat()[..], b"IntelGT\0", &family.to_le_bytes()].concat()
}

struct Elf {
    file: Vec<u8>,
    headers: Vec<u8>,
    /// Of the sections and the symbols.
    names: Vec<u8>,
    count: u16,
}

impl Elf {
    fn name(&mut self, name: &str) -> u32 {
        let offset = self.names.len() as u32;
        self.names.extend(name.bytes().chain([0]));
        offset
    }

    fn section(&mut self, name: &str, kind: u32, flags: u64, data: &[u8]) -> u16 {
        let name = self.name(name);
        self.named_section(name, kind, flags, data)
    }

    fn named_section(&mut self, name: u32, kind: u32, flags: u64, data: &[u8]) -> u16 {
        self.file.resize(self.file.len().next_multiple_of(8), 0);
        // The names follow the symbols, of which only the first is local.
        let (link, info, entry) = if kind == SYMBOL_TABLE {
            (u32::from(self.count) + 1, 1, SYMBOL_BYTES)
        } else {
            (0, 0, 0)
        };
        self.headers.extend([name, kind].map(u32::to_le_bytes).concat());
        self.headers.extend(
            [flags, 0, self.file.len() as u64, data.len() as u64].map(u64::to_le_bytes).concat(),
        );
        self.headers.extend([link, info].map(u32::to_le_bytes).concat());
        self.headers.extend([4, entry].map(u64::to_le_bytes).concat());
        self.file.extend(data);
        self.count += 1;
        self.count - 1
    }

    fn finish(mut self) -> Vec<u8> {
        let name = self.name(".strtab");
        let names = std::mem::take(&mut self.names);
        let strings = self.named_section(name, STRING_TABLE, 0, &names);
        self.file.resize(self.file.len().next_multiple_of(8), 0);
        // A 64-bit, little-endian, relocatable file of version 1, without segments.
        let header = [
            &b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"[..],
            &[1, MACHINE_INTEL_GT, 1, 0].map(u16::to_le_bytes).concat(),
            &[0, 0, self.file.len() as u64].map(u64::to_le_bytes).concat(),
            &[0, 0, HEADER_BYTES as u16, 0, 0, HEADER_BYTES as u16, self.count, strings]
                .map(u16::to_le_bytes)
                .concat(),
        ];
        self.file[..HEADER_BYTES].copy_from_slice(&header.concat());
        self.file.extend(self.headers);
        self.file
    }
}

/// A name as a YAML scalar. The runtime's own parser reads the plain form best.
fn scalar(name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        return name.to_owned();
    }
    let escaped = |c: char| match c {
        ' '..='~' if c != '"' && c != '\\' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", name.chars().map(escaped).collect::<String>())
}

/// One item of a list, from `key: value` pairs with commas between them.
fn item(out: &mut String, pairs: &str) -> std::fmt::Result {
    writeln!(out, "      - {}", pairs.replace(", ", "\n        "))
}

fn describe(out: &mut String, kernel: &Kernel) -> std::fmt::Result {
    writeln!(out, "  - name: {}\n    execution_env:", scalar(&kernel.name))?;
    writeln!(out, "      barrier_count: {}\n      grf_count: 128", u8::from(kernel.has_barrier))?;
    writeln!(out, "      simd_size: {}\n      slm_size: {}", kernel.simd, kernel.shared_bytes)?;
    if let Some([x, y, z]) = kernel.workgroup_size {
        writeln!(out, "      required_work_group_size: [ {x}, {y}, {z} ]")?;
    }
    if !kernel.arguments.is_empty() || !kernel.surfaces.is_empty() {
        writeln!(out, "    payload_arguments:")?;
    }
    for (index, surface) in kernel.surfaces.iter().enumerate() {
        let space = if matches!(surface, Surface::Binding { .. }) { "global" } else { "constant" };
        let access = format!("addrmode: stateful, addrspace: {space}, access_type: readwrite");
        item(
            out,
            &format!("arg_type: arg_bypointer, offset: 0, size: 0, arg_index: {index}, {access}"),
        )?;
    }
    let sized = |argument: &Argument| {
        if let ArgumentKind::BufferSize { surface } = argument.kind { Some(surface) } else { None }
    };
    let sizes: BTreeSet<u8> = kernel.arguments.iter().filter_map(sized).collect();
    let pushes = kernel
        .arguments
        .iter()
        .any(|argument| matches!(argument.kind, ArgumentKind::PushConstants { .. }));
    for Argument { offset, size, kind } in &kernel.arguments {
        let by_value = |index: usize, from| {
            ("arg_byvalue", format!(", arg_index: {index}, source_offset: {from}"))
        };
        let by_pointer = |index, mode| {
            ("arg_bypointer", format!(", arg_index: {index}, {mode}, access_type: readwrite"))
        };
        let (name, more) = match *kind {
            ArgumentKind::GroupCount => ("group_count", String::new()),
            ArgumentKind::LocalSize => ("local_size", String::new()),
            ArgumentKind::GlobalOffset => ("global_id_offset", String::new()),
            ArgumentKind::ConstantData => ("const_base", String::new()),
            ArgumentKind::GlobalData => ("global_base", String::new()),
            ArgumentKind::Dimensions => ("work_dimensions", String::new()),
            ArgumentKind::Value { index, from } => by_value(index as usize, from),
            ArgumentKind::PushConstants { from } => by_value(kernel.surfaces.len(), from),
            ArgumentKind::BufferSize { surface } => by_value(
                kernel.surfaces.len() + usize::from(pushes) + sizes.range(..surface).count(),
                0,
            ),
            ArgumentKind::GlobalPointer { index } => {
                by_pointer(index, "addrmode: stateless, addrspace: global")
            }
            ArgumentKind::SharedPointer { index } => {
                by_pointer(index, "addrmode: slm, addrspace: local, slm_alignment: 128")
            }
        };
        item(out, &format!("arg_type: {name}, offset: {offset}, size: {size}{more}"))?;
    }
    writeln!(out, "    per_thread_payload_arguments:")?;
    let ids = 3 * (2 * u32::from(kernel.simd)).next_multiple_of(REGISTER_BYTES);
    item(out, &format!("arg_type: local_id, offset: 0, size: {ids}"))?;
    if !kernel.surfaces.is_empty() {
        writeln!(out, "    binding_table_indices:")?;
        (0..kernel.surfaces.len())
            .try_for_each(|index| item(out, &format!("bti_value: {index}, arg_index: {index}")))?;
    }
    if kernel.scratch_bytes != 0 {
        writeln!(out, "    per_thread_memory_buffers:")?;
        let size = kernel.scratch_bytes.max(1024).next_power_of_two();
        item(out, &format!("type: scratch, usage: single_space, size: {size}"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use nirvana_eu::binary::zebin::Zebin;

    #[test]
    fn the_reader_finds_the_code_and_a_name_stays_text() {
        let kernel = |name: &str| Kernel {
            name: name.into(),
            generation: Generation::Gen11,
            code: vec![7; 24],
            simd: 16,
            workgroup_size: None,
            shared_bytes: 0,
            scratch_bytes: 1056,
            has_barrier: false,
            arguments: vec![Argument {
                offset: 0,
                size: 8,
                kind: ArgumentKind::GlobalPointer { index: 0 },
            }],
            surfaces: Vec::new(),
            constant_data: Vec::new(),
            global_data: Vec::new(),
            address_bytes: 8,
            stats: Default::default(),
        };
        let file = zebin(&[kernel("sum"), kernel("a:\n\"b")]);
        let read = Zebin::read(&file).unwrap();
        assert_eq!(read.generation, Some(Generation::Gen11));
        assert_eq!((read.kernels[0].name, &read.kernels[1].code[..24]), ("sum", &[7; 24][..]));
        let info = str::from_utf8(read.info).unwrap();
        assert!(
            info.contains(r#"name: "a:\U0000000a\U00000022b""#) && info.contains("size: 2048"),
            "{info}"
        );
    }
}
