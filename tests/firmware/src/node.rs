//! The host, reached through the imports that `node.mjs` supplies.

use core::fmt;

use bitfall::state::Source;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn write(text: *const u8, len: usize);
    fn read(buffer: *mut u8, len: usize) -> usize;
    pub safe fn exit(status: i32) -> !;
}

/// Writes to standard output.
pub fn print(text: fmt::Arguments<'_>) {
    struct Output;
    impl fmt::Write for Output {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            // SAFETY: the host only reads these bytes.
            unsafe { write(text.as_ptr(), text.len()) };
            Ok(())
        }
    }
    let _ = fmt::write(&mut Output, text);
}

/// The file `input` in the host's working folder.
pub fn input() -> impl Source {
    // SAFETY: the host writes only within the buffer.
    |buffer: &mut [u8]| Ok(unsafe { read(buffer.as_mut_ptr(), buffer.len()) })
}
