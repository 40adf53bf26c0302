//! The limits that a caller sets on one search.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::contract::stats::Progress;

pub(crate) struct Limits<'a, C> {
    pub time: Option<Duration>,
    pub memory: usize,
    pub expansions: u64,
    pub cost: Option<C>,
    pub cancel: Option<&'a AtomicBool>,
    pub observer: Option<Observer<'a, C>>,
}

pub(crate) struct Observer<'a, C> {
    pub interval: Duration,
    pub callback: Callback<'a, C>,
}

type Callback<'a, C> = Box<dyn FnMut(&Progress<C>) + 'a>;

impl<C> Default for Limits<'_, C> {
    fn default() -> Self {
        Self {
            time: None,
            memory: usize::MAX,
            expansions: u64::MAX,
            cost: None,
            cancel: None,
            observer: None,
        }
    }
}
