//! The settings that need not be `Send`: the progress callback and the budget.

use send_wrapper::SendWrapper;

use crate::limits::{Budget, Monitor, Observer};
use crate::prelude::*;

pub(super) struct Watchers<'a, C> {
    pub observer: Option<Box<Observer<'a, C>>>,
    pub budget: Option<&'a Budget<'a>>,
}

/// Watchers that are usable only on the thread that set them. So a running search that has none can cross
/// threads, and one that has some is refused there.
pub(super) struct ThreadBound<'a, C>(Option<(Setting, SendWrapper<Watchers<'a, C>>)>);

impl<'a, C> ThreadBound<'a, C> {
    pub const NONE: Self = Self(None);

    /// For the builder to change `setting`. A builder never leaves its thread.
    pub fn set(&mut self, setting: Setting) -> &mut Watchers<'a, C> {
        let none = || (setting, SendWrapper::new(Watchers { observer: None, budget: None }));
        &mut self.0.get_or_insert_with(none).1
    }

    /// Hands the watchers to `monitor`. Fails on another thread.
    pub fn attach<'m>(&'m mut self, monitor: &mut Monitor<'m, C>) -> Result<()> {
        let Some((setting, watchers)) = &mut self.0 else { return Ok(()) };
        if !watchers.valid() {
            return Err(StopReason::Unsupported(*setting));
        }
        let Watchers { observer, budget } = &mut **watchers;
        (monitor.observer, monitor.budget) = (observer.as_mut().map(|it| &mut **it as _), *budget);
        Ok(())
    }
}

impl<C> Drop for ThreadBound<'_, C> {
    /// A callback may not be dropped on another thread, so there it is leaked.
    fn drop(&mut self) {
        std::mem::forget(self.0.take_if(|(_, watchers)| !watchers.valid()));
    }
}
