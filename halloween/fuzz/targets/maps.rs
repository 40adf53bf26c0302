#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| halloween_fuzz::examine(halloween::read_map(bytes)));
