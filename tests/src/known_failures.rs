//! The list of cases that are known to fail. A listed case that passes is an error, so that the list stays true.

use crate::modes::MODES;
use anyhow::{Context, Result, bail, ensure};

/// One line of the list: `PROGRAM [MODE]... [jdkVERSION]... # reason`.
#[derive(Debug)]
pub struct KnownFailure {
    pub program: String,
    /// Empty for every mode.
    modes: Vec<String>,
    /// Empty for every JDK.
    jdks: Vec<u32>,
    pub reason: String,
}

impl KnownFailure {
    pub fn parse_list(text: &str) -> Result<Vec<KnownFailure>> {
        let entries = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        entries.map(|line| KnownFailure::parse(line).with_context(|| format!("known failure `{line}`"))).collect()
    }

    fn parse(line: &str) -> Result<KnownFailure> {
        let (case, reason) = line.split_once('#').unwrap_or((line, ""));
        ensure!(!reason.trim().is_empty(), "a reason must follow `#`");
        let mut words = case.split_whitespace();
        let program = words.next().context("no program")?.into();
        let (mut modes, mut jdks) = (Vec::new(), Vec::new());
        for word in words {
            match word.strip_prefix("jdk").and_then(|version| version.parse().ok()) {
                Some(version) => jdks.push(version),
                None if MODES.iter().any(|mode| mode.name == word) => modes.push(word.into()),
                None => bail!("`{word}` is neither a mode nor a JDK such as jdk17"),
            }
        }
        Ok(KnownFailure { program, modes, jdks, reason: reason.trim().into() })
    }

    pub fn covers(&self, program: &str, jdk: u32, mode: Option<&str>) -> bool {
        self.program == program
            && (self.jdks.is_empty() || self.jdks.contains(&jdk))
            && (self.modes.is_empty() || self.modes.iter().any(|listed| Some(listed.as_str()) == mode))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_covers_only_what_it_names() {
        let list = KnownFailure::parse_list("# note\n\ngc/A # all\r\ngc/B comp stress jdk25 # some\n").unwrap();
        assert!(list[0].covers("gc/A", 17, Some("int")) && list[0].covers("gc/A", 25, None));
        assert!(!list[0].covers("gc/AB", 17, Some("int")));
        assert!(list[1].covers("gc/B", 25, Some("stress")));
        assert!(!list[1].covers("gc/B", 17, Some("stress")) && !list[1].covers("gc/B", 25, Some("int")));
    }

    #[test]
    fn refuses_a_missing_reason_and_an_unknown_mode() {
        assert!(KnownFailure::parse_list("gc/A int").is_err());
        assert!(KnownFailure::parse_list("gc/A fast # why").is_err());
    }
}
