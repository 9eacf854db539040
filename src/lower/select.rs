//! A computed choice of component, as selects among accesses to constant ones.

use super::access::{rewrite_accesses, Access};
use super::usage::Picks;
use crate::ir::{Builder, Op, Scalar, Shader, Value};
use crate::Result;

/// Rewrites each access to the picked variables whose last index is computed and picks a component
/// of a vector or compact array. A store reads the other components and writes them back.
pub(super) fn select_components(shader: &mut Shader, picks: &Picks) -> Result<bool> {
    rewrite_accesses(shader, picks, |builder, access| {
        let Some((&index, outer)) = access.indices.split_last() else { return Ok(None) };
        let shader = &*builder.shader;
        if shader.constant_bits(index).is_some() || access.levels_above_components(shader) > outer.len() {
            return Ok(None);
        }
        let whole = Access { indices: outer.to_vec(), ..access.clone() };
        let whole_type = whole.ty(shader);
        let (count, is_vector) = (shader.types.child_count(whole_type), shader.types.as_vector(whole_type).is_some());
        let read = match access.op {
            Op::Store => Access { op: Op::Load, operand: None, ..whole.clone() },
            _ => whole.clone(),
        };
        let vector = is_vector.then(|| read.build(builder));
        let mut chosen = None;
        for component in 0..count {
            let constant = builder.index(component);
            let old = match vector {
                Some(vector) => builder.extract(vector, component),
                None => read.with_index(constant).build(builder),
            };
            chosen = Some(match (access.stored(), chosen) {
                (Some(new), _) => {
                    let operand = Some(select(builder, index, component, new, old));
                    Access { operand, ..whole.with_index(constant) }.build(builder)
                }
                (None, Some(earlier)) => select(builder, index, component, old, earlier),
                (None, None) => old,
            });
        }
        Ok(chosen)
    })
}

/// `index == component ? chosen : other`
fn select(builder: &mut Builder, index: Value, component: u32, chosen: Value, other: Value) -> Value {
    let constant = builder.shader.create(Op::Const, builder.shader[index].ty, &[], &[component.into()]);
    let boolean = builder.shader.types.scalar(Scalar::BOOL);
    let matches = builder.push(Op::IEq, boolean, &[index, constant], &[]);
    builder.push(Op::Select, builder.shader[other].ty, &[matches, chosen, other], &[])
}
