//! Saving and loading distance tables.

use std::io::{self, Read, Write};
use std::time::Duration;

use allocation_counter::measure;
use fastrand::Rng;
use search_core::{Search, StopReason, TableError, from_graph};
use search_tests::graph::{Graph, Weight, same};
use search_tests::graph_oracle::Truth;
use search_tests::storage::Storage;

fn saved<C: Weight>(graph: &Graph<C>) -> Vec<u8> {
    let mut file = Vec::new();
    Search::new(graph).dense().distances().unwrap().save(&mut file).unwrap();
    file
}

fn load_error<C: Weight>(graph: &Graph<C>, file: &[u8]) -> TableError {
    Search::new(graph).load_distances(file).unwrap_err()
}

fn line(len: usize) -> Graph<u32> {
    Graph::new(&(1..len).map(|node| (node, node - 1, 3)).collect::<Vec<_>>(), &[0])
}

/// CRC-32 as in zip files, a bit at a time.
fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let step = |crc: u32, _| crc >> 1 ^ (0xedb8_8320 * (crc & 1));
    let crc = !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
    bytes.extend(crc.to_le_bytes());
    bytes
}

fn header(version: u32, counts: [u64; 3]) -> Vec<u8> {
    let counts = counts.map(u64::to_le_bytes).concat();
    with_checksum([&b"distable"[..], &version.to_le_bytes(), b"u32     ", &counts].concat())
}

#[test]
fn the_format_is_the_documented_one() {
    let distances = [0_u128, 3, 6].map(u128::to_le_bytes).concat();
    let expected =
        with_checksum([header(2, [3, 3, 3]), vec![0; 16], distances, vec![3, 2, 1]].concat());
    assert_eq!(saved(&line(3)), expected);
}

fn loads_or_is_refused<C: Weight>(dearest: f64) {
    let mut refused = 0;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let nodes = if seed < 2 { 30_000 } else { rng.usize(1..200) };
        let (graph, mut file) = (Graph::<C>::random(&mut rng, nodes, dearest), Vec::new());
        let storage = if rng.bool() { Storage::Dense } else { Storage::Scan };
        let built = storage.search(&graph).distances().unwrap();
        built.save(&mut file).unwrap();
        let table = Search::new(&graph).load_distances(&file[..]).unwrap();
        assert!((0..nodes).all(|node| table.get(&node) == built.get(&node)), "seed {seed}");
        assert_eq!(table.stats().stored, built.stats().stored);

        // A problem with one other move has this table, or is told that it has not.
        let mut other = graph.clone();
        let edge = &mut other.edges[rng.usize(..graph.edges.len())];
        if nodes < 200 {
            edge.2 =
                C::of(edge.2.value() * [0.5, 2.0][rng.usize(..2)] + dearest * rng.f64().round());
            let distance = |node| table.get(&node).map_or(f64::INFINITY, C::value);
            let fits = (0..nodes)
                .zip(Truth::of(&other).to_goal)
                .all(|(node, it)| same(distance(node), it));
            let loaded = Search::new(&other).load_distances(&file[..]);
            assert_eq!(loaded.is_ok(), fits, "seed {seed}");
            refused += usize::from(matches!(loaded, Err(TableError::OtherProblem { .. })));
        }
    }
    assert!(refused > 20, "{refused}");
}

#[test]
fn a_table_comes_back_for_its_problem_and_for_no_other() {
    loads_or_is_refused::<u32>(100.0);
    loads_or_is_refused::<f64>(1.0);
}

#[test]
fn wide_tables_follow_each_other_in_one_file() {
    let lines = [1, 255, 256, 65_535, 65_536].map(line);
    let file = lines.each_ref().map(saved).concat();
    let mut rest = &file[..];
    for line in &lines {
        let table = Search::new(line).load_distances(&mut rest).unwrap();
        assert!((0..line.nodes()).all(|node| table.get(&node) == Some(3 * node as u32)));
    }
    assert!(rest.is_empty());
}

#[test]
fn every_cut_and_every_flipped_bit_is_named() {
    let (line, file) = (line(9), saved(&line(9)));
    for at in 0..file.len() {
        assert!(matches!(load_error(&line, &file[..at]), TableError::CutShort), "{at}");
        for bit in 0..8 {
            let mut damaged = file.clone();
            damaged[at] ^= 1 << bit;
            let error = load_error(&line, &damaged).to_string();
            assert!(
                error.contains(if at < 8 { "not a saved" } else { "damaged" }),
                "{at}: {error}"
            );
        }
    }
}

#[test]
fn another_problem_is_named() {
    let file = saved(&line(9));
    let mut cut = line(9);
    cut.edges[7].2 = 4;
    let floats = Graph::new(&[(8, 0, 1.0_f64)], &[0]);
    for (error, cause) in [
        (load_error(&line(10), &file), "it has 9 ranks, not 10"),
        (load_error(&floats, &file), "its costs are u32, not f64"),
        (load_error(&cut, &file), "do not fit"),
        (load_error(&Graph::new(&line(9).edges, &[1]), &file), "do not fit"),
        (load_error(&Graph::new(&[(1, 0, 3), (8, 7, 3_u32)], &[0]), &file), "reach no goal"),
        (load_error(&line(9), &header(3, [9, 9, 9])), "version 3"),
    ] {
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn absurd_counts_allocate_nothing() {
    let line = line(9);
    for counts in [[u64::MAX, 9, 9], [9, u64::MAX, 9], [9, 9, u64::MAX], [9, 9, 1 << 31]] {
        let file = header(1, counts);
        assert!(measure(|| drop(load_error(&line, &file))).bytes_max < 10_000);
    }
}

struct Broken;

impl Write for Broken {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::Error::other("no room"))
    }
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("no disk"))
    }
}

#[test]
fn one_wrong_entry_is_enough_to_refuse_a_table() {
    let mut far = line(100_000);
    far.edges.last_mut().unwrap().2 = 2;
    assert!(matches!(load_error(&far, &saved(&line(100_000))), TableError::OtherProblem { .. }));

    // A free wait fits any distance.
    let waiting = |cost| Graph::new(&[(2, 1, cost), (1, 0, cost), (1, 1, 0), (2, 2, 0_u32)], &[0]);
    assert!(matches!(
        load_error(&waiting(100), &saved(&waiting(1))),
        TableError::OtherProblem { .. }
    ));
}

#[test]
fn only_the_same_key_gives_a_quick_load() {
    let (old, mut new, mut file) = (line(100_000), line(100_000), Vec::new());
    new.edges.last_mut().unwrap().2 = 2;
    let search = |graph| Search::new(graph).identified_by(&Graph::<u32>::clone(graph).edges);
    search(&old).dense().distances().unwrap().save(&mut file).unwrap();
    let expanded = |search: Search<'_, _>, file: &[u8]| {
        search.load_distances(file).map(|table| table.stats().expanded).ok()
    };
    assert_eq!(expanded(search(&old), &file), Some(0));
    assert_eq!(expanded(search(&new), &file), None);
    assert_eq!(expanded(Search::new(&new), &file), None);
    assert_eq!(
        expanded(Search::new(&old).identified_by(7).max_expansions(1), &file),
        Some(100_000)
    );

    // A table with no key gets one by being loaded and saved.
    let (plain, mut keyed) = (saved(&old), Vec::new());
    assert_eq!(expanded(search(&old), &plain), Some(100_000));
    search(&old).load_distances(&plain[..]).unwrap().save(&mut keyed).unwrap();
    assert_eq!(keyed, file);

    // This key leaves out the goal.
    let moved = Graph::new(&old.edges, &[5]);
    assert_eq!(expanded(search(&moved), &file), None);
}

#[test]
fn limits_and_failures_are_passed_on() {
    let (line, file) = (line(5000), saved(&line(5000)));
    let search = || Search::new(&line);
    let stopped = |search: Search<'_, &Graph<u32>>| match search.load_distances(&file[..]) {
        Err(TableError::Stopped(reason)) => Some(reason),
        _ => None,
    };
    assert_eq!(stopped(search().memory_limit(9000)), Some(StopReason::MemoryLimit));
    assert_eq!(stopped(search().time_limit(Duration::ZERO)), Some(StopReason::TimeLimit));
    assert_eq!(search().load_distances(Broken).unwrap_err().to_string(), "no disk");
    assert_eq!(
        search().dense().distances().unwrap().save(Broken).unwrap_err().to_string(),
        "no room"
    );
    assert!(matches!(search().distances().unwrap().save(io::sink()), Err(TableError::Unsupported)));
    let graph = petgraph::graph::DiGraph::<(), ()>::from_edges([(0, 1)]);
    let pairs = from_graph(&graph, 0.into(), [1.into()], |_| (1_u8, 1_u8));
    let table = Search::new(pairs).dense().distances().unwrap();
    assert!(matches!(table.save(io::sink()), Err(TableError::Unsupported)));
}
