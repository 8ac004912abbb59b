//! Which class file versions are accepted (JVMS 4.1).

use crate::{ClassFile, FormatLimits};

const OLDEST_MAJOR: u16 = 45;
const PREVIEW_MINOR: u16 = 0xffff;

pub(super) fn check_version(class: &ClassFile<'_>, limits: &FormatLimits) -> Result<(), String> {
    let (ClassFile { name, major, minor, .. }, newest) = (class, limits.newest_major);
    let version = format_args!("(class file version {major}.{minor})");
    Err(if *major < OLDEST_MAJOR {
        format!("{name} {version} was compiled with an invalid major version")
    } else if *major > newest {
        format!(
            "{name} has been compiled by a more recent version of the Java Runtime {version}, this version of the \
             Java Runtime only recognizes class file versions up to {newest}.0"
        )
    } else if *major < 56 || *minor == 0 {
        return Ok(());
    } else if *minor != PREVIEW_MINOR {
        format!("{name} {version} was compiled with an invalid non-zero minor version")
    } else if *major != newest {
        format!(
            "{name} {version} was compiled with preview features that are unsupported. This version of the Java \
             Runtime only recognizes preview features for class file version {newest}.{PREVIEW_MINOR}"
        )
    } else if !limits.preview_enabled {
        format!("Preview features are not enabled for {name} {version}. Try running with '--enable-preview'")
    } else {
        return Ok(());
    })
}
