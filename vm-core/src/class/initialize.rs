//! Class initialisation (JVMS 5.5).

use super::{Class, ClassRef};
use crate::ExceptionKind::{ExceptionInInitializerError, NoClassDefFoundError};
use crate::heap::Root;
use crate::{Handle, JResult, Thread, Thrown, Value, vm};
use rustc_hash::FxHashSet;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use vm_classfile::Constant;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[repr(u8)]
pub enum ClassState {
    Loaded,
    Linked,
    Initializing,
    Failed,
    Initialized,
}

#[derive(Default)]
pub(super) struct Initialization {
    /// The address of the thread that runs the initialiser.
    thread: AtomicUsize,
    /// The cause of later `NoClassDefFoundError`s.
    failure: OnceLock<Root>,
}

impl Class {
    #[inline]
    pub fn state(&self) -> ClassState {
        use ClassState::*;
        [Loaded, Linked, Initializing, Failed, Initialized][self.state.load(Acquire) as usize]
    }

    #[inline(always)]
    pub fn is_initialized(&self) -> bool {
        self.state.load(Acquire) == ClassState::Initialized as u8
    }

    /// Returns once the class is initialised, or at once if this thread is initialising it.
    #[inline]
    pub fn initialize(&'static self, thread: &Thread) -> JResult<()> {
        if self.is_initialized() || self.initialization.thread.load(Relaxed) == thread.address() {
            return Ok(());
        }
        thread.scope(|| self.initialize_slowly(thread))
    }

    fn initialize_slowly(&'static self, thread: &Thread) -> JResult<()> {
        thread.handle(self.mirror().raw());
        self.link(thread)?;
        let classes = &vm().classes;
        let found = thread.blocking(|| {
            let mut guard = classes.initialization_lock.lock();
            classes.initialization_ended.wait_while(&mut guard, |()| self.state() == ClassState::Initializing);
            let found = self.state();
            if found == ClassState::Linked {
                self.initialization.thread.store(thread.address(), Relaxed);
                self.state.store(ClassState::Initializing as u8, Release);
            }
            found
        });
        match found {
            ClassState::Initialized => return Ok(()),
            ClassState::Failed => {
                let error = NoClassDefFoundError.with(format!("Could not initialize class {self}"));
                return Err(thread.raise_with_cause(error, self.initialization.failure.get().map(|root| root.handle())));
            }
            _ => {}
        }
        let outcome = self.run_initializers(thread).map_err(|_| self.record_failure(thread));
        let _guard = classes.initialization_lock.lock();
        self.initialization.thread.store(0, Relaxed);
        self.state.store(if outcome.is_ok() { ClassState::Initialized } else { ClassState::Failed } as u8, Release);
        classes.initialization_ended.notify_all();
        outcome
    }

    fn run_initializers(&'static self, thread: &Thread) -> JResult<()> {
        thread.check_native_stack()?;
        self.assign_constant_values(thread)?;
        if !self.is_interface() {
            self.superclass.map_or(Ok(()), |superclass| superclass.initialize(thread))?;
            self.initialize_interfaces_with_defaults(thread, &mut FxHashSet::default())?;
        }
        let initializer = self.declared_method("<clinit>".into(), "()V".into()).filter(|method| method.is_static());
        initializer.map_or(Ok(()), |method| thread.call(method, &[]).map(drop))
    }

    fn initialize_interfaces_with_defaults(&self, thread: &Thread, seen: &mut FxHashSet<ClassRef>) -> JResult<()> {
        thread.check_native_stack()?;
        for &interface in &self.interfaces {
            if !seen.insert(interface) {
                continue;
            }
            interface.initialize_interfaces_with_defaults(thread, seen)?;
            if !interface.is_initialized()
                && interface.methods.iter().any(|method| !method.is_static() && !method.flags().is_abstract())
            {
                interface.initialize(thread)?;
            }
        }
        Ok(())
    }

    fn assign_constant_values(&'static self, thread: &Thread) -> JResult<()> {
        let Some(file) = self.file() else { return Ok(()) };
        for (field, member) in self.fields.iter().zip(&file.fields).filter(|(field, _)| field.is_static()) {
            let value = match member.constant_value(&file.pool).map(|index| file.pool.get(index)) {
                Some(Constant::Integer(value)) => Value::Int(value),
                Some(Constant::Long(value)) => Value::Long(value),
                Some(Constant::Float(value)) => Value::Float(value),
                Some(Constant::Double(value)) => Value::Double(value),
                Some(Constant::String(text)) => thread.intern_utf8(text)?.into(),
                _ => continue,
            };
            self.mirror().set_value(field.offset, field.basic_type, value);
        }
        Ok(())
    }

    /// Remembers the pending exception for later attempts, and wraps it unless it is an `Error`.
    fn record_failure(&'static self, thread: &Thread) -> Thrown {
        let exception = thread.take_exception().expect("the initialiser threw");
        match failure_summary(thread, exception) {
            Ok(summary) => drop(self.initialization.failure.set(self.group.keep(summary.raw()))),
            Err(_) => drop(thread.take_exception()),
        }
        if exception.is_instance_of(vm().known().error) {
            return thread.throw_object(exception);
        }
        let wrapper = thread.boot_class(ExceptionInInitializerError.class_name());
        wrapper
            .and_then(|class| thread.construct(class, "(Ljava/lang/Throwable;)V", &[exception.into()]))
            .map_or_else(|thrown| thrown, |wrapper| thread.throw_object(wrapper))
    }
}

/// Describes `exception` without keeping it, or the classes in its trace, alive.
fn failure_summary(thread: &Thread, exception: Handle) -> JResult<Handle> {
    let known = vm().known();
    let message =
        exception.get_object(known.throwable_message).map_or_else(String::new, |text| format!(": {}", text.text()));
    let name = thread.java_thread().and_then(|object| object.get_object(known.thread_name)).map(Handle::text);
    let text = format!("Exception {}{message} [in thread \"{}\"]", exception.class(), name.unwrap_or_default());
    let summary = thread.new_exception(ExceptionInInitializerError.with(text))?;
    let trace = thread.call_virtual(exception, "getStackTrace", "()[Ljava/lang/StackTraceElement;", &[])?;
    thread.call_virtual(summary, "setStackTrace", "([Ljava/lang/StackTraceElement;)V", &[trace])?;
    Ok(summary)
}
