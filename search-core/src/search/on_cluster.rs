//! The builder's searches on several processes.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::builder::Search;
use super::job::InOneGo;
use crate::cluster::description::Cluster;
use crate::cluster::error::ClusterError;
use crate::cluster::session;
use crate::engine::Ending;
use crate::prelude::*;

/// # Searches on several machines
///
/// These need the feature `cluster`. Every process of the [`Cluster`] makes the same call, stores
/// its share of the states, works on the caller's thread, and gets the whole result.
///
/// - The storage, the starts and the limits on expansions and cost must be the same in every process,
///   and apply to the search as a whole. The statistics cover the whole search too, except for
///   `peak_bytes` and `sent_bytes`, which are each process's own.
/// - A time limit or a cancel flag in any process stops them all, once they have connected.
/// - A memory limit is each process's own. One that reaches it stops as any search does, and the
///   others get an error that names it.
/// - A panic in the problem reaches the caller, and the other processes get an error.
///
/// States travel in the postcard format, which is not self-describing: serde's `untagged`,
/// `flatten` and `skip_serializing_if` are not supported. Every state is checked. One that does not
/// come back from serde equal is an [`Encoding`](crate::ClusterErrorKind::Encoding) error, and one
/// that has another hash or rank in another process, as a hash of an address would, is a
/// [`Mismatch`](crate::ClusterErrorKind::Mismatch).
impl<P: SearchProblem<State: Serialize + DeserializeOwned>> Search<'_, P> {
    /// [`bfs`](Self::bfs) on a cluster. Which of the paths with the fewest moves it finds depends
    /// on the number of processes.
    ///
    /// # Errors
    ///
    /// A process is missing, has failed, or is running a different search.
    ///
    /// # Example
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// # let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    /// # let addresses = [listener.local_addr()?];
    /// # let mut cluster = search_core::Cluster::with_listener(listener, addresses, 0, "line", b"secret")?;
    /// let report = Search::new(&Line).cluster_bfs(&mut cluster)?;
    /// assert_eq!(report.path().unwrap().states(), [0, 3, 6, 9]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cluster_bfs(self, cluster: &mut Cluster) -> Result<ReportOf<P>, ClusterError> {
        self.run(InOneGo(Some(|ending: Ending<P, ()>| {
            let finding = match ending.stopped() {
                None => session::search(ending.context, cluster, true, &mut |_, _| ())?.0,
                Some(reason) => Err(reason),
            };
            Ok(Ending { finding, ..ending }.report())
        })))
    }

    /// [`explore`](Self::explore) on a cluster. `visit` sees each state in the one process that
    /// stores it; the layer sizes are totals over all processes.
    ///
    /// # Errors
    ///
    /// A process is missing, has failed, or is running a different search.
    ///
    /// # Example
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// # let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    /// # let addresses = [listener.local_addr()?];
    /// # let mut cluster = search_core::Cluster::with_listener(listener, addresses, 0, "line", b"secret")?;
    /// let exploration = Search::new(&Line).cluster_explore(&mut cluster, |_, _| ())?;
    /// assert_eq!(exploration.layers, [1, 2, 3, 3, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cluster_explore(
        self,
        cluster: &mut Cluster,
        mut visit: impl FnMut(&P::State, usize),
    ) -> Result<Exploration, ClusterError> {
        self.run(InOneGo(Some(|ending: Ending<P, ()>| {
            let (finding, layers) = match ending.stopped() {
                None => session::search(ending.context, cluster, false, &mut visit)?,
                Some(reason) => (Err(reason), Vec::new()),
            };
            Ok(Exploration { layers, stopped: finding.err(), stats: ending.context.stats() })
        })))
    }
}
