//! Each pass turns its method in `Passes.java` into the IR of its snapshot, and its switch turns that off.

use super::Sandbox;
use anyhow::{Result, ensure};
use merapi_driver::workspace;
use regex_lite::{Captures, Regex};
use std::fs;

/// Each pass, with its method.
const PASSES: &[(&str, &str)] = &[
    ("inlining", "inlining"),
    ("redundancy", "redundancy"),
    ("complete-unrolling", "completeUnrolling"),
    ("unswitching", "unswitching"),
    ("peeling", "peeling"),
    ("escape", "escape"),
    ("selects", "selects"),
    ("hoisting", "hoisting"),
    ("promotion", "promotion"),
    ("closed-forms", "closedForms"),
    ("range-checks", "rangeChecks"),
    ("vectorize", "vectorize"),
    ("unrolling", "unrolling"),
    ("carrying", "carrying"),
    ("merged-checks", "mergedChecks"),
    ("dead-stores", "deadStores"),
    ("polls", "polls"),
];

/// The first final IR in `output`, without states and frequencies, and numbered in the order of the text.
fn final_ir(output: &str) -> Result<String> {
    let lines = output.lines().skip_while(|line| !line.ends_with("after all passes:")).skip(1);
    let text: String = lines.take_while(|line| !line.is_empty()).map(|line| format!("{line}\n")).collect();
    let text = Regex::new("(?m)(, frequency .*| +@ .*| +)$")?.replace_all(&text, "");
    let mut seen: Vec<String> = Vec::new();
    let renumbered = Regex::new(r"\b([vb])\d+\b")?.replace_all(&text, |name: &Captures| {
        if !seen.iter().any(|known| *known == name[0]) {
            seen.push(name[0].into());
        }
        let earlier = seen.iter().filter(|known| known.starts_with(&name[1])).take_while(|known| **known != name[0]);
        format!("{}{}", &name[1], earlier.count())
    });
    Ok(renumbered.into())
}

pub fn each_pass_does_its_work(sandbox: &Sandbox) -> Result<()> {
    let interpreted = sandbox.run(&["-Xint", "-cp", "classes", "Passes"])?;
    for &(pass, method) in PASSES {
        let ir_under = |switch: &str| {
            let print = format!("-XX:PrintIR=Passes::{method}");
            let run = sandbox.run(&["-Xbatch", "-XX:+VerifyIR", switch, &print, "-cp", "classes", "Passes"])?;
            run.expect(run.output()?.ends_with(interpreted.output()?), "the interpreter's result")?;
            final_ir(run.output()?)
        };
        let (found, path) = (ir_under("-Xmixed")?, workspace::root().join(format!("tests/snapshots/{pass}.txt")));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(&path, &found)?;
        }
        let expected = fs::read_to_string(&path)?.replace('\r', "");
        let difference = similar::TextDiff::from_lines(&expected, &found).unified_diff().to_string();
        ensure!(difference.is_empty(), "{pass} changed; UPDATE_SNAPSHOTS=1 accepts that:\n{difference}");
        ensure!(ir_under(&format!("-XX:DisablePasses={pass}"))? != found, "{method} is the same without {pass}");
    }
    Ok(())
}

pub fn every_method_compiles(sandbox: &Sandbox) -> Result<()> {
    let only = "-XX:CompileCommand=compileonly,java.lang.String*::*";
    let run = sandbox.run(&["-XX:+CompileAllAtExit", "-XX:+VerifyIR", only, "-cp", "classes", "Passes"])?;
    run.expect(Regex::new(r"Compiled \d{3,} methods in both tiers: 0 failures")?.is_match(run.output()?), "no failure")
}

pub fn statistics_count_deoptimisations(sandbox: &Sandbox) -> Result<()> {
    let run = sandbox.run(&["-XX:+CITime", "-Xbatch", "-XX:+DeoptimizeALot", "-cp", "classes", "Passes"])?;
    let layout = Regex::new(
        r"(?s)Compilations\n.* ms  optimising tier.*Stages\n.* ms  Cranelift.*Deoptimisations\n +\d+  stress",
    )?;
    run.expect(layout.is_match(run.output()?), "compilations, stages and deoptimisations")
}

pub fn recursive_code_that_lost_a_bet_is_left(sandbox: &Sandbox) -> Result<()> {
    let run = sandbox.run(&["-Xbatch", "-XX:+PrintDeoptimization", "-cp", "classes", "LateLeaves"])?;
    let deoptimisations = run.output()?.matches("deoptimizing LateLeaves::leaves").count();
    run.expect(run.output()?.ends_with("262144") && (1..1000).contains(&deoptimisations), "a few hundred at most")
}

pub fn unknown_pass_is_refused(sandbox: &Sandbox) -> Result<()> {
    sandbox.run(&["-XX:DisablePasses=escape,polish", "-cp", "classes", "Passes"])?.is_refused("polish")
}
