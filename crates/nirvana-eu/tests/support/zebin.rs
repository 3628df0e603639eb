//! The least ELF file that passes for a zebin.

pub fn with_kernel(product_family: u32, name: &str, code: &[u8]) -> Vec<u8> {
    let note = [
        &[8, 4, 1].map(u32::to_le_bytes).concat()[..],
        b"IntelGT\0",
        &product_family.to_le_bytes(),
    ]
    .concat();
    let titles = ["", &format!(".text.{name}"), ".ze_info", ".note.intelgt.compat", ".strtab"];
    let names = titles.join("\0") + "\0";
    let contents: [&[u8]; 5] = [&[], code, b"kernels:\n", &note, names.as_bytes()];

    let mut file = b"\x7fELF\x02\x01\x01".to_vec();
    file.resize(64, 0);
    let (mut headers, mut name_offset) = (Vec::new(), 0);
    for (title, content) in titles.iter().zip(contents) {
        headers.extend(
            [name_offset, 0, 0, file.len(), content.len(), 0, 0, 0]
                .iter()
                .flat_map(|&word| (word as u64).to_le_bytes()),
        );
        name_offset += title.len() + 1;
        file.extend(content);
    }
    let headers_offset = (file.len() as u64).to_le_bytes();
    file[40..48].copy_from_slice(&headers_offset);
    file[58..64].copy_from_slice(&[64, 0, 5, 0, 4, 0]);
    file.extend(headers);
    file
}
