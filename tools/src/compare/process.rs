//! One run: a child process with no input, under a time limit.

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How much of the end of a failed run's stderr is searched for the reason.
const COMPLAINT_BYTES: u64 = 64 << 10;

pub struct Finished {
    pub elapsed: Duration,
    pub peak_memory_kib: u64,
    pub output_hash: u64,
}

/// The error says how the run failed. Output goes to files, so nothing here competes with the child for a core.
pub fn run(command: &mut Command, limit: Duration) -> Result<Finished, String> {
    let mut attempt = || -> io::Result<Result<Finished, String>> {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let start = Instant::now();
        let pid = command.spawn()?.id() as libc::pid_t;
        let (timed_out, elapsed) = (await_end(pid, limit), start.elapsed());
        let (status, peak_memory_kib) = reap(pid)?;
        Ok(match status.success() {
            true => Ok(Finished { elapsed, peak_memory_kib, output_hash: hash(stdout)? }),
            false if timed_out => Err(format!("still running after the time limit of {limit:?}")),
            false => Err(format!("{status}{}", complaint(stderr)?.map(|line| format!(": {line}")).unwrap_or_default())),
        })
    };
    attempt().unwrap_or_else(|error| Err(format!("cannot run {}: {error}", command.get_program().display())))
}

/// Tells whether the child had to be killed. It is left unreaped, so its id cannot have gone to another process.
fn await_end(pid: libc::pid_t, limit: Duration) -> bool {
    let (has_ended, ending) = mpsc::channel::<()>();
    let watchdog = std::thread::spawn(move || {
        // SAFETY: sending a signal has no preconditions.
        ending.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) && unsafe { libc::kill(pid, libc::SIGKILL) } == 0
    });
    // SAFETY: all zeros is a valid `siginfo_t`, which outlives the call.
    unsafe { libc::waitid(libc::P_PID, pid as libc::id_t, &mut std::mem::zeroed(), libc::WEXITED | libc::WNOWAIT) };
    drop(has_ended);
    watchdog.join().unwrap_or(false)
}

fn reap(pid: libc::pid_t) -> io::Result<(ExitStatus, u64)> {
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to locals.
    unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed());
        match libc::wait4(pid, &mut status, 0, &mut usage) {
            ..0 => Err(io::Error::last_os_error()),
            _ => Ok((ExitStatus::from_raw(status), usage.ru_maxrss as u64)),
        }
    }
}

fn hash(mut file: File) -> io::Result<u64> {
    file.rewind()?;
    let (mut reader, mut hasher) = (BufReader::new(file), DefaultHasher::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        hasher.write(bytes);
        let length = bytes.len();
        reader.consume(length);
    }
    Ok(hasher.finish())
}

/// The last line that is not indented, as the frames of a stack trace are.
fn complaint(mut stderr: File) -> io::Result<Option<String>> {
    stderr.seek(SeekFrom::Start(stderr.metadata()?.len().saturating_sub(COMPLAINT_BYTES)))?;
    let mut bytes = Vec::new();
    stderr.take(COMPLAINT_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let line = text.lines().rfind(|line| line.starts_with(|first: char| !first.is_whitespace()));
    Ok(line.map(|line| line.chars().take(200).collect()))
}
