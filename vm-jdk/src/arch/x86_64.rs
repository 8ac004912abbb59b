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

/// Goes on after the interrupted instruction. A narrow load gives 0, since compiled code relies on its range.
///
/// # Safety
/// The instruction can be read.
pub unsafe fn skip_instruction(context: &mut libc::ucontext_t) -> bool {
    use libc::*;
    use yaxpeax_arch::LengthedInstruction;
    use yaxpeax_x86::long_mode::{InstDecoder, Opcode, Operand};
    const LONGEST: usize = 15;
    const REGISTERS: [c_int; 16] = [
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI, REG_R8, REG_R9, REG_R10, REG_R11,
        REG_R12, REG_R13, REG_R14, REG_R15,
    ];
    // SAFETY: the decoder reads no further than the end of the instruction.
    let bytes = unsafe { std::slice::from_raw_parts(program_counter(context) as *const u8, LONGEST) };
    let Ok(instruction) = InstDecoder::default().decode_slice(bytes) else { return false };
    let registers = &mut context.uc_mcontext.gregs;
    if matches!(instruction.opcode(), Opcode::MOVZX | Opcode::MOVSX)
        && let Operand::Register { reg } = instruction.operand(0)
    {
        registers[REGISTERS[usize::from(reg.num())] as usize] = 0;
    }
    registers[REG_RIP as usize] += instruction.len().to_const() as i64;
    true
}
