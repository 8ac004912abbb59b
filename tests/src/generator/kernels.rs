//! Long loops over the template's wide arrays, of the kinds that get promoted, vectorised and unrolled.

use super::scope::Generator;
use super::types::NUMERIC;
use super::types::Type::{self, *};

impl Generator {
    pub fn kernel(&mut self) {
        if self.scope.trips_left < 8 {
            return self.array_loop();
        }
        let (main, i) = (self.pick(NUMERIC), self.fresh_name("i"));
        // `other` is another array at first, and later the same.
        let other = self.fresh_name("r");
        self.line(format!("{}[] {other} = phase == 2 ? w{1} : v{1};", main.keyword(), main.letter()));
        let mut kernel = Kernel { main, other, i: i.clone(), generator: self };
        let (statements, results): (Vec<_>, Vec<_>) =
            (0..kernel.generator.rng.u32(1..=2)).map(|_| kernel.statement()).unzip();
        let guard = self.pick(&["", "", "", "if ((a & 1) == 0) ", "if (node.z ^ divisor > 4) "]);
        let low = self.pick(&["40", "40 + (a & 7)"]);
        let high =
            self.pick(&["52", "60 + (a & 15)", "150", "(phase == 3 ? WIDE + 1 : 158)", "(phase == 1 ? a % 99 : 120)"]);
        let clauses = match self.rng.u32(..8) {
            0 => format!("{i} = {high}; {i} >= {low}; {i}--"),
            1 => format!("{i} = {high}; {i} > {low}; {i}--"),
            2 => format!("{i} = {low}; {i} <= {high}; {i}++"),
            3 => format!("{i} = {low}; {i} < {high}; {i} += 3"),
            _ => format!("{i} = {low}; {i} < {high}; {i}++"),
        };
        self.block(format!("for (int {clauses})"), |this| {
            this.line(format!("{guard}{}", statements[0]));
            statements[1..].iter().for_each(|line| this.line(line));
        });
        self.observe(&Vec::from_iter(results.into_iter().flatten()));
    }
}

struct Kernel<'a> {
    generator: &'a mut Generator,
    /// The type of most elements.
    main: Type,
    other: String,
    i: String,
}

impl Kernel<'_> {
    /// A statement for the body, and the variable that it reduces into, which this declares.
    fn statement(&mut self) -> (String, Option<String>) {
        let (value, keyword) = (self.expression(2), self.main.keyword());
        if self.generator.one_in(2) {
            let target = if self.generator.one_in(6) { self.fixed_place() } else { self.element(self.main) };
            return (format!("{target} = ({keyword}) {value};"), None);
        }
        let (sum, ty) = (self.generator.fresh_name("v"), self.generator.pick(&["int", "int", "long"]));
        self.generator.line(format!("{ty} {sum} = a;"));
        let value = format!("({ty}) {value}");
        let statement = match self.generator.rng.u32(..7) {
            0 => format!("{sum} = Math.min({sum}, {value});"),
            1 => format!("if ({value} > {sum}) {sum} = {value};"),
            2 => format!("if ({value} {} a) {sum}++;", self.generator.pick(&["<", ">=", "!="])),
            3 => format!("{sum} = {sum} + {value} + {};", self.i),
            _ => format!("{sum} {}= {value};", self.generator.pick(&["+", "+", "^", "|", "&"])),
        };
        (statement, Some(sum))
    }

    fn element(&mut self, ty: Type) -> String {
        let array = match self.generator.rng.u32(..3) {
            0 if ty == self.main => self.other.clone(),
            1 => format!("v{}", ty.letter()),
            _ => format!("w{}", ty.letter()),
        };
        let offset = self.generator.pick(&["", "", "", " - 1", " + 1", " - 4", " + 9", " - 33", " - divisor"]);
        format!("{array}[{}{offset}]", self.i)
    }

    fn fixed_place(&mut self) -> String {
        let letter = self.main.letter();
        self.generator.pick(&[format!("w{letter}[50]"), format!("{}[50]", self.other), format!("node.{letter}")])
    }

    fn expression(&mut self, depth: u32) -> String {
        let (is_floating, keyword) = (self.main.is_floating(), self.main.keyword());
        let Some(depth) = depth.checked_sub(1) else {
            return match self.generator.rng.u32(..12) {
                0 => self.i.clone(),
                1 => self.fixed_place(),
                2 | 3 => self.generator.pick(&["a", "3", "divisor"]).into(),
                4 => {
                    let ty = self.generator.pick(if is_floating { NUMERIC } else { &[Byte, Short, Char, Int] });
                    format!("(({keyword}) {})", self.element(ty))
                }
                _ => self.element(self.main),
            };
        };
        let right_depth = self.generator.rng.u32(..=depth);
        let (left, right) = (self.expression(depth), self.expression(right_depth));
        match self.generator.rng.u32(..12) {
            0 => format!("Math.{}({left}, {right})", self.generator.pick(&["min", "max"])),
            1 => format!("({}({left}))", self.generator.pick(&["-", "Math.abs"])),
            2 if !is_floating => {
                format!("({left} {} {})", self.generator.pick(&["<<", ">>", ">>>"]), self.generator.pick(&["3", "a"]))
            }
            2 => format!("(({keyword}) Math.sqrt({left}))"),
            3 if is_floating => format!("Math.fma(({keyword}) {left}, {right}, {})", self.element(self.main)),
            4 if is_floating => format!("((int) {left})"),
            3 => format!("({left} > {right} ? {left} : 7)"),
            _ if is_floating => format!("({left} {} {right})", self.generator.pick(&["+", "-", "*", "/"])),
            _ => format!("({left} {} {right})", self.generator.pick(&["+", "+", "-", "*", "^", "&", "|"])),
        }
    }
}
