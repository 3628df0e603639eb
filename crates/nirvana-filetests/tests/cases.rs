//! Runs every case of every `.nir` file under `cases/`.

use libtest_mimic::{Arguments, Trial};
use std::path::Path;
use std::process::ExitCode;

fn main() -> anyhow::Result<ExitCode> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let mut trials = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "nir") {
            continue;
        }
        for case in nirvana_filetests::cases(&std::fs::read_to_string(&path)?) {
            let name = format!("{} {}", path.strip_prefix(&root)?.display(), case.name);
            trials.push(Trial::test(name.trim_end(), move || {
                case.run().map_err(|error| format!("{error:#}").into())
            }));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
