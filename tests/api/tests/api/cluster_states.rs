//! States that change on their way to another process, however few they are.

use std::cell::Cell;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use search_core::ClusterErrorKind::{Encoding, Mismatch};
use search_core::{Cluster, ClusterError, Search, from_fn};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::cluster_faults::assert_fails;
use crate::loopback::{members, run};

/// Far more arms than a round samples.
const ARMS: u32 = 200;

/// Searches a star whose arms have two states each. Only the tip of arm `rare` is made with `true`.
fn search_star<S: Clone + Eq + Hash + Serialize + DeserializeOwned>(
    cluster: &mut Cluster,
    rare: u32,
    make: impl Fn(u32, bool) -> S,
) -> Result<(), ClusterError> {
    let arms: HashMap<S, u32> = (0..=ARMS).map(|arm| (make(arm, false), arm)).collect();
    let moves = |state: &S| match arms.get(state) {
        Some(0) => Vec::from_iter((1..=ARMS).map(|arm| (make(arm, false), 1))),
        Some(&arm) => vec![(make(ARMS + arm, arm == rare), 1)],
        None => Vec::new(),
    };
    let search = Search::new(from_fn(make(0, false), moves, |_| false));
    match rare % 2 {
        0 => search.cluster_bfs(cluster).map(drop),
        _ => search.cluster_explore(cluster, |_, _| ()).map(drop),
    }
}

/// Each rare state has another owner, so some are sent to it and some are found by it.
fn assert_serde_is_blamed<S: Clone + Eq + Hash + Serialize + DeserializeOwned>(
    make: impl Fn(u32, bool) -> S + Sync,
) {
    for count in 1..=3 {
        run(&mut members(count), |_, cluster| {
            assert_eq!(search_star(cluster, 0, &make), Ok(()));
            for rare in ARMS - 5..=ARMS {
                assert_fails(search_star(cluster, rare, &make), Encoding, "a state");
            }
        });
    }
}

#[test]
fn a_skipped_field_that_one_state_sets_is_an_error() {
    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Lossy(u32, #[serde(skip)] bool);
    assert_serde_is_blamed(Lossy);
}

#[test]
fn a_field_that_one_state_leaves_unwritten_or_unread_is_an_error() {
    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Unwritten(u32, #[serde(skip_serializing_if = "Clone::clone")] bool);
    assert_serde_is_blamed(Unwritten);

    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    enum Unread {
        Common(u32),
        Rare(u32, #[serde(skip_deserializing)] u8),
    }
    assert_serde_is_blamed(
        |n, is_rare| if is_rare { Unread::Rare(n, 0) } else { Unread::Common(n) },
    );
}

/// A skipped field that `Eq` ignores, as it would a cache.
#[derive(Clone, Eq, Serialize, Deserialize)]
struct Cached<const IS_HASHED: bool>(u32, #[serde(skip)] bool);

impl<const IS_HASHED: bool> PartialEq for Cached<IS_HASHED> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<const IS_HASHED: bool> Hash for Cached<IS_HASHED> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.0, IS_HASHED && self.1).hash(hasher);
    }
}

#[test]
fn a_skipped_cache_is_an_error_only_if_it_matters() {
    assert_serde_is_blamed(Cached::<true>);
    run(&mut members(2), |_, cluster| {
        assert_eq!(search_star(cluster, ARMS, Cached::<false>), Ok(()));
        let step = |at: &Cached<false>| [(Cached(at.0 + u32::from(at.1), true), 1)];
        let line = from_fn(Cached(0, true), step, |at| at.0 == 9);
        assert_fails(Search::new(line).cluster_bfs(cluster), Encoding, "unchanged");
    });
}

#[test]
fn states_that_postcard_cannot_read_are_an_error() {
    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Only(u8),
    }
    run(&mut members(2), |_, cluster| {
        let untagged = from_fn(Untagged::Only(0), |_| [(Untagged::Only(1), 1)], |_| false);
        assert_fails(Search::new(untagged).cluster_bfs(cluster), Encoding, "cannot decode");
    });
}

#[test]
fn a_state_may_take_no_bytes() {
    run(&mut members(2), |_, cluster| {
        let point = from_fn((), |()| [((), 1)], |()| false);
        assert_eq!(Search::new(point).cluster_explore(cluster, |_, _| ()).unwrap().layers, [1]);
    });
}

#[test]
fn one_state_that_hashes_differently_in_each_process_is_an_error() {
    thread_local!(static SALT: Cell<usize> = const { Cell::new(0) });
    #[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
    struct Salted(u32, bool);
    impl Hash for Salted {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            (self.0, if self.1 { SALT.get() } else { 0 }).hash(hasher);
        }
    }
    for count in 2..=3 {
        run(&mut members(count), |index, cluster| {
            SALT.set(index);
            for rare in ARMS - 11..=ARMS {
                assert_fails(search_star(cluster, rare, Salted), Mismatch, "hashes or ranks");
            }
        });
    }
}
