//! The wasm inside the `foxlend` and `foxgate` npm packages. It carries effects out, and decides nothing.

mod browser;
mod gate;
mod input;
mod js;
mod lender;
mod pure;
