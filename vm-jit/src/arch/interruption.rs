//! Finds the caller of compiled code that a signal has interrupted, even while its frame is half made or half gone.

pub struct Interruption {
    pub pc: usize,
    frame_pointer: usize,
    /// The stack pointer on x86-64, and the link register on aarch64.
    return_place: usize,
}

#[cfg(target_arch = "x86_64")]
impl Interruption {
    pub fn of(context: &libc::ucontext_t) -> Interruption {
        let [pc, frame_pointer, return_place] =
            [libc::REG_RIP, libc::REG_RBP, libc::REG_RSP].map(|name| context.uc_mcontext.gregs[name as usize] as usize);
        Interruption { pc, frame_pointer, return_place }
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
                (0, _) | (_, RET) => [self.frame_pointer, *(self.return_place as *const usize)],
                (1, _) => *(self.return_place as *const [usize; 2]),
                _ => *(self.frame_pointer as *const [usize; 2]),
            }
        }
    }
}

#[cfg(target_arch = "aarch64")]
impl Interruption {
    pub fn of(context: &libc::ucontext_t) -> Interruption {
        let libc::mcontext_t { pc, regs, .. } = context.uc_mcontext;
        Interruption { pc: pc as usize, frame_pointer: regs[29] as usize, return_place: regs[30] as usize }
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
                (0 | 4, _) | (_, RET) => [self.frame_pointer, self.return_place],
                _ => *(self.frame_pointer as *const [usize; 2]),
            }
        }
    }
}
