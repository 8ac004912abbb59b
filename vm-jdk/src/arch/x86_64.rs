//! The System V convention.

use super::Returned;

pub const INTEGER_REGISTERS: usize = 6;

#[unsafe(naked)]
pub unsafe extern "C" fn call(
    function: usize,
    integers: &[u64; INTEGER_REGISTERS],
    floats: &[u64; 8],
    stack: *const u64,
    stack_words: usize,
) -> Returned {
    std::arch::naked_asm!(
        "push rbp; mov rbp, rsp",
        "mov r11, rdi; mov r10, rsi",
        "2: sub r8, 1; jb 3f; push qword ptr [rcx + r8 * 8]; jmp 2b",
        "3:",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movq xmm\\n, qword ptr [rdx + 8 * \\n]; .endr",
        "mov rdi, [r10]; mov rsi, [r10 + 8]; mov rdx, [r10 + 16]",
        "mov rcx, [r10 + 24]; mov r8, [r10 + 32]; mov r9, [r10 + 40]",
        "call r11",
        "movq rdx, xmm0",
        "leave; ret",
    )
}

/// Defines a C function with `$fixed` integer parameters and `...`, which passes those and a `va_list` to `$target`.
macro_rules! variadic {
    ($(#[$attribute:meta])* $name:ident, 2, $target:path) => { variadic!(@ $(#[$attribute])* $name, 2, "rdx", $target); };
    ($(#[$attribute:meta])* $name:ident, 3, $target:path) => { variadic!(@ $(#[$attribute])* $name, 3, "rcx", $target); };
    ($(#[$attribute:meta])* $name:ident, 4, $target:path) => { variadic!(@ $(#[$attribute])* $name, 4, "r8", $target); };
    (@ $(#[$attribute:meta])* $name:ident, $fixed:literal, $register:literal, $target:path) => {
        $(#[$attribute])*
        #[unsafe(naked)]
        unsafe extern "C" fn $name() {
            std::arch::naked_asm!(
                // The saved registers take 176 bytes, and the list follows them.
                "push rbp; mov rbp, rsp; sub rsp, 208",
                "mov [rsp + 16], rdx; mov [rsp + 24], rcx; mov [rsp + 32], r8; mov [rsp + 40], r9",
                ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movaps [rsp + 48 + 16 * \\n], xmm\\n; .endr",
                "mov dword ptr [rsp + 176], {used}; mov dword ptr [rsp + 180], 48",
                "lea rax, [rbp + 16]; mov [rsp + 184], rax; mov [rsp + 192], rsp",
                concat!("lea ", $register, ", [rsp + 176]"),
                "call {target}",
                "leave; ret",
                used = const 8 * $fixed,
                target = sym $target,
            )
        }
    };
}

/// What a `va_list` parameter points to.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VaList {
    integer_offset: u32,
    float_offset: u32,
    stack: *const u64,
    registers: *const u64,
}

impl VaList {
    /// # Safety
    /// The list has another argument, of this class.
    pub unsafe fn next(&mut self, is_float: bool) -> u64 {
        let (offset, end, step) =
            if is_float { (&mut self.float_offset, 176, 16) } else { (&mut self.integer_offset, 48, 8) };
        let place = if *offset < end { self.registers.wrapping_byte_add(*offset as usize) } else { self.stack };
        if *offset < end {
            *offset += step;
        } else {
            self.stack = self.stack.wrapping_add(1);
        }
        // SAFETY: the caller vouches that an argument is there.
        unsafe { place.read() }
    }
}

pub fn program_counter(context: &libc::ucontext_t) -> usize {
    context.uc_mcontext.gregs[libc::REG_RIP as usize] as usize
}
