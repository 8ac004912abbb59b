//! Class path wildcards.

use std::path::Path;

/// Replaces each `dir/*` with the jars in that folder. One without jars stays as it is.
pub fn expand(path: &str) -> String {
    let expand_entry = |entry: &str| {
        let folder = entry.strip_suffix('*').filter(|folder| folder.is_empty() || folder.ends_with('/'));
        let jars = folder.filter(|_| !Path::new(entry).exists()).map(jars_in).unwrap_or_default();
        if jars.is_empty() { entry.to_owned() } else { jars.join(":") }
    };
    path.split(':').map(expand_entry).collect::<Vec<_>>().join(":")
}

fn jars_in(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let is_jar = |name: &String| (name.ends_with(".jar") || name.ends_with(".JAR")) && !name.contains(':');
    let mut jars: Vec<_> = names.filter(is_jar).map(|name| format!("{folder}{name}")).collect();
    jars.sort();
    jars
}
