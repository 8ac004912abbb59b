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

use crate::budget::Budget;
use crate::{Bci, ClassFile};
use failure::Fault;
use method::Position;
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
    let mode = if class.major < TRANSITIONAL_MAJOR { Mode::Inferring } else { Mode::Checking };
    verify_in(mode, class, Types::new(class, hierarchy))
}

fn verify_in<'v, 'a, H: Hierarchy>(
    mode: Mode,
    class: &'v ClassFile<'a>,
    mut types: Types<'v, 'a, H>,
) -> Result<(), VerifyFailure<H::Error>> {
    types.primitive_arrays_are_objects = mode == Mode::Inferring;
    let mut verifier = Verifier { class, types, budget: Budget::new(), mode };
    let may_fail_over = mode == Mode::Checking && class.major == TRANSITIONAL_MAJOR;
    for method in &class.methods {
        let Some(code) = method.code(&class.pool) else { continue };
        let mut at = Position::default();
        match verifier.verify_method(method, code, &mut at) {
            Ok(()) => {}
            Err(Fault::Rule(_) | Fault::Format(_)) if may_fail_over => {
                verifier.refuse_unreadable_stack_maps()?;
                return verify_in(Mode::Inferring, class, verifier.types);
            }
            Err(fault) => return Err(fault.locate(mode, class, method, &code, at.bci)),
        }
    }
    Ok(())
}

impl<H: Hierarchy> Verifier<'_, '_, H> {
    /// HotSpot refuses an unreadable table unless it has already turned to inference. It takes the methods in no fixed
    /// order, so any of them may come first.
    fn refuse_unreadable_stack_maps(&mut self) -> Result<(), VerifyFailure<H::Error>> {
        let class = self.class;
        for method in &class.methods {
            let Some(code) = method.code(&class.pool) else { continue };
            if let Err(fault @ (Fault::StackMap(_) | Fault::Load(_))) = self.read_tables(method, code) {
                return Err(fault.locate(self.mode, class, method, &code, Bci(0)));
            }
        }
        Ok(())
    }
}
