//! The values that options take.

use crate::settings::Settings;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use vm_core::options::Verification;
use vm_jdk::AssertionSwitch;

const STACK_SIZES: RangeInclusive<usize> = 64 << 10..=1 << 30;

/// Bytes, with an optional `k`, `m`, `g` or `t`.
pub fn size(text: &str) -> Result<usize, String> {
    let unit = ["k", "m", "g", "t"].iter().position(|unit| text.to_ascii_lowercase().ends_with(unit));
    let (digits, shift) = unit.map_or((text, 0), |unit| (&text[..text.len() - 1], 10 * (unit + 1)));
    let bytes = digits.parse::<usize>().ok().and_then(|count| count.checked_mul(1 << shift));
    bytes.ok_or_else(|| "expected a size such as 4096, 512k, 64m or 2g".into())
}

pub fn number<T: FromStr + PartialOrd + Display>(text: &str, range: RangeInclusive<T>) -> Result<T, String> {
    let valid = text.parse().ok().filter(|number| range.contains(number));
    valid.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

pub fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let names = || choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    let found = choices.iter().find(|(name, _)| *name == text);
    found.map(|&(_, value)| value).ok_or_else(|| format!("expected one of {}", names()))
}

/// Names separated by commas. A repeated one counts once.
pub fn choices<T: Copy + PartialEq>(text: &str, choices: &[(&str, T)]) -> Result<Vec<T>, String> {
    let mut chosen = Vec::new();
    for name in text.split(',') {
        let value = choice(name, choices)?;
        chosen.extend((!chosen.contains(&value)).then_some(value));
    }
    Ok(chosen)
}

/// 0 stands for the default.
pub fn stack_size(bytes: usize) -> Result<usize, String> {
    match bytes {
        0 => Ok(vm_core::Options::default().stack_size),
        _ if STACK_SIZES.contains(&bytes) => Ok(bytes),
        _ => Err("a stack must have from 64k to 1g".into()),
    }
}

pub fn verification(text: &str) -> Result<Verification, String> {
    use Verification::{All, Remote};
    choice(
        if text.is_empty() { "all" } else { text },
        &[("all", All), ("remote", Remote), ("none", Verification::None)],
    )
}

pub fn property(settings: &mut Settings, text: &str) -> Result<(), String> {
    let (key, value) = text.split_once('=').unwrap_or((text, ""));
    if matches!(key, "java.ext.dirs" | "java.endorsed.dirs") && !matches!(value, "" | "\"\"") {
        return Err("no supported JDK loads classes from there; use the class path".into());
    }
    // Only -XX:MaxDirectMemorySize sets this one.
    if key != "sun.nio.MaxDirectMemorySize" {
        settings.set_property(key, value);
    }
    Ok(())
}

pub fn assertions(settings: &mut Settings, target: Option<&str>, enables: bool) {
    settings.config.assertions.push(AssertionSwitch { target: target.map(str::to_owned), enables });
}

pub fn patch(settings: &mut Settings, text: &str) -> Result<(), String> {
    let (module, paths) = text.split_once('=').ok_or("expected <module>=<path>")?;
    settings.config.patches.push((module.into(), std::env::split_paths(paths).collect()));
    settings.add_numbered_property("jdk.module.patch", text);
    Ok(())
}

pub fn pass_name(text: &str) -> Result<String, String> {
    let names: std::collections::BTreeSet<_> = vm_jit::pass_names().map(|name| (name, name)).collect();
    choice(text, &Vec::from_iter(names)).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::size;

    #[test]
    fn sizes_take_units_and_refuse_nonsense() {
        assert_eq!(["7", "2k", "3M", "1g"].map(|text| size(text).unwrap()), [7, 2 << 10, 3 << 20, 1 << 30]);
        for bad in ["", "m", "-1", "1.5g", "12x", "1é", "1\u{212a}", "99999999999t"] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }
}
