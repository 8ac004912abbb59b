//! HotSpot's compilations and collections, from the performance counters that it keeps anyway, so at no cost to a run.
//!
//! The file is a header and a chain of entries, each with the offsets of its name and its value.

use crate::profile::recording::Totals;
use std::ffi::{CStr, OsString};
use std::path::Path;

const MAGIC: [u8; 4] = [0xca, 0xfe, 0xc0, 0xc0];
const FIRST_ENTRY_AT: usize = 24;
const NAME_AT: usize = 4;
const TYPE_AT: usize = 12;
const VALUE_AT: usize = 16;

/// The flags that have HotSpot leave its counters in `file` when it exits.
pub fn flags(file: &Path) -> [OsString; 2] {
    ["-XX:+PerfDataSaveToFile".into(), OsString::from_iter(["-XX:PerfDataSaveFile=".as_ref(), file.as_os_str()])]
}

fn bytes_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

fn offset_at(bytes: &[u8], offset: usize) -> Option<usize> {
    bytes_at(bytes, offset).map(|word| u32::from_ne_bytes(word) as usize)
}

/// Those that are numbers, with their names.
fn counters(file: &[u8]) -> impl Iterator<Item = (&str, i64)> {
    let first = offset_at(file, FIRST_ENTRY_AT).filter(|_| file.starts_with(&MAGIC)).and_then(|at| file.get(at..));
    let entries = std::iter::successors(first, |entry| entry.get(offset_at(entry, 0).filter(|&size| size > 0)?..));
    entries.filter(|entry| entry.get(TYPE_AT) == Some(&b'J')).filter_map(|entry| {
        let name = CStr::from_bytes_until_nul(entry.get(offset_at(entry, NAME_AT)?..)?).ok()?.to_str().ok()?;
        Some((name, i64::from_ne_bytes(bytes_at(entry, offset_at(entry, VALUE_AT)?)?)))
    })
}

pub fn totals(file: &[u8], run_ms: f64) -> Option<Totals> {
    let sum = |start: &str, end: &str| -> i64 {
        counters(file).filter(|(name, _)| name.starts_with(start) && name.ends_with(end)).map(|(_, value)| value).sum()
    };
    let ticks_per_ms = Some(sum("sun.os.hrt.frequency", "") as f64 / 1e3).filter(|&ticks| ticks > 0.0)?;
    Some(Totals {
        run_ms,
        deoptimizations: None,
        compilations: sum("sun.ci.totalCompiles", "") as u64,
        compile_ms: sum("java.ci.totalTime", "") as f64 / ticks_per_ms,
        collections: sum("sun.gc.collector.", ".invocations") as u64,
        collect_ms: sum("sun.gc.collector.", ".time") as f64 / ticks_per_ms,
    })
}
