//! `--trace`.

use super::Sandbox;
use anyhow::{Result, ensure};

/// The lines of the trace, with single spaces. The program must do what it does untraced.
fn trace(sandbox: &Sandbox, method: &str, flags: &[&str]) -> Result<Vec<String>> {
    let run =
        sandbox.run(&[flags, &["--trace", &format!("Lessons::{method}"), "-cp", "classes", "Lessons"]].concat())?;
    run.expect(run.output()? == "2015", "the program's usual output")?;
    let lines = run.finished.stderr.lines().filter(|line| !line.is_empty());
    Ok(lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect())
}

fn has(lines: &[String], parts: &[&str]) -> Result<()> {
    let missing = parts.iter().find(|part| !lines.iter().any(|line| line.contains(*part)));
    ensure!(missing.is_none(), "expected {missing:?} in\n{}", lines.join("\n"));
    Ok(())
}

pub fn trace_increments(sandbox: &Sandbox) -> Result<()> {
    let expected = [
        "call 1 of Lessons::increments(I)I",
        "line index instruction stack locals",
        "4 0 iload_0 [] 0=3",
        "4 1 iinc 0, 1 [3] 0=3",
        "4 4 iinc 0, 1 [3] 0=4",
        "4 7 iload_0 [3] 0=5",
        "4 8 imul [3, 5] 0=5",
        "4 9 ireturn [15] 0=5",
    ];
    for mode in ["-Xint", "-Xmixed", "-Xcomp"] {
        let lines = trace(sandbox, "increments", &[mode])?;
        ensure!(lines == expected, "{mode}:\n{}", lines.join("\n"));
    }
    has(&trace(sandbox, "absent", &[])?, &["Lessons::absent never ran"])
}

pub fn trace_slots_and_finally(sandbox: &Sandbox) -> Result<()> {
    has(&trace(sandbox, "reuse", &[])?, &[r#"astore_0 ["a\nb"] 0=7L"#, r#"ireturn [0] 0="a\nb" 1=0.5f"#])?;
    has(
        &trace(sandbox, "guarded", &[])?,
        &["idiv [6, 0] 0=0", "athrow [ArithmeticException] 0=9 2=ArithmeticException"],
    )
}

pub fn trace_hot_and_moving(sandbox: &Sandbox) -> Result<()> {
    let hot = trace(sandbox, "twice", &["-Xbatch", "-XX:CompileThreshold=2"])?;
    ensure!(
        hot.iter().filter(|line| line.contains("iadd [1, 1]")).count() == 1000,
        "every call is traced, however hot"
    );
    let moving = trace(sandbox, "moving", &["-XX:+VerifyHeap"])?;
    has(&moving, &["[String, String, \"new\"]", "0=(never read) 1=int[2]{3,3} 2=0 3=\"new\"", "back in call 1"])
}
