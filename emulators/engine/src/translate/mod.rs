//! The translator: guest instructions to one native function per region.
//!
//! `region` follows the guest's control flow and cuts it into traces. For each instruction the CPU
//! drives an `emitter`, whose values are nodes of a simplifying `graph`. `plan` works out what each
//! edge must carry, so that dead flags are never computed, and `lower` hands the rest to Cranelift.

mod call;
mod emitter;
mod expression;
mod graph;
mod loops;
mod lower;
mod plan;
mod probe;
mod region;
mod simplify;
mod trace;

pub use emitter::{Emitter, Flow, Rarely, Symbol};
pub use probe::Probe;
pub(crate) use region::{LONGEST_REGION, Profile};
pub(crate) use trace::Modes;

use crate::dispatch::Control;
use crate::{Code, Core, Isa, Slot, Val};
use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::offset_of;

/// A region compiled for cores of `I`. Only the translator makes one.
pub(crate) struct MachineCode<I> {
    bytes: Vec<u8>,
    addresses: Vec<u64>,
    isa: PhantomData<I>,
}

impl<I> MachineCode<I> {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The guest instructions that it covers.
    pub fn addresses(&self) -> impl Iterator<Item = u64> {
        self.addresses.iter().copied()
    }
}

impl<I: Isa> region::Guest for Code<I> {
    fn slots(&self) -> &'static [Slot] {
        I::SLOTS
    }

    fn share_a_page(&self, one: u64, other: u64) -> bool {
        I::FETCH_PAGE.is_none_or(|size| one / size == other / size)
    }

    fn can_fetch<'g>(&self, emitter: &mut Emitter<'g>, pc: u64) -> Val<Symbol<'g>> {
        I::translate_can_fetch(&self.program, emitter, pc)
    }

    fn translate<'g>(&self, emitter: &mut Emitter<'g>, pc: u64) -> Flow<'g> {
        I::translate(&self.program, emitter, pc)
    }
}

pub(crate) struct Translator {
    host: OwnedTargetIsa,
    graph: graph::Graph,
    context: Context,
    builder_context: FunctionBuilderContext,
}

impl Translator {
    /// `None` on a host that Cranelift does not know.
    pub fn for_host() -> Option<Self> {
        let mut flags = settings::builder();
        let verify = cfg!(debug_assertions).to_string();
        // The graph has done the folding already, in a fraction of the time.
        let choices = [
            ("opt_level", "none"),
            ("enable_verifier", &verify),
            ("unwind_info", "false"),
        ];
        for (name, value) in choices {
            flags.set(name, value).expect("a Cranelift setting");
        }
        let host = cranelift_native::builder().ok()?;
        Some(Translator {
            host: host.finish(settings::Flags::new(flags)).ok()?,
            graph: graph::Graph::default(),
            context: Context::new(),
            builder_context: FunctionBuilderContext::new(),
        })
    }

    /// The features of the host's CPU that translations may use.
    pub fn host_features(&self) -> String {
        self.host
            .isa_flags()
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    pub fn translate<I: Isa>(
        &mut self,
        code: &Code<I>,
        pc: u64,
        modes: Modes,
    ) -> Option<MachineCode<I>> {
        let graph = RefCell::new(std::mem::take(&mut self.graph));
        let region = region::explore(&graph, code, code, pc, modes);
        self.graph = graph.into_inner();
        let layout = lower::Layout {
            slots: I::SLOTS,
            meter: offset_of!(Core<I>, control) + offset_of!(Control<I>, meter),
            call: offset_of!(Core<I>, control) + offset_of!(Control<I>, call),
            stack_limit: offset_of!(Core<I>, control) + offset_of!(Control<I>, stack_limit),
            links: offset_of!(Code<I>, links),
            state: offset_of!(Core<I>, state),
            state_size: size_of::<I::State>(),
        };
        Some(MachineCode {
            bytes: self.compile(&region, &layout)?,
            addresses: region.addresses,
            isa: PhantomData,
        })
    }

    fn compile(&mut self, region: &trace::Region, layout: &lower::Layout) -> Option<Vec<u8>> {
        self.context.clear();
        let function = &mut self.context.func;
        lower::lower(
            function,
            &mut self.builder_context,
            &*self.host,
            &self.graph,
            region,
            layout,
        );
        let compiled = self
            .context
            .compile(&*self.host, &mut ControlPlane::default());
        debug_assert!(compiled.is_ok(), "{:?}", compiled.as_ref().err());
        let compiled = compiled
            .ok()
            .filter(|code| code.buffer.relocs().is_empty())?;
        Some(compiled.code_buffer().to_vec())
    }
}
