//! Grows trees and distance tables on several threads, with the results of one.

mod chunk;
pub(crate) mod grower;
mod offers;
mod relay;
pub(crate) mod threads;
