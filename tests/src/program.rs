//! A Java test program: one source file, whose opening comments may give `// flags:` and `// jdk:`.

use anyhow::{Context, Result, ensure};
use merapi_driver::{java_sources, workspace};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The classes that any program may use.
pub fn support_sources() -> Result<Vec<PathBuf>> {
    java_sources(&workspace::root().join("tests/support"))
}

#[derive(Debug)]
pub struct Program {
    /// The folder and the class, as in `gc/HugeArrays`.
    pub name: String,
    pub main_class: String,
    pub path: PathBuf,
    pub source: String,
    /// VM flags, for both VMs.
    pub flags: Vec<String>,
    /// The oldest JDK version that compiles and runs it.
    pub oldest_jdk: u32,
}

impl Program {
    /// Every program in `dir` and below.
    pub fn all_in(dir: &Path) -> Result<Vec<Program>> {
        let programs: Vec<_> = java_sources(dir)?.iter().map(|path| Program::read(path)).collect::<Result<_>>()?;
        let mut classes = HashSet::new();
        for program in &programs {
            ensure!(classes.insert(&program.main_class), "two programs are named {}", program.main_class);
        }
        Ok(programs)
    }

    pub fn read(path: &Path) -> Result<Program> {
        let parsed = fs::read_to_string(path).map_err(Into::into).and_then(|source| Program::parse(path, source));
        parsed.with_context(|| format!("cannot read {}", path.display()))
    }

    fn parse(path: &Path, source: String) -> Result<Program> {
        let main_class = path.file_stem().context("no class name")?.display().to_string();
        let topic = path.parent().and_then(Path::file_name).context("no topic folder")?.display();
        let header = |key: &str| {
            let mut comments = source.lines().map_while(|line| line.strip_prefix("//"));
            comments.find_map(|comment| comment.trim().strip_prefix(key)).map(str::trim)
        };
        let flags = header("flags:").unwrap_or_default().split_whitespace().map(String::from).collect();
        let oldest_jdk = header("jdk:").map_or(Ok(0), str::parse).context("`// jdk:` takes a version")?;
        Ok(Program { name: format!("{topic}/{main_class}"), main_class, path: path.into(), source, flags, oldest_jdk })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_only_the_opening_comments() {
        let parse = |source: &str| Program::parse(Path::new("programs/gc/Big.java"), source.into()).unwrap();
        let program = parse("// flags: -Xmx32m -ea\r\n// jdk: 21\r\nclass Big {}");
        assert_eq!((&*program.name, &*program.flags.join("|"), program.oldest_jdk), ("gc/Big", "-Xmx32m|-ea", 21));
        assert!(parse("class Big {}\n// flags: -ea").flags.is_empty());
    }
}
