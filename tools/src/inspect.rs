//! `--inspect`: a class or method as bytecode, and as the interpreter and the compiler rewrite it.

use std::path::{Path, PathBuf};
use vm_classfile::{ClassFile, Utf8, print};
use vm_core::options::MethodName;
use vm_core::{ClassRef, Handle, JResult, Loader, Options, Thread, log_line, vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Bytecode,
    Interpreter,
    Ir,
    MachineCode,
}

pub const LISTINGS: [(&str, Listing); 4] = [
    ("bytecode", Listing::Bytecode),
    ("interpreter", Listing::Interpreter),
    ("ir", Listing::Ir),
    ("machine", Listing::MachineCode),
];

pub struct Inspection {
    /// With slashes.
    class: String,
    method: Option<String>,
    listings: Vec<Listing>,
    /// The class file, if the user named one.
    file: Option<(PathBuf, Vec<u8>)>,
}

impl Inspection {
    /// `target` is a class file or a class's name, and perhaps `::method`.
    pub fn new(target: &str, listings: &[Listing]) -> Result<Inspection, String> {
        let (class, method) =
            target.rsplit_once("::").map_or((target, None), |(class, method)| (class, Some(method.into())));
        let listings = if listings.is_empty() { vec![Listing::Bytecode] } else { listings.into() };
        let mut inspection = Inspection { class: class.replace('.', "/"), method, listings, file: None };
        if class.ends_with(".class") {
            let bytes = std::fs::read(class).map_err(|error| format!("cannot read {class}: {error}"))?;
            inspection.class = parse(class.as_ref(), &bytes)?.name.to_string();
            inspection.file = Some((class.into(), bytes));
        }
        if inspection.compiles() && inspection.method.is_none() {
            return Err("the IR and machine code are shown for one method: give --inspect Class::method".into());
        }
        Ok(inspection)
    }

    fn wants(&self, listing: Listing) -> bool {
        self.listings.contains(&listing)
    }

    fn compiles(&self) -> bool {
        self.wants(Listing::Ir) || self.wants(Listing::MachineCode)
    }

    /// Lists a class file if that needs no VM, and tells whether it did. The class need not be valid.
    pub fn print_without_vm(&self) -> Result<bool, String> {
        let Some((path, bytes)) = self.file.as_ref().filter(|_| self.listings == [Listing::Bytecode]) else {
            return Ok(false);
        };
        self.print_bytecode(&parse(path, bytes)?).map(|()| true)
    }

    /// Asks the compiler for its listings. For a class file, gives the folder that must lead the class path.
    pub fn configure(&self, options: &mut Options) -> Result<Option<String>, String> {
        let name = self.method.clone().map(|method| MethodName { class: self.class.clone(), method });
        options.listed_ir = name.clone().filter(|_| self.wants(Listing::Ir));
        options.listed_machine_code = name.filter(|_| self.wants(Listing::MachineCode));
        // A short program would end before the compiler is done.
        options.batch_compilation |= self.compiles();
        let Some((path, _)) = &self.file else { return Ok(None) };
        let (path, expected) =
            (std::path::absolute(path).map_err(|error| error.to_string())?, format!("{}.class", self.class));
        let root = path.ancestors().nth(expected.split('/').count()).filter(|_| path.ends_with(&expected));
        let root =
            root.ok_or_else(|| format!("to be loaded, {} must have a path that ends in {expected}", path.display()))?;
        Ok(Some(root.to_string_lossy().into()))
    }

    /// If a program is to run, the compiler lists what it makes of the method then. Otherwise it is compiled now.
    pub fn print(&self, thread: &Thread, program_follows: bool) -> Result<(), String> {
        let class = self
            .load(thread)
            .map_err(|_| format!("cannot load {}: {}", self.class.replace('/', "."), failure(thread)))?;
        let file = class.file().ok_or_else(|| format!("{class} has no class file"))?;
        self.check_method(file)?;
        if self.wants(Listing::Bytecode) {
            self.print_bytecode(file)?;
        }
        for method in class.methods.iter().filter(|method| self.selects(method.name()) && method.code().is_some()) {
            if let Some(listing) = self.wants(Listing::Interpreter).then(|| vm_interp::listing(method)).flatten() {
                log_line(format_args!("{method}{} in the interpreter:\n{listing}", method.member.descriptor));
            }
            if self.compiles() && !program_follows {
                vm_jit::compile_unprofiled(thread, method)
                    .map_err(|reason| format!("cannot compile {method}: {reason}"))?;
            }
        }
        Ok(())
    }

    /// The class is not initialised, so none of its code runs.
    fn load(&self, thread: &Thread) -> JResult<ClassRef> {
        let loader =
            thread.call_static("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;", &[])?;
        let name = vm_classfile::encode_utf16(&self.class.encode_utf16().collect::<Vec<_>>());
        let class = thread.load_class(Loader::of(loader.object()), Utf8(&name))?;
        if self.listings != [Listing::Bytecode] {
            class.link(thread)?;
        }
        Ok(class)
    }

    fn selects(&self, name: Utf8) -> bool {
        self.method.as_ref().is_none_or(|wanted| name.to_string() == *wanted)
    }

    fn check_method(&self, file: &ClassFile) -> Result<(), String> {
        match &self.method {
            Some(name) if !file.methods.iter().any(|method| self.selects(method.name)) => {
                Err(format!("{} declares no method {name}", file.name.dotted()))
            }
            _ => Ok(()),
        }
    }

    fn print_bytecode(&self, file: &ClassFile) -> Result<(), String> {
        self.check_method(file)?;
        if self.method.is_none() {
            log_line(format_args!("{}", print::class(file)));
            return Ok(());
        }
        for method in file.methods.iter().filter(|method| self.selects(method.name)) {
            log_line(format_args!("{}", print::method(file, method)));
        }
        Ok(())
    }
}

fn parse<'a>(path: &Path, bytes: &'a [u8]) -> Result<ClassFile<'a>, String> {
    ClassFile::parse(bytes).map_err(|error| format!("{} is not a class file: {error}", path.display()))
}

/// Takes the pending exception, and gives its class and the first line of its message.
fn failure(thread: &Thread) -> String {
    let describe = |exception: Handle| {
        let message = exception.get_object(vm().known().throwable_message).map(Handle::text).unwrap_or_default();
        format!("{}: {}", exception.class(), message.lines().next().unwrap_or_default())
    };
    thread.take_exception().map(describe).unwrap_or_default()
}
