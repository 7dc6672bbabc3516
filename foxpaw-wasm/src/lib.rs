//! The wasm inside the `foxpaw` npm package. Plain data crosses as JSON; nothing is decided here.

mod job;
mod json;
mod pure;
