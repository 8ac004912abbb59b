//! Verification by type inference (JVMS 4.10.2): frames are merged where paths meet, until none changes.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::failure::{Verdict, ensure};
use super::frame::{Frame, FrameView};
use super::method::{Locals, Method, Position};
use super::structure::Mark;
use super::types::Type;
use super::{Hierarchy, Verifier};
use crate::Bci;

/// The frames where paths meet.
#[derive(Default)]
struct Joins {
    frames: HashMap<Bci, Frame>,
    changed: BTreeSet<Bci>,
}

impl<H: Hierarchy> Verifier<'_, '_, H> {
    pub(super) fn infer_types(&mut self, method: &Method<'_>, at: &mut Position) -> Verdict<(), H> {
        ensure(method.handlers.is_empty() || method.code.max_stack > 0, "Stack size too large")?;
        let mut joins = Joins::default();
        self.flow_into(&mut joins, at.frame.view(), Bci(0))?;
        while let Some(start) = joins.changed.pop_first() {
            at.bci = start;
            at.frame.assign(joins.frames[&start].view());
            self.infer_until_join(method, at, &mut joins)?;
        }
        Ok(())
    }

    fn infer_until_join(&mut self, method: &Method<'_>, at: &mut Position, joins: &mut Joins) -> Verdict<(), H> {
        let mut locals_changed = true;
        let mut targets = Vec::new();
        loop {
            self.budget.spend(8)?;
            let (instruction, next) = method.code.decode(at.bci);
            if method.has_news_for_handlers(at.bci, locals_changed) {
                self.for_each_handler(method, at, |this, frame, target| this.flow_into(joins, frame, target))?;
            }
            let locals = self.step(method, at, instruction)?;
            if locals == Locals::Initialized {
                self.for_each_handler(method, at, |this, frame, target| this.flow_into(joins, frame, target))?;
            }
            instruction.for_each_target(|target| targets.push(target));
            while let Some(target) = targets.pop() {
                self.flow_into(joins, at.frame.view(), target)?;
            }
            if !instruction.falls_through() {
                return Ok(());
            }
            ensure(next < method.code.end(), "Falling off the end of the code")?;
            if method.marks.has(next, Mark::TARGET) {
                return self.flow_into(joins, at.frame.view(), next);
            }
            (at.bci, locals_changed) = (next, locals == Locals::Stored);
        }
    }

    fn flow_into(&mut self, joins: &mut Joins, incoming: FrameView<'_>, target: Bci) -> Verdict<(), H> {
        let is_changed = match joins.frames.entry(target) {
            Entry::Occupied(known) => self.merge_frames(known.into_mut(), incoming)?,
            Entry::Vacant(place) => {
                self.budget.keep(incoming.size())?;
                place.insert(Frame::default()).assign(incoming);
                true
            }
        };
        if is_changed {
            joins.changed.insert(target);
        }
        Ok(())
    }

    /// Says whether `known` changed.
    fn merge_frames(&mut self, known: &mut Frame, incoming: FrameView<'_>) -> Verdict<bool, H> {
        self.budget.spend(8 + 2 * known.view().size())?;
        ensure(known.stack.len() == incoming.stack.len(), "Inconsistent stack height")?;
        let mut is_changed = incoming.this_is_uninitialized && !known.this_is_uninitialized;
        known.this_is_uninitialized |= incoming.this_is_uninitialized;
        let locals = known.locals.iter_mut().enumerate().map(|(slot, known)| (known, incoming.local(slot)));
        for (known, incoming) in locals.chain(known.stack.iter_mut().zip(incoming.stack.iter().copied())) {
            if *known != incoming {
                let merged = self.types.merge(*known, incoming)?;
                is_changed |= std::mem::replace(known, merged) != merged;
            }
        }
        ensure(!known.stack.contains(&Type::Top), "Mismatched stack types")?;
        Ok(is_changed)
    }
}
