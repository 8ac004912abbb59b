//! The settings that `HotSpotDiagnosticMXBean` shows, under HotSpot's names. None can be changed.

use crate::reflect::{boxed, elements};
use crate::{FlagValue, config};
use vm_classfile::BasicType::{self, Boolean, Long};
use vm_core::{Handle, JResult, Thread, vm};

natives! {
    "com/sun/management/internal/Flag" {
        "initialize" => || (),
        "getInternalFlagCount" => || settings().len() as i32,
        "getAllFlagNames" => |thread: &Thread| {
            thread.new_array_from(vm().known().string, settings(), |(name, ..)| thread.new_string(name).map(Some))
        },
        "getFlags" => describe,
    }
}

fn settings() -> Vec<(&'static str, BasicType, i64)> {
    let typed = |(name, value)| match value {
        FlagValue::Switch(is_on) => (name, Boolean, is_on.into()),
        FlagValue::Number(number) => (name, Long, number),
    };
    config().flag_values(&vm().options).map(typed).into()
}

/// Puts in `flags` the settings with these names, or all, and returns their number.
fn describe(thread: &Thread, names: Option<Handle>, flags: Handle) -> JResult<i32> {
    let names: Option<Vec<_>> = names.map(|names| elements(names).flatten().map(Handle::text).collect());
    let is_wanted = |name: &str| names.as_ref().is_none_or(|names| names.iter().any(|wanted| wanted == name));
    let wanted: Vec<_> = settings().into_iter().filter(|(name, ..)| is_wanted(name)).take(flags.length()).collect();
    let origins = class!(thread, "com/sun/management/VMOption$Origin")?;
    origins.initialize(thread)?;
    for (index, &(name, basic_type, value)) in wanted.iter().enumerate() {
        let flag = instance!(thread, "com/sun/management/internal/Flag", {
            "name" => name,
            "value" => boxed(thread, basic_type, value.into()),
            "origin" => origins.mirror().get_object(field_of!(origins, "VM_CREATION")),
            "external" => true,
        });
        flags.set_element(index, Some(flag));
    }
    Ok(wanted.len() as i32)
}
