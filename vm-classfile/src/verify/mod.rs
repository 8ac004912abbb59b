//! The bytecode verifier (JVMS 4.10).
//!
//! `structure` checks each instruction by itself. `rules` and `members` then say what an instruction asks of a frame
//! of types and what it leaves there. Two drivers apply them: `check` compares frames with the `StackMapTable`, and
//! `infer` computes them for old class files. Subroutines are inlined first, so what is verified is what will run.
//!
//! As in HotSpot, any object passes for an interface: a virtual machine must check receivers of interface calls.

mod check;
mod failure;
mod frame;
mod hierarchy;
mod infer;
mod members;
mod method;
mod rules;
mod stack_map;
mod structure;
mod subtyping;
mod types;

pub use failure::VerifyFailure;
pub use hierarchy::Hierarchy;

use crate::ClassFile;
use crate::budget::Budget;
use subtyping::Types;

/// The only version whose classes may, but need not, have a valid `StackMapTable`.
const TRANSITIONAL_MAJOR: u16 = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Checking,
    Inferring,
}

struct Verifier<'v, 'a, H: Hierarchy> {
    class: &'v ClassFile<'a>,
    types: Types<'v, 'a, H>,
    budget: Budget,
    mode: Mode,
}

/// Verifies every method of a class that has passed [`crate::check_format`].
pub fn verify<H: Hierarchy>(class: &ClassFile<'_>, hierarchy: &mut H) -> Result<(), VerifyFailure<H::Error>> {
    let mut run = |mode| {
        let mut verifier = Verifier { class, types: Types::new(class, hierarchy), budget: Budget::new(), mode };
        class.methods.iter().try_for_each(|method| verifier.verify_method(method))
    };
    if class.major < TRANSITIONAL_MAJOR {
        return run(Mode::Inferring);
    }
    match run(Mode::Checking) {
        Err(VerifyFailure::Verify(_) | VerifyFailure::Format(_)) if class.major == TRANSITIONAL_MAJOR => {
            run(Mode::Inferring)
        }
        verdict => verdict,
    }
}
