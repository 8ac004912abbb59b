//! Lays the copies out and writes them as a `Code` attribute.

use std::ops::Range;

use super::expand::Node;
use super::{Inlined, Refusal, TOO_LARGE};
use crate::budget::Budget;
use crate::reader::Table;
use crate::{Bci, Code, ConstantPool, Instruction, Switch};

const NOP: u8 = 0x00;
const ACONST_NULL: u8 = 0x01;
const GOTO: u8 = 0xa7;
const GOTO_W: u8 = 0xc8;

pub(super) fn emit(
    code: &Code<'_>,
    pool: &ConstantPool<'_>,
    nodes: &[Node],
    budget: &mut Budget,
) -> Result<Inlined, Refusal> {
    let order = placement(nodes);
    let (spans, is_far) = (vec![0..0; nodes.len()], vec![false; nodes.len()]);
    let mut layout = Layout { code, nodes, order: &order, spans, is_far, bytes: Vec::new(), is_settled: false };
    // Each pass uses the positions of the one before, and widens the branches that did not reach.
    while !layout.is_settled {
        budget.keep(nodes.len() + layout.bytes.len())?;
        layout.write_code()?;
    }
    let mut origins = Vec::new();
    for &index in order.iter().rev() {
        origins.resize(layout.bytes.len() - layout.spans[index].start, nodes[index].origin);
    }
    origins.reverse();

    let mut body = [code.max_stack, code.max_locals, 0, origins.len() as u16].map(u16::to_be_bytes).concat();
    body.extend(&layout.bytes);
    body.extend(table(&layout.handlers())?);
    let attributes = layout.debug_attributes(pool, budget)?;
    body.extend((attributes.len() as u16).to_be_bytes());
    for (name, contents) in attributes {
        body.extend(name.to_be_bytes());
        body.extend((contents.len() as u32).to_be_bytes());
        body.extend(contents);
    }
    Ok(Inlined { body, origins })
}

/// The original order, except that each node is followed by its `next` where it can be.
fn placement(nodes: &[Node]) -> Vec<usize> {
    let mut by_origin: Vec<usize> = (0..nodes.len()).collect();
    by_origin.sort_by_key(|&index| nodes[index].origin);
    let (mut order, mut is_placed) = (Vec::new(), vec![false; nodes.len()]);
    for first in by_origin {
        let chain = std::iter::successors(Some(first), |&index| nodes[index].next);
        order.extend(chain.take_while(|&index| !std::mem::replace(&mut is_placed[index], true)));
    }
    order
}

fn table<const N: usize>(rows: &[[u16; N]]) -> Result<Vec<u8>, Refusal> {
    let count = u16::try_from(rows.len()).map_err(|_| TOO_LARGE)?;
    Ok([count].iter().chain(rows.as_flattened()).flat_map(|value| value.to_be_bytes()).collect())
}

struct Layout<'l, 'a> {
    code: &'l Code<'a>,
    nodes: &'l [Node],
    order: &'l [usize],
    /// Each node's bytes, without the jump that may follow it: no handler must see the state after a store.
    spans: Vec<Range<usize>>,
    /// Whether a node's jumps take 32-bit offsets.
    is_far: Vec<bool>,
    bytes: Vec<u8>,
    is_settled: bool,
}

impl Layout<'_, '_> {
    fn write_code(&mut self) -> Result<(), Refusal> {
        self.bytes.clear();
        self.is_settled = true;
        let mut spans = self.spans.clone();
        for (position, &index) in self.order.iter().enumerate() {
            let start = self.bytes.len();
            self.write_instruction(index);
            spans[index] = start..self.bytes.len();
            if let Some(next) = self.nodes[index].next.filter(|next| self.order.get(position + 1) != Some(next)) {
                self.write_jump(index, GOTO, next);
            }
            if self.bytes.len() > u16::MAX.into() {
                return Err(TOO_LARGE);
            }
        }
        self.is_settled &= spans == self.spans;
        self.spans = spans;
        Ok(())
    }

    fn write_instruction(&mut self, index: usize) {
        let Node { origin, ref targets, .. } = self.nodes[index];
        let (instruction, end) = self.code.decode(origin);
        let original = &self.code.bytes[origin.index()..end.index()];
        match instruction {
            Instruction::Jsr(_) => self.bytes.push(ACONST_NULL),
            Instruction::Ret(_) => self.bytes.push(NOP),
            Instruction::Goto(_) => self.write_jump(index, GOTO, targets[0]),
            Instruction::IfZero(..) | Instruction::IfCompare(..) => self.write_jump(index, original[0], targets[0]),
            Instruction::Switch(switch) => self.write_switch(original[0], switch, targets),
            _ => self.bytes.extend(original),
        }
    }

    fn write_jump(&mut self, index: usize, opcode: u8, target: usize) {
        let offset = self.spans[target].start as i32 - self.bytes.len() as i32;
        if !self.is_far[index] {
            // In the first pass no position is known.
            if i16::try_from(offset).is_err() && !self.spans[target].is_empty() {
                (self.is_far[index], self.is_settled) = (true, false);
            }
            self.bytes.push(opcode);
            self.bytes.extend((offset as i16).to_be_bytes());
        } else if opcode == GOTO {
            self.bytes.push(GOTO_W);
            self.bytes.extend(offset.to_be_bytes());
        } else {
            // Opposite tests are adjacent opcodes; the pairs start at odd ones, but for `ifnull`.
            let opposite = if opcode > GOTO { opcode ^ 1 } else { ((opcode + 1) ^ 1) - 1 };
            self.bytes.extend([opposite, 0, 8]);
            self.write_jump(index, GOTO, target);
        }
    }

    fn write_switch(&mut self, opcode: u8, switch: Switch<'_>, targets: &[usize]) {
        let start = self.bytes.len();
        let mut offsets = targets.iter().map(|&target| self.spans[target].start as i32 - start as i32);
        let keys: Vec<i32> = switch.cases().map(|(key, _)| key).collect();
        let mut words = Vec::from_iter(offsets.next());
        if switch.is_table() {
            words.extend([keys[0], keys[keys.len() - 1]].into_iter().chain(offsets));
        } else {
            words.push(keys.len() as i32);
            words.extend(keys.into_iter().zip(offsets).flat_map(<[i32; 2]>::from));
        }
        self.bytes.push(opcode);
        self.bytes.resize(start + 1 + Switch::padding(Bci(start as u32)), 0);
        self.bytes.extend(words.into_iter().flat_map(i32::to_be_bytes));
    }

    fn span(&self, index: usize) -> [u16; 2] {
        [self.spans[index].start as u16, self.spans[index].end as u16]
    }

    fn handlers(&self) -> Vec<[u16; 4]> {
        let catch_types: Vec<u16> = self.code.handlers().map(|handler| handler.catch_type).collect();
        let mut pieces = vec![Vec::<[u16; 4]>::new(); catch_types.len()];
        for &index in self.order {
            for &(row, handler) in &self.nodes[index].handlers {
                let ([start, end], [target, _]) = (self.span(index), self.span(handler));
                match pieces[row].last_mut() {
                    Some([_, last_end, last_target, _]) if (*last_end, *last_target) == (start, target) => {
                        *last_end = end;
                    }
                    _ => pieces[row].push([start, end, target, catch_types[row]]),
                }
            }
        }
        pieces.concat()
    }

    /// The name index and body of the new line and local variable tables.
    fn debug_attributes(&self, pool: &ConstantPool<'_>, budget: &mut Budget) -> Result<Vec<(u16, Vec<u8>)>, Refusal> {
        let name_index = |name| self.code.attributes.iter().map(|entry| entry.0).find(|&at| pool.utf8(at) == name);
        let mut attributes = Vec::new();
        if let Some(name) = name_index("LineNumberTable") {
            budget.spend(
                self.order.len() * (self.code.line_numbers(pool).count() + self.code.attributes.iter().count()),
            )?;
            let line = |&index: &usize| Some([self.span(index)[0], self.code.line_at(pool, self.nodes[index].origin)?]);
            let mut rows: Vec<_> = self.order.iter().filter_map(line).collect();
            rows.dedup_by_key(|[_, line]| *line);
            attributes.push((name, table(&rows)?));
        }
        if let Some(name) = name_index("LocalVariableTable") {
            let mut rows = Vec::new();
            let tables = self.code.attributes.find_all(pool, "LocalVariableTable");
            for [start, length, name, descriptor, slot] in tables.flat_map(|body| Table::of(body).iter()) {
                budget.spend(self.order.len())?;
                let in_scope = |index: usize| self.nodes[index].origin.0.wrapping_sub(start.into()) < length.into();
                for run in self.order.chunk_by(|&a, &b| in_scope(a) == in_scope(b)).filter(|run| in_scope(run[0])) {
                    let ([start, _], [_, end]) = (self.span(run[0]), self.span(run[run.len() - 1]));
                    rows.push([start, end - start, name, descriptor, slot]);
                }
                // Names are only an aid, so an excess of them is no reason to refuse the method.
                rows.truncate(u16::MAX.into());
            }
            attributes.push((name, table(&rows)?));
        }
        Ok(attributes)
    }
}
