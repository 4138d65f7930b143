//! A guest's call, as a call on the host: straight to the routine's region if it is linked, and
//! otherwise, or once that region has left without returning, through the dispatcher.

use super::expression::IN_BOUNDS;
use super::lower::{CODE, CORE, Lowering};
use crate::Width;
use crate::links::Links;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{AbiParam, Block, BlockArg, InstBuilder, Signature, Value, types};
use cranelift_codegen::isa::CallConv;

pub(super) fn signature(arguments: usize, call_conv: CallConv) -> Signature {
    Signature {
        params: vec![AbiParam::new(types::I64); arguments],
        returns: vec![AbiParam::new(types::I64)],
        call_conv,
    }
}

impl Lowering<'_> {
    /// Goes on in a new block once the guest is at `resume` with time for more. `routine` is the
    /// target, if that is fixed and known to be fetchable.
    pub fn call(&mut self, target: Value, routine: Option<u64>, meter: Value, resume: u64) {
        let [indirect, onward] = [(); 2].map(|()| self.builder.create_block());
        let [pc, is_fresh] =
            [(); 2].map(|()| self.builder.append_block_param(indirect, types::I64));
        let fresh = [target, self.constant(1)].map(BlockArg::Value);
        match routine {
            Some(routine) => {
                self.builder.set_cold_block(indirect);
                let code = self.argument(CODE);
                let entry = self.link(code, routine, meter, indirect, &fresh);
                let reached = self.call_host(entry, &[self.core, code]);
                let unfinished = [reached, self.constant(0)].map(BlockArg::Value);
                let has_returned = self.equals(reached, resume);
                self.require(has_returned, indirect, &unfinished);
                let core = self.argument(CORE);
                let meter = self.load_from(Width::Bits64, core, self.layout.meter as i32);
                let has_time = self
                    .builder
                    .ins()
                    .icmp_imm_s(IntCC::SignedLessThan, meter, 0);
                self.builder
                    .ins()
                    .brif(has_time, onward, &[], indirect, &unfinished);
            }
            None => _ = self.builder.ins().jump(indirect, &fresh),
        }
        self.builder.seal_block(indirect);
        self.builder.switch_to_block(indirect);
        let (core, code) = (self.argument(CORE), self.argument(CODE));
        let dispatcher = self.load_from(Width::Bits64, core, self.layout.call as i32);
        let arguments = [core, code, pc, self.constant(resume), is_fresh];
        let reached = self.call_host(dispatcher, &arguments);
        let has_returned = self.equals(reached, resume);
        (self.builder.ins()).brif(
            has_returned,
            onward,
            &[],
            self.exit,
            &[BlockArg::Value(reached)],
        );
        self.builder.seal_block(onward);
        self.builder.switch_to_block(onward);
    }

    /// The routine's region, if it is linked and there is time and stack to run it.
    fn link(
        &mut self,
        code: Value,
        routine: u64,
        meter: Value,
        otherwise: Block,
        arguments: &[BlockArg],
    ) -> Value {
        let [tag, entry] =
            Links::offsets(routine).map(|offset| (self.layout.links + offset) as i32);
        let has_time = self
            .builder
            .ins()
            .icmp_imm_s(IntCC::SignedLessThan, meter, 0);
        self.require(has_time, otherwise, arguments);
        let limit = self.load_from(Width::Bits64, self.core, self.layout.stack_limit as i32);
        let stack = self.builder.ins().get_stack_pointer(types::I64);
        let has_room = self
            .builder
            .ins()
            .icmp(IntCC::UnsignedGreaterThan, stack, limit);
        self.require(has_room, otherwise, arguments);
        let place = self.builder.ins().iadd_imm_u(code, i64::from(tag));
        let tag = self
            .builder
            .ins()
            .atomic_load(types::I64, IN_BOUNDS.with_aligned(), place);
        let is_linked = self.equals(tag, !routine);
        self.require(is_linked, otherwise, arguments);
        self.load_from(Width::Bits64, code, entry)
    }

    fn equals(&mut self, value: Value, constant: u64) -> Value {
        let constant = self.constant(constant);
        self.builder.ins().icmp(IntCC::Equal, value, constant)
    }

    fn require(&mut self, condition: Value, otherwise: Block, arguments: &[BlockArg]) {
        let onward = self.builder.create_block();
        self.builder
            .ins()
            .brif(condition, onward, &[], otherwise, arguments);
        self.builder.seal_block(onward);
        self.builder.switch_to_block(onward);
    }

    fn call_host(&mut self, function: Value, arguments: &[Value]) -> Value {
        let signature = signature(arguments.len(), self.builder.func.signature.call_conv);
        let signature = self.builder.import_signature(signature);
        let call = self
            .builder
            .ins()
            .call_indirect(signature, function, arguments);
        self.builder.inst_results(call)[0]
    }
}
