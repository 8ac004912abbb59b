//! The state of one method's verification, and what both drivers do with it.

use super::failure::{Broken, Verdict, ensure};
use super::frame::{Frame, FrameView};
use super::structure::{Mark, Marks};
use super::types::Type;
use super::{Hierarchy, Mode, Verifier};
use crate::{Bci, Code, Handler, Instruction, Member, MethodDescriptor, subroutines};

pub(super) struct Method<'m> {
    pub code: Code<'m>,
    pub marks: Marks,
    /// Each handler, with the type that it catches.
    pub handlers: Vec<(Handler, Type)>,
    /// `Top` for void.
    pub result: Type,
    /// If subroutines were inlined: the code as it was, and where in it each byte came from.
    pub original: Option<(Code<'m>, &'m [Bci])>,
}

impl Method<'_> {
    /// Whether handlers can see anything here that they did not see at the previous instruction.
    pub fn has_news_for_handlers(&self, bci: Bci, locals_changed: bool) -> bool {
        !self.handlers.is_empty() && (locals_changed || self.marks.has(bci, Mark::TRY))
    }

    pub fn has_new_at(&self, bci: Bci) -> bool {
        self.marks.has(bci, Mark::INSTRUCTION) && matches!(self.code.decode(bci).0, Instruction::New(_))
    }
}

/// Where verification has got to.
#[derive(Default)]
pub(super) struct Position {
    pub bci: Bci,
    pub frame: Frame,
}

/// What an instruction did to the locals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Locals {
    Unchanged,
    Stored,
    /// A constructor ran. It may throw before or after its object is initialised, so handlers must take both states.
    Initialized,
}

impl<'a, H: Hierarchy> Verifier<'_, 'a, H> {
    /// On failure, leaves `at` where that happened.
    pub(super) fn verify_method(&mut self, member: &Member<'a>, code: Code<'a>, at: &mut Position) -> Verdict<(), H> {
        self.budget.refill(code.bytes.len());
        self.budget.spend(member.descriptor.len())?;
        at.frame = self.entry_frame(member);
        let method = self.prepare(member, code, &mut at.bci)?;
        if self.mode == Mode::Checking {
            return self.check_types(&method, at);
        }
        if !subroutines::has_subroutines(&code) {
            return self.infer_types(&method, at);
        }
        let inlined =
            subroutines::inline(&code, &self.class.pool, &mut self.budget).map_err(|why| Broken::new(why.0))?;
        let new_code = Code::parse(&inlined.body).expect("inlining writes a whole attribute");
        let verdict = self
            .prepare(member, new_code, &mut at.bci)
            .and_then(|method| self.infer_types(&Method { original: Some((code, &inlined.origins)), ..method }, at));
        at.bci = inlined.origins.get(at.bci.index()).copied().unwrap_or_default();
        verdict
    }

    pub(super) fn read_tables(&mut self, member: &Member<'a>, code: Code<'a>) -> Verdict<(), H> {
        self.budget.spend(member.descriptor.len())?;
        let (frame, method) = (self.entry_frame(member), self.prepare(member, code, &mut Bci(0))?);
        self.read_stack_map(&method, &frame).map(drop)
    }

    fn prepare<'m>(&mut self, member: &Member<'a>, code: Code<'m>, bci: &mut Bci) -> Verdict<Method<'m>, H> {
        let mut marks = self.mark_instructions(&code, bci)?;
        if self.mode == Mode::Inferring {
            self.check_instructions(&code, &mut marks, bci)?;
        }
        let mut handlers = Vec::with_capacity(code.handlers().len());
        for handler in code.handlers() {
            let caught =
                if handler.catch_type == 0 { Type::THROWABLE } else { self.types.constant(handler.catch_type) };
            ensure(self.types.is_assignable(caught, Type::THROWABLE)?, "Catch type is not a subclass of Throwable")?;
            handlers.push((handler, caught));
        }
        let result = self.types.of_descriptor(MethodDescriptor(member.descriptor).result());
        Ok(Method { code, marks, handlers, result, original: None })
    }

    /// Visits the frame that each handler of the current instruction would start with, and the handler's address.
    pub(super) fn for_each_handler(
        &mut self,
        method: &Method<'_>,
        at: &Position,
        mut visit: impl FnMut(&mut Self, FrameView<'_>, Bci) -> Verdict<(), H>,
    ) -> Verdict<(), H> {
        self.budget.spend(method.handlers.len())?;
        for &(handler, caught) in method.handlers.iter().filter(|(handler, _)| handler.covers(at.bci)) {
            visit(self, FrameView { stack: &[caught], ..at.frame.view() }, handler.target)?;
        }
        Ok(())
    }

    fn entry_frame(&mut self, member: &Member<'a>) -> Frame {
        let this_is_uninitialized = member.name == "<init>" && self.class.super_name.is_some();
        let mut locals = Vec::with_capacity(16);
        if !member.flags.is_static() {
            locals.push(if this_is_uninitialized { Type::UninitializedThis } else { self.types.current });
        }
        for parameter in MethodDescriptor(member.descriptor).parameters() {
            locals.extend(self.types.of_descriptor(parameter).slots());
        }
        Frame { locals, stack: Vec::with_capacity(16), this_is_uninitialized }
    }
}
