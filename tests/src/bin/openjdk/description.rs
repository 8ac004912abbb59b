//! What a test's opening comment, in jtreg's tag language, asks to be compiled and run.

use crate::{exclusions, requirements};
use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)/\*(.*?)\*/").expect("a valid pattern"));

/// A test whose every action compiles sources or runs a `main` method.
#[derive(Debug, Default)]
pub struct Test {
    /// Its path below the `test` folder, without `.java`.
    pub name: String,
    /// The folder above it that has a `TEST.ROOT`.
    pub suite: PathBuf,
    /// The test's own folder, then those of its libraries.
    pub source_path: Vec<PathBuf>,
    /// The options and files of each run of the compiler or an assembler.
    pub compilations: Vec<Vec<String>>,
    /// The options that give it the JDK's modules and packages that it names.
    pub module_options: Vec<String>,
    pub runs: Vec<Run>,
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub flags: Vec<String>,
    pub class_and_arguments: Vec<String>,
}

/// The tags of the first comment that has `@test`, each as its words.
pub fn tags(source: &str) -> Option<Vec<Vec<&str>>> {
    source.contains("@test").then_some(())?;
    let comments = COMMENT.captures_iter(source).filter_map(|comment| comment.get(1));
    let mut words_of_comments = comments.map(|comment| {
        let lines = comment.as_str().lines().map(|line| line.trim_start().trim_start_matches('*'));
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>()
    });
    let words = words_of_comments.find(|words| words.contains(&"@test"))?;
    Some(
        words
            .chunk_by(|_, next| !next.starts_with('@'))
            .filter(|tag| tag[0].starts_with('@'))
            .map(<[_]>::to_vec)
            .collect(),
    )
}

impl Test {
    /// An error is the reason to leave the test out.
    pub fn new(root: &Path, file: &Path, tags: &[Vec<&str>], jdk_version: u32) -> Result<Test> {
        let dir = file.parent().context("no folder")?;
        let suite = dir.ancestors().find(|dir| dir.join("TEST.ROOT").exists()).context("not in a suite")?;
        let name = file.strip_prefix(root)?.with_extension("").to_string_lossy().into_owned();
        let mut test = Test { name, suite: suite.into(), source_path: vec![dir.into()], ..Test::default() };
        for tag in tags {
            let expand = |word: &&str| {
                word.replace("${jdk.version}", &jdk_version.to_string()).replace("${test.src}", &dir.to_string_lossy())
            };
            let words: Vec<_> = tag.iter().map(expand).collect();
            let words = if words[0] == "@run" { &words[1..] } else { &words[..] };
            let Some((kind, words)) = words.split_first() else { continue };
            let (kind, options) = kind.split_once('/').unwrap_or((kind, ""));
            match kind.trim_start_matches('@') {
                "requires" => ensure!(requirements::hold(&words.join(" ")), "its @requires does not hold"),
                "ignore" => bail!("marked @ignore"),
                "key" => ensure!(!words.iter().any(|key| key == "headful"), "needs a display"),
                "library" => test.source_path.extend(words.iter().map(|library| match library.strip_prefix('/') {
                    Some("test/lib") => root.join("lib"),
                    Some(in_suite) => suite.join(in_suite),
                    None => dir.join(library),
                })),
                "modules" => words.iter().for_each(|word| test.use_module(word)),
                "build" => test.build(words),
                "compile" if options.is_empty() => test.compile(words),
                "main" if tag[0] == "@run" => test.add_run(options, words)?,
                "clean" => {}
                other => ensure!(tag[0] != "@run" && other != "compile", "not a plain main test"),
            }
        }
        if test.runs.is_empty() {
            ensure!(!tags.iter().any(|tag| tag[0] == "@compile"), "not a plain main test");
            test.add_run("", &[file.file_stem().context("no name")?.to_string_lossy().into_owned()])?;
        }
        for file in test.compilations.iter().flatten().filter(|word| Path::new(word).is_file()) {
            exclusions::check(&fs::read(file)?)?;
        }
        Ok(test)
    }

    /// Takes `module`, `module/package` or `module/package:open`.
    fn use_module(&mut self, word: &str) {
        let (package, access) = word.split_once(':').unwrap_or((word, ""));
        let module = package.split('/').next().unwrap_or_default();
        self.module_options.push(format!("--add-modules={module}"));
        self.module_options.extend((package != module).then(|| format!("--add-exports={package}=ALL-UNNAMED")));
        self.module_options.extend(access.contains("open").then(|| format!("--add-opens={package}=ALL-UNNAMED")));
    }

    /// The source of `class`, which is a path from one of the source folders, or else a file beside the test.
    fn find(&self, class: &str) -> Option<String> {
        let in_package = self.source_path.iter().map(|dir| dir.join(class.replace('.', "/")));
        let beside = self.source_path[0].join(class.rsplit('.').next()?);
        let file = in_package.chain([beside]).map(|path| path.with_extension("java")).find(|path| path.is_file())?;
        Some(file.to_string_lossy().into_owned())
    }

    /// Wildcards and the shared library are left to `javac`, which finds what the test refers to.
    fn build(&mut self, classes: &[String]) {
        let own = classes.iter().filter(|class| !class.starts_with("jdk.test.lib."));
        let is_new = |file: &String| !self.compilations.iter().flatten().any(|compiled| compiled == file);
        let files: Vec<_> = own.filter_map(|class| self.find(class)).filter(is_new).collect();
        self.compilations.extend((!files.is_empty()).then_some(files));
    }

    fn compile(&mut self, words: &[String]) {
        let resolve = |word: &String| {
            let file = self.source_path[0].join(word);
            if file.is_file() { file.to_string_lossy().into_owned() } else { word.clone() }
        };
        self.compilations.push(words.iter().map(resolve).collect());
    }

    fn add_run(&mut self, options: &str, words: &[String]) -> Result<()> {
        let class = words.iter().position(|word| !word.starts_with('-')).context("not a plain main test")?;
        let mut flags: Vec<_> = words[..class].iter().flat_map(|flag| portable(flag)).collect();
        for option in options.split('/') {
            match option.split_once('=').unwrap_or((option, "")) {
                ("" | "othervm" | "timeout", _) => {}
                (kind @ ("policy" | "java.security.policy"), file) => {
                    let (file, alone) = (self.source_path[0].join(file), if kind == "policy" { "" } else { "=" });
                    flags.push("-Djava.security.manager".into());
                    flags.push(format!("-Djava.security.policy={alone}{}", file.display()));
                }
                _ => bail!("not a plain main test"),
            }
        }
        self.build(&words[class..=class]);
        let run = Run { flags, class_and_arguments: words[class..].to_vec() };
        // Many tests repeat one run for each of HotSpot's collectors and switches.
        if !self.runs.iter().any(|earlier| earlier.is_like(&run)) {
            self.runs.push(run);
        }
        Ok(())
    }
}

impl Run {
    fn is_like(&self, other: &Run) -> bool {
        let is_standard = |flag: &&String| !flag.starts_with("-XX:");
        self.class_and_arguments == other.class_and_arguments
            && self.flags.iter().filter(is_standard).eq(other.flags.iter().filter(is_standard))
    }
}

/// `flag` in terms that both VMs know. Only the commands to the compiler need it: unknown flags are passed over.
fn portable(flag: &str) -> Vec<String> {
    let flag = flag.replace('"', "");
    if let Some(patterns) = flag.strip_prefix("-XX:CompileOnly=") {
        let only = |pattern: &str| {
            let names_method = pattern.contains("::") || pattern.contains('/') && pattern.contains('.');
            format!("-XX:CompileCommand=compileonly,*{pattern}{}", if names_method { "" } else { "*::*" })
        };
        return patterns.split(',').map(only).collect();
    }
    let action = flag.strip_prefix("-XX:CompileCommand=").and_then(|command| command.split(',').next());
    let is_known = |action: &str| ["inline", "dontinline", "exclude", "compileonly"].contains(&&*action.to_lowercase());
    Vec::from_iter(action.is_none_or(is_known).then_some(flag.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_come_from_the_comment_with_test() {
        let source = "/* licence */\n/**\r\n * @test\r\n * @run main -ea\r\n *   A b@c\n */ /* @test */";
        assert_eq!(tags(source).unwrap(), [vec!["@test"], vec!["@run", "main", "-ea", "A", "b@c"]]);
        assert_eq!(tags("/* me@test.org */"), None);
    }

    #[test]
    fn compiler_commands_are_made_portable() {
        assert_eq!(portable("-XX:CompileOnly=A::b"), ["-XX:CompileCommand=compileonly,*A::b"]);
        assert!(portable("-XX:CompileCommand=print,A::b").is_empty());
        assert_eq!(portable("-Xmx1g"), ["-Xmx1g"]);
    }
}
