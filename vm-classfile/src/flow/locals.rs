//! Sets of local variables, which take room only for the stretches of slots that they use.

use smallvec::SmallVec;

use crate::Kind;

/// Sixty-four locals, one bit each in every plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Word {
    present: u64,
    reference: u64,
    wide: u64,
    floating: u64,
}

impl Word {
    fn single(bit: u16, kind: Kind) -> Self {
        let plane = |set: bool| u64::from(set) << bit;
        Self {
            present: plane(true),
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

    fn keep(&mut self, mask: u64) {
        let all = std::mem::take(self);
        self.add(&all, !mask);
    }

    /// Adds the locals of `other` that are not in `except`.
    fn add(&mut self, other: &Self, except: u64) {
        self.present |= other.present & !except;
        self.reference |= other.reference & !except;
        self.wide |= other.wide & !except;
        self.floating |= other.floating & !except;
    }
}

/// A set of locals, each with a kind. A long or double is in it by its first slot only.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locals {
    /// The words that have a local, each after its index, in ascending order.
    words: SmallVec<[(u16, Word); 1]>,
}

impl Locals {
    #[inline]
    pub fn contains(&self, slot: u16) -> bool {
        self.word(slot / 64).is_some_and(|word| word.present >> (slot % 64) & 1 == 1)
    }

    /// The slots of references, in ascending order.
    pub fn references(&self) -> impl Iterator<Item = u16> {
        self.words.iter().flat_map(|(index, word)| bits(word.reference).map(move |bit| index * 64 + bit))
    }

    /// Each slot and its kind, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (u16, Kind)> {
        self.words
            .iter()
            .flat_map(|(index, word)| bits(word.present).map(move |bit| (index * 64 + bit, word.kind(bit))))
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

    pub(super) fn insert(&mut self, slot: u16, kind: Kind) {
        self.word_mut(slot / 64).add(&Word::single(slot % 64, kind), 0);
    }

    pub(super) fn add(&mut self, other: &Self, except: &Self) {
        for (index, word) in &other.words {
            let except = except.word(*index).map_or(0, |word| word.present);
            if word.present & !except != 0 {
                self.word_mut(*index).add(word, except);
            }
        }
    }

    pub(super) fn remove(&mut self, slot: u16) {
        if self.contains(slot) {
            self.word_mut(slot / 64).keep(!(1 << (slot % 64)));
            self.words.retain(|(_, word)| word.present != 0);
        }
    }

    /// Drops the locals that `other` lacks, and tells whether there were any.
    pub(super) fn intersect(&mut self, other: &Self) -> bool {
        let mut has_shrunk = false;
        self.words.retain(|(index, word)| {
            let shared = other.word(*index).map_or(0, |word| word.present);
            has_shrunk |= word.present & !shared != 0;
            word.keep(shared);
            word.present != 0
        });
        has_shrunk
    }
}

fn bits(mut word: u64) -> impl Iterator<Item = u16> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as u16)?;
        word &= word - 1;
        Some(bit)
    })
}
