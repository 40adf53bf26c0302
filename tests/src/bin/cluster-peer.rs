//! One process of a cluster, for the tests to start, starve, freeze and kill.
//!
//! It prints its address, reads everyone's from standard input, and prints what it finds. The
//! system picks the port and the process never lets go of it, so tests cannot race for ports.

use std::error::Error;
use std::io;
use std::net::TcpListener;
use std::time::Duration;

use clap::Parser;
use search_core::{Cluster, ClusterError, Outcome, Search, SearchProblem, from_fn};
use search_examples::pancakes::Pancakes;

const SECRET: &[u8] = b"the peers' secret";

#[derive(Parser)]
struct Args {
    index: usize,
    /// Without this the space is a plane with no end
    #[arg(long)]
    pancakes: Option<usize>,
    /// Find a path from this stack, instead of exploring
    #[arg(long)]
    sort: Option<u64>,
    #[arg(long)]
    dense: bool,
    #[arg(long, default_value_t = usize::MAX)]
    memory_limit: usize,
    #[arg(long, default_value_t = u64::MAX)]
    max_expansions: u64,
    #[arg(long, default_value_t = 60_000)]
    startup_ms: u64,
    #[arg(long, default_value_t = 60_000)]
    silence_ms: u64,
    /// Panic on expanding a point of the plane this far out
    #[arg(long)]
    panic_at: Option<u32>,
    /// Listen on the address in the list, instead of the one printed
    #[arg(long)]
    rebind: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let args = Args::parse();
    let listener = TcpListener::bind("127.0.0.1:0")?;
    println!("{}", listener.local_addr()?);
    let list = io::stdin().lines().next().ok_or("no addresses")??;
    // The test holds standard input open, so this ends a process that its test has left behind.
    std::thread::spawn(|| {
        io::stdin().lines().count();
        std::process::exit(1)
    });
    let pancakes = args.pancakes.map(Pancakes::new).transpose()?;
    if let Err(error) = take_part(&args, listener, &list, pancakes) {
        println!("{:?} {}: {error}", error.kind(), error.process());
    }
    Ok(())
}

fn take_part(
    args: &Args,
    listener: TcpListener,
    list: &str,
    pancakes: Option<Pancakes>,
) -> Result<(), ClusterError> {
    let cluster = if args.rebind {
        Cluster::new(list.split(','), args.index, &pancakes, SECRET)?
    } else {
        Cluster::with_listener(listener, list.split(','), args.index, &pancakes, SECRET)?
    };
    let cluster = &mut cluster
        .startup_timeout(Duration::from_millis(args.startup_ms))
        .silence_timeout(Duration::from_millis(args.silence_ms));
    let Some(pancakes) = pancakes else {
        let steps = |&(x, y): &(u32, u32)| {
            assert!(Some(x + y) != args.panic_at, "the plugin broke");
            [((x + 1, y), 1), ((x, y + 1), 1)]
        };
        return explore(limited(from_fn((0, 0), steps, |_| false), args), cluster);
    };
    let search = limited(pancakes, args);
    let search = if args.dense { search.dense() } else { search };
    let Some(stack) = args.sort else { return explore(search, cluster) };
    match search.starts([stack]).cluster_bfs(cluster)?.outcome {
        Outcome::Solved(path) => println!("{:?}", path.actions()),
        other => println!("{other:?}"),
    }
    Ok(())
}

fn limited<'a, P: SearchProblem>(problem: P, args: &Args) -> Search<'a, P> {
    Search::new(problem).memory_limit(args.memory_limit).max_expansions(args.max_expansions)
}

fn explore<P>(search: Search<'_, P>, cluster: &mut Cluster) -> Result<(), ClusterError>
where
    P: SearchProblem<State: serde::Serialize + serde::de::DeserializeOwned>,
{
    let mut has_told = false;
    let exploration = search.cluster_explore(cluster, |_, depth| {
        if depth >= 100 && !has_told {
            has_told = true;
            println!("under way");
        }
    })?;
    match exploration.stopped {
        Some(reason) => println!("{reason:?}"),
        None => println!("{:?}", exploration.layers),
    }
    Ok(())
}
