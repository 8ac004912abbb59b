//! `-Xlog:SELECTIONS:OUTPUT`. Tags that have no log here are ignored, and so are decorators and size limits.

use std::fs::{self, File};
use std::io;
use std::sync::Arc;
use vm_core::Options;
use vm_core::log::LogOutput;

const KEPT_LOGS: u32 = 5;

/// Applies selections such as `gc*=info,class+load`.
pub fn select(options: &mut Options, text: &str) -> Result<(), String> {
    let (selections, rest) = text.split_once(':').unwrap_or((text, ""));
    for selection in selections.split(',') {
        let (tags, level) = selection.split_once('=').unwrap_or((selection, "info"));
        let is_on = !matches!(level, "off" | "warning" | "error") && tags != "disable";
        let logs = match tags {
            "gc" | "gc*" => vec![&mut options.gc_log],
            "class+load" | "class+load*" | "load+class" | "class*" => vec![&mut options.class_log],
            "" | "all" | "disable" => vec![&mut options.gc_log, &mut options.class_log],
            _ => continue,
        };
        let output = is_on.then(|| output(destination(rest))).transpose()?;
        logs.into_iter().for_each(|log| log.clone_from(&output));
    }
    Ok(())
}

/// A log keeps the output that an earlier option gave it.
pub fn switch(log: &mut Option<LogOutput>, is_on: bool) {
    *log = is_on.then(|| log.take().unwrap_or(LogOutput::Stdout));
}

/// What comes before the decorators. Quotes let a file's name hold colons.
fn destination(text: &str) -> &str {
    let text = text.strip_prefix("file=").unwrap_or(text);
    text.strip_prefix('"').map_or(text.split(':'), |quoted| quoted.split('"')).next().unwrap_or_default()
}

pub fn output(name: &str) -> Result<LogOutput, String> {
    Ok(match name {
        "" | "stdout" => LogOutput::Stdout,
        "stderr" => LogOutput::Stderr,
        _ => {
            let path = name.replace("%p", &std::process::id().to_string());
            let file = open_afresh(&path).map_err(|error| format!("cannot write {path}: {error}"))?;
            LogOutput::File(Arc::new(file))
        }
    })
}

/// An earlier log takes a free number after its name, or else the oldest one. Several options may append to one file.
fn open_afresh(path: &str) -> io::Result<File> {
    if fs::symlink_metadata(path).is_ok_and(|earlier| earlier.is_file() && earlier.len() > 0) {
        let names = (0..KEPT_LOGS).map(|number| format!("{path}.{number}"));
        let oldest = names.min_by_key(|name| fs::metadata(name).and_then(|log| log.modified()).ok());
        fs::rename(path, oldest.expect("some logs are kept"))?;
    }
    File::options().create(true).append(true).open(path)
}
