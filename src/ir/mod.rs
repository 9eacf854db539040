//! The intermediate representation: SSA in basic blocks, held in arenas behind typed handles.
//!
//! What a host has and the IR lacks travels as [`Op::Foreign`] and [`Type::Foreign`]. Items keep
//! the host's [`Origin`] tag, so that the host can apply a result to its own IR.
//!
//! Accessors index with handles and panic on one from another shader. Every reader returns a shader
//! that the verifier accepts, and a pass gives an error for any other.
//!
//! `fog = 1.0` is a [`Variable`], a floating [`Op::Var`] and [`Op::Const`], and an [`Op::Store`] in a [`Block`].

mod builder;
pub(crate) mod calls;
mod code;
mod effects;
pub(crate) mod fold;
mod info;
mod inst;
mod location;
mod lowered;
pub(crate) mod masks;
pub(crate) mod number;
mod op;
pub(crate) mod path;
mod shader;
pub(crate) mod slots;
mod text;
mod type_table;
mod types;
mod variable;
pub(crate) mod verify;

pub use crate::arena::{Arena, Handle};
pub(crate) use crate::arena::{Run, Table};
pub use builder::Builder;
pub use effects::Effects;
pub use info::{DepthLayout, Info, IoMasks, Primitive, ShaderFlags, SlotMask, Spacing, Stage};
pub use inst::{Inst, InstFlags, Value};
pub(crate) use inst::{Span, View};
pub use location::{Builtin, Location, SystemValue};
pub use lowered::{Io, IoId, Register, RegisterId, Sampling};
pub use op::Op;
pub(crate) use op::OpKind;
pub use shader::{Block, BlockId, Function, FunctionId, Origin, Shader};
pub(crate) use text::unsigned;
pub use type_table::Types;
pub use types::{Length, Member, ResourceKind, Scalar, ScalarKind, Struct, Type, TypeId};
pub use variable::{Interpolation, Mode, Precision, Qualifiers, VarFlags, VarId, Variable, Xfb};
