//! Floors and answers as text and pictures.

pub(crate) mod floor;
pub(crate) mod html;
pub(crate) mod moving_ai;
pub(crate) mod solution;
pub(crate) mod svg;
