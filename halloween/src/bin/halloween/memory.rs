//! How much memory the searches may take, going by the user, the machine and the container.

use std::fs;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

const DEFAULT_BYTES: u64 = 2 << 30;
/// The address space that the program's code, stack and buffers take.
const PROGRAM_BYTES: u64 = 16 << 20;

pub struct Memory {
    pub limit: usize,
    /// Each thread has a stack and buffers, which the limit does not count.
    most_threads: usize,
}

impl Memory {
    pub fn set_up(asked: Option<usize>) -> Self {
        let granted = granted_bytes().map_or(u64::MAX, |it| it.saturating_sub(PROGRAM_BYTES));
        // A small allocation that the system refuses aborts the program, so stop well before that.
        let limit = asked.map_or_else(default_bytes, |it| it as u64).min(granted / 5 * 4);
        let most_threads = (16 + (limit >> 23)).min(granted >> 26).max(1);
        let [limit, most_threads] =
            [limit, most_threads].map(|it| it.try_into().unwrap_or(usize::MAX));
        let memory = Self { limit, most_threads };
        memory.share_among(1);
        memory
    }

    /// Prepares for up to `threads`, and says how many there is room for.
    pub fn share_among(&self, threads: usize) -> usize {
        let threads = threads.min(self.most_threads);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        {
            crate::glibc::fit(self.limit, threads);
            if granted_bytes().is_some() {
                crate::glibc::use_one_pool();
            }
        }
        threads
    }
}

/// The kernel kills a process that outgrows its container, so stay well inside that too.
fn default_bytes() -> u64 {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let machine = System::new_with_specifics(memory).total_memory();
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let sizes = cgroup_limits(Path::new("/sys/fs/cgroup"), &groups).chain([machine]);
    sizes.filter(|&size| size > 0).map(|size| size / 2).fold(DEFAULT_BYTES, u64::min)
}

/// The limits of the control groups listed in `groups`, of version 2 or 1, and of all above them.
/// sysinfo reads only the topmost, and panics where `/proc` is absent.
fn cgroup_limits(root: &Path, groups: &str) -> impl Iterator<Item = u64> {
    let paths = groups.lines().filter_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let has_memory = controllers.is_empty() || controllers.split(',').any(|it| it == "memory");
        has_memory.then(|| path.trim_start_matches('/'))
    });
    let groups = paths.chain([""]).flat_map(|path| Path::new(path).ancestors());
    let files = groups.flat_map(move |group| {
        let old = root.join("memory").join(group).join("memory.limit_in_bytes");
        [root.join(group).join("memory.max"), old]
    });
    files.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok())
}

/// The lower of the limits that `ulimit -v` and `ulimit -d` set.
#[cfg(target_os = "linux")]
fn granted_bytes() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|it| getrlimit(it).current).min()
}

#[cfg(not(target_os = "linux"))]
fn granted_bytes() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_enclosing_cgroup_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("memory.max", "9000\n"),
            ("user/memory.max", "500\n"),
            ("user/job/memory.max", "max\n"),
            ("other/memory.max", "7\n"),
            ("memory/old/memory.limit_in_bytes", "300\n"),
        ] {
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        let least = |groups| cgroup_limits(root.path(), groups).min();
        assert_eq!(least("0::/user/job\n"), Some(500));
        assert_eq!(least("5:cpu:/other\n4:hugetlb,memory:/old/job\n0::/\n"), Some(300));
        assert_eq!(least("0::/seen/only/by/the/host\n"), Some(9000));
        assert_eq!(least(""), Some(9000));
        assert_eq!(cgroup_limits(&root.path().join("absent"), "").next(), None);
    }
}
