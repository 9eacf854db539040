//! When two stages' declarations are provably of one resource.

use crate::ir::{Location, Mode, Shader, VarFlags, VarId, Variable};
use crate::link::pipeline::options::LinkOptions;

/// The declarations in `to` of the resource that `variable` is in `from`. None if the resource cannot
/// be named in another stage, or `to` has something that may or may not be it.
pub(super) fn same_resource(
    from: &Shader,
    variable: &Variable,
    to: &Shader,
    options: &LinkOptions,
) -> Option<Vec<VarId>> {
    let is_foreign = |variable: &Variable| variable.io.flags.contains(VarFlags::FOREIGN);
    let is_named = match variable.mode {
        Mode::PushConstant => true,
        Mode::UniformBuffer => variable.binding.is_some() && !options.per_stage_bindings,
        Mode::Uniform => variable.io.location != Location::Unassigned || !variable.name.is_empty(),
        _ => false,
    };
    (is_named && !is_foreign(variable)).then_some(())?;
    let mut same = Vec::new();
    for (id, own) in to.variables_of(variable.mode) {
        let (names, agree) = match variable.mode {
            Mode::PushConstant => (None, true),
            Mode::UniformBuffer => {
                let names =
                    (!options.target.blocks_by_binding).then(|| [block_name(from, variable), block_name(to, own)]);
                (names, (own.set, own.binding) == (variable.set, variable.binding))
            }
            _ if variable.io.location == Location::Unassigned => (None, own.name == variable.name),
            _ => (None, own.io.location == variable.io.location),
        };
        let names_differ = names.is_some_and(|[a, b]| a != b && !a.is_empty() && !b.is_empty());
        if agree && (is_foreign(own) || names_differ) {
            return None;
        }
        same.extend(agree.then_some(id));
    }
    Some(same)
}

/// GLSL tells blocks apart by name, since the application may give either another binding.
fn block_name<'a>(shader: &'a Shader, variable: &'a Variable) -> &'a str {
    let block =
        shader.types.as_struct(shader.types.without_arrays(variable.ty)).filter(|_| variable.block_name.is_empty());
    block.map_or(&variable.block_name, |block| &block.name)
}
