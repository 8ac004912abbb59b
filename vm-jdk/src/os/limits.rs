//! The memory and processors that this process may use.

use crate::config;
use std::num::NonZero;
use std::path::Path;
use std::sync::LazyLock;

/// Address space that is taken whatever the heap's size: the metaspace, the code cache, the JDK's image and `malloc`.
const FIXED_ADDRESS_SPACE: usize = 1536 << 20;

/// The least of physical memory, the control group's limit, and what `ulimit -v` leaves.
pub fn memory_limit() -> usize {
    let addressable = address_space_limit().saturating_sub(FIXED_ADDRESS_SPACE);
    physical_memory().min(group_limit("memory", memory_in)).min(addressable)
}

fn address_space_limit() -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only fills in the structure.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    limit.rlim_cur as usize
}

/// Rust's own count would round a quota of one and a half processors down, where HotSpot rounds it up.
pub fn processor_count() -> usize {
    static AVAILABLE: LazyLock<usize> =
        LazyLock::new(|| allowed_processors().min(group_limit("cpu", processors_in)).max(1));
    config().processors.unwrap_or_else(|| *AVAILABLE)
}

fn allowed_processors() -> usize {
    // SAFETY: all zeros is an empty set, and the call fills in no more than its size.
    unsafe {
        let mut set = std::mem::zeroed();
        match libc::sched_getaffinity(0, size_of_val(&set), &mut set) {
            0 => libc::CPU_COUNT(&set) as usize,
            _ => online_processors(),
        }
    }
}

fn online_processors() -> usize {
    // SAFETY: `sysconf` only reads.
    unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) as usize }
}

fn physical_memory() -> usize {
    // SAFETY: `sysconf` only reads.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as usize * vm_core::memory::page_size() }
}

/// Reads a limit from the folder of a control group of either version.
type ReadLimit = fn(&Path) -> Option<usize>;

fn memory_in(group: &Path) -> Option<usize> {
    read(group, "memory.max").or_else(|| read(group, "memory.limit_in_bytes"))?.trim().parse().ok()
}

fn processors_in(group: &Path) -> Option<usize> {
    let in_two_files = || Some(read(group, "cpu.cfs_quota_us")? + &read(group, "cpu.cfs_period_us")?);
    let text = read(group, "cpu.max").or_else(in_two_files)?;
    let mut numbers = text.split_whitespace().map(|number| number.parse::<NonZero<usize>>().ok());
    Some(numbers.next()??.div_ceil(numbers.next()??).get())
}

fn read(group: &Path, file: &str) -> Option<String> {
    std::fs::read_to_string(group.join(file)).ok()
}

fn group_limit(controller: &str, read_limit: ReadLimit) -> usize {
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    limit_under(Path::new("/sys/fs/cgroup"), &groups, controller, read_limit).unwrap_or(usize::MAX)
}

/// The least limit of the process's groups and their ancestors.
fn limit_under(root: &Path, groups: &str, controller: &str, read_limit: ReadLimit) -> Option<usize> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        // The second version names no controller, and has no folder for each.
        let root = root.join(controllers.split(',').find(|name| name.is_empty() || *name == controller)?);
        Path::new(group).ancestors().filter_map(|group| read_limit(&root.join(group))).min()
    };
    groups.lines().filter_map(limit_of).min()
}

fn is_containerized() -> bool {
    group_limit("memory", memory_in) < physical_memory() || processor_count() < online_processors()
}

exports! {
    JVM_ActiveProcessorCount() => processor_count,
    JVM_IsContainerized() => is_containerized,
    JVM_IsUseContainerSupport() => || true,
}

#[cfg(test)]
mod tests {
    use super::{limit_under, memory_in, processors_in};

    const FILES: [(&str, &str); 9] = [
        ("a/b/memory.max", "max\n"),
        ("a/memory.max", "4096\n"),
        ("memory/memory.limit_in_bytes", "512\n"),
        ("a/b/cpu.max", "max 100000\n"),
        ("a/cpu.max", "150000 100000\n"),
        ("cpu/cpu.cfs_quota_us", "-1\n"),
        ("cpu/cpu.cfs_period_us", "100000\n"),
        ("cpu/a/cpu.cfs_quota_us", "300000\n"),
        ("cpu/a/cpu.cfs_period_us", "100000\n"),
    ];

    #[test]
    fn takes_the_least_limit_on_the_way_to_the_root() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in FILES {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, limit).unwrap();
        }
        let limits = |groups| {
            let memory = limit_under(root.path(), groups, "memory", memory_in);
            (memory, limit_under(root.path(), groups, "cpu", processors_in))
        };
        assert_eq!(limits("0::/a/b\n"), (Some(4096), Some(2)));
        assert_eq!(limits("4:cpu,cpuacct:/a\n3:memory:/hidden/by/the/container\n"), (Some(512), Some(3)));
        assert_eq!(limits("4:cpu:/\n0::/\n"), (None, None));
    }
}
