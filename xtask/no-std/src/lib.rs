//! A second panic handler is a compile error, and `std` brings one. `cargo xtask test` builds this with `--cfg proof`.
#![no_std]

pub use {foxgate_shim, foxlend_core, foxpaw_core};

#[cfg(proof)]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
