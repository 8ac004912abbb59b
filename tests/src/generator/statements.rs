//! Statements other than loops. They fold what they compute into `h`, the method's checksum.

use super::scope::Generator;
use super::types::Type::{self, *};

const MAX_NESTING: usize = 6;

type Writer = fn(&mut Generator);

/// Each kind of statement with its weight.
const SIMPLE: &[(u32, Writer)] = &[
    (6, Generator::declaration),
    (10, Generator::assignment),
    (4, Generator::observation),
    (3, Generator::new_node),
    (2, Generator::node_move),
    (2, Generator::escape),
    (1, Generator::new_array),
    (1, Generator::bulk_array_operation),
    (1, Generator::neighbours),
    (1, Generator::lambda),
    (1, Generator::late_class),
    (3, Generator::abrupt_exit),
];
const COMPOUND: &[(u32, Writer)] = &[
    (4, Generator::branch),
    (3, Generator::cold_branch),
    (6, Generator::any_loop),
    (2, Generator::array_loop),
    (3, Generator::kernel),
    (1, Generator::accumulating_loop),
    (2, Generator::switch),
    (3, Generator::try_statement),
    (2, Generator::synchronized),
];

const CAUGHT: &[&str] =
    &["Failure", "ArithmeticException", "NullPointerException", "IndexOutOfBoundsException", "ClassCastException"];

impl Generator {
    /// Writes up to `most` statements, then folds the variables that they declared into the checksum.
    pub fn statements(&mut self, most: u32) {
        let (variables, nodes) = (self.scope.variables.len(), self.scope.nodes.len());
        for _ in 0..self.rng.u32(most.div_ceil(2)..=most) {
            self.statement();
            if self.statements_left == 0 {
                break;
            }
        }
        let mut declared: Vec<_> = self.scope.variables[variables..].iter().map(|v| v.name.clone()).collect();
        declared.extend_from_slice(&self.scope.nodes[nodes..]);
        self.observe(&declared);
    }

    pub fn observe(&mut self, variables: &[String]) {
        for name in variables {
            self.line(format!("h = mix(h, {name});"));
        }
    }

    fn statement(&mut self) {
        self.statements_left = self.statements_left.saturating_sub(1);
        let may_nest = self.statements_left > 0 && self.scope.nesting < MAX_NESTING;
        let kinds = SIMPLE.iter().chain(if may_nest { COMPOUND } else { &[] });
        let writers: Vec<_> = kinds.flat_map(|&(weight, writer)| (0..weight).map(move |_| writer)).collect();
        self.pick(&writers)(self);
    }

    fn nested(&mut self, header: impl AsRef<str>) {
        self.block(header, |this| this.statements(3));
    }

    pub fn declare_local(&mut self, ty: Type) {
        let (name, value) = (self.fresh_name("v"), self.value(ty));
        self.line(format!("{} {name} = {value};", ty.keyword()));
        self.scope.declare(&name, ty, true);
    }

    fn declaration(&mut self) {
        let ty = self.any_type();
        self.declare_local(ty);
    }

    fn assignment(&mut self) {
        let ty = self.any_type();
        let place = self.place(ty);
        let (operator, value) = if self.one_in(2) { ("", self.value(ty)) } else { self.operator_and_operand(ty, 1) };
        self.line(format!("{place} {operator}= {value};"));
    }

    fn observation(&mut self) {
        let ty = self.any_type();
        let value = self.expression(ty, 3);
        self.line(format!("h = mix(h, {value});"));
    }

    fn allocation(&mut self) -> String {
        let next = self.pick(&["null", "(Node) any", "new Node(a, b, null)"]);
        format!("new Node({}, {}, {next})", self.value(Int), self.leaf(Long))
    }

    pub fn new_node(&mut self) {
        let (name, allocation) = (self.fresh_name("n"), self.allocation());
        self.line(format!("Node {name} = {allocation};"));
        self.scope.nodes.push(name);
    }

    /// Makes aliases, and merges of new and old objects.
    fn node_move(&mut self) {
        let target = self.pick_visible(|scope| scope.nodes.clone()).expect("`node` is a parameter");
        let source = if self.one_in(2) { self.allocation() } else { self.node() };
        let condition = if self.one_in(3) { "true".into() } else { self.condition(0) };
        self.line(format!("if ({condition}) {target} = {source};"));
    }

    fn escape(&mut self) {
        let source = self.pick_visible(|scope| scope.nodes.clone()).expect("`node` is a parameter");
        let target = match self.rng.u32(..3) {
            0 => format!("nodes[{}]", self.index()),
            1 => format!("{}.next", self.node()),
            _ => "escaped".into(),
        };
        let condition = if self.one_in(2) { "(h & 7) == 0".into() } else { self.sometimes_cold_condition() };
        self.line(format!("if ({condition} && {source} != null) {target} = {source};"));
    }

    fn new_array(&mut self) {
        let (name, ty) = (self.fresh_name("r"), self.any_type());
        let value = match self.rng.u32(..4) {
            3 => format!("(new {}[2][LENGTH + divisor - divisor])[a & 1]", ty.keyword()),
            0 => format!("{}.clone()", self.array(ty)),
            1 => self.array(ty),
            _ => format!("new {}[LENGTH]", ty.keyword()),
        };
        self.line(format!("{}[] {name} = {value};", ty.keyword()));
        self.scope.arrays.push((name, ty));
    }

    fn bulk_array_operation(&mut self) {
        let ty = self.any_type();
        let (from, to) = (self.array(ty), self.array(ty));
        let [start, other, count] = [(); 3].map(|()| format!("{} & 15", self.leaf(Int)));
        let line = match self.rng.u32(..4) {
            0 => format!("Arrays.fill({to}, {start}, 16 + ({count}), {});", self.leaf(ty)),
            1 => format!("h += Arrays.mismatch({from}, {start}, 20, {to}, {other}, 30);"),
            2 => format!("System.arraycopy({from}, {start}, {to}, {other}, {});", self.rng.u32(..10)),
            _ => format!("System.arraycopy({from}, {start}, {to}, {other}, {count});"),
        };
        self.line(line);
    }

    /// Elements side by side, whose checks can be merged. In phase 3 some lie outside the array.
    fn neighbours(&mut self) {
        let (at, array) = (self.fresh_name("k"), self.array(Int));
        self.line(format!("int {at} = phase == 3 ? a : 2 + (a & 15);"));
        for _ in 0..self.rng.u32(3..=5) {
            let addend = self.rng.i32(-2..=6);
            self.line(format!("h += ++{array}[{at} + {addend}];"));
        }
    }

    /// A loop that replaces an object and a box each turn, and may let them out on the way.
    fn accumulating_loop(&mut self) {
        let [node, boxed, i] = ["n", "k", "i"].map(|prefix| self.fresh_name(prefix));
        let start = if self.one_in(2) { self.allocation() } else { self.node() };
        self.line(format!("Node {node} = {start};"));
        self.line(format!("Long {boxed} = b;"));
        self.scope.nodes.push(node.clone());
        self.block(format!("for (int {i} = a & 1; {i} < 6; {i}++)"), |this| {
            let condition = if this.one_in(2) { "true".into() } else { this.condition(0) };
            this.line(format!("if ({condition}) {node} = new Node({node}.i + {i}, {node}.j ^ {boxed}, null);"));
            this.line(format!("{boxed} += {node}.i;"));
            let also = this.pick::<Writer>(&[Self::escape, Self::node_move, Self::assignment, Self::abrupt_exit]);
            also(this);
        });
        self.line(format!("h += {boxed};"));
    }

    fn lambda(&mut self) {
        let (captured, function, parameter) = (self.fresh_name("k"), self.fresh_name("f"), self.fresh_name("x"));
        let (value, argument, operator) = (self.value(Int), self.leaf(Int), self.pick(&["+", "*", "^", ">>"]));
        self.line(format!("int {captured} = {value};"));
        self.line(format!("IntUnaryOperator {function} = {parameter} -> {parameter} {operator} {captured};"));
        self.line(format!("h += {function}.applyAsInt({argument});"));
    }

    /// Loads a class that overrides a method, while a frame that may have inlined that method is active.
    pub fn late_class(&mut self) {
        let Some(test) = self.scope.hierarchy else { return self.assignment() };
        let (condition, argument) = (self.cold_condition(), self.leaf(Int));
        self.line(format!("if ({condition}) operation{test} = (Operation{test}) Late{test}.create();"));
        self.line(format!("h += operation{test}.apply({argument});"));
    }

    fn abrupt_exit(&mut self) {
        let (condition, exit) = match (self.rng.u32(..4), self.pick_visible(|scope| scope.labels.clone())) {
            (0 | 1, Some(label)) => (self.sometimes_cold_condition(), format!("continue {label};")),
            (2, Some(label)) => (self.sometimes_cold_condition(), format!("break {label};")),
            (0, None) if self.scope.may_return => (self.cold_condition(), "return h;".into()),
            _ => (self.cold_condition(), format!("throw new Failure({});", self.leaf(Int))),
        };
        self.line(format!("if ({condition}) {exit}"));
    }

    fn sometimes_cold_condition(&mut self) -> String {
        if self.one_in(2) { self.cold_condition() } else { self.condition(1) }
    }

    fn branch(&mut self) {
        let condition = self.condition(1);
        self.nested(format!("if ({condition})"));
        if self.one_in(2) {
            self.nested("else");
        }
    }

    fn cold_branch(&mut self) {
        let condition = self.cold_condition();
        self.nested(format!("if ({condition})"));
    }

    fn switch(&mut self) {
        let (first, stride) = (self.pick(&[0, -2, 1000, i32::MIN, i32::MAX - 7]), self.pick(&[1, 1, 977, 1 << 28]));
        let key = self.value(Int);
        // The upper half of the cases is reached only in later phases.
        self.block(format!("switch ((({key} & 3) + phase) * {stride} + ({first}))"), |this| {
            for case in 0..8_i32 {
                if this.one_in(2) {
                    this.block(format!("case {}:", first.wrapping_add(case * stride)), |this| this.statements(1));
                    if !this.one_in(3) {
                        this.line("break;");
                    }
                }
            }
            this.block("default:", |this| this.statements(1));
        });
    }

    fn try_statement(&mut self) {
        self.block("try", |this| {
            this.statements(3);
            if this.one_in(3) {
                let key = this.leaf(Int);
                this.line(format!("if (({key} & 15) == 3) throw new Failure({key});"));
            }
        });
        let (specific, general) = (self.fresh_name("e"), self.fresh_name("e"));
        let class = self.pick(CAUGHT);
        self.block(format!("catch ({class} {specific})"), |this| {
            this.line(if class == "Failure" { format!("h += {specific}.code;") } else { "h ^= 0x55;".into() });
            this.statements(2);
        });
        if self.one_in(2) {
            self.nested(format!("catch (RuntimeException {general})"));
        }
        if self.one_in(3) {
            self.block("finally", |this| this.statements(1));
        }
    }

    fn synchronized(&mut self) {
        let lock = if self.one_in(5) { "new Object()".into() } else { self.node() };
        self.nested(format!("synchronized ({lock})"));
    }
}
