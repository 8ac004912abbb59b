//! The logs and the thread dump that HotSpot's users know.

use super::Sandbox;
use anyhow::Result;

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
