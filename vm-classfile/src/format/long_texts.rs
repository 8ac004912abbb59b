//! Remembers what was found out about each long text of the constant pool.
//!
//! A class can name one text of 64 KiB from tens of thousands of places, and must not cost their product.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::Utf8;

/// Shorter texts are quicker to read again.
const LONG: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    IsClassName,
    IsFieldName,
    IsMethodName,
    IsFieldDescriptor,
    IsMethodDescriptor,
    ReturnsNothing,
    ParameterSlots,
    Identity,
}

/// Equal for equal texts, and quick to hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum TextKey<'a> {
    Short(Utf8<'a>),
    Long(usize),
}

#[derive(Default)]
pub(super) struct LongTexts<'a> {
    /// By the address of the text.
    answers: RefCell<HashMap<(usize, Question), usize>>,
    identities: RefCell<HashMap<Utf8<'a>, usize>>,
}

impl<'a> LongTexts<'a> {
    #[inline]
    pub fn ask(&self, question: Question, text: Utf8<'_>, answer: impl FnOnce(Utf8<'_>) -> usize) -> usize {
        if text.len() < LONG {
            return answer(text);
        }
        *self.answers.borrow_mut().entry((text.as_ptr().addr(), question)).or_insert_with(|| answer(text))
    }

    #[inline]
    pub fn holds(&self, question: Question, text: Utf8<'_>, answer: impl FnOnce(Utf8<'_>) -> bool) -> bool {
        self.ask(question, text, |text| answer(text).into()) != 0
    }

    pub fn key(&self, text: Utf8<'a>) -> TextKey<'a> {
        if text.len() < LONG {
            return TextKey::Short(text);
        }
        let first_address = |_: Utf8<'_>| *self.identities.borrow_mut().entry(text).or_insert(text.as_ptr().addr());
        TextKey::Long(self.ask(Question::Identity, text, first_address))
    }
}
