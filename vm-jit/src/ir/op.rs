//! The operations of the IR. Each one's comment lists its inputs. Classes and methods are ints that hold addresses.

use crate::runtime::Helper;
use vm_classfile::{BasicType, Bci, BinaryOp, Condition, Kind};
use vm_core::intrinsics::{Access, Intrinsic, MemoryOrder};
use vm_core::profile::Surprises;
use vm_core::{ClassRef, FieldRef, MethodRef};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Relation {
    Signed(Condition),
    Unsigned(Condition),
    /// For floats and doubles, with the answer when either is NaN.
    Float(Condition, bool),
}

/// A comparison of a node's first two inputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Test(pub Relation);

impl Test {
    pub const EQUAL: Test = Test::signed(Condition::Eq);
    pub const NOT_EQUAL: Test = Test::signed(Condition::Ne);
    /// The test of an index against a length.
    pub const BELOW: Test = Test(Relation::Unsigned(Condition::Lt));

    pub const fn signed(condition: Condition) -> Test {
        Test(Relation::Signed(condition))
    }

    pub fn of(kind: Kind, condition: Condition, if_unordered: bool) -> Test {
        match kind {
            Kind::Float | Kind::Double => Test(Relation::Float(condition, if_unordered)),
            _ => Test::signed(condition),
        }
    }

    fn map(self, change: impl Fn(Condition) -> Condition, flips_unordered: bool) -> Test {
        Test(match self.0 {
            Relation::Signed(condition) => Relation::Signed(change(condition)),
            Relation::Unsigned(condition) => Relation::Unsigned(change(condition)),
            Relation::Float(condition, if_unordered) => {
                Relation::Float(change(condition), if_unordered ^ flips_unordered)
            }
        })
    }

    pub fn negated(self) -> Test {
        self.map(Condition::negated, true)
    }

    /// The same test with its inputs exchanged.
    pub fn swapped(self) -> Test {
        self.map(Condition::swapped, false)
    }
}

/// Why compiled code gave up, and so what it must not assume next time.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Reason {
    pub method: MethodRef,
    pub bci: Bci,
    /// Empty if the code is as good as before.
    pub surprise: Surprises,
}

/// Memory that Java code can change.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Place {
    /// The object, or the mirror for a static field.
    Field(FieldRef),
    /// The array and a checked index. The last pass may move a constant from the index to an extra, last input.
    Element(BasicType),
    /// An object or null, and a long offset. It can be any other place.
    Raw(BasicType),
    /// As `Raw`, but in an array of numbers or outside the heap.
    RawNumber(BasicType),
}

impl Place {
    /// `baload` serves boolean arrays too.
    pub fn element_of(declared: BasicType) -> Place {
        Place::Element(if declared == BasicType::Boolean { BasicType::Byte } else { declared })
    }

    pub fn basic_type(self) -> BasicType {
        match self {
            Place::Field(field) => field.basic_type,
            Place::Element(basic_type) | Place::Raw(basic_type) | Place::RawNumber(basic_type) => basic_type,
        }
    }

    pub fn is_raw(self) -> bool {
        matches!(self, Place::Raw(_) | Place::RawNumber(_))
    }

    /// How many inputs give the address.
    pub fn input_count(self) -> usize {
        if matches!(self, Place::Field(_)) { 1 } else { 2 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum MathOp {
    Min,
    Max,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Rint,
    FusedMultiplyAdd,
    MultiplyHigh,
    UnsignedMultiplyHigh,
    /// The divisor is checked already.
    UnsignedDivide,
    UnsignedRemainder,
    BitCount,
    LeadingZeros,
    TrailingZeros,
    ReverseBytes,
    RotateLeft,
    RotateRight,
    /// The same bits as another kind.
    Reinterpret,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Fence {
    /// Earlier stores are seen before a new object is. It holds back no load.
    Publish,
    AcquireRelease,
    Full,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    /// A number, null or a mirror, as a frame slot holds it.
    Constant(u64),
    /// An index into the graph's objects.
    Object(u32),
    /// The method's argument of this number.
    Parameter(u16),
    /// A slot of the interpreter frame that on-stack replacement takes over.
    OsrSlot(u16),
    Phi,

    /// The divisor of an integer division is checked already.
    Binary(BinaryOp),
    Negate,
    Convert(BasicType),
    /// -1, 0 or 1, with the result for NaN.
    Compare(i32),
    Math(MathOp),
    /// Two values to test, the result if the test holds, and the result otherwise.
    Select(Test),

    /// A non-null object.
    ClassOf,
    /// A non-null array.
    ArrayLength,
    /// A class or a mirror, from which this reads something that never changes. A reference here is a whole address.
    Metadata(u32, BasicType),
    /// Two classes; 1 if the first is a subtype of the second.
    IsSubtype,
    /// A class; its implementation of an interface method, or 0 if the call would throw.
    SelectMethod(MethodRef),

    /// Two values to test, and perhaps one to pass on. Deoptimises unless the test holds.
    Guard(Test, Reason),
    /// Passes its input on with a better stamp. A second input is the guard that makes this true.
    /// A pinned one is true only where it stands.
    Refine {
        is_pinned: bool,
    },
    /// Holds the state in front of a loop, for the guards that are moved there.
    LoopEntry,
    /// Holds a state for the allocations that escape analysis moves here. An input is an object that is about to be
    /// constructed, and was allocated before a call.
    Checkpoint,

    /// The place's inputs.
    Load(Place, MemoryOrder),
    /// The place's inputs, then the value.
    Store(Place, MemoryOrder),
    /// The inputs of a raw place, then those of the access.
    Atomic(Access, BasicType),
    Fence(Fence),
    /// A reference that the thread holds at this offset.
    ThreadReference(u32),
    /// Clears the pending exception.
    ClearException,
    /// Uses its inputs, and does nothing.
    KeepAlive,

    /// Deoptimises if there is no memory short of a collection.
    New(ClassRef, Reason),
    /// The array class, a non-negative length, and perhaps such an array to copy. Deoptimises as `New` does.
    NewArray(BasicType, Reason),
    /// `Integer.valueOf` or `Long.valueOf`, by the box's field: the value, the array of cached boxes, and its length.
    /// Deoptimises as `New` does.
    Box(FieldRef, Reason),
    /// An index into the graph's kernels, which says what the inputs are.
    VectorLoop(u32),
    /// The result of this reduction of the vector loop just before.
    Reduced(u8),
    /// A non-null object.
    Lock,
    /// A non-null object. With a state, it deoptimises if the thread is not the owner.
    Unlock(Reason),
    Poll,
    /// Starts a method: polls, and throws `StackOverflowError` past the method's own handlers.
    StackCheck,

    /// The method, then its arguments. If `catches`, an exception comes back here, pending.
    Call {
        catches: bool,
    },
    /// The helper's arguments.
    Runtime {
        helper: Helper,
        catches: bool,
    },
    /// The intrinsic's arguments. The result of a partial leaf is its raw long.
    Leaf(Intrinsic),

    Goto,
    /// Two values to test. The first successor is taken if the test holds.
    Branch(Test),
    /// The key; indexes the graph's switches.
    Switch(u32),
    /// The result, if any.
    Return,
    /// Deoptimises.
    Exit(Reason),
    /// Follows a call that does not return.
    Unreachable,
}

impl Op {
    pub fn is_constant(self) -> bool {
        matches!(self, Op::Constant(_) | Op::Object(_))
    }

    /// Whether the result depends on the inputs alone, and computing it changes nothing.
    pub fn is_pure(self) -> bool {
        use Op::*;
        match self {
            Binary(_) | Negate | Convert(_) | Compare(_) | Math(_) | Select(_) => true,
            ClassOf | ArrayLength | Metadata(..) | IsSubtype | SelectMethod(_) => true,
            Leaf(intrinsic) => intrinsic.leaf().is_some_and(|leaf| leaf.is_pure),
            _ => false,
        }
    }

    /// Whether the node can go if nothing uses its result.
    pub fn is_removable(self) -> bool {
        use Op::*;
        self.is_pure()
            || matches!(self, Parameter(_) | OsrSlot(_) | Phi | Refine { .. } | ThreadReference(_) | New(..) | Box(..))
            || matches!(self, Load(_, MemoryOrder::Plain) | Reduced(_))
    }

    /// Whether any place may hold something else afterwards, or be seen to.
    pub fn clobbers_memory(self) -> bool {
        use Op::*;
        match self {
            Load(_, order) | Store(Place::Field(_) | Place::Element(_), order) => order != MemoryOrder::Plain,
            Fence(fence) => fence != self::Fence::Publish,
            Leaf(intrinsic) => intrinsic.leaf().is_some_and(|leaf| leaf.writes_memory),
            Store(..) | VectorLoop(_) | Atomic(..) | Lock | Call { .. } | Runtime { .. } => true,
            _ => false,
        }
    }

    pub fn divides(self) -> bool {
        use MathOp::*;
        matches!(self, Op::Binary(BinaryOp::Div | BinaryOp::Rem) | Op::Math(UnsignedDivide | UnsignedRemainder))
    }

    pub fn allocates(self) -> bool {
        matches!(self, Op::New(..) | Op::NewArray(..) | Op::Box(..))
    }

    /// Whether the node takes far longer than arithmetic or a load.
    pub fn is_slow(self) -> bool {
        self.is_call() || self.allocates() || matches!(self, Op::Leaf(_) | Op::Lock | Op::Atomic(..))
    }

    /// Whether the node only tells the passes something, and makes no code.
    pub fn is_note(self) -> bool {
        matches!(self, Op::Refine { .. } | Op::LoopEntry | Op::Checkpoint)
    }

    /// Whether the node is a call in its block's own path, across which no value stays in a register.
    pub fn is_call(self) -> bool {
        matches!(self, Op::Call { .. } | Op::Runtime { .. })
    }
}
