//! Verification by type checking (JVMS 4.10.1): one pass, in which every edge must fit a declared frame.

use super::failure::{Broken, Verdict, ensure};
use super::frame::FrameView;
use super::method::{Locals, Method, Position};
use super::stack_map::StackMap;
use super::{Hierarchy, Verifier};
use crate::Bci;

#[derive(Clone, Copy)]
enum Edge {
    FallThrough,
    Branch,
    Exception,
}

impl Edge {
    fn missing_frame(self, target: Bci) -> String {
        match self {
            Self::Exception => format!("Expecting a stackmap frame at exception handler {target}"),
            _ => format!("Expecting a stackmap frame at branch target {target}"),
        }
    }

    fn wrong_frame(self, target: Bci) -> String {
        match self {
            Self::FallThrough => "Instruction type does not match stack map".into(),
            Self::Branch => format!("Inconsistent stackmap frames at branch target {target}"),
            Self::Exception => format!("Stack map does not match the one at exception handler {target}"),
        }
    }
}

impl<H: Hierarchy> Verifier<'_, '_, H> {
    pub(super) fn check_types(&mut self, method: &Method<'_>, at: &mut Position) -> Verdict<(), H> {
        let map = self.read_stack_map(method, &at.frame)?;
        let mut declared = map.positions().peekable();
        let (mut falls_through, mut locals_changed) = (true, true);
        let mut targets = Vec::new();
        for (bci, instruction) in method.code.instructions() {
            at.bci = bci;
            if let Some(frame) = declared.next_if_eq(&bci).and_then(|bci| map.at(bci)) {
                if falls_through {
                    self.check_edge(&map, at.frame.view(), Edge::FallThrough, bci)?;
                }
                self.budget.spend(frame.size())?;
                at.frame.assign(frame);
                locals_changed = true;
            } else {
                ensure(falls_through, "Expecting a stack map frame")?;
            }
            if method.has_news_for_handlers(bci, locals_changed) {
                self.for_each_handler(method, at, |this, frame, to| this.check_edge(&map, frame, Edge::Exception, to))?;
            }
            self.check_operands(&method.code, bci, instruction)?;
            let locals = self.step(method, at, instruction)?;
            if locals == Locals::Initialized {
                self.for_each_handler(method, at, |this, frame, to| this.check_edge(&map, frame, Edge::Exception, to))?;
            }
            instruction.for_each_target(|target| targets.push(target));
            while let Some(target) = targets.pop() {
                self.check_edge(&map, at.frame.view(), Edge::Branch, target)?;
            }
            (falls_through, locals_changed) = (instruction.falls_through(), locals == Locals::Stored);
        }
        Ok(ensure(!falls_through, "Control flow falls through code end")?)
    }

    fn check_edge(&mut self, map: &StackMap, frame: FrameView<'_>, edge: Edge, target: Bci) -> Verdict<(), H> {
        let declared = map.at(target).ok_or_else(|| Broken::new(edge.missing_frame(target)))?;
        self.budget.spend(declared.size())?;
        let refuse = |reason: &str| Err(Broken::because(edge.wrong_frame(target), reason.into()).into());
        if frame.stack.len() != declared.stack.len() {
            return refuse("Current frame's stack size doesn't match stackmap.");
        }
        let locals = declared.locals.iter().enumerate().map(|(slot, &wanted)| (frame.local(slot), wanted));
        for (found, wanted) in locals.chain(frame.stack.iter().copied().zip(declared.stack.iter().copied())) {
            if !self.types.is_assignable(found, wanted)? {
                return Err(self.mismatch(edge.wrong_frame(target), found, wanted).into());
            }
        }
        if frame.this_is_uninitialized && !declared.this_is_uninitialized {
            return refuse("Current frame's flags are not assignable to stack map frame's.");
        }
        Ok(())
    }
}
