//! Vector loops that are wider than Cranelift's, on AVX2.
//!
//! The code is a C function. `rdi` points to its words, `rax` is the counter, and `rcx` the elements that are left.

#![allow(clippy::useless_conversion, reason = "`dynasm!` converts every register number")]

use crate::ir::kernel::*;
use crate::ir::{MathOp, Op};
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use smallvec::{SmallVec, smallvec};
use vm_classfile::{BasicType, BinaryOp, Condition, Kind};
use vm_core::object::layout::size_shift;

/// The bytes in a vector.
pub const WIDTH: usize = 32;

/// Vectors in a turn of the main loop. A second loop takes the rest one at a time.
const UNROLLING: i32 = 4;
/// The registers for the arrays: `rsi` and `r8` to `r11`, then `rbx` and `r12` to `r14`, which must be saved.
const POINTERS: [u8; 9] = [6, 8, 9, 10, 11, 3, 12, 13, 14];
const UNSAVED_POINTERS: usize = 5;
/// The vector registers from here on hold nothing between steps.
const SCRATCH: u8 = 14;

macro_rules! emit {
    ($emitter:ident $($instructions:tt)*) => { dynasm!($emitter.code ; .arch x64 $($instructions)*) };
}

struct Emitter<'a> {
    code: VecAssembler<X64Relocation>,
    kernel: &'a Kernel,
    /// The first step that goes through each pointer.
    bases: Vec<(usize, Element)>,
    /// For each step, the register that it keeps throughout.
    invariants: Vec<Option<u8>>,
    accumulators: Vec<u8>,
    free: Vec<u8>,
}

/// The kernel's `wide_code`, if this CPU and its operations allow.
pub fn compile(kernel: &Kernel) -> Option<Vec<u8>> {
    (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")).then_some(())?;
    let (code, free) = (VecAssembler::new(0), (0..SCRATCH).collect());
    let mut emitter = Emitter { code, kernel, bases: vec![], invariants: vec![], accumulators: vec![], free };
    emitter.prologue()?;
    emitter.run_while_left(UNROLLING)?;
    emitter.run_while_left(1)?;
    emitter.epilogue();
    emitter.code.finalize().ok()
}

fn operands(step: Lanes) -> SmallVec<[usize; 4]> {
    match step {
        Lanes::Counter | Lanes::Splat(_) | Lanes::Load(_) => smallvec![],
        Lanes::Store(_, only) | Lanes::Unary(_, only) | Lanes::Shift(_, only, _) => smallvec![only],
        Lanes::Binary(_, left, right) => smallvec![left, right],
        Lanes::FusedMultiplyAdd(operands) => operands[..].into(),
        Lanes::Select(_, operands) => operands.into(),
    }
}

impl Emitter<'_> {
    fn prologue(&mut self) -> Option<()> {
        let word = |number: usize| 8 * (2 + number as i32);
        for (number, &(step, kind)) in self.kernel.steps.iter().enumerate() {
            let is_kept = matches!(step, Lanes::Splat(_) | Lanes::Shift(..) | Lanes::Counter);
            let register = if is_kept { Some(self.free.pop()?) } else { None };
            match (step, register) {
                (Lanes::Splat(_), Some(to)) => self.broadcast(to, word(number), self.kernel.lane_size(kind)),
                (Lanes::Shift(..), Some(to)) => emit!(self ; vmovd Rx(to), [rdi + word(number)]),
                (_, Some(to)) => {
                    let lane_numbers = i64::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 7]);
                    emit!(self ; mov rdx, QWORD lane_numbers ; vmovq Rx(to), rdx ; vpmovzxbd Ry(to), Rx(to));
                }
                _ => self.bases.extend(step.element().filter(|&it| self.pointer(it).is_none()).map(|it| (number, it))),
            }
            self.invariants.push(register);
        }
        for (position, (number, _)) in self.bases.clone().into_iter().enumerate() {
            let pointer = *POINTERS.get(position)?;
            if position >= UNSAVED_POINTERS {
                emit!(self ; push Rq(pointer));
            }
            emit!(self ; mov Rq(pointer), [rdi + word(number)]);
        }
        for (number, reduction) in (self.kernel.steps.len()..).zip(&self.kernel.reductions) {
            let accumulator = *self.accumulators.push_mut(self.free.pop()?);
            self.broadcast(accumulator, word(number), self.kernel.lane_size(self.kernel.steps[reduction.step].1));
        }
        emit!(self ; movsxd rax, DWORD [rdi] ; mov ecx, [rdi + 8]);
        Some(())
    }

    fn epilogue(&mut self) {
        for (place, accumulator) in (0..).step_by(WIDTH).zip(self.accumulators.clone()) {
            emit!(self ; vmovdqu [rdi + place], Ry(accumulator));
        }
        for &pointer in POINTERS[..self.bases.len()].iter().skip(UNSAVED_POINTERS).rev() {
            emit!(self ; pop Rq(pointer));
        }
        // The prefix changes nothing, but keeps the profiler from taking this for the method's own return.
        emit!(self ; vzeroupper ; .u8 0xf3 ; ret);
    }

    fn pointer(&self, element: Element) -> Option<u8> {
        let position = self.bases.iter().position(|(_, base)| base.has_same_base(element))?;
        Some(POINTERS[position % POINTERS.len()])
    }

    fn broadcast(&mut self, to: u8, place: i32, lane_size: usize) {
        match lane_size {
            1 => emit!(self ; vpbroadcastb Ry(to), BYTE [rdi + place]),
            2 => emit!(self ; vpbroadcastw Ry(to), WORD [rdi + place]),
            4 => emit!(self ; vpbroadcastd Ry(to), DWORD [rdi + place]),
            _ => emit!(self ; vpbroadcastq Ry(to), QWORD [rdi + place]),
        }
    }

    /// A loop whose turns take this many vectors.
    fn run_while_left(&mut self, vectors: i32) -> Option<()> {
        let (elements, stride) = (vectors * self.kernel.lanes as i32, self.kernel.stride());
        emit!(self ; cmp ecx, elements ; jb >done ; again:);
        (0..vectors).try_for_each(|vector| self.run_steps(vector * stride))?;
        emit!(self ; add rax, vectors * stride ; sub ecx, elements ; cmp ecx, elements ; jae <again ; done:);
        Some(())
    }

    /// Runs the kernel on the lanes from the counter plus `ahead` on.
    fn run_steps(&mut self, ahead: i32) -> Option<()> {
        let (Kernel { steps, reductions, .. }, mut free) = (self.kernel, self.free.clone());
        let mut results: Vec<u8> = Vec::new();
        for (number, &(step, kind)) in steps.iter().enumerate() {
            let invariant = self.invariants[number].unwrap_or(SCRATCH);
            let to = if matches!(step, Lanes::Splat(_)) { invariant } else { free.pop()? };
            match step {
                Lanes::Splat(_) => {}
                Lanes::Counter => emit!(self
                    ; lea edx, [rax + ahead]
                    ; vmovd Rx(to), edx
                    ; vpbroadcastd Ry(to), Rx(to)
                    ; vpaddd Ry(to), Ry(to), Ry(invariant)
                ),
                Lanes::Load(element) => self.load(to, element, ahead)?,
                Lanes::Store(element, value) => self.store(results[value], element, ahead)?,
                Lanes::Unary(op, value) => self.unary(op, [steps[value].1, kind], to, results[value])?,
                Lanes::Binary(op, left, right) => {
                    let is_int = |step: usize| matches!(steps[step].0, Lanes::Unary(Op::Convert(BasicType::Long), _));
                    match op == Op::Binary(BinaryOp::Mul) && is_int(left) && is_int(right) {
                        true => emit!(self ; vpmuldq Ry(to), Ry(results[left]), Ry(results[right])),
                        false => self.binary(op, kind, to, results[left], results[right])?,
                    }
                }
                Lanes::FusedMultiplyAdd(operands) => self.fused_multiply_add(kind, to, operands.map(|it| results[it])),
                Lanes::Shift(op, value, _) => self.shift(op, kind, to, results[value], invariant),
                Lanes::Select(condition, operands) => self.select(condition, kind, to, operands.map(|it| results[it])),
            }
            results.push(to);
            for (reduction, sum) in reductions.iter().zip(self.accumulators.clone()).filter(|it| it.0.step == number) {
                self.binary(reduction.op, kind, sum, sum, to)?;
            }
            let is_used_later = |done: usize| steps[number + 1..].iter().any(|step| operands(step.0).contains(&done));
            for done in operands(step).into_iter().chain([number]).filter(|&done| !is_used_later(done)) {
                if !matches!(steps[done].0, Lanes::Splat(_)) && !free.contains(&results[done]) {
                    free.push(results[done]);
                }
            }
        }
        Some(())
    }

    /// The pointer and the displacement for an element, with the bytes that the lanes take in memory.
    fn locate(&mut self, element: Element, ahead: i32) -> Option<(u8, i32, usize)> {
        Some((self.pointer(element)?, element.displacement(ahead), self.kernel.lanes << size_shift(element.stored)))
    }

    fn load(&mut self, to: u8, element: Element, ahead: i32) -> Option<()> {
        use BasicType::*;
        let (base, at, bytes) = self.locate(element, ahead)?;
        match (element.stored, bytes) {
            (Byte, WIDTH) => emit!(self ; vmovdqu Ry(to), [Rq(base) + rax + at]),
            (Byte, 8) => emit!(self ; vmovq Rx(to), QWORD [Rq(base) + rax + at] ; vpmovsxbd Ry(to), Rx(to)),
            (Byte, _) => emit!(self ; vpmovsxbd Rx(to), DWORD [Rq(base) + rax + at]),
            (Short | Char, WIDTH) => emit!(self ; vmovdqu Ry(to), [Rq(base) + rax * 2 + at]),
            (Short, 16) => emit!(self ; vpmovsxwd Ry(to), OWORD [Rq(base) + rax * 2 + at]),
            (Short, _) => emit!(self ; vpmovsxwd Rx(to), QWORD [Rq(base) + rax * 2 + at]),
            (Char, 16) => emit!(self ; vpmovzxwd Ry(to), OWORD [Rq(base) + rax * 2 + at]),
            (Char, _) => emit!(self ; vpmovzxwd Rx(to), QWORD [Rq(base) + rax * 2 + at]),
            (Int | Float, WIDTH) => emit!(self ; vmovdqu Ry(to), [Rq(base) + rax * 4 + at]),
            (Int | Float, _) => emit!(self ; vmovdqu Rx(to), [Rq(base) + rax * 4 + at]),
            (Long | Double, _) => emit!(self ; vmovdqu Ry(to), [Rq(base) + rax * 8 + at]),
            _ => return None,
        }
        Some(())
    }

    /// An int that is stored in something smaller fits there, so packing saturates nothing.
    fn store(&mut self, from: u8, element: Element, ahead: i32) -> Option<()> {
        use BasicType::*;
        let (base, at, bytes) = self.locate(element, ahead)?;
        match element.stored {
            Byte | Short if bytes < WIDTH => {
                emit!(self ; vextracti128 xmm14, Ry(from), 1 ; vpackssdw xmm14, Rx(from), xmm14)
            }
            Char if bytes < WIDTH => emit!(self ; vextracti128 xmm14, Ry(from), 1 ; vpackusdw xmm14, Rx(from), xmm14),
            _ => {}
        }
        match (element.stored, bytes) {
            (Byte, WIDTH) => emit!(self ; vmovdqu [Rq(base) + rax + at], Ry(from)),
            (Byte, 8) => emit!(self ; vpacksswb xmm14, xmm14, xmm14 ; vmovq QWORD [Rq(base) + rax + at], xmm14),
            (Byte, _) => emit!(self ; vpacksswb xmm14, xmm14, xmm14 ; vmovd DWORD [Rq(base) + rax + at], xmm14),
            (Short | Char, WIDTH) => emit!(self ; vmovdqu [Rq(base) + rax * 2 + at], Ry(from)),
            (Short | Char, 16) => emit!(self ; vmovdqu [Rq(base) + rax * 2 + at], xmm14),
            (Short | Char, _) => emit!(self ; vmovq QWORD [Rq(base) + rax * 2 + at], xmm14),
            (Int | Float, WIDTH) => emit!(self ; vmovdqu [Rq(base) + rax * 4 + at], Ry(from)),
            (Int | Float, _) => emit!(self ; vmovdqu [Rq(base) + rax * 4 + at], Rx(from)),
            (Long | Double, _) => emit!(self ; vmovdqu [Rq(base) + rax * 8 + at], Ry(from)),
            _ => return None,
        }
        Some(())
    }

    /// `kinds` are the operand's and the result's.
    fn unary(&mut self, op: Op, kinds: [Kind; 2], to: u8, from: u8) -> Option<()> {
        use {Kind::*, MathOp::*};
        let (to_same, is_packed) = (kinds[0] == kinds[1], self.kernel.packed.is_some());
        match (op, kinds) {
            (Op::Negate, [kind @ (Int | Long), _]) => {
                emit!(self ; vpxor xmm14, xmm14, xmm14);
                self.binary(Op::Binary(BinaryOp::Sub), kind, to, SCRATCH, from)?;
            }
            (Op::Negate | Op::Math(Abs), [kind @ (Float | Double), _]) => {
                emit!(self ; vpcmpeqd ymm14, ymm14, ymm14);
                if kind == Float {
                    emit!(self ; vpslld ymm14, ymm14, 31)
                } else {
                    emit!(self ; vpsllq ymm14, ymm14, 63)
                }
                match op {
                    Op::Negate => emit!(self ; vpxor Ry(to), ymm14, Ry(from)),
                    _ => emit!(self ; vpandn Ry(to), ymm14, Ry(from)),
                }
            }
            (Op::Math(Abs), [Int, _]) => emit!(self ; vpabsd Ry(to), Ry(from)),
            (Op::Math(Sqrt), [Float, _]) => emit!(self ; vsqrtps Ry(to), Ry(from)),
            (Op::Math(Sqrt), [Double, _]) => emit!(self ; vsqrtpd Ry(to), Ry(from)),
            (Op::Math(rounding @ (Rint | Floor | Ceil)), [kind, _]) => {
                let mode: i8 = match rounding {
                    Rint => 0,
                    Floor => 1,
                    _ => 2,
                };
                match kind {
                    Float => emit!(self ; vroundps Ry(to), Ry(from), mode),
                    _ => emit!(self ; vroundpd Ry(to), Ry(from), mode),
                }
            }
            (Op::Math(Reinterpret), _) => emit!(self ; vmovdqa Ry(to), Ry(from)),
            (Op::Convert(_), _) if is_packed => emit!(self ; vmovdqa Ry(to), Ry(from)),
            (Op::Convert(BasicType::Char), _) => emit!(self ; vpslld Ry(to), Ry(from), 16 ; vpsrld Ry(to), Ry(to), 16),
            (Op::Convert(narrow), [Int, _]) if to_same => {
                let unused_bits = 32 - (8 << size_shift(narrow));
                emit!(self ; vpslld Ry(to), Ry(from), unused_bits ; vpsrad Ry(to), Ry(to), unused_bits);
            }
            (Op::Convert(_), [Int, Long]) => emit!(self ; vpmovsxdq Ry(to), Rx(from)),
            (Op::Convert(_), [Long, Int]) => {
                // `dynasm` 5.1 exchanges the operands of `vshufps`.
                const EVEN_PARTS: i8 = 0b10_00;
                emit!(self ; vpshufd Ry(to), Ry(from), EVEN_PARTS ; vpermq Ry(to), Ry(to), EVEN_PARTS)
            }
            (Op::Convert(_), [Int, Float]) => emit!(self ; vcvtdq2ps Ry(to), Ry(from)),
            (Op::Convert(_), [Int, Double]) => emit!(self ; vcvtdq2pd Ry(to), Rx(from)),
            // The CPU gives the least int for NaN and for whatever is too large.
            (Op::Convert(_), [Float, Int]) => emit!(self
                ; vcmpordps ymm14, Ry(from), Ry(from)
                ; vpand ymm14, ymm14, Ry(from)
                ; vcvttps2dq Ry(to), ymm14
                ; vpandn ymm14, ymm14, Ry(to)
                ; vpsrad ymm14, ymm14, 31
                ; vpxor Ry(to), Ry(to), ymm14
            ),
            (Op::Convert(_), [Double, Int]) => emit!(self
                ; mov rdx, QWORD f64::from(i32::MAX).to_bits() as i64
                ; vmovq xmm15, rdx
                ; vpbroadcastq ymm15, xmm15
                ; vcmpordpd ymm14, Ry(from), Ry(from)
                ; vpand ymm14, ymm14, Ry(from)
                ; vminpd ymm14, ymm14, ymm15
                ; vcvttpd2dq Rx(to), ymm14
            ),
            (Op::Convert(_), [Float, Double]) => emit!(self ; vcvtps2pd Ry(to), Rx(from)),
            (Op::Convert(_), [Double, Float]) => emit!(self ; vcvtpd2ps Rx(to), Ry(from)),
            _ => return None,
        }
        Some(())
    }

    fn binary(&mut self, op: Op, kind: Kind, to: u8, left: u8, right: u8) -> Option<()> {
        use {BinaryOp::*, Kind::*, MathOp::*, Op::*};
        macro_rules! by_case {
            ($($case:pat => $instruction:ident,)*) => {
                match (op, kind, self.kernel.lane_size(kind)) {
                    $($case => emit!(self ; $instruction Ry(to), Ry(left), Ry(right)),)*
                    (Binary(Mul), Long, _) => self.multiply_longs(to, left, right),
                    (Math(op), Float | Double, _) => self.real_extreme(op, kind, to, left, right),
                    (Math(Min), Long, _) => self.select(Condition::Lt, kind, to, [left, right, left, right]),
                    (Math(Max), Long, _) => self.select(Condition::Gt, kind, to, [left, right, left, right]),
                    _ => return None,
                }
            };
        }
        by_case! {
            (Binary(And), ..) => vpand, (Binary(Or), ..) => vpor, (Binary(Xor), ..) => vpxor,
            (Binary(Add), _, 1) => vpaddb, (Binary(Sub), _, 1) => vpsubb,
            (Binary(Add), _, 2) => vpaddw, (Binary(Sub), _, 2) => vpsubw, (Binary(Mul), _, 2) => vpmullw,
            (Binary(Add), Int, _) => vpaddd, (Binary(Sub), Int, _) => vpsubd, (Binary(Mul), Int, _) => vpmulld,
            (Math(Min), Int, _) => vpminsd, (Math(Max), Int, _) => vpmaxsd,
            (Binary(Add), Long, _) => vpaddq, (Binary(Sub), Long, _) => vpsubq,
            (Binary(Add), Float, _) => vaddps, (Binary(Sub), Float, _) => vsubps,
            (Binary(Mul), Float, _) => vmulps, (Binary(Div), Float, _) => vdivps,
            (Binary(Add), Double, _) => vaddpd, (Binary(Sub), Double, _) => vsubpd,
            (Binary(Mul), Double, _) => vmulpd, (Binary(Div), Double, _) => vdivpd,
        }
        Some(())
    }

    /// `dynasm` 5.1 encodes `vfmadd231pd` as the instruction for floats, without the bit that tells the two apart.
    fn fused_multiply_add(&mut self, kind: Kind, to: u8, [left, right, addend]: [u8; 3]) {
        const VEX_W: u8 = 0x80;
        let mut fused = VecAssembler::<X64Relocation>::new(0);
        dynasm!(fused ; .arch x64 ; vfmadd231ps Ry(to), Ry(left), Ry(right));
        let mut bytes = fused.finalize().expect("it has no labels");
        bytes[2] |= if kind == Kind::Double { VEX_W } else { 0 };
        emit!(self ; vmovdqa Ry(to), Ry(addend) ; .bytes bytes);
    }

    /// The CPU's minimum gives its second operand for a NaN or for two zeroes, so both orders together tell all.
    fn real_extreme(&mut self, op: MathOp, kind: Kind, to: u8, left: u8, right: u8) {
        macro_rules! both_ways {
            ($instruction:ident) => {
                emit!(self ; $instruction ymm14, Ry(left), Ry(right) ; $instruction ymm15, Ry(right), Ry(left))
            };
        }
        match (op, kind) {
            (MathOp::Min, Kind::Float) => both_ways!(vminps),
            (MathOp::Min, _) => both_ways!(vminpd),
            (_, Kind::Float) => both_ways!(vmaxps),
            _ => both_ways!(vmaxpd),
        }
        if op == MathOp::Min {
            return emit!(self ; vpor Ry(to), ymm14, ymm15);
        }
        emit!(self ; vpand ymm14, ymm14, ymm15);
        match kind {
            Kind::Float => emit!(self ; vcmpunordps ymm15, Ry(left), Ry(right)),
            _ => emit!(self ; vcmpunordpd ymm15, Ry(left), Ry(right)),
        }
        emit!(self ; vpor Ry(to), ymm14, ymm15);
    }

    /// From the products of their halves. `dynasm` 5.1 encodes `vpsrlq` by a constant for 128 bits only.
    fn multiply_longs(&mut self, to: u8, left: u8, right: u8) {
        const SWAP_HALVES: i8 = 0b10_11_00_01_u8 as i8;
        emit!(self
            ; vpshufd ymm14, Ry(left), SWAP_HALVES
            ; vpmuludq ymm14, ymm14, Ry(right)
            ; vpshufd ymm15, Ry(right), SWAP_HALVES
            ; vpmuludq ymm15, ymm15, Ry(left)
            ; vpaddq ymm14, ymm14, ymm15
            ; vpsllq ymm14, ymm14, 32
            ; vpmuludq Ry(to), Ry(left), Ry(right)
            ; vpaddq Ry(to), Ry(to), ymm14
        );
    }

    fn shift(&mut self, op: BinaryOp, kind: Kind, to: u8, from: u8, amount: u8) {
        match (op, kind) {
            (BinaryOp::Shl, Kind::Int) => emit!(self ; vpslld Ry(to), Ry(from), Rx(amount)),
            (BinaryOp::Shr, Kind::Int) => emit!(self ; vpsrad Ry(to), Ry(from), Rx(amount)),
            (BinaryOp::Ushr, Kind::Int) => emit!(self ; vpsrld Ry(to), Ry(from), Rx(amount)),
            (BinaryOp::Shl, _) => emit!(self ; vpsllq Ry(to), Ry(from), Rx(amount)),
            (BinaryOp::Ushr, _) => emit!(self ; vpsrlq Ry(to), Ry(from), Rx(amount)),
            // AVX2 shifts no sign into a long, so negative ones are inverted before and after.
            _ => emit!(self
                ; vpxor xmm14, xmm14, xmm14
                ; vpcmpgtq ymm14, ymm14, Ry(from)
                ; vpxor Ry(to), Ry(from), ymm14
                ; vpsrlq Ry(to), Ry(to), Rx(amount)
                ; vpxor Ry(to), Ry(to), ymm14
            ),
        }
    }

    fn select(&mut self, condition: Condition, kind: Kind, to: u8, [left, right, if_true, if_false]: [u8; 4]) {
        match (condition, kind) {
            (Condition::Ne | Condition::Le | Condition::Ge, _) => {
                return self.select(condition.negated(), kind, to, [left, right, if_false, if_true]);
            }
            (Condition::Lt, _) => return self.select(Condition::Gt, kind, to, [right, left, if_true, if_false]),
            (Condition::Eq, Kind::Int) => emit!(self ; vpcmpeqd ymm14, Ry(left), Ry(right)),
            (Condition::Eq, _) => emit!(self ; vpcmpeqq ymm14, Ry(left), Ry(right)),
            (Condition::Gt, Kind::Int) => emit!(self ; vpcmpgtd ymm14, Ry(left), Ry(right)),
            (Condition::Gt, _) => emit!(self ; vpcmpgtq ymm14, Ry(left), Ry(right)),
        }
        emit!(self ; vpblendvb Ry(to), Ry(if_false), Ry(if_true), ymm14);
    }
}
