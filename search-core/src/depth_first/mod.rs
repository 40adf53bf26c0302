//! Searches that follow one path as far as it goes. None recurses, so depth cannot overflow the stack.

pub(crate) mod branch_and_bound;
mod closest;
pub(crate) mod dfs;
pub(crate) mod ida_star;
