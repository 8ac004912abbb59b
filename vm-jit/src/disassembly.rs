//! Lists installed machine code, with the source lines that it came from and what its calls are for.
//!
//! Jump tables and constants lie among the instructions. So after an instruction that never falls through, all is data
//! up to the next place where Cranelift starts a block, a branch goes, or a wide vector loop begins.

use crate::arch::{self, InstructionSet};
use crate::code::{Code, Site};
use cranelift_codegen::CompiledCode;
use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use vm_classfile::Bci;
use vm_core::MethodRef;
use yaxpeax_arch::{AddressBase, Arch, Decoder, LengthedInstruction, U8Reader};

const DATA_BYTES_PER_LINE: usize = 16;

/// What a listing must know of a CPU's assembly language.
pub struct Syntax {
    /// How the mnemonics of branches start.
    pub branches: &'static [&'static str],
    /// The mnemonics of the instructions that never fall through.
    pub endings: &'static [&'static str],
    /// Whether a relative address counts from the end of its instruction, rather than the start.
    pub counts_from_end: bool,
}

struct Line {
    text: String,
    end: usize,
    branch_target: Option<usize>,
    falls_through: bool,
}

/// The instruction at `offset`, with its relative address made an offset into the code.
fn instruction(bytes: &[u8], offset: usize) -> Option<Line> {
    let decoded = <InstructionSet as Arch>::Decoder::default().decode(&mut U8Reader::new(&bytes[offset..])).ok()?;
    let (mut text, end) = (decoded.to_string(), offset + 0.wrapping_offset(decoded.len()).to_linear());
    let mnemonic = text.split(' ').next().unwrap_or_default();
    let is_branch = arch::SYNTAX.branches.iter().any(|start| mnemonic.starts_with(start));
    let falls_through = !arch::SYNTAX.endings.contains(&mnemonic);
    let mut branch_target = None;
    if let Some((head, distance)) = text.split_once('$')
        && let Ok(distance) = isize::from_str_radix(&distance.replace("0x", ""), 16)
    {
        let target = if arch::SYNTAX.counts_from_end { end } else { offset }.wrapping_add_signed(distance);
        (text, branch_target) = (format!("{head}{target:#06x}"), is_branch.then_some(target));
    }
    Some(Line { text, end, branch_target, falls_through })
}

fn data(bytes: &[u8], offset: usize, next_start: Option<usize>) -> Line {
    let end = next_start.unwrap_or(bytes.len()).min(offset + DATA_BYTES_PER_LINE);
    let text = bytes[offset..end].iter().fold(String::from("data"), |text, byte| format!("{text} {byte:02x}"));
    Line { text, end, branch_target: None, falls_through: false }
}

fn place(method: MethodRef, bci: Bci) -> String {
    match method.code().and_then(|code| code.line_at(method.class().pool(), bci)) {
        Some(line) => format!("{method} line {line}"),
        None => format!("{method} @ {bci}"),
    }
}

fn purpose(code: &Code, site: &Site) -> String {
    let frame = &code.frames[code.states[site.state].frame];
    match site.reason {
        Some(reason) => {
            format!("deoptimise: {}, at {}", reason.surprise.explanation(), place(reason.method, reason.bci))
        }
        None => format!("safepoint at {}", place(frame.method, frame.bci)),
    }
}

pub fn write_listing(out: &mut impl Write, code: &Code, compiled: &CompiledCode) -> fmt::Result {
    // SAFETY: the code is linked, is never patched, and is not freed before it has been installed.
    let bytes = unsafe { std::slice::from_raw_parts(code.start() as *const u8, code.addresses.len()) };
    let mut starts: BTreeSet<_> = compiled.bb_starts.iter().map(|&start| start as usize).collect();
    starts.extend(code.wide_entries.iter().map(|entry| entry.load(Relaxed) - code.start()));
    let (mut offset, mut is_reached, mut source) = (0, true, String::new());
    while offset < bytes.len() {
        let decoded = (is_reached || starts.contains(&offset)).then(|| instruction(bytes, offset)).flatten();
        let places: Vec<_> = code.origins.at(offset as u32).map(|origin| place(origin.method, origin.bci)).collect();
        if decoded.is_some() && std::mem::replace(&mut source, places.join(" in ")) != source {
            writeln!(out, "        ; {source}")?;
        }
        let line = decoded.unwrap_or_else(|| data(bytes, offset, starts.range(offset + 1..).next().copied()));
        match code.sites.binary_search_by_key(&line.end, |site| site.return_offset as usize) {
            Ok(index) => writeln!(out, "{offset:#06x}  {:40} ; {}", line.text, purpose(code, &code.sites[index]))?,
            Err(_) => writeln!(out, "{offset:#06x}  {}", line.text)?,
        }
        starts.extend(line.branch_target.filter(|&target| target < bytes.len()));
        (offset, is_reached) = (line.end, line.falls_through);
    }
    Ok(())
}
