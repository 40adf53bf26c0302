//! Clusters whose members are threads of the test, joined by real sockets on 127.0.0.1.

use std::net::{SocketAddr, TcpListener};
use std::thread;
use std::time::Duration;

use search_core::Cluster;

/// Long enough for any load; a test that waits for a timeout sets its own.
const PATIENCE: Duration = Duration::from_secs(60);

pub const SECRET: &[u8] = b"known to the members alone";

pub fn listeners(count: usize) -> (Vec<TcpListener>, Vec<SocketAddr>) {
    let listeners: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    let addresses = listeners.iter().map(|listener| listener.local_addr().unwrap()).collect();
    (listeners, addresses)
}

pub fn member(listener: TcpListener, addresses: &[SocketAddr], index: usize) -> Cluster {
    let cluster = Cluster::with_listener(listener, addresses, index, "test", SECRET).unwrap();
    cluster.startup_timeout(PATIENCE).silence_timeout(PATIENCE)
}

pub fn members(count: usize) -> Vec<Cluster> {
    let (listeners, addresses) = listeners(count);
    members_at(listeners, &addresses)
}

pub fn members_at(listeners: Vec<TcpListener>, addresses: &[SocketAddr]) -> Vec<Cluster> {
    let members = listeners.into_iter().enumerate();
    members.map(|(index, listener)| member(listener, addresses, index)).collect()
}

/// Runs `program` as each member, and returns the results in order.
pub fn run<T: Send>(
    members: &mut [Cluster],
    program: impl Fn(usize, &mut Cluster) -> T + Sync,
) -> Vec<T> {
    let program = &program;
    thread::scope(|scope| {
        let members = members.iter_mut().enumerate();
        let threads: Vec<_> =
            members.map(|(index, cluster)| scope.spawn(move || program(index, cluster))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
