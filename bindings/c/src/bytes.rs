//! Results whose length the caller cannot know.

/// Bytes that the library made, for `ember_bytes_free`. A zero follows them, so JSON is a C string.
#[repr(C)]
pub struct Bytes {
    pub data: *mut u8,
    /// Without the zero.
    pub length: usize,
}

impl Bytes {
    pub(crate) fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        let length = bytes.len();
        bytes.reserve_exact(1);
        bytes.push(0);
        Self { data: Box::into_raw(bytes.into_boxed_slice()).cast(), length }
    }
}

/// Frees bytes and empties the struct. NULL and an empty struct are allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_bytes_free(bytes: *mut Bytes) {
    // SAFETY: it is null or valid.
    let Some(bytes) = (unsafe { bytes.as_mut() }).filter(|bytes| !bytes.data.is_null()) else { return };
    // SAFETY: these are the fields that `Bytes::new` gave it.
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(bytes.data, bytes.length + 1)) });
    *bytes = Bytes { data: std::ptr::null_mut(), length: 0 };
}
