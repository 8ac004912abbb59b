//! The AAPCS64 convention, as Linux uses it.

use super::Returned;

pub const INTEGER_REGISTERS: usize = 8;

#[unsafe(naked)]
pub unsafe extern "C" fn call(
    function: usize,
    integers: &[u64; INTEGER_REGISTERS],
    floats: &[u64; 8],
    stack: *const u64,
    stack_words: usize,
) -> Returned {
    std::arch::naked_asm!(
        "stp x29, x30, [sp, #-16]!; mov x29, sp",
        "mov x16, x0; mov x9, x1; add x3, x3, x4, lsl #3",
        "2: cbz x4, 3f; ldp x10, x11, [x3, #-16]!; stp x10, x11, [sp, #-16]!; sub x4, x4, #2; b 2b",
        "3: ldp d0, d1, [x2]; ldp d2, d3, [x2, #16]; ldp d4, d5, [x2, #32]; ldp d6, d7, [x2, #48]",
        "ldp x0, x1, [x9]; ldp x2, x3, [x9, #16]; ldp x4, x5, [x9, #32]; ldp x6, x7, [x9, #48]",
        "blr x16",
        "fmov x1, d0",
        "mov sp, x29; ldp x29, x30, [sp], #16; ret",
    )
}

/// Defines a C function with `$fixed` integer parameters and `...`, which passes those and a `va_list` to `$target`.
macro_rules! variadic {
    ($(#[$attribute:meta])* $name:ident, $fixed:literal, $target:path) => {
        $(#[$attribute])*
        #[unsafe(naked)]
        unsafe extern "C" fn $name() {
            std::arch::naked_asm!(
                // The saved registers take 192 bytes, and the list follows them.
                "stp x29, x30, [sp, #-16]!; mov x29, sp; sub sp, sp, #224",
                "stp x2, x3, [sp, #16]; stp x4, x5, [sp, #32]; stp x6, x7, [sp, #48]",
                "stp q0, q1, [sp, #64]; stp q2, q3, [sp, #96]; stp q4, q5, [sp, #128]; stp q6, q7, [sp, #160]",
                "add x9, x29, #16; add x10, sp, #64; stp x9, x10, [sp, #192]",
                "add x9, sp, #192; str x9, [sp, #208]",
                "mov w9, #{left}; mov w10, #-128; stp w9, w10, [sp, #216]",
                concat!("add x", $fixed, ", sp, #192"),
                "bl {target}",
                "mov sp, x29; ldp x29, x30, [sp], #16; ret",
                left = const 8 * $fixed - 64,
                target = sym $target,
            )
        }
    };
}

/// What a `va_list` parameter points to.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VaList {
    stack: *const u64,
    integers_end: *const u64,
    floats_end: *const u64,
    integer_offset: i32,
    float_offset: i32,
}

impl VaList {
    /// # Safety
    /// The list has another argument, of this class.
    pub unsafe fn next(&mut self, is_float: bool) -> u64 {
        let (offset, end, step) = match is_float {
            true => (&mut self.float_offset, self.floats_end, 16),
            false => (&mut self.integer_offset, self.integers_end, 8),
        };
        let place = if *offset < 0 { end.wrapping_byte_offset(*offset as isize) } else { self.stack };
        if *offset < 0 {
            *offset += step;
        } else {
            self.stack = self.stack.wrapping_add(1);
        }
        // SAFETY: the caller vouches that an argument is there.
        unsafe { place.read() }
    }
}

pub fn program_counter(context: &libc::ucontext_t) -> usize {
    context.uc_mcontext.pc as usize
}

/// Goes on after the interrupted instruction. A narrow load gives 0, since compiled code relies on its range.
///
/// # Safety
/// The instruction can be read.
pub unsafe fn skip_instruction(context: &mut libc::ucontext_t) -> bool {
    // SAFETY: the caller vouches for the instruction.
    let instruction = unsafe { *(program_counter(context) as *const u32) };
    let is_narrow_load = instruction & 0xbc00_0000 == 0x3800_0000 && instruction & 0x00c0_0000 != 0;
    if is_narrow_load && let Some(register) = context.uc_mcontext.regs.get_mut(instruction as usize & 31) {
        *register = 0;
    }
    context.uc_mcontext.pc += 4;
    true
}
