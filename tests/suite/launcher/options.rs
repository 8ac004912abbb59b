//! Options that work.

use super::Sandbox;
use anyhow::Result;
use std::fs;
use std::os::unix::fs::symlink;

const GREETING: &str = "Hello";
const MIB: u64 = 1 << 20;

pub fn version(sandbox: &Sandbox) -> Result<()> {
    let run = sandbox.run(&["-version"])?;
    let text = &run.finished.stderr;
    run.expect(run.output()?.is_empty(), "nothing on stdout")?;
    run.expect(text.contains("Merapi") && text.contains(&format!("\"{}", sandbox.jdk.version)), "both versions")
}

pub fn help(sandbox: &Sandbox) -> Result<()> {
    let run = sandbox.run_without_jdk(|vm| vm.arg("--help"))?;
    for option in ["-cp", "-jar", "--java-home", "-Xint", "-Xmx", "-Xss", "PrintCompilation"] {
        run.expect(run.output()?.contains(option), &format!("a mention of {option}"))?;
    }
    Ok(())
}

pub fn finding_the_jdk(sandbox: &Sandbox) -> Result<()> {
    let (home, version) = (&sandbox.jdk.home, sandbox.jdk.version.to_string());
    let ask = ["-cp", "classes", "Probe", "property", "java.specification.version"];
    sandbox.run_without_jdk(|vm| vm.env("JAVA_HOME", home).args(ask))?.prints(&version)?;
    sandbox
        .run_without_jdk(|vm| vm.env("JAVA_HOME", "none").arg("--java-home").arg(home).args(ask))?
        .prints(&version)?;
    // The sandbox is the PATH, and `java` there is a link, as in /usr/bin.
    symlink(home.join("bin/java"), sandbox.dir.join("java"))?;
    sandbox.run_without_jdk(|vm| vm.args(ask))?.prints(&version)
}

pub fn class_path(sandbox: &Sandbox) -> Result<()> {
    for option in ["-cp", "-classpath", "--class-path"] {
        sandbox.run(&[option, "absent:classes", "Greeting"])?.prints(GREETING)?;
    }
    sandbox.make_jar("library.jar", "Greeting", "")?;
    sandbox.run(&["-cp", "library.jar", "Greeting"])?.prints(GREETING)?;
    fs::copy(sandbox.dir.join("classes/Greeting.class"), sandbox.dir.join("Greeting.class"))?;
    sandbox.run(&["Greeting"])?.prints(GREETING)?;
    fs::copy(sandbox.dir.join("classes/Probe.class"), sandbox.dir.join("Probe.class"))?;
    sandbox.run(&["Probe", "property", "java.class.path"])?.prints(".")
}

pub fn jar(sandbox: &Sandbox) -> Result<()> {
    sandbox.make_jar("app.jar", "Probe", "Main-Class: Probe\r\nClass-Path: library.jar\r\n")?;
    sandbox.make_jar("library.jar", "Greeting", "")?;
    sandbox.run(&["-jar", "app.jar", "property", "java.class.path"])?.prints("app.jar")?;
    sandbox.run(&["-jar", "app.jar", "greet"])?.prints(GREETING)
}

pub fn program_arguments(sandbox: &Sandbox) -> Result<()> {
    sandbox
        .probe(&[], &["echo", "-version", "", "two words", "--help", "é"])?
        .prints("echo|-version||two words|--help|é")
}

pub fn properties(sandbox: &Sandbox) -> Result<()> {
    let flags = ["-Dplain=first", "-Dplain=last", "-Dempty", "-Dodd=a=b ü"];
    sandbox.probe(&flags, &["property", "plain", "empty", "odd", "absent"])?.prints("last\n\na=b ü\nnull")?;
    sandbox.probe(&[], &["property", "java.vm.name"])?.prints("Merapi 64-Bit Server VM (OpenJDK class library)")
}

pub fn assertions(sandbox: &Sandbox) -> Result<()> {
    for (flags, enabled) in [(&[][..], "false"), (&["-ea"], "true"), (&["-enableassertions"], "true")] {
        sandbox.probe(flags, &["assertions"])?.prints(enabled)?;
    }
    Ok(())
}

pub fn heap_sizes(sandbox: &Sandbox) -> Result<()> {
    let forms = [("-Xmx67108864", 64), ("-Xmx65536k", 64), ("-Xmx64m", 64), ("-Xmx96M", 96), ("-Xmx1g", 1024)];
    for (flag, mib) in forms {
        let run = sandbox.probe(&["-Xms16m", flag], &["heap"])?;
        // A collector may keep part of the heap back for copying.
        run.expect((mib * MIB * 3 / 4..=mib * MIB).contains(&run.number()?), &format!("a limit near {mib} MiB"))?;
    }
    Ok(())
}

pub fn stack_sizes(sandbox: &Sandbox) -> Result<()> {
    let depth = |flag| sandbox.probe(&["-Xint", flag], &["depth"]);
    let shallow = depth("-Xss512k")?.number()?;
    for flag in ["-Xss4194304", "-Xss4096K", "-Xss4m"] {
        let run = depth(flag)?;
        run.expect((4 * shallow..16 * shallow).contains(&run.number()?), &format!("about 8 times {shallow} frames"))?;
    }
    Ok(())
}

pub fn spaces_and_accents(sandbox: &Sandbox) -> Result<()> {
    let dir = sandbox.dir.join("crème brûlée");
    fs::create_dir(&dir)?;
    fs::copy(sandbox.dir.join("classes/Greeting.class"), dir.join("Greeting.class"))?;
    sandbox.run(&["-cp", "crème brûlée", "Greeting"])?.prints(GREETING)?;
    sandbox.make_jar("crème brûlée/mön app.jar", "Greeting", "Main-Class: Greeting\n")?;
    sandbox.run(&["-jar", "crème brûlée/mön app.jar"])?.prints(GREETING)?;
    symlink(&sandbox.jdk.home, dir.join("ma jdk à moi"))?;
    let args = ["--java-home", "crème brûlée/ma jdk à moi", "-cp", "classes", "Greeting"];
    sandbox.run_without_jdk(|vm| vm.args(args))?.prints(GREETING)
}
