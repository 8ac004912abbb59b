//! Each pass changes the IR of its method in `Passes.java` as it should, and its switch turns that off.

use super::Sandbox;
use anyhow::{Result, ensure};

/// A pass, its method, some text, whether only loops count, and the lines with that text with and without the pass.
const EFFECTS: &[(&str, &str, &str, bool, [usize; 2])] = &[
    ("inlining", "inlining", "= Call", false, [0, 1]),
    ("redundancy", "redundancy", "= Load", false, [1, 2]),
    ("escape", "escape", "= New", false, [0, 1]),
    ("selects", "selects", "= Select", false, [1, 0]),
    ("hoisting", "hoisting", "= Load", true, [0, 1]),
    ("range-checks", "rangeChecks", "Guard(Unsigned", true, [0, 1]),
    ("vectorize", "vectorize", "VectorLoop", false, [1, 0]),
];

pub fn each_pass_does_its_work(sandbox: &Sandbox) -> Result<()> {
    let interpreted = sandbox.run(&["-Xint", "-cp", "classes", "Passes"])?;
    for &(pass, method, text, is_in_loop, expected) in EFFECTS {
        for (switch, expected) in ["-Xmixed".into(), format!("-XX:DisablePasses={pass}")].iter().zip(expected) {
            let print = format!("-XX:PrintIR=Passes::{method}");
            let run = sandbox.run(&["-Xbatch", "-XX:+VerifyIR", switch, &print, "-cp", "classes", "Passes"])?;
            run.expect(run.output()?.ends_with(interpreted.output()?), "the interpreter's result")?;
            let last_stage = run.output()?.lines().skip_while(|line| !line.ends_with("after all passes:"));
            let graph = last_stage.take_while(|line| !line.is_empty());
            let counted = graph.skip_while(|line| is_in_loop && !line.contains("= Phi"));
            let found = counted.filter(|line| line.contains(text)).count();
            ensure!(found == expected, "{method} with {switch} has {found} lines with `{text}`:\n{}", run.output()?);
        }
    }
    Ok(())
}

pub fn unknown_pass_is_refused(sandbox: &Sandbox) -> Result<()> {
    sandbox.run(&["-XX:DisablePasses=escape,polish", "-cp", "classes", "Passes"])?.is_refused("polish")
}
