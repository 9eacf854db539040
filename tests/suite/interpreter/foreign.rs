//! A meaning for foreign instructions that depends on all that their effects allow it to.

use super::datum::{hash, unit, Datum};
use super::invocation::{Fallible, Group, Invocation};
use super::layout::scalar_at;
use super::Event;
use stagelink::ir::{Effects, Scalar, Shader, TypeId, Value};

type Typed = (Scalar, Datum);

fn typed(shader: &Shader, ty: TypeId, data: &[Datum]) -> Vec<Typed> {
    data.iter().zip(0..).map(|(&datum, index)| (scalar_at(&shader.types, ty, index).0, datum)).collect()
}

/// A function that is smooth in its float operands, so that errors stay bounded, and far from linear.
fn blend(key: u64, operands: &[Typed], result: Scalar, is_close: &mut bool) -> Datum {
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
    if result.is_float() {
        return Datum::rounded((angle + 6.0 * unit(key)).sin(), error, result.bits, &data);
    }
    *is_close |= error > 0.0;
    Datum::derived(Datum::arbitrary(result, (key, (angle + 0.0).to_bits())).bits, &data)
}

impl Invocation {
    /// Records something that the application can see.
    pub fn side_effect(&mut self, group: &mut Group, operands: impl IntoIterator<Item = Typed>) {
        let (stage, number) = (group.shader.stage, group.inputs.number);
        for (index, operand) in operands.into_iter().enumerate() {
            let event = Event::SideEffect { stage, number, invocation: self.id, order: self.effects, index };
            group.trace.events.insert(event, operand);
        }
        self.effects += 1;
    }

    pub fn foreign(&mut self, group: &mut Group, inst: Value, args: &[Vec<Datum>]) -> Fallible<Vec<Datum>> {
        let (shader, effects, tag) = (group.shader, group.shader.effects(inst), group.shader.literals(inst)[0]);
        if effects.contains(Effects::ANNOTATION) {
            return Ok(Vec::new());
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
        let all = operands.concat();
        if may(Effects::SIDE_EFFECT | Effects::DISCARD) || (may(Effects::WRITES_MEMORY) && written.is_empty()) {
            self.side_effect(group, [(Scalar::U32, Datum::of(tag))].into_iter().chain(all.iter().copied()));
        }
        let moment = may(Effects::READS_MEMORY).then_some(self.effects);
        let context = (!effects.is_portable()).then_some((shader.stage, group.inputs.number, self.id, moment));
        let key = hash((group.inputs.draw.seed, tag, context));
        let results = |ty: TypeId, is_close: &mut bool| -> Vec<Datum> {
            let result = |index: u32| {
                let scalar = scalar_at(&shader.types, ty, index).0;
                if !effects.contains(Effects::COMPONENTWISE) {
                    return blend(hash((key, index)), &all, scalar, is_close);
                }
                let own: Vec<_> = operands.iter().map(|operand| operand[index as usize % operand.len()]).collect();
                blend(key, &own, scalar, is_close)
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
