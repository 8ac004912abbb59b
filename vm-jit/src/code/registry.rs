//! All installed code, and the assumptions that it rests on.
//!
//! Code goes in two steps. Made *not entrant*, it gets no new calls, but its frames run on. *Retired*, with the world
//! stopped, each of its frames is set to deoptimise when it is returned to, and its memory is free at once.

use super::Code;
use super::cache::CodeCache;
use crate::compile::Bailout;
use crate::log;
use crate::policy::MethodRecord;
use crate::runtime::frames;
use crate::tuning::SWEEP_BYTES;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use vm_core::class::Assumption;
use vm_core::thread::World;
use vm_core::{Thread, vm};

#[derive(Default)]
pub struct Registry {
    /// By start address.
    installed: FxHashMap<usize, Arc<Code>>,
    /// How much installed code relies on each assumption.
    dependents: FxHashMap<Assumption, usize>,
    /// What has become false while any compilation was under way.
    recently_broken: Vec<Assumption>,
    compilations_begun: u32,
    compilations_under_way: usize,
    not_entrant_bytes: usize,
}

pub static REGISTRY: LazyLock<Mutex<Registry>> = LazyLock::new(Mutex::default);

/// Where in the list of broken assumptions a compilation began.
pub struct Watch(usize);

impl Registry {
    /// The new compilation's number. It must end with `install`.
    pub fn begin_compilation(&mut self) -> (u32, Watch) {
        self.compilations_begun += 1;
        self.compilations_under_way += 1;
        (self.compilations_begun, Watch(self.recently_broken.len()))
    }

    pub fn install(&mut self, compiled: Result<Code, Bailout>, watch: Watch) -> Result<Arc<Code>, Bailout> {
        let is_stale =
            |code: &Code| self.recently_broken[watch.0..].iter().any(|broken| code.assumptions.contains(broken));
        let is_stale = compiled.as_ref().is_ok_and(is_stale);
        self.compilations_under_way -= 1;
        if self.compilations_under_way == 0 {
            self.recently_broken.clear();
        }
        let (code, cache) = (Arc::new(compiled?), CodeCache::get().ok_or(Bailout::CodeCacheFull)?);
        if is_stale {
            cache.free(code.addresses.clone());
            return Err(Bailout::AssumptionBroken);
        }
        code.assumptions.iter().for_each(|&assumption| *self.dependents.entry(assumption).or_default() += 1);
        cache.set_owner(code.addresses.clone(), Arc::as_ptr(&code));
        log::name_for_perf(&code.identity, code.addresses.clone());
        self.installed.insert(code.start(), code.clone());
        MethodRecord::link(&code);
        Ok(code)
    }

    pub fn shared(&self, code: &Code) -> Arc<Code> {
        self.installed[&code.start()].clone()
    }

    /// False if it was already.
    pub fn make_not_entrant(&mut self, code: &Code, why: &str) -> bool {
        let was_entrant = code.is_entrant.swap(false, Relaxed);
        if was_entrant {
            MethodRecord::unlink(code);
            self.not_entrant_bytes += code.addresses.len();
            log::compilation(&code.identity, &format!("made not entrant: {why}"));
        }
        was_entrant
    }

    pub fn retire(&mut self, world: &World, why: &str, is_doomed: impl Fn(&Code) -> bool) {
        let doomed: FxHashSet<_> = self.installed.values().filter(|code| is_doomed(code)).map(Arc::as_ptr).collect();
        for thread in world.threads().filter(|_| !doomed.is_empty()) {
            let all_frames = thread.compiled_exits().flat_map(|exit| frames::walk(thread, exit));
            for frame in all_frames.filter(|frame| doomed.contains(&std::ptr::from_ref(frame.code))) {
                frame.deoptimize_on_return(thread, || self.shared(frame.code));
            }
        }
        for (_, code) in self.installed.extract_if(|_, code| doomed.contains(&Arc::as_ptr(code))).collect::<Vec<_>>() {
            self.make_not_entrant(&code, why);
            self.not_entrant_bytes -= code.addresses.len();
            for assumption in &code.assumptions {
                if self.dependents.get_mut(assumption).is_some_and(|count| std::mem::replace(count, *count - 1) == 1) {
                    self.dependents.remove(assumption);
                }
            }
            CodeCache::get().inspect(|cache| cache.free(code.addresses.clone()));
        }
    }

    pub fn retire_one(thread: &Thread, id: u32, why: &str) {
        thread.stop_world(|world| REGISTRY.lock().retire(world, why, |code| code.identity.id == id));
    }

    /// Retires the code that relies on any of `broken`.
    pub fn invalidate(thread: &Thread, broken: &[Assumption]) {
        let mut registry = REGISTRY.lock();
        if registry.compilations_under_way > 0 {
            registry.recently_broken.extend(broken);
        }
        let relied_on: FxHashSet<_> =
            broken.iter().filter(|assumption| registry.dependents.contains_key(assumption)).collect();
        drop(registry);
        if !relied_on.is_empty() {
            let is_doomed = |code: &Code| code.assumptions.iter().any(|assumption| relied_on.contains(assumption));
            thread.stop_world(|world| REGISTRY.lock().retire(world, "marked for deoptimization", is_doomed));
        }
    }

    /// Frees the code that is not entrant, once there is enough of it.
    pub fn sweep_if_due(thread: &Thread) {
        if REGISTRY.lock().not_entrant_bytes > SWEEP_BYTES.min(vm().options.code_cache_size / 8) {
            thread.stop_world(|world| REGISTRY.lock().retire(world, "swept", |code| !code.is_entrant.load(Relaxed)));
        }
    }
}
