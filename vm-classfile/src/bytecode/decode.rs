//! Turns bytes into [`Instruction`]s (JVMS 6.5).

use crate::reader::{Reader, Truncated};
use crate::{BasicType, Bci, BinaryOp, Code, Condition, Instruction, InvokeKind, Kind, StackOp, Switch};

// Opcodes come in runs, ordered as these tables are.
const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];
const ELEMENTS: [BasicType; 8] = {
    use BasicType::*;
    [Int, Long, Float, Double, Reference, Byte, Char, Short]
};
const STACK_OPS: [StackOp; 9] = {
    use StackOp::*;
    [Pop, Pop2, Dup, DupX1, DupX2, Dup2, Dup2X1, Dup2X2, Swap]
};
const ARITHMETIC: [BinaryOp; 5] = [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::Div, BinaryOp::Rem];
const BITWISE: [BinaryOp; 6] = {
    use BinaryOp::*;
    [Shl, Shr, Ushr, And, Or, Xor]
};
const CONVERTED: [BasicType; 15] = {
    use BasicType::*;
    [Long, Float, Double, Int, Float, Double, Int, Long, Double, Int, Long, Float, Byte, Char, Short]
};
const CONDITIONS: [Condition; 6] = {
    use Condition::*;
    [Eq, Ne, Lt, Ge, Gt, Le]
};
const INVOKES: [InvokeKind; 3] = [InvokeKind::Virtual, InvokeKind::Special, InvokeKind::Static];
/// By `newarray`'s operand, from 4.
const NEW_ARRAY_ELEMENTS: [BasicType; 8] = {
    use BasicType::*;
    [Boolean, Char, Float, Double, Byte, Short, Int, Long]
};

/// An unknown opcode, an impossible operand, or an instruction that runs past the end.
struct Malformed;

impl From<Truncated> for Malformed {
    fn from(_: Truncated) -> Self {
        Self
    }
}

impl<'a> Code<'a> {
    /// The instruction at `bci` and the index of the next. Panics if there is none, so the code must be verified.
    #[inline]
    pub fn decode(&self, bci: Bci) -> (Instruction<'a>, Bci) {
        self.try_decode(bci).expect("verified code has an instruction at this index")
    }

    /// Like [`Code::decode`], but none for malformed bytes. Indices and targets are not checked.
    #[inline]
    pub fn try_decode(&self, bci: Bci) -> Option<(Instruction<'a>, Bci)> {
        let mut reader = Reader::new(self.bytes.get(bci.index()..)?);
        let instruction = read_instruction(&mut reader, bci).ok()?;
        Some((instruction, Bci((self.bytes.len() - reader.rest.len()) as u32)))
    }

    /// Every instruction, up to the first malformed one.
    #[inline]
    pub fn instructions(&self) -> impl Iterator<Item = (Bci, Instruction<'a>)> + use<'a> {
        self.instructions_in(Bci(0), self.end())
    }

    /// The instructions from `start` up to, but without, `end`.
    #[inline]
    pub fn instructions_in(&self, start: Bci, end: Bci) -> impl Iterator<Item = (Bci, Instruction<'a>)> + use<'a> {
        let (code, mut bci) = (*self, start);
        std::iter::from_fn(move || {
            let (instruction, next) = if bci < end { code.try_decode(bci)? } else { return None };
            Some((std::mem::replace(&mut bci, next), instruction))
        })
    }
}

#[inline]
fn read_instruction<'a>(reader: &mut Reader<'a>, bci: Bci) -> Result<Instruction<'a>, Malformed> {
    use Instruction::*;
    let opcode = reader.u8()?;
    let nth = |first: u8| usize::from(opcode - first);
    let near = |offset: u16| Bci(bci.0.wrapping_add_signed((offset as i16).into()));
    let far = |offset: i32| Bci(bci.0.wrapping_add_signed(offset));
    Ok(match opcode {
        0x00 => Nop,
        0x01 => Null,
        0x02..=0x08 => Int(nth(0x02) as i32 - 1),
        0x09..=0x0a => Long(nth(0x09) as i64),
        0x0b..=0x0d => Float(nth(0x0b) as f32),
        0x0e..=0x0f => Double(nth(0x0e) as f64),
        0x10 => Int((reader.u8()? as i8).into()),
        0x11 => Int((reader.u16()? as i16).into()),
        0x12 => LoadConstant(reader.u8()?.into()),
        0x13..=0x14 => LoadConstant(reader.u16()?),
        0x15..=0x19 => Load(KINDS[nth(0x15)], reader.u8()?.into()),
        0x1a..=0x2d => Load(KINDS[nth(0x1a) / 4], nth(0x1a) as u16 % 4),
        0x2e..=0x35 => ArrayLoad(ELEMENTS[nth(0x2e)]),
        0x36..=0x3a => Store(KINDS[nth(0x36)], reader.u8()?.into()),
        0x3b..=0x4e => Store(KINDS[nth(0x3b) / 4], nth(0x3b) as u16 % 4),
        0x4f..=0x56 => ArrayStore(ELEMENTS[nth(0x4f)]),
        0x57..=0x5f => Stack(STACK_OPS[nth(0x57)]),
        0x60..=0x73 => Binary(KINDS[nth(0x60) % 4], ARITHMETIC[nth(0x60) / 4]),
        0x74..=0x77 => Negate(KINDS[nth(0x74)]),
        0x78..=0x83 => Binary(KINDS[nth(0x78) % 2], BITWISE[nth(0x78) / 2]),
        0x84 => Increment(reader.u8()?.into(), (reader.u8()? as i8).into()),
        0x85..=0x93 => Convert(KINDS[nth(0x85) / 3 % 4], CONVERTED[nth(0x85)]),
        0x94 => Compare(Kind::Long, -1),
        0x95..=0x98 => Compare(KINDS[2 + nth(0x95) / 2], [-1, 1][nth(0x95) % 2]),
        0x99..=0x9e => IfZero(Kind::Int, CONDITIONS[nth(0x99)], near(reader.u16()?)),
        0x9f..=0xa4 => IfCompare(Kind::Int, CONDITIONS[nth(0x9f)], near(reader.u16()?)),
        0xa5..=0xa6 => IfCompare(Kind::Reference, CONDITIONS[nth(0xa5)], near(reader.u16()?)),
        0xa7 => Goto(near(reader.u16()?)),
        0xa8 => Jsr(near(reader.u16()?)),
        0xa9 => Ret(reader.u8()?.into()),
        0xaa..=0xab => Switch(read_switch(reader, bci, opcode == 0xaa)?),
        0xac..=0xb0 => Return(Some(KINDS[nth(0xac)])),
        0xb1 => Return(None),
        0xb2 => GetStatic(reader.u16()?),
        0xb3 => PutStatic(reader.u16()?),
        0xb4 => GetField(reader.u16()?),
        0xb5 => PutField(reader.u16()?),
        0xb6..=0xb8 => Invoke(INVOKES[nth(0xb6)], reader.u16()?),
        0xb9 => Invoke(InvokeKind::Interface, (reader.u32()? >> 16) as u16),
        0xba => InvokeDynamic((reader.u32()? >> 16) as u16),
        0xbb => New(reader.u16()?),
        0xbc => {
            let element = NEW_ARRAY_ELEMENTS.get(usize::from(reader.u8()?.wrapping_sub(4)));
            NewPrimitiveArray(*element.ok_or(Malformed)?)
        }
        0xbd => NewReferenceArray(reader.u16()?),
        0xbe => ArrayLength,
        0xbf => Throw,
        0xc0 => CheckCast(reader.u16()?),
        0xc1 => InstanceOf(reader.u16()?),
        0xc2 => MonitorEnter,
        0xc3 => MonitorExit,
        0xc4 => read_wide(reader)?,
        0xc5 => NewMultiArray(reader.u16()?, reader.u8()?),
        0xc6..=0xc7 => IfZero(Kind::Reference, CONDITIONS[nth(0xc6)], near(reader.u16()?)),
        0xc8 => Goto(far(reader.i32()?)),
        0xc9 => Jsr(far(reader.i32()?)),
        _ => return Err(Malformed),
    })
}

fn read_wide<'a>(reader: &mut Reader<'a>) -> Result<Instruction<'a>, Malformed> {
    let (opcode, slot) = (usize::from(reader.u8()?), reader.u16()?);
    Ok(match opcode {
        0x15..=0x19 => Instruction::Load(KINDS[opcode - 0x15], slot),
        0x36..=0x3a => Instruction::Store(KINDS[opcode - 0x36], slot),
        0x84 => Instruction::Increment(slot, (reader.u16()? as i16).into()),
        0xa9 => Instruction::Ret(slot),
        _ => return Err(Malformed),
    })
}

fn read_switch<'a>(reader: &mut Reader<'a>, origin: Bci, is_table: bool) -> Result<Switch<'a>, Malformed> {
    reader.take(Switch::padding(origin))?;
    let default = Bci(origin.0.wrapping_add_signed(reader.i32()?));
    let (low, words) = if is_table {
        let (low, high) = (reader.i32()?, reader.i32()?);
        if low > high {
            return Err(Malformed);
        }
        (Some(low), high.abs_diff(low) as usize + 1)
    } else {
        (None, reader.u32()? as usize * 2)
    };
    Ok(Switch { default, origin, low, words: reader.take(words * 4)?.as_chunks().0 })
}

impl Switch<'_> {
    /// The bytes between the opcode at `bci` and its aligned operands.
    pub(crate) fn padding(bci: Bci) -> usize {
        3 - bci.index() % 4
    }
}
