//! Who takes part in a search, and how long to wait for them.

use std::hash::Hash;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::time::Duration;

use super::cipher::Secret;
use super::prelude::*;

/// One process's place among several that search together. Needs the feature `cluster`.
///
/// Every process runs the same program with the same list of addresses and its own index, and
/// calls [`cluster_bfs`](crate::Search::cluster_bfs) or
/// [`cluster_explore`](crate::Search::cluster_explore). One value serves any number of searches,
/// one after another.
///
/// Only processes that have the cluster's secret can take part, and all that they send is encrypted
/// and authenticated. Anyone else's connection is dropped.
///
/// ```no_run
/// use search_core::{Cluster, Search, from_fn};
///
/// let (index, size) = (0, 1_000_000_u64);
/// let (addresses, secret) = (["10.0.0.1:7101", "10.0.0.2:7101"], std::fs::read("secret")?);
/// let mut cluster = Cluster::new(addresses, index, ("ring", size), &secret)?;
/// let ring = from_fn(0, |&n| [((n + 1) % size, 1), (n * 2 % size, 1)], |_| false);
/// let exploration = Search::new(&ring).cluster_explore(&mut cluster, |_, _| ())?;
/// println!("{:?}", exploration.layers);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Cluster {
    pub(super) members: Vec<Member>,
    pub(super) index: usize,
    pub(super) listener: TcpListener,
    pub(super) job: u64,
    pub(super) secret: Secret,
    pub(super) startup_timeout: Duration,
    pub(super) silence_timeout: Duration,
}

#[derive(Debug)]
pub(super) struct Member {
    /// The address as the caller wrote it, for error messages.
    name: String,
    pub address: SocketAddr,
}

impl Cluster {
    /// Starts listening on `addresses[index]`, and nowhere else. Each address is `host:port`; a
    /// name stands for the first address that it resolves to.
    ///
    /// `job` is whatever defines the problem, such as its parameters or the text of its input.
    /// Processes whose jobs hash differently refuse to work together. They also compare their
    /// starts and a sample of their moves, but only `job` can reveal a difference in a few states.
    ///
    /// `secret` must be the same in all. Make it long and random, such as 32 bytes from the
    /// system's generator: anyone who records a connection can test guesses against it offline.
    ///
    /// # Errors
    ///
    /// [`BadAddress`](ClusterErrorKind::BadAddress),
    /// [`BadSecret`](ClusterErrorKind::BadSecret) if the secret is empty, or
    /// [`CannotListen`](ClusterErrorKind::CannotListen).
    pub fn new(
        addresses: impl IntoIterator<Item: ToString>,
        index: usize,
        job: impl Hash,
        secret: &[u8],
    ) -> Result<Self, ClusterError> {
        let members = resolve(addresses, index)?;
        let Member { name, address } = &members[index];
        let listener = TcpListener::bind(address).map_err(|error| {
            blame(name, index, ClusterErrorKind::CannotListen, &format!("cannot listen: {error}"))
        })?;
        Self::assemble(members, index, listener, job, secret)
    }

    /// As [`new`](Self::new), with a listener that the caller has bound: to a port that the system
    /// picked, or behind a forwarded one.
    ///
    /// # Errors
    ///
    /// [`BadAddress`](ClusterErrorKind::BadAddress), or
    /// [`BadSecret`](ClusterErrorKind::BadSecret) if the secret is empty.
    ///
    /// # Example
    ///
    /// ```
    /// let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    /// let addresses = [listener.local_addr()?];
    /// let alone = search_core::Cluster::with_listener(listener, addresses, 0, "job", b"secret")?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_listener(
        listener: TcpListener,
        addresses: impl IntoIterator<Item: ToString>,
        index: usize,
        job: impl Hash,
        secret: &[u8],
    ) -> Result<Self, ClusterError> {
        Self::assemble(resolve(addresses, index)?, index, listener, job, secret)
    }

    /// How long a search waits for every process to join it: 10 seconds unless set.
    #[must_use]
    pub fn startup_timeout(mut self, timeout: Duration) -> Self {
        self.startup_timeout = timeout;
        self
    }

    /// How long a process may send nothing before it counts as frozen: 5 seconds unless set, and
    /// at least 10 milliseconds. Heartbeats are sent from separate threads, so a slow problem does
    /// not need a longer timeout.
    #[must_use]
    pub fn silence_timeout(mut self, timeout: Duration) -> Self {
        self.silence_timeout = timeout.max(Duration::from_millis(10));
        self
    }

    fn assemble(
        members: Vec<Member>,
        index: usize,
        listener: TcpListener,
        job: impl Hash,
        secret: &[u8],
    ) -> Result<Self, ClusterError> {
        if secret.is_empty() {
            let detail = "needs a secret that is not empty";
            return Err(blame(&members[index].name, index, ClusterErrorKind::BadSecret, detail));
        }
        Ok(Self {
            members,
            index,
            listener,
            job: digest_of(&job),
            secret: Secret::new(secret),
            startup_timeout: Duration::from_secs(10),
            silence_timeout: Duration::from_secs(5),
        })
    }

    pub(super) fn error(&self, failure: &Failure, layers: Vec<u64>) -> ClusterError {
        let process = failure.process.unwrap_or(self.index);
        let name = self.members.get(process).map_or("not in the list", |member| &member.name);
        let layers = if failure.kind == ClusterErrorKind::Mismatch { Vec::new() } else { layers };
        ClusterError { layers, ..blame(name, process, failure.kind, &failure.detail) }
    }
}

fn resolve(
    addresses: impl IntoIterator<Item: ToString>,
    index: usize,
) -> Result<Vec<Member>, ClusterError> {
    let mut members: Vec<Member> = Vec::new();
    for (process, name) in addresses.into_iter().enumerate() {
        let name = name.to_string().trim().to_owned();
        let bad = |detail: &str| blame(&name, process, ClusterErrorKind::BadAddress, detail);
        let mut found = name
            .to_socket_addrs()
            .map_err(|error| bad(&format!("needs an address of the form host:port: {error}")))?;
        let address = found.next().ok_or_else(|| bad("has a name with no address"))?;
        if address.port() == 0 {
            return Err(bad("needs a port other than 0"));
        }
        if let Some(twin) = members.iter().position(|member| member.address == address) {
            return Err(bad(&format!("has the same address as process {twin}")));
        }
        members.push(Member { name, address });
    }
    if index >= members.len() {
        let detail = format!("needs an index below {}, the number of addresses", members.len());
        return Err(blame("not in the list", index, ClusterErrorKind::BadAddress, &detail));
    }
    Ok(members)
}

fn blame(name: &str, process: usize, kind: ClusterErrorKind, detail: &str) -> ClusterError {
    let message = format!("process {process} ({}) {detail}", name.escape_debug());
    ClusterError { kind, process, message, layers: Vec::new() }
}
