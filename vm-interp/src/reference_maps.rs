//! Which slots of a stopped frame hold references: the locals, and the slots in which the translation keeps the operand
//! stack's. Nothing is worked out until a collection asks.
//!
//! A local keeps its object alive even if it is never read again, as in HotSpot's interpreter. Programs count on that
//! when a variable is all that holds a weak key, a file lock or an object with a cleaner.

use crate::code::Translation;
use crate::translate::{StackReferences, stack_references};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use vm_classfile::{ControlFlow, HeldReferences};

pub struct ReferenceMaps {
    flow: ControlFlow,
    locals: HeldReferences,
    stack: StackReferences,
    known: Mutex<BTreeMap<usize, Box<[u16]>>>,
}

impl Translation {
    pub fn visit_reference_slots(&self, position: usize, visit: &mut dyn FnMut(usize)) {
        let method = self.frame.method;
        let code = method.code().expect("an interpreted method has code");
        let maps = self.maps.get_or_init(|| {
            let flow = ControlFlow::analyze(code, method.class().pool());
            let stack = stack_references(method, self.form, &flow);
            let locals = HeldReferences::analyze(code, &flow, method.argument_kinds().iter().copied());
            Box::new(ReferenceMaps { locals, flow, stack, known: Mutex::default() })
        });
        let mut known = maps.known.lock();
        let slots = known.entry(position).or_insert_with(|| {
            let mut slots: Vec<u16> = maps.locals.at(code, &maps.flow, self.bci_at(position)).references().collect();
            slots.extend(maps.stack.at(self.index_of(position)));
            slots.sort_unstable();
            slots.dedup();
            slots.into()
        });
        slots.iter().for_each(|&slot| visit(slot.into()));
    }
}
