//! Kernels compiled by Intel's OpenCL compiler, started as their `.ze_info` describes.

use super::kernels::{self, GROUPS, LOCAL_SIZE, global_size, names};
use super::{CHIPS, Chip, Selection, Tally, bytes, compare};
use anyhow::{Context, Result, bail};
use nirvana_eu::binary::zebin::{Kernel, Zebin};
use nirvana_eu::sim::{Dispatch, Memory};
use std::collections::BTreeMap;
use std::fs;

pub fn run(selection: &Selection) -> Result<()> {
    let expected = kernels::expected()?;
    let selection = &Selection { jumps_drain: true, ..selection.clone() };
    let mut tally = Tally::default();
    for chip in &CHIPS {
        let folder = kernels::compiled_by_ocloc(chip)?;
        let (file, tables) =
            (fs::read(folder.join("kernels"))?, fs::read_to_string(folder.join("tables"))?);
        let zebin = Zebin::read(&file)?;
        let binary =
            Binary { file: &file, tables: &tables, info: std::str::from_utf8(zebin.info)? };
        for kernel in &zebin.kernels {
            if names().any(|name| name == kernel.name) && selection.includes(chip, kernel.name) {
                let theirs = fs::read(expected.join(kernel.name))?;
                let ours = binary.simulate(selection, chip, kernel);
                tally.add(
                    chip,
                    kernel.name,
                    ours.and_then(|ours| compare(kernel.name, &ours, &theirs)),
                );
            }
        }
    }
    tally.finish("pocl")
}

struct Binary<'a> {
    file: &'a [u8],
    /// The sections and relocations, as `readelf` lists them.
    tables: &'a str,
    info: &'a str,
}

/// An item of a list in `.ze_info`, or the lines before the first.
struct Entry<'a>(BTreeMap<&'a str, &'a str>);

impl Entry<'_> {
    fn number(&self, key: &str) -> Option<u32> {
        self.0.get(key)?.parse().ok()
    }
}

fn hex(text: &str) -> Result<usize> {
    Ok(usize::from_str_radix(text, 16)?)
}

impl Binary<'_> {
    fn entries(&self, kernel: &str) -> Result<Vec<Entry<'_>>> {
        let described = self
            .info
            .split("\n  - name:")
            .find(|text| text.split_whitespace().next() == Some(kernel));
        let described = described.context("`.ze_info` lacks it")?;
        let items =
            described.split("\nkernels_misc_info").take(1).flat_map(|text| text.split(" - "));
        let pairs = |item| {
            str::lines(item)
                .filter_map(|line| line.split_once(':'))
                .map(|(key, value)| (key.trim(), value.trim()))
        };
        Ok(items.map(|item| Entry(pairs(item).collect())).collect())
    }

    /// The code, with the address of the constant data filled in.
    fn relocated(&self, kernel: &Kernel, memory: &mut Memory) -> Result<Vec<u8>> {
        let mut code = kernel.code.to_vec();
        let Some((_, listed)) = self.tables.split_once(&format!("'.rel.text.{}'", kernel.name))
        else {
            return Ok(code);
        };
        let section: Vec<_> = self
            .tables
            .split_once(" .data.const ")
            .context("no constant data")?
            .1
            .split_whitespace()
            .collect();
        let data = memory.allocate(self.file[hex(section[2])?..][..hex(section[3])?].to_vec());
        for line in listed.lines().skip(2).take_while(|line| !line.is_empty()) {
            let fields: Vec<_> = line.split_whitespace().collect();
            let address = (memory.address(data) + hex(fields[4])? as u64).to_le_bytes();
            let part = match fields[3] {
                "1" => &address[..],
                "2" => &address[..4],
                "3" => &address[4..],
                kind => bail!("unknown relocation {kind}"),
            };
            code[hex(fields[0])?..][..part.len()].copy_from_slice(part);
        }
        Ok(code)
    }

    fn simulate(&self, selection: &Selection, chip: &Chip, kernel: &Kernel) -> Result<Vec<u8>> {
        let entries = self.entries(kernel.name)?;
        let simd = entries[0].number("simd_size").context("no width")?;
        let shared_bytes = entries[0].number("slm_size").unwrap_or(0);
        let mut dispatch =
            Dispatch { groups: GROUPS, shared_bytes, ..Dispatch::new(simd as u8, LOCAL_SIZE) };
        let mut memory = Memory::default();
        let [output, input, number] = kernels::arguments();
        let buffers = [output, input].map(|bytes| memory.allocate(bytes));
        let (mut common, mut id_bytes) = (Vec::new(), 0);
        for entry in &entries {
            let [offset, size, argument] =
                ["offset", "size", "arg_index"].map(|key| entry.number(key).unwrap_or(0) as usize);
            if let Some(surface) = entry.number("bti_value") {
                memory.bind(surface as u8, buffers[argument]);
            } else if entry.0.get("type") == Some(&"scratch") {
                dispatch.scratch_bytes = size as u32;
            }
            let value = match entry.0.get("arg_type").copied() {
                None => continue,
                Some("local_id") => {
                    id_bytes = size;
                    continue;
                }
                Some("global_id_offset" | "buffer_offset" | "private_base_stateless") => {
                    vec![0; size]
                }
                Some("local_size" | "enqueued_local_size") => bytes(LOCAL_SIZE),
                Some("global_size") => bytes(global_size()),
                Some("group_count") => bytes(GROUPS),
                Some("work_dimensions") => bytes([2]),
                Some("arg_byvalue") => number.clone(),
                Some("arg_bypointer" | "buffer_address") => {
                    memory.address(buffers[argument]).to_le_bytes().into()
                }
                Some(other) => bail!("unknown payload argument {other}"),
            };
            common.resize(common.len().max(offset + size), 0);
            common[offset..][..size].copy_from_slice(&value[..size]);
        }
        dispatch.payloads = (0..dispatch.threads())
            .map(|thread| [&dispatch.local_ids(thread)[..id_bytes], &common].concat())
            .collect();
        selection.simulate(chip, &self.relocated(kernel, &mut memory)?, &dispatch, &mut memory)?;
        Ok(memory.bytes(buffers[0]).to_vec())
    }
}
