//! Checking the sizes that specialization has set.

use super::reach::Reach;
use crate::error::{bail, Result};
use crate::hash::FastMap;
use crate::ir::number::sign_extend;
use crate::spirv::binary::{Raw, HEADER_WORDS};
use crate::spirv::evaluate::{scalar_type, width, Evaluator};
use crate::spirv::generated::{built_in, decoration, mode, op};
use crate::spirv::module::{Module, Section};

/// A specialization constant that has become a plain one.
pub(in crate::spirv) struct Given {
    pub id: u32,
    pub spec_id: u32,
    pub is_frozen: bool,
}

/// A number that must be above zero.
struct Size {
    what: &'static str,
    id: u32,
    component: u32,
}

fn sizes(module: &Module) -> Vec<Size> {
    let mut sizes = Vec::new();
    for raw in module.instructions(HEADER_WORDS..module.section(Section::Globals).end) {
        let (what, words) = match (raw.opcode(), raw.word(2)) {
            (op::TypeArray, _) => ("the length of an array", 3..4),
            (op::TypeVectorIdEXT, _) => ("the length of a vector", 3..4),
            (op::TypeCooperativeMatrixKHR | op::TypeCooperativeMatrixNV, _) => ("a side of a matrix", 4..6),
            (op::ExecutionModeId, mode::LocalSizeId) => ("a side of the workgroup", 3..6),
            (op::Decorate, decoration::BuiltIn) if raw.word(3) == built_in::WorkgroupSize => {
                let side = |component| Size { what: "a side of the workgroup", id: raw.word(1), component };
                sizes.extend((0..3).map(side));
                continue;
            }
            _ => continue,
        };
        sizes.extend(words.map(|word| Size { what, id: raw.word(word), component: 0 }));
    }
    sizes
}

/// Fails, naming the constants to blame, if a size is not above zero or an array has outgrown its place.
pub(super) fn check(module: &Module, given: &[Given]) -> Result<()> {
    let mut evaluator = Evaluator::default();
    let broken = sizes(module).into_iter().find_map(|Size { what, id, component }| {
        let size = evaluator.component(module, id, component).filter(|size| !size.is_default)?;
        let shown = match size.bits.map(|bits| number(module, id, bits)) {
            Some(1..) => return None,
            Some(size) => size.to_string(),
            None => "undefined".to_owned(),
        };
        Some((id, format!("{what} is {shown}")))
    });
    let Some((id, fault)) = broken.or_else(|| find_overlap(module, &mut evaluator)) else { return Ok(()) };
    match describe(module, given, [id]) {
        Some(constants) => bail!(InvalidArgument, "with {constants}, {fault}"),
        None => Ok(()),
    }
}

/// The given constants that set any size, with their values.
pub(in crate::spirv) fn describe_sizes(module: &Module, given: &[Given]) -> Option<String> {
    describe(module, given, sizes(module).into_iter().map(|size| size.id))
}

/// The given constants that these ids depend on, with their values.
fn describe(module: &Module, given: &[Given], ids: impl IntoIterator<Item = u32>) -> Option<String> {
    let mut reach = Reach::of_entry_points(module, []);
    reach.extend(ids);
    let describe = |&Given { id, spec_id, is_frozen }: &Given| {
        let value = number(module, id, Evaluator::default().value(module, id)?.bits?);
        let name = Some(module.name(id)).filter(|name| !name.is_empty()).map(|name| format!(" (`{name}`)"));
        let how = if is_frozen { "frozen at" } else { "set to" };
        Some(format!("specialization constant {spec_id}{} {how} {value}", name.unwrap_or_default()))
    };
    let described: Vec<_> = given.iter().filter(|one| reach.contains(one.id)).filter_map(describe).collect();
    (!described.is_empty()).then(|| described.join(" and "))
}

fn number(module: &Module, id: u32, bits: u64) -> i128 {
    match scalar_type(module, id).word(3) {
        0 => bits.into(),
        _ => sign_extend(bits, width(module, id)).into(),
    }
}

/// A type that runs into what follows it in a buffer. Offsets and strides suit the default lengths only.
fn find_overlap(module: &Module, evaluator: &mut Evaluator) -> Option<(u32, String)> {
    // By type, the offset of its last element or member, which it must at least reach.
    let mut last_offsets = FastMap::<u32, u64>::default();
    for raw in module.instructions(module.section(Section::Globals)) {
        let last_offset = |ty: u32| last_offsets.get(&ty).copied().unwrap_or(0);
        let last = match raw.opcode() {
            op::TypeArray | op::TypeRuntimeArray => {
                let Some(stride) = module.decoration(raw.word(1), decoration::ArrayStride) else { continue };
                if last_offset(raw.word(2)) >= stride.into() {
                    return Some((raw.word(2), format!("an element is longer than its stride of {stride} bytes")));
                }
                let length = evaluator.value(module, raw.word(3)).filter(|length| !length.is_default);
                let before_last = length.and_then(|length| length.bits).map_or(0, |count| count.saturating_sub(1));
                before_last.saturating_mul(stride.into()).saturating_add(last_offset(raw.word(2)))
            }
            op::TypeStruct => {
                let members = laid_out_members(module, raw);
                let end = |&(offset, ty): &(u32, u32)| last_offset(ty).saturating_add(offset.into());
                if let Some(pair) = members.windows(2).find(|pair| end(&pair[0]) >= pair[1].0.into()) {
                    let (name, offset) = (module.name(raw.word(1)), pair[1].0);
                    return Some((pair[0].1, format!("an array in {name:?} runs into the member at byte {offset}")));
                }
                members.last().map_or(0, end)
            }
            _ => continue,
        };
        last_offsets.insert(raw.word(1), last);
    }
    None
}

/// The offset and type of each member that has an offset, in that order.
fn laid_out_members(module: &Module, fields: Raw) -> Vec<(u32, u32)> {
    let is_offset = |note: &Raw| note.opcode() == op::MemberDecorate && note.word(3) == decoration::Offset;
    let member = |note: Raw| Some((note.word(4), *fields.tail(2).get(note.word(2) as usize)?));
    let mut members: Vec<_> = module.notes(fields.word(1)).filter(is_offset).filter_map(member).collect();
    members.sort_unstable();
    members.dedup();
    members
}
