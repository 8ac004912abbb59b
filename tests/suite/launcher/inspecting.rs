//! `--inspect`, and through it what the compiler does with a blackhole.

use super::Sandbox;
use anyhow::Result;
use std::fs;

fn lists(sandbox: &Sandbox, arguments: &[&str], present: &[&str], absent: &[&str]) -> Result<()> {
    let run = sandbox.run(&[&["-cp", "classes", "--inspect"], arguments].concat())?;
    let listing = run.output()?;
    let holds = present.iter().all(|text| listing.contains(text)) && !absent.iter().any(|text| listing.contains(text));
    run.expect(holds, &format!("a listing with {present:?} and without {absent:?}"))
}

pub fn inspect_bytecode(sandbox: &Sandbox) -> Result<()> {
    let file = sandbox.run_without_jdk(|command| command.args(["--inspect", "classes/Lessons.class"]))?;
    file.expect(file.output()?.contains("Constant pool:"), "a listing that needs no JDK")?;
    sandbox.run(&["--inspect", "Lessons", "-cp", "classes"])?.prints(file.output()?)?;
    lists(sandbox, &["Lessons::guarded"], &["idiv", "Exception table:", "line 15: 0"], &["Constant pool:", "twice"])?;
    lists(sandbox, &["java.lang.Math::abs"], &["method abs(I)I", "method abs(J)J"], &[])?;
    fs::write(sandbox.dir.join("Cut.class"), &fs::read(sandbox.dir.join("classes/Lessons.class"))?[..100])?;
    for (target, subject) in
        [("Cut.class", "not a class file"), ("Absent", "cannot load Absent"), ("Lessons::absent", "no method absent")]
    {
        sandbox.run(&["-cp", "classes", "--inspect", target])?.is_refused(subject)?;
    }
    Ok(())
}

pub fn inspect_engines(sandbox: &Sandbox) -> Result<()> {
    lists(
        sandbox,
        &["classes/Lessons.class::twice", "--show", "interpreter"],
        &["Binary int add", "Return int"],
        &["Move"],
    )?;
    lists(sandbox, &["Lessons::twice", "--show", "ir"], &["optimising tier", "as IR:", "Add"], &["machine code"])?;
    lists(
        sandbox,
        &["Lessons::twice", "--show", "machine"],
        &["as machine code:", "; Lessons::twice line", "  ret"],
        &["as IR", "  data"],
    )?;
    lists(
        sandbox,
        &["Busy::round", "--show", "machine", "Busy", "20000"],
        &[
            "; Busy::scramble line 4 in Busy::round line 10",
            "; deoptimise: branch never taken before, at Busy::round line 9",
        ],
        &["$"],
    )?;
    sandbox.run(&["--inspect", "Lessons", "--show", "ir"])?.is_refused("Class::method")
}

pub fn blackhole_keeps_dead_work(sandbox: &Sandbox) -> Result<()> {
    let (inspected, work) = (["DeadWork::work", "--show", "ir"], ["Mul", "NewArray"]);
    lists(sandbox, &[&inspected[..], &["DeadWork"]].concat(), &["as IR:"], &work)?;
    let blackhole = "-XX:CompileCommand=blackhole,DeadWork::consume";
    lists(sandbox, &[&inspected[..], &[blackhole, "DeadWork"]].concat(), &work, &["Call"])
}
