//! Clusters of real processes, and what the survivors say when one fails.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpListener;
use std::process::{Child, ChildStdout, Command, Stdio};

use search_core::Search;
use search_examples::pancakes::Pancakes;
use search_tests::published::NINE_PANCAKES;

struct Peer {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    address: String,
}

impl Peer {
    fn spawn(index: usize, options: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cluster-peer"));
        command.arg(index.to_string()).args(options.split_whitespace());
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let address = lines.next().unwrap().unwrap();
        Self { child, lines, address }
    }

    fn join(&mut self, list: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{list}").unwrap();
    }

    fn await_work(&mut self) {
        assert_eq!(self.lines.next().unwrap().unwrap(), "under way");
    }

    /// Its exit code, its result, and its standard error.
    fn end(&mut self) -> (Option<i32>, String, String) {
        // Waiting closes standard input, which the process would take as the order to quit.
        let _input = self.child.stdin.take();
        let lines = self.lines.by_ref().map(Result::unwrap).filter(|line| line != "under way");
        let (result, mut errors) = (lines.collect::<Vec<_>>().join("\n"), String::new());
        self.child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        (self.child.wait().unwrap().code(), result, errors)
    }

    /// The result of a process that ends calmly, and prints nothing else.
    fn result(&mut self) -> String {
        let (code, result, errors) = self.end();
        assert_eq!((code, &*errors, result.lines().count()), (Some(0), "", 1), "{result}");
        result
    }

    fn assert_says(&mut self, kind_and_process: &str, words: &str) {
        let result = self.result();
        assert!(result.starts_with(kind_and_process) && result.contains(words), "{result}");
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let command = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn spawn(options: &[&str]) -> (Vec<Peer>, Vec<String>) {
    let peers: Vec<_> = options.iter().enumerate().map(|(i, own)| Peer::spawn(i, own)).collect();
    let addresses = peers.iter().map(|peer| peer.address.clone()).collect();
    (peers, addresses)
}

fn start(options: &[&str]) -> Vec<Peer> {
    let (mut peers, addresses) = spawn(options);
    peers.iter_mut().for_each(|peer| peer.join(&addresses.join(",")));
    peers
}

#[test]
fn one_two_and_three_give_the_published_layers() {
    for count in 1..=3 {
        for options in ["--pancakes 9", "--pancakes 9 --dense"] {
            for mut peer in start(&vec![options; count]) {
                assert_eq!(peer.result(), format!("{NINE_PANCAKES:?}"));
            }
        }
    }
}

#[test]
fn one_two_and_three_give_shortest_paths_that_replay() {
    let (mut deepest, pancakes) = (0, Pancakes::new(9).unwrap());
    assert_eq!(Search::new(&pancakes).explore(|&stack, _| deepest = stack).layers, NINE_PANCAKES);
    let options = format!("--pancakes 9 --sort {deepest}");
    for count in 1..=3 {
        let results: Vec<_> = start(&vec![&*options; count]).iter_mut().map(Peer::result).collect();
        assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
        let flips: Vec<_> = results[0].trim_matches(['[', ']']).split(", ").collect();
        let mut stack: Vec<_> = (0..9).map(|place| deepest >> (4 * place) & 15).collect();
        flips.iter().for_each(|flip| stack[..flip.parse().unwrap()].reverse());
        assert_eq!((stack, flips.len()), ((0..9).collect(), NINE_PANCAKES.len() - 1));
    }
}

#[test]
fn three_finish_within_a_memory_limit_that_stops_one() {
    let limit = 3 << 20;
    let alone = Search::new(Pancakes::new(9).unwrap()).memory_limit(limit).explore(|_, _| ());
    assert_eq!(alone.stopped, Some(search_core::StopReason::MemoryLimit));
    let options = format!("--pancakes 9 --memory-limit {limit}");
    assert_eq!(start(&[&options])[0].result(), "MemoryLimit");
    for mut peer in start(&[&*options; 3]) {
        assert_eq!(peer.result(), format!("{NINE_PANCAKES:?}"));
    }
}

#[test]
fn a_killed_peer_is_named() {
    for victim in 0..3 {
        let mut peers = start(&[""; 3]);
        peers.iter_mut().for_each(Peer::await_work);
        let address = peers.remove(victim).address.clone();
        for peer in &mut peers {
            peer.assert_says(&format!("Lost {victim}"), &format!("({address}) was lost"));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_frozen_peer_is_named_and_fails_too_when_it_wakes() {
    let mut peers = start(&["--silence-ms 2000"; 3]);
    peers.iter_mut().for_each(Peer::await_work);
    let mut frozen = peers.remove(1);
    frozen.signal("STOP");
    peers.iter_mut().for_each(|peer| peer.assert_says("Frozen 1", "silent for 2s"));
    frozen.signal("CONT");
    // It reads either that the others hung up, or that they gave it up.
    let result = frozen.result();
    assert!(result.starts_with("Lost") || result.starts_with("Frozen"), "{result}");
}

#[test]
fn a_peer_that_never_starts_is_named() {
    // It is missed first by those who would dial it, then by those whom it would dial.
    let clusters = [0, 2].map(|absent| {
        let (mut peers, addresses) = spawn(&["--startup-ms 2000"; 3]);
        let idle = peers.remove(absent);
        peers.iter_mut().for_each(|peer| peer.join(&addresses.join(",")));
        (absent, idle, peers)
    });
    for (absent, _idle, mut peers) in clusters {
        for peer in &mut peers {
            peer.assert_says(&format!("Absent {absent}"), "did not join within 2s");
        }
    }
}

#[test]
fn a_port_in_use_is_named() {
    let squatter = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = squatter.local_addr().unwrap();
    let (mut peers, addresses) = spawn(&["--rebind", "--startup-ms 500"]);
    peers.iter_mut().for_each(|peer| peer.join(&format!("{taken},{}", addresses[1])));
    peers[0].assert_says("CannotListen 0", &format!("({taken}) cannot listen"));
    peers[1].assert_says("Absent 0", "did not join");
}

#[test]
fn different_problems_and_settings_are_named() {
    for (odd, words) in [
        ("--pancakes 8", "different problems"),
        ("--pancakes 9 --dense", "different storage"),
        ("--pancakes 9 --max-expansions 1000", "different limits on expansions"),
    ] {
        for mut peer in start(&["--pancakes 9", "--pancakes 9", odd]) {
            peer.assert_says("Mismatch 2", words);
        }
    }
}

#[test]
fn a_peer_at_its_memory_limit_is_named() {
    let mut peers = start(&["", "--memory-limit 200000", ""]);
    assert_eq!(peers.remove(1).result(), "MemoryLimit");
    peers.iter_mut().for_each(|peer| peer.assert_says("Stopped 1", "memory limit was reached"));
}

#[test]
fn a_plugin_s_panic_reaches_its_caller_and_is_an_error_elsewhere() {
    let mut peers = start(&["", "", "--panic-at 50"]);
    let (code, result, errors) = peers.remove(2).end();
    assert_eq!((code, &*result, errors.matches("panicked").count()), (Some(101), "", 1));
    peers.iter_mut().for_each(|peer| peer.assert_says("Panicked 2", "the plugin broke"));
}
