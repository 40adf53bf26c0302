#![no_main]

use halloween::{ClaimReader, Solver, verify};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let floor = "5 2 2\nBa.bA\n##.##".parse().unwrap();
    for claim in ClaimReader::new(bytes) {
        match claim {
            Ok(claim) => drop(verify(&floor, &claim, &Solver::new())),
            Err(error) => halloween_fuzz::assert_printable(&error),
        }
    }
});
