//! The two stages of a boundary, seen together.

use super::lanes::Lane;
use super::reads::PortAddress;
use super::stage::Linking;
use crate::analysis::accesses::Accesses;
use crate::analysis::interface::{Interface, Port};
use crate::ir::{Mode, Shader, ShaderFlags, Stage};

/// Both stages of a boundary.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a, 'p, 'c> {
    pub(super) producer: &'a Linking<'p>,
    pub(super) consumer: &'a Linking<'c>,
}

impl Pair<'_, '_, '_> {
    /// The shader that has the boundary as its inputs or outputs.
    pub(super) fn shader(&self, mode: Mode) -> &Shader {
        if mode == Mode::Input {
            self.consumer.shader()
        } else {
            self.producer.shader()
        }
    }

    pub(super) fn interface(&self, mode: Mode) -> &Interface {
        if mode == Mode::Input {
            &self.consumer.inputs
        } else {
            &self.producer.outputs
        }
    }

    pub(super) fn accesses(&self, mode: Mode) -> &Accesses {
        if mode == Mode::Input {
            self.consumer.accesses(mode)
        } else {
            self.producer.accesses(mode)
        }
    }

    pub(super) fn port(&self, lane: &Lane, mode: Mode) -> Option<&Port> {
        self.interface(mode).ports.get(lane.port(mode) as usize)
    }

    /// How new code reaches one end of a lane.
    pub(super) fn address(&self, lane: &Lane, mode: Mode) -> Option<PortAddress> {
        PortAddress::new(self.shader(mode), self.interface(mode), self.accesses(mode), lane.port(mode))
    }

    /// The port whose qualifiers count: the input's, if there is one.
    pub(super) fn leading_port(&self, lane: &Lane) -> &Port {
        self.port(lane, Mode::Input).unwrap_or_else(|| &self.producer.outputs[lane.output])
    }

    pub(super) fn is_rasterized(&self) -> bool {
        self.consumer.shader().stage == Stage::Fragment
    }

    /// Whether either shader has one of `flags`.
    pub(super) fn either_has(&self, flags: ShaderFlags) -> bool {
        SIDES.iter().any(|&mode| self.shader(mode).info.flags.intersects(flags))
    }

    /// Whether a lane's value may only be loaded and stored whole.
    pub(super) fn is_storage_only(&self, lane: &Lane) -> bool {
        lane.scalar.bits < 32 && self.either_has(ShaderFlags::STORAGE_ONLY_16_BIT)
    }
}

/// The producer's side of a boundary, and the consumer's.
pub(super) const SIDES: [Mode; 2] = [Mode::Output, Mode::Input];
