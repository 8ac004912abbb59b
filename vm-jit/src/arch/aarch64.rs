//! aarch64. The thread is in `x21`.
//!
//! Here Cranelift's `Winch` convention has one register that a caller may keep a value in: `x28`. A stub that returns
//! from a frame further out skips the epilogues that would restore it. So the word under the frame pointer that a stub
//! returns from holds the `x28` to return with: the stub puts it under its own, and [`SavedRegisters`] passes it
//! outwards as frames end.

use crate::disassembly::Syntax;
use crate::runtime::{Helper, invoke_for_compiled_code, serve_compiled_code};
use cranelift_codegen::CompiledCode;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};
use cranelift_codegen::isa::unwind::UnwindInst;
use cranelift_frontend::FunctionBuilder;
use std::arch::naked_asm;
use std::ops::Range;
use std::sync::Once;
use vm_core::Thread;

/// Unwind information tells where a prologue saves `x28`.
pub const CRANELIFT_SETTINGS: &[(&str, &str)] = &[("unwind_info", "true")];

pub type InstructionSet = yaxpeax_arm::armv8::a64::ARMv8;

pub const SYNTAX: Syntax =
    Syntax { branches: &["b", "cb", "tb"], endings: &["b", "br", "ret", "udf"], counts_from_end: false };

/// Whether other threads see stores in their order, so that a field's first value can stand in for its zero.
pub const KEEPS_STORES_IN_ORDER: bool = false;

/// Calls `code` with `method` and the words at `arguments`.
///
/// # Safety
/// `code` is an entry point that takes those arguments, and a compiled activation is on top of the thread's stack.
#[unsafe(naked)]
pub unsafe extern "C" fn enter(thread: &Thread, method: usize, code: usize, arguments: usize) -> u64 {
    naked_asm!(
        "stp x29, x30, [sp, #-160]!; mov x29, sp",
        "stp x19, x20, [sp, #16]; stp x21, x22, [sp, #32]; stp x23, x24, [sp, #48]",
        "stp x25, x26, [sp, #64]; stp x27, x28, [sp, #80]",
        "stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]; stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]",
        "mov x21, x0; mov x0, x1; mov x16, x2",
        "ldp x1, x2, [x3]; ldr x5, [x3, #32]; ldp x3, x4, [x3, #16]",
        "blr x16",
        "ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]; ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]",
        "ldp x25, x26, [sp, #64]; ldp x27, x28, [sp, #80]",
        "ldp x19, x20, [sp, #16]; ldp x21, x22, [sp, #32]; ldp x23, x24, [sp, #48]",
        "ldp x29, x30, [sp], #160",
        "ret",
    )
}

/// The entry point of methods that have no compiled code.
#[unsafe(naked)]
pub unsafe extern "C" fn interpreter_entry() {
    naked_asm!(
        "add x17, x21, #{arguments}",
        "stp x1, x2, [x17]; stp x3, x4, [x17, #16]; str x5, [x17, #32]",
        "stp x29, x30, [sp, #-16]!; mov x29, sp",
        "stp xzr, x28, [sp, #-16]!",
        "mov x1, x21; mov x2, x29",
        "bl {invoke}",
        "ldur x28, [x1, #-8]",
        "mov sp, x1; ldp x29, x30, [sp], #16",
        "ret",
        arguments = const Thread::SPILLED_ARGUMENTS_OFFSET,
        invoke = sym invoke_for_compiled_code,
    )
}

/// Takes a helper and its arguments. The runtime gives the result, and the frame from which to return it.
#[unsafe(naked)]
pub unsafe extern "C" fn call_runtime() {
    naked_asm!(
        "stp x29, x30, [sp, #-16]!; mov x29, sp",
        "stp xzr, x28, [sp, #-16]!",
        "mov x3, x21; mov x4, x29",
        "bl {serve}",
        "ldur x28, [x1, #-8]",
        "mov sp, x1; ldp x29, x30, [sp], #16",
        "ret",
        serve = sym serve_compiled_code,
    )
}

/// As `call_runtime`, but it keeps all registers, and leaves the result in the thread's first spilled argument.
#[unsafe(naked)]
pub unsafe extern "C" fn call_runtime_preserving() {
    naked_asm!(
        "stp x29, x30, [sp, #-16]!; mov x29, sp",
        "stp xzr, x28, [sp, #-16]!; sub sp, sp, #640",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n str x\\n, [sp, #8 * \\n]\n .endr",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
        "str q\\n, [sp, #128 + 16 * \\n]\n .endr",
        "mov x3, x21; mov x4, x29",
        "bl {serve}",
        "str x0, [x21, #{arguments}]",
        "mov x29, x1",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
        "ldr q\\n, [sp, #128 + 16 * \\n]\n .endr",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n ldr x\\n, [sp, #8 * \\n]\n .endr",
        "ldur x28, [x29, #-8]",
        "mov sp, x29; ldp x29, x30, [sp], #16",
        "ret",
        serve = sym serve_compiled_code,
        arguments = const Thread::SPILLED_ARGUMENTS_OFFSET,
    )
}

/// What the exit of a guard calls.
#[unsafe(naked)]
pub unsafe extern "C" fn deoptimize() {
    naked_asm!("mov w0, #{helper}; b {call_runtime}", helper = const Helper::Deoptimize as u8, call_runtime = sym call_runtime)
}

/// Stands in for the return address into a frame that must be deoptimised. It passes on the callee's result. Having
/// been returned to, it finds its own address in the link register.
#[unsafe(naked)]
pub unsafe extern "C" fn deoptimize_on_return() {
    naked_asm!(
        "mov x1, x0; mov w0, #{helper}",
        "b {call_runtime}",
        helper = const Helper::Returned as u8,
        call_runtime = sym call_runtime,
    )
}

/// Where a frame keeps the registers that its caller counts on.
#[derive(Clone, Copy)]
pub struct SavedRegisters {
    /// Bytes under the frame pointer, if the code uses the register.
    x28: Option<u32>,
}

impl SavedRegisters {
    pub fn of(compiled: &CompiledCode) -> SavedRegisters {
        let (mut area, mut x28) = (0, None);
        for (_, step) in &compiled.buffer.unwind_info {
            match *step {
                UnwindInst::DefineNewFrame { offset_downward_to_clobbers, .. } => area = offset_downward_to_clobbers,
                // Of the vector registers, only 8 to 15 are ever saved.
                UnwindInst::SaveReg { clobber_offset, reg } if reg.hw_enc() == 28 => x28 = Some(area - clobber_offset),
                _ => {}
            }
        }
        SavedRegisters { x28 }
    }

    /// Lets a stub return from the frame at `frame_pointer`, in place of its epilogue.
    ///
    /// # Safety
    /// That frame is this code's, and has ended. `callee` is the frame under it: a stub's, or one that has ended too.
    pub unsafe fn restore(self, frame_pointer: usize, callee: usize) {
        let kept_at = self.x28.map_or(callee - size_of::<u64>(), |offset| frame_pointer - offset as usize);
        // SAFETY: both words are in the part of the stack that has ended, above the stack pointer.
        unsafe { (frame_pointer as *mut u64).sub(1).write((kept_at as *const u64).read()) };
    }
}

/// Keeps earlier loads and stores before later stores, and earlier loads before later loads. Cranelift's one barrier
/// is the full `dmb ish`.
pub fn emit_acquire_release_fence(builder: &mut FunctionBuilder) {
    builder.ins().fence();
}

/// Keeps an object's initialising stores before the store that publishes it.
pub fn emit_publishing_fence(builder: &mut FunctionBuilder) {
    builder.ins().fence();
}

/// Gives what was at the address. For CPUs without LSE, Cranelift's loop compares all 64 bits of an int's register.
/// So the upper half is cleared, by an operation that Cranelift cannot drop: the thread's address is even.
pub fn emit_compare_and_swap(builder: &mut FunctionBuilder, address: Value, mut expected: Value, new: Value) -> Value {
    if builder.func.dfg.value_type(expected) == types::I32 {
        let thread = builder.ins().get_pinned_reg(types::I64);
        let low_half = builder.ins().ireduce(types::I32, thread);
        let zero = builder.ins().band_imm_u(low_half, 1);
        expected = builder.ins().bor(expected, zero);
    }
    builder.ins().atomic_cas(MemFlagsData::trusted(), address, expected, new)
}

/// Makes new code visible to instruction fetch. Other cores may have fetched what was there before, and only an
/// instruction barrier of their own drops that, so the kernel has each one that runs this process take one.
pub fn flush_instruction_cache(code: Range<usize>) {
    unsafe extern "C" {
        fn __clear_cache(start: usize, end: usize);
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: the call takes no pointer.
    let membarrier = |command: libc::c_int| _ = unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) };
    // SAFETY: the range is mapped, and its contents stay as they are.
    unsafe { __clear_cache(code.start, code.end) };
    REGISTERED.call_once(|| membarrier(libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE));
    membarrier(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE);
}

/// Finds the caller of compiled code that a signal has interrupted, even while its frame is half made or half gone.
pub struct Interruption {
    pub pc: usize,
    frame_pointer: usize,
    link_register: usize,
}

impl Interruption {
    pub fn of(context: &libc::ucontext_t) -> Interruption {
        let libc::mcontext_t { pc, regs, .. } = context.uc_mcontext;
        Interruption { pc: pc as usize, frame_pointer: regs[29] as usize, link_register: regs[30] as usize }
    }

    /// The caller's frame pointer and the return address.
    ///
    /// # Safety
    /// The thread is still interrupted, `offset` bytes into a compiled method.
    pub unsafe fn frame_link(&self, offset: usize) -> [usize; 2] {
        const RET: u32 = 0xd65f_03c0;
        // SAFETY: a method starts with `stp fp, lr; mov fp, sp`, ends with `ldp fp, lr; ret`, and keeps `fp` between.
        unsafe {
            match (offset, *(self.pc as *const u32)) {
                (0 | 4, _) | (_, RET) => [self.frame_pointer, self.link_register],
                _ => *(self.frame_pointer as *const [usize; 2]),
            }
        }
    }
}
