//! SPIRV-Tools' C interface, from its library or from nirvana's.

use anyhow::Result;
use std::ffi::{CString, c_char, c_int, c_void};

type Handle = *mut c_void;

#[repr(C)]
struct Binary {
    code: *mut u32,
    word_count: usize,
}

const SPV_ENV_UNIVERSAL_1_6: c_int = 25;

pub struct Library {
    create: unsafe extern "C" fn(c_int) -> Handle,
    register: unsafe extern "C" fn(Handle, *const c_char) -> bool,
    run: unsafe extern "C" fn(Handle, *const u32, usize, *mut *mut Binary, Handle) -> c_int,
    destroy: unsafe extern "C" fn(Handle),
    destroy_binary: unsafe extern "C" fn(*mut Binary),
    options: Handle,
    flags: Vec<CString>,
}

impl Library {
    /// The library stays loaded until the process ends.
    pub fn open(path: &str, flags: &[String]) -> Result<Self> {
        let (skips, flags): (Vec<_>, Vec<_>) =
            flags.iter().partition(|f| *f == "--skip-validation");
        // SAFETY: the types are those that `spirv-tools/libspirv.h` declares.
        unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(path)?));
            let options =
                library.get::<unsafe extern "C" fn() -> Handle>(b"spvOptimizerOptionsCreate")?();
            library
                .get::<unsafe extern "C" fn(Handle, bool)>(b"spvOptimizerOptionsSetRunValidator")?(
                options,
                skips.is_empty(),
            );
            Ok(Self {
                create: *library.get(b"spvOptimizerCreate")?,
                register: *library.get(b"spvOptimizerRegisterPassFromFlag")?,
                run: *library.get(b"spvOptimizerRun")?,
                destroy: *library.get(b"spvOptimizerDestroy")?,
                destroy_binary: *library.get(b"spvBinaryDestroy")?,
                options,
                flags: flags
                    .iter()
                    .map(|flag| CString::new(flag.as_str()))
                    .collect::<Result<_, _>>()?,
            })
        }
    }

    /// Makes, runs and destroys an optimiser, since SPIRV-Tools' runs only once.
    pub fn run(&self, words: &[u32]) -> Option<usize> {
        // SAFETY: each handle is used between its creation and its destruction.
        unsafe {
            let optimizer = (self.create)(SPV_ENV_UNIVERSAL_1_6);
            let mut binary = std::ptr::null_mut();
            let succeeded = self.flags.iter().all(|flag| (self.register)(optimizer, flag.as_ptr()))
                && (self.run)(optimizer, words.as_ptr(), words.len(), &mut binary, self.options)
                    == 0;
            (self.destroy)(optimizer);
            succeeded.then(|| {
                let size = (*binary).word_count * 4;
                (self.destroy_binary)(binary);
                size
            })
        }
    }
}
