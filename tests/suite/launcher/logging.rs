//! The logs and the thread dump that HotSpot's users know.

use super::Sandbox;
use anyhow::{Result, ensure};
use std::fs;

const FULL_COLLECTION: &str = "Pause Full (System.gc()) ";
const LOADED: &str = "s][info][class,load] Lessons source: file:";

pub fn logs_go_where_they_are_sent(sandbox: &Sandbox) -> Result<()> {
    let lessons = |flags: &[&str]| sandbox.run(&[flags, &["-cp", "classes", "Lessons"]].concat());
    let counts = |log: &str| (log.matches(FULL_COLLECTION).count(), log.matches(LOADED).count());
    for (flags, on_stdout, on_stderr) in [
        (&["-verbose:gc"][..], (2, 0), (0, 0)),
        (&["-verbose:class", "-Xlog:gc*=info:stderr:time"], (0, 1), (2, 0)),
        (&["-Xlog:safepoint,gc,class+load"], (2, 1), (0, 0)),
        (&["-Xlog", "-Xlog:disable"], (0, 0), (0, 0)),
    ] {
        let run = lessons(flags)?;
        let found = (counts(run.output()?), counts(&run.finished.stderr));
        run.expect(found == (on_stdout, on_stderr), "these numbers of collections and loadings on each stream")?;
    }
    lessons(&["-Xlog:gc:file=\"a:b.log\":uptime:filesize=1m"])?.prints("2015")?;
    lessons(&["-Xloggc:a:b.log", "-XX:+PrintGCDetails", "-Xlog:class+load:\"a:b.log\""])?.prints("2015")?;
    for (file, expected) in [("a:b.log.0", (2, 0)), ("a:b.log", (2, 1))] {
        ensure!(counts(&fs::read_to_string(sandbox.dir.join(file))?) == expected, "{file} holds one run's log");
    }
    sandbox.run(&["-Xlog:gc:quiet.log", "-cp", "classes", "Probe", "verbose"])?.prints("false")?;
    ensure!(counts(&fs::read_to_string(sandbox.dir.join("quiet.log"))?) == (1, 0), "the bean switches only stdout");
    lessons(&["-Xlog:gc:absent/gc.log"])?.is_refused("absent/gc.log")
}

pub fn thread_dump_shows_a_deadlock(sandbox: &Sandbox) -> Result<()> {
    let run = sandbox.run(&["-cp", "classes", "Stuck"])?;
    let mut rest = run.finished.stdout.as_str();
    for expected in [
        "Full thread dump Merapi",
        "\"first\" #",
        "WAITING (parking)",
        "(Stuck.java:14)\n\t- locked <",
        "> (a java.lang.StringBuilder)",
        "BLOCKED (on object monitor)",
        "(Stuck.java:20)\n\t- waiting to lock <",
        "Found one Java-level deadlock:",
        "ReentrantLock$NonfairSync),\n  which is held by \"second\"",
        "StringBuilder),\n  which is held by \"first\"",
        "Java stack information for the threads listed above:",
        "(Stuck.java:14)",
        "(Stuck.java:20)",
        "Found 1 deadlock.",
    ] {
        run.expect(rest.contains(expected), &format!("{expected:?} in its place"))?;
        rest = rest.split_once(expected).unwrap_or_default().1;
    }
    Ok(())
}
