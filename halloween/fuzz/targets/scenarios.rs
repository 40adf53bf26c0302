#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let map = halloween::read_map(&include_bytes!("../../tests/stored/room.map")[..]).unwrap();
    halloween_fuzz::examine(halloween::read_scenario(bytes, map, None));
});
