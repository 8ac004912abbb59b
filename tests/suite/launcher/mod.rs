//! The cases that check Merapi's command line and its interfaces to C.

mod barriers;
mod comparing;
mod compilation_log;
mod inspecting;
mod launching;
mod limits;
mod logging;
mod native;
mod options;
mod passes;
mod profiling;
mod refusals;
mod sandbox;
mod snapshots;
mod tracing;

use crate::Case;
use anyhow::Result;
use merapi_driver::{Jdk, Merapi};
use sandbox::Sandbox;

type Test = fn(&Sandbox) -> Result<()>;

macro_rules! tests {
    ($($module:ident::$test:ident,)*) => { &[$((stringify!($test), $module::$test),)*] };
}

const TESTS: &[(&str, Test)] = tests![
    refusals::missing_jdk,
    refusals::unsupported_jdk,
    refusals::missing_main_class,
    refusals::missing_main_method,
    refusals::missing_jar,
    refusals::unusable_jar,
    refusals::bad_options,
    options::version,
    options::help,
    options::finding_the_jdk,
    options::class_path,
    options::jar,
    options::program_arguments,
    options::properties,
    options::assertions,
    options::heap_sizes,
    options::stack_sizes,
    options::spaces_and_accents,
    launching::wildcards_and_variables,
    launching::argument_files,
    launching::ignored_and_refused_options,
    launching::final_flags,
    launching::vector_api,
    launching::compile_commands,
    launching::modules,
    launching::boot_class_path,
    launching::early_threads_pass_access_checks,
    launching::source_files,
    launching::children_stay_on_merapi,
    launching::private_home,
    launching::termination_runs_hooks,
    launching::closed_streams,
    launching::compressed_image,
    logging::logs_go_where_they_are_sent,
    logging::thread_dump_shows_a_deadlock,
    snapshots::snapshot_makes_itself,
    snapshots::class_list_names_what_ran,
    snapshots::snapshot_is_renewed,
    snapshots::snapshot_races_and_failures,
    snapshots::snapshot_holds_nothing_of_a_run,
    limits::address_space,
    limits::full_code_cache,
    limits::fault_in_compiled_code,
    native::jni_matches_hotspot,
    native::crash_report,
    native::embedding,
    native::alternative_vm_of_java,
    native::every_import_is_exported,
    barriers::barriers_in_compiled_code,
    comparing::compare_reports,
    comparing::compare_with_hotspot,
    comparing::compare_failures,
    comparing::tool_refusals,
    profiling::profile_finds_the_hot_method,
    profiling::profile_explains_deoptimisations,
    profiling::profile_under_stress,
    inspecting::inspect_bytecode,
    inspecting::inspect_engines,
    inspecting::blackhole_keeps_dead_work,
    tracing::trace_increments,
    tracing::trace_slots_and_finally,
    tracing::trace_hot_and_moving,
    compilation_log::compilation_columns,
    passes::each_pass_does_its_work,
    passes::every_method_compiles,
    passes::statistics_count_deoptimisations,
    passes::recursive_code_that_lost_a_bet_is_left,
    passes::unknown_pass_is_refused,
    compilation_log::compilation_marks_osr,
    compilation_log::compilation_marks_invalidation,
    compilation_log::interpreter_compiles_nothing,
];

pub fn cases(jdks: &'static [Jdk]) -> Vec<Case> {
    let case = |&(name, test): &(&'static str, Test), jdk: &'static Jdk| {
        let check = move |merapi: &Merapi| {
            let sandbox = Sandbox::new(merapi, jdk, name)?;
            Ok(test(&sandbox).err().map(|failure| format!("{failure:#}")))
        };
        Case { program: format!("launcher/{name}"), jdk: jdk.version, mode: None, check: Box::new(check) }
    };
    TESTS.iter().flat_map(|test| jdks.iter().map(move |jdk| case(test, jdk))).collect()
}
