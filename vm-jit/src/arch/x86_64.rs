//! x86-64. The thread is in `r15`.

use crate::disassembly::Syntax;
use crate::runtime::{Helper, invoke_for_compiled_code, serve_compiled_code};
use cranelift_codegen::CompiledCode;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use cranelift_frontend::FunctionBuilder;
use std::arch::naked_asm;
use vm_core::Thread;

pub const CRANELIFT_SETTINGS: &[(&str, &str)] = &[("unwind_info", "false")];

pub type InstructionSet = yaxpeax_x86::long_mode::Arch;

pub const SYNTAX: Syntax = Syntax { branches: &["j"], endings: &["jmp", "ret", "ud2"], counts_from_end: true };

/// Whether other threads see stores in their order, so that a field's first value can stand in for its zero.
pub const KEEPS_STORES_IN_ORDER: bool = true;

/// Calls `code` with `method` and the words at `arguments`.
///
/// # Safety
/// `code` is an entry point that takes those arguments, and a compiled activation is on top of the thread's stack.
#[unsafe(naked)]
pub unsafe extern "C" fn enter(thread: &Thread, method: usize, code: usize, arguments: usize) -> u64 {
    naked_asm!(
        "push rbp; mov rbp, rsp",
        "push rbx; push r12; push r13; push r14; push r15; push rax",
        "mov r15, rdi; mov rdi, rsi; mov rax, rdx",
        "mov rsi, [rcx]; mov rdx, [rcx + 8]; mov r8, [rcx + 24]; mov r9, [rcx + 32]; mov rcx, [rcx + 16]",
        "call rax",
        "pop rcx; pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp",
        "ret",
    )
}

/// The entry point of methods that have no compiled code.
#[unsafe(naked)]
pub unsafe extern "C" fn interpreter_entry() {
    naked_asm!(
        "mov [r15 + {arguments}], rsi",
        "mov [r15 + {arguments} + 8], rdx",
        "mov [r15 + {arguments} + 16], rcx",
        "mov [r15 + {arguments} + 24], r8",
        "mov [r15 + {arguments} + 32], r9",
        "push rbp; mov rbp, rsp",
        "mov rsi, r15; mov rdx, rbp",
        "call {invoke}",
        "mov rsp, rdx; pop rbp",
        "ret",
        arguments = const Thread::SPILLED_ARGUMENTS_OFFSET,
        invoke = sym invoke_for_compiled_code,
    )
}

/// Takes a helper and its arguments. The runtime gives the result, and the frame from which to return it.
#[unsafe(naked)]
pub unsafe extern "C" fn call_runtime() {
    naked_asm!(
        "push rbp; mov rbp, rsp",
        "mov rcx, r15; mov r8, rbp",
        "call {serve}",
        "mov rsp, rdx; pop rbp",
        "ret",
        serve = sym serve_compiled_code,
    )
}

/// As `call_runtime`, but it keeps all registers, and leaves the result in the thread's first spilled argument.
#[unsafe(naked)]
pub unsafe extern "C" fn call_runtime_preserving() {
    naked_asm!(
        "push rbp; mov rbp, rsp",
        ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r11\n push \\register\n .endr",
        "sub rsp, 256",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n movaps [rsp + 16 * \\n], xmm\\n\n .endr",
        "mov rcx, r15; mov r8, rbp",
        "call {serve}",
        "mov [r15 + {arguments}], rax",
        "mov rbp, rdx",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n movaps xmm\\n, [rsp + 16 * \\n]\n .endr",
        "add rsp, 256",
        ".irp register, r11, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax\n pop \\register\n .endr",
        "mov rsp, rbp; pop rbp",
        "ret",
        serve = sym serve_compiled_code,
        arguments = const Thread::SPILLED_ARGUMENTS_OFFSET,
    )
}

/// What the exit of a guard calls.
#[unsafe(naked)]
pub unsafe extern "C" fn deoptimize() {
    naked_asm!("mov edi, {helper}; jmp {call_runtime}", helper = const Helper::Deoptimize as u8, call_runtime = sym call_runtime)
}

/// Stands in for the return address into a frame that must be deoptimised. It passes on the callee's result.
#[unsafe(naked)]
pub unsafe extern "C" fn deoptimize_on_return() {
    naked_asm!(
        "mov rsi, rax; mov edi, {helper}",
        "lea rax, [rip + {itself}]; push rax",
        "jmp {call_runtime}",
        helper = const Helper::Returned as u8,
        itself = sym deoptimize_on_return,
        call_runtime = sym call_runtime,
    )
}

/// Where a frame keeps the registers that its caller counts on. There are none.
#[derive(Clone, Copy)]
pub struct SavedRegisters;

impl SavedRegisters {
    pub fn of(_: &CompiledCode) -> SavedRegisters {
        SavedRegisters
    }

    /// Lets a stub return from the frame at `frame_pointer`, in place of its epilogue.
    ///
    /// # Safety
    /// That frame is this code's, and has ended. `callee` is the frame under it: a stub's, or one that has ended too.
    pub unsafe fn restore(self, _frame_pointer: usize, _callee: usize) {}
}

/// Keeps earlier loads and stores before later stores, and earlier loads before later loads. The CPU does that by
/// itself, so only Cranelift is told.
pub fn emit_acquire_release_fence(builder: &mut FunctionBuilder) {
    builder.ins().sequence_point();
}

/// Keeps an object's initialising stores before the store that publishes it.
pub fn emit_publishing_fence(_: &mut FunctionBuilder) {}

/// Gives what was at the address.
pub fn emit_compare_and_swap(builder: &mut FunctionBuilder, address: Value, expected: Value, new: Value) -> Value {
    builder.ins().atomic_cas(MemFlagsData::trusted(), address, expected, new)
}

/// Makes new code visible to instruction fetch.
pub fn flush_instruction_cache(_: std::ops::Range<usize>) {}

/// Finds the caller of compiled code that a signal has interrupted, even while its frame is half made or half gone.
pub struct Interruption {
    pub pc: usize,
    frame_pointer: usize,
    stack_pointer: usize,
}

impl Interruption {
    pub fn of(context: &libc::ucontext_t) -> Interruption {
        let [pc, frame_pointer, stack_pointer] =
            [libc::REG_RIP, libc::REG_RBP, libc::REG_RSP].map(|name| context.uc_mcontext.gregs[name as usize] as usize);
        Interruption { pc, frame_pointer, stack_pointer }
    }

    /// The caller's frame pointer and the return address.
    ///
    /// # Safety
    /// The thread is still interrupted, `offset` bytes into a compiled method.
    pub unsafe fn frame_link(&self, offset: usize) -> [usize; 2] {
        const RET: u8 = 0xc3;
        // SAFETY: a method starts with `push rbp; mov rbp, rsp`, ends with `pop rbp; ret`, and keeps `rbp` between.
        unsafe {
            match (offset, *(self.pc as *const u8)) {
                (0, _) | (_, RET) => [self.frame_pointer, *(self.stack_pointer as *const usize)],
                (1, _) => *(self.stack_pointer as *const [usize; 2]),
                _ => *(self.frame_pointer as *const [usize; 2]),
            }
        }
    }
}
