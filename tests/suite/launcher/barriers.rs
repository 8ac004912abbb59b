//! The instructions that order memory in compiled code. No run on an emulator would miss one.

use super::Sandbox;
use anyhow::{Result, ensure};

/// A method of the `Barriers` fixture, and its ordering instructions on x86-64 and on aarch64.
const EXPECTED: &[(&str, &[&str], &[&str])] = &[
    ("plainAccess", &[], &[]),
    ("volatileLoad", &[], &["ldar"]),
    ("volatileStore", &["atomic"], &["atomic"]),
    ("locked", &["atomic"; 2], &["atomic"; 2]),
    ("newArray", &[], &["fence"]),
    ("finalField", &[], &["fence"; 2]),
    ("releaseFence", &[], &["fence"]),
    ("fullFence", &["fence"], &["fence"]),
];

/// How each kind of instruction starts. Without LSE, an atomic update is a loop that ends in `stlxr`.
const MNEMONICS: &[(&str, &[&str])] = &[
    ("ldar", &["ldar"]),
    ("atomic", &["xchg", "lock ", "swpal", "casal", "stlxr"]),
    ("fence", &["mfence", "dmb ish"]),
];

/// Those in the last listing of `method`.
fn ordering_instructions(output: &str, method: &str) -> Option<Vec<&'static str>> {
    let listing = output.rsplit_once(&format!("Barriers::{method} as machine code:\n"))?.1;
    let kind_of = |line: &str| {
        let instruction = line.split_once("  ")?.1;
        let found = MNEMONICS.iter().find(|(_, starts)| starts.iter().any(|start| instruction.starts_with(start)));
        found.map(|&(kind, _)| kind)
    };
    Some(listing.lines().take_while(|line| !line.is_empty()).filter_map(kind_of).collect())
}

pub fn barriers_in_compiled_code(sandbox: &Sandbox) -> Result<()> {
    for tier in ["-XX:TieredStopAtLevel=1", "-XX:TieredStopAtLevel=4"] {
        let flags = [tier, "-Xbatch", "-XX:PrintIR=Barriers::", "-XX:CompileCommand=exclude,Barriers::main"];
        let run = sandbox.run(&[&flags[..], &["-cp", "classes", "Barriers"]].concat())?;
        let output = run.output()?;
        for &(method, on_x86_64, on_aarch64) in EXPECTED {
            let expected = if output.ends_with("cpu aarch64") { on_aarch64 } else { on_x86_64 };
            let found = ordering_instructions(output, method);
            ensure!(found.as_deref() == Some(expected), "{method} with {tier} has {found:?}, not {expected:?}");
        }
    }
    Ok(())
}
