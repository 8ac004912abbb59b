//! The thread that tells listeners of collections and of pools that cross their thresholds. It starts with the first
//! listener or threshold, and reads both from the beans themselves.

use super::memory::{MANAGED, MANAGER_NAMES, MANAGERS, POOLS, collection_info, pool_usage};
use crate::threads;
use std::sync::Once;
use std::time::Duration;
use vm_core::heap::{CollectionRecord, Usage};
use vm_core::{Handle, JResult, Thread, Value, vm};

natives! {
    "sun/management/MemoryPoolImpl" {
        "setUsageThreshold0" => start,
        "setCollectionThreshold0" => start,
        "setPoolUsageSensor" => start,
        "setPoolCollectionSensor" => start,
    }
    "com/sun/management/internal/GarbageCollectorExtImpl" { "setNotificationEnabled" => start }
}

/// Large arrays and classes fill their pools with no collection, so usage is also sampled this often.
const SAMPLING_PERIOD: Duration = Duration::from_millis(100);

fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let collections = vm().heap.report_collections();
        let _ = threads::os_thread(vm().options.stack_size).spawn(move || {
            let Some(thread) = threads::attach(Some("Notification Thread"), None, true) else { return };
            loop {
                let collection = thread.blocking(|| collections.recv_timeout(SAMPLING_PERIOD)).ok();
                // A listener's exception is nobody else's concern.
                let _ = thread.scope(|| notify(thread, collection));
                thread.take_raw_exception();
            }
        });
    });
}

fn notify(thread: &Thread, collection: Option<(usize, CollectionRecord)>) -> JResult<()> {
    let usage_fields = ["usageThreshold", "usageSensor"];
    if let Some((collector, record)) = collection {
        announce_collection(thread, collector, record)?;
        for &pool in MANAGED[collector] {
            update_sensor(thread, pool, usage_fields, record.before, false)?;
            update_sensor(thread, pool, ["collectionThreshold", "gcSensor"], record.after, true)?;
        }
    }
    (0..POOLS.len()).try_for_each(|pool| update_sensor(thread, pool, usage_fields, vm().heap.space_usages(), false))
}

/// Triggers or clears a sensor of a pool, given the names of its threshold and itself. One that `repeats` is triggered
/// even while it is on.
fn update_sensor(thread: &Thread, pool: usize, fields: [&str; 2], spaces: [Usage; 2], repeats: bool) -> JResult<()> {
    let Some(bean) = POOLS[pool].get().map(|bean| bean.handle()) else { return Ok(()) };
    let [threshold, sensor] =
        fields.map(|name| bean.class().field_named(name).expect("every JDK has the field").offset);
    let (threshold @ 1.., Some(sensor)) = (bean.get::<i64>(threshold), bean.get_object(sensor)) else { return Ok(()) };
    let usage = pool_usage(thread, pool, spaces)?;
    let is_exceeded = usage.get::<i64>(field_of!(usage.class(), "used")) >= threshold;
    let is_on = sensor.get::<bool>(field!(thread, "sun/management/Sensor", "on")?);
    if is_exceeded && (repeats || !is_on) {
        let descriptor = "(ILjava/lang/management/MemoryUsage;)V";
        thread.call_virtual(sensor, "trigger", descriptor, &[1.into(), usage.into()])?;
    } else if !is_exceeded && is_on {
        thread.call_virtual(sensor, "clear", "()V", &[])?;
    }
    Ok(())
}

fn announce_collection(thread: &Thread, collector: usize, record: CollectionRecord) -> JResult<()> {
    let is_extended = |bean: &Handle| bean.class().name == "com/sun/management/internal/GarbageCollectorExtImpl";
    let Some(bean) = MANAGERS[collector].get().map(|bean| bean.handle()).filter(is_extended) else { return Ok(()) };
    let builder =
        thread.call_virtual(bean, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;", &[])?;
    let action = ["end of minor GC", "end of major GC"][collector];
    let mut arguments = vec![Value::Long(vm_core::intrinsics::current_time_millis())];
    for text in [MANAGER_NAMES[collector], action, record.cause] {
        arguments.push(thread.new_string(text)?.into());
    }
    arguments.push(collection_info(thread, builder.object(), record)?.into());
    let descriptor = "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V";
    thread.call_virtual(bean, "createGCNotification", descriptor, &arguments).map(drop)
}
