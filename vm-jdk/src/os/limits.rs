//! The memory and processors that this process may use.

use crate::config;
use std::path::Path;
use std::sync::LazyLock;

/// Address space that is taken whatever the heap's size: the metaspace, the code cache, the JDK's image and `malloc`.
const FIXED_ADDRESS_SPACE: usize = 1536 << 20;

/// The least of physical memory, the control group's limit, and what `ulimit -v` leaves.
pub fn memory_limit() -> usize {
    physical_memory().min(group_memory_limit()).min(address_space_limit().saturating_sub(FIXED_ADDRESS_SPACE))
}

fn address_space_limit() -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only fills in the structure.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    limit.rlim_cur as usize
}

pub fn processor_count() -> usize {
    static AVAILABLE: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    config().processors.unwrap_or_else(|| *AVAILABLE)
}

fn physical_memory() -> usize {
    // SAFETY: `sysconf` only reads.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as usize * vm_core::memory::page_size() }
}

fn group_memory_limit() -> usize {
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    limit_under(Path::new("/sys/fs/cgroup"), &groups).unwrap_or(usize::MAX)
}

/// The least limit of the process's groups and their ancestors, in either version of control groups.
fn limit_under(root: &Path, groups: &str) -> Option<usize> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group| std::fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse::<usize>().ok();
        Path::new(group).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit_of).min()
}

fn is_containerized() -> bool {
    // SAFETY: `sysconf` only reads.
    let online = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) } as usize;
    group_memory_limit() < physical_memory() || processor_count() < online
}

exports! {
    JVM_ActiveProcessorCount() => processor_count,
    JVM_IsContainerized() => is_containerized,
    JVM_IsUseContainerSupport() => || true,
}

#[cfg(test)]
mod tests {
    use super::limit_under;

    #[test]
    fn takes_the_least_limit_on_the_way_to_the_root() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in
            [("a/b/memory.max", "max\n"), ("a/memory.max", "4096\n"), ("memory/memory.limit_in_bytes", "512\n")]
        {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, limit).unwrap();
        }
        assert_eq!(limit_under(root.path(), "0::/a/b\n"), Some(4096));
        assert_eq!(limit_under(root.path(), "4:cpu:/a\n3:memory:/hidden/by/the/container\n"), Some(512));
        assert_eq!(limit_under(root.path(), "0::/\n"), None);
    }
}
