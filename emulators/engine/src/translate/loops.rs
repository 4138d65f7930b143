//! The two steps that run over a stretch of the state.

use super::expression::IN_BOUNDS;
use super::graph::{Access, Id};
use super::lower::Lowering;
use super::trace::CLEARING;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{BlockArg, InstBuilder, Value, types};
use cranelift_frontend::FunctionBuilder;

const WORD: u64 = size_of::<u64>() as u64;

impl Lowering<'_> {
    pub fn clear(&mut self, access: Access, bytes: Id) {
        let (start, offset) = self.span(access, self.graph.bits(bytes).saturating_add(CLEARING));
        let (bytes, zero) = (self.value(bytes), self.constant(0));
        let zeros = self.builder.ins().scalar_to_vector(types::I64X2, zero);
        self.repeat(bytes, CLEARING, |builder, distance| {
            let place = builder.ins().iadd(start, distance);
            for part in (0..CLEARING as i32).step_by(types::I64X2.bytes() as usize) {
                builder.ins().store(IN_BOUNDS, zeros, place, offset + part);
            }
        });
    }

    pub fn copy_reversed(&mut self, to: Access, from: Access, count: Id) {
        let reach = self.graph.bits(count).max(1).saturating_mul(WORD);
        let ((to, to_offset), (from, from_offset)) = (self.span(to, reach), self.span(from, reach));
        let count = self.value(count);
        let bytes = self.builder.ins().ishl_imm_u(count, WORD.ilog2() as i64);
        self.repeat(bytes, WORD, |builder, distance| {
            let [to, from] = [to, from].map(|start| builder.ins().iadd(start, distance));
            let word = builder.ins().load(types::I64, IN_BOUNDS, from, from_offset);
            let reversed = builder.ins().bswap(word);
            builder.ins().store(IN_BOUNDS, reversed, to, to_offset);
        });
    }

    /// Runs `body` at zero, and at each further multiple of `stride` that is below `end`.
    fn repeat(&mut self, end: Value, stride: u64, body: impl FnOnce(&mut FunctionBuilder, Value)) {
        let zero = self.constant(0);
        let [again, done] = [(); 2].map(|()| self.create_block());
        let builder = &mut self.builder;
        let distance = builder.append_block_param(again, types::I64);
        builder.ins().jump(again, &[BlockArg::Value(zero)]);
        builder.switch_to_block(again);
        body(builder, distance);
        let next = builder.ins().iadd_imm_u(distance, stride as i64);
        let more = builder.ins().icmp(IntCC::UnsignedLessThan, next, end);
        builder
            .ins()
            .brif(more, again, &[BlockArg::Value(next)], done, &[]);
        builder.seal_block(again);
        builder.seal_block(done);
        builder.switch_to_block(done);
    }
}
