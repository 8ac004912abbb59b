//! Which class file versions are accepted (JVMS 4.1).

use crate::class::MAGIC;
use crate::reader::Reader;
use crate::{FormatError, FormatErrorKind, FormatLimits, Utf8};

const OLDEST_MAJOR: u16 = 45;
const PREVIEW_MINOR: u16 = 0xffff;

/// For a file that cannot be parsed: a version that is not accepted is the better explanation.
pub fn check_header(bytes: &[u8], name: Utf8<'_>, limits: &FormatLimits) -> Result<(), FormatError> {
    let mut reader = Reader::new(bytes);
    match (reader.u32(), reader.u16(), reader.u16()) {
        (Ok(MAGIC), Ok(minor), Ok(major)) => check_version(name, major, minor, limits),
        _ => Ok(()),
    }
}

pub(super) fn check_version(name: Utf8<'_>, major: u16, minor: u16, limits: &FormatLimits) -> Result<(), FormatError> {
    let newest = limits.newest_major;
    let version = format_args!("(class file version {major}.{minor})");
    let message = if major < OLDEST_MAJOR {
        format!("{name} {version} was compiled with an invalid major version")
    } else if major > newest {
        format!(
            "{name} has been compiled by a more recent version of the Java Runtime {version}, this version of the \
             Java Runtime only recognizes class file versions up to {newest}.0"
        )
    } else if major < 56 || minor == 0 {
        return Ok(());
    } else if minor != PREVIEW_MINOR {
        format!("{name} {version} was compiled with an invalid non-zero minor version")
    } else if major != newest {
        format!(
            "{name} {version} was compiled with preview features that are unsupported. This version of the Java \
             Runtime only recognizes preview features for class file version {newest}.{PREVIEW_MINOR}"
        )
    } else if !limits.preview_enabled {
        format!("Preview features are not enabled for {name} {version}. Try running with '--enable-preview'")
    } else {
        return Ok(());
    };
    Err(FormatError { kind: FormatErrorKind::UnsupportedVersion, message })
}
