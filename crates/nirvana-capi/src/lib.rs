//! The C library. `include/nirvana.h` is generated from [`native`].
//!
//! No panic crosses the boundary: the library turns each into an error.

// The header says what each function asks of its pointers.
#![allow(clippy::missing_safety_doc, non_camel_case_types)]

mod native;
#[cfg(not(target_family = "wasm"))]
mod spirv_tools;
#[cfg(target_family = "wasm")]
mod wasm;

use std::ffi::{CStr, CString, c_char};

/// The items at `start`, which may be null if there are none.
unsafe fn slice<'a, T>(start: *const T, count: usize) -> &'a [T] {
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } }
}

/// A list of C strings, in which a null one is empty.
unsafe fn strings(start: *const *const c_char, count: usize) -> impl Iterator<Item = String> {
    let read = |&text: &*const c_char| {
        if text.is_null() {
            String::new()
        } else {
            unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
        }
    };
    unsafe { slice(start, count) }.iter().map(read)
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

fn into_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// Frees what [`into_handle`] made, unless it is null.
unsafe fn free_handle<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(unsafe { Box::from_raw(handle) });
    }
}
