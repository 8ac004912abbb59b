//! Calls of Java methods, of the runtime and of leaf functions. Every value travels in an integer register.

use super::{Lowering, type_of};
use crate::arch::{self, REGISTER_ARGUMENTS};
use crate::code::Site;
use crate::ir::{Node, Op, Value};
use crate::runtime::Helper;
use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, MemFlagsData, Signature, types};
use cranelift_codegen::isa::CallConv;
use vm_classfile::Kind;
use vm_core::intrinsics::Intrinsic;
use vm_core::{Method, Thread};

/// Cranelift's one convention in which the callee saves no register.
pub const JAVA_CONVENTION: CallConv = CallConv::Winch;

/// A helper's further arguments are spilled.
const HELPER_ARGUMENTS: usize = 2;

/// The integer type in which a value is passed.
pub fn carrier(kind: Kind) -> clif::Type {
    type_of(kind).as_int()
}

fn spilled_offset(index: usize) -> usize {
    Thread::SPILLED_ARGUMENTS_OFFSET + index * size_of::<u64>()
}

impl Lowering<'_> {
    pub(super) fn reinterpret(&mut self, value: clif::Value, wanted: clif::Type) -> clif::Value {
        if self.builder.func.dfg.value_type(value) == wanted {
            value
        } else {
            self.builder.ins().bitcast(wanted, MemFlagsData::new(), value)
        }
    }

    pub(super) fn get_bits(&mut self, value: Value) -> clif::Value {
        let register = self.get(value);
        self.reinterpret(register, carrier(self.graph.kind(value)))
    }

    pub(super) fn parameter(&mut self, index: usize, kind: Kind) -> clif::Value {
        if index < REGISTER_ARGUMENTS {
            return self.reinterpret(self.parameters[1 + index], type_of(kind));
        }
        let thread = self.thread();
        self.load(type_of(kind), thread, spilled_offset(index))
    }

    pub(super) fn call_address(
        &mut self,
        convention: CallConv,
        address: clif::Value,
        arguments: &[clif::Value],
        result: Option<Kind>,
    ) -> Option<clif::Value> {
        let mut signature = Signature::new(convention);
        signature
            .params
            .extend(arguments.iter().map(|&argument| AbiParam::new(self.builder.func.dfg.value_type(argument))));
        signature.returns.extend(result.map(|kind| AbiParam::new(carrier(kind))));
        let signature = self.import(signature);
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.result_of(call, result)
    }

    fn import(&mut self, signature: Signature) -> clif::SigRef {
        *self
            .signatures
            .entry(signature)
            .or_insert_with_key(|signature| self.builder.import_signature(signature.clone()))
    }

    fn result_of(&mut self, call: clif::Inst, result: Option<Kind>) -> Option<clif::Value> {
        result.map(|kind| self.reinterpret(self.builder.inst_results(call)[0], type_of(kind)))
    }

    fn call_stub(
        &mut self,
        stub: unsafe extern "C" fn(),
        convention: CallConv,
        helper: Helper,
        arguments: &[clif::Value],
        result: Option<Kind>,
    ) -> Option<clif::Value> {
        let (stub, helper) = (self.constant(types::I64, stub as usize), self.constant(types::I32, helper as usize));
        self.call_address(convention, stub, &[&[helper], arguments].concat(), result)
    }

    pub(super) fn call_runtime(
        &mut self,
        helper: Helper,
        arguments: &[clif::Value],
        result: Option<Kind>,
    ) -> Option<clif::Value> {
        self.call_stub(arch::call_runtime, JAVA_CONVENTION, helper, arguments, result)
    }

    /// The call never returns, so it may claim to keep all registers, which is cheaper to compile.
    pub(super) fn call_deoptimizer(&mut self) {
        let stub = self.constant(types::I64, arch::deoptimize as *const () as usize);
        self.call_address(CallConv::PreserveAll, stub, &[], None);
    }

    /// A call for slow paths, which costs the fast path no register.
    pub(super) fn call_preserving(&mut self, helper: Helper, arguments: &[clif::Value]) {
        self.call_stub(arch::call_runtime_preserving, CallConv::PreserveAll, helper, arguments, None);
    }

    /// `call_preserving` for a helper that gives a result and reaches no safepoint.
    pub(super) fn ask_runtime(&mut self, helper: Helper, arguments: &[clif::Value], result: clif::Type) -> clif::Value {
        self.call_preserving(helper, arguments);
        let thread = self.thread();
        self.load(result, thread, spilled_offset(0))
    }

    /// Spills the arguments from number `first_spilled` on, and gives the others.
    fn pass_arguments(&mut self, arguments: &[Value], first_spilled: usize) -> Vec<clif::Value> {
        let mut registers: Vec<_> = arguments.iter().map(|&argument| self.get_bits(argument)).collect();
        for (index, register) in (first_spilled..).zip(registers.split_off(first_spilled.min(arguments.len()))) {
            let thread = self.thread();
            self.store(register, thread, spilled_offset(index));
        }
        registers
    }

    pub(super) fn call(&mut self, node: &Node, dying: &[Value]) -> Option<clif::Value> {
        let state = node.state.expect("a call has a state");
        let (helper, catches, arguments) = match node.op {
            Op::Runtime { helper: Helper::Execute, catches } => {
                (Some(Helper::Execute), catches, self.pass_arguments(&node.inputs, 0))
            }
            Op::Runtime { helper, catches } => {
                (Some(helper), catches, self.pass_arguments(&node.inputs, HELPER_ARGUMENTS))
            }
            _ => {
                let method = self.get(node.inputs[0]);
                let method = self.widened(node.inputs[0], method);
                let arguments = [vec![method], self.pass_arguments(&node.inputs[1..], REGISTER_ARGUMENTS)].concat();
                (None, node.op == Op::Call { catches: true }, arguments)
            }
        };
        for &value in dying.iter().filter(|&&value| self.graph.state_values(state).all(|needed| needed != value)) {
            self.locations.forget(value);
        }
        self.vacate_registers();
        self.locations.remembered.clear();
        let references = self.movable_references().into_iter().map(|value| self.home(value)).collect();
        let site = Site { return_offset: 0, state, catches, reason: None, references, stored: Box::default() };
        let is_recursive = helper.is_none() && self.is_own_method(node.inputs[0], &arguments, node.kind);
        self.at_site(site, |lowering| match helper {
            Some(helper) => lowering.call_runtime(helper, &arguments, node.kind),
            None if is_recursive => lowering.call_itself(&arguments, node.kind),
            None => {
                let entry = lowering.load(types::I64, arguments[0], Method::ENTRY_OFFSET);
                lowering.call_address(JAVA_CONVENTION, entry, &arguments, node.kind)
            }
        })
    }

    /// A method handle's call may see other types than its target does.
    fn is_own_method(&self, callee: Value, arguments: &[clif::Value], result: Option<Kind>) -> bool {
        let (function, type_of_parameter) = (&self.builder.func, |parameter: &AbiParam| parameter.value_type);
        let passed = arguments.iter().map(|&argument| function.dfg.value_type(argument));
        self.own_method.is_some_and(|own| self.graph.bits(callee) == Some(own))
            && function.signature.params.iter().map(type_of_parameter).eq(passed)
            && function.signature.returns.iter().map(type_of_parameter).eq(result.map(carrier))
    }

    /// A direct call is faster than one through the method's entry word. It finds no newer code, so the runtime retires
    /// code that keeps losing a bet.
    fn call_itself(&mut self, arguments: &[clif::Value], result: Option<Kind>) -> Option<clif::Value> {
        // It is the first function of its module.
        let name = self.builder.func.declare_imported_user_function(clif::UserExternalName::new(0, 0));
        let (name, signature) = (clif::ExternalName::user(name), self.builder.func.signature.clone());
        let signature = self.import(signature);
        let itself =
            self.builder.import_function(clif::ExtFuncData { name, signature, colocated: true, patchable: false });
        let call = self.builder.ins().call(itself, arguments);
        self.result_of(call, result)
    }

    /// Calls Rust code that neither throws nor reaches a safepoint, and so needs no site. Values go home all the same:
    /// Cranelift knows no frequencies, and for one rare call would keep them in memory throughout a loop.
    pub(super) fn call_function(&mut self, function: usize, node: &Node, dying: &[Value]) -> Option<clif::Value> {
        let arguments: Vec<_> = node.inputs.iter().map(|&input| self.get_bits(input)).collect();
        dying.iter().for_each(|&value| self.locations.forget(value));
        self.vacate_registers();
        let function = self.constant(types::I64, function);
        self.call_address(CallConv::SystemV, function, &arguments, node.kind)
    }

    pub(super) fn leaf(&mut self, node: &Node, intrinsic: Intrinsic, dying: &[Value]) -> Option<clif::Value> {
        self.call_function(intrinsic.leaf().expect("the builder saw the leaf").function as usize, node, dying)
    }

    /// A value at home has been computed. One in a register is stored, so that Cranelift must compute it.
    pub(super) fn keep_alive(&mut self, node: &Node) {
        for &input in &node.inputs {
            if let Some(register) =
                Some(self.locations.get(input)).filter(|found| !found.is_home).and_then(|found| found.register)
            {
                let thread = self.thread();
                self.store(register, thread, spilled_offset(0));
                self.builder.ins().sequence_point();
            }
        }
    }
}
