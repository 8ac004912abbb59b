//! The one VM of this process.

use crate::class::Classes;
use crate::engines::{Compiler, Host, Interpreter};
use crate::heap::Heap;
use crate::log::Log;
use crate::memory::{Metaspace, Snapshot};
use crate::object::StringTable;
use crate::thread::{Monitors, Threads};
use crate::well_known::WellKnown;
use crate::{JResult, Options, Thread};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

pub struct Vm {
    pub options: Options,
    pub started: Instant,
    pub class_log: Log,
    pub gc_log: Log,
    /// Nothing is compiled until the JDK has its modules, since little of that code runs again.
    pub is_booting: AtomicBool,
    pub heap: Heap,
    pub classes: Classes,
    pub threads: Threads,
    pub interpreter: &'static dyn Interpreter,
    pub compiler: &'static dyn Compiler,
    pub host: &'static dyn Host,
    /// The entry point of methods that have no compiled code.
    pub interpreter_entry: usize,
    pub(crate) metaspace: Metaspace,
    pub(crate) monitors: Monitors,
    pub(crate) strings: StringTable,
    pub(crate) well_known: OnceLock<WellKnown>,
}

static VM: OnceLock<Vm> = OnceLock::new();

#[inline]
pub fn vm() -> &'static Vm {
    VM.get().expect("the VM exists")
}

impl Vm {
    /// Reserves the VM's memory. Next, attach a thread and call [`Vm::bootstrap`].
    pub fn create(
        options: Options,
        snapshot: Option<Snapshot>,
        interpreter: &'static dyn Interpreter,
        compiler: &'static dyn Compiler,
        host: &'static dyn Host,
    ) -> Result<&'static Vm, String> {
        if VM.get().is_some() {
            return Err("this process already has a VM".into());
        }
        let no_room = |error| format!("could not reserve address space for the heap: {error}");
        let mut metaspace = Metaspace::new().map_err(no_room)?;
        let classes = snapshot.and_then(|snapshot| snapshot.restore(&mut metaspace).ok()).unwrap_or_else(Classes::new);
        let new = Vm {
            started: Instant::now(),
            interpreter_entry: compiler.interpreter_entry(),
            class_log: Log::new("class,load", options.class_log.clone()),
            gc_log: Log::new("gc", options.gc_log.clone()),
            heap: Heap::new(&options).map_err(no_room)?,
            is_booting: true.into(),
            metaspace,
            classes,
            threads: Threads::default(),
            monitors: Monitors::default(),
            strings: StringTable::default(),
            well_known: OnceLock::new(),
            options,
            interpreter,
            compiler,
            host,
        };
        Ok(VM.get_or_init(|| new))
    }

    /// Loads the classes that the VM itself needs. It runs no Java code.
    pub fn bootstrap(&self, thread: &Thread) -> JResult<()> {
        let known = WellKnown::load(thread)?;
        self.well_known.get_or_init(|| known);
        for class in self.classes.all() {
            class.complete_mirror(thread);
        }
        // The compiler cannot make these when it meets them.
        for primitive in self.classes.all().into_iter().filter(|class| class.is_primitive() && class.name != "void") {
            primitive.array_class(thread)?;
        }
        self.heap.prepare_out_of_memory_errors(thread)
    }

    #[inline]
    pub fn known(&self) -> &WellKnown {
        self.well_known.get().expect("the VM is bootstrapped")
    }
}
