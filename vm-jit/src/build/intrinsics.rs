//! Expands the JDK's intrinsic methods into IR.

use super::calls::{Invocation, Outcomes};
use super::checks::Comparison;
use super::math::math_op;
use super::{Builder, Ended, Flow};
use crate::ir::*;
use vm_classfile::{BasicType, BinaryOp, Condition, Kind};
use vm_core::class::{MethodHints, Shape};
use vm_core::intrinsics::{DECLINED, Intrinsic, Leaf, MemoryOrder};
use vm_core::object::layout::*;
use vm_core::profile::Surprises;
use vm_core::{Class, ClassRef, MethodRef, Thread, vm};

fn pushing<'a>(compute: impl FnOnce(&mut Builder<'a>) -> Value) -> impl FnOnce(&mut Builder<'a>) -> Flow {
    |builder| {
        let value = compute(builder);
        builder.push(value);
        Ok(())
    }
}

impl Builder<'_> {
    /// `None`, with nothing emitted, if the method is to be called or inlined as usual.
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        method: MethodRef,
        call: &Invocation,
    ) -> Option<Flow<Outcomes>> {
        if let Some(op) = math_op(intrinsic) {
            let result = self.emit(Node::new(Op::Math(op), call.result, &call.arguments));
            return Some(self.finish_call(call, Some(result)));
        }
        let expanded = self.unconditional_intrinsic(intrinsic, &call.arguments).map(Ok).or_else(|| {
            self.is_unsurprised(Surprises::INTRINSIC)
                .then(|| self.guarded_intrinsic(intrinsic, &call.arguments))?
                .map(|flow| flow.map(Some))
        });
        match expanded {
            Some(result) => Some(result.and_then(|result| self.finish_call(call, result))),
            None => intrinsic.leaf().map(|leaf| self.call_leaf(intrinsic, leaf, method, call)),
        }
    }

    pub(super) fn metadata(&mut self, base: Value, offset: usize, stored: BasicType) -> Value {
        self.emit(Node::new(Op::Metadata(offset as u32, stored), stored.kind(), &[base]))
    }

    pub(super) fn mirrored_class(&mut self, mirror: Value) -> Value {
        self.metadata(mirror, MIRROR_CLASS_OFFSET, BasicType::Int)
    }

    pub(super) fn known_mirrored_class(&self, mirror: Value) -> Option<ClassRef> {
        self.graph
            .known_object(mirror)
            .filter(|object| object.class() == vm().known().class)
            .map(|mirror| mirror.mirrored_class())
    }

    pub(super) fn has_shape(&mut self, class: Value, condition: Condition, shape: Shape) -> Comparison {
        (
            Test::signed(condition),
            self.metadata(class, Class::SHAPE_OFFSET, BasicType::Byte),
            self.graph.int(shape as i32),
        )
    }

    fn boolean_of(&mut self, (test, left, right): Comparison) -> Value {
        self.boolean(test, left, right)
    }

    /// The intrinsics that cover every case. The inner `None` is a `void` result.
    fn unconditional_intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Value]) -> Option<Option<Value>> {
        use Intrinsic::*;
        let thread_reference = |offset: usize| {
            Node::new(Op::ThreadReference(offset as u32), Kind::Reference, &[])
                .with_stamp(Stamp::of(vm().known().thread).non_null())
        };
        Some(Some(match intrinsic {
            Unsafe(access, stored) => return Some(self.unsafe_access(access, stored, &arguments[1..])),
            AcquireFence | ReleaseFence => self.effect(Node::new(Op::Fence(Fence::AcquireRelease), None, &[])),
            FullFence => self.effect(Node::new(Op::Fence(Fence::Full), None, &[])),
            ReachabilityFence => self.emit(Node::new(Op::KeepAlive, None, arguments)),
            CurrentThread => self.emit(thread_reference(Thread::CURRENT_THREAD_OFFSET)),
            CurrentCarrierThread => self.emit(thread_reference(Thread::JAVA_THREAD_OFFSET)),
            IsCompileConstant => self.graph.int(self.graph.known_object(arguments[0]).is_some().into()),
            CallerClass => {
                let [.., caller, callee] = &self.scopes[..] else { return None };
                // The runtime looks past the frames of reflection and method handles, all of which are the JDK's or
                // hidden.
                let is_plain = !caller.method.class().loader.is_boot()
                    && !caller.method.class().is_hidden
                    && !caller.method.class().loader.is_for_reflection();
                (is_plain && callee.method.hints().contains(MethodHints::CALLER_SENSITIVE)).then_some(())?;
                self.graph.object(caller.method.class().mirror().raw())
            }
            ProfileBoolean => arguments[0],
            Round => self.round(arguments[0]),
            GetClass => {
                let class = self.class_of(arguments[0]);
                let mirror = Node::new(
                    Op::Metadata(Class::MIRROR_OFFSET as u32, BasicType::Reference),
                    Kind::Reference,
                    &[class],
                );
                self.emit(mirror.with_stamp(Stamp::exactly(vm().known().class)))
            }
            IsArray | IsPrimitive => {
                let class = self.mirrored_class(arguments[0]);
                let (condition, shape) = if intrinsic == IsArray {
                    (Condition::Ge, Shape::PrimitiveArray)
                } else {
                    (Condition::Eq, Shape::Primitive)
                };
                let has_shape = self.has_shape(class, condition, shape);
                self.boolean_of(has_shape)
            }
            IsInterface => {
                self.known_mirrored_class(arguments[0]).map(|class| self.graph.int(class.is_interface().into()))?
            }
            HashCode | IdentityHashCode if self.graph[arguments[0]].stamp.is_non_null => {
                self.identity_hash(arguments[0])
            }
            IsInstance => self.is_instance_of_mirror(arguments[1], arguments[0]),
            RefersTo => {
                let offset = self.graph.long(vm().known().reference_referent.bytes() as i64);
                let referent = self.pure(
                    Op::Load(Place::Raw(BasicType::Reference), MemoryOrder::Plain),
                    Kind::Reference,
                    &[arguments[0], offset],
                );
                self.boolean(Test::EQUAL, referent, arguments[1])
            }
            GetUtf16Char | PutUtf16Char => {
                let (one, start) = (self.graph.int(1), self.graph.long(ELEMENTS_OFFSET as i64));
                let index = self.pure(Op::Convert(BasicType::Long), Kind::Long, &[arguments[1]]);
                let bytes = self.binary(BinaryOp::Shl, index, one);
                let place = [arguments[0], self.binary(BinaryOp::Add, bytes, start)];
                let access = if intrinsic == GetUtf16Char {
                    vm_core::intrinsics::Access::Get
                } else {
                    vm_core::intrinsics::Access::Put
                };
                return Some(self.unsafe_access(
                    access(MemoryOrder::Plain),
                    BasicType::Char,
                    &[&place, &arguments[2..]].concat(),
                ));
            }
            _ => return None,
        }))
    }

    /// The result of `usual` if the comparison holds, and else that of `rare`.
    fn either(
        &mut self,
        comparison: Comparison,
        usual: impl FnOnce(&mut Self) -> Value,
        rare: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let _ = self.choose(comparison, 0.9, pushing(usual), pushing(rare));
        let result = self.peek(1);
        self.drop_slots(1);
        result
    }

    /// The leaf is needed only the first time.
    fn identity_hash(&mut self, object: Value) -> Value {
        let (offset, shift) = (self.graph.long(STATE_OFFSET as i64), self.graph.int(HASH_SHIFT as i32));
        let state = self.pure(Op::Load(Place::Raw(BasicType::Int), MemoryOrder::Plain), Kind::Int, &[object, offset]);
        let hash = self.binary(BinaryOp::Ushr, state, shift);
        let is_assigned = self.is_true(hash);
        self.either(is_assigned, |_| hash, |builder| builder.pure(Op::Leaf(Intrinsic::HashCode), Kind::Int, &[object]))
    }

    fn is_instance_of_mirror(&mut self, object: Value, mirror: Value) -> Value {
        let is_not_null = self.is_not_null(object);
        let on_object = |builder: &mut Self| {
            let object = builder.refine(object, Stamp::default().non_null());
            let is_instance = builder.is_instance_of_class_in(object, mirror);
            builder.boolean_of(is_instance)
        };
        self.either(is_not_null, on_object, |builder| builder.graph.int(0))
    }

    fn is_instance_of_class_in(&mut self, object: Value, mirror: Value) -> Comparison {
        if let Some(target) = self.known_mirrored_class(mirror) {
            return self.is_instance(object, target);
        }
        let (class, target) = (self.class_of(object), self.mirrored_class(mirror));
        self.is_subtype(class, target)
    }

    /// The intrinsics that deoptimise in their rare cases, after which the method itself is used.
    fn guarded_intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Value]) -> Option<Flow<Value>> {
        use Intrinsic::*;
        Some(match intrinsic {
            InitObject if self.graph[arguments[0]].stamp.exact_class().is_some_and(|class| class.has_finalizer) => {
                return None;
            }
            InitObject => {
                let (class, zero) = (self.class_of(arguments[0]), self.graph.int(0));
                let has_finalizer = self.metadata(class, Class::HAS_FINALIZER_OFFSET, BasicType::Boolean);
                self.guard((Test::EQUAL, has_finalizer, zero), Surprises::INTRINSIC, None)
            }
            CheckIndex => {
                let (index, length, zero) = (arguments[0], arguments[1], self.graph.int(0));
                self.guard((Test::signed(Condition::Ge), length, zero), Surprises::INTRINSIC, None).and_then(|_| {
                    self.guard((Test::BELOW, index, length), Surprises::INTRINSIC, Some((index, Stamp::default())))
                })
            }
            IntDivideUnsigned | LongDivideUnsigned => self.divide_unsigned(MathOp::UnsignedDivide, arguments)?,
            IntRemainderUnsigned | LongRemainderUnsigned => {
                self.divide_unsigned(MathOp::UnsignedRemainder, arguments)?
            }
            MultiplyExact => self.multiply_exactly(arguments[0], arguments[1]),
            Cast => self.cast_to_mirror(arguments[1], arguments[0]),
            IsAssignableFrom => self.guard_non_null(arguments[1], Surprises::INTRINSIC).map(|other| {
                let (class, target) = (self.mirrored_class(other), self.mirrored_class(arguments[0]));
                self.pure(Op::IsSubtype, Kind::Int, &[class, target])
            }),
            ArrayLength => self.guard_non_null(arguments[0], Surprises::INTRINSIC).and_then(|object| {
                let class = self.class_of(object);
                let is_array = self.has_shape(class, Condition::Ge, Shape::PrimitiveArray);
                let array = self.guard(is_array, Surprises::INTRINSIC, Some((object, Stamp::default())))?;
                Ok(self.pure(Op::ArrayLength, Kind::Int, &[array]))
            }),
            NewArray => self.new_array_of_mirror(arguments[0], arguments[1])?,
            AllocateInstance => {
                let is_plain = |&class: &ClassRef| self.can_allocate(class) && class != vm().known().class;
                Ok(self.known_mirrored_class(arguments[1]).filter(is_plain).map(|class| self.allocate(class))?)
            }
            BoxInt | BoxLong => Ok(self.box_value(
                arguments[0],
                if intrinsic == BoxInt { "java/lang/Integer$IntegerCache" } else { "java/lang/Long$LongCache" },
            )?),
            Clone => self.clone_object(arguments[0])?,
            ArrayCopy => self.copy_few_elements(arguments)?,
            _ => return None,
        })
    }

    fn cast_to_mirror(&mut self, object: Value, mirror: Value) -> Flow<Value> {
        let stamp =
            self.known_mirrored_class(mirror).filter(|class| !class.is_primitive()).map_or(Stamp::default(), Stamp::of);
        if stamp.class.is_some_and(|target| self.graph[object].stamp.is_instance_of(target) == Some(true)) {
            return Ok(object);
        }
        let is_not_null = self.is_not_null(object);
        let check = |builder: &mut Self| {
            let object = builder.refine(object, Stamp::default().non_null());
            let is_instance = builder.is_instance_of_class_in(object, mirror);
            builder.guard(is_instance, Surprises::INTRINSIC, Some((object, stamp))).map(drop)
        };
        self.choose(is_not_null, 0.9, check, |_| Ok(()))?;
        Ok(self.refine(self.refined(object), stamp))
    }

    fn call_leaf(&mut self, intrinsic: Intrinsic, leaf: Leaf, method: MethodRef, call: &Invocation) -> Flow<Outcomes> {
        if !leaf.is_partial {
            let node = Node::new(Op::Leaf(intrinsic), call.result, &call.arguments)
                .with_stamp(Stamp::described(method.class(), method.descriptor().result()));
            let result = if leaf.writes_memory { self.effect(node) } else { self.emit(node) };
            return self.finish_call(call, Some(result));
        }
        // A leaf that declines has changed nothing, so the state before it still holds.
        let raw = self.emit(Node::new(Op::Leaf(intrinsic), Kind::Long, &call.arguments));
        let succeeded = (Test::NOT_EQUAL, raw, self.graph.long(DECLINED as i64));
        let mut outcomes = Outcomes::new();
        if self.is_unsurprised(Surprises::INTRINSIC) {
            self.guard(succeeded, Surprises::INTRINSIC, None)?;
        } else {
            let [done, declined] = self.fork(succeeded.0, succeeded.1, succeeded.2, 0.9);
            self.path = declined.ok_or(Ended)?;
            let address = self.graph.int(method.address() as i32);
            outcomes.extend(self.call_indirectly(address, method, call.clone()).into_iter().flatten());
            self.path = done.ok_or(Ended)?;
        }
        self.path.checkpoint = self.path.checkpoint.filter(|_| !leaf.writes_memory);
        let result = call.result.map(|_| match leaf.returned_argument {
            Some(index) => call.arguments[usize::from(index)],
            None => self.pure(Op::Convert(BasicType::Int), Kind::Int, &[raw]),
        });
        outcomes.extend(self.finish_call(call, result)?);
        Ok(outcomes)
    }
}
