//! The wasm inside `foxpaw/model`: all that `foxpaw` has, and the model planner.

#[path = "../../src/job.rs"]
mod job;
#[path = "../../src/json.rs"]
mod json;
mod model;
#[path = "../../src/pure.rs"]
mod pure;
