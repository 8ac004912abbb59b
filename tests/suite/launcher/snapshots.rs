//! The snapshot of the JDK's classes: how it is made and renewed, and that no run shows in another.

use super::sandbox::{Run, Sandbox};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;
use std::process::Command;

/// Runs the VM with a cache of the sandbox's own.
struct Cached<'a>(&'a Sandbox<'a>);

impl Cached<'_> {
    fn run(&self, command: &mut Command, flags: &[&str]) -> Result<Run> {
        command.env("XDG_CACHE_HOME", self.0.dir.join("cache")).env("JAVA_HOME", &self.0.jdk.home);
        self.0.finish(command.args(flags).args(["-cp", "classes", "Surroundings"]))
    }

    fn vm(&self) -> Command {
        self.0.merapi.command()
    }

    /// Whether a run, which must succeed, took its classes from a snapshot.
    fn uses_snapshot(&self, mut command: Command, flags: &[&str]) -> Result<bool> {
        let run = self.run(command.arg("-verbose:class"), flags)?;
        run.expect(run.finished.stderr.is_empty(), "nothing on stderr")?;
        run.expect(!run.output()?.contains("java.util.Scanner"), "no class that nothing has asked for")?;
        Ok(run.output()?.contains("java.lang.Object source: snapshot"))
    }

    fn files(&self, extension: &str) -> Result<Vec<PathBuf>> {
        let paths = fs::read_dir(self.0.dir.join("cache/merapi"))?.map(|entry| Ok(entry?.path()));
        let paths = paths.collect::<Result<Vec<_>>>()?;
        Ok(paths.into_iter().filter(|path| path.extension().is_some_and(|found| found == extension)).collect())
    }

    fn file(&self, extension: &str) -> Result<PathBuf> {
        self.files(extension)?.pop().with_context(|| format!("there is no {extension}"))
    }

    /// Tells one snapshot from the next.
    fn generation(&self) -> Result<(i64, i64)> {
        Ok(self.file("snapshot")?.metadata().map(|file| (file.ctime(), file.ctime_nsec()))?)
    }
}

pub fn snapshot_makes_itself(sandbox: &Sandbox) -> Result<()> {
    let cached = Cached(sandbox);
    // By hand, to see what the maker has to say.
    let mut maker = Command::new("sh");
    maker.args(["-c", "exec \"$0\" --make-snapshot \"$1\" 4 >made"]).arg(cached.vm().get_program());
    sandbox.finish(maker.arg(&sandbox.jdk.home))?.prints("")?;
    fs::remove_file(sandbox.dir.join("made"))?;

    for flag in ["-Xshare:off", "-Xverify:all", "--finalization=disabled", "--patch-module=java.base=classes"] {
        ensure!(!cached.uses_snapshot(cached.vm(), &[flag])? && cached.files("snapshot")?.is_empty(), "{flag}");
    }
    ensure!(cached.uses_snapshot(cached.vm(), &[])?, "the first run has no snapshot");
    ensure!(cached.file("snapshot")?.metadata()?.mode() & 0o077 == 0, "others can read the snapshot");
    let first = cached.generation()?;
    ensure!(cached.uses_snapshot(cached.vm(), &["-Xmx20m", "-esa"])? && cached.generation()? == first, "made again");
    ensure!(!cached.uses_snapshot(cached.vm(), &["-Xshare:off"])?, "-Xshare:off has no effect");
    ensure!(cached.uses_snapshot(cached.vm(), &["-Xint"])? && cached.files("snapshot")?.len() == 2, "none for -Xint");
    let profiled = ["--profile", "--record", "profile.json"];
    ensure!(cached.uses_snapshot(cached.vm(), &profiled)?, "none for --profile");
    Ok(fs::remove_dir_all(sandbox.dir.join("cache"))?)
}

pub fn class_list_names_what_ran(sandbox: &Sandbox) -> Result<()> {
    sandbox.run(&["-Xshare:off", "-XX:DumpLoadedClassList=list", "-cp", "classes", "Greeting"])?.prints("Hello")?;
    let list = fs::read_to_string(sandbox.dir.join("list"))?;
    let methods = list.lines().find(|line| line.starts_with("java/io/PrintStream ")).context("no PrintStream")?;
    ensure!(methods.contains(" println/2") && !methods.contains(" printf/") && !list.contains("Greeting"), "{methods}");
    Ok(())
}

pub fn snapshot_is_renewed(sandbox: &Sandbox) -> Result<()> {
    let cached = Cached(sandbox);
    let copy = sandbox.dir.join("merapi");
    // A child of another test could inherit a file that this process writes, which would keep it from running.
    let install = || sandbox.finish(Command::new("cp").arg(cached.vm().get_program()).arg(&copy))?.prints("");
    let open = |extension| Ok::<_, anyhow::Error>(File::options().write(true).open(cached.file(extension)?)?);
    let overwrite_unnoticed = || {
        let (file, modified) = (open("snapshot")?, cached.file("snapshot")?.metadata()?.modified()?);
        file.write_all_at(&[0x55; 1 << 20], 70_000)?;
        Ok(file.set_modified(modified)?)
    };
    let changes: [(&str, &dyn Fn() -> Result<()>); 5] = [
        ("a new executable", &install),
        ("overwriting", &overwrite_unnoticed),
        ("truncation", &|| Ok(open("snapshot")?.set_len(100_000)?)),
        ("a damaged seal", &|| Ok(open("seal")?.write_all_at(b"\xff", 3)?)),
        ("removal", &|| Ok(fs::remove_file(cached.file("snapshot")?)?)),
    ];
    install()?;
    ensure!(cached.uses_snapshot(Command::new(&copy), &[])?, "the first run has no snapshot");
    let abandoned = File::create(sandbox.dir.join("cache/merapi/abandoned.snapshot"))?;
    abandoned.set_times(fs::FileTimes::new().set_accessed(std::time::UNIX_EPOCH))?;
    fs::remove_file(cached.file("seal")?)?;
    ensure!(cached.uses_snapshot(Command::new(&copy), &[])? && cached.files("snapshot")?.len() == 1, "one is left");
    for (name, change) in changes {
        let before = cached.generation()?;
        change()?;
        ensure!(cached.uses_snapshot(Command::new(&copy), &[])?, "no snapshot after {name}");
        ensure!(cached.generation()? != before && cached.files("snapshot")?.len() == 1, "not renewed after {name}");
    }
    Ok(fs::remove_dir_all(sandbox.dir.join("cache"))?)
}

pub fn snapshot_races_and_failures(sandbox: &Sandbox) -> Result<()> {
    let cached = Cached(sandbox);
    let start = || cached.uses_snapshot(cached.vm(), &[]);
    let racers = std::thread::scope(|scope| [(); 6].map(|()| scope.spawn(start)).map(|racer| racer.join().unwrap()));
    ensure!(racers.into_iter().collect::<Result<Vec<_>>>()?.contains(&true) && start()?, "no racer made a snapshot");

    fs::remove_file(cached.file("snapshot")?)?;
    let mut cramped = Command::new("sh");
    cramped.args(["-c", "ulimit -c 0 && ulimit -f 2000 && exec \"$@\"", "sh"]).arg(cached.vm().get_program());
    ensure!(!cached.uses_snapshot(cramped, &[])?, "a snapshot fitted in no room");
    ensure!(cached.file("draft")?.metadata()?.len() == 0, "the failed draft takes room");
    ensure!(!start()?, "the next attempt was not put off");
    File::open(cached.file("draft")?)?.set_modified(std::time::UNIX_EPOCH)?;
    ensure!(start()?, "there was no later attempt");

    // Permissions do not stop root, but this does.
    let seal = cached.file("seal")?;
    fs::remove_file(&seal).and_then(|()| fs::create_dir(&seal))?;
    ensure!(!start()?, "a snapshot without a seal was used");
    Ok(fs::remove_dir_all(sandbox.dir.join("cache"))?)
}

pub fn snapshot_holds_nothing_of_a_run(sandbox: &Sandbox) -> Result<()> {
    let cached = Cached(sandbox);
    let mut first = cached.vm();
    first.envs([("SECRET", "first-run-secret"), ("TZ", "Pacific/Kiritimati"), ("LC_ALL", "C")]);
    let flags = ["-Dsecret=first-run-secret", "-Duser.language=tr", "-Duser.home=/", "-Dfile.encoding=ISO-8859-1"];
    let flags = [&flags[..], &["-Xmx16m", "-XX:ActiveProcessorCount=7", "-Dline.separator=;"]].concat();
    ensure!(cached.uses_snapshot(first, &flags)?, "the first run has no snapshot");
    let contents = String::from_utf8_lossy(&fs::read(cached.file("snapshot")?)?).into_owned();
    for trace in ["first-run-secret", "Kiritimati", "Surroundings", &sandbox.dir.to_string_lossy()] {
        ensure!(!contents.contains(trace), "the snapshot holds {trace}");
    }

    let later = |mut command: Command, flags: &[&str]| -> Result<String> {
        command.envs([("TZ", "America/St_Johns"), ("LC_ALL", "C.UTF-8")]);
        let common = ["-Duser.language=de", "-Duser.country=CH", "-XX:ActiveProcessorCount=3", "-Xmx200m"];
        Ok(cached.run(command.args(common), flags)?.output()?.into())
    };
    let [with, again, without] = [&[][..], &[], &["-Xshare:off"]].map(|flags| later(cached.vm(), flags));
    let outputs = [with?, again?, without?, later(sandbox.jdk.tool("java"), &[])?];
    let (fixed, random): (BTreeSet<_>, BTreeSet<_>) =
        outputs.iter().filter_map(|text| text.split_once("random:")).unzip();
    ensure!(fixed.len() == 1 && random.len() == outputs.len(), "with, again, without and HotSpot gave {outputs:#?}");
    Ok(fs::remove_dir_all(sandbox.dir.join("cache"))?)
}
