//! Counts of instructions and of stack, on a Cortex-M under QEMU.

use core::arch::asm;
use core::ffi::CStr;

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use semihosting::sys::arm_compat::sys_write0;

const PAINT: u32 = 0xa5c3_96e1;

/// Runs `work`. Returns the bytes of stack that it used, and the cycles of the processor's clock
/// that it took, which must be fewer than 2^24.
#[inline(never)]
pub fn cost(work: &mut dyn FnMut()) -> (u32, u32) {
    // SAFETY: nothing else uses the timer.
    let mut timer = unsafe { cortex_m::Peripherals::steal() }.SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(0xff_ffff);
    timer.enable_counter();

    let (bottom, top) = (cortex_m_rt::heap_start(), stack_pointer());
    let free = || (0..(top as usize - bottom as usize) / 4).map(|word| bottom.wrapping_add(word));
    for word in free() {
        // SAFETY: the word is RAM between the statics and the stack, and no interrupt is enabled.
        unsafe { word.write_volatile(PAINT) };
    }
    let started = SYST::get_current();
    core::hint::black_box(work)();
    let cycles = started.wrapping_sub(SYST::get_current()) & 0xff_ffff;
    // SAFETY: as above.
    let deepest = free().find(|word| unsafe { word.read_volatile() } != PAINT).unwrap_or(top);
    (top as u32 - deepest as u32, cycles)
}

/// The instructions of each of `count` things that took `cycles` in all, rounded down. The clock
/// runs at 16 MHz, and an instruction takes a nanosecond.
pub fn instructions(cycles: u32, count: u32) -> u32 {
    (cycles.saturating_mul(125) / 2).checked_div(count).unwrap_or(0)
}

#[inline(always)]
fn stack_pointer() -> *mut u32 {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov {}, sp", out(reg) pointer, options(nomem, preserves_flags)) };
    pointer
}

/// Prints `name=0x...` on a line. It links no formatting code, which would count as flash.
#[inline(never)]
pub fn report(name: &CStr, value: u32) {
    let mut line = *b"=0x00000000\n\0";
    for (place, digit) in line[3..11].iter_mut().rev().enumerate() {
        *digit = b"0123456789abcdef"[(value >> (4 * place) & 15) as usize];
    }
    sys_write0(name);
    // SAFETY: its only zero is its last byte.
    sys_write0(unsafe { CStr::from_bytes_with_nul_unchecked(&line) });
}

/// Ends QEMU, which would otherwise spin until its time is up.
#[cortex_m_rt::exception]
unsafe fn HardFault(_: &cortex_m_rt::ExceptionFrame) -> ! {
    sys_write0(c"hard fault\n");
    crate::host::exit(102)
}
