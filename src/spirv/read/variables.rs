//! Reading variables.

use super::types::{Oddities, BUFFER_BLOCK};
use super::{qualifiers, Declaration, Item, Purpose, Reader};
use crate::error::{bail, Result};
use crate::ir::path::is_step;
use crate::ir::slots::is_arrayed;
use crate::ir::{
    FunctionId, Handle, Length, Location, Mode, Op, Origin, Qualifiers, Shader, Stage, SystemValue, Type, TypeId,
    Value, VarFlags, VarId, Variable,
};
use crate::limits;
use crate::spirv::binary::Raw;
use crate::spirv::entry::EntryPoint;
use crate::spirv::generated::{built_in, class, decoration, op};
use crate::spirv::mapping::{meaning, BUILTINS, SYSTEM_VALUES};

fn is_resource(mode: Mode) -> bool {
    matches!(mode, Mode::Uniform | Mode::UniformBuffer | Mode::PushConstant | Mode::StorageBuffer)
}

/// Says that no set, binding or offset tells what any of a shader's resources is.
pub(in crate::spirv) fn make_resources_foreign(shader: &mut Shader) {
    for id in (0..shader.variable_bound()).map(VarId::from_index) {
        if shader.mode_of(id).is_some_and(is_resource) {
            shader[id].io.flags |= VarFlags::FOREIGN;
        }
    }
}

impl Reader<'_> {
    /// Reads the variables that the entry point lists, and the resources if they can only be its own.
    pub(super) fn read_interface(&mut self, entry: EntryPoint) -> Result<()> {
        let module = self.module;
        let mut listed = entry.interface().to_vec();
        listed.sort_unstable();
        let is_global = |raw: Raw| raw.opcode() != op::Nop && module.function_holding(raw.at).is_none();
        if let Some(&id) = listed.iter().find(|&&id| !is_global(module.definition(id))) {
            bail!(InvalidShader, "entry point {entry} lists %{id}, which is not defined outside functions");
        }
        for &id in &module.variables {
            let raw = module.definition(id);
            let is_resource = !matches!(raw.word(3), class::Input | class::Output | class::Private);
            if is_resource && module.entry_points.len() == 1 || listed.binary_search(&id).is_ok() {
                match (self.item(id), raw.tail(4)) {
                    (Item::Unread, []) => self.read_variable(raw, None)?,
                    _ => self.value(id)?,
                };
            }
        }
        Ok(())
    }

    /// Declares a variable and returns its address.
    pub(super) fn read_variable(&mut self, raw: Raw, function: Option<FunctionId>) -> Result<Value> {
        let id = raw.word(2);
        let pointer = self.ty(raw.word(1))?;
        let Some(ty) = self.shader.types.pointee(pointer) else {
            bail!(InvalidShader, "the type of variable %{id} is not a pointer");
        };
        if (raw.word(3) == class::Function) != function.is_some() {
            bail!(InvalidShader, "variable %{id} has the wrong storage class for where it is declared");
        }
        let is_untyped = raw.opcode() == op::UntypedVariableKHR;
        if is_untyped && matches!(raw.word(3), class::Input | class::Output) {
            bail!(Unsupported, "input or output %{id} has no type");
        }
        let data = if is_untyped && raw.words.len() > 4 { self.ty(raw.word(4))? } else { ty };
        let mut variable = Variable::new(String::new(), ty, self.mode_of(raw, data));
        (variable.function, variable.origin) = (function, Origin(id.into()));
        self.read_notes(id, &mut variable);
        match variable.mode {
            Mode::Input | Mode::Output => self.finish_varying(id, &mut variable),
            // Some OpenGL drivers mislink a default-block struct that two stages declare.
            Mode::Uniform if self.shader.types.struct_under_arrays(ty).is_some() => {
                variable.io.flags |= VarFlags::FOREIGN;
            }
            mode if is_resource(mode) && (is_untyped || self.is_more_than_its_binding(id, ty)) => {
                variable.io.flags |= VarFlags::FOREIGN;
            }
            Mode::Private if variable.io.flags.contains(VarFlags::FOREIGN) => variable.mode = Mode::Foreign,
            Mode::Private | Mode::Local => {
                variable.io = Qualifiers { precision: variable.io.precision, ..Qualifiers::default() };
            }
            _ => {}
        }
        if raw.words.len() > 4 && !is_untyped {
            variable.initializer = Some(self.value(raw.word(4))?);
        }
        let Variable { mode, io, initializer, .. } = variable;
        let name = if matches!(mode, Mode::Input | Mode::Output) { variable.name.clone() } else { String::new() };
        let handle = self.shader.add_variable(variable);
        let address = self.shader.create(Op::Var, pointer, &[], &[handle.index() as u64]);
        self.source.variables.push(Declaration { id, address, name, ty, mode, io, initializer });
        self.adopt(raw, id, address)
    }

    /// Whether a declaration of a resource in another stage would lack something.
    fn is_more_than_its_binding(&self, id: u32, ty: TypeId) -> bool {
        self.oddities_of(ty).intersects(Oddities::DECORATED | Oddities::DECORATED_MEMBER)
            || self.module.opaque_uses.binary_search(&id).is_ok()
    }

    /// Says that the linker must leave alone the varying that a pointer leads into, if there is one.
    #[cold]
    pub(super) fn make_varying_foreign(&mut self, pointer: Value) {
        let base = |&at: &Value| is_step(&self.shader, at).then(|| self.shader.args(at).first().copied()).flatten();
        let root = std::iter::successors(Some(pointer), base).take(limits::ADDRESS_STEPS).last().unwrap_or(pointer);
        let Some(id) = (self.shader[root].op == Op::Var).then(|| self.shader.named::<VarId>(root, 0)) else { return };
        if self.shader[id].mode.is_io() {
            self.shader[id].io.flags |= VarFlags::FOREIGN;
            self.source.variables[id.index()].io.flags |= VarFlags::FOREIGN;
        }
    }

    fn mode_of(&self, variable: Raw, ty: TypeId) -> Mode {
        let block = || self.shader.types.struct_under_arrays(ty);
        match variable.word(3) {
            class::Input | class::Output if self.is_task_payload(variable) => Mode::Foreign,
            class::Input => Mode::Input,
            class::Output => Mode::Output,
            class::UniformConstant => Mode::Uniform,
            class::Uniform if block().is_some_and(|block| block.origin.0 & BUFFER_BLOCK != 0) => Mode::StorageBuffer,
            class::Uniform => Mode::UniformBuffer,
            class::PushConstant => Mode::PushConstant,
            class::StorageBuffer => Mode::StorageBuffer,
            class::Private => Mode::Private,
            class::Function => Mode::Local,
            class::Workgroup => Mode::Shared,
            _ => Mode::Foreign,
        }
    }

    /// In `SPV_NV_mesh_shader`, all but the built-ins between a task and a mesh shader is one payload.
    fn is_task_payload(&self, variable: Raw) -> bool {
        matches!((self.shader.stage, variable.word(3)), (Stage::Task, class::Output) | (Stage::Mesh, class::Input))
            && self.module.decoration(variable.word(2), decoration::BuiltIn).is_none()
    }

    fn read_notes(&self, id: u32, variable: &mut Variable) {
        let can_capture = self.xfb_blocks.is_some() && variable.mode == Mode::Output;
        for note in self.module.notes(id) {
            match (note.opcode(), note.word(2)) {
                (op::Name, _) if variable.mode == Mode::Local && self.purpose == Purpose::Linking => {}
                (op::Name, _) => variable.name = note.string(2),
                (_, decoration::UserSemantic) => variable.semantic = note.string(3),
                (_, decoration::DescriptorSet) => variable.set = note.word(3),
                (_, decoration::Binding) => variable.binding = Some(note.word(3)),
                // The shader may write the same memory through another variable.
                (_, decoration::Aliased | decoration::Coherent) if variable.mode == Mode::UniformBuffer => {
                    variable.io.flags |= VarFlags::FOREIGN;
                }
                (_, kind) => qualifiers::decorate(&mut variable.io, kind, note.word(3), can_capture),
            }
        }
    }

    fn finish_varying(&mut self, id: u32, variable: &mut Variable) {
        if let (Mode::Input, Location::Builtin(_)) = (variable.mode, variable.io.location) {
            let number = self.module.decoration(id, decoration::BuiltIn).unwrap_or(u32::MAX);
            let is_varying = match number {
                built_in::PrimitiveId => self.shader.stage == Stage::Fragment,
                _ => number != built_in::SampleMask && meaning(&BUILTINS, number).is_some(),
            };
            if !is_varying {
                variable.mode = Mode::SystemValue;
                variable.io.location = Location::System(meaning(&SYSTEM_VALUES, number).unwrap_or(SystemValue::Other));
                return;
            }
        }
        let types = &self.shader.types;
        let members = types.members_under_arrays(variable.ty);
        // The verifier refuses a block with more.
        for member in members.iter().take(4 * limits::LOCATIONS) {
            variable.io.flags |= member.io.flags & VarFlags::PATCH;
        }
        qualifiers::settle_patch(&mut variable.io);
        if self.module.opaque_uses.binary_search(&id).is_ok() {
            variable.io.flags |= VarFlags::ALWAYS_ACTIVE;
        }
        let oddities = self.oddities_of(variable.ty);
        // No new variable could be declared for an unknown number of vertices.
        let is_open_ended = matches!(types[variable.ty], Type::Array { length, .. } if !matches!(length, Length::Fixed(_)))
            && members.len() <= 4 * limits::LOCATIONS
            && is_arrayed(types, self.shader.stage, variable);
        let cannot_be_rebuilt = is_open_ended || oddities.contains(Oddities::STORAGE_ONLY_MATRIX);
        if oddities.contains(Oddities::DECORATED) || cannot_be_rebuilt && self.purpose == Purpose::Linking {
            variable.io.flags |= VarFlags::FOREIGN;
        }
        let faces_application = matches!(
            (self.shader.stage, variable.mode),
            (Stage::Vertex, Mode::Input) | (Stage::Fragment, Mode::Output)
        );
        if oddities.contains(Oddities::UNSIZED) && !faces_application {
            self.obstruct(format_args!("input or output %{id} {:?} has a type of unknown size", variable.name));
        }
    }
}
