//! A folder or jar on the boot class path. Jars are read with the JDK's `libzip`.

use crate::os::Library;
use std::ffi::{CString, c_char};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub struct PathEntry {
    path: PathBuf,
    name: String,
    /// `libzip`'s handle, or 0 if the file is no jar.
    jar: OnceLock<usize>,
}

impl PathEntry {
    pub fn new(path: &Path) -> PathEntry {
        PathEntry { path: path.into(), name: path.display().to_string(), jar: OnceLock::new() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn read(&self, file: &str) -> Option<Vec<u8>> {
        if self.path.is_dir() { std::fs::read(self.path.join(file)).ok() } else { self.read_from_jar(file) }
    }

    fn read_from_jar(&self, file: &str) -> Option<Vec<u8>> {
        type Open = unsafe extern "C" fn(*const c_char, *mut *mut c_char) -> usize;
        type FindEntry = unsafe extern "C" fn(usize, *const c_char, *mut i32, *mut i32) -> usize;
        type ReadEntry = unsafe extern "C" fn(usize, usize, *mut u8, *mut u8) -> u8;
        let (path, file) = (CString::new(self.name.as_str()).ok()?, CString::new(file).ok()?);
        let library = Library::of_jdk("zip").ok()?;
        let non_null = |handle: usize| (handle != 0).then_some(handle);
        // SAFETY: these are the functions' signatures, and the buffers have the sizes that the library reported.
        unsafe {
            let open = library.function::<Open>(c"ZIP_Open")?;
            let jar = non_null(*self.jar.get_or_init(|| open(path.as_ptr(), &mut std::ptr::null_mut())))?;
            let (mut size, mut name_size) = (0, 0);
            let find = library.function::<FindEntry>(c"ZIP_FindEntry")?;
            let entry = non_null(find(jar, file.as_ptr(), &mut size, &mut name_size))?;
            let (mut bytes, mut name) = (vec![0; size.try_into().ok()?], vec![0; name_size as usize + 1]);
            let read = library.function::<ReadEntry>(c"ZIP_ReadEntry")?;
            (read(jar, entry, bytes.as_mut_ptr(), name.as_mut_ptr()) != 0).then_some(bytes)
        }
    }
}
