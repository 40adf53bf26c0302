//! What someone without the secret can do to a cluster: on its ports, and on the wire.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use search_core::ClusterErrorKind::{Absent, BadSecret, Frozen, Lost};
use search_core::{Cluster, ClusterError, Search, from_fn};

use crate::cluster_faults::{assert_fails, count_to_twenty};
use crate::loopback::{SECRET, listeners, member, members_at, run};

const WORD: &str = "a state that nobody else may read";
/// The bytes that a caller sends first, and all that it sends in its handshake.
const CALL_BYTES: usize = 56;
const HANDSHAKE_BYTES: usize = 104;

/// The layers of a binary tree, whose states are long enough to fill many records.
fn explore_tree(cluster: &mut Cluster) -> Result<Vec<u64>, ClusterError> {
    let children = |(word, number): &(String, u32)| {
        let children = [2 * number, 2 * number + 1].into_iter().filter(|&child| child < 16);
        Vec::from_iter(children.map(|child| ((word.clone(), child), 1)))
    };
    let tree = from_fn((WORD.repeat(1000), 1), children, |_| false);
    Ok(Search::new(tree).cluster_explore(cluster, |_, _| ())?.layers)
}

/// Runs [`explore_tree`] on two processes, with a relay between them that lets `edit` change what
/// process 1 sends. `edit` is also told how many bytes came before.
fn explore_through_relay(
    timeout: Duration,
    edit: impl Fn(usize, &mut Vec<u8>) + Sync,
) -> Vec<Result<Vec<u64>, ClusterError>> {
    let (listeners, addresses) = listeners(3);
    let [first, second, relay] = listeners.try_into().unwrap();
    let members =
        [member(first, &addresses[..2], 0), member(second, &[addresses[2], addresses[1]], 1)];
    let mut members = members.map(|it| it.startup_timeout(4 * timeout).silence_timeout(timeout));
    thread::scope(|scope| {
        // The relay keeps its port to the end, or a second call could reach another test's cluster.
        scope.spawn(|| relay_one_call(&relay, addresses[0], &edit));
        run(&mut members, |_, cluster| explore_tree(cluster))
    })
}

fn relay_one_call(relay: &TcpListener, to: SocketAddr, edit: impl Fn(usize, &mut Vec<u8>)) {
    let (caller, callee) = (relay.accept().unwrap().0, TcpStream::connect(to).unwrap());
    [&caller, &callee].iter().for_each(|socket| socket.set_nodelay(true).unwrap());
    thread::scope(|scope| {
        scope.spawn(|| {
            let _ = io::copy(&mut &callee, &mut &caller);
            let _ = caller.shutdown(Shutdown::Write);
        });
        let (mut buffer, mut before) = (vec![0; 1 << 16], 0);
        while let Ok(read @ 1..) = (&caller).read(&mut buffer) {
            let mut bytes = buffer[..read].to_vec();
            edit(before, &mut bytes);
            before += read;
            let _ = (&callee).write_all(&bytes);
        }
        let _ = callee.shutdown(Shutdown::Write);
    });
}

/// All that process 1 sends in a search that goes well.
fn record_a_search() -> Vec<u8> {
    let record = Mutex::new(Vec::new());
    let keep = |_, bytes: &mut Vec<u8>| record.lock().unwrap().extend_from_slice(bytes);
    let results = explore_through_relay(Duration::from_secs(60), keep);
    assert_eq!(results, vec![Ok(vec![1, 2, 4, 8]); 2]);
    record.into_inner().unwrap()
}

fn knock(address: SocketAddr, bytes: &[u8]) -> io::Result<TcpStream> {
    let mut socket = TcpStream::connect_timeout(&address, Duration::from_millis(100))?;
    socket.write_all(bytes).map(|()| socket)
}

#[test]
fn an_empty_secret_is_refused() {
    let (mut listeners, addresses) = listeners(1);
    let made = Cluster::with_listener(listeners.remove(0), &addresses, 0, (), b"");
    assert_fails(made, BadSecret, "not empty");
}

#[test]
fn different_secrets_are_named_at_both_ends() {
    // Secrets that differ only in length, or only past the length of a key.
    let long = [7; 100];
    for secrets in [[&b"key"[..], b"key\0"], [&long, &long[..99]]] {
        let (listeners, addresses) = listeners(2);
        let members = listeners.into_iter().enumerate().map(|(index, listener)| {
            let cluster = Cluster::with_listener(listener, &addresses, index, (), secrets[index]);
            cluster.unwrap().startup_timeout(Duration::from_secs([2, 60][index]))
        });
        run(&mut Vec::from_iter(members), |index, cluster| {
            assert_fails(explore_tree(cluster), [Absent, BadSecret][index], "different secret");
        });
    }
}

#[test]
fn debug_output_does_not_depend_on_the_secret() {
    let (listeners, addresses) = listeners(1);
    let [one, other] = [b"one", b"two"].map(|secret| {
        let listener = listeners[0].try_clone().unwrap();
        // Its text has a file descriptor, which may differ.
        let listener_text = format!("{listener:?}");
        let cluster = Cluster::with_listener(listener, &addresses, 0, (), secret).unwrap();
        format!("{cluster:?}").replace(&listener_text, "")
    });
    assert_eq!(one, other);
}

#[test]
fn neither_the_secret_nor_a_state_shows_on_the_wire() {
    let [one, other] = [record_a_search(), record_a_search()];
    assert!(one.len() > 1000 * WORD.len());
    for text in [SECRET, WORD.as_bytes()] {
        assert!(!one.windows(8).any(|window| window == &text[..8]));
    }
    assert_ne!(one[HANDSHAKE_BYTES..][..16], other[HANDSHAKE_BYTES..][..16], "keys were reused");
}

#[test]
fn a_process_with_another_secret_cannot_take_a_peer_s_place() {
    let (mut listeners, addresses) = listeners(3);
    let list = [addresses[0], addresses[2]];
    let impostor = Cluster::with_listener(listeners.remove(2), list, 1, "test", b"a guess");
    let impostor = Mutex::new(impostor.unwrap().startup_timeout(Duration::from_secs(60)));
    run(&mut members_at(listeners, &addresses[..2]), |index, cluster| {
        if index == 1 {
            assert_fails(explore_tree(&mut impostor.lock().unwrap()), BadSecret, "secrets");
        }
        assert_eq!(count_to_twenty(cluster, || ()), Ok(20));
    });
}

#[test]
fn strangers_on_the_port_change_nothing() {
    let (record, mut rng) = (record_a_search(), Rng::with_seed(1));
    let forged = [&record[..8], &[0xff; 200]].concat();
    let silent_slow_or_foreign =
        [&b""[..], &record[..20], b"GET / HTTP/1.0\r\n\r\n", &[0xff; 4096]];
    let replayed = [&record[..CALL_BYTES], &record[..HANDSHAKE_BYTES], &record[..4096], &forged];
    let calls = [silent_slow_or_foreign, replayed].concat();
    let (listeners, addresses) = listeners(3);
    let mut lingering = Vec::new();
    for (&address, bytes) in
        addresses.iter().flat_map(|it| calls.iter().map(move |call| (it, call)))
    {
        lingering.push(knock(address, bytes).unwrap());
        drop(knock(address, bytes).unwrap());
    }
    let mut members = members_at(listeners, &addresses);
    let is_over = AtomicBool::new(false);
    let results = thread::scope(|scope| {
        // More stay connected than a process keeps, and new ones come throughout both searches.
        scope.spawn(|| {
            while !is_over.load(Relaxed) {
                lingering.extend(knock(addresses[rng.usize(..3)], calls[rng.usize(..calls.len())]));
                lingering.drain(..lingering.len().saturating_sub(300));
                thread::sleep(Duration::from_micros(100));
            }
        });
        let results = run(&mut members, |index, cluster| {
            // The strangers have process 0 to themselves for a while.
            thread::sleep(Duration::from_millis(200) * index as u32);
            [(); 2].map(|()| explore_tree(cluster))
        });
        is_over.store(true, Relaxed);
        results
    });
    assert_eq!(results.concat(), vec![Ok(vec![1, 2, 4, 8]); 6]);
}

#[test]
fn changed_bytes_are_an_error() {
    let (length, mut rng) = (record_a_search().len(), Rng::with_seed(2));
    let flip: fn(&mut Vec<u8>, usize) = |bytes, at| bytes[at] ^= 1;
    let insert = |bytes: &mut Vec<u8>, at| bytes.insert(at, !bytes[at]);
    let repeat = |bytes: &mut Vec<u8>, _| bytes.extend_from_within(..);
    let cut = |bytes: &mut Vec<u8>, at| bytes.truncate(at);
    // The first frame's tag and length, and then anywhere but in the last few frames.
    let places = [0, 2, 8].into_iter().chain((0..3).map(|_| rng.usize(..length * 3 / 4)));
    let places = Vec::from_iter(places.map(|place| HANDSHAKE_BYTES + place));
    thread::scope(|scope| {
        for damage in [flip, insert, repeat, cut] {
            scope.spawn({
                let places = &places;
                move || {
                    for &place in places {
                        let error = damaged_at(place, damage).remove(0).unwrap_err();
                        assert!([Lost, Frozen].contains(&error.kind()), "byte {place}: {error}");
                        assert!(
                            [1, 2, 4, 8].starts_with(error.layers()),
                            "byte {place}: {error:?}"
                        );
                    }
                }
            });
        }
    });
    assert_fails(damaged_at(HANDSHAKE_BYTES, flip).remove(0), Lost, "changed on the way");
}

#[test]
fn a_changed_handshake_links_nobody() {
    thread::scope(|scope| {
        for place in [0, 20, CALL_BYTES - 1, CALL_BYTES + 8, HANDSHAKE_BYTES - 1] {
            scope.spawn(move || {
                let results = damaged_at(place, |bytes, at| bytes[at] ^= 1);
                assert!(results.iter().all(Result::is_err), "byte {place}: {results:?}");
            });
        }
    });
}

fn damaged_at(
    place: usize,
    damage: fn(&mut Vec<u8>, usize),
) -> Vec<Result<Vec<u64>, ClusterError>> {
    explore_through_relay(Duration::from_secs(1), |before, bytes| {
        if (before..before + bytes.len()).contains(&place) {
            damage(bytes, place - before);
        }
    })
}
