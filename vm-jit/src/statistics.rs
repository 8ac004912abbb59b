//! What `-XX:+CITime` prints at exit: compilations, where their time went, and deoptimisations by reason.

use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use vm_core::{log_line, vm};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Section {
    Compilations,
    Stages,
    Deoptimisations,
}

/// How often something has happened, and how long that took.
type Total = (u64, Duration);

static TOTALS: Mutex<BTreeMap<(Section, &'static str), Total>> = Mutex::new(BTreeMap::new());

pub fn count(section: Section, name: &'static str, time: Duration) {
    if vm().options.print_compiler_statistics {
        let mut totals = TOTALS.lock();
        let total = totals.entry((section, name)).or_default();
        *total = (total.0 + 1, total.1 + time);
    }
}

pub fn timed<R>(section: Section, name: &'static str, work: impl FnOnce() -> R) -> R {
    let (start, result) = (Instant::now(), work());
    count(section, name, start.elapsed());
    result
}

pub fn print() {
    let mut rows = Vec::from_iter(TOTALS.lock().clone());
    rows.sort_by_key(|&((section, _), (count, time))| (section, std::cmp::Reverse((time, count))));
    for rows in rows.chunk_by(|first, second| first.0.0 == second.0.0) {
        log_line(format_args!("{:?}", rows[0].0.0));
        for &((section, name), (count, time)) in rows {
            let time = (section != Section::Deoptimisations).then(|| format!("{:10.1} ms", time.as_secs_f64() * 1e3));
            log_line(format_args!("{count:8}{}  {name}", time.unwrap_or_default()));
        }
    }
}
