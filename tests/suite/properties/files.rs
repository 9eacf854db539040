//! The pass tests of the linker, judged by what they compute rather than by their expected text,
//! both as they are written and with their I/O lowered.

use super::case::Case;
use super::interfaces::slot_count;
use crate::common::files;
use crate::interpreter::Draw;
use stagelink::ir::{Shader, Stage};
use stagelink::link::{Packing, Specialization, Target};

const PASSES: [&str; 4] = ["link_pipeline", "remove_unused_varyings", "link_opt_varyings", "compact_varyings"];
const LOWER: &str = "lower_io:modes=in+out";

/// The interpreter has no attachments or vertex formats, and matches by location. The draw tool judges these.
const UNMODELLED: [&str; 3] = ["color_mask", "vertex_format", "match=name"];

/// Lowered I/O takes one more slot in these: an output that the shader reads back has no variable to
/// make private, and nothing is packed beside a lowered access whose pinned variable is still declared.
const WIDER_WHEN_LOWERED: [&str; 2] =
    ["remove_unused_varyings/both_directions.slk", "compact_varyings/pinned_leave_gaps.slk"];

/// `stage/id=bits`
fn specialization(text: &str) -> Option<Specialization> {
    let (stage, rest) = text.split_once('/')?;
    let (id, bits) = rest.split_once('=')?;
    let bits = bits.strip_prefix("0x").map_or_else(|| bits.parse(), |digits| u64::from_str_radix(digits, 16));
    Some(Specialization { stage: Stage::from_name(stage)?, id: id.parse().ok()?, bits: bits.ok()? })
}

/// A draw on the target, and with the constants, that the request describes.
fn draw(request: &str) -> Draw {
    let items =
        |key| request.split(':').filter_map(move |option| option.strip_prefix(key)).flat_map(|list| list.split('+'));
    let preset = if request.contains("target=vulkan") { Target::vulkan() } else { Target::default() };
    let named = Packing::NAMED.iter().filter(|(_, name)| items("packing=").any(|item| item == *name));
    Draw {
        packing: named.fold(preset.packing, |all, (flag, _)| all | *flag),
        specializations: items("spec=").filter_map(specialization).collect(),
        uses_defaults: request.contains("freeze_spec"),
        ..Draw::default()
    }
}

fn slots_left(case: &Case) -> Option<usize> {
    let mut shaders = case.shaders.clone();
    case.steps.iter().try_for_each(|step| stagelink::passes::run(step, &mut shaders).map(drop)).ok()?;
    Some(slot_count(&shaders))
}

#[test]
fn linking_keeps_what_each_file_computes_and_does_as_well_on_lowered_io() {
    let (mut faults, mut judged, mut conclusive) = (Vec::new(), 0, 0);
    for path in PASSES.iter().flat_map(|pass| files(&format!("tests/passes/{pass}"), "slk")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let request = text.lines().find_map(|line| line.strip_prefix("// run: ")).unwrap();
        if UNMODELLED.iter().any(|option| request.contains(option)) {
            continue;
        }
        let written =
            Case { shaders: Shader::parse_all(&text).unwrap(), steps: vec![request.into()], draw: draw(request) };
        // The other files are about errors, or lower for themselves.
        let Some(slots) = slots_left(&written) else { continue };
        let slots = slots + usize::from(WIDER_WHEN_LOWERED.iter().any(|name| path.ends_with(name)));
        let lowered = Case { steps: vec![LOWER.into(), request.into()], ..written.clone() };
        // Lowering makes an input that states no interpolation smooth.
        let can_lower = !written.draw.packing.contains(Packing::UNQUALIFIED_IS_DISTINCT);
        for case in [Some(&written), can_lower.then_some(&lowered)].into_iter().flatten() {
            let name = format!("{} after {:?}", path.display(), case.steps);
            judged += 1;
            match (case.judge(), slots_left(case)) {
                (Err(fault), _) => faults.push(format!("{name}: {fault}")),
                (_, left) if left > Some(slots) => faults.push(format!("{name}: {left:?} slots, not {slots}")),
                (Ok(effect), _) => conclusive += usize::from(effect.is_conclusive),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(10 * conclusive >= 9 * judged && judged > 100, "a verdict in only {conclusive} of {judged} cases");
}
