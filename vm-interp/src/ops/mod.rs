//! The instructions of the register form. Each one's comment says what its operands and extra words are.

pub mod arithmetic;
pub mod arrays;
pub mod branches;
pub mod calls;
pub mod counters;
pub mod fields;
pub mod objects;
pub mod tracing;

use crate::machine::ops;
use vm_core::ExceptionKind::NullPointerException;
use vm_core::profile::Site;
use vm_core::{Class, ClassRef};

ops! {
    pub fn ThrowNullPointer(machine) {
        machine.fail(NullPointerException.bare())
    }
}

/// The reference in an operand, or else the instruction throws.
macro_rules! non_null {
    ($machine:ident, $mode:expr, $operand:expr) => {
        match $machine.reference($mode, $operand).non_null() {
            Some(object) => object,
            None => return $machine.defer::<$crate::ops::ThrowNullPointer>(0),
        }
    };
}
use non_null;

/// The profile record whose address an extra word holds.
#[inline(always)]
fn site(word: u64) -> &'static Site {
    // SAFETY: the translator took the address from the method's profile, which lives as long as its code.
    unsafe { &*(word as *const Site) }
}

/// The class whose address an argument holds.
#[inline(always)]
fn class(argument: u32) -> ClassRef {
    // SAFETY: resolution stored it, and a class keeps the classes that it has resolved alive.
    unsafe { Class::from_address(argument as usize) }
}
