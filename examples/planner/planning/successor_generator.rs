//! Finds the operators that apply in a state, 64 at a time.
//!
//! This is the bit-vector method of packet classification. A few bits of the state pick from a table
//! the set of operators that those bits allow, and the operators that are in every such set apply.
//! Unlike a decision tree, it takes few branches that depend on the state.

use std::collections::BTreeMap;

use super::packing::{Part, PartialState};

/// How many bits of a state one table reads. It divides 64.
const WINDOW_BITS: usize = 4;
const WINDOW_MASK: u64 = (1 << WINDOW_BITS) - 1;
const GROUP_SIZE: usize = u64::BITS as usize;

#[derive(Debug)]
pub(super) struct SuccessorGenerator {
    groups: Vec<Group>,
}

/// Up to 64 consecutive operators, with a table for each window that any of them tests.
#[derive(Debug)]
struct Group {
    members: u64,
    tables: Vec<Table>,
}

#[derive(Debug)]
struct Table {
    word: usize,
    shift: usize,
    /// For each value of the window, a bit for each operator that it does not rule out.
    allowed: [u64; 1 << WINDOW_BITS],
}

impl SuccessorGenerator {
    /// It is fastest if operators with similar `preconditions` are next to each other.
    pub fn new(preconditions: &[PartialState]) -> Self {
        Self { groups: preconditions.chunks(GROUP_SIZE).map(Group::new).collect() }
    }

    /// Calls `visit` with the index of each operator that applies in `state`.
    #[inline]
    pub fn for_each_applicable(&self, state: &[u64], mut visit: impl FnMut(usize)) {
        for (index, group) in self.groups.iter().enumerate() {
            let mut applicable = group.applicable(state);
            while applicable != 0 {
                visit(index * GROUP_SIZE + applicable.trailing_zeros() as usize);
                applicable &= applicable - 1;
            }
        }
    }
}

impl Group {
    fn new(preconditions: &[PartialState]) -> Self {
        let members = u64::MAX >> (GROUP_SIZE - preconditions.len());
        let blank = |word, shift| Table { word, shift, allowed: [members; _] };
        let mut tables = BTreeMap::new();
        for (member, precondition) in preconditions.iter().enumerate() {
            for &Part { word, mask, bits } in &precondition.0 {
                let shifts = (0..u64::BITS as usize).step_by(WINDOW_BITS);
                for shift in shifts.filter(|shift| mask >> shift & WINDOW_MASK != 0) {
                    let table = tables.entry((word, shift)).or_insert_with(|| blank(word, shift));
                    for (window, allowed) in (0..).zip(&mut table.allowed) {
                        let differs = (window ^ bits >> shift) & mask >> shift & WINDOW_MASK != 0;
                        *allowed &= !(u64::from(differs) << member);
                    }
                }
            }
        }
        // The strictest tables go first, so that a group is soon ruled out.
        let mut tables: Vec<_> = tables.into_values().collect();
        tables.sort_by_cached_key(|it| it.allowed.iter().map(|set| set.count_ones()).sum::<u32>());
        Self { members, tables }
    }

    #[inline]
    fn applicable(&self, state: &[u64]) -> u64 {
        let mut applicable = self.members;
        for table in &self.tables {
            applicable &= table.allowed[(state[table.word] >> table.shift & WINDOW_MASK) as usize];
            if applicable == 0 {
                break;
            }
        }
        applicable
    }
}
