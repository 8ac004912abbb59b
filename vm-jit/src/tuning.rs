//! When methods are compiled, what is bet on, and what is inlined.

/// Interpreted calls before a method is compiled.
pub const OPTIMIZING_CALLS: u32 = 1000;
pub const TEMPLATE_CALLS: u32 = 200;
/// Back edges that count as much as one call.
pub const BACK_EDGES_PER_CALL: u32 = 12;
/// The interpreter reports a hot method's loops once in this many back edges; a prime, so that all loops are seen.
pub const LOOP_SAMPLE_PERIOD: u32 = 251;
/// Calls between reports of a method that waits for the compiler.
pub const CALL_SAMPLE_PERIOD: u32 = 512;
/// Such reports before the compiler starts for the JDK's methods alone. It costs 5 MiB, and a shorter run gains
/// nothing.
pub const REMINDERS_BEFORE_STARTING: u32 = 800;
/// Calls and back edges in template code, under `-Xcomp`, before it is replaced by optimised code.
pub const TEMPLATE_EVENTS: u32 = 20_000;
/// Code is retired after so many runs of bytecodes that have become resolved since, or losses of bets already lost.
pub const STALE_RUNS: u32 = 300;

/// A branch is left out if it was never taken while its other way was taken this often.
pub const PRUNE_AFTER: u32 = 16;
/// After this many compilations of a method, no branch of it is left out.
pub const PRUNING_COMPILES: u32 = 8;
/// After this many, no sign is guessed. The profile does not tell signs, so each wrong guess costs a compilation.
pub const GUESSING_COMPILES: u32 = 3;
/// After this many, it is compiled without any bet.
pub const MAX_SPECULATIVE_COMPILES: u32 = 24;
/// After this many, each guard has an exit of its own, in case the profile does not show what keeps failing.
pub const ANONYMOUS_COMPILES: u32 = 3;
/// After this many, a method stays in the interpreter.
pub const MAX_COMPILES: u32 = 200;
/// Assumed turns of a loop that has no profile.
pub const UNPROFILED_TRIPS: f32 = 32.0;
/// A block that runs less often than this for each call is laid out out of line.
pub const COLD_FREQUENCY: f32 = 0.001;

/// Bytes of bytecode up to which a method is inlined: always, at any call that runs, and at a hot call.
pub const TRIVIAL_INLINE_SIZE: usize = 10;
pub const SMALL_INLINE_SIZE: usize = 35;
pub const HOT_INLINE_SIZE: usize = 325;
/// A call is hot if it runs this often for each run of its compilation's hottest part so far.
pub const HOT_CALL_SHARE: f32 = 0.02;
pub const MAX_INLINE_DEPTH: usize = 15;
/// The depth at which even methods that ask for it are not inlined.
pub const MAX_FORCED_INLINE_DEPTH: usize = 80;
pub const MAX_RECURSIVE_INLINES: usize = 2;
/// A method whose own compilation had more nodes is called, not inlined.
pub const MAX_INLINED_COMPILED_NODES: u32 = 500;
/// Nodes after which only small methods are inlined, then only trivial ones.
pub const HOT_INLINE_BUDGET: usize = 2500;
pub const INLINE_BUDGET: usize = 6000;
/// Receiver classes are tested for if together they have this share of a call.
pub const DOMINANT_RECEIVER_SHARE: f32 = 0.8;
/// A hot call tests for more than two, up to this many, if its callees have so few bytes and the graph so few nodes.
pub const MAX_RECEIVERS: usize = 6;
pub const MANY_RECEIVERS_INLINE_SIZE: usize = 100;
pub const MANY_RECEIVERS_BUDGET: usize = 600;

/// Nodes at which a compilation is given up.
pub const MAX_NODES: usize = 100_000;
/// Frame slots, of a method and all that are inlined around a point, that deoptimisation has room for.
pub const MAX_FRAME_SLOTS: usize = 4000;
/// Bytes of a compiled frame; the native stack's reserve must hold it.
pub const MAX_NATIVE_FRAME: u32 = 64 << 10;
/// Bytes of code that is no longer entered, at which it is freed.
pub const SWEEP_BYTES: usize = 4 << 20;
/// Under `-XX:+DeoptimizeALot`, one guard in this many fails.
pub const STRESS_GUARD_PERIOD: u32 = 13;
