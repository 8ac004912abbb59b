//! The loops behind the leaves: safe functions over slices, which know nothing of the VM.
//!
//! Most inputs are short, so each kernel handles those in line, with overlapping words in place of a loop over the
//! tail. Long ones go to a function that is also compiled for AVX2.

pub mod hash;
pub mod limbs;
pub mod scan;
pub mod sort;
pub mod store;
#[cfg(test)]
mod tests;
