//! Zeroed memory that will be read all over, at random.

use std::ops::{Deref, DerefMut, Range};

use memmap2::MmapMut;

/// The size of a huge page on most systems.
const MAPPED_BYTES: usize = 2 << 20;

/// A large block is mapped straight from the system. It can then have huge pages, which spare
/// most page faults and address translations, and no allocator keeps it once it is dropped.
pub(super) enum Pages {
    Small(Box<[u8]>),
    Mapped(MmapMut),
}

impl Pages {
    /// `None` if the system refuses. On a virtual machine, the first touch of a huge page can take 2 ms, so a search
    /// that runs in slices does without them.
    pub fn zeroed(bytes: usize, may_be_huge: bool) -> Option<Self> {
        if bytes < MAPPED_BYTES || cfg!(not(any(unix, windows))) {
            return bytemuck::allocation::try_zeroed_slice_box(bytes).ok().map(Self::Small);
        }
        let map = MmapMut::map_anon(bytes).ok()?;
        if may_be_huge {
            // Only advice: small pages serve too.
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Some(Self::Mapped(map))
    }

    /// Gives the system back a `range` that will not be read again. Taking back 33 MB at once would hold a search
    /// up for 2 ms.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn release(&mut self, range: Range<usize>) {
        #[cfg(unix)]
        #[expect(unsafe_code)]
        if let Self::Mapped(map) = self {
            let len = map[range.clone()].len();
            // SAFETY: the range lies in the map, as the line above has checked. The advice may turn its pages to
            // zeros, which is as if they were written: `&mut self` allows that, and any bytes are valid.
            _ = unsafe {
                map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, range.start, len)
            };
        }
    }
}

impl Default for Pages {
    fn default() -> Self {
        Self::Small(Box::default())
    }
}

impl Deref for Pages {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Small(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}

impl DerefMut for Pages {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Small(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}
