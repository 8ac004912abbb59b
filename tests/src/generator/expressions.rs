//! Expressions. Each has exactly the type asked for, and is safe as an operand without further parentheses.

use super::scope::Generator;
use super::types::Type::{self, *};
use super::types::{ANY, NUMERIC};

/// The arguments that follow a helper's three numbers.
const PASSED_ON: &str = "divisor, node, shape, any, data";

/// Library calls as (result, pattern, type of each `#`).
const LIBRARY_CALLS: &[(Type, &str, Type)] = &[
    (Int, "Math.abs(#)", Int),
    (Int, "Math.floorMod(#, # | 1)", Int),
    (Int, "Math.floorDiv(#, # | 1)", Int),
    (Int, "Math.addExact(# >> 1, (# >> 2) + 0x20000000)", Int),
    (Int, "Math.round(#)", Float),
    (Int, "Integer.bitCount(#)", Int),
    (Int, "Integer.numberOfLeadingZeros(#)", Int),
    (Int, "Integer.numberOfTrailingZeros(#)", Int),
    (Int, "Integer.reverseBytes(#)", Int),
    (Int, "Integer.rotateLeft(#, #)", Int),
    (Int, "((si << 7 ^ si >>> 25) + (si << # | si >>> 3))", Int),
    (Int, "((si << sb | si >>> -sb) + #)", Int),
    (Int, "Integer.compareUnsigned(#, #)", Int),
    (Int, "Integer.divideUnsigned(#, # | 1)", Int),
    (Int, "Long.bitCount(#)", Long),
    (Int, "Long.numberOfLeadingZeros(#)", Long),
    (Int, "Long.compare(#, #)", Long),
    (Int, "Double.compare(#, #)", Double),
    (Int, "Float.floatToIntBits(#)", Float),
    (Long, "Math.abs(#)", Long),
    (Long, "Long.remainderUnsigned(#, # | 1)", Long),
    (Long, "Math.multiplyHigh(#, #)", Long),
    (Long, "Math.round(#)", Double),
    (Long, "Long.reverse(#)", Long),
    (Long, "Long.rotateRight(#, (int) #)", Long),
    (Long, "Integer.toUnsignedLong(#)", Int),
    (Long, "Double.doubleToLongBits(#)", Double),
    (Float, "Math.abs(#)", Float),
    (Float, "Math.signum(#)", Float),
    (Float, "Float.intBitsToFloat(#)", Int),
    (Double, "Math.abs(#)", Double),
    (Double, "Math.sqrt(#)", Double),
    (Double, "Math.floor(#)", Double),
    (Double, "Math.ceil(#)", Double),
    (Double, "Math.rint(#)", Double),
    (Short, "Short.reverseBytes(#)", Short),
    (Char, "Character.reverseBytes(#)", Char),
    (Char, "\"latin-1 \\u00e9\\u00ff text!\".charAt(# & 15)", Int),
    (Char, "\"utf-16 \\u20ac\\ud800 string\".charAt(# & 15)", Int),
    (Byte, "((byte) (# >>> 24))", Int),
    (Boolean, "Double.isNaN(#)", Double),
    (Boolean, "Float.isInfinite(#)", Float),
];

impl Generator {
    /// An expression of a usual size.
    pub fn value(&mut self, ty: Type) -> String {
        let depth = self.rng.u32(1..=2);
        self.expression(ty, depth)
    }

    pub fn expression(&mut self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        match self.rng.u32(..20) {
            0 => format!("({} ? {} : {})", self.condition(depth), self.expression(ty, depth), self.leaf(ty)),
            1 => self.side_effect(ty, depth),
            2 | 3 => self.library_call(ty, depth),
            4 => format!("{}.valueOf({}).{}Value()", ty.box_class(), self.expression(ty, depth), ty.keyword()),
            _ if ty == Boolean => self.condition(depth),
            5..=7 => {
                let from = self.pick(NUMERIC);
                format!("(({}) {})", ty.keyword(), self.expression(from, depth))
            }
            8 | 9 if self.scope.has_parameters => format!("(({}) {})", ty.keyword(), self.call(depth)),
            _ if matches!(ty, Byte | Short | Char) => format!("(({}) {})", ty.keyword(), self.arithmetic(Int, depth)),
            _ => self.arithmetic(ty, depth),
        }
    }

    pub fn condition(&mut self, depth: u32) -> String {
        match self.rng.u32(..10) {
            0 | 1 if depth > 0 => {
                let operator = self.pick(&["&&", "||", "^", "&", "=="]);
                format!("({} {operator} {})", self.condition(depth - 1), self.condition(depth - 1))
            }
            2 => format!("(!{})", self.condition(depth)),
            3 if self.scope.has_parameters => match self.rng.u32(..4) {
                0 => format!("({} == {})", self.node(), self.node()),
                1 => format!("({}.next != null)", self.node()),
                _ => format!(
                    "({} instanceof {})",
                    self.pick(&["any", "shape"]),
                    self.pick(&["Square", "Shape", "Record"])
                ),
            },
            4 => format!("(({} & {}) == 0)", self.expression(Int, depth), self.pick(&[1, 3, 8, 63])),
            _ => {
                let (ty, operator) = (self.pick(NUMERIC), self.pick(&["<", "<=", ">", ">=", "==", "!="]));
                format!("({} {operator} {})", self.expression(ty, depth), self.leaf(ty))
            }
        }
    }

    /// A condition that never holds while the method warms up.
    pub fn cold_condition(&mut self) -> String {
        match self.rng.u32(..4) {
            0 => "(phase == 4 && (h & 63) == 0)".into(),
            1 => format!("(phase == {})", self.rng.u32(1..=3)),
            _ => format!("(phase == {} && {})", self.rng.u32(1..=3), self.condition(0)),
        }
    }

    fn arithmetic(&mut self, ty: Type, depth: u32) -> String {
        let left = self.expression(ty, depth);
        match self.rng.u32(..12) {
            0 => format!("({}{left})", if ty.is_floating() { "-" } else { self.pick(&["-", "~"]) }),
            1 => format!("Math.{}({left}, {})", self.pick(&["min", "max"]), self.expression(ty, depth)),
            _ => {
                let (operator, right) = self.operator_and_operand(ty, depth);
                format!("({left} {operator} {right})")
            }
        }
    }

    /// A binary operator on `ty` and its right operand, which is never a zero divisor while the method warms up.
    pub fn operator_and_operand(&mut self, ty: Type, depth: u32) -> (&'static str, String) {
        let operator = match ty {
            Boolean => self.pick(&["&", "|", "^"]),
            Float | Double => self.pick(&["+", "+", "-", "-", "*", "*", "/", "/", "%"]),
            _ => self.pick(&["+", "+", "-", "-", "*", "/", "%", "&", "|", "^", "^", "<<", ">>", ">>>"]),
        };
        let operand = match operator {
            "<<" | ">>" | ">>>" => self.expression(Int, depth),
            "/" | "%" if !ty.is_floating() => match self.rng.u32(..3) {
                0 if self.scope.has_parameters => "divisor".into(),
                1 => self.pick(&["2", "3", "7", "10", "16", "(-1)", "(-4)", "(-5)", "1000003", "0x80000000"]).into(),
                _ => format!("({} | 1)", self.expression(ty, depth)),
            },
            _ => self.expression(ty, depth),
        };
        (operator, operand)
    }

    fn library_call(&mut self, ty: Type, depth: u32) -> String {
        let calls: Vec<_> = LIBRARY_CALLS.iter().filter(|call| call.0 == ty).collect();
        let &(_, pattern, argument) = self.pick(&calls);
        let mut parts = pattern.split('#');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| text + &self.expression(argument, depth) + part)
    }

    /// An assignment used as an operand, which needs the `dup` instructions and catches operands that are read late.
    fn side_effect(&mut self, ty: Type, depth: u32) -> String {
        let place = self.place(ty);
        match self.rng.u32(..4) {
            0 if ty != Boolean => format!("({place}++)"),
            1 if ty != Boolean => format!("(--{place})"),
            2 => format!("({place} = {})", self.expression(ty, depth)),
            _ => {
                let (operator, operand) = self.operator_and_operand(ty, depth);
                format!("({place} {operator}= {operand})")
            }
        }
    }

    /// A call or a load through a parameter, giving an `int` or a `long`.
    fn call(&mut self, depth: u32) -> String {
        let argument = self.expression(Int, depth);
        match (self.rng.u32(..9), self.pick_visible(|scope| scope.helpers.clone()), self.scope.hierarchy) {
            (0..=2, Some(helper), _) if self.scope.labels.len() < 2 => {
                format!("{helper}(phase, {argument}, {}, {}, {PASSED_ON})", self.leaf(Long), self.leaf(Double))
            }
            (0..=4, _, Some(test)) => format!("operation{test}.apply({argument})"),
            (5, ..) => format!("shape.twice({argument})"),
            (6, ..) => format!("{}.bump({argument})", self.node()),
            (7, ..) => format!("(data.length + {argument})"),
            _ => format!("shape.area({argument})"),
        }
    }

    pub fn leaf(&mut self, ty: Type) -> String {
        match (self.rng.u32(..8), self.variable(ty, false)) {
            (0 | 1, _) => ty.literal(&mut self.rng),
            (2..=5, Some(name)) => name,
            _ => self.place(ty),
        }
    }

    fn variable(&mut self, ty: Type, to_assign: bool) -> Option<String> {
        self.pick_visible(|scope| {
            let usable = scope.variables.iter().filter(|v| v.ty == ty && (v.assignable || !to_assign));
            usable.map(|variable| variable.name.clone()).collect()
        })
    }

    /// Something assignable: a local, a static, a field or an array element.
    pub fn place(&mut self, ty: Type) -> String {
        match (self.rng.u32(..8), self.variable(ty, true)) {
            (0..=2, Some(name)) => name,
            (0..=4, _) => format!("{}.{}", self.node(), ty.letter()),
            (5, _) => format!("s{}", ty.letter()),
            _ => format!("{}[{}]", self.array(ty), self.index()),
        }
    }

    pub fn array(&mut self, ty: Type) -> String {
        let local = self.pick_visible(|scope| scope.arrays.iter().filter(|a| a.1 == ty).map(|a| a.0.clone()).collect());
        local.filter(|_| !self.one_in(3)).unwrap_or_else(|| format!("a{}", ty.letter()))
    }

    /// An index below the template's `LENGTH`.
    pub fn index(&mut self) -> String {
        match (self.rng.u32(..6), self.pick_visible(|scope| scope.indices.clone())) {
            (0..=2, Some(counter)) => counter,
            (3, Some(counter)) => format!("LENGTH - 1 - {counter}"),
            (0 | 1, None) => self.pick(&["0", "1", "2", "31"]).into(),
            _ => format!("{} & 31", self.variable(Int, false).unwrap_or("si".into())),
        }
    }

    /// A `Node` that is not null while the method warms up.
    pub fn node(&mut self) -> String {
        match (self.rng.u32(..10), self.pick_visible(|scope| scope.nodes.clone())) {
            (0, _) => format!("nodes[{}]", self.index()),
            (1, _) if self.scope.has_parameters => "((Node) any)".into(),
            (3.., Some(name)) => name,
            _ => "escaped".into(),
        }
    }

    pub fn any_type(&mut self) -> Type {
        self.pick(ANY)
    }
}
