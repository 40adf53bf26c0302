//! A bucket queue for the first pushes of a search, which costs almost nothing to set up.
//!
//! Each bucket is a linked list in one array, in the order of the tie keys. A word has a bit for each bucket
//! that is in use, so a pop takes no search and no branch.

use std::iter::successors;

use super::Entry;
use crate::limits::Charge;
use crate::prelude::*;
use crate::tables::grow_vec;

const BUCKETS: u64 = u64::BITS as u64;
/// In a longer list, a heap finds the place sooner.
const MOST_PASSED: usize = 12;

#[derive(Clone, Copy)]
struct Link {
    tie: u32,
    id: u32,
    next: u16,
}

/// It is the first link, and ends every list.
const END: Link = Link { tie: u32::MAX, id: 0, next: 0 };

pub(super) struct ShortQueue {
    /// The first link of each bucket. A key's bucket is its remainder.
    heads: [u16; BUCKETS as usize],
    /// Bit n stands for the key `base + n`.
    occupied: u64,
    base: u64,
    /// How many keys from `base` on it takes. That is none once a push has had to pass many links.
    width: u64,
    /// One for each push, which may be popped already.
    links: Vec<Link>,
}

impl ShortQueue {
    pub fn new() -> Self {
        Self { heads: [0; _], occupied: 0, base: 0, width: BUCKETS, links: Vec::new() }
    }

    pub fn clear(&mut self) {
        (self.heads, self.occupied, self.width) = ([0; _], 0, BUCKETS);
        self.links.truncate(1);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    /// It takes time for each entry.
    pub fn len(&self) -> usize {
        let list = |&head: &u16| {
            let links = successors(Some(head), |&at| Some(self.links.get(usize::from(at))?.next));
            links.take_while(|&at| at != 0)
        };
        self.heads.iter().flat_map(list).count()
    }

    pub fn pushes(&self) -> usize {
        self.links.len()
    }

    /// Whether a push of this `key` can be made at once.
    #[inline(always)]
    pub fn has_room_for(&self, key: u64) -> bool {
        key >= self.base
            && key - self.base < self.width
            && self.links.len() != self.links.capacity()
    }

    /// Tries to [have room for](Self::has_room_for) `key`.
    pub fn make_room_for(&mut self, key: u64, charge: &mut Charge) -> Result<()> {
        while self.links.len() == self.links.capacity() {
            grow_vec(&mut self.links, charge)?;
            self.links.resize(self.links.len().max(1), END);
        }
        let drop = self.base.saturating_sub(key);
        if self.is_empty() {
            self.base = key;
        } else if drop <= u64::from(self.occupied.leading_zeros()) {
            (self.base, self.occupied) = (self.base - drop, self.occupied << drop);
        }
        Ok(())
    }

    /// It must have room, and fewer than 2<sup>16</sup> pushes. Among equal tie keys, the newest goes first.
    #[inline(always)]
    pub fn push(&mut self, Entry { priority, tie, id }: Entry<u64>) {
        let (new, head) = (self.links.len() as u16, &mut self.heads[(priority % BUCKETS) as usize]);
        self.links.push(Link { tie, id, next: *head });
        self.occupied |= 1 << (priority - self.base);
        let (links, mut before) = (&mut self.links[..], usize::from(*head));
        if tie <= links[before].tie {
            *head = new;
            return;
        }
        let mut passed = 0;
        while links[usize::from(links[before].next)].tie < tie {
            (before, passed) = (links[before].next.into(), passed + 1);
        }
        if passed > MOST_PASSED {
            self.width = 0;
        }
        links[usize::from(new)].next = std::mem::replace(&mut links[before].next, new);
    }

    /// It must not be empty.
    #[inline(always)]
    pub fn peek(&self) -> Entry<u64> {
        let priority = self.base + u64::from(self.occupied.trailing_zeros());
        let Link { tie, id, .. } =
            self.links[usize::from(self.heads[(priority % BUCKETS) as usize])];
        Entry { priority, tie, id }
    }

    /// It must not be empty.
    #[inline(always)]
    pub fn pop(&mut self) -> Entry<u64> {
        let entry = self.peek();
        let head = &mut self.heads[(entry.priority % BUCKETS) as usize];
        *head = self.links[usize::from(*head)].next;
        self.occupied = self.occupied >> (entry.priority - self.base) ^ u64::from(*head == 0);
        self.base = entry.priority;
        entry
    }
}
