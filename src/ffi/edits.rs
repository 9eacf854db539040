//! What passes have made of an imported shader, as a description that leaves out the code that they left alone.
//!
//! Import keeps each instruction's index, so comparing the two by index finds the edits, and no pass has to record any.

use super::bindings::{slk_inst, slk_io, slk_shader_desc, SLK_FLOATING};
use super::call::{call, slk_error, slk_result};
use super::export::export_listed;
use super::export_code::{Code, Listing};
use super::growable::read_sized;
use super::pointers::{array, give, output};
use super::qualifiers::import_qualifiers;
use super::shader::{borrow, slk_shader};
use crate::error::{bail, Result};
use crate::ir::{Handle, Inst, InstFlags, Op, Origin, Shader, Table, Value};

/// In the flags of an instruction from slk_shader_export_edits: it is as it was imported, and has
/// neither operands nor literals here.
pub const SLK_EDIT_UNCHANGED: u32 = 1 << 30;
/// Likewise: it has been removed. Only its origin counts.
pub const SLK_EDIT_REMOVED: u32 = 0x8000_0000;

/// As slk_shader_export, but with only the instructions that a host must touch. `imported` is the
/// description that the shader, or the one that it is a clone of, was imported from.
///
/// Each block lists, in order, its new instructions and those whose operands or slk_io changed.
/// Among them, with SLK_EDIT_UNCHANGED, are their other operands and the last kept instruction
/// ahead of each new one. An operand that was imported with origin 0 is listed as if it were new.
/// Instructions that have left their blocks come last, with SLK_EDIT_REMOVED.
#[no_mangle]
pub unsafe extern "C" fn slk_shader_export_edits(
    shader: *const slk_shader,
    imported: *const slk_shader_desc,
    edits: *mut *mut slk_shader_desc,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let (shader, desc) = (borrow(shader, "shader")?, read_sized(imported, "imported")?);
            let imported = Imported {
                insts: array(desc.insts, desc.inst_count as usize, "insts")?,
                args: array(desc.args, desc.arg_count as usize, "args")?,
                literals: array(desc.literals, desc.literal_count as usize, "literals")?,
                ios: array(desc.ios, desc.io_count as usize, "ios")?,
            };
            let mut exported = export_listed(shader, edited_code(shader, &imported)?);
            exported.desc.size = desc.size.min(exported.desc.size);
            output(edits, "edits")?.write(give(exported).cast());
            Ok(())
        })
    }
}

struct Imported<'a> {
    insts: &'a [slk_inst],
    args: &'a [u32],
    literals: &'a [u64],
    ios: &'a [slk_io],
}

impl Imported<'_> {
    #[inline]
    fn is_same(&self, shader: &Shader, value: Value, inst: &Inst, old: &slk_inst) -> bool {
        let old_args = self.args.get(old.first_arg as usize..).and_then(|args| args.get(..old.arg_count as usize));
        let args = shader.args_of(inst).iter().map(|arg| arg.index() as u32);
        let is_lowered = matches!(inst.op, Op::LoadInput | Op::LoadInterpolated | Op::LoadOutput | Op::StoreOutput);
        // Without an origin, nothing shows that it has been made into another of its kind.
        let has_literals = || {
            let literals = self.literals.get(old.first_literal as usize..);
            literals.and_then(|literals| literals.get(..old.literal_count as usize)) == Some(shader.literals_of(inst))
        };
        (inst.op as u32, inst.origin.0) == (old.op, old.origin)
            && old_args.is_some_and(|old_args| args.eq(old_args.iter().copied()))
            && (inst.origin != Origin::NEW || has_literals())
            && (!is_lowered || self.reaches_same(shader, value, old))
    }

    fn reaches_same(&self, shader: &Shader, value: Value, old: &slk_inst) -> bool {
        let io = shader.io(value);
        let old = self.literals.get(old.first_literal as usize).and_then(|&index| self.ios.get(index as usize));
        old.is_some_and(|old| {
            (old.base, old.slots) == (io.base, io.slots)
                && import_qualifiers(&old.io).is_ok_and(|old| old == io.qualifiers)
        })
    }
}

fn is_kept(inst: &Inst) -> bool {
    inst.origin != Origin::NEW && !inst.flags.contains(InstFlags::COPIED)
}

fn edited_code(shader: &Shader, imported: &Imported) -> Result<Code> {
    if imported.insts.len() > shader.value_bound() {
        bail!(InvalidArgument, "imported has more instructions than the shader, so it is another's description");
    }
    let mut listings = Table::filled(shader.value_bound(), Listing::Omitted);
    let (mut edited, mut removed) = (Vec::with_capacity(64), Vec::with_capacity(64));
    let mut has_edited_operands = false;
    for (value, inst) in shader.code() {
        let old = imported.insts.get(value.index());
        let is_nameless = |&arg: &Value| shader[arg].origin == Origin::NEW;
        if old.is_some_and(|old| imported.is_same(shader, value, inst, old))
            && (inst.origin != Origin::NEW || !shader.args_of(inst).iter().any(is_nameless))
        {
            continue;
        }
        let has_gone = |old: &&slk_inst| old.origin != 0 && (old.origin != inst.origin.0 || inst.op == Op::Removed);
        removed.extend(old.filter(has_gone).filter(|old| old.block != SLK_FLOATING).map(|old| old.origin));
        if inst.op != Op::Removed {
            has_edited_operands |= old.is_some() && !is_kept(inst);
            listings[value] = Listing::Whole;
            edited.push(value);
        }
    }

    // A pass may put a copy of an instruction, origin and all, ahead of it, and make it into another.
    let copies = edited.iter().filter(|value| value.index() >= imported.insts.len()).map(|&value| &shader[value]);
    let mut copies: Vec<_> = copies.filter(|inst| is_kept(inst)).map(|inst| inst.origin.0).collect();
    copies.sort_unstable();
    removed.retain(|origin| copies.binary_search(origin).is_err());

    if has_edited_operands {
        list_users(shader, &mut listings, &mut edited);
    }
    list_context(shader, &mut listings, edited);
    let mut code = Code::of(shader, |value| listings[value]);
    let gone = slk_inst { flags: SLK_EDIT_REMOVED, block: SLK_FLOATING, ..slk_inst::default() };
    code.insts.extend(removed.into_iter().map(|origin| slk_inst { origin, ..gone }));
    Ok(code)
}

/// An operand that has been made into a new instruction is another to the host, though its index is the same.
fn list_users(shader: &Shader, listings: &mut Table<Value, Listing>, edited: &mut Vec<Value>) {
    for (value, inst) in shader.code() {
        let is_new = |&arg: &Value| listings[arg] == Listing::Whole && !is_kept(&shader[arg]);
        if listings[value] == Listing::Omitted && shader.args_of(inst).iter().any(is_new) {
            listings[value] = Listing::Whole;
            edited.push(value);
        }
    }
}

/// Lists what edits name: their operands, and where the new ones go.
fn list_context(shader: &Shader, listings: &mut Table<Value, Listing>, mut pending: Vec<Value>) {
    pending.retain(|&value| shader[value].block().is_some());
    for &new in pending.iter().filter(|&&value| !is_kept(&shader[value])) {
        let mut earlier = std::iter::successors(shader[new].previous(), |&value| shader[value].previous());
        let anchor = earlier.find(|&value| listings[value] != Listing::Omitted || is_kept(&shader[value]));
        if let Some(anchor) = anchor.filter(|&anchor| listings[anchor] == Listing::Omitted) {
            listings[anchor] = Listing::Unchanged;
        }
    }
    while let Some(user) = pending.pop() {
        for &arg in shader.args(user) {
            if listings[arg] == Listing::Omitted && shader[arg].block().is_some() {
                let is_kept = is_kept(&shader[arg]);
                listings[arg] = if is_kept { Listing::Unchanged } else { Listing::Whole };
                pending.extend((!is_kept).then_some(arg));
            }
        }
    }
}
