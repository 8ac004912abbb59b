//! Keeps a snapshot of the JDK's common classes beside each private home, and has it made when it is missing.
//!
//! | File | Holds |
//! |---|---|
//! | `NAME.snapshot` | The snapshot. It is only ever replaced, never changed. |
//! | `NAME.seal` | The inode, size and times of the snapshot, the executable and the JDK's image. Whoever makes a snapshot locks it. |
//! | `NAME.draft` | The snapshot while it is being made. After a failure it stays, empty, to put off the next attempt. |
//!
//! Any change to one of the three files moves its `ctime`, which breaks the seal. Whatever goes wrong here, the VM
//! starts without a snapshot.

use crate::settings::Settings;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::ops::Range;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use vm_core::Options;
use vm_core::memory::Snapshot;
use vm_jdk::Jdk;

/// `merapi --make-snapshot JDK LEVEL` writes a snapshot to its standard output, which must be a file.
pub const MAKER_OPTION: &str = "--make-snapshot";
/// It names this executable even after an upgrade has replaced the file.
const EXECUTABLE: &str = "/proc/self/exe";
const RETRY_AFTER: Duration = Duration::from_secs(60);
const ABANDONED_AFTER: Duration = Duration::from_hours(30 * 24);

struct Cache<'a> {
    jdk: &'a Jdk,
    level: String,
    /// The files' path, up to their extension.
    stem: PathBuf,
}

/// The snapshot for these settings, made now if need be.
pub(crate) fn find(settings: &Settings) -> Option<Snapshot> {
    let Settings { options, config, .. } = settings;
    let is_wanted = Snapshot::is_possible() && !settings.avoids_snapshot && !config.patches_base();
    let level = options.for_snapshot().filter(|_| is_wanted)?.top_level.to_string();
    let cache = Cache { jdk: &config.jdk, stem: config.java_home.with_added_extension(format!("level{level}")), level };
    let file = cache.open().or_else(|_| cache.renew()).ok()?;
    // SAFETY: the seal ties the file to this executable and JDK, its name to the options, and only the user can
    // write to its folder.
    Some(unsafe { Snapshot::trust(file) })
}

impl Cache<'_> {
    fn path(&self, extension: &str) -> PathBuf {
        self.stem.with_added_extension(extension)
    }

    /// The part of the seal for what the snapshot is made from.
    fn sources(&self) -> io::Result<String> {
        Ok(identity(&File::open(EXECUTABLE)?.metadata()?) + &identity(&fs::metadata(self.jdk.image())?))
    }

    fn open(&self) -> io::Result<File> {
        let file = File::open(self.path("snapshot"))?;
        let expected = self.sources()? + &identity(&file.metadata()?);
        let is_sealed = fs::read(self.path("seal"))? == expected.as_bytes();
        if is_sealed { Ok(file) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    /// It does not wait for another process that is at it.
    fn renew(&self) -> io::Result<File> {
        let mut seal = File::options().write(true).create(true).truncate(false).mode(0o600).open(self.path("seal"))?;
        seal.try_lock()?;
        if let Ok(made_meanwhile) = self.open() {
            return Ok(made_meanwhile);
        }
        let draft_path = self.path("draft");
        let last_attempt = fs::metadata(&draft_path).and_then(|draft| draft.modified());
        if last_attempt.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < RETRY_AFTER)) {
            return Err(io::Error::other("the last attempt failed"));
        }
        let _ = self.remove_abandoned();
        // The maker that a killed VM left behind may still write to the old one.
        let _ = fs::remove_file(&draft_path);
        let draft = File::options().write(true).create_new(true).mode(0o600).open(&draft_path)?;
        let sources = self.sources()?;
        self.run_maker(&draft).inspect_err(|_| _ = draft.set_len(0))?;
        fs::rename(&draft_path, self.path("snapshot"))?;
        seal.set_len(0)?;
        seal.write_all((sources + &identity(&draft.metadata()?)).as_bytes())?;
        self.open()
    }

    /// Removes the snapshots that nothing has read for long, such as those of an earlier release or JDK.
    fn remove_abandoned(&self) -> io::Result<()> {
        for entry in fs::read_dir(self.stem.parent().expect("a home lies in a root"))? {
            let path = entry?.path();
            let is_large = path.extension().is_some_and(|extension| extension == "snapshot" || extension == "draft");
            if is_large && path.metadata()?.accessed()?.elapsed().is_ok_and(|idle| idle > ABANDONED_AFTER) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    /// The maker gets nothing of this run: no options, environment or working directory.
    fn run_maker(&self, draft: &File) -> io::Result<()> {
        let mut maker = Command::new(EXECUTABLE);
        maker.arg(MAKER_OPTION).arg(&self.jdk.home).arg(&self.level).env_clear().current_dir("/");
        let status = maker.stdin(Stdio::null()).stdout(draft.try_clone()?).stderr(Stdio::null()).status()?;
        if status.success() { Ok(()) } else { Err(io::Error::other("the maker failed")) }
    }
}

fn identity(file: &Metadata) -> String {
    let times = [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
    format!("{} {} {times:?}\n", file.ino(), file.size())
}

/// The maker's `main`, given the arguments after [`MAKER_OPTION`].
///
/// # Safety
/// As for [`Snapshot::make`].
pub unsafe fn make(arguments: Vec<OsString>, statics: Range<usize>) -> i32 {
    let attempt = || {
        let usage = || format!("expected {MAKER_OPTION} JDK LEVEL");
        let [home, level] = &arguments[..] else { return Err(usage()) };
        let top_level = level.to_str().and_then(|level| level.parse().ok()).ok_or_else(usage)?;
        let options = Options { top_level, ..Options::default() }.for_snapshot().ok_or_else(usage)?;
        let file = File::from(io::stdout().as_fd().try_clone_to_owned().map_err(|error| error.to_string())?);
        let (jdk, interpreter, compiler) = (Jdk::at(Path::new(home))?, &vm_interp::INTERPRETER, &vm_jit::COMPILER);
        // SAFETY: the contract is the same.
        unsafe { vm_jdk::boot::make_snapshot(&file, statics, options, jdk, interpreter, compiler) }
    };
    attempt().map_err(|message| crate::report(message.into())).map_or(libc::EXIT_FAILURE, |()| libc::EXIT_SUCCESS)
}
