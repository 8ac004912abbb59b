//! Reads the `StackMapTable` attribute (JVMS 4.7.4) into whole frames.

use std::ops::Range;

use super::failure::{Fault, Verdict, ensure};
use super::frame::{Frame, FrameView};
use super::method::Method;
use super::structure::Mark;
use super::types::Type;
use super::{Hierarchy, Verifier};
use crate::reader::{Reader, Truncated};
use crate::{Bci, tag};

#[derive(Clone)]
struct Entry {
    bci: Bci,
    locals: Range<usize>,
    stack: Range<usize>,
    this_is_uninitialized: bool,
}

/// Frames in bytecode order. Most repeat their predecessor's locals, and share them.
#[derive(Default)]
pub(super) struct StackMap {
    entries: Vec<Entry>,
    locals: Vec<Type>,
    stacks: Vec<Type>,
}

impl StackMap {
    pub fn at(&self, bci: Bci) -> Option<FrameView<'_>> {
        let entry = &self.entries[self.entries.binary_search_by_key(&bci, |entry| entry.bci).ok()?];
        Some(FrameView {
            locals: &self.locals[entry.locals.clone()],
            stack: &self.stacks[entry.stack.clone()],
            this_is_uninitialized: entry.this_is_uninitialized,
        })
    }

    pub fn positions(&self) -> impl Iterator<Item = Bci> {
        self.entries.iter().map(|entry| entry.bci)
    }
}

impl<E> From<Truncated> for Fault<E> {
    fn from(_: Truncated) -> Self {
        Fault::StackMap("access beyond the end of attribute")
    }
}

impl<H: Hierarchy> Verifier<'_, '_, H> {
    pub(super) fn read_stack_map(&mut self, method: &Method<'_>, initial: &Frame) -> Verdict<StackMap, H> {
        let mut map = StackMap::default();
        let Some(body @ [_, ..]) = method.code.attributes.find(&self.class.pool, "StackMapTable") else {
            return Ok(map);
        };
        let reader = &mut Reader::new(body);
        map.locals.clone_from(&initial.locals);
        let this_is_uninitialized = initial.this_is_uninitialized;
        let mut entry = Entry { bci: Bci(0), locals: 0..map.locals.len(), stack: 0..0, this_is_uninitialized };
        for _ in 0..reader.u16()? {
            let earlier_locals = map.locals.len();
            self.read_entry(reader, &mut map, &mut entry)?;
            if entry.locals.len() > method.code.max_locals.into() || entry.stack.len() > method.code.max_stack.into() {
                return Err(Fault::StackMap("bad type array size"));
            }
            let mut declared = map.locals[earlier_locals..].iter().chain(&map.stacks[entry.stack.clone()]);
            if declared.any(|value| matches!(*value, Type::Uninitialized(bci) if !method.has_new_at(Bci(bci.into())))) {
                return Err(Fault::Format("StackMapTable format error: bad offset for Uninitialized".into()));
            }
            ensure(method.marks.has(entry.bci, Mark::INSTRUCTION), "StackMapTable error: bad offset")?;
            map.entries.push(entry.clone());
            entry.bci.0 += 1;
        }
        if reader.rest.is_empty() { Ok(map) } else { Err(Fault::StackMap("wrong attribute size")) }
    }

    /// Turns `entry` from the previous frame into the next.
    fn read_entry(&mut self, reader: &mut Reader, map: &mut StackMap, entry: &mut Entry) -> Verdict<(), H> {
        let form = reader.u8()?;
        entry.bci.0 += match form {
            0..=127 => u32::from(form % 64),
            128..=246 => return Err(Fault::StackMap("reserved frame type")),
            _ => reader.u16()?.into(),
        };
        // Where the locals that this entry itself declares begin.
        let mut fresh = map.locals.len();
        match form {
            248..=250 => {
                for _ in form..251 {
                    let last = entry.locals.next_back().ok_or_else(|| Fault::StackMap("bad chop"))?;
                    entry.locals.end -= usize::from(map.locals[last] == Type::Upper);
                }
                entry.this_is_uninitialized = map.locals[entry.locals.clone()].contains(&Type::UninitializedThis);
                self.budget.spend(entry.locals.len())?;
            }
            252..=254 => {
                if entry.locals.end != fresh {
                    self.budget.keep(entry.locals.len())?;
                    map.locals.extend_from_within(entry.locals.clone());
                    (entry.locals.start, fresh) = (fresh, map.locals.len());
                }
                self.read_types(reader, (form - 251).into(), &mut map.locals)?;
                entry.locals.end = map.locals.len();
            }
            255 => {
                let count = reader.u16()?;
                self.read_types(reader, count, &mut map.locals)?;
                (entry.locals, entry.this_is_uninitialized) = (fresh..map.locals.len(), false);
            }
            _ => {}
        }
        let depth = if form == 255 { reader.u16()? } else { matches!(form, 64..=127 | 247).into() };
        let base = map.stacks.len();
        self.read_types(reader, depth, &mut map.stacks)?;
        entry.stack = base..map.stacks.len();
        let mut declared = map.locals[fresh..].iter().chain(&map.stacks[base..]);
        entry.this_is_uninitialized |= declared.any(|&value| value == Type::UninitializedThis);
        Ok(())
    }

    fn read_types(&mut self, reader: &mut Reader, count: u16, into: &mut Vec<Type>) -> Verdict<(), H> {
        use Type::*;
        for _ in 0..count {
            let value = match reader.u8()? {
                item @ 0..=6 => [Top, Int, Float, Double, Long, Null, UninitializedThis][usize::from(item)],
                7 => match reader.u16()? {
                    index if self.class.pool.tag(index) == tag::CLASS => self.types.constant(index),
                    _ => return Err(Fault::StackMap("bad class index")),
                },
                8 => Uninitialized(reader.u16()?),
                _ => return Err(Fault::StackMap("bad verification type")),
            };
            into.extend(value.slots());
        }
        Ok(())
    }
}
