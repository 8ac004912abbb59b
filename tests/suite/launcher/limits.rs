//! The VM at the limits that the system and its options set.

use super::sandbox::{Run, Sandbox};
use anyhow::Result;
use merapi_driver::{Exit, clean_command};
use merapi_tests::selection::time_factor;

fn run_within(sandbox: &Sandbox, mebibytes: u32, args: &[&str]) -> Result<Run> {
    let merapi = sandbox.merapi.on(sandbox.jdk);
    let mut shell = clean_command("sh".as_ref());
    shell.args(["-c", &format!("ulimit -v {} && exec \"$@\"", mebibytes << 10), "sh"]);
    sandbox.finish(shell.arg(merapi.get_program()).args(merapi.get_args()).args(["-cp", "classes"]).args(args))
}

pub fn address_space(sandbox: &Sandbox) -> Result<()> {
    // An emulator needs address space of its own.
    if time_factor()? > 1 {
        return Ok(());
    }
    let heap = run_within(sandbox, 3072, &["Probe", "heap"])?;
    heap.expect((128 << 20..1 << 30).contains(&heap.number()?), "a default heap that fits")?;
    let threads = run_within(sandbox, 3072, &["Excess", "threads"])?;
    threads.expect(threads.output()?.starts_with("unable to create native thread"), "an OutOfMemoryError")?;
    run_within(sandbox, 3072, &["-Xmx4g", "Probe", "heap"])?.is_refused("address space")
}

pub fn full_code_cache(sandbox: &Sandbox) -> Result<()> {
    let run = sandbox.run(&[
        "-Xcomp",
        "-XX:+PrintCompilation",
        "-XX:ReservedCodeCacheSize=1m",
        "-cp",
        "classes",
        "Excess",
        "code",
    ])?;
    let output = run.output()?;
    run.expect(output.contains("code cache is full") && output.contains("7, 8]"), "a full cache, and then the result")
}

pub fn fault_in_compiled_code(sandbox: &Sandbox) -> Result<()> {
    let run = sandbox.run(&[
        "-Xbatch",
        "-XX:CompileCommand=dontinline,Excess::peek",
        "-cp",
        "classes",
        "Excess",
        "memory",
    ])?;
    run.expect(run.finished.exit != Exit::Code(0), "a failure")?;
    [
        "SIGSEGV at address 0x8, in compiled code",
        "at Excess::peek (line 7",
        "Optimizing)\n\tat Excess::memory",
        "at Excess::main",
    ]
    .iter()
    .try_for_each(|part| run.expect(run.finished.stderr.contains(part), part))
}
