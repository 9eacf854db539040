//! Loads and stores, through pointers or lowered.

use super::datum::{hash, truncate, Datum};
use super::hazards::{Fault, Resource, Use};
use super::interface::Weights;
use super::invocation::{part, undefined, Fallible, Group, Invocation};
use super::layout::{end_of_vector, has_vertex_array, lowered_ports, scalar_at, Port};
use stagelink::ir::{FunctionId, Handle, InstFlags, Interpolation, Location, Mode, Op, Sampling, Scalar, Shader};
use stagelink::ir::{SystemValue, Type, TypeId, Types, Value, VarId};

/// A pointer's bits are the variable's index above the number of scalars ahead of the part.
fn pointer_to(variable: VarId, scalar: usize) -> Datum {
    Datum::of((variable.index() as u64) << 32 | scalar as u64)
}

fn target(pointer: Datum) -> Option<(VarId, usize)> {
    pointer.is_defined.then(|| (VarId::from_index((pointer.bits >> 32) as usize), pointer.bits as u32 as usize))
}

/// The vertex and port of a scalar of an input or output.
fn port_of(group: &Group, id: VarId, scalar: usize) -> (Option<usize>, Port) {
    let ports = &group.ports[id.index()];
    (has_vertex_array(group.shader, &group.shader[id]).then_some(scalar / ports.len()), ports[scalar % ports.len()])
}

/// What a load from nowhere gives.
fn out_of_range(group: &mut Group, count: usize) -> Vec<Datum> {
    group.trace.hazards.faults.insert(Fault::IndexOutOfRange);
    vec![Datum::UNDEFINED; count]
}

/// Notes the use of a buffer's scalar, and returns which of an array of descriptors holds it. That
/// counts as a use of its whole vector or column, which a pass may load in its place.
fn touch_buffer(group: &mut Group, id: VarId, index: usize) -> usize {
    let (types, variable) = (&group.shader.types, &group.shader[id]);
    let element = match types[variable.ty] {
        Type::Array { element, stride: 0, .. } => index / types.scalar_count(element) as usize,
        _ => 0,
    };
    if matches!(variable.mode, Mode::UniformBuffer | Mode::StorageBuffer) {
        let (_, byte) = scalar_at(types, variable.ty, end_of_vector(types, variable.ty, index as u32));
        group.trace.hazards.touch(Resource::Buffer { set: variable.set, binding: variable.binding, element }, byte);
    }
    element
}

fn picked(data: &[Datum], mask: u64) -> impl Iterator<Item = (usize, Datum)> + '_ {
    data.iter().copied().enumerate().filter(move |(index, _)| mask == u64::MAX || mask >> index & 1 == 1)
}

impl Invocation {
    /// Gives the globals, or a function's locals, their first values.
    pub fn initialize(&mut self, group: &mut Group, function: Option<FunctionId>) -> Fallible {
        for (id, variable) in group.shader.variables().filter(|(_, variable)| variable.function == function) {
            self.variables[id.index()] = None;
            if let Some(value) = variable.initializer.filter(|_| variable.mode != Mode::Uniform) {
                let data = self.value(group, value)?;
                self.store(group, pointer_to(id, 0), &data, u64::MAX)?;
            }
        }
        Ok(())
    }

    pub fn load(&mut self, group: &mut Group, pointer: Datum, count: usize) -> Vec<Datum> {
        let Some((id, first)) = target(pointer) else { return out_of_range(group, count) };
        (first..first + count).map(|scalar| self.load_scalar(group, id, scalar)).collect()
    }

    fn load_scalar(&mut self, group: &mut Group, id: VarId, index: usize) -> Datum {
        let (shader, variable, seed) = (group.shader, &group.shader[id], group.inputs.draw.seed);
        let (scalar, byte) = scalar_at(&shader.types, variable.ty, index as u32);
        let element = touch_buffer(group, id, index);
        match (variable.mode, variable.io.location) {
            (Mode::Input | Mode::Output, _) => {
                let (vertex, port) = port_of(group, id, index);
                self.read_port(group, variable.mode, vertex, &port, None)
            }
            (Mode::SystemValue, Location::System(value)) => self.system_value(group, value, scalar, index),
            (Mode::Uniform, _) => Datum::arbitrary(scalar, (seed, &variable.name, index)),
            (Mode::UniformBuffer | Mode::PushConstant, _) => {
                Datum::arbitrary(scalar, (seed, variable.mode, variable.set, variable.binding, element, byte))
            }
            // Other invocations write these, so they never read the same twice.
            (Mode::StorageBuffer | Mode::Foreign, _) => {
                Datum::arbitrary(scalar, (seed, shader.stage, group.inputs.number, self.id, self.effects, byte))
            }
            _ => self.variables[id.index()].as_ref().map_or(Datum::UNDEFINED, |data| data[index]),
        }
    }

    pub fn store(&mut self, group: &mut Group, pointer: Datum, data: &[Datum], mask: u64) -> Fallible {
        let (id, first) = target(pointer).ok_or("a store has an undefined address")?;
        let (shader, variable) = (group.shader, &group.shader[id]);
        for (index, datum) in picked(data, mask).map(|(index, datum)| (first + index, datum)) {
            match variable.mode {
                Mode::Output => {
                    let (vertex, port) = port_of(group, id, index);
                    self.write_port(group, vertex, &port, datum);
                }
                Mode::StorageBuffer | Mode::Foreign => {
                    let (scalar, byte) = scalar_at(&shader.types, variable.ty, index as u32);
                    touch_buffer(group, id, index);
                    self.side_effect(group, [(Scalar::U32, Datum::of(byte.into())), (scalar, datum)]);
                }
                Mode::Private | Mode::Local | Mode::Shared => {
                    self.variables[id.index()].get_or_insert_with(|| undefined(shader, variable.ty))[index] = datum;
                }
                _ => return Err("a store goes to memory that is read-only"),
            }
        }
        Ok(())
    }

    fn read_port(
        &self,
        group: &mut Group,
        mode: Mode,
        vertex: Option<usize>,
        port: &Port,
        weights: Option<Weights>,
    ) -> Datum {
        if mode == Mode::Input {
            return group.inputs.read(vertex, port, weights);
        }
        self.use_output(group, vertex, port, None);
        group.outputs.read(vertex, port)
    }

    fn write_port(&self, group: &mut Group, vertex: Option<usize>, port: &Port, datum: Datum) {
        self.use_output(group, vertex, port, Some(datum.bits));
        group.outputs.write(vertex, port, datum);
    }

    fn use_output(&self, group: &mut Group, vertex: Option<usize>, port: &Port, written: Option<u64>) {
        let new = Use { invocation: self.id, written };
        if group.shader.stage.shares_outputs() && group.output_uses.races(vertex, port.place, new) {
            group.trace.hazards.faults.insert(Fault::DataRace);
        }
    }

    /// A volatile load of a buffer is something that the application can see.
    fn note_if_volatile(&mut self, group: &mut Group, inst: Value, pointer: Datum) {
        let shader = group.shader;
        let Some((id, first)) = target(pointer).filter(|_| shader[inst].flags.contains(InstFlags::VOLATILE)) else {
            return;
        };
        if matches!(shader[id].mode, Mode::StorageBuffer | Mode::Foreign) {
            self.side_effect(group, [(Scalar::U32, Datum::of(hash((shader[id].binding, first))))]);
        }
    }

    fn system_value(&self, group: &Group, value: SystemValue, scalar: Scalar, index: usize) -> Datum {
        let number = group.inputs.number;
        match value {
            SystemValue::InvocationId => Datum::of(self.id as u64),
            SystemValue::ThreadId => Datum::of(if index == 0 { self.id as u64 } else { 0 }),
            SystemValue::TessCoord => Datum::of_float([0.125, 0.3125, 0.5625][(number + index) % 3], 32),
            _ => Datum::arbitrary(scalar, (group.inputs.draw.seed, group.shader.stage, number, value, index)),
        }
    }

    /// Runs an instruction that makes or uses an address, or is a lowered form of one.
    pub fn access(&mut self, group: &mut Group, inst: Value, args: &[Vec<Datum>]) -> Fallible<Vec<Datum>> {
        let (shader, types) = (group.shader, &group.shader.types);
        let (op, ty, literals) = (shader[inst].op, shader[inst].ty, shader.literals(inst));
        let count = types.scalar_count(ty) as usize;
        let pointee = || types.pointee(shader[shader.args(inst)[0]].ty).unwrap();
        match op {
            Op::Var => return Ok(vec![pointer_to(shader.named(inst, 0), 0)]),
            Op::Access => return Ok(vec![address(shader, pointee(), args).unwrap_or(Datum::UNDEFINED)]),
            Op::Load => {
                self.note_if_volatile(group, inst, args[0][0]);
                return Ok(self.load(group, args[0][0], count));
            }
            Op::Store => self.store(group, args[0][0], &args[1], literals.first().copied().unwrap_or(u64::MAX))?,
            Op::CopyMemory => {
                let data = self.load(group, args[1][0], types.scalar_count(pointee()) as usize);
                self.store(group, args[0][0], &data, u64::MAX)?;
            }
            Op::EmitVertex => group.emitted.push((literals[0] as u8, std::mem::take(&mut group.outputs.shared))),
            Op::EndPrimitive => self.side_effect(group, [(Scalar::U32, Datum::of(group.emitted.len() as u64))]),
            Op::Barycentric => {
                let (interpolation, sampling) =
                    (Interpolation::from_number(literals[0]), Sampling::from_number(literals[1]));
                return Ok(group.inputs.weights(interpolation.unwrap(), sampling.unwrap(), &args.concat()).to_vec());
            }
            Op::LoadSystem => {
                let (value, scalar) = (SystemValue::from_number(literals[0]).unwrap(), types.scalar_of(ty).unwrap());
                return Ok((0..count).map(|index| self.system_value(group, value, scalar, index)).collect());
            }
            _ if op.is_interpolate_at() => return Ok(interpolate_at(group, op, args, count)),
            _ if op.is_lowered_io() => return self.lowered(group, inst, args),
            _ => return self.by_offset(group, inst, args),
        }
        Ok(Vec::new())
    }

    /// Registers, and variables that are reached by their driver location.
    fn by_offset(&mut self, group: &mut Group, inst: Value, args: &[Vec<Datum>]) -> Fallible<Vec<Datum>> {
        let (shader, types) = (group.shader, &group.shader.types);
        let (op, ty, literals) = (shader[inst].op, shader[inst].ty, shader.literals(inst));
        let at = usize::from(op.has_effect());
        let computed = args.get(at).map_or(Some(0), |offset| match types.scalar_of(shader[shader.args(inst)[at]].ty) {
            Some(Scalar::F32) => offset[0].index().map(|_| offset[0].float(32) as usize),
            _ => offset[0].index(),
        });
        let constant = literals[usize::from(!matches!(op, Op::StoreScalars | Op::LoadUniform))] as usize;
        let offset = computed.map(|computed| computed + constant);
        let count = types.scalar_count(ty) as usize;
        let pointer = match op {
            Op::LoadRegister => {
                let register = &self.registers[literals[0] as usize];
                let data = offset.and_then(|offset| register.get(offset..offset + count));
                let cut =
                    |datum: &Datum| Datum { bits: truncate(datum.bits, types.scalar_of(ty).unwrap().bits), ..*datum };
                return Ok(data.map_or_else(|| out_of_range(group, count), |data| data.iter().map(cut).collect()));
            }
            Op::StoreRegister => {
                for (index, datum) in picked(&args[0], literals[2]) {
                    let place = offset.and_then(|offset| self.registers[literals[0] as usize].get_mut(offset + index));
                    *place.ok_or("a store is outside its register")? = datum;
                }
                return Ok(Vec::new());
            }
            Op::LoadUniform => by_driver_location(shader, Mode::Uniform, offset, |ty| slot_starts(types, ty)),
            _ => {
                let mode = if op == Op::LoadScalars { Mode::from_number(literals[0]).unwrap() } else { Mode::Output };
                by_driver_location(shader, mode, offset, |ty| (0..types.scalar_count(ty) as usize).collect())
            }
        };
        if op == Op::StoreScalars {
            self.store(group, pointer, &args[0], literals[1])?;
        }
        Ok(self.load(group, pointer, count))
    }

    fn lowered(&self, group: &mut Group, inst: Value, args: &[Vec<Datum>]) -> Fallible<Vec<Datum>> {
        let (shader, op) = (group.shader, group.shader[inst].op);
        let indices = &args[usize::from(op == Op::StoreOutput)..];
        let offset = indices[0][0].index().filter(|&offset| offset < shader.io(inst).slots as usize);
        let (vertex, weights) = match indices.get(1) {
            Some(weights) if op == Op::LoadInterpolated => (Some(None), Some([weights[0], weights[1]])),
            Some(vertex) => (vertex[0].index().filter(|&vertex| vertex < 1024).map(Some), None),
            None => (Some(None), None),
        };
        let (Some(offset), Some(vertex)) = (offset, vertex) else {
            return if op == Op::StoreOutput {
                Err("a store is outside its output")
            } else {
                Ok(out_of_range(group, shader.types.scalar_count(shader[inst].ty) as usize))
            };
        };
        let ports = lowered_ports(shader, inst, offset as u32);
        if op == Op::StoreOutput {
            picked(&args[0], shader.literals(inst)[1])
                .for_each(|(index, datum)| self.write_port(group, vertex, &ports[index], datum));
            return Ok(Vec::new());
        }
        let mode = if op == Op::LoadOutput { Mode::Output } else { Mode::Input };
        Ok(ports.iter().map(|port| self.read_port(group, mode, vertex, port, weights)).collect())
    }
}

fn address(shader: &Shader, mut ty: TypeId, args: &[Vec<Datum>]) -> Option<Datum> {
    let (id, mut scalar) = target(args[0][0])?;
    for index in &args[1..] {
        let (child, ahead) = part(shader, ty, index[0].index()?.try_into().ok()?)?;
        (ty, scalar) = (child, scalar + ahead);
    }
    Some(pointer_to(id, scalar))
}

/// `starts` gives the first scalar of each driver location that a type takes.
fn by_driver_location(shader: &Shader, mode: Mode, at: Option<usize>, starts: impl Fn(TypeId) -> Vec<usize>) -> Datum {
    let mut holders = shader.variables_of(mode).filter(|(_, variable)| variable.binding.is_none());
    let pointer = holders.find_map(|(id, variable)| {
        let inside = at?.checked_sub(variable.driver_location? as usize)?;
        Some(pointer_to(id, *starts(variable.ty).get(inside)?))
    });
    pointer.unwrap_or(Datum::UNDEFINED)
}

fn slot_starts(types: &Types, ty: TypeId) -> Vec<usize> {
    if let Type::Scalar(_) | Type::Vector { .. } = types[ty] {
        return vec![0];
    }
    let (mut starts, mut ahead) = (Vec::new(), 0);
    for child in (0..types.child_count(ty)).filter_map(|index| types.child(ty, index)) {
        starts.extend(slot_starts(types, child).into_iter().map(|start| ahead + start));
        ahead += types.scalar_count(child) as usize;
    }
    starts
}

fn interpolate_at(group: &mut Group, op: Op, args: &[Vec<Datum>], count: usize) -> Vec<Datum> {
    let Some((id, first)) = target(args[0][0]) else { return out_of_range(group, count) };
    let operand = args[1..].concat();
    let at = |scalar| {
        let (_, port) = port_of(group, id, scalar);
        let sampling = match op {
            Op::InterpolateAtVertex => return group.inputs.read(operand[0].index().or(Some(usize::MAX)), &port, None),
            Op::InterpolateAtSample => Sampling::AtSample,
            Op::InterpolateAtOffset => Sampling::AtOffset,
            _ => Sampling::Centroid,
        };
        group.inputs.read(None, &port, Some(group.inputs.weights(port.io.interpolation, sampling, &operand)))
    };
    (first..first + count).map(at).collect()
}
