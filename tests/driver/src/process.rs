//! Runs a child process under a time limit, and reports its output, time and peak memory.

use anyhow::{Context, Result};
use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fmt, mem, thread};

/// Bounds what a runaway program can make us keep.
const MAX_OUTPUT_BYTES: u64 = 32 << 20;

/// How long a descendant may hold a pipe open after the child has ended.
const PIPE_GRACE: Duration = Duration::from_secs(10);

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
    TimedOut(Duration),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Exit::Code(code) => write!(f, "exit code {code}"),
            Exit::Signal(signal) => write!(f, "killed by signal {signal}"),
            Exit::TimedOut(limit) => write!(f, "timed out after {limit:?}"),
        }
    }
}

/// All that is known of a process that has ended.
#[derive(Clone, Debug)]
pub struct Finished {
    pub exit: Exit,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
    pub peak_resident_kib: u64,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0)
    }
}

/// A command whose Java options and locale do not depend on the caller's environment.
pub fn clean_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    for variable in ["CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
        command.env_remove(variable);
    }
    command.env("LC_ALL", "C.UTF-8");
    command
}

/// Runs `command` with no input, killing it after `limit`.
pub fn run(command: &mut Command, limit: Duration) -> Result<Finished> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let stdout = collect(child.stdout.take().expect("stdout is piped"));
    let stderr = collect(child.stderr.take().expect("stderr is piped"));
    let pid = child.id() as libc::pid_t;
    let ending = in_background(move || reap(pid));

    let (ended, timed_out) = match ending.recv_timeout(limit) {
        Ok(ended) => (ended, false),
        Err(_) => {
            // This fails only if the child has just ended by itself.
            child.kill().ok();
            (ending.recv()?, true)
        }
    };
    let elapsed = start.elapsed();
    let (status, peak_resident_kib) = ended?;
    let exit = match status.code() {
        _ if timed_out => Exit::TimedOut(limit),
        Some(code) => Exit::Code(code),
        None => Exit::Signal(status.signal().unwrap_or_default()),
    };
    let [stdout, stderr] = [stdout, stderr].map(|text| text.recv_timeout(PIPE_GRACE).unwrap_or_default());
    Ok(Finished { exit, stdout, stderr, elapsed, peak_resident_kib })
}

fn in_background<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(job()).ok());
    receiver
}

fn collect(pipe: impl Read + Send + 'static) -> Receiver<String> {
    in_background(move || {
        let mut bytes = Vec::new();
        pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).ok();
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

/// Waits for a child, giving its status and its peak resident size in KiB.
fn reap(pid: libc::pid_t) -> io::Result<(ExitStatus, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, so all zeroes is a valid value.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to locals that outlive the call.
    if unsafe { libc::wait4(pid, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok((ExitStatus::from_raw(status), usage.ru_maxrss as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str, limit: Duration) -> Finished {
        run(Command::new("sh").args(["-c", script]), limit).unwrap()
    }

    #[test]
    fn reports_output_exit_code_and_memory() {
        let finished = shell("echo out; echo err >&2; exit 3", Duration::from_secs(60));
        assert_eq!((finished.exit, &*finished.stdout, &*finished.stderr), (Exit::Code(3), "out\n", "err\n"));
        assert!(finished.peak_resident_kib > 0);
    }

    #[test]
    fn tells_a_signal_from_the_time_limit() {
        assert_eq!(shell("kill -9 $$", Duration::from_secs(60)).exit, Exit::Signal(9));
        let limit = Duration::from_millis(20);
        assert_eq!(shell("exec sleep 600", limit).exit, Exit::TimedOut(limit));
    }
}
