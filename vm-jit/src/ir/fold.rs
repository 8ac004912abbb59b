//! Simplifies one node from its inputs alone. The graph builder and the passes both use it.

use super::{Graph, MathOp, Node, Op, Relation, Test, Value};
use vm_classfile::{BasicType, BinaryOp, Condition, Kind};
use vm_core::arithmetic;
use vm_core::intrinsics::{Intrinsic, LEAF_ARGUMENTS};

impl Graph {
    /// A value that `node` always equals. Otherwise the node may have been put in a more regular form.
    pub fn fold(&mut self, node: &mut Node) -> Option<Value> {
        let first = node.inputs.first().copied();
        match node.op {
            Op::Binary(op) => self.fold_binary(node, op),
            Op::Negate => self.bits(first?).map(|bits| {
                self.constant(self.kind(node.inputs[0]), arithmetic::negate(self.kind(node.inputs[0]), bits))
            }),
            // A double has over twice the digits of a float, so rounding the root twice does no harm.
            Op::Convert(BasicType::Float) if let Some(float) = self.float_under_root(first?) => {
                *node = Node::new(Op::Math(MathOp::Sqrt), Kind::Float, &[float]);
                None
            }
            Op::Convert(to) => self.fold_conversion(first?, to),
            Op::Compare(unordered) => {
                let ordering = arithmetic::compare(self.kind(first?), self.bits(first?)?, self.bits(node.inputs[1])?);
                Some(self.int(ordering.map_or(unordered, |ordering| ordering as i32)))
            }
            Op::Math(op) => self.fold_math(node, op),
            Op::Select(_) if node.inputs[2] == node.inputs[3] => Some(node.inputs[2]),
            Op::Select(_) => self.fold_test(node).map(|holds| node.inputs[if holds { 2 } else { 3 }]).or_else(|| {
                *node = Node::new(Op::Math(self.as_extreme(node.op, &node.inputs)?), node.kind, &node.inputs[2..]);
                None
            }),
            Op::Refine { .. } => first.filter(|&input| {
                self[input].stamp.and(node.stamp) == self[input].stamp && node.kind == Some(Kind::Reference)
            }),
            // The leaf does the same.
            Op::Leaf(Intrinsic::Pow) if self.bits(node.inputs[1]) == Some(2f64.to_bits()) => {
                *node = Node::new(Op::Binary(BinaryOp::Mul), Kind::Double, &[first?, first?]);
                self.fold(node)
            }
            Op::Leaf(intrinsic) if node.op.is_pure() => {
                let mut arguments = [0; LEAF_ARGUMENTS];
                for (argument, &input) in arguments.iter_mut().zip(&node.inputs) {
                    *argument = self.bits(input)?;
                }
                Some(self.constant(node.kind?, intrinsic.leaf()?.call(arguments)?))
            }
            _ => self.fold_load(node),
        }
    }

    fn fold_binary(&mut self, node: &mut Node, op: BinaryOp) -> Option<Value> {
        use BinaryOp::*;
        let kind = node.kind?;
        if let (Some(left), Some(right)) = (self.bits(node.inputs[0]), self.bits(node.inputs[1])) {
            return Some(self.constant(kind, arithmetic::binary(kind, op, left, right)?));
        }
        if !matches!(kind, Kind::Int | Kind::Long) {
            return self.divide_by_multiplying(node, op);
        }
        let rank = |value: Value| (self.bits(value).is_some(), self.origin(value));
        if matches!(op, Add | Mul | And | Or | Xor) && rank(node.inputs[0]) > rank(node.inputs[1]) {
            node.inputs.swap(0, 1);
        }
        let (left, right) = (node.inputs[0], node.inputs[1]);
        if let Some(inputs) = self.as_rotation(op, left, right).or_else(|| self.as_rotation(op, right, left)) {
            *node = Node::new(Op::Math(MathOp::RotateLeft), kind, &inputs);
            return None;
        }
        let Some(constant) = self.integer(right) else {
            return match op {
                And | Or if self.origin(left) == self.origin(right) => Some(left),
                Sub | Xor if self.origin(left) == self.origin(right) => Some(self.constant(kind, 0)),
                _ => None,
            };
        };
        let mut rewrite = |graph: &mut Graph, op: BinaryOp, left: Value, constant: i64| {
            let right = graph.constant(if op.is_shift() { Kind::Int } else { kind }, constant as u64);
            *node = Node::new(Op::Binary(op), kind, &[left, right]);
            graph.fold(node)
        };
        let is_power_of_two = constant > 0 && constant.count_ones() == 1;
        let inner = self.source(left);
        let inner_addend = (inner.op == Op::Binary(Add)).then(|| self.integer(inner.inputs[1])).flatten();
        match (op, constant) {
            (Add | Sub | Or | Xor | Shl | Shr | Ushr, 0) | (Mul | Div, 1) | (And, -1) => Some(left),
            (Mul | And, 0) | (Rem, 1 | -1) => Some(self.constant(kind, 0)),
            (Sub, _) => rewrite(self, Add, left, constant.wrapping_neg()),
            (Div, -1) => rewrite(self, Mul, left, -1),
            (Add, _) if inner_addend.is_some() => {
                rewrite(self, Add, inner.inputs[0], constant.wrapping_add(inner_addend?))
            }
            (Mul, _) if is_power_of_two => rewrite(self, Shl, left, constant.trailing_zeros().into()),
            (Div, _) if is_power_of_two && self.bounds(left).0 >= 0 => {
                rewrite(self, Shr, left, constant.trailing_zeros().into())
            }
            (Rem, _) if is_power_of_two && self.bounds(left).0 >= 0 => rewrite(self, And, left, constant - 1),
            (And, _)
                if constant & constant.wrapping_add(1) == 0
                    && matches!(self.bounds(left), (0.., high) if high <= constant) =>
            {
                Some(left)
            }
            (Shr | Ushr, _) if let (low @ 0.., high) = self.bounds(left) => {
                let [least, greatest] = [low, high].map(|bound| bound >> constant.rem_euclid(32 * kind.slots() as i64));
                (least == greatest).then(|| self.constant(kind, least as u64))
            }
            _ => None,
        }
    }

    /// `Min` or `Max`, if a select with these inputs picks the lesser or the greater of two integers.
    pub fn as_extreme(&self, select: Op, inputs: &[Value]) -> Option<MathOp> {
        let Op::Select(Test(Relation::Signed(condition))) = select else { return None };
        let [left, right, if_true, if_false] = [0, 1, 2, 3].map(|position| self.origin(inputs[position]));
        let condition = match (if_true, if_false) {
            results if results == (left, right) => condition,
            results if results == (right, left) => condition.negated(),
            _ => return None,
        };
        match condition {
            Condition::Lt | Condition::Le => Some(MathOp::Min),
            Condition::Gt | Condition::Ge => Some(MathOp::Max),
            Condition::Eq | Condition::Ne => None,
        }
    }

    /// The value and the distance of a rotation that is written as two shifts.
    fn as_rotation(&self, op: BinaryOp, high: Value, low: Value) -> Option<[Value; 2]> {
        use BinaryOp::*;
        let (high, low) = (self.source(high), self.source(low));
        (high.op == Op::Binary(Shl) && low.op == Op::Binary(Ushr) && high.inputs[0] == low.inputs[0]).then_some(())?;
        let (up, down, width) = (high.inputs[1], low.inputs[1], 32 * high.kind?.slots() as i64);
        let is_opposite =
            |distance: Value, other: Value| match (self.source(distance).op, &self.source(distance).inputs) {
                (Op::Negate, inputs) => inputs[0] == other,
                (Op::Binary(Sub), inputs) => {
                    inputs[1] == other && self.integer(inputs[0]).is_some_and(|it| it % width == 0)
                }
                _ => false,
            };
        let is_rotation = match (self.integer(up), self.integer(down)) {
            (Some(up), Some(down)) => matches!(op, Or | Xor | Add) && (up + down) % width == 0 && up % width != 0,
            _ => op == Or && (is_opposite(up, down) || is_opposite(down, up)),
        };
        is_rotation.then_some([high.inputs[0], up])
    }

    /// Dividing by a power of two is multiplying by its exact reciprocal.
    fn divide_by_multiplying(&mut self, node: &mut Node, op: BinaryOp) -> Option<Value> {
        let divisor = f64::from_bits(
            self.bits(node.inputs[1]).filter(|_| op == BinaryOp::Div && node.kind == Some(Kind::Double))?,
        );
        if divisor.is_normal() && divisor.recip().is_normal() && divisor.to_bits() << 12 == 0 {
            node.op = Op::Binary(BinaryOp::Mul);
            node.inputs[1] = self.constant(Kind::Double, divisor.recip().to_bits());
        }
        None
    }

    fn float_under_root(&self, root: Value) -> Option<Value> {
        let operand =
            |value: Value, op: Op| Some(self.source(value)).filter(|node| node.op == op).map(|node| node.inputs[0]);
        let float = operand(operand(root, Op::Math(MathOp::Sqrt))?, Op::Convert(BasicType::Double))?;
        Some(float).filter(|&float| self.kind(float) == Kind::Float)
    }

    fn fold_conversion(&mut self, input: Value, to: BasicType) -> Option<Value> {
        let (from, source) = (self.kind(input), self.source(input));
        match self.bits(input) {
            Some(bits) => Some(self.constant(to.kind()?, arithmetic::convert(from, to, bits))),
            None if from == Kind::Long && to == BasicType::Long => Some(input),
            None if from == Kind::Int && to.kind() == Some(Kind::Int) && self.fits(input, to) => Some(input),
            None if to == BasicType::Int && source.op == Op::Convert(BasicType::Long) => {
                Some(source.inputs[0]).filter(|&narrow| self.kind(narrow) == Kind::Int)
            }
            None => None,
        }
    }

    fn fold_math(&mut self, node: &Node, op: MathOp) -> Option<Value> {
        let (kind, first) = (node.kind?, node.inputs[0]);
        let is_integer = matches!(kind, Kind::Int | Kind::Long);
        let result = match op {
            MathOp::Reinterpret if self.source(first).op == node.op => return Some(self.source(first).inputs[0]),
            MathOp::Reinterpret => self.bits(first)?,
            MathOp::Abs if is_integer && self.bounds(first).0 >= 0 => return Some(first),
            MathOp::Min | MathOp::Max if is_integer => {
                let first_is_less = self.decide(Test::signed(Condition::Le), first, node.inputs[1])?;
                return Some(node.inputs[usize::from(first_is_less != (op == MathOp::Min))]);
            }
            MathOp::Sqrt if kind == Kind::Double => f64::from_bits(self.bits(first)?).sqrt().to_bits(),
            MathOp::LeadingZeros if self.kind(first) == Kind::Int => (self.bits(first)? as u32).leading_zeros().into(),
            MathOp::TrailingZeros if self.kind(first) == Kind::Int => {
                (self.bits(first)? as u32).trailing_zeros().into()
            }
            _ => return None,
        };
        Some(self.constant(kind, result))
    }

    /// The outcome of the test of a guard, branch or select, if it is certain. It may simplify the test.
    pub fn fold_test(&self, node: &mut Node) -> Option<bool> {
        let (Op::Guard(test, _) | Op::Branch(test) | Op::Select(test)) = &mut node.op else { return None };
        (*test, node.inputs[0], node.inputs[1]) = self.simplest_test(*test, node.inputs[0], node.inputs[1]);
        self.decide(*test, node.inputs[0], node.inputs[1])
    }

    /// Puts a constant on the right, and looks through three-way comparisons, booleans made by a select, and mirrors.
    pub fn simplest_test(&self, test: Test, left: Value, right: Value) -> (Test, Value, Value) {
        if self.source(left).op.is_constant() && !self.source(right).op.is_constant() && test != Test::BELOW {
            return self.simplest_test(test.swapped(), right, left);
        }
        let source = self.source(left);
        match (source.op, test.0, self.integer(right)) {
            (Op::Compare(unordered), Relation::Signed(condition), Some(0)) => {
                let test = Test::of(self.kind(source.inputs[0]), condition, condition.holds(unordered.cmp(&0)));
                self.simplest_test(test, source.inputs[0], source.inputs[1])
            }
            (Op::Select(inner), _, Some(_)) => {
                match (self.decide(test, source.inputs[2], right), self.decide(test, source.inputs[3], right)) {
                    (Some(true), Some(false)) => (inner, source.inputs[0], source.inputs[1]),
                    (Some(false), Some(true)) => (inner.negated(), source.inputs[0], source.inputs[1]),
                    _ => (test, left, right),
                }
            }
            _ => (test, left, right),
        }
    }

    /// The outcome of a test, if it is certain.
    pub fn decide(&self, test: Test, left: Value, right: Value) -> Option<bool> {
        let kind = self.kind(left);
        let condition = match test.0 {
            Relation::Float(condition, if_unordered) => {
                return Some(arithmetic::holds(kind, condition, if_unordered, self.bits(left)?, self.bits(right)?));
            }
            Relation::Signed(condition) | Relation::Unsigned(condition) => condition,
        };
        if self.origin(left) == self.origin(right) {
            return Some(condition.holds(std::cmp::Ordering::Equal));
        }
        if kind == Kind::Reference {
            return self.are_distinct(left, right).then_some(condition == Condition::Ne);
        }
        test.decided_by(self.bounds(left), self.bounds(right))
    }

    /// Whether two references with different origins cannot be equal.
    pub fn are_distinct(&self, left: Value, right: Value) -> bool {
        let is_identity = |value: Value| {
            matches!(self.source(value).op, Op::Constant(_) | Op::Object(_) | Op::New(..) | Op::NewArray(..))
        };
        let is_null_and_not = |null: Value, other: Value| self.bits(null) == Some(0) && self[other].stamp.is_non_null;
        (is_identity(left) && is_identity(right)) || is_null_and_not(left, right) || is_null_and_not(right, left)
    }
}
