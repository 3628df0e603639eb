//! Links the command statically where glibc allows, since loading shared libraries takes longer
//! than optimising most shaders.
//!
//! `-C target-feature=+crt-static` would do the same, but a package cannot ask for it, and it
//! breaks procedural macros. Set `NIRVANA_LINK_DYNAMICALLY` to opt out.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// rustc always names the shared libraries, so these linker scripts stand in for them.
const STAND_INS: [(&str, &str); 3] = [
    ("libc.so", "GROUP(libc.a libgcc_eh.a libgcc.a)"),
    ("libgcc_s.so", "GROUP(libgcc_eh.a libgcc.a)"),
    ("libm.so", "INPUT(-l:libm.a)"),
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=NIRVANA_LINK_DYNAMICALLY");
    let setting = |name| env::var(name).unwrap_or_default();
    let is_wanted = !setting("CARGO_FEATURE_CLI").is_empty()
        && setting("PROFILE") == "release"
        && setting("NIRVANA_LINK_DYNAMICALLY").is_empty()
        && setting("TARGET") == setting("HOST")
        && setting("TARGET").ends_with("linux-gnu")
        // The trial below says nothing of another linker, or of a sanitiser.
        && setting("CARGO_ENCODED_RUSTFLAGS").is_empty()
        && setting("RUSTC_LINKER").is_empty();
    let folder = setting("OUT_DIR");
    let arguments = ["-static", "-no-pie", &format!("-L{folder}")];
    if is_wanted && works(&setting("RUSTC"), Path::new(&folder), &arguments).unwrap_or(false) {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
}

/// Whether a program that is linked this way runs, starts threads and unwinds.
fn works(rustc: &str, folder: &Path, arguments: &[&str]) -> io::Result<bool> {
    const TRIAL: &str = "fn main() {
        let angle = std::env::args().count() as f64;
        assert!(std::thread::spawn(move || assert!(angle.sin() > 2.0)).join().is_err());
    }";
    for (name, script) in STAND_INS {
        fs::write(folder.join(name), script)?;
    }
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, TRIAL)?;
    let mut compile = Command::new(rustc);
    compile.arg(source).arg("-o").arg(&program);
    compile.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    Ok(compile.output()?.status.success() && Command::new(program).output()?.status.success())
}
