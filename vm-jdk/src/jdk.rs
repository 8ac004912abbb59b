//! An installed JDK, whose class library and native libraries the VM uses.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Jdk {
    /// Canonical.
    pub home: PathBuf,
    /// The feature release: 17, 21, 25.
    pub version: u32,
}

impl Jdk {
    pub const SUPPORTED: [u32; 3] = [17, 21, 25];

    pub fn at(home: &Path) -> Result<Jdk, String> {
        let not_a_jdk = |reason: String| format!("{} is not a JDK: {reason}", home.display());
        let home = home.canonicalize().map_err(|error| not_a_jdk(error.to_string()))?;
        let release = std::fs::read_to_string(home.join("release"))
            .map_err(|error| not_a_jdk(format!("cannot read its release file: {error}")))?;
        let version = feature_release(&release).ok_or_else(|| not_a_jdk("its release file names no version".into()))?;
        if !Jdk::SUPPORTED.contains(&version) {
            return Err(format!("{} is JDK {version}; Merapi needs JDK 17, 21 or 25", home.display()));
        }
        let jdk = Jdk { home, version };
        match [jdk.image(), jdk.library("java")].iter().find(|path| !path.is_file()) {
            Some(missing) => Err(not_a_jdk(format!("it has no {}", missing.display()))),
            None => Ok(jdk),
        }
    }

    pub fn image(&self) -> PathBuf {
        self.home.join("lib/modules")
    }

    pub(crate) fn library(&self, name: &str) -> PathBuf {
        self.home.join(format!("lib/lib{name}.so"))
    }
}

fn feature_release(release_file: &str) -> Option<u32> {
    let version = release_file.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?.trim_matches('"');
    version.strip_prefix("1.").unwrap_or(version).split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::feature_release;

    #[test]
    fn reads_the_feature_release() {
        for (version, expected) in [("17.0.9", 17), ("25", 25), ("26-ea", 26), ("1.8.0_392", 8)] {
            assert_eq!(
                feature_release(&format!("JAVA_VERSION_DATE=\"2\"\r\nJAVA_VERSION=\"{version}\"\r\n")),
                Some(expected)
            );
        }
        assert_eq!(feature_release("OS_NAME=\"Linux\""), None);
    }
}
