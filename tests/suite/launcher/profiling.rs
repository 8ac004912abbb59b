//! `--profile`, `--flame-graph` and `--record`.

use super::Sandbox;
use anyhow::{Result, ensure};
use merapi_driver::Exit;
use serde_json::Value;
use std::fs;

pub fn profile_finds_the_hot_method(sandbox: &Sandbox) -> Result<()> {
    for (mode, rounds, tier) in [("-Xint", "60000", "| interpreted"), ("-Xbatch", "400000", "| optimised")] {
        let flags =
            [mode, "--flame-graph", "graph.svg", "-XX:CompileCommand=quiet", "-XX:CompileCommand=inline,Busy::*"];
        let run = sandbox.run(&[&flags[..], &["-cp", "classes", "Busy", rounds]].concat())?;
        run.expect(run.output()?.parse::<i32>().is_ok(), "only the program's output on stdout")?;
        let hottest = run.finished.stderr.lines().filter(|line| line.starts_with('|')).nth(2).unwrap_or_default();
        let is_found = ["Busy::scramble", "Busy.java:4", tier].iter().all(|cell| hottest.contains(cell));
        run.expect(is_found, "the loop's method first, with its line and tier")?;
        let graph = fs::read_to_string(sandbox.dir.join("graph.svg"))?;
        let has_stack =
            ["main", "round", "scramble"].iter().all(|name| graph.contains(&format!("<title>Busy::{name} (")));
        ensure!(has_stack, "the flame graph has the loop's method and its callers");
    }
    Ok(())
}

pub fn profile_explains_deoptimisations(sandbox: &Sandbox) -> Result<()> {
    let run = sandbox.run(&["-Xbatch", "--profile", "-cp", "classes", "Busy", "50000", "exits with 1"])?;
    let explains = |line: &str| line.contains("branch never taken before") && line.contains("Busy.java:");
    let is_explained = run.finished.stderr.lines().any(explains) && !run.finished.stderr.contains("one of several");
    run.expect(is_explained && run.finished.exit == Exit::Code(1), "a reason and a line, and the program's exit code")?;

    let run = sandbox.run(&["-Xbatch", "--profile", "-cp", "classes", "Bets"])?;
    let is_named =
        run.finished.stderr.lines().any(|line| line.contains("check failed") && line.contains("Bets.java:6"));
    run.expect(is_named, "the one bet that failed, of several that share an exit")?;

    sandbox.run(&["--record", "run.json", "-Xint", "-cp", "classes", "Lessons"])?.prints("2015")?;
    let json: Value = serde_json::from_slice(&fs::read(sandbox.dir.join("run.json"))?)?;
    let spans = json["timeline"].as_array().into_iter().flatten();
    ensure!(spans.filter(|span| span["kind"] == "full_collection").count() == 2 && json["profile"].is_null(), "{json}");
    Ok(())
}

/// Samples land in prologues, stubs, deoptimisations and collections, and must disturb none.
pub fn profile_under_stress(sandbox: &Sandbox) -> Result<()> {
    let program = ["-cp", "classes", "Busy", "20000"];
    let expected = sandbox.run(&program)?;
    for flags in [&["-Xcomp"][..], &["-XX:+DeoptimizeALot", "-XX:CompileThreshold=20", "-XX:GCEveryNthSafepoint=20000"]]
    {
        let run = sandbox.run(&[flags, &["--profile"], &program].concat())?;
        run.expect(run.output()? == expected.output()?, "the output of a run without the profiler")?;
    }
    Ok(())
}
