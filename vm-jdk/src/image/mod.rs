//! Where the boot loader's classes come from: patches, then the JDK's image, then `-Xbootclasspath/a`.

mod jimage;
mod path_entry;

use crate::jni::new_direct_buffer;
use crate::{Config, config, modules};
use jimage::Image;
use path_entry::PathEntry;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use vm_classfile::Utf8;
use vm_core::class::{ClassBytes, package_of};
use vm_core::{Handle, JResult, Thread};

natives! {
    "jdk/internal/jimage/NativeImageBuffer" { "getNativeMap" => mapped_image }
}

struct BootSources {
    image: Image,
    image_name: String,
    patches: Vec<(String, Vec<PathEntry>)>,
    appended: Vec<PathEntry>,
}

static SOURCES: OnceLock<BootSources> = OnceLock::new();

fn sources() -> &'static BootSources {
    SOURCES.get().expect("the image is opened before the VM starts")
}

pub fn open(config: &Config) -> Result<(), String> {
    let path = config.jdk.image();
    let image = Image::open(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let entries = |paths: &[PathBuf]| paths.iter().map(|path| PathEntry::new(path)).collect::<Vec<_>>();
    SOURCES.get_or_init(|| BootSources {
        image,
        image_name: path.display().to_string(),
        patches: config.patches.iter().map(|(module, paths)| (module.clone(), entries(paths))).collect(),
        appended: entries(&config.boot_append),
    });
    Ok(())
}

/// The class file of a boot class, and where it came from.
pub fn find_class(name: Utf8) -> Option<(ClassBytes, &'static str)> {
    let sources = sources();
    let search = |entries: &'static [PathEntry]| {
        entries.iter().find_map(|entry| Some((Cow::Owned(entry.read(&format!("{name}.class"))?), entry.name())))
    };
    let Some(module) = modules::boot_module_name(package_of(name)) else { return search(&sources.appended) };
    let patch = sources.patches.iter().find(|(patched, _)| *patched == *module);
    patch.and_then(|(_, entries)| search(entries)).or_else(|| {
        let bytes = sources.image.read(&[b"/", module.as_bytes(), b"/", &name, b".class"].concat())?;
        Some((Cow::Borrowed(bytes), sources.image_name.as_str()))
    })
}

/// Lends the class library the VM's mapping of the image, as HotSpot does. It maps any other file itself.
fn mapped_image(thread: &Thread, path: Handle) -> JResult<Option<Handle>> {
    let file = sources().image.file;
    let is_own = Path::new(&path.text()) == config().java_home.join("lib/modules") && i32::try_from(file.len()).is_ok();
    is_own.then(|| new_direct_buffer(thread, file.as_ptr().addr(), file.len() as i64)).transpose()
}
