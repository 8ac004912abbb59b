//! The JDK's tools that are Java programs.

/// Each tool's command, with its module and main class.
pub const TOOLS: [(&str, &str); 14] = [
    ("jar", "jdk.jartool/sun.tools.jar.Main"),
    ("jarsigner", "jdk.jartool/sun.security.tools.jarsigner.Main"),
    ("javac", "jdk.compiler/com.sun.tools.javac.Main"),
    ("javadoc", "jdk.javadoc/jdk.javadoc.internal.tool.Main"),
    ("javap", "jdk.jdeps/com.sun.tools.javap.Main"),
    ("jdeprscan", "jdk.jdeps/com.sun.tools.jdeprscan.Main"),
    ("jdeps", "jdk.jdeps/com.sun.tools.jdeps.Main"),
    ("jimage", "jdk.jlink/jdk.tools.jimage.Main"),
    ("jlink", "jdk.jlink/jdk.tools.jlink.internal.Main"),
    ("jmod", "jdk.jlink/jdk.tools.jmod.Main"),
    ("jshell", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider"),
    ("keytool", "java.base/sun.security.tools.keytool.Main"),
    ("rmiregistry", "java.rmi/sun.rmi.registry.RegistryImpl"),
    ("serialver", "jdk.compiler/sun.tools.serialver.SerialVer"),
];

pub fn main_class(tool: &str) -> Result<&'static str, String> {
    let found = TOOLS.iter().find(|(name, _)| *name == tool).map(|&(_, main)| main);
    found.ok_or_else(|| format!("there is no tool {tool}; the tools are {}", TOOLS.map(|(name, _)| name).join(", ")))
}
