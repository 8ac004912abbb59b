//! The IR as text, for `-XX:PrintIR`.

use super::{Cfg, Graph, Op, StateId, Value};
use std::fmt::{self, Write};
use vm_classfile::Kind;

impl Graph {
    fn operand(&self, value: Value) -> String {
        match (self[value].op, self[value].kind) {
            (Op::Constant(0), Some(Kind::Reference)) => "null".into(),
            (Op::Constant(_), Some(Kind::Reference)) => {
                self.known_object(value).map_or_else(String::new, |mirror| format!("{}.class", mirror.mirrored_class()))
            }
            (Op::Constant(bits), Some(Kind::Float)) => format!("{:?}f", f32::from_bits(bits as u32)),
            (Op::Constant(bits), Some(Kind::Double)) => format!("{:?}", f64::from_bits(bits)),
            (Op::Constant(bits), Some(Kind::Long)) => format!("{}L", bits as i64),
            (Op::Constant(bits), _) => match self.classes.iter().find(|class| class.address() as u64 == bits) {
                Some(class) => format!("<{class}>"),
                None => (bits as i32).to_string(),
            },
            (Op::Object(index), _) => format!("object{index}"),
            _ => value.to_string(),
        }
    }

    fn operands(&self, values: impl Iterator<Item = Value>) -> String {
        values.map(|value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    fn state_text(&self, state: StateId) -> String {
        let frame = &self.frames[self.states[state].frame];
        format!("  @ {}:{} [{}]", frame.method, frame.bci.0, self.operands(self.state_values(state)))
    }

    fn write_node(&self, out: &mut impl Write, value: Value) -> fmt::Result {
        let node = &self[value];
        let result = node.kind.map_or_else(String::new, |kind| format!("{value}: {kind:?} = "));
        let op = match node.op {
            Op::Guard(test, reason) => format!("Guard({:?}, {:?})", test.0, reason.surprise),
            Op::Branch(test) => format!("Branch({:?})", test.0),
            Op::Select(test) => format!("Select({:?})", test.0),
            Op::New(class, _) => format!("New({class})"),
            Op::NewArray(element, _) => format!("NewArray({element:?})"),
            Op::Box(field, _) => format!("Box({})", field.class()),
            Op::Unlock(_) => "Unlock".into(),
            Op::Exit(reason) => format!("Exit({:?})", reason.surprise),
            op => format!("{op:?}"),
        };
        let state = node.state.map_or_else(String::new, |state| self.state_text(state));
        writeln!(out, "    {result}{op} {}{state}", self.operands(node.inputs.iter().copied()))
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for id in Cfg::new(self).order {
            let block = &self[id];
            writeln!(
                out,
                "  {id}: from {:?} to {:?}, frequency {:.3}",
                block.predecessors, block.successors, block.frequency
            )?;
            block.phis.iter().chain(&block.nodes).try_for_each(|&value| self.write_node(out, value))?;
        }
        Ok(())
    }
}
