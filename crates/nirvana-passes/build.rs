//! Compiles the algebraic rules into the matcher's tables.

use std::path::Path;

const RULES: &str = "src/rules/algebra";

fn main() {
    println!("cargo::rerun-if-changed={RULES}");
    match nirvana_rules::load(Path::new(RULES)) {
        Ok(rules) => {
            let out = std::env::var_os("OUT_DIR").expect("cargo names the output folder");
            std::fs::write(Path::new(&out).join("rules.rs"), nirvana_rules::compile(&rules))
                .expect("the output folder is writable");
        }
        Err(error) => error.lines().for_each(|line| println!("cargo::error={line}")),
    }
}
