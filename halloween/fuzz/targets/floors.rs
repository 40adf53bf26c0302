#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    halloween::FloorReader::new(bytes).for_each(halloween_fuzz::examine);
});
