//! A shader being linked, with what has been worked out about it.
//!
//! [`LinkStage::flow`] builds the flow graph the first time that it is asked for. A pass that changes
//! the code takes the shader from [`LinkStage::shader_mut`], and the next call builds it afresh.

mod analysis;
mod clean_up;
mod prepare;

pub(crate) use analysis::Analysis;

use crate::analysis::accesses::Accesses;
use crate::analysis::flow::{Flow, Live};
use crate::analysis::interface::{Interface, PortId};
use crate::analysis::sampling::asks_for_samples;
use crate::ir::slots::Cell;
use crate::ir::{Mode, Qualifiers, Run, Scalar, Shader, Table, Variable};
use std::cell::OnceCell;
use std::sync::Arc;

/// The facts are worked out when first needed, and forgotten when the code changes.
pub(crate) struct LinkStage<'a> {
    shader: &'a mut Shader,
    pub(crate) inputs: Interface,
    pub(crate) outputs: Interface,
    /// The caller gets it back as it was, so all of its code counts as live.
    pub(crate) is_kept: bool,
    /// It is a fragment shader that no fragment reaches.
    pub(crate) never_runs: bool,
    /// The outputs that make no difference to the fixed functions. After the sweep, those that are dead.
    pub(crate) ignored: Vec<PortId>,
    reads: OnceCell<Accesses>,
    writes: OnceCell<Accesses>,
    flow: OnceCell<Option<Arc<Flow>>>,
    /// None unless values are to be followed through loops.
    unrolled: Option<OnceCell<Option<Flow>>>,
    /// The last liveness, and the live outputs that it was for.
    live: Option<(Table<PortId, bool>, Live)>,
    asked_for_samples: bool,
    /// Handles from here on are those of instructions that linking made.
    first_bound: usize,
    is_changed: bool,
    needs_tidying: bool,
}

/// A shader to change, and the accesses of one of its interfaces as they were until now.
pub(crate) struct Edit<'a> {
    pub(crate) shader: &'a mut Shader,
    pub(crate) interface: &'a Interface,
    pub(crate) accesses: Accesses,
}

impl<'a> LinkStage<'a> {
    pub(crate) fn new(shader: &'a mut Shader) -> Self {
        let (inputs, outputs) = (Interface::new(shader, Mode::Input), Interface::new(shader, Mode::Output));
        let asked_for_samples = asks_for_samples(shader);
        Self::with_interfaces(shader, inputs, outputs, asked_for_samples)
    }

    fn with_interfaces(shader: &'a mut Shader, inputs: Interface, outputs: Interface, asked_for_samples: bool) -> Self {
        Self {
            first_bound: shader.value_bound(),
            is_kept: false,
            never_runs: false,
            ignored: Vec::new(),
            is_changed: false,
            needs_tidying: false,
            shader,
            asked_for_samples,
            inputs,
            outputs,
            reads: OnceCell::new(),
            writes: OnceCell::new(),
            flow: OnceCell::new(),
            unrolled: None,
            live: None,
        }
    }

    pub(crate) fn shader(&self) -> &Shader {
        self.shader
    }

    pub(crate) fn interface(&self, mode: Mode) -> &Interface {
        if mode == Mode::Input {
            &self.inputs
        } else {
            &self.outputs
        }
    }

    pub(crate) fn accesses(&self, mode: Mode) -> &Accesses {
        let cell = if mode == Mode::Input { &self.reads } else { &self.writes };
        cell.get_or_init(|| Accesses::new(self.shader, self.interface(mode)))
    }

    /// None if the shader is beyond analysis; it is then linked by its accesses alone.
    pub(crate) fn flow(&self) -> Option<&Flow> {
        self.flow.get_or_init(|| Flow::new(self.shader, &self.inputs, &self.outputs).map(Arc::new)).as_deref()
    }

    /// Has [`Self::values`] follow each iteration of the loops that have a constant count.
    pub(crate) fn see_through_loops(&mut self) {
        self.unrolled = Some(OnceCell::new());
    }

    /// The graph that says most about what the outputs hold.
    pub(crate) fn values(&self) -> Option<&Flow> {
        let build = || Flow::unrolled(self.shader, &self.inputs, &self.outputs);
        self.unrolled.as_ref().and_then(|flow| flow.get_or_init(build).as_ref()).or_else(|| self.flow())
    }

    /// The shader, to change its code.
    pub(crate) fn shader_mut(&mut self) -> &mut Shader {
        (self.reads, self.writes, self.flow, self.live) = (OnceCell::new(), OnceCell::new(), OnceCell::new(), None);
        self.unrolled.as_mut().map(OnceCell::take);
        self.shader
    }

    /// The shader, to change the accesses of one interface.
    pub(crate) fn edit(&mut self, mode: Mode) -> Edit<'_> {
        let known = if mode == Mode::Input { self.reads.take() } else { self.writes.take() };
        let accesses = known.unwrap_or_else(|| Accesses::new(self.shader, self.interface(mode)));
        self.shader_mut();
        Edit {
            shader: self.shader,
            interface: if mode == Mode::Input { &self.inputs } else { &self.outputs },
            accesses,
        }
    }

    fn interface_mut(&mut self, mode: Mode) -> (&mut Shader, &mut Interface) {
        self.shader_mut();
        (self.shader, if mode == Mode::Input { &mut self.inputs } else { &mut self.outputs })
    }

    /// Declares an input or an output.
    pub(super) fn add_variable(&mut self, variable: Variable) -> Run<PortId> {
        let (shader, interface) = self.interface_mut(variable.mode);
        let id = shader.add_variable(variable);
        interface.add_variable(shader, id)
    }

    /// Adds the ports of a lowered vector that is about to be accessed.
    pub(super) fn add_lowered(&mut self, mode: Mode, io: Qualifiers, scalar: Scalar, count: u32) -> Run<PortId> {
        let interface = self.interface_mut(mode).1;
        let first = interface.ports.next_handle();
        for component in 0..count as u8 {
            interface.add_lowered_port(Cell { location: io.location, component, high_half: false }, io, scalar);
        }
        interface.ports.since(first)
    }

    /// Works out what matters if the output ports marked in `outputs` do.
    pub(crate) fn mark(&mut self, outputs: Table<PortId, bool>) {
        if self.live.as_ref().is_none_or(|(old, _)| *old != outputs) {
            let live = self.flow().map(|flow| flow.live(self.shader, self.inputs.ports.len(), &outputs));
            self.live = live.map(|live| (outputs, live));
        }
    }

    /// The result of [`Self::mark`].
    pub(crate) fn live(&self) -> Option<&Live> {
        self.live.as_ref().map(|(_, live)| live)
    }

    pub(crate) fn needs_input(&self, port: PortId) -> bool {
        let live = self.live().filter(|_| !self.is_kept);
        !self.never_runs && live.map_or_else(|| self.accesses(Mode::Input).usage[port].read, |live| live.inputs[port])
    }

    /// Whether an output must stay one for the shader's own sake.
    pub(crate) fn needs_own_output(&self, port: PortId) -> bool {
        // A lowered output has no variable that could become private.
        let is_lowered = self.outputs[port].variable.is_none();
        let is_read = || self.accesses(Mode::Output).usage[port].read;
        match (self.shader.stage.shares_outputs(), self.live().zip(self.flow())) {
            (true, Some((live, flow))) => flow.is_read_back(live, port),
            (is_shared, _) => (is_shared || is_lowered) && is_read(),
        }
    }
}
