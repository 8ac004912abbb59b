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
        let signature = *self
            .signatures
            .entry(signature)
            .or_insert_with_key(|signature| self.builder.import_signature(signature.clone()));
        let call = self.builder.ins().call_indirect(signature, address, arguments);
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
                let arguments =
                    [vec![self.get(node.inputs[0])], self.pass_arguments(&node.inputs[1..], REGISTER_ARGUMENTS)]
                        .concat();
                (None, node.op == Op::Call { catches: true }, arguments)
            }
        };
        for &value in dying.iter().filter(|&&value| self.graph.state_values(state).all(|needed| needed != value)) {
            self.locations.forget(value);
        }
        self.vacate_registers();
        let references = self.movable_references().into_iter().map(|value| self.home(value)).collect();
        let site = Site { return_offset: 0, state, catches, reason: None, references, stored: Box::default() };
        self.at_site(site, |lowering| match helper {
            Some(helper) => lowering.call_runtime(helper, &arguments, node.kind),
            None => {
                let method = lowering.address_in(node.inputs[0], arguments[0]);
                let entry = lowering.load(types::I64, method, Method::ENTRY_OFFSET);
                lowering.call_address(JAVA_CONVENTION, entry, &arguments, node.kind)
            }
        })
    }

    /// The class or method in the int `value`, whose register is `register`, as a pointer.
    pub(super) fn address_in(&mut self, value: Value, register: clif::Value) -> clif::Value {
        match self.graph.bits(value) {
            Some(address) => self.constant(types::I64, address as usize),
            None => self.widen(register),
        }
    }

    /// Calls Rust code that neither throws nor reaches a safepoint, and so needs no site.
    pub(super) fn call_function(&mut self, function: usize, node: &Node) -> Option<clif::Value> {
        let arguments: Vec<_> = node.inputs.iter().map(|&input| self.get_bits(input)).collect();
        let function = self.constant(types::I64, function);
        self.call_address(CallConv::SystemV, function, &arguments, node.kind)
    }

    pub(super) fn leaf(&mut self, node: &Node, intrinsic: Intrinsic) -> Option<clif::Value> {
        self.call_function(intrinsic.leaf().expect("the builder saw the leaf").function as usize, node)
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
