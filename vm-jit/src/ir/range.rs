//! Bounds on ints and longs that follow from how they are computed.

use super::{Graph, MathOp, Op, Relation, Test, Value};
use vm_classfile::{BasicType, BinaryOp, Kind};

const MAX_DEPTH: u32 = 6;

/// The least and the greatest value.
pub type Bounds = (i64, i64);

fn bounds_of_type(basic_type: BasicType) -> Bounds {
    match basic_type {
        // `baload` serves both, and `Unsafe` can put any byte in a boolean.
        BasicType::Boolean | BasicType::Byte => (i8::MIN.into(), i8::MAX.into()),
        BasicType::Char => (0, u16::MAX.into()),
        BasicType::Short => (i16::MIN.into(), i16::MAX.into()),
        BasicType::Int => (i32::MIN.into(), i32::MAX.into()),
        _ => (i64::MIN, i64::MAX),
    }
}

impl Graph {
    pub fn bounds(&self, value: Value) -> Bounds {
        self.bounds_within(value, MAX_DEPTH)
    }

    /// Records the bounds of an int phi, unless they show that it never gets a value.
    pub fn note_bounds(&mut self, phi: Value, (low, high): Bounds) {
        if self.kind(phi) == Kind::Int && low <= high {
            let to_int = |bound: i64| bound.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
            self.nodes[phi].stamp.bounds = Some((to_int(low), to_int(high)));
        }
    }

    /// The index, as `as_sum` gives it, and the length of a guard that checks an index.
    pub fn as_range_check(&self, guard: Value) -> Option<(Option<Value>, i64, Value)> {
        let node = &self[guard];
        (matches!(node.op, Op::Guard(Test::BELOW, _)) && self.origin(node.copied()?) == self.origin(node.inputs[0]))
            .then(|| self.as_sum(node.inputs[0]))
            .map(|(base, addend)| (base, addend, self.origin(node.inputs[1])))
    }

    /// An integer as a value, or none, plus a constant.
    pub fn as_sum(&self, value: Value) -> (Option<Value>, i64) {
        let node = self.source(value);
        match (self.integer(value), node.op) {
            (Some(constant), _) => (None, constant),
            (_, Op::Binary(BinaryOp::Add)) if let Some(addend) = self.integer(node.inputs[1]) => {
                (Some(self.origin(node.inputs[0])), addend)
            }
            _ => (Some(self.origin(value)), 0),
        }
    }

    /// Whether converting `value` to `basic_type` would change nothing.
    pub fn fits(&self, value: Value, basic_type: BasicType) -> bool {
        let (low, high) = self.bounds(value);
        let (least, greatest) = if basic_type == BasicType::Boolean { (0, 1) } else { bounds_of_type(basic_type) };
        least <= low && high <= greatest
    }

    fn bounds_within(&self, value: Value, depth: u32) -> Bounds {
        let widest = bounds_of_type(if self[value].kind == Some(Kind::Int) { BasicType::Int } else { BasicType::Long });
        if let Some(constant) = self.integer(value) {
            return (constant, constant);
        }
        let found = depth.checked_sub(1).and_then(|depth| self.computed_bounds(value, depth));
        found.filter(|&(low, high)| widest.0 <= low && high <= widest.1).unwrap_or(widest)
    }

    fn computed_bounds(&self, value: Value, depth: u32) -> Option<Bounds> {
        let node = self.source(value);
        let input = |index: usize| self.bounds_within(node.inputs[index], depth);
        let either = |first: Bounds, second: Bounds| (first.0.min(second.0), first.1.max(second.1));
        Some(match node.op {
            Op::Phi => node.stamp.bounds.map(|(low, high)| (low.into(), high.into()))?,
            Op::ArrayLength => (0, i64::from(i32::MAX) - 2),
            Op::IsSubtype => (0, 1),
            Op::Compare(_) => (-1, 1),
            Op::Load(super::Place::Field(field), _) if field.basic_type == BasicType::Boolean => (0, 1),
            Op::Load(place, _) => bounds_of_type(place.basic_type()),
            Op::Convert(BasicType::Boolean) => (0, 1),
            Op::Convert(BasicType::Long | BasicType::Int)
                if matches!(self.kind(node.inputs[0]), Kind::Int | Kind::Long) =>
            {
                input(0)
            }
            Op::Convert(to) => bounds_of_type(to),
            Op::Select(_) => either(input(2), input(3)),

            Op::Math(MathOp::Min) => (input(0).0.min(input(1).0), input(0).1.min(input(1).1)),
            Op::Math(MathOp::Max) => (input(0).0.max(input(1).0), input(0).1.max(input(1).1)),
            Op::Math(MathOp::BitCount | MathOp::LeadingZeros | MathOp::TrailingZeros) => (0, 64),
            Op::Binary(op) => binary_bounds(op, if node.kind? == Kind::Int { 32 } else { 64 }, input(0), input(1))?,
            _ => return None,
        })
    }
}

fn binary_bounds(op: BinaryOp, width: u32, left: Bounds, right: Bounds) -> Option<Bounds> {
    let shift = (right.0 == right.1).then_some(right.0 as u32 % width);
    Some(match op {
        BinaryOp::Add => (left.0.checked_add(right.0)?, left.1.checked_add(right.1)?),
        BinaryOp::Sub => (left.0.checked_sub(right.1)?, left.1.checked_sub(right.0)?),
        BinaryOp::Mul if left.0 >= 0 && right.0 >= 0 => (left.0.checked_mul(right.0)?, left.1.checked_mul(right.1)?),
        BinaryOp::And => (0, [left, right].iter().filter(|bounds| bounds.0 >= 0).map(|bounds| bounds.1).min()?),
        BinaryOp::Or | BinaryOp::Xor if left.0 >= 0 && right.0 >= 0 => {
            (0, i64::MAX >> (left.1.max(right.1).leading_zeros() - 1))
        }
        BinaryOp::Div if right.0 > 0 => (left.0.min(0) / right.0, left.1.max(0) / right.0),
        BinaryOp::Rem if right.0 > 0 => (if left.0 >= 0 { 0 } else { 1 - right.1 }, right.1 - 1),
        BinaryOp::Shr => (left.0 >> shift?, left.1 >> shift?),
        BinaryOp::Ushr if left.0 >= 0 => (left.0 >> shift?, left.1 >> shift?),
        BinaryOp::Ushr if shift? > 0 => (0, (u64::MAX >> (64 - width + shift?)) as i64),
        BinaryOp::Shl if left.0 >= 0 && shift? < 62 => (0, left.1.checked_mul(1 << shift?)?),
        _ => return None,
    })
}

impl Test {
    /// The outcome for all integers within these bounds, if there is only one.
    pub fn decided_by(self, (left_low, left_high): Bounds, (right_low, right_high): Bounds) -> Option<bool> {
        let (Relation::Signed(condition) | Relation::Unsigned(condition)) = self.0 else { return None };
        if matches!(self.0, Relation::Unsigned(_)) && (left_low < 0 || right_low < 0) {
            return None;
        }
        let orderings = [
            (left_low < right_high, std::cmp::Ordering::Less),
            (left_low <= right_high && right_low <= left_high, std::cmp::Ordering::Equal),
            (left_high > right_low, std::cmp::Ordering::Greater),
        ];
        let mut outcomes = orderings
            .into_iter()
            .filter(|&(is_possible, _)| is_possible)
            .map(|(_, ordering)| condition.holds(ordering));
        let first = outcomes.next()?;
        outcomes.all(|outcome| outcome == first).then_some(first)
    }
}
