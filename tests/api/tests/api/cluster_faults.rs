//! Faults that need no process to die, and things that only look like faults.

use std::sync::Once;
use std::thread;
use std::time::Duration;

use search_core::ClusterErrorKind::{self, BadAddress, Mismatch, Stopped};
use search_core::{Cluster, ClusterError, Search, StopReason, from_fn};

use crate::cluster::endless_plane;
use crate::loopback::{SECRET, listeners, member, members, run};

pub fn assert_fails<T>(result: Result<T, ClusterError>, kind: ClusterErrorKind, words: &str) {
    let error = result.err().expect("an error");
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

pub fn count_to_twenty(cluster: &mut Cluster, at_ten: impl Fn()) -> Result<u32, ClusterError> {
    let step = |&at: &u32| {
        if at == 10 {
            at_ten();
        }
        [(at + 1, 1)]
    };
    let report = Search::new(from_fn(0, step, |&at| at == 20)).cluster_bfs(cluster)?;
    Ok(report.path().unwrap().cost())
}

#[test]
fn a_slow_peer_is_not_taken_for_a_frozen_one() {
    let timeout = Duration::from_secs(2);
    let mut members: Vec<_> = members(2).into_iter().map(|m| m.silence_timeout(timeout)).collect();
    let nap = Once::new();
    run(&mut members, |_, cluster| {
        let dawdle = || nap.call_once(|| thread::sleep(timeout * 3 / 2));
        assert_eq!(count_to_twenty(cluster, dawdle), Ok(20));
    });
}

#[test]
fn a_cluster_works_again_after_a_peer_came_too_late() {
    let mut members = members(2);
    let search = Search::new(endless_plane()).time_limit(Duration::from_millis(50));
    assert!(search.cluster_bfs(&mut members[1]).unwrap().stop_reason().is_some());
    run(&mut members, |_, cluster| assert_eq!(count_to_twenty(cluster, || ()), Ok(20)));
}

#[test]
fn different_settings_are_named() {
    run(&mut members(3), |index, cluster| {
        let odd = u32::from(index == 1);
        let search = || Search::new(endless_plane());
        assert_fails(search().starts([(odd, 0)]).cluster_bfs(cluster), Mismatch, "starts");
        assert_fails(search().max_cost(9 + odd).cluster_bfs(cluster), Mismatch, "cost limits");
        let result = match odd {
            0 => search().cluster_bfs(cluster).map(drop),
            _ => search().cluster_explore(cluster, |_, _| ()).map(drop),
        };
        assert_fails(result, Mismatch, "one explores");
    });
}

#[test]
fn problems_that_differ_are_caught_even_under_one_job_name() {
    run(&mut members(3), |index, cluster| {
        let odd = u32::from(index == 2);
        let late_leap = from_fn(0, |&at| [(at + 1 + odd * u32::from(at == 40), 1)], |_| false);
        let error = Search::new(late_leap).cluster_explore(cluster, |_, _| ()).unwrap_err();
        assert_eq!((error.kind(), error.layers()), (Mismatch, &[][..]));
        for goal in 30..36 {
            let line = from_fn(0, |&at| [(at + 1, 1)], |&at| at == goal + odd);
            assert_fails(Search::new(line).cluster_bfs(cluster), Mismatch, "different problems");
        }
    });
}

#[test]
fn lists_that_differ_are_caught() {
    let (listeners, addresses) = listeners(3);
    let mut listeners = listeners.into_iter();
    let short = member(listeners.next().unwrap(), &addresses[..2], 0);
    // It waits out its timeout for the third process, which never comes.
    let long = member(listeners.next().unwrap(), &addresses, 1);
    run(&mut [short, long.startup_timeout(Duration::from_secs(3))], |_, cluster| {
        assert_fails(count_to_twenty(cluster, || ()), Mismatch, "addresses");
    });
}

#[test]
fn bad_lists_are_refused_before_listening() {
    for (list, index, words) in [
        (&["127.0.0.1"][..], 0, "host:port"),
        (&["127.0.0.1:7101", ""], 0, "process 1 () needs an address"),
        (&["127.0.0.1:70000"], 0, "host:port"),
        (&["127.0.0.1:0"], 0, "other than 0"),
        (&["127.0.0.1:7101", " 127.0.0.1:7101\r"], 0, "same address as process 0"),
        (&["127.0.0.1:7101"], 1, "index below 1"),
        (&[], 0, "index below 0"),
    ] {
        assert_fails(Cluster::new(list, index, (), SECRET), BadAddress, words);
    }
}

#[test]
fn jobs_that_differ_in_two_bits_are_caught() {
    // A hash that only rotates and multiplies, as the tables' does, takes these for the same.
    let jobs = [(0_u64, 0_u64), (1 << 63, 1 << 4)];
    let (listeners, addresses) = listeners(2);
    let members = listeners.into_iter().enumerate().map(|(index, listener)| {
        Cluster::with_listener(listener, &addresses, index, jobs[index], SECRET).unwrap()
    });
    run(&mut Vec::from_iter(members), |_, cluster| {
        assert_fails(count_to_twenty(cluster, || ()), Mismatch, "jobs differ");
    });
}

#[test]
fn a_peer_s_memory_limit_keeps_the_layers_found() {
    run(&mut members(2), |index, cluster| {
        let search = Search::new(endless_plane()).memory_limit([usize::MAX, 100_000][index]);
        let layers = match search.cluster_explore(cluster, |_, _| ()) {
            Ok(exploration) => {
                assert_eq!((index, exploration.stopped), (1, Some(StopReason::MemoryLimit)));
                assert!(exploration.stats.peak_bytes <= 100_000);
                exploration.layers
            }
            Err(error) => {
                assert_eq!((index, error.kind(), error.process()), (0, Stopped, 1));
                error.layers().to_vec()
            }
        };
        assert!(layers.len() > 50 && layers.iter().zip(1..).all(|(&size, nth)| size == nth));
    });
}
