//! What keeps a search within its limits: a [`meter`] for memory, and a [`monitor`] for the rest.

mod budget;
mod clock;
mod deadline;
mod meter;
mod monitor;

pub(crate) use clock::Clock;
pub(crate) use deadline::{Deadline, once_every};
pub(crate) use meter::{Charge, Meter, Timing};
#[cfg(feature = "parallel")]
pub(crate) use monitor::Pace;
pub(crate) use monitor::{Limits, Monitor, Observer};

pub use budget::{Budget, Reservation};
