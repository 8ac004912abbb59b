//! Seeded damage to real and hand-built classes: no panic, and HotSpot's verdict.
//!
//! `MUTANTS` sets how many classes are compared, and `MUTANT_SEED` which. If `MUTANT_VM` names a `java` command, that
//! defines and links them too.

use std::env;

use fastrand::Rng;
use vm_classfile::*;

use crate::assembler::assemble;
use crate::verdict::{self, Verdict};
use crate::{jdk, subroutines, verifier};

/// Small classes that HotSpot lets any loader define.
fn library_classes() -> Vec<Vec<u8>> {
    let is_open = |name: &Utf8<'_>| name.starts_with(b"java/") && jdk::CLASSES[name.0].flags.is_public();
    let is_portable = |bytes: &&Vec<u8>| {
        let class = ClassFile::parse(bytes).unwrap();
        !class.name.starts_with(b"java/") && class.super_name.iter().chain(&class.interfaces).all(is_open)
    };
    jdk::BASE.iter().filter(|bytes| bytes.len() < 6000).filter(is_portable).cloned().collect()
}

fn damage(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let class = ClassFile::parse(original).unwrap();
    let method = rng.choice(&class.methods);
    let code = method.and_then(|method| method.code(&class.pool));
    let region = match rng.u8(..10) {
        0..=3 => code.map(|code| code.bytes),
        4 => code.and_then(|code| code.attributes.find(&class.pool, "StackMapTable")),
        5 => method.and_then(|method| method.attributes.find(&class.pool, "Code")),
        6 => Some(&original[original.len() * 7 / 8..]),
        _ => None,
    };
    let region = region.filter(|region| !region.is_empty()).unwrap_or(original);
    let start = region.as_ptr().addr() - original.as_ptr().addr();
    let mut bytes = original.to_vec();
    if rng.u8(..4) == 0 {
        bytes[7] = rng.u8(45..=bytes[7].min(55));
    }
    for _ in 0..1 + rng.u8(..5) / 4 {
        let byte = &mut bytes[start + rng.usize(..region.len())];
        *byte = match rng.u8(..5) {
            0 => rng.u8(..),
            1 => *byte ^ 1 << rng.u8(..8),
            2 => byte.wrapping_add_signed(rng.i8(-4..=4)),
            3 => 0,
            _ => region[rng.usize(..region.len())],
        };
    }
    bytes
}

fn mutants(seed: u64, count: usize) -> Vec<Vec<u8>> {
    let library = library_classes();
    let examples = subroutines::EXAMPLES.iter().map(|text| assemble(49, "f(I)V", text));
    let hand_built: Vec<_> = verifier::cases().map(|case| case.0).chain(examples.cycle().take(40)).collect();
    let rng = &mut Rng::with_seed(seed);
    let mutant = |number| {
        let originals = if number % 4 == 0 { &hand_built } else { &library };
        damage(rng.choice(originals).unwrap(), rng)
    };
    (0..count).map(mutant).collect()
}

#[test]
fn nothing_panics() {
    let mut accepted = 0;
    for bytes in mutants(1, 10_000) {
        let is_accepted = verdict::ours(&bytes).is_accepted();
        let Ok(class) = ClassFile::parse(&bytes) else { continue };
        assert!(print::class(&class).to_string().starts_with("class "));
        let explain = |method: &Member<'_>| {
            let Some(code) = method.code(&class.pool) else { return };
            code.instructions().take(20).for_each(|(bci, _)| drop(null_pointer_message(&class, method, &code, bci)));
        };
        if is_accepted {
            accepted += 1;
            class.methods.iter().for_each(explain);
        }
    }
    assert!((1000..5000).contains(&accepted), "{accepted}");
}

#[test]
fn every_truncation_is_refused() {
    let bytes = &library_classes()[0];
    for length in 0..bytes.len() {
        assert_eq!(ClassFile::parse(&bytes[..length]).unwrap_err().message, "Truncated class file");
    }
}

/// Whether HotSpot's verdict rests on a check that is the virtual machine's, such as access to the superclass.
fn is_about_other_classes(theirs: &Verdict) -> bool {
    !matches!(&*theirs.kind, "Accepted" | "VerifyError" | "ClassFormatError" | "UnsupportedClassVersionError")
}

#[test]
fn verdicts_are_hotspots() {
    let setting = |name, default| env::var(name).map_or(default, |text| text.parse().unwrap());
    let mutants = mutants(setting("MUTANT_SEED", 2) as u64, setting("MUTANTS", 5000));
    let hotspots = verdict::hotspots(&mutants);
    let pairs = mutants.iter().zip(&hotspots).filter(|(_, theirs)| !is_about_other_classes(theirs));
    compare("the library", pairs.map(|(bytes, theirs)| (bytes, verdict::ours(bytes), theirs)));
    if let Some(java) = env::var_os("MUTANT_VM") {
        let ours = verdict::of_vm(java.as_ref(), &mutants);
        compare("the VM", mutants.iter().zip(ours).zip(&hotspots).map(|((bytes, ours), theirs)| (bytes, ours, theirs)));
    }
}

fn compare<'a>(judge: &str, verdicts: impl Iterator<Item = (&'a Vec<u8>, Verdict, &'a Verdict)>) {
    let (mut total, mut holes, mut refusals, mut other_errors) = (0, 0, 0, 0);
    for (bytes, ours, theirs) in verdicts {
        total += 1;
        match (ours.is_accepted(), theirs.is_accepted()) {
            (true, false) => holes += 1,
            (false, true) => refusals += 1,
            _ => {
                other_errors += usize::from(ours.kind != theirs.kind);
                continue;
            }
        }
        let listing = ClassFile::parse(bytes).map(|class| print::class(&class).to_string()).unwrap_or_default();
        println!("{listing}ours: {ours:?}\nHotSpot's: {theirs:?}\n");
    }
    println!(
        "Of {total} classes, {judge} accepts {holes} that HotSpot refuses, refuses {refusals} that it accepts, and \
         refuses {other_errors} with another kind of error."
    );
    assert!(holes == 0 && refusals <= total / 2000 && other_errors <= total / 100);
}
