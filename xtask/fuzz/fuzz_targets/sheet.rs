//! Any file is read or refused without a panic.
#![no_main]

use extension_core::sheet::{Batch, Reading, Table, Terms};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let batch =
        Table::read(bytes, &Reading::default()).and_then(|table| Batch::new(table, Terms::default(), "", Vec::new()));
    _ = batch.map(|batch| (batch.task(), batch.export()));
});
