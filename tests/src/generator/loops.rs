//! Loops: over arrays, at the edges of `int` and `long`, with narrow counters, and with counters that wrap.

use super::scope::Generator;
use super::types::NUMERIC;
use super::types::Type::{self, *};

/// The most trips that a loop makes; with the largest stride, a counter moves less than a `byte`'s range.
const MAX_TRIPS: u32 = 12;

/// A loop's counter, and its `for` header without the keyword.
struct Header {
    counter: Type,
    /// Whether the counter is a valid array index.
    is_index: bool,
    clauses: String,
}

impl Generator {
    pub fn any_loop(&mut self) {
        if self.scope.trips_left < 2 {
            return self.array_loop();
        }
        let trips = self.rng.u32(2..=self.scope.trips_left.min(MAX_TRIPS));
        let (label, name) = (self.fresh_name("loop"), self.fresh_name("i"));
        let body = |this: &mut Generator, counter, is_index| {
            this.scope.trips_left /= trips;
            this.scope.labels.push(label.clone());
            this.scope.declare(&name, counter, false);
            if is_index {
                this.scope.indices.push(name.clone());
            }
            this.statements(4);
        };
        if self.one_in(6) {
            self.line(format!("int {name} = {};", trips - 1));
            self.block(format!("{label}: do"), |this| body(this, Int, true));
            self.line(format!("while (--{name} >= 0);"));
        } else {
            let Header { counter, is_index, clauses } = self.header(&name, trips);
            self.block(format!("{label}: for ({} {clauses})", counter.keyword()), |this| body(this, counter, is_index));
        }
    }

    fn header(&mut self, i: &str, trips: u32) -> Header {
        let stride = self.pick(&[1, 1, 2, 3, 7]);
        let span = trips * stride;
        let wide = self.pick(&[Int, Int, Long]);
        let (min, max) = (format!("{}.MIN_VALUE", wide.box_class()), format!("{}.MAX_VALUE", wide.box_class()));
        let (counter, is_index, clauses) = match self.rng.u32(..15) {
            0 => (Int, true, format!("{i} = 0; {i} < {trips}; {i}++")),
            1 => (Int, true, format!("{i} = {trips} * 2; {i} > 0; {i} -= 2")),
            2 | 3 => (Int, true, format!("{i} = a & 1, {i}n = {} % {trips}; {i} <= {i}n; {i}++", self.leaf(Int))),
            12 => (Int, true, format!("{i} = {trips}; {i} >= (a & 1); {i}--")),
            13 => (wide, false, format!("{i} = {max} - (a & 3) - {trips}; {i} <= {max} - 1; {i}++")),
            14 => (Int, true, format!("{i} = a & 3, {i}n = {trips} + 3; {i} != {i}n; {i}++")),
            // The last step lands exactly on the type's limit.
            4 => (wide, false, format!("{i} = {max} - {span}; {i} < {max}; {i} += {stride}")),
            5 => (wide, false, format!("{i} = {min} + {span}; {i} > {min}; {i} -= {stride}")),
            // These end only because the counter wraps.
            6 => (wide, false, format!("{i} = {max} - {span}; {i} > 0; {i} += {stride}")),
            7 => (wide, false, format!("{i} = {min} + {span}; {i} < 0; {i} -= {stride}")),
            8 => (Byte, false, format!("{i} = (byte) (127 - {span}); {i} > 0; {i} += {stride}")),
            9 => (Char, false, format!("{i} = {span}; {i} < 1000; {i} -= {stride}")),
            // The limit may have wrapped, which makes the first loop empty and the second cross the edge.
            10 => (Int, false, format!("{i} = a, {i}n = {i} + {trips}; {i} < {i}n; {i}++")),
            _ => (Int, false, format!("{i} = a, {i}n = {i} + {span}; {i} != {i}n; {i} += {stride}")),
        };
        Header { counter, is_index, clauses }
    }

    /// A map or a reduction over arrays that may overlap, of the kind that compilers unroll and vectorise.
    pub fn array_loop(&mut self) {
        let (ty, i) = (self.pick(NUMERIC), self.fresh_name("i"));
        let [target, left, right] = [(); 3].map(|()| self.array(ty));
        let shift = self.pick(&["", "", " - 1", " + 1", " - 2"]);
        let operator =
            if ty.is_floating() { self.pick(&["+", "-", "*"]) } else { self.pick(&["+", "-", "*", "^", "&"]) };
        let invariant = self.pick(&["a", "divisor", "3", "phase"]);
        let element = format!("{left}[{i}{shift}] {operator} ({right}[{i}] + {invariant})");
        // In phase 3 the loop runs off the end, after stores that must stay visible.
        let end = match self.scope.trips_left {
            0..8 => "(phase == 3 ? LENGTH + 1 : 4)",
            _ => self.pick(&["LENGTH - 1", "data.length - 1", "(a & 15) + 16", "(phase == 3 ? LENGTH + 1 : 19)"]),
        };
        let header = format!("for (int {i} = 2; {i} < {end}; {i}++)");
        if self.one_in(2) {
            self.line(format!("{header} {target}[{i}] = ({}) ({element});", ty.keyword()));
        } else {
            let sum = self.fresh_name("v");
            self.line(format!("{} {sum} = 0;", ty.keyword()));
            self.line(format!("{header} {sum} += {element};"));
            self.scope.declare(&sum, ty, true);
        }
    }
}
