//! Start-up, output and input for every target, and measuring on a Cortex-M.

#![no_std]

#[cfg(all(target_arch = "arm", target_endian = "little"))]
pub mod fountain;
#[cfg_attr(target_os = "none", path = "qemu.rs")]
#[cfg_attr(not(target_os = "none"), path = "node.rs")]
pub mod host;
#[cfg(all(target_arch = "arm", target_endian = "little"))]
pub mod measure;
#[cfg(feature = "simd")]
pub mod scratch;

#[cfg(target_arch = "riscv32")]
use riscv_rt as _;

/// Prints a line on the host.
#[macro_export]
macro_rules! println {
    ($($format:tt)*) => {
        $crate::host::print(format_args!("{}\n", format_args!($($format)*)))
    };
}

/// Makes `fn() -> i32` the program, and its result the exit status. With a type and a value, the
/// function is handed a `&'static mut` to a static that holds them.
#[macro_export]
macro_rules! program {
    ($run:ident $(, $type:ty = $value:expr)?) => {
        // In QEMU's user mode nothing comes before it.
        #[cfg_attr(any(target_endian = "big", target_arch = "aarch64"), unsafe(export_name = "_start"))]
        #[cfg_attr(not(any(target_endian = "big", target_arch = "aarch64")), unsafe(export_name = "main"))]
        extern "C" fn start() -> ! {
            $crate::host::exit($run($({
                static mut HELD: $type = $value;
                // SAFETY: this runs once, and nothing else can name the static.
                unsafe { (&raw mut HELD).as_mut_unchecked() }
            })?))
        }

        #[panic_handler]
        fn on_panic(info: &core::panic::PanicInfo<'_>) -> ! {
            $crate::println!("{info}");
            $crate::host::exit(101)
        }
    };
}
