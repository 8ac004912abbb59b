//! One test: its method, the helpers that it calls, and a class hierarchy that grows while it runs.

use super::scope::Generator;
use super::types::Type::*;

/// The parameters of the template's `Test.call`.
const PARAMETERS: &str =
    "int phase, int a, long b, double c, int divisor, Node node, Shape shape, Object any, int[] data";

const LAPS_PER_COLD_PHASE: u32 = 500;

impl Generator {
    /// Writes test number `index`, and returns the statement that runs it.
    pub fn test(&mut self, index: usize, warm_laps: u32) -> String {
        self.scope.helpers.clear();
        self.scope.hierarchy = self.one_in(3).then_some(index);
        if self.scope.hierarchy.is_some() {
            self.hierarchy(index);
        }
        for _ in 0..self.rng.u32(..3) {
            let name = self.fresh_name("helper");
            self.method(&name, |this| this.body(4, 3));
            self.scope.helpers.push(name);
        }
        let (name, loops_itself) = (format!("test{index}"), self.one_in(5));
        self.method(&name, |this| if loops_itself { this.long_loop(warm_laps) } else { this.body(14, 16) });
        format!("        run(args, \"{name}\", {loops_itself}, Template::{name});")
    }

    fn hierarchy(&mut self, test: usize) {
        let apply = |this: &mut Generator| {
            this.block("int apply(int x)", |this| {
                this.scope.declare("x", Int, true);
                let value = this.value(Int);
                this.line(format!("return x + {value};"));
            });
        };
        self.block(format!("static class Operation{test}"), apply);
        self.block(format!("static class Late{test} extends Operation{test}"), |this| {
            apply(this);
            // Returning Object keeps the verifier from loading the class early.
            this.line(format!("static Object create() {{ return new Late{test}(); }}"));
        });
        self.line(format!("static Operation{test} operation{test} = new Operation{test}();"));
        self.line("");
    }

    fn method(&mut self, name: &str, body: impl FnOnce(&mut Generator)) {
        let modifier = if self.one_in(8) { "synchronized " } else { "" };
        self.block(format!("static {modifier}long {name}({PARAMETERS})"), |this| {
            for (parameter, ty) in [("a", Int), ("b", Long), ("c", Double)] {
                this.scope.declare(parameter, ty, true);
            }
            this.scope.nodes.push("node".into());
            this.scope.arrays.push(("data".into(), Int));
            this.scope.has_parameters = true;
            this.scope.may_return = true;
            this.line("long h = a;");
            body(this);
            this.line("return mix(h + a + b, c);");
        });
        self.line("");
    }

    fn body(&mut self, statements: u32, trips: u32) {
        self.statements_left = statements;
        self.scope.trips_left = trips;
        self.statements(statements);
        if self.scope.hierarchy.is_some() && self.one_in(2) {
            self.late_class();
        }
    }

    /// A loop that turns hot, and then meets cold paths, within one call, with locals, an object and a lock alive.
    fn long_loop(&mut self, warm_laps: u32) {
        self.scope.may_return = false;
        for _ in 0..4 {
            let ty = self.any_type();
            self.declare_local(ty);
        }
        self.new_node();
        let laps = warm_laps + 4 * LAPS_PER_COLD_PHASE;
        let lock = if self.one_in(2) { format!("synchronized ({})", self.node()) } else { "unlocked:".into() };
        self.block(lock, |this| {
            this.block(format!("for (int lap = 0; lap < {laps}; lap++)"), |this| {
                this.scope.declare("lap", Int, false);
                this.line(format!("phase = lap < {warm_laps} ? 0 : 1 + (lap - {warm_laps}) / {LAPS_PER_COLD_PHASE};"));
                this.line("divisor = phase == 3 ? (lap & 7) - 1 : (lap & 7) + 1;");
                this.line("if (phase == 2) shape = new Strip(lap);");
                this.block("try", |this| this.body(8, 4));
                this.line("catch (RuntimeException e) { h += e.getClass().getName().hashCode(); }");
            });
        });
        let mut live: Vec<_> = self.scope.variables.iter().map(|variable| variable.name.clone()).collect();
        live.extend_from_slice(&self.scope.nodes);
        self.observe(&live);
    }
}
