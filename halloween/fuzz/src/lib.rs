//! What must hold of whatever a reader returns.

use std::time::Duration;

use halloween::{Claim, Floor, ReadError, Solver, verify, write_floor};

pub fn examine(read: Result<Floor, ReadError>) {
    let floor = match read {
        Ok(floor) => floor,
        Err(error) => return assert_printable(&error),
    };
    let mut text = Vec::new();
    if write_floor(&mut text, &floor).is_ok() {
        assert_eq!(String::from_utf8(text).unwrap().parse::<Floor>().unwrap(), floor);
    }
    let solver = Solver::new().time_limit(Duration::from_millis(20));
    if let Some(plan) = solver.solve(&floor).plan() {
        let claim = Claim::from_paths((0..plan.ghost_count()).map(|ghost| plan.path(ghost)));
        let unable = Solver::new().memory_limit(0);
        let verdict = verify(&floor, &claim, &unable);
        assert!(!verdict.is_fault(), "{verdict}");
    }
}

pub fn assert_printable(error: &ReadError) {
    assert!(error.line() > 0 && !error.to_string().contains(char::is_control), "{error:?}");
}
