//! `--compare`, and the refusals of all tools.

use super::Sandbox;
use anyhow::{Result, ensure};
use merapi_driver::Exit;
use serde_json::Value;
use std::fs;

pub fn compare_reports(sandbox: &Sandbox) -> Result<()> {
    fs::write(sandbox.dir.join("options"), "--runs 2 -cp classes")?;
    let hostile = "-Dnote=<script>\"é\"</script>";
    let run = sandbox.run(&[
        "--compare",
        "--json",
        "a b.json",
        "--html=a b.html",
        "@options",
        hostile,
        "HotCode",
        "--runs",
    ])?;
    let modes: Vec<_> = run.output()?.lines().filter_map(|line| Some(line.split('|').nth(1)?.trim())).skip(2).collect();
    run.expect(modes == ["int", "template", "default", "comp"], "a row for each mode")?;
    run.expect(
        run.output()?.contains("the same output") && run.output()?.contains("takes 4 runs"),
        "notes on output and noise",
    )?;

    let json: Value = serde_json::from_slice(&fs::read(sandbox.dir.join("a b.json"))?)?;
    ensure!(
        json["arguments"] == serde_json::json!(["-cp", "classes", hostile, "HotCode", "--runs"]),
        "{}",
        json["arguments"]
    );
    let compilations = |mode: usize| json["results"][mode]["runs"][1]["totals"]["compilations"].as_u64();
    ensure!(compilations(0) == Some(0) && compilations(3) > Some(100), "each mode's flag reaches its runs");
    ensure!(json["results"][0]["summary"]["speed_up"] == 1.0, "the first mode is the baseline");

    let page = fs::read_to_string(sandbox.dir.join("a b.html"))?;
    ensure!(page.matches("<svg").count() == 5, "a chart of the modes, and a timeline for each");
    ensure!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("src="), "text stays text");
    Ok(())
}

pub fn compare_with_hotspot(sandbox: &Sandbox) -> Result<()> {
    let flags = ["--compare", "--runs", "1", "--modes", "default,int", "--hotspot"];
    let run = sandbox.probe(&flags, &["property", "java.vm.name"])?;
    let differs = run.finished.stdout.contains("The outputs differ: default, int against hotspot.");
    run.expect(differs && run.finished.exit == Exit::Code(1), "a note that the outputs differ, and exit code 1")?;

    let flags = ["--compare", "--runs", "1", "--modes", "int", "--hotspot", "--json", "runs.json"];
    sandbox.run(&[&flags[..], &["-Xbatch", "-XX:+UseSerialGC", "-cp", "classes", "Lessons"]].concat())?.output()?;
    let json: Value = serde_json::from_slice(&fs::read(sandbox.dir.join("runs.json"))?)?;
    let totals = &json["results"][1]["runs"][0]["totals"];
    let took_time = ["compile_ms", "collect_ms"].iter().all(|name| totals[name].as_f64() > Some(0.0));
    ensure!(took_time && totals["collections"] == 2, "HotSpot's counters show the program's work: {totals}");
    Ok(())
}

pub fn compare_failures(sandbox: &Sandbox) -> Result<()> {
    let fails = |arguments: &[&str], reason: &str| {
        let run = sandbox.run(&[&["--compare", "--modes", "int", "-cp", "classes"], arguments].concat())?;
        let is_told = run.finished.stdout.contains(&format!("int failed: {reason}"));
        run.expect(is_told && run.finished.exit == Exit::Code(1), reason)
    };
    fails(&["Busy", "many"], "exit status: 1: Exception in thread \"main\" java.lang.NumberFormatException")?;
    fails(&["--time-limit", "0.05", "Busy", "2000000000"], "still running after the time limit of 50ms")
}

pub fn tool_refusals(sandbox: &Sandbox) -> Result<()> {
    for (flags, subject) in [
        (&["--runs", "3"][..], "need --compare"),
        (&["--compare", "--runs", "0"], "--runs"),
        (&["--compare", "--modes", "fast"], "int, template, default, comp"),
        (&["--compare", "-Xint"], "--modes"),
        (&["--compare", "--profile"], "another tool"),
        (&["--compare", "--html", "absent/report.html"], "absent/report.html"),
        (&["--flame-graph", "absent/graph.svg"], "absent/graph.svg"),
        (&["--trace", "Probe"], "Class::method"),
        (&["--show", "ir"], "needs --inspect"),
    ] {
        sandbox.probe(flags, &["greet"])?.is_refused(subject)?;
    }
    sandbox.run(&["--compare", "-version"])?.is_refused("needs a program")?;
    let inherited = sandbox.finish(sandbox.merapi.on(sandbox.jdk).env("JDK_JAVA_OPTIONS", "--compare").arg("Probe"))?;
    inherited.is_refused("may not hold --compare")
}
