//! Runs Cranelift, places the result in the code cache, and gathers what the runtime needs to know about it.

use super::Lowering;
use super::calls::{JAVA_CONVENTION, carrier};
use super::liveness::Liveness;
use crate::arch::{self, REGISTER_ARGUMENTS};
use crate::code::cache::CodeCache;
use crate::code::{Code, Constants, HomeSlot, Location, NamedGuards, Site};
use crate::compile::{Bailout, Identity, Task};
use crate::ir::{Cfg, Graph, Op, Value};
use crate::listing;
use crate::statistics::{Section, timed};
use crate::tuning::MAX_NATIVE_FRAME;
use cranelift_codegen::entity::{EntitySet, SecondaryMap};
use cranelift_codegen::ir::{AbiParam, Signature, StackSlot, StackSlotData, StackSlotKind, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{BranchProtection, JITBuilder, JITMemoryKind, JITMemoryProvider, JITModule};
use cranelift_module::{Module, ModuleError, ModuleResult};
use rustc_hash::{FxHashMap, FxHashSet};
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use vm_core::heap::Root;
use vm_core::thread::Tier;
use vm_core::{ClassRef, Thread, vm};

/// One compiler thread's Cranelift, whose buffers are reused.
pub struct Backend {
    thorough: OwnedTargetIsa,
    quick: OwnedTargetIsa,
    context: Context,
    builder_context: FunctionBuilderContext,
}

/// What lowering found out.
struct Lowered {
    home_area: StackSlot,
    homes: SecondaryMap<Value, Option<HomeSlot>>,
    sites: Vec<Site>,
    named_guards: NamedGuards,
}

/// Cranelift's own optimiser stays off: the passes have done its work, and it keeps constants and slot addresses in
/// registers across calls, which spills them.
fn isa(settings: &[(&str, &str)]) -> Option<OwnedTargetIsa> {
    let switch = |is_on| if is_on { "true" } else { "false" };
    let common = [
        ("enable_pinned_reg", "true"),
        ("preserve_frame_pointers", "true"),
        ("enable_verifier", switch(vm().options.verify_ir)),
        ("machine_code_cfg_info", switch(listing::may_show_machine_code())),
    ];
    let mut flags = settings::builder();
    common
        .iter()
        .chain(arch::CRANELIFT_SETTINGS)
        .chain(settings)
        .try_for_each(|(name, value)| flags.set(name, value))
        .ok()?;
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
}

/// Gives `cranelift-jit` its memory from the code cache, with room for more bytes after the function.
struct CacheMemory {
    tail: usize,
    /// Where that room starts. The function may be followed by veneers for its calls.
    tail_start: Arc<AtomicUsize>,
}

impl JITMemoryProvider for CacheMemory {
    fn allocate(&mut self, size: usize, _align: u64, _kind: JITMemoryKind) -> io::Result<*mut u8> {
        let address = CodeCache::get().and_then(|cache| cache.allocate(size + self.tail));
        address.inspect(|address| self.tail_start.store(address + size, Relaxed));
        address.map(|address| address as *mut u8).ok_or_else(|| io::ErrorKind::OutOfMemory.into())
    }

    unsafe fn free_memory(&mut self) {}

    fn finalize(&mut self, _: BranchProtection) -> ModuleResult<()> {
        Ok(())
    }
}

fn has_own_loader(class: ClassRef) -> bool {
    !class.is_privileged() && !class.loader.is_application()
}

fn is_unloadable(class: ClassRef) -> bool {
    !std::ptr::eq(class.group, class.loader.group) || has_own_loader(class)
}

/// Roots the object constants in the class group that is likeliest to go first, so that they keep no loader alive.
fn root_constants(task: &Task, graph: &Graph, unloadable: &[ClassRef]) -> Constants {
    let own = task.method.class();
    let owner = [own].iter().chain(unloadable).copied().find(|&class| has_own_loader(class)).unwrap_or(own).group;
    Constants { owner, roots: graph.objects.iter().map(|(object, _)| owner.keep(object.handle().raw())).collect() }
}

fn signature(task: &Task) -> Signature {
    let mut signature = Signature::new(JAVA_CONVENTION);
    let arguments = match task.osr_bci {
        Some(_) => vec![types::I64],
        None => task.method.argument_kinds().iter().take(REGISTER_ARGUMENTS).map(|&kind| carrier(kind)).collect(),
    };
    signature.params.extend([types::I64].into_iter().chain(arguments).map(AbiParam::new));
    signature.returns.extend(task.method.result_type.kind().map(|kind| AbiParam::new(carrier(kind))));
    signature
}

impl Backend {
    pub fn for_this_machine() -> Option<Backend> {
        Some(Backend {
            thorough: isa(&[])?,
            quick: isa(&[("regalloc_algorithm", "single_pass")])?,
            context: Context::new(),
            builder_context: FunctionBuilderContext::new(),
        })
    }

    pub fn compile(
        &mut self,
        thread: &Thread,
        task: &Task,
        identity: Identity,
        mut graph: Graph,
    ) -> Result<Code, Bailout> {
        let classes: Box<[ClassRef]> = graph.classes.iter().copied().filter(|&class| is_unloadable(class)).collect();
        let constants = root_constants(task, &graph, &classes);
        let wide_entries: Box<[AtomicUsize]> = graph.kernels.iter().map(|_| AtomicUsize::new(0)).collect();
        // Nothing from here on touches the heap.
        let (mut lowered, addresses) = thread.blocking(|| {
            let lowered =
                timed(Section::Stages, "lowering", || self.lower(task, &graph, &constants.roots, &wide_entries))?;
            Ok((lowered, timed(Section::Stages, "Cranelift", || self.emit(task, &graph, &wide_entries))?))
        })?;
        let compiled = self.context.compiled_code().expect("it was just compiled");
        let layout = compiled.buffer.frame_layout().expect("Cranelift reports the frame");
        if layout.frame_to_fp_offset > MAX_NATIVE_FRAME {
            CodeCache::get().inspect(|cache| cache.free(addresses));
            return Err(Bailout::TooLarge);
        }
        place_sites(compiled, &mut lowered.sites);
        let values = describe_values(&mut graph, &lowered, &constants.roots);
        let node_count = graph.size() as u32;
        let wide_offsets = wide_entries.iter().map(|entry| (entry.load(Relaxed) - addresses.start) as u32);
        let origins = graph.origins.placed(compiled, wide_offsets.zip(graph.kernels.iter().map(|kernel| kernel.test)));
        let code = Code {
            identity,
            addresses,
            node_count,
            homes_offset: (layout.frame_to_fp_offset - layout.stackslots[lowered.home_area].offset) as usize,
            saved_registers: arch::SavedRegisters::of(compiled),
            sites: lowered.sites.into(),
            named_guards: lowered.named_guards,
            values,
            assumptions: graph.assumptions.into_iter().collect(),
            origins,
            frames: graph.frames,
            states: graph.states,
            classes,
            _constants: constants,
            wide_entries,
            is_entrant: AtomicBool::new(true),
            stale_runs: AtomicU32::new(0),
        };
        listing::show_machine_code(task, &code, compiled);
        Ok(code)
    }

    fn lower(
        &mut self,
        task: &Task,
        graph: &Graph,
        roots: &[Root],
        wide_entries: &[AtomicUsize],
    ) -> Result<Lowered, Bailout> {
        self.context.clear();
        self.context.func.signature = signature(task);
        let cfg = Cfg::new(graph);
        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder_context);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let mut lowering = Lowering {
            graph,
            cfg: &cfg,
            liveness: &Liveness::new(graph, &cfg),
            roots,
            wide_entries,
            own_method: (task.tier == Tier::Optimizing && task.osr_bci.is_none()).then(|| task.method.address() as u64),
            last_quotient: None,
            last_address: None,
            deferred: super::deferred::Deferred::new(graph),
            reduced: Vec::new(),
            parameters: builder.block_params(entry).to_vec(),
            home_area: builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 0, 3)),
            builder,
            signatures: FxHashMap::default(),
            block: Graph::ENTRY,
            position: 0,
            locations: Default::default(),
            entries: SecondaryMap::new(),
            indices: super::memory::find_indices(graph),
            extended: FxHashMap::default(),
            homes: SecondaryMap::new(),
            scratch: Vec::new(),
            slot_count: 0,
            sites: Vec::new(),
            exits: Vec::new(),
            exit_index: FxHashMap::default(),
            named_guards: NamedGuards::default(),
            naming_blocks: Vec::new(),
            shares_exits: task.shares_exits,
        };
        lowering.lower_blocks();
        lowering.fill_in_exits();
        let Lowering { mut builder, home_area, homes, sites, named_guards, slot_count, .. } = lowering;
        let size = (slot_count * size_of::<u64>()) as u32;
        builder.func.sized_stack_slots[home_area].size = size;
        builder.seal_all_blocks();
        builder.finalize(self.quick.frontend_config());
        if size > MAX_NATIVE_FRAME {
            Err(Bailout::TooLarge)
        } else {
            Ok(Lowered { home_area, homes, sites, named_guards })
        }
    }

    /// Compiles the function and links it, through a module that serves only this once. Wide code goes after it.
    fn emit(&mut self, task: &Task, graph: &Graph, wide_entries: &[AtomicUsize]) -> Result<Range<usize>, Bailout> {
        let isa = if task.is_first_call { &self.quick } else { &self.thorough };
        let mut builder = JITBuilder::with_isa(isa.clone(), cranelift_module::default_libcall_names());
        let wide_code = graph.kernels.iter().map(|kernel| kernel.wide_code.as_deref().unwrap_or_default());
        let (tail, tail_start) = (wide_code.clone().map(<[u8]>::len).sum(), Arc::<AtomicUsize>::default());
        builder.memory_provider(Box::new(CacheMemory { tail, tail_start: tail_start.clone() }));
        let mut module = JITModule::new(builder);
        let bail_out = |error: ModuleError| match error {
            ModuleError::Allocation { .. } => Bailout::CodeCacheFull,
            _ if vm().options.verify_ir => panic!("{}: {error:?}", task.method),
            _ => Bailout::Backend(error.to_string()),
        };
        let function = module.declare_anonymous_function(&self.context.func.signature).map_err(bail_out)?;
        module.define_function(function, &mut self.context).map_err(bail_out)?;
        module.finalize_definitions().map_err(bail_out)?;
        let mut addresses = module.get_finalized_function(function) as usize..tail_start.load(Relaxed);
        for (code, entry) in wide_code.zip(wide_entries) {
            entry.store(addresses.end, Relaxed);
            // SAFETY: the memory was allocated with room for this.
            unsafe { code.as_ptr().copy_to_nonoverlapping(addresses.end as *mut u8, code.len()) };
            addresses.end += code.len();
        }
        arch::flush_instruction_cache(addresses.clone());
        Ok(addresses)
    }
}

/// Finds each site's call by its source location. Cranelift may have removed some.
fn place_sites(compiled: &CompiledCode, sites: &mut Vec<Site>) {
    let ranges = compiled.buffer.get_srclocs_sorted();
    for call in compiled.buffer.call_sites() {
        let range = ranges.get(ranges.partition_point(|range| range.end < call.ret_addr));
        if let Some(range) = range.filter(|range| range.start < call.ret_addr && crate::origins::is_site(range.loc)) {
            sites[range.loc.bits() as usize].return_offset = call.ret_addr;
        }
    }
    sites.retain(|site| site.return_offset != 0);
    sites.sort_unstable_by_key(|site| site.return_offset);
}

/// The kind and lasting location of each value that a site needs. It also empties the states and frames that none
/// needs.
fn describe_values(
    graph: &mut Graph,
    lowered: &Lowered,
    roots: &[Root],
) -> FxHashMap<Value, (vm_classfile::Kind, Option<Location>)> {
    let (mut values, mut is_needed) = (FxHashMap::default(), EntitySet::new());
    for site in &lowered.sites {
        for value in graph.state_values(site.state) {
            let location = match graph[value].op {
                Op::Constant(bits) => Some(Location::Constant(bits)),
                Op::Object(index) => Some(Location::Root(roots[index as usize])),
                _ => lowered.homes[value].map(Location::Slot),
            };
            values.insert(value, (graph.kind(value), location));
        }
        let chain = std::iter::successors(Some(graph.states[site.state].frame), |&frame| graph.frames[frame].caller);
        chain.for_each(|frame| _ = is_needed.insert(frame));
    }
    let used_states: FxHashSet<_> = lowered.sites.iter().map(|site| site.state).collect();
    graph
        .states
        .iter_mut()
        .filter(|(id, _)| !used_states.contains(id))
        .for_each(|(_, state)| state.objects = Vec::new());
    graph
        .frames
        .iter_mut()
        .filter(|(id, _)| !is_needed.contains(*id))
        .for_each(|(_, frame)| frame.slots = Box::default());
    values
}
