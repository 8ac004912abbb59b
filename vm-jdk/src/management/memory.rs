//! The beans of the heap's spaces, the metaspace, the code cache and the two collectors.

use crate::bind::Unused;
use crate::reflect::{boxed, object_array};
use std::sync::OnceLock;
use std::time::Instant;
use vm_classfile::BasicType;
use vm_core::heap::{CollectionRecord, CollectorStatistics, Usage};
use vm_core::object::Global;
use vm_core::{Handle, JResult, Thread, Value, vm};

natives! {
    "sun/management/MemoryImpl" {
        "getMemoryPools0" => |thread: &Thread| pools(thread, &[NURSERY, OLD_SPACE, METASPACE, CODE_CACHE]),
        "getMemoryManagers0" => |thread: &Thread| managers(thread, &[YOUNG, FULL, UNLOADER, SWEEPER]),
        "getMemoryUsage0" => total_usage,
    }
    "sun/management/MemoryPoolImpl" {
        "getUsage0" => |thread: &Thread, pool| pool_usage(thread, index_of(&POOLS, pool), vm().heap.space_usages()),
        "getPeakUsage0" => peak_usage,
        "resetPeakUsage0" => reset_peak,
        "getCollectionUsage0" => usage_after_collection,
        "getMemoryManagers0" => |thread: &Thread, pool| {
            let pool = index_of(&POOLS, pool);
            managers(thread, &(0..MANAGED.len()).filter(|&it| MANAGED[it].contains(&pool)).collect::<Vec<_>>())
        },
    }
    "sun/management/MemoryManagerImpl" {
        "getMemoryPools0" => |thread: &Thread, manager| pools(thread, MANAGED[index_of(&MANAGERS, manager)]),
    }
    "sun/management/GarbageCollectorImpl" {
        "getCollectionCount" => |collector| statistics(collector).count,
        "getCollectionTime" => |collector| statistics(collector).time.as_millis() as i64,
    }
    "com/sun/management/internal/GcInfoBuilder" {
        "getNumGcExtAttributes" => || 1,
        "fillGcAttributeInfo" => describe_attribute,
        "getLastGcInfo0" => last_collection,
    }
}

const NURSERY: usize = 0;
const OLD_SPACE: usize = 1;
const METASPACE: usize = 2;
const CODE_CACHE: usize = 3;
const POOL_NAMES: [&str; 4] = ["Nursery", "Old Gen", "Metaspace", "CodeCache"];

const YOUNG: usize = 0;
const FULL: usize = 1;
const UNLOADER: usize = 2;
const SWEEPER: usize = 3;
pub(super) const MANAGER_NAMES: [&str; 4] = ["Young Copy", "Full Compact", "Metaspace Manager", "CodeCacheManager"];
/// The pools of each manager.
pub(super) const MANAGED: [&[usize]; 4] = [&[NURSERY], &[NURSERY, OLD_SPACE], &[METASPACE], &[CODE_CACHE]];

/// Stands for a limit or a threshold that does not exist.
const UNDEFINED: i64 = -1;

type Beans = [OnceLock<Global>; 4];
pub(super) static POOLS: Beans = [const { OnceLock::new() }; 4];
pub(super) static MANAGERS: Beans = [const { OnceLock::new() }; 4];

fn is_in_heap(pool: usize) -> bool {
    pool <= OLD_SPACE
}

fn index_of(beans: &Beans, bean: Handle) -> usize {
    beans.iter().position(|known| known.get().is_some_and(|known| known.handle() == bean)).unwrap_or(0)
}

/// An array of the beans at `indices`, each made by `make` when it is first needed.
fn bean_array(
    thread: &Thread,
    beans: &Beans,
    interface: &str,
    indices: &[usize],
    make: impl Fn(usize) -> JResult<Handle>,
) -> JResult<Handle> {
    thread.new_array_from(thread.boot_class(interface)?, indices, |&index| {
        let bean = beans[index].get().map_or_else(|| make(index), |bean| Ok(bean.handle()))?;
        Ok(Some(beans[index].get_or_init(|| Global::new(bean)).handle()))
    })
}

fn pools(thread: &Thread, indices: &[usize]) -> JResult<Handle> {
    bean_array(thread, &POOLS, "java/lang/management/MemoryPoolMXBean", indices, |pool| {
        let name = thread.new_string(POOL_NAMES[pool])?;
        // A pool has no usage threshold if it is meant to fill up, and no collection threshold outside the heap.
        let [usage, collection] =
            [pool != NURSERY, is_in_heap(pool)].map(|has_one| if has_one { 0 } else { UNDEFINED });
        let arguments = [name.into(), is_in_heap(pool).into(), usage.into(), collection.into()];
        thread.construct(thread.boot_class("sun/management/MemoryPoolImpl")?, "(Ljava/lang/String;ZJJ)V", &arguments)
    })
}

fn managers(thread: &Thread, indices: &[usize]) -> JResult<Handle> {
    bean_array(thread, &MANAGERS, "java/lang/management/MemoryManagerMXBean", indices, |manager| {
        let extended = "com/sun/management/internal/GarbageCollectorExtImpl";
        let class = match thread.find_class(vm().classes.boot_loader, extended.into())? {
            _ if manager > FULL => thread.boot_class("sun/management/MemoryManagerImpl")?,
            Some(extended) => extended,
            None => thread.boot_class("sun/management/GarbageCollectorImpl")?,
        };
        thread.construct(class, "(Ljava/lang/String;)V", &[thread.new_string(MANAGER_NAMES[manager])?.into()])
    })
}

fn usage_object(thread: &Thread, initial: usize, usage: Usage, limit: Option<usize>) -> JResult<Handle> {
    let limit = limit.map_or(UNDEFINED, |limit| limit.max(usage.capacity) as i64);
    let arguments = [initial as i64, usage.used as i64, usage.capacity as i64, limit].map(Value::from);
    thread.construct(class!(thread, "java/lang/management/MemoryUsage")?, "(JJJJ)V", &arguments)
}

fn usages_outside_heap() -> [Usage; 2] {
    [vm().classes.metaspace_usage(), vm().compiler.code_cache_usage()]
}

fn total_usage(thread: &Thread, _: Unused, of_heap: bool) -> JResult<Handle> {
    let heap = &vm().heap;
    if of_heap {
        return usage_object(thread, heap.initial_capacities().iter().sum(), heap.usage(), Some(heap.max_size()));
    }
    let [classes, code] = usages_outside_heap();
    usage_object(thread, 0, Usage { used: classes.used + code.used, capacity: classes.capacity + code.capacity }, None)
}

fn pool_object(thread: &Thread, pool: usize, usages: [[Usage; 2]; 2]) -> JResult<Handle> {
    let initial = vm().heap.initial_capacities().get(pool).copied().unwrap_or(0);
    let limits = [None, Some(vm().heap.max_size()), None, Some(vm().options.code_cache_size)];
    usage_object(thread, initial, usages.as_flattened()[pool], limits[pool])
}

/// The usage of a pool, taken from `spaces` if it is part of the heap.
pub(super) fn pool_usage(thread: &Thread, pool: usize, spaces: [Usage; 2]) -> JResult<Handle> {
    pool_object(thread, pool, [spaces, usages_outside_heap()])
}

/// A pool outside the heap grows only when nothing in it fits, so its capacity stands for its peak.
fn peak_usage(thread: &Thread, pool: Handle) -> JResult<Handle> {
    let others = usages_outside_heap().map(|usage| Usage { used: usage.capacity, ..usage });
    pool_object(thread, index_of(&POOLS, pool), [vm().heap.peak_usages(), others])
}

fn reset_peak(pool: Handle) {
    let pool = index_of(&POOLS, pool);
    if is_in_heap(pool) {
        vm().heap.reset_peak_usage(pool);
    }
}

fn usage_after_collection(thread: &Thread, pool: Handle) -> JResult<Option<Handle>> {
    let pool = index_of(&POOLS, pool);
    let collectors = vm().heap.statistics().into_iter().zip(MANAGED).filter(|(_, pools)| pools.contains(&pool));
    let last = collectors.filter_map(|(collector, _)| collector.last).max_by_key(|last| last.end);
    is_in_heap(pool).then(|| pool_usage(thread, pool, last.map(|last| last.after).unwrap_or_default())).transpose()
}

fn statistics(collector: Handle) -> CollectorStatistics {
    vm().heap.statistics()[index_of(&MANAGERS, collector).min(FULL)]
}

/// Like HotSpot's, a `GcInfo` has one attribute of the VM's own.
fn describe_attribute(
    thread: &Thread,
    _builder: Unused,
    _collector: Unused,
    _count: Unused,
    names: Handle,
    types: Handle,
    descriptions: Handle,
) -> JResult<()> {
    names.set_element(0, Some(thread.new_string("GcThreadCount")?));
    types.set_element(0, u16::from(BasicType::Int.letter()));
    descriptions.set_element(0, Some(thread.new_string("Number of GC threads")?));
    Ok(())
}

fn last_collection(thread: &Thread, builder: Option<Handle>, collector: Handle) -> JResult<Option<Handle>> {
    statistics(collector).last.map(|record| collection_info(thread, builder, record)).transpose()
}

/// A `GcInfo`.
pub(super) fn collection_info(thread: &Thread, builder: Option<Handle>, record: CollectionRecord) -> JResult<Handle> {
    let threads = vm().options.collector_threads() as i32;
    let usage_class = class!(thread, "java/lang/management/MemoryUsage")?;
    let usages =
        |spaces| thread.new_array_from(usage_class, 0..POOLS.len(), |at| pool_usage(thread, at, spaces).map(Some));
    let uptime = |time: Instant| Value::Long((time - vm().started).as_millis() as i64);
    let arguments = [
        builder.into(),
        Value::Long(record.number as i64),
        uptime(record.start),
        uptime(record.end),
        usages(record.before)?.into(),
        usages(record.after)?.into(),
        object_array(thread, &[boxed(thread, BasicType::Int, threads.into())?])?.into(),
    ];
    let descriptor = "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;\
                      [Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V";
    thread.construct(class!(thread, "com/sun/management/GcInfo")?, descriptor, &arguments)
}
