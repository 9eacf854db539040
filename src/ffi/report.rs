//! What linking did, as structs, text and JSON.

use super::call::{call, slk_error, slk_result};
use super::growable::{growable, write_sized};
use super::pointers::{destroy, give, input, output};
use super::storage::{c_string, Storage};
use crate::error::bail;
use crate::link::{Boundary, Place, Report, Slot, StageReport, Unused, Varying};
use std::ffi::c_char;
use std::ptr::null;

/// In a report: a number or stage that does not apply.
pub const SLK_NONE: u32 = 0xffff_ffff;

/// It stays where it was.
pub const SLK_FATE_KEPT: u32 = 0;
/// It travels in another place.
pub const SLK_FATE_MOVED: u32 = 1;
/// Nothing needs it.
pub const SLK_FATE_REMOVED: u32 = 2;
/// The consumer has its value as a constant.
pub const SLK_FATE_CONSTANT: u32 = 3;
/// The consumer reads another varying with the same value.
pub const SLK_FATE_DUPLICATE: u32 = 4;
/// The consumer computes it from uniforms.
pub const SLK_FATE_UNIFORM: u32 = 5;
/// The consumer computes it from other varyings.
pub const SLK_FATE_REBUILT: u32 = 6;
/// The producer does the arithmetic that read it.
pub const SLK_FATE_HOISTED: u32 = 7;
/// It is new, and replaces others.
pub const SLK_FATE_ADDED: u32 = 8;

/// A component of a slot.
#[repr(C)]
pub struct slk_report_place {
    /// The slot's number, or SLK_NONE.
    pub location: u32,
    /// The component, from 0 to 3.
    pub component: u16,
    /// 1 if it is a patch slot.
    pub patch: u16,
}

/// One slot of an interface.
#[repr(C)]
pub struct slk_report_slot {
    /// What each component holds, such as "normal.x", or NULL.
    pub components: [*const c_char; 4],
    /// Its number.
    pub location: u32,
    /// 1 if it is a patch slot.
    pub patch: u32,
}

/// A varying, or a part of one.
#[repr(C)]
pub struct slk_report_varying {
    /// Its name, with the part if it is one, such as "light.color.xy".
    pub name: *const c_char,
    /// Why it fared so, such as "captured by transform feedback".
    pub reason: *const c_char,
    /// Where it began, unless it is new.
    pub from: slk_report_place,
    /// Where it begins now, if it still travels.
    pub to: slk_report_place,
    /// An SLK_FATE. Later versions may add more.
    pub fate: u32,
    /// Zero.
    pub reserved: u32,
}

/// The generic varyings between two stages.
#[repr(C)]
pub struct slk_report_boundary {
    /// The slots that either side declared, in order.
    pub before: *const slk_report_slot,
    /// The slots that are left, in order.
    pub after: *const slk_report_slot,
    /// What became of each varying, or of each part where the parts fared differently.
    pub varyings: *const slk_report_varying,
    /// The length of `before`.
    pub before_count: u32,
    /// The length of `after`.
    pub after_count: u32,
    /// The length of `varyings`.
    pub varying_count: u32,
    /// enum slk_stage: the stage that writes them.
    pub producer: u32,
    /// enum slk_stage: the stage that reads them, or SLK_NONE.
    pub consumer: u32,
    /// Zero.
    pub reserved: u32,
}

/// A vertex attribute or resource that a stage declares and does not use.
#[repr(C)]
pub struct slk_report_unused {
    /// Its name, which may be empty.
    pub name: *const c_char,
    /// The location of an attribute or a default-block uniform, or SLK_NONE.
    pub location: u32,
    /// The descriptor set of a resource, or SLK_NONE.
    pub set: u32,
    /// Its binding, or SLK_NONE.
    pub binding: u32,
    /// Zero.
    pub reserved: u32,
}

/// What changed in one stage.
#[repr(C)]
pub struct slk_report_stage {
    /// Vertex attributes that the shader no longer reads.
    pub unused_attributes: *const slk_report_unused,
    /// Buffers, textures, images and uniforms that the shader no longer uses.
    pub unused_resources: *const slk_report_unused,
    /// The length of `unused_attributes`.
    pub unused_attribute_count: u32,
    /// The length of `unused_resources`.
    pub unused_resource_count: u32,
    /// enum slk_stage
    pub stage: u32,
    /// Instructions that linking added.
    pub instructions_added: u32,
    /// Instructions that linking removed.
    pub instructions_removed: u32,
    /// Zero.
    pub reserved: u32,
}

/// In a report: a cost that is not known, or does not apply.
pub const SLK_NO_COST: i64 = -0x7fff_ffff_ffff_ffff;

/// The estimated cost of one run of a stage, by the target's prices.
#[repr(C)]
pub struct slk_report_cost {
    /// Before linking, or SLK_NO_COST.
    pub before: i64,
    /// After linking, or SLK_NO_COST.
    pub after: i64,
}

/// A report as structs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct slk_report_desc {
    /// sizeof(slk_report_desc)
    pub size: u32,
    /// The length of `boundaries`.
    pub boundary_count: u32,
    /// The length of `stages`.
    pub stage_count: u32,
    /// The length of `warnings`.
    pub warning_count: u32,
    /// The interfaces between stages, in pipeline order.
    pub boundaries: *const slk_report_boundary,
    /// The stages, in pipeline order.
    pub stages: *const slk_report_stage,
    /// What the caller may want to know, though linking succeeded.
    pub warnings: *const *const c_char,
    /// One for each of `stages`.
    pub stage_costs: *const slk_report_cost,
    /// By boundary and varying: what computing it in the consumer would add to each run of that, or SLK_NO_COST.
    pub costs_of_moving: *const *const i64,
}
growable!(slk_report_desc, first ended with warnings);

/// What linking did, and why.
pub struct slk_report {
    report: Report,
    desc: slk_report_desc,
    _storage: Storage,
}

impl Storage {
    fn slot(&mut self, slot: &Slot) -> slk_report_slot {
        let components = slot.components.each_ref().map(|name| name.as_ref().map_or(null(), |n| self.string(n)));
        slk_report_slot { components, location: slot.location, patch: slot.patch.into() }
    }

    fn varying(&mut self, varying: &Varying) -> slk_report_varying {
        let place = |place| match place {
            Some(Place { patch, location, component }) => {
                slk_report_place { location, component: component.into(), patch: patch.into() }
            }
            None => slk_report_place { location: SLK_NONE, component: 0, patch: 0 },
        };
        slk_report_varying {
            name: self.string(&varying.name),
            reason: self.string(&varying.reason),
            from: place(varying.from),
            to: place(varying.to),
            fate: varying.fate as u32,
            reserved: 0,
        }
    }

    fn boundary(&mut self, boundary: &Boundary) -> slk_report_boundary {
        let (before, before_count) = self.array(&boundary.before, Self::slot);
        let (after, after_count) = self.array(&boundary.after, Self::slot);
        let (varyings, varying_count) = self.array(&boundary.varyings, Self::varying);
        slk_report_boundary {
            before,
            after,
            varyings,
            before_count,
            after_count,
            varying_count,
            producer: boundary.producer as u32,
            consumer: boundary.consumer.map_or(SLK_NONE, |stage| stage as u32),
            reserved: 0,
        }
    }

    fn unused(&mut self, unused: &Unused) -> slk_report_unused {
        let (set, binding) = unused.descriptor.unwrap_or((SLK_NONE, SLK_NONE));
        let location = unused.location.unwrap_or(SLK_NONE);
        slk_report_unused { name: self.string(&unused.name), location, set, binding, reserved: 0 }
    }

    fn stage(&mut self, stage: &StageReport) -> slk_report_stage {
        let (unused_attributes, unused_attribute_count) = self.array(&stage.unused_attributes, Self::unused);
        let (unused_resources, unused_resource_count) = self.array(&stage.unused_resources, Self::unused);
        slk_report_stage {
            unused_attributes,
            unused_resources,
            unused_attribute_count,
            unused_resource_count,
            stage: stage.stage as u32,
            instructions_added: stage.instructions_added,
            instructions_removed: stage.instructions_removed,
            reserved: 0,
        }
    }
}

impl slk_report {
    /// A new handle for C.
    pub(super) fn give(report: Report) -> *mut Self {
        let mut storage = Storage::default();
        let (boundaries, boundary_count) = storage.array(&report.boundaries, Storage::boundary);
        let (stages, stage_count) = storage.array(&report.stages, Storage::stage);
        let (warnings, warning_count) = storage.array(&report.warnings, |storage, text| storage.string(text));
        let (stage_costs, _) = storage.array(&report.stages, |_, stage| {
            let [before, after] =
                [stage.cost_before, stage.cost_after].map(|cost| cost.map_or(SLK_NO_COST, |cost| cost as i64));
            slk_report_cost { before, after }
        });
        let (costs_of_moving, _) = storage.array(&report.boundaries, |storage, boundary| {
            storage.array(&boundary.varyings, |_, varying| varying.cost_of_moving.unwrap_or(SLK_NO_COST)).0
        });
        let size = size_of::<slk_report_desc>() as u32;
        let desc = slk_report_desc {
            size,
            boundary_count,
            stage_count,
            warning_count,
            boundaries,
            stages,
            warnings,
            stage_costs,
            costs_of_moving,
        };
        give(Self { report, desc, _storage: storage })
    }
}

/// Fills in a description, whose size must be set. It points into the report.
#[no_mangle]
pub unsafe extern "C" fn slk_report_describe(
    report: *const slk_report,
    desc: *mut slk_report_desc,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe { call(error, || write_sized(desc, "desc", input(report, "report")?.desc)) }
}

/// The slot maps that `stagelink link` prints.
pub const SLK_FORMAT_TEXT: u32 = 0;
/// What `stagelink link --json` prints.
pub const SLK_FORMAT_JSON: u32 = 1;

/// Writes a report in an SLK_FORMAT, to be freed with slk_string_destroy.
#[no_mangle]
pub unsafe extern "C" fn slk_report_print(
    report: *const slk_report,
    format: u32,
    text: *mut *mut c_char,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let report = &input(report, "report")?.report;
            let printed = match format {
                SLK_FORMAT_TEXT => report.to_string(),
                SLK_FORMAT_JSON => report.to_json(),
                _ => bail!(InvalidArgument, "format has the unknown value {format}"),
            };
            output(text, "text")?.write(c_string(printed).into_raw());
            Ok(())
        })
    }
}

/// Frees a report.
#[no_mangle]
pub unsafe extern "C" fn slk_report_destroy(report: *mut slk_report) {
    // SAFETY: the header's contract.
    unsafe { destroy(report) }
}
