//! What Mesa makes of the real shaders and ocloc of the kernels, compiled once and then cached.

use super::peers::{intel_peer, mesa_device, ocloc_device, ocloc_from_spirv};
use crate::process::{cache, files_under, output, shared};
use anyhow::{Context, Result};
use nirvana_eu::Generation::{self, Gen9, Gen11, Gen12};
use nirvana_eu::binary::zebin::Zebin;
use std::fs;
use std::path::{Path, PathBuf};

pub const GENERATIONS: [Generation; 3] = [Gen9, Gen11, Gen12];

#[derive(Clone, Copy, clap::Args)]
pub struct Sample {
    /// Take only one module in this many
    #[arg(long, default_value = "1")]
    every: std::num::NonZeroUsize,
}

pub struct Compiled {
    pub name: String,
    pub code: Vec<u8>,
}

impl Sample {
    /// The cached folder of this name, which `compile` fills from the sampled modules.
    fn cached(
        self,
        name: &str,
        modules: &str,
        compile: impl FnOnce(&[PathBuf], &Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let every = self.every.get();
        let suffix = if every == 1 { String::new() } else { format!("-every-{every}") };
        let folder = cache().join("nirvana-eu").join(format!("{name}{suffix}"));
        if !folder.join("done").exists() {
            fs::create_dir_all(&folder)?;
            let modules: Vec<_> =
                files_under(&shared(modules), "spv")?.into_iter().step_by(every).collect();
            compile(&modules, &folder)?;
            fs::write(folder.join("done"), "")?;
        }
        Ok(folder)
    }

    pub fn mesa(self, generation: Generation) -> Result<Vec<Compiled>> {
        let folder = self.cached(
            &format!("mesa-{}", mesa_device(generation)),
            "corpus/real",
            |modules, folder| {
                // One folder for each family, since their modules share names.
                for family in modules.chunk_by(|a, b| a.parent() == b.parent()) {
                    let dump = folder.join(family_of(&family[0]));
                    output(
                        intel_peer(generation)
                            .arg("--no-time")
                            .arg("--dump")
                            .arg(dump)
                            .args(family),
                    )?;
                }
                Ok(())
            },
        )?;
        let read = |path: PathBuf| {
            Ok(Compiled { code: fs::read(&path)?, name: path.display().to_string() })
        };
        files_under(&folder, "bin")?.into_iter().map(read).collect()
    }

    pub fn ocloc(self, generation: Generation) -> Result<Vec<Compiled>> {
        let device = ocloc_device(generation);
        let folder =
            self.cached(&format!("ocloc-{device}"), "corpus/kernels", |modules, folder| {
                for module in modules {
                    let name = format!(
                        "{}-{}.zebin",
                        family_of(module),
                        module.file_stem().unwrap_or_default().display()
                    );
                    let mut ocloc = ocloc_from_spirv(generation);
                    ocloc.arg(module).args(["-output", &name, "-out_dir"]).arg(folder);
                    // It refuses some modules, which then leave no file.
                    ocloc.current_dir(folder).output().context("cannot run ocloc")?;
                }
                Ok(())
            })?;
        let mut kernels = Vec::new();
        for path in files_under(&folder, "zebin")? {
            let bytes = fs::read(&path)?;
            let zebin = Zebin::read(&bytes).with_context(|| path.display().to_string())?;
            kernels.extend(zebin.kernels.iter().map(|kernel| Compiled {
                name: format!("{} --kernel {}", path.display(), kernel.name),
                code: kernel.code.to_vec(),
            }));
        }
        Ok(kernels)
    }
}

fn family_of(module: &Path) -> String {
    module.parent().and_then(Path::file_name).unwrap_or_default().display().to_string()
}
