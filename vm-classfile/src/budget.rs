//! A limit on the work that one method may cause.
//!
//! Verification and inlining are quadratic or worse on contrived code. The limit is far above what compilers produce,
//! and holds a method to about a second and 128 MiB.

const STEPS: usize = 1 << 28;
/// What keeping eight bytes costs.
const STEPS_PER_WORD: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Exhausted;

impl Exhausted {
    pub const MESSAGE: &str = "Method is too complex to analyse";
}

#[derive(Debug)]
pub(crate) struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(STEPS)
    }

    /// Each method brings an allowance by its size, so that many costly ones cannot each spend the whole limit.
    pub fn refill(&mut self, code_length: usize) {
        self.0 = STEPS.min(self.0 + 1024 * code_length);
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.0 = self.0.checked_sub(steps).ok_or(Exhausted)?;
        Ok(())
    }

    #[inline]
    pub fn keep(&mut self, words: usize) -> Result<(), Exhausted> {
        self.spend(words * STEPS_PER_WORD)
    }
}
