//! Shaders that the steps work on in place of the caller's: a copy of each kept stage, and an empty
//! fragment shader for a pipeline that has none.

use super::options::LinkOptions;
use super::report::Report;
use crate::ir::{Builder, Op, Shader, Stage};
use crate::link::boundary::check_adjacent;
use crate::Result;

/// Calls `link` with the stand-ins among the shaders, and leaves no trace of them in its report.
pub(super) fn link_with(
    shaders: &mut [&mut Shader],
    options: &LinkOptions,
    link: impl FnOnce(&mut [&mut Shader]) -> Result<Report>,
) -> Result<Report> {
    if options.keep.is_empty() && !options.state.no_fragment {
        return link(shaders);
    }
    let last = shaders.iter().map(|shader| shader.stage).max();
    let lacks_fragment =
        options.state.no_fragment && last.is_some_and(|last| check_adjacent(last, Stage::Fragment).is_ok());
    let kept = shaders.iter().filter(|shader| options.keeps(shader.stage)).map(|shader| Shader::clone(shader));
    let mut stand_ins: Vec<_> = kept.chain(lacks_fragment.then(empty_fragment)).collect();
    let linked = shaders.iter_mut().map(|shader| &mut **shader).filter(|shader| !options.keeps(shader.stage));
    let mut report = link(&mut linked.chain(&mut stand_ins).collect::<Vec<_>>())?;
    if lacks_fragment {
        report.stages.pop();
        report.boundaries.last_mut().into_iter().for_each(|boundary| boundary.consumer = None);
    }
    for stage in report.stages.iter_mut().filter(|stage| options.keeps(stage.stage)) {
        (stage.instructions_added, stage.instructions_removed) = (0, 0);
    }
    Ok(report)
}

fn empty_fragment() -> Shader {
    let mut shader = Shader::new(Stage::Fragment);
    let main = shader.add_function("main", shader.types.void());
    let block = shader.add_block(main);
    Builder::at_end(&mut shader, block).effect(Op::Return, &[], &[]);
    shader
}
