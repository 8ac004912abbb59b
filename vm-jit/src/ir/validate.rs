//! Checks the IR's invariants, for `-XX:+VerifyIR`.

use super::{BlockId, Cfg, Graph, Op, Value};
use cranelift_codegen::entity::SecondaryMap;

impl Graph {
    /// The first broken invariant.
    pub fn validate(&self) -> Result<(), String> {
        let cfg = Cfg::new(self);
        let mut place = SecondaryMap::<Value, Option<(BlockId, usize)>>::new();
        for &id in &cfg.order {
            for (position, &value) in self[id].phis.iter().chain(&self[id].nodes).enumerate() {
                if place[value].replace((id, position)).is_some() {
                    return Err(format!("{value} is in two places"));
                }
            }
        }
        let check_use = |user: Value, used: Value, block: BlockId, position: usize| {
            let is_available =
                |(home, at): (BlockId, usize)| if home == block { at < position } else { cfg.dominates(home, block) };
            match self[used].kind.is_some() && (self[used].op.is_constant() || place[used].is_some_and(is_available)) {
                true => Ok(()),
                false => Err(format!("{user} in {block} uses {used}, which is not defined there")),
            }
        };
        for &id in &cfg.order {
            let block = &self[id];
            self.validate_edges(&cfg, id)?;
            for &phi in &block.phis {
                if self[phi].inputs.len() != block.predecessors.len()
                    || self[phi].inputs.iter().any(|&input| self[input].kind != self[phi].kind)
                {
                    return Err(format!("the inputs of {phi} do not match {id}"));
                }
                self[phi]
                    .inputs
                    .iter()
                    .zip(&block.predecessors)
                    .try_for_each(|(&input, &from)| check_use(phi, input, from, usize::MAX))?;
            }
            for (position, &node) in (block.phis.len()..).zip(&block.nodes) {
                self.uses(node).try_for_each(|used| check_use(node, used, id, position))?;
            }
        }
        Ok(())
    }

    fn validate_edges(&self, cfg: &Cfg, id: BlockId) -> Result<(), String> {
        let block = &self[id];
        let has_right_successors = match block.nodes.last().map(|&end| self[end].op) {
            Some(Op::Goto) => block.successors.len() == 1,
            Some(Op::Branch(_) | Op::Switch(_)) => {
                block.successors.iter().all(|&next| self[next].predecessors[..] == [id])
            }
            Some(Op::Return | Op::Exit(_) | Op::Unreachable) => block.successors.is_empty(),
            _ => false,
        };
        let is_header = cfg.loop_headed_by(id).is_some();
        let has_right_predecessors = block.predecessors.iter().enumerate().all(|(index, &from)| {
            self[from].successors.contains(&id) && (is_header && index > 0) == cfg.dominates(id, from)
        });
        if has_right_successors && has_right_predecessors { Ok(()) } else { Err(format!("{id} has wrong edges")) }
    }
}
