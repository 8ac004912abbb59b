//! What the interpreter learns about a method for the optimising tier.
//!
//! Threads update the counts without synchronisation, so they are approximate. Only a zero is ever relied on, and
//! then behind a guard.

pub(crate) mod further_receivers;

use crate::{Class, ClassRef};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU16, AtomicU32, Ordering::Relaxed};
use vm_classfile::{Bci, Code, Instruction, InvokeKind};

#[derive(Default)]
#[repr(transparent)]
pub struct Counter(AtomicU32);

impl Counter {
    #[inline(always)]
    pub fn increment(&self) -> u32 {
        let count = self.get().wrapping_add(1);
        self.set(count);
        count
    }

    #[inline(always)]
    pub fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, count: u32) {
        self.0.store(count, Relaxed);
    }
}

/// A count, and the value at which the compiler wants to hear of it.
#[derive(Default)]
#[repr(C)]
pub struct Trigger {
    pub count: Counter,
    pub limit: Counter,
}

impl Trigger {
    /// Counts one event, and tells whether the limit is reached.
    #[inline(always)]
    pub fn tick(&self) -> bool {
        self.count.increment() >= self.limit.get()
    }

    pub fn fire_after(&self, events: u32) {
        self.limit.set(self.count.get().saturating_add(events));
    }
}

/// The record of one branch, switch case, call or type test.
#[derive(Default)]
pub struct Site {
    bci: Bci,
    /// A branch's not-taken and taken counts, a case's count, or the counts of `classes`.
    pub counts: [Counter; 2],
    classes: [AtomicU32; 2],
    other_classes: Counter,
    pub nulls: Counter,
}

impl Site {
    /// Tells whether the class is one of the first two.
    #[inline(always)]
    pub fn record_class(&self, class: ClassRef) -> bool {
        let address = class.address() as u32;
        for (known, count) in self.classes.iter().zip(&self.counts) {
            let seen = known.load(Relaxed);
            if seen == address || seen == 0 {
                known.store(address, Relaxed);
                count.increment();
                return true;
            }
        }
        self.other_classes.increment();
        false
    }

    #[inline(always)]
    pub fn record_receiver(&self, class: ClassRef) {
        if !self.record_class(class) {
            further_receivers::record(self, class);
        }
    }

    /// As `classes`, with the further receivers of a call. Those are hints: one may belong to another call.
    pub fn receivers(&self) -> (Vec<(ClassRef, u32)>, u32) {
        let (mut classes, mut others) = self.classes();
        for (class, count) in (others > 0).then(|| further_receivers::of(self)).into_iter().flatten() {
            classes.push((class, count));
            others = others.saturating_sub(count);
        }
        classes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        (classes, others)
    }

    /// The recorded classes with their counts, commonest first, and the count of all others.
    pub fn classes(&self) -> (Vec<(ClassRef, u32)>, u32) {
        let recorded =
            self.classes.iter().zip(&self.counts).filter_map(|(class, count)| Some((class_in(class)?, count.get())));
        let mut classes: Vec<_> = recorded.collect();
        classes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        classes.dedup_by_key(|(class, _)| *class);
        (classes, self.other_classes.get())
    }
}

fn class_in(cell: &AtomicU32) -> Option<ClassRef> {
    let address = cell.load(Relaxed);
    // SAFETY: the cell is cleared before its class is unloaded.
    (address != 0).then(|| unsafe { Class::from_address(address as usize) })
}

bitflags::bitflags! {
    /// Unusual things that happened at an instruction, on which compiled code must not bet again.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Surprises: u16 {
        /// One of the instruction's own checks threw.
        const FAILED_CHECK = 1;
        /// An exception came out of the instruction.
        const EXCEPTION = 2;
        /// A branch went where the counts said it never goes.
        const BRANCH = 4;
        /// An object had another class than recorded.
        const CLASS = 8;
        /// A check that was moved in front of this loop failed.
        const HOISTED_CHECK = 16;
        /// The instruction was reached before it was resolved, or its class initialised.
        const UNRESOLVED = 32;
        /// An intrinsic met a case that it leaves to the method itself.
        const INTRINSIC = 64;
        /// One of the forgivable bets was lost here once.
        const FORGIVEN = 128;
        /// The bets that get a second chance, since what the interpreter sees next may be enough to put them right.
        const FORGIVABLE = Self::CLASS.bits() | Self::HOISTED_CHECK.bits() | Self::RANGE.bits();
        /// The range checks of this loop could not be made once in front of it.
        const RANGE = 256;
        /// A call found no method that it may run.
        const LINKAGE = 512;
        /// Template code ran often enough to be optimised.
        const HOT = 1024;
        /// There was no memory short of a collection.
        const ALLOCATION = 2048;
        /// A reference was stored in an array that was not of its declared class.
        const ARRAY_CLASS = 4096;
        /// The surprises that the interpreter records by itself, when it runs into them next.
        const EVIDENT = Self::FAILED_CHECK.bits() | Self::BRANCH.bits() | Self::CLASS.bits();
        /// One of several evident surprises.
        const UNATTRIBUTED = 8192;
        /// Two objects or arrays that this loop uses were one.
        const ALIAS = 16384;
        /// A dividend was negative.
        const NEGATIVE = 32768;
    }
}

impl Surprises {
    /// What went against a bet, in a user's words.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::FAILED_CHECK => "null, bounds, cast or division check failed",
            Self::EXCEPTION => "first exception here",
            Self::BRANCH => "branch never taken before",
            Self::CLASS => "class not seen here before",
            Self::HOISTED_CHECK => "check moved out of the loop failed",
            Self::UNRESOLVED => "code never reached before",
            Self::INTRINSIC => "case that the intrinsic leaves out",
            Self::RANGE => "loop may leave the array's bounds",
            Self::LINKAGE => "call failed to link",
            Self::HOT => "template code grew hot",
            Self::ALLOCATION => "allocation needed a collection",
            Self::ARRAY_CLASS => "array is of a subclass",
            Self::ALIAS => "loop reads and writes one array under two names",
            Self::NEGATIVE => "first negative dividend",
            Self::UNATTRIBUTED => "one of several bets near here failed",
            _ => "rare case left to the interpreter",
        }
    }
}

pub struct Profile {
    pub calls: Trigger,
    pub back_edges: Trigger,
    code: Option<Code<'static>>,
    sites: OnceLock<Box<[Site]>>,
    surprises: OnceLock<Box<[AtomicU16]>>,
}

impl Profile {
    pub(crate) fn new(code: Option<Code<'static>>) -> Profile {
        let (calls, back_edges) = Default::default();
        Profile { calls, back_edges, code, sites: OnceLock::new(), surprises: OnceLock::new() }
    }

    /// The records of the instruction at `bci`: one, or for a switch one for each case and then the default.
    pub fn sites_at(&self, bci: Bci) -> &[Site] {
        let sites = self.sites.get_or_init(|| self.code.as_ref().map(sites_of).unwrap_or_default());
        let rest = &sites[sites.partition_point(|site| site.bci < bci)..];
        &rest[..rest.partition_point(|site| site.bci == bci)]
    }

    pub fn surprises_at(&self, bci: Bci) -> Surprises {
        let recorded = self.surprises.get().and_then(|all| all.get(bci.0 as usize));
        Surprises::from_bits_retain(recorded.map_or(0, |flags| flags.load(Relaxed)))
    }

    pub fn record_surprise(&self, bci: Bci, surprise: Surprises) {
        let length = self.code.map_or(0, |code| code.bytes.len());
        let all = self.surprises.get_or_init(|| (0..length).map(|_| AtomicU16::new(0)).collect());
        if let Some(flags) =
            all.get(bci.0 as usize).filter(|flags| flags.load(Relaxed) & surprise.bits() != surprise.bits())
        {
            flags.fetch_or(surprise.bits(), Relaxed);
        }
    }

    pub(crate) fn forget_unloading_classes(&self) {
        for site in self.sites.get().into_iter().flatten() {
            for (class, count) in site.classes.iter().zip(&site.counts) {
                if class_in(class).is_some_and(Class::is_unloading) {
                    class.store(0, Relaxed);
                    count.set(0);
                }
            }
        }
    }
}

fn sites_of(code: &Code) -> Box<[Site]> {
    let mut sites = Vec::new();
    for (bci, instruction) in code.instructions() {
        sites.resize_with(sites.len() + site_count(instruction), || Site { bci, ..Site::default() });
    }
    sites.into()
}

fn site_count(instruction: Instruction) -> usize {
    match instruction {
        Instruction::IfZero(..)
        | Instruction::IfCompare(..)
        | Instruction::Invoke(InvokeKind::Virtual | InvokeKind::Interface, _)
        | Instruction::CheckCast(_)
        | Instruction::InstanceOf(_) => 1,
        Instruction::Switch(switch) => switch.cases().len() + 1,
        _ => 0,
    }
}
