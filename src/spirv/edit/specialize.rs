//! Turning specialization constants into plain ones.

use super::reach::Reach;
use super::sizes::{self, Given};
use crate::error::{bail, Result};
use crate::hash::FastMap;
use crate::ir::number::{sign_extend, truncate, Float};
use crate::ir::Stage;
use crate::link::settings::{number, one_of};
use crate::link::LinkOptions;
use crate::spirv::binary::{push, Raw, HEADER_WORDS};
use crate::spirv::entry::Chosen;
use crate::spirv::generated::{decoration, op};
use crate::spirv::module::{Module, Section};
use crate::spirv::operations::{Constant, Form};

/// The constants of a module that were given values.
pub(in crate::spirv) struct Specialized {
    constants: Vec<Given>,
    /// The module as it was.
    pub before: Module,
}

impl Specialized {
    /// Those that set a size, with their values, for a message.
    pub(in crate::spirv) fn describe_sizes(&self, module: &Module) -> Option<String> {
        sizes::describe_sizes(module, &self.constants)
    }
}

/// The scalar specialization constants, each with its `SpecId`.
fn constants(module: &Module) -> impl Iterator<Item = (Raw<'_>, u32)> {
    let globals = module.instructions(module.section(Section::Globals));
    let is_scalar = |constant: Constant| constant.form == Form::Scalar && constant.is_specialized;
    let scalars = globals.filter(move |raw| Constant::of(raw.opcode()).is_some_and(is_scalar));
    scalars.filter_map(|raw| Some((raw, module.decoration(raw.word(2), decoration::SpecId)?)))
}

pub(in crate::spirv) fn has_constant(module: &Module, spec_id: u32) -> bool {
    constants(module).any(|constant| constant.1 == spec_id)
}

/// Whether [`specialize`] has anything to do for the module's only entry point.
pub(in crate::spirv) fn would_specialize(module: &Module, stage: Stage, options: &LinkOptions) -> bool {
    let is_given = |id| options.specializations.iter().any(|one| (one.stage, one.id) == (stage, id));
    let is_asked = options.freeze_specializations || !options.specializations.is_empty();
    is_asked && constants(module).any(|(_, id)| options.freeze_specializations || is_given(id))
}

/// Gives the constants that the chosen entry points use the values that `options` has for their stages.
pub(in crate::spirv) fn specialize(
    module: &mut Module,
    chosen: &[Chosen],
    options: &LinkOptions,
) -> Result<Option<Specialized>> {
    if !options.freeze_specializations && options.specializations.is_empty() || constants(module).next().is_none() {
        return Ok(None);
    }
    let given: FastMap<_, _> = options.specializations.iter().map(|one| ((one.stage, one.id), one.bits)).collect();
    let users: Vec<_> = chosen.iter().map(|one| (one.stage, Reach::of_entry_points(module, [one.entry]))).collect();
    let unchosen = (0..module.entry_points.len()).filter(|&entry| chosen.iter().all(|one| one.entry != entry));
    let unchosen = Reach::of_entry_points(module, unchosen);
    let (mut values, mut specialized) = (FastMap::default(), Vec::new());
    for (constant, spec_id) in constants(module) {
        let (id, ty) = (constant.word(2), module.definition(constant.word(1)));
        let fit = |bits: u64| if ty.opcode() == op::TypeBool { (bits != 0).into() } else { truncate(bits, ty.word(2)) };
        let default = fit(constant.number(3, 64) | u64::from(constant.opcode() == op::SpecConstantTrue));
        let wanted = |stage| given.get(&(stage, spec_id)).map(|&bits| fit(bits));
        let frozen = options.freeze_specializations.then_some(default);
        let mut stages = users.iter().filter(|user| user.1.contains(id) || module.entry_points.len() == 1);
        let Some(&(first, _)) = stages.next() else { continue };
        let value = wanted(first).or(frozen);
        if let Some((other, _)) = stages.find(|user| wanted(user.0).or(frozen) != value) {
            bail!(
                Unsupported,
                "the {first} and {other} entry points share specialization constant {spec_id}, \
                so both must be given the same value"
            );
        }
        match value {
            // Left as it is, a frozen constant still has its default.
            Some(_) if unchosen.contains(id) && value == frozen => {}
            Some(_) if unchosen.contains(id) => {
                bail!(Unsupported, "specialization constant {spec_id} is shared with an entry point that is not linked")
            }
            Some(value) => {
                values.insert(id, value);
                specialized.push(Given { id, spec_id, is_frozen: wanted(first).is_none() });
            }
            None => {}
        }
    }
    if specialized.is_empty() {
        return Ok(None);
    }
    let before = module.replace(rewrite(module, &values))?;
    sizes::check(module, &specialized)?;
    Ok(Some(Specialized { constants: specialized, before }))
}

fn rewrite(module: &Module, values: &FastMap<u32, u64>) -> Vec<u32> {
    let mut out = module.words[..HEADER_WORDS].to_vec();
    for raw in module.all_instructions() {
        let ty = module.definition(raw.word(1));
        match (raw.opcode(), values.get(&raw.word(2))) {
            (op::Decorate, _) if raw.word(2) == decoration::SpecId && values.contains_key(&raw.word(1)) => {}
            (op::SpecConstantTrue | op::SpecConstantFalse, Some(&value)) => {
                push(&mut out, if value == 0 { op::ConstantFalse } else { op::ConstantTrue }, &raw.words[1..3], &[]);
            }
            (op::SpecConstant, Some(&value)) => {
                let is_signed = ty.opcode() == op::TypeInt && ty.word(3) != 0;
                let value = if is_signed { sign_extend(value, ty.word(2)) as u64 } else { value };
                let words = [value as u32, (value >> 32) as u32];
                push(&mut out, op::Constant, &raw.words[1..3], &words[..1 + usize::from(ty.word(2) > 32)]);
            }
            _ => out.extend(raw.words),
        }
    }
    out
}

/// The bits that `text` stands for as a value of an entry point's specialization constant.
///
/// `bits:N` is as in `VkSpecializationInfo`: it suits any type, and the module need not have the constant.
pub(in crate::spirv) fn parse_value(module: &Module, entry: usize, spec_id: u32, text: &str) -> Result<u64> {
    if let Some(bits) = text.strip_prefix("bits:") {
        return number(bits);
    }
    let used = Reach::of_entry_points(module, [entry]);
    let candidates = constants(module).filter(|constant| constant.1 == spec_id);
    let Some((constant, _)) = candidates.max_by_key(|constant| used.contains(constant.0.word(2))) else {
        bail!(InvalidArgument, "{} has no specialization constant {spec_id}", module.entry_point(entry));
    };
    let ty = module.definition(constant.word(1));
    let width = ty.word(2).clamp(1, 64);
    let (bits, kind) = match ty.opcode() {
        op::TypeBool => {
            (one_of(&[(0, "false"), (0, "0"), (1, "true"), (1, "1")], text).ok(), "true or false".to_owned())
        }
        op::TypeFloat => (parse_float(text, ty), format!("a {width}-bit float")),
        _ if ty.word(3) == 0 => (parse_integer(text, width, false), format!("an unsigned {width}-bit integer")),
        _ => (parse_integer(text, width, true), format!("a signed {width}-bit integer")),
    };
    match bits {
        Some(bits) => Ok(bits),
        None => bail!(InvalidArgument, "specialization constant {spec_id} must be {kind}, not {text:?}"),
    }
}

fn parse_float(text: &str, ty: Raw) -> Option<u64> {
    match ty.tail(2) {
        &[width @ (16 | 32 | 64)] => Some(Float::parse(text, width as u8)?.bits),
        _ => None,
    }
}

/// Hexadecimal gives the bits, whatever the signedness.
fn parse_integer(text: &str, width: u32, is_signed: bool) -> Option<u64> {
    if let Some(digits) = text.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).ok().filter(|&bits| truncate(bits, width) == bits);
    }
    let number: i128 = text.parse().ok()?;
    let range = if is_signed { -(1 << (width - 1))..1 << (width - 1) } else { 0..1 << width };
    range.contains(&number).then(|| truncate(number as u64, width))
}
