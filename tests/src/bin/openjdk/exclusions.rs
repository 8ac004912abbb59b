//! The tests that are never run on either VM, told by what their sources and classes mention.

use anyhow::{Result, bail};

/// Each reason with its signs, in lower case and with dots for slashes.
const SIGNS: &[(&str, &[&str])] = &[
    ("needs WhiteBox", &["whitebox", "ir_framework"]),
    ("needs Flight Recorder", &["jdk.jfr", "flightrecord"]),
    ("needs a debugger", &["jdwp", "com.sun.jdi", "jdk.jdi", "sun.jvm.hotspot", "jhsdb"]),
    ("needs an agent", &["javaagent", "agentlib", "agentpath", "-xrun", "java.lang.instrument", "jvmti"]),
    (
        "attaches to a VM",
        &["tools.attach", "jvmstat", "jcmd", "jstack", "jmap\"", "jinfo", "lingeredapp", "test.lib.dcmd"],
    ),
    (
        "may use the network",
        &[
            "socket",
            "inetaddress",
            "httpurlconn",
            "java.net.http",
            "httpserver",
            "jmxconnector",
            "jmxremote",
            "java.rmi",
        ],
    ),
    // Each virtual thread is an OS thread here.
    (
        "may use up the machine's threads",
        &["threadcountlimit", "ofvirtual", "startvirtual", "newvirtual", "vthread", "structuredtask"],
    ),
];

/// Fails with the reason if `file`, a source or a class, has one of the signs.
pub fn check(file: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(file).to_lowercase().replace('/', ".");
    let opens_web_address = (text.contains("\"http:") || text.contains("\"https:"))
        && (text.contains("openconnection") || text.contains("openstream"));
    match SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| text.contains(sign))) {
        Some((reason, _)) => bail!(*reason),
        None if opens_web_address => bail!("may use the network"),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn finds_signs_in_sources_and_in_classes() {
        assert!(check(b"import com.sun.jdi.*;").is_err());
        assert!(check(b"\x01\x00\x15com/sun/jdi/Bootstrap").is_err());
        assert!(check(b"new URL(\"http://localhost/\").openStream()").is_err());
        assert!(check(b"// http://localhost/\nclass Plain {}").is_ok());
    }
}
