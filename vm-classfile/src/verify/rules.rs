//! What each instruction asks of the frame and leaves in it (JVMS 4.10.1.9). Its operands have been checked already.

use super::failure::{Broken, Verdict, ensure};
use super::frame::{BAD_OPERAND, Frame};
use super::method::{Locals, Method, Position};
use super::types::Type;
use super::{Hierarchy, Mode, Verifier};
use crate::{BasicType, Constant, Instruction, Kind};

impl<H: Hierarchy> Verifier<'_, '_, H> {
    pub(super) fn step(&mut self, method: &Method, at: &mut Position, instruction: Instruction) -> Verdict<Locals, H> {
        use Instruction::*;
        let (frame, mut locals) = (&mut at.frame, Locals::Unchanged);
        match instruction {
            Nop | Goto(_) => {}
            Jsr(_) | Ret(_) => Err(Broken::new("Bad instruction"))?,
            Null => {
                let origin = method.original.map(|(code, origins)| code.decode(origins[at.bci.index()]).0);
                frame.push(if matches!(origin, Some(Jsr(_))) { Type::ReturnAddress } else { Type::Null });
            }
            Int(_) => frame.push(Type::Int),
            Long(_) => frame.push(Type::Long),
            Float(_) => frame.push(Type::Float),
            Double(_) => frame.push(Type::Double),
            LoadConstant(index) => frame.push(self.constant_type(index)?),
            Load(kind, slot) => frame.push(self.local(frame, kind, slot)?),
            Increment(slot, _) => _ = self.local(frame, Kind::Int, slot)?,
            Store(kind, slot) => {
                let value = frame.pop()?;
                if (kind, value) != (Kind::Reference, Type::ReturnAddress) {
                    self.expect_kind(value, kind, BAD_OPERAND)?;
                }
                self.budget.spend(usize::from(slot).saturating_sub(frame.locals.len()))?;
                frame.store(slot.into(), value);
                locals = Locals::Stored;
            }
            ArrayLoad(element) => {
                let value = self.pop_element(frame, element)?;
                frame.push(value);
            }
            ArrayStore(element) => {
                self.pop_as(frame, element.kind().map_or(Type::Top, Type::of_kind))?;
                self.pop_element(frame, element)?;
            }
            Stack(op) => frame.shuffle(op)?,
            Binary(kind, op) => {
                self.operate(frame, &[kind, if op.is_shift() { Kind::Int } else { kind }], Some(kind))?
            }
            Negate(kind) => self.operate(frame, &[kind], Some(kind))?,
            Convert(from, to) => self.operate(frame, &[from], to.kind())?,
            Compare(kind, _) => self.operate(frame, &[kind, kind], Some(Kind::Int))?,
            IfZero(kind, ..) => self.operate(frame, &[kind], None)?,
            IfCompare(kind, ..) => (0..2).try_for_each(|_| self.pop_identity(frame, kind))?,
            Switch(_) => self.operate(frame, &[Kind::Int], None)?,
            Return(kind) => self.leave(method, frame, kind)?,
            GetStatic(_) | PutStatic(_) | GetField(_) | PutField(_) => self.access_field(frame, instruction)?,
            Invoke(kind, index) => locals = self.invoke(method, frame, kind, index)?,
            InvokeDynamic(index) => self.invoke_dynamic(frame, index)?,
            New(_) => frame.push(Type::Uninitialized(at.bci.0 as u16)),
            NewPrimitiveArray(element) => self.new_array(frame, 1, Type::PrimitiveArray { dimensions: 1, element })?,
            NewReferenceArray(index) => {
                let array = self.types.constant(index).array().unwrap_or(Type::Top);
                self.new_array(frame, 1, array)?;
            }
            NewMultiArray(index, count) => {
                let array = self.types.constant(index);
                self.new_array(frame, count, array)?;
            }
            ArrayLength => {
                let array = frame.pop()?;
                ensure(array == Type::Null || array.dimensions() > 0, "Bad type on operand stack in arraylength")?;
                frame.push(Type::Int);
            }
            Throw => _ = self.pop_as(frame, Type::THROWABLE)?,
            CheckCast(index) => {
                self.pop_as(frame, Type::OBJECT)?;
                frame.push(self.types.constant(index));
            }
            InstanceOf(_) => {
                self.pop_as(frame, Type::OBJECT)?;
                frame.push(Type::Int);
            }
            MonitorEnter | MonitorExit => self.pop_identity(frame, Kind::Reference)?,
        }
        ensure(frame.stack.len() <= method.code.max_stack.into(), "Operand stack overflow")?;
        Ok(locals)
    }

    #[cold]
    pub(super) fn mismatch(&self, rule: impl Into<String>, found: Type, wanted: Type) -> Broken {
        let (found, wanted) = (self.types.describe(found), self.types.describe(wanted));
        Broken::because(rule, format!("Type {found} is not assignable to {wanted}"))
    }

    #[inline]
    pub(super) fn expect(&mut self, found: Type, wanted: Type, rule: &'static str) -> Verdict<(), H> {
        if self.types.is_assignable(found, wanted)? { Ok(()) } else { Err(self.mismatch(rule, found, wanted).into()) }
    }

    /// Here a reference need not be initialised.
    #[inline]
    fn expect_kind(&self, found: Type, kind: Kind, rule: &'static str) -> Result<(), Broken> {
        let is_right = if kind == Kind::Reference { found.is_reference() } else { found == Type::of_kind(kind) };
        if is_right { Ok(()) } else { Err(self.mismatch(rule, found, Type::of_kind(kind))) }
    }

    #[inline]
    pub(super) fn pop_as(&mut self, frame: &mut Frame, wanted: Type) -> Verdict<Type, H> {
        let found = frame.pop()?;
        self.expect(found, wanted, BAD_OPERAND).map(|()| found)
    }

    /// Pops a value to compare or lock. Only the type checker lets that be an uninitialised object.
    fn pop_identity(&mut self, frame: &mut Frame, kind: Kind) -> Verdict<(), H> {
        match self.mode {
            Mode::Checking => Ok(self.operate(frame, &[kind], None)?),
            Mode::Inferring => self.pop_as(frame, Type::of_kind(kind)).map(drop),
        }
    }

    fn operate(&self, frame: &mut Frame, operands: &[Kind], result: Option<Kind>) -> Result<(), Broken> {
        for &kind in operands.iter().rev() {
            self.expect_kind(frame.pop()?, kind, BAD_OPERAND)?;
        }
        if let Some(kind) = result {
            frame.push(Type::of_kind(kind));
        }
        Ok(())
    }

    fn local(&self, frame: &Frame, kind: Kind, slot: u16) -> Result<Type, Broken> {
        let value = frame.view().local(slot.into());
        self.expect_kind(value, kind, "Bad local variable type").map(|()| value)
    }

    fn constant_type(&mut self, index: u16) -> Verdict<Type, H> {
        Ok(match self.class.pool.get(index) {
            Constant::Integer(_) => Type::Int,
            Constant::Float(_) => Type::Float,
            Constant::Long(_) => Type::Long,
            Constant::Double(_) => Type::Double,
            Constant::String(_) => self.types.named("java/lang/String".into()),
            Constant::Class(_) => self.types.named("java/lang/Class".into()),
            Constant::MethodHandle { .. } => self.types.named("java/lang/invoke/MethodHandle".into()),
            Constant::MethodType(_) => self.types.named("java/lang/invoke/MethodType".into()),
            Constant::Dynamic(constant) => self.declared_type(constant.descriptor)?,
            _ => Type::Top,
        })
    }

    /// Pops an array and an index, and gives the type of the element.
    fn pop_element(&mut self, frame: &mut Frame, wanted: BasicType) -> Verdict<Type, H> {
        self.pop_as(frame, Type::Int)?;
        let array = frame.pop()?;
        let primitive = wanted.kind().map(Type::of_kind);
        let value = match (array, wanted) {
            (Type::Null, BasicType::Reference) => Some(Type::Null),
            (_, BasicType::Reference) => array.component(),
            (Type::Null, _) => primitive,
            (Type::PrimitiveArray { dimensions: 1, element: BasicType::Boolean }, BasicType::Byte) => primitive,
            (Type::PrimitiveArray { dimensions: 1, element }, _) if element == wanted => primitive,
            _ => None,
        };
        let reason = || format!("Type {} is not an array of {}", self.types.describe(array), wanted.java_name());
        Ok(value.ok_or_else(|| Broken::because(BAD_OPERAND, reason()))?)
    }

    fn new_array(&mut self, frame: &mut Frame, lengths: u8, array: Type) -> Result<(), Broken> {
        (0..lengths).try_for_each(|_| self.operate(frame, &[Kind::Int], None))?;
        frame.push(array);
        Ok(())
    }

    fn leave(&mut self, method: &Method<'_>, frame: &mut Frame, kind: Option<Kind>) -> Verdict<(), H> {
        let Some(kind) = kind else {
            ensure(method.result == Type::Top, "Method expects a return value")?;
            return Ok(ensure(!frame.this_is_uninitialized, "Constructor must call super() or this() before return")?);
        };
        let value = frame.pop()?;
        self.expect_kind(value, kind, BAD_OPERAND)?;
        ensure(method.result != Type::Top, "Method does not expect a return value")?;
        self.expect(value, method.result, "Bad return type")
    }
}
