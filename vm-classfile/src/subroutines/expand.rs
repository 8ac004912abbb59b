//! Builds the graph of instruction copies that can be reached from the method's entry.

use foldhash::HashMap;

use super::addresses::Addresses;
use super::paths::Paths;
use super::{Refusal, TOO_LARGE};
use crate::budget::Budget;
use crate::{Bci, Code, ConstantPool, Instruction};

const RECURSION: Refusal = Refusal("Recursive call to jsr entry");

/// One copy of an instruction. Edges are indices of nodes; node 0 is the entry.
pub(super) struct Node {
    pub origin: Bci,
    /// Where control goes if it does not branch. For `jsr` and `ret`, that is where they jump to.
    pub next: Option<usize>,
    /// In the order of `Instruction::for_each_target`.
    pub targets: Vec<usize>,
    /// For each covering row of the exception table, its index and the copy of its handler.
    pub handlers: Vec<(usize, usize)>,
}

struct Expansion<'e, 'a> {
    code: &'e Code<'a>,
    pool: &'e ConstantPool<'a>,
    budget: &'e mut Budget,
    paths: Paths,
    copies: Vec<(Bci, Addresses)>,
    indices: HashMap<(Bci, Addresses), usize>,
    /// The height of the stack at each instruction, which its copies must agree on (JVMS 4.10.2.2).
    heights: HashMap<Bci, isize>,
    /// Likewise where it has return addresses, and of which subroutines.
    stacked: HashMap<Bci, Vec<(usize, Bci)>>,
    /// The `ret` that returns to each call.
    returns: HashMap<Bci, Bci>,
}

pub(super) fn expand(code: &Code<'_>, pool: &ConstantPool<'_>, budget: &mut Budget) -> Result<Vec<Node>, Refusal> {
    let paths = Paths::find(code, budget)?;
    let (copies, indices, heights, stacked, returns) = Default::default();
    let mut expansion = Expansion { code, pool, budget, paths, copies, indices, heights, stacked, returns };
    expansion.copy_for(Bci(0), 0, &Addresses::default())?;
    let mut nodes = Vec::new();
    while let Some((bci, addresses)) = expansion.copies.get(nodes.len()).cloned() {
        nodes.push(expansion.link(bci, addresses)?);
    }
    expansion.refuse_recursion()?;
    Ok(nodes)
}

impl Expansion<'_, '_> {
    /// Finds the subroutines that call themselves after dropping their return address.
    fn refuse_recursion(&mut self) -> Result<(), Refusal> {
        for (bci, instruction) in self.code.instructions().filter(|(bci, _)| self.heights.contains_key(bci)) {
            if let Instruction::Jsr(entry) = instruction
                && self.paths.is_only_within(bci, entry, |resume| self.returns.contains_key(&resume), self.budget)?
            {
                return Err(RECURSION);
            }
        }
        Ok(())
    }

    fn copy_for(&mut self, bci: Bci, height: isize, addresses: &Addresses) -> Result<usize, Refusal> {
        if *self.heights.entry(bci).or_insert(height) != height {
            return Err(Refusal("Inconsistent stack height"));
        }
        self.budget.keep(4 + addresses.len() * (addresses.len() + 2))?;
        let key = (bci, addresses.needed_at(bci, &self.paths));
        let stacked = key.1.on_stack();
        if *self.stacked.entry(bci).or_insert_with(|| stacked.clone()) != stacked {
            return Err(Refusal("Mismatched stack types"));
        }
        let index = *self.indices.entry(key).or_insert_with_key(|key| {
            self.copies.push(key.clone());
            self.copies.len() - 1
        });
        if index < u16::MAX.into() { Ok(index) } else { Err(TOO_LARGE) }
    }

    fn link(&mut self, origin: Bci, mut addresses: Addresses) -> Result<Node, Refusal> {
        let (instruction, after) = self.code.try_decode(origin).ok_or(Refusal("Falling off the end of the code"))?;
        let mut node = Node { origin, next: None, targets: Vec::new(), handlers: Vec::new() };
        self.budget.spend(self.code.handlers().len())?;
        for (row, handler) in self.code.handlers().enumerate().filter(|(_, handler)| handler.covers(origin)) {
            node.handlers.push((row, self.copy_for(handler.target, 1, &addresses.without_stack())?));
        }
        let mut targets = Vec::new();
        let next = match instruction {
            Instruction::Jsr(entry) if addresses.is_inside(entry) => return Err(RECURSION),
            Instruction::Jsr(entry) => Some(entry),
            Instruction::Ret(slot) => {
                let address = addresses.take(slot).ok_or(Refusal("Register does not contain return address"))?;
                if *self.returns.entry(address.resume).or_insert(origin) != origin {
                    return Err(Refusal("Multiple returns to single jsr"));
                }
                Some(address.resume)
            }
            _ => {
                instruction.for_each_target(|target| targets.push(target));
                instruction.falls_through().then_some(after)
            }
        };
        let height = self.heights[&origin] + addresses.step(instruction, after, self.pool);
        node.next = next.map(|next| self.copy_for(next, height, &addresses)).transpose()?;
        node.targets =
            targets.into_iter().map(|target| self.copy_for(target, height, &addresses)).collect::<Result<_, _>>()?;
        Ok(node)
    }
}
