//! Which locals may still be read, and as what: a backward analysis over basic blocks.
//!
//! Every instruction of a covered block counts as able to reach the block's handlers, as it does for the verifier.
//! Verified code therefore reads a live local as one kind on all paths, and that is the kind of the value in it.

use smallvec::SmallVec;

use crate::{Bci, Block, Code, ControlFlow, Instruction, Kind};

/// Sixty-four locals, one bit each in every plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Word {
    live: u64,
    reference: u64,
    wide: u64,
    floating: u64,
}

impl Word {
    fn single(bit: u16, kind: Kind) -> Self {
        let plane = |set: bool| u64::from(set) << bit;
        Self {
            live: plane(true),
            reference: plane(kind == Kind::Reference),
            wide: plane(kind.slots() == 2),
            floating: plane(matches!(kind, Kind::Float | Kind::Double)),
        }
    }

    fn kind(&self, bit: u16) -> Kind {
        match [self.reference, self.wide, self.floating].map(|plane| plane >> bit & 1 == 1) {
            [true, ..] => Kind::Reference,
            [_, false, false] => Kind::Int,
            [_, true, false] => Kind::Long,
            [_, false, true] => Kind::Float,
            [_, true, true] => Kind::Double,
        }
    }

    /// Adds the locals of `other` that are not in `except`.
    fn add(&mut self, other: &Self, except: u64) {
        self.live |= other.live & !except;
        self.reference |= other.reference & !except;
        self.wide |= other.wide & !except;
        self.floating |= other.floating & !except;
    }
}

/// A set of locals, each with the kind that it is next read as. A long or double is in it by its first slot only.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LiveLocals {
    /// The words that have a live local, each after its index, in ascending order.
    words: SmallVec<[(u16, Word); 1]>,
}

impl LiveLocals {
    #[inline]
    pub fn contains(&self, slot: u16) -> bool {
        self.word(slot / 64).is_some_and(|word| word.live >> (slot % 64) & 1 == 1)
    }

    /// The slots that are next read by `aload`, in ascending order.
    pub fn references(&self) -> impl Iterator<Item = u16> {
        self.words.iter().flat_map(|(index, word)| bits(word.reference).map(move |bit| index * 64 + bit))
    }

    /// Each live slot and its kind, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (u16, Kind)> {
        self.words.iter().flat_map(|(index, word)| bits(word.live).map(move |bit| (index * 64 + bit, word.kind(bit))))
    }

    #[inline]
    fn word(&self, index: u16) -> Option<&Word> {
        self.words.binary_search_by_key(&index, |entry| entry.0).ok().map(|position| &self.words[position].1)
    }

    fn word_mut(&mut self, index: u16) -> &mut Word {
        let position = self.words.binary_search_by_key(&index, |entry| entry.0).unwrap_or_else(|position| {
            self.words.insert(position, (index, Word::default()));
            position
        });
        &mut self.words[position].1
    }

    fn insert(&mut self, slot: u16, kind: Kind) {
        self.word_mut(slot / 64).add(&Word::single(slot % 64, kind), 0);
    }

    fn add(&mut self, other: &Self, except: &Self) {
        for (index, word) in &other.words {
            let except = except.word(*index).map_or(0, |word| word.live);
            if word.live & !except != 0 {
                self.word_mut(*index).add(word, except);
            }
        }
    }
}

fn bits(mut word: u64) -> impl Iterator<Item = u16> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as u16)?;
        word &= word - 1;
        Some(bit)
    })
}

/// What a run of instructions does to the locals.
#[derive(Default)]
struct Accesses {
    read_first: LiveLocals,
    written: LiveLocals,
}

impl Accesses {
    fn of(code: &Code<'_>, start: Bci, end: Bci) -> Self {
        let mut accesses = Self::default();
        for (_, instruction) in code.instructions_in(start, end) {
            match instruction {
                Instruction::Load(kind, slot) => accesses.read(slot, kind),
                Instruction::Increment(slot, _) => accesses.read(slot, Kind::Int),
                Instruction::Store(kind, slot) => accesses.written.insert(slot, kind),
                _ => {}
            }
        }
        accesses
    }

    fn read(&mut self, slot: u16, kind: Kind) {
        if !self.written.contains(slot) {
            self.read_first.insert(slot, kind);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Liveness {
    /// For each block, the locals that are live where it starts.
    entries: Vec<LiveLocals>,
}

impl Liveness {
    pub fn analyze(code: &Code<'_>, flow: &ControlFlow) -> Self {
        let blocks = &flow.blocks;
        let accesses: Vec<_> = blocks.iter().map(|block| Accesses::of(code, block.start, block.end)).collect();
        let mut predecessors = vec![SmallVec::<[u32; 4]>::new(); blocks.len()];
        let mut pending = Vec::with_capacity(blocks.len());
        for (index, block) in (0..).zip(blocks).filter(|(_, block)| block.reachable) {
            pending.push(index);
            for &successor in block.successors.iter().chain(&block.handlers) {
                predecessors[successor as usize].push(index);
            }
        }
        let mut liveness = Self { entries: vec![LiveLocals::default(); blocks.len()] };
        let mut is_pending = vec![true; blocks.len()];
        // A queue, last block first: a stack would push each newly live local through the method by itself.
        let mut pending: std::collections::VecDeque<u32> = pending.into();
        while let Some(index) = pending.pop_back().map(|index| index as usize) {
            is_pending[index] = false;
            let live = liveness.live_before(&accesses[index], &blocks[index]);
            if live != liveness.entries[index] {
                liveness.entries[index] = live;
                for &predecessor in &predecessors[index] {
                    if !std::mem::replace(&mut is_pending[predecessor as usize], true) {
                        pending.push_front(predecessor);
                    }
                }
            }
        }
        liveness
    }

    /// The locals that may be read before they are written, starting just before the instruction at `bci`.
    pub fn live_at(&self, code: &Code<'_>, flow: &ControlFlow, bci: Bci) -> LiveLocals {
        let index = flow.block_at(bci);
        let block = &flow.blocks[index];
        if bci == block.start {
            return self.entries[index].clone();
        }
        self.live_before(&Accesses::of(code, bci, block.end), block)
    }

    /// What is live before the last instructions of `block`, which make these accesses.
    fn live_before(&self, accesses: &Accesses, block: &Block) -> LiveLocals {
        let mut live = accesses.read_first.clone();
        for &successor in &block.successors {
            live.add(&self.entries[successor as usize], &accesses.written);
        }
        for &handler in &block.handlers {
            live.add(&self.entries[handler as usize], &LiveLocals::default());
        }
        live
    }
}
