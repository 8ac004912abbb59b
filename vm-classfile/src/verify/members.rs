//! The rules for field accesses and calls, with those for constructors and protected members.

use smallvec::SmallVec;

use super::failure::{Broken, Verdict, ensure};
use super::frame::{BAD_OPERAND, Frame};
use super::method::{Locals, Method};
use super::types::Type;
use super::{Hierarchy, Mode, Verifier};
use crate::{Bci, Instruction, InvokeKind, MemberRef, MethodDescriptor, Utf8, tag};

impl<'a, H: Hierarchy> Verifier<'_, 'a, H> {
    pub(super) fn declared_type(&mut self, descriptor: Utf8<'a>) -> Verdict<Type, H> {
        self.budget.spend(descriptor.len())?;
        Ok(self.types.of_descriptor(descriptor))
    }

    pub(super) fn access_field(&mut self, frame: &mut Frame, instruction: Instruction<'_>) -> Verdict<(), H> {
        use Instruction::{GetField, GetStatic, PutField, PutStatic};
        let (GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index)) = instruction else {
            return Ok(());
        };
        let field = self.class.pool.member(index);
        let (holder, value) = (self.types.constant(field.class), self.declared_type(field.descriptor)?);
        let is_write = matches!(instruction, PutStatic(_) | PutField(_));
        if is_write {
            self.pop_as(frame, value)?;
        }
        if matches!(instruction, GetField(_) | PutField(_)) {
            ensure(holder.dimensions() == 0, "Expecting reference to class")?;
            let object = frame.pop()?;
            // A constructor may set its own class's fields before it calls another.
            let is_early_write = is_write && object == Type::UninitializedThis && holder == self.types.current;
            if !(is_early_write && self.declares(field)?) {
                self.expect(object, holder, BAD_OPERAND)?;
                let rule = match is_write {
                    true => "Bad access to protected data in putfield",
                    false => "Bad access to protected data in getfield",
                };
                self.check_protected(field, object, rule)?;
            }
        }
        if !is_write {
            frame.push(value);
        }
        Ok(())
    }

    fn declares(&mut self, field: MemberRef<'a>) -> Verdict<bool, H> {
        self.budget.spend(self.class.fields.len() * (1 + field.name.len() / 32))?;
        Ok(self.class.fields.iter().any(|own| own.name == field.name && own.descriptor == field.descriptor))
    }

    /// A protected member from another package may be used only on an instance of the current class.
    fn check_protected(&mut self, member: MemberRef<'a>, object: Type, rule: &'static str) -> Verdict<(), H> {
        let current = self.types.current;
        if object == current || !self.types.is_protected_elsewhere(member)? {
            return Ok(());
        }
        if object.dimensions() > 0 && member.name == "clone" && self.types.constant(member.class) == Type::OBJECT {
            return Ok(());
        }
        // Were the current class an interface, `Object` would pass for it.
        ensure(object != Type::OBJECT, rule)?;
        self.expect(object, current, rule)
    }

    /// `invokespecial` may name the current class, a superclass, or a direct superinterface.
    pub(super) fn check_special_class(&mut self, index: u16) -> Verdict<(), H> {
        const UNRELATED: &str = "Bad invokespecial instruction: current class isn't assignable to reference class.";
        let (class, holder_index) = (self.class, self.class.pool.member(index).class);
        let (name, holder) = (class.pool.class_name(holder_index), self.types.constant(holder_index));
        if holder == self.types.current || class.super_name == Some(name) {
            return Ok(());
        }
        if self.mode == Mode::Inferring {
            return Ok(ensure(self.types.names_superclass(name), "Illegal use of nonvirtual function call")?);
        }
        self.budget.spend(class.interfaces.len() * (1 + name.len() / 32))?;
        if class.interfaces.contains(&name) {
            return Ok(());
        }
        self.expect(self.types.current, holder, UNRELATED)?;
        let rule = "Bad invokespecial instruction: interface method reference is in an indirect superinterface.";
        Ok(ensure(class.pool.tag(index) == tag::METHOD, rule)?)
    }

    pub(super) fn invoke(
        &mut self,
        method: &Method,
        frame: &mut Frame,
        kind: InvokeKind,
        index: u16,
    ) -> Verdict<Locals, H> {
        let callee = self.class.pool.member(index);
        let result = self.pop_arguments(frame, callee.descriptor)?;
        let holder = self.types.constant(callee.class);
        match kind {
            InvokeKind::Static => {}
            InvokeKind::Special if callee.name == "<init>" => {
                return self.construct(method, frame, callee).map(|()| Locals::Initialized);
            }
            InvokeKind::Special => _ = self.pop_as(frame, self.types.current)?,
            InvokeKind::Interface => _ = self.pop_as(frame, holder)?,
            InvokeKind::Virtual => {
                let receiver = self.pop_as(frame, holder)?;
                self.check_protected(callee, receiver, "Bad access to protected data in invokevirtual")?;
            }
        }
        push_result(frame, result);
        Ok(Locals::Unchanged)
    }

    pub(super) fn invoke_dynamic(&mut self, frame: &mut Frame, index: u16) -> Verdict<(), H> {
        let result = self.pop_arguments(frame, self.class.pool.dynamic(index).descriptor)?;
        push_result(frame, result);
        Ok(())
    }

    /// Gives the type of the result.
    fn pop_arguments(&mut self, frame: &mut Frame, descriptor: Utf8<'a>) -> Verdict<Type, H> {
        self.budget.spend(descriptor.len())?;
        let descriptor = MethodDescriptor(descriptor);
        let parameters: SmallVec<[Type; 8]> =
            descriptor.parameters().map(|text| self.types.of_descriptor(text)).collect();
        for &parameter in parameters.iter().rev() {
            self.pop_as(frame, parameter)?;
        }
        Ok(self.types.of_descriptor(descriptor.result()))
    }

    fn construct(&mut self, method: &Method<'_>, frame: &mut Frame, constructor: MemberRef<'a>) -> Verdict<(), H> {
        let (object, holder) = (frame.pop()?, self.types.constant(constructor.class));
        let initialized = match object {
            Type::UninitializedThis => {
                let is_super = self.class.super_name.is_some_and(|name| self.types.named(name) == holder);
                ensure(is_super || holder == self.types.current, "Bad <init> method call")?;
                frame.this_is_uninitialized = false;
                self.types.current
            }
            Type::Uninitialized(bci) => {
                let creation = method.code.decode(Bci(bci.into())).0;
                let matches = matches!(creation, Instruction::New(class) if self.types.constant(class) == holder);
                ensure(matches, "Call to wrong <init> method")?;
                self.check_protected(constructor, holder, "Bad access to protected <init> method")?;
                holder
            }
            _ => Err(Broken::new("Bad operand type when invoking <init>"))?,
        };
        self.budget.spend(frame.view().size())?;
        frame.replace(object, initialized);
        Ok(())
    }
}

fn push_result(frame: &mut Frame, result: Type) {
    if result != Type::Top {
        frame.push(result);
    }
}
