//! The other ways to name a program and its options, and the life of the process.

use super::Sandbox;
use anyhow::Result;
use merapi_driver::Exit;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

fn write(sandbox: &Sandbox, file: &str, text: &str) -> Result<()> {
    let path = sandbox.dir.join(file);
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(fs::write(path, text)?)
}

fn printer(package: &str, class: &str, expression: &str) -> String {
    format!(
        "{package} public class {class} {{ public static void main(String[] a) {{ System.out.println({expression}); }} }}"
    )
}

fn javac(sandbox: &Sandbox, arguments: &[&str]) -> Result<()> {
    sandbox.finish(sandbox.jdk.tool("javac").args(arguments))?.output().map(drop)
}

pub fn wildcards_and_variables(sandbox: &Sandbox) -> Result<()> {
    fs::create_dir(sandbox.dir.join("lib"))?;
    sandbox.make_jar("lib/a.jar", "Probe", "")?;
    sandbox.make_jar("lib/b.JAR", "Greeting", "")?;
    sandbox
        .run(&["-cp", "lib/*:none/*", "Probe", "property", "java.class.path"])?
        .prints("lib/a.jar:lib/b.JAR:none/*")?;
    let mut vm = sandbox.merapi.on(sandbox.jdk);
    vm.env("CLASSPATH", "lib/*")
        .env("JAVA_TOOL_OPTIONS", "-Da=tool -Db='the tool'")
        .env("JDK_JAVA_OPTIONS", "-Da=jdk -Dc=jdk");
    let run = sandbox.finish(vm.args(["-Dc=line", "Probe", "property", "a", "b", "c"]))?;
    run.expect(run.output()? == "jdk\nthe tool\nline", "the later option to win")?;
    sandbox.finish(sandbox.merapi.on(sandbox.jdk).env("JDK_JAVA_OPTIONS", "Greeting"))?.is_refused("JDK_JAVA_OPTIONS")
}

pub fn argument_files(sandbox: &Sandbox) -> Result<()> {
    write(sandbox, "options", "# a comment\r\n-cp classes\r\nProbe echo \"two words\"\r\n")?;
    sandbox.run(&["@options", "@options"])?.prints("echo|two words|@options")?;
    sandbox.run(&["@absent"])?.is_refused("absent")
}

pub fn ignored_and_refused_options(sandbox: &Sandbox) -> Result<()> {
    let ignored = [
        "-server",
        "-Xshare:auto",
        "-XX:+UseG1GC",
        "-XX:MaxGCPauseMillis=5",
        "-XX:Odd",
        "-XX:+IgnoreUnrecognizedVMOptions",
    ];
    sandbox.probe(&ignored, &["greet"])?.prints("Hello")?;
    sandbox.probe(&["-javaagent:a.jar"], &["greet"])?.is_refused("agents")?;
    sandbox.probe(&["-Xmx33g"], &["greet"])?.is_refused("32g")?;
    let run = sandbox.run(&["-Xint", "-p", "none", "-Dx=1", "-server", "-cp", "classes", "Lifecycle", "arguments"])?;
    run.prints("[-Xint, --module-path=none, -Dx=1, -server]")
}

pub fn final_flags(sandbox: &Sandbox) -> Result<()> {
    let run = sandbox.run(&["-XX:MaxRAM=1g", "-XX:+PrintFlagsFinal", "-version"])?;
    let is_quarter = |line: &str| line.split_whitespace().skip(1).take(3).eq(["MaxHeapSize", "=", "268435456"]);
    run.expect(run.output()?.lines().any(is_quarter), "a heap limit of a quarter of memory")
}

pub fn vector_api(sandbox: &Sandbox) -> Result<()> {
    let sum = "jdk.incubator.vector.IntVector.SPECIES_256.broadcast(3).addIndex(1).reduceLanesToLong(jdk.incubator.vector.VectorOperators.ADD)";
    write(sandbox, "Lanes.java", &printer("", "Lanes", sum))?;
    javac(sandbox, &["--add-modules", "jdk.incubator.vector", "Lanes.java"])?;
    let run = sandbox.run(&["--add-modules", "jdk.incubator.vector", "Lanes"])?;
    run.expect(run.output()? == "52", "the sum of 3 to 10")
}

pub fn compile_commands(sandbox: &Sandbox) -> Result<()> {
    let blackhole = "-XX:CompileCommand=blackhole,some.Class::method";
    sandbox
        .probe(&[blackhole], &["greet"])?
        .prints("CompileCommand: blackhole some/Class.method bool blackhole = true\nHello")?;
    write(sandbox, "commands", "quiet\r\n# a comment\r\ninline some/Class.*\r\n")?;
    sandbox.probe(&["-XX:CompileCommandFile=commands", blackhole], &["greet"])?.prints("Hello")
}

pub fn modules(sandbox: &Sandbox) -> Result<()> {
    write(sandbox, "app/module-info.java", "module app {}")?;
    let is_open = "Object.class.getModule().isOpen(\"java.lang\", Main.class.getModule())";
    write(sandbox, "app/Main.java", &printer("package p;", "Main", is_open))?;
    javac(sandbox, &["-d", "mods/app", "app/module-info.java", "app/Main.java"])?;
    sandbox.run(&["-p", "mods", "-m", "app/p.Main"])?.prints("false")?;
    sandbox
        .run(&["--module-path=mods", "--add-opens", "java.base/java.lang=app", "--module=app/p.Main"])?
        .prints("true")?;
    for arguments in [&["-p", "mods", "--list-modules"][..], &["-p", "mods", "-d", "app"]] {
        sandbox.run(arguments)?.prints(sandbox.finish(sandbox.jdk.tool("java").args(arguments))?.output()?)?;
    }
    let run = sandbox.run(&["-m", "absent/p.Main"])?;
    run.expect(run.finished.exit == Exit::Code(1) && run.finished.stdout.contains("absent not found"), "a refusal")
}

pub fn boot_class_path(sandbox: &Sandbox) -> Result<()> {
    write(sandbox, "Loader.java", &printer("", "Loader", "Loader.class.getClassLoader()"))?;
    write(sandbox, "patch/Extra.java", &printer("package java.util;", "Extra", "Extra.class.getModule()"))?;
    javac(sandbox, &["-d", "boot", "Loader.java"])?;
    javac(sandbox, &["--patch-module", "java.base=patch", "-d", "patched", "patch/Extra.java"])?;
    sandbox.make_jar("boot.jar", "Greeting", "")?;
    sandbox.run(&["-Xbootclasspath/a:none:boot", "Loader"])?.prints("null")?;
    sandbox.run(&["-Xbootclasspath/a:boot:boot.jar", "Greeting"])?.prints("Hello")?;
    sandbox.run(&["--patch-module", "java.base=patched", "java.util.Extra"])?.prints("module java.base")
}

pub fn early_threads_pass_access_checks(sandbox: &Sandbox) -> Result<()> {
    write(sandbox, "patch/OSEnvironment.java", include_str!("../../patches/OSEnvironment.java"))?;
    javac(sandbox, &["--patch-module", "java.base=patch", "-d", "patched", "patch/OSEnvironment.java"])?;
    let arguments = ["-Xint", "--patch-module", "java.base=patched", "-cp", "classes", "Greeting"];
    (0..3).try_for_each(|_| sandbox.run(&arguments)?.prints("Hello"))
}

pub fn source_files(sandbox: &Sandbox) -> Result<()> {
    write(sandbox, "Script.java", &printer("", "Script", "a[0]"))?;
    sandbox.run(&["Script.java", "first"])?.prints("first")?;
    if sandbox.jdk.version >= 21 {
        write(sandbox, "Short.java", "class Short { void main() { System.out.println(getClass().getName()); } }")?;
        let release = sandbox.jdk.version.to_string();
        javac(sandbox, &["--enable-preview", "--release", &release, "Short.java"])?;
        sandbox.run(&["--enable-preview", "Short"])?.prints("Short")?;
    }
    Ok(())
}

pub fn children_stay_on_merapi(sandbox: &Sandbox) -> Result<()> {
    let child = |arguments: &[&str]| sandbox.run(&[&["-cp", "classes", "Lifecycle", "child"], arguments].concat());
    child(&["java", "-cp", "classes", "Lifecycle", "threads"])?.prints("Merapi\nhook")?;
    let tool = child(&["javap", "-J-showversion", "-cp", "classes", "Greeting"])?;
    tool.expect(tool.output()?.contains("class Greeting") && tool.finished.stderr.contains("Merapi"), "javap on Merapi")
}

pub fn private_home(sandbox: &Sandbox) -> Result<()> {
    let home_with = |cache: &Path| -> Result<String> {
        let mut vm = sandbox.merapi.on(sandbox.jdk);
        Ok(sandbox
            .finish(vm.env("XDG_CACHE_HOME", cache).env("TMPDIR", &sandbox.dir).arg("--print-home"))?
            .output()?
            .into())
    };
    let cache = sandbox.dir.join("it's a cache");
    let homes = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| home_with(&cache))).map(|racer| racer.join().unwrap())
    });
    let homes = homes.into_iter().collect::<Result<Vec<_>>>()?;
    anyhow::ensure!(homes.iter().all(|home| *home == homes[0]), "racing VMs made {homes:?}");
    let ask = ["-cp", "classes", "Probe", "property", "sun.boot.library.path"];
    let libraries = sandbox.jdk.home.canonicalize()?.join("lib").display().to_string();
    sandbox.run_without_jdk(|vm| vm.env("JAVA_HOME", &homes[0]).args(ask))?.prints(&libraries)?;

    let shared = sandbox.dir.join("shared");
    fs::create_dir_all(shared.join("merapi"))?;
    fs::set_permissions(shared.join("merapi"), fs::Permissions::from_mode(0o777))?;
    for unusable in [&shared, Path::new("/dev/null")] {
        let home = home_with(unusable)?;
        anyhow::ensure!(
            !Path::new(&home).starts_with(unusable) && Path::new(&home).join("bin/java").is_file(),
            "got {home}"
        );
    }
    Ok(())
}

pub fn termination_runs_hooks(sandbox: &Sandbox) -> Result<()> {
    let run = sandbox.run(&["-cp", "classes", "Lifecycle", "signal", "TERM"])?;
    run.expect(run.finished.exit == Exit::Code(143) && run.finished.stdout == "hook\n", "the hook and exit code 143")?;
    let run = sandbox.run(&["-Xrs", "-cp", "classes", "Lifecycle", "signal", "TERM"])?;
    run.expect(!run.finished.succeeded() && run.finished.stdout.is_empty(), "no hook")
}

pub fn closed_streams(sandbox: &Sandbox) -> Result<()> {
    let (vm, mut shell) = (sandbox.merapi.on(sandbox.jdk), std::process::Command::new("sh"));
    shell
        .args(["-c", r#"exec "$@" -cp classes Lifecycle threads <&- >&-"#, "sh"])
        .arg(vm.get_program())
        .args(vm.get_args());
    sandbox.finish(&mut shell)?.prints("")
}

pub fn compressed_image(sandbox: &Sandbox) -> Result<()> {
    let level = if sandbox.jdk.version >= 21 { "zip-1" } else { "2" };
    let options = ["--add-modules", "java.base", "--compress", level, "--output", "small"];
    sandbox.finish(sandbox.jdk.tool("jlink").args(options))?.output()?;
    sandbox.run_without_jdk(|vm| vm.args(["--java-home", "small", "-cp", "classes", "Greeting"]))?.prints("Hello")
}
