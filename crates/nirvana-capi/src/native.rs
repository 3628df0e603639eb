//! nirvana's own C interface.

use crate::{c_string, free_handle, into_handle, slice, strings};
use nirvana::{Error, ErrorKind, Input, Optimizer, Options, Prepared};
use std::ffi::{CString, c_char};
use std::ptr;

/// Optimises one module after another. It may move between threads, but serves one at a time.
pub struct nirvana_optimizer(Optimizer);

/// A module from which any number of threads can make specialised variants at once.
pub struct nirvana_prepared(Prepared);

/// SPIR-V that the library has allocated. Release it with `nirvana_words_free`.
#[repr(C)]
pub struct nirvana_words {
    pub words: *mut u32,
    pub count: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub enum nirvana_status {
    NIRVANA_OK = 0,
    /// A flag or a value is wrong, or a pointer that must be given is null.
    NIRVANA_BAD_ARGUMENT = 1,
    /// The input is not a valid module, or is too new for the target environment.
    NIRVANA_INVALID = 2,
    /// The module cannot be changed as asked.
    NIRVANA_REFUSED = 3,
    /// A fault in nirvana, or invalid input that was not validated.
    NIRVANA_INTERNAL = 4,
}

use nirvana_status::*;

/// Stores the result of `work` in `out`, or its error in `message`.
unsafe fn deliver<T>(
    out: *mut T,
    message: *mut *mut c_char,
    work: impl FnOnce() -> Result<T, Error>,
) -> nirvana_status {
    let outcome = if out.is_null() { Err(null_argument()) } else { Error::catching(work) };
    if !message.is_null() {
        let text = outcome.as_ref().err().map(|error| c_string(&error.to_string()));
        unsafe { message.write(text.map_or(ptr::null_mut(), CString::into_raw)) };
    }
    match outcome.map(|value| unsafe { out.write(value) }).map_err(|error| error.kind) {
        Ok(()) => NIRVANA_OK,
        Err(ErrorKind::Flag) => NIRVANA_BAD_ARGUMENT,
        Err(ErrorKind::Invalid | ErrorKind::Version) => NIRVANA_INVALID,
        Err(ErrorKind::Internal) => NIRVANA_INTERNAL,
        Err(_) => NIRVANA_REFUSED,
    }
}

fn null_argument() -> Error {
    Error::new(ErrorKind::Flag, "a pointer that must be given is null")
}

impl From<Vec<u32>> for nirvana_words {
    fn from(words: Vec<u32>) -> Self {
        Self { count: words.len(), words: Box::into_raw(words.into_boxed_slice()).cast() }
    }
}

/// The library's version, such as "0.1.0". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn nirvana_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes an optimiser from flags of `nirvana opt`, such as "-O" and "--strip-debug".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nirvana_optimizer_new(
    flags: *const *const c_char,
    flag_count: usize,
    out: *mut *mut nirvana_optimizer,
    message: *mut *mut c_char,
) -> nirvana_status {
    unsafe {
        deliver(out, message, || {
            let options = Options::from_flags(strings(flags, flag_count))?;
            Ok(into_handle(nirvana_optimizer(Optimizer::new(options))))
        })
    }
}

/// Optimises a module, which may be in either byte order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nirvana_optimizer_run(
    optimizer: *mut nirvana_optimizer,
    words: *const u32,
    word_count: usize,
    out: *mut nirvana_words,
    message: *mut *mut c_char,
) -> nirvana_status {
    unsafe {
        deliver(out, message, || {
            let optimizer = optimizer.as_mut().ok_or_else(null_argument)?;
            Ok(optimizer.0.run(slice(words, word_count))?.into())
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nirvana_optimizer_free(optimizer: *mut nirvana_optimizer) {
    unsafe { free_handle(optimizer) }
}

/// Reads and optimises a module once, with the optimiser's flags, for `nirvana_prepared_variant`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nirvana_prepared_new(
    optimizer: *const nirvana_optimizer,
    words: *const u32,
    word_count: usize,
    out: *mut *mut nirvana_prepared,
    message: *mut *mut c_char,
) -> nirvana_status {
    unsafe {
        deliver(out, message, || {
            let options = optimizer.as_ref().ok_or_else(null_argument)?.0.options().clone();
            Ok(into_handle(nirvana_prepared(Prepared::new(slice(words, word_count), options)?)))
        })
    }
}

/// Freezes the constants that `values` names, such as "0=true" and "3=1.5", and optimises.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nirvana_prepared_variant(
    prepared: *const nirvana_prepared,
    values: *const *const c_char,
    value_count: usize,
    out: *mut nirvana_words,
    message: *mut *mut c_char,
) -> nirvana_status {
    unsafe {
        deliver(out, message, || {
            let prepared = prepared.as_ref().ok_or_else(null_argument)?;
            let list = strings(values, value_count).collect::<Vec<_>>().join(",");
            let flags = ["--spec", &list].into_iter().filter(|_| value_count > 0);
            Ok(prepared.0.variant(&Options::from_flags(flags)?.specialization)?.into())
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nirvana_prepared_free(prepared: *mut nirvana_prepared) {
    unsafe { free_handle(prepared) }
}

/// Describes a module as `nirvana info --json` does. Release the text with `nirvana_string_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nirvana_reflect(
    words: *const u32,
    word_count: usize,
    out: *mut *mut c_char,
    message: *mut *mut c_char,
) -> nirvana_status {
    unsafe {
        deliver(out, message, || {
            let module = Input::SpirV(slice(words, word_count).into()).load()?;
            Ok(c_string(&nirvana::to_json(&nirvana::reflect(&module))).into_raw())
        })
    }
}

/// Releases the words, and leaves `words` empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nirvana_words_free(words: *mut nirvana_words) {
    if let Some(held) = unsafe { words.as_mut() }.filter(|held| !held.words.is_null()) {
        drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(held.words, held.count)) });
        *held = nirvana_words { words: ptr::null_mut(), count: 0 };
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nirvana_string_free(text: *mut c_char) {
    if !text.is_null() {
        drop(unsafe { CString::from_raw(text) });
    }
}
