//! A meaning for foreign instructions that depends on all that their effects allow it to.

use super::arithmetic::MARGIN;
use super::datum::{hash, unit, Datum};
use super::hazards::{Fault, Resource};
use super::invocation::{Fallible, Group, Invocation};
use super::layout::scalar_at;
use super::subgroup::Active;
use super::{Event, BARRIER, READ_FIRST};
use stagelink::ir::{Effects, InstFlags, Scalar, Shader, TypeId, Value};

pub type Typed = (Scalar, Datum);

fn typed(shader: &Shader, ty: TypeId, data: &[Datum]) -> Vec<Typed> {
    data.iter().zip(0..).map(|(&datum, index)| (scalar_at(&shader.types, ty, index).0, datum)).collect()
}

/// A function of its float operands that is far from linear. It is smooth, so that errors stay
/// bounded, except for the jumps that the effects allow.
fn blend(key: u64, effects: Effects, operands: &[Typed], result: Scalar, is_close: &mut bool) -> Datum {
    let (mut key, mut angle, mut error) = (key, 0.0, 0.0);
    for (position, &(scalar, datum)) in operands.iter().enumerate() {
        if scalar.is_float() {
            let weight = 0.5 + unit(hash(position)) / 2.0;
            (angle, error) = (angle + weight * datum.float(scalar.bits), error + datum.error);
        } else {
            key = hash((key, datum.bits));
        }
    }
    let data: Vec<_> = operands.iter().map(|operand| operand.1).collect();
    if effects.contains(Effects::SEES_NON_FINITE) && result == Scalar::BOOL {
        return Datum::derived((!angle.is_finite()).into(), &data);
    }
    if result.is_float() {
        if !effects.contains(Effects::CONTINUOUS) {
            *is_close |= error > 0.0 && (angle - angle.round()).abs() <= MARGIN * error;
            angle += angle.floor();
        }
        return Datum::rounded((angle + 6.0 * unit(key)).sin(), error, result.bits, &data);
    }
    *is_close |= error > 0.0;
    Datum::derived(Datum::arbitrary(result, (key, (angle + 0.0).to_bits())).bits, &data)
}

/// An instruction that its operands can make undefined is so if any of their integers is zero.
fn is_undefined(effects: Effects, operands: &[Vec<Typed>]) -> bool {
    let flag = |at| if at == 0 { Effects::UNDEFINED_BY_FIRST } else { Effects::UNDEFINED_BY_OTHERS };
    let mut warned = operands.iter().enumerate().filter(|(at, _)| effects.contains(flag(*at))).flat_map(|at| at.1);
    warned.any(|(scalar, datum)| !scalar.is_float() && (datum.bits == 0 || !datum.is_defined))
}

impl Invocation {
    /// The operands of a cross-invocation instruction that the others see: all but addresses.
    pub fn shared_operands(&mut self, group: &mut Group, inst: Value) -> Fallible<Vec<Typed>> {
        let (shader, mut operands) = (group.shader, Vec::new());
        for &arg in shader.args(inst).iter().filter(|&&arg| shader.types.pointee(shader[arg].ty).is_none()) {
            operands.extend(typed(shader, shader[arg].ty, &self.value(group, arg)?));
        }
        Ok(operands)
    }

    /// Records something that the application can see.
    pub fn side_effect(&mut self, group: &mut Group, operands: impl IntoIterator<Item = Typed>) {
        let (stage, number) = (group.shader.stage, group.inputs.number);
        for (index, operand) in operands.into_iter().enumerate() {
            let event = Event::SideEffect { stage, number, invocation: self.id, order: self.effects, index };
            group.trace.events.insert(event, operand);
        }
        self.effects += 1;
    }

    pub fn foreign(
        &mut self,
        group: &mut Group,
        inst: Value,
        args: &[Vec<Datum>],
        active: Option<&Active>,
    ) -> Fallible<Vec<Datum>> {
        let (shader, effects, tag) = (group.shader, group.shader.effects(inst), group.shader.literals(inst)[0]);
        if effects.contains(Effects::ANNOTATION) || tag == BARRIER {
            return Ok(Vec::new());
        }
        if let (READ_FIRST, Some(active)) = (tag, active) {
            return Ok(active.operands[0].iter().map(|operand| operand.1).collect());
        }
        let may = |effect| effects.intersects(effect) || !effects.contains(Effects::KNOWN);
        let (mut operands, mut written) = (Vec::new(), Vec::new());
        for (&arg, data) in shader.args(inst).iter().zip(args) {
            let Some(pointee) = shader.types.pointee(shader[arg].ty) else {
                operands.push(typed(shader, shader[arg].ty, data));
                continue;
            };
            if may(Effects::READS_MEMORY | Effects::READS_UNIFORM) {
                let count = shader.types.scalar_count(pointee) as usize;
                operands.push(typed(shader, pointee, &self.load(group, data[0], count)));
            }
            written.extend(may(Effects::WRITES_MEMORY).then_some((data[0], pointee)));
        }
        group.trace.hazards.faults.extend(is_undefined(effects, &operands).then_some(Fault::ForeignOperand));
        if effects.contains(Effects::READS_UNIFORM) && !effects.contains(Effects::SPECULATABLE) {
            group.trace.hazards.touch(Resource::Foreign { tag }, 0);
        }
        for (scalar, datum) in operands.iter_mut().flatten().filter(|operand| operand.0.is_float()) {
            // Other instructions may just pass the bits on.
            if effects.contains(Effects::SEES_NON_FINITE) {
                *datum = datum.as_seen(scalar.bits, shader.info.flags);
            }
        }
        let all = operands.concat();
        let is_volatile = shader[inst].flags.contains(InstFlags::VOLATILE);
        if is_volatile
            || may(Effects::SIDE_EFFECT | Effects::DISCARD)
            || (may(Effects::WRITES_MEMORY) && written.is_empty())
        {
            self.side_effect(group, [(Scalar::U32, Datum::of(tag))].into_iter().chain(all.iter().copied()));
        }
        let moment = may(Effects::READS_MEMORY).then_some(self.effects);
        let context = (!effects.is_portable()).then_some((shader.stage, group.inputs.number, self.id, moment));
        let key = hash((group.inputs.draw.seed, tag, context, active.map(|active| active.mask)));
        operands.extend(active.iter().flat_map(|active| &active.operands).filter(|data| !data.is_empty()).cloned());
        let all = operands.concat();
        let results = |ty: TypeId, is_close: &mut bool| -> Vec<Datum> {
            let result = |index: u32| {
                let scalar = scalar_at(&shader.types, ty, index).0;
                if !effects.contains(Effects::COMPONENTWISE) {
                    return blend(hash((key, index)), effects, &all, scalar, is_close);
                }
                let own: Vec<_> = operands.iter().map(|operand| operand[index as usize % operand.len()]).collect();
                blend(key, effects, &own, scalar, is_close)
            };
            (0..shader.types.scalar_count(ty)).map(result).collect()
        };
        for (pointer, ty) in written {
            let data = results(ty, &mut group.trace.has_close_call);
            self.store(group, pointer, &data, u64::MAX)?;
        }
        Ok(results(shader[inst].ty, &mut group.trace.has_close_call))
    }
}
