//! Memory for the JavaScript package to pass arguments in.

/// Room for this many words, which `nirvana_release` frees.
#[unsafe(no_mangle)]
pub extern "C" fn nirvana_reserve(count: usize) -> *mut u32 {
    Box::into_raw(Box::<[u32]>::new_uninit_slice(count)).cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nirvana_release(start: *mut std::mem::MaybeUninit<u32>, count: usize) {
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(start, count)) });
}
