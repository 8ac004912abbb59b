//! Which slots of a stopped frame hold live references: the locals that the bytecode may still read as references,
//! and the slots in which the translation keeps the operand stack's. Nothing is worked out until a collection asks.

use crate::code::Translation;
use crate::translate::{StackReferences, stack_references};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use vm_classfile::{ControlFlow, Liveness};

pub struct ReferenceMaps {
    flow: ControlFlow,
    liveness: Liveness,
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
            Box::new(ReferenceMaps { liveness: Liveness::analyze(code, &flow), flow, stack, known: Mutex::default() })
        });
        let mut known = maps.known.lock();
        let slots = known.entry(position).or_insert_with(|| {
            let mut slots: Vec<u16> =
                maps.liveness.live_at(code, &maps.flow, self.bci_at(position)).references().collect();
            slots.extend(maps.stack.at(self.index_of(position)));
            slots.sort_unstable();
            slots.dedup();
            slots.into()
        });
        slots.iter().for_each(|&slot| visit(slot.into()));
    }
}
