//! What differs between CPUs: C calls with arguments known only at run time, variadic functions, and faults.

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
#[macro_use]
mod cpu;

pub use cpu::{VaList, program_counter, skip_instruction};

use smallvec::SmallVec;

/// The arguments of a C call. Every supported convention passes each in one register or one word of the stack.
#[derive(Default)]
pub struct CCall {
    integers: [u64; cpu::INTEGER_REGISTERS],
    floats: [u64; 8],
    integer_count: usize,
    float_count: usize,
    stack: SmallVec<[u64; 8]>,
}

/// The two registers in which a C function can leave its result.
#[repr(C)]
pub struct Returned {
    pub integer: u64,
    pub float: u64,
}

impl CCall {
    #[inline]
    pub fn push(&mut self, bits: u64, is_float: bool) {
        let (registers, count) = match is_float {
            true => (&mut self.floats[..], &mut self.float_count),
            false => (&mut self.integers[..], &mut self.integer_count),
        };
        match registers.get_mut(*count) {
            Some(register) => *register = bits,
            None => self.stack.push(bits),
        }
        *count += 1;
    }

    /// # Safety
    /// `function` is a C function that takes the pushed arguments.
    #[inline]
    pub unsafe fn call(&mut self, function: usize) -> Returned {
        // The stack stays aligned to 16 bytes.
        self.stack.resize(self.stack.len().next_multiple_of(2), 0);
        // SAFETY: the caller vouches for the function.
        unsafe { cpu::call(function, &self.integers, &self.floats, self.stack.as_ptr(), self.stack.len()) }
    }
}
