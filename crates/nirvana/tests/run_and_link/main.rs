//! `nirvana run` and `nirvana link`, as a user runs them.

mod libraries;
mod run;
mod stages;
#[allow(dead_code)]
#[path = "../opt/support.rs"]
mod support;

use std::process::Output;

/// A folder of modules in IR text.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(modules: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in modules {
            std::fs::write(folder.0.path().join(name), format!("nirvana 1\n{text}")).unwrap();
        }
        folder
    }

    fn attempt(&self, arguments: &str) -> Output {
        support::nirvana().args(arguments.split(' ')).current_dir(&self.0).output().unwrap()
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str) -> String {
        String::from_utf8(support::succeeded(self.attempt(arguments))).unwrap()
    }

    #[track_caller]
    fn fails(&self, arguments: &str, cause: &str) {
        support::assert_failed(self.attempt(arguments), cause);
    }
}
