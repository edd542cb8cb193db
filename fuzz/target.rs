//! Every fuzz target. Its name chooses the reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = trials::readers::read(env!("CARGO_BIN_NAME"), bytes));
