//! 8- and 16-bit scalars. A device may be able to load, store and convert them, and nothing more.

use super::Writer;
use crate::ir::{Handle, Scalar, ScalarKind, Type, TypeId, Types};
use crate::spirv::generated::{capability, class};
use crate::spirv::module::Module;

/// A set of the narrow scalar types.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::spirv) struct Features(u8);

const FLOAT16: Features = Features(1);
const INT16: Features = Features(2);
const INT8: Features = Features(4);
const ARITHMETIC: [(Features, u32); 3] =
    [(FLOAT16, capability::Float16), (INT16, capability::Int16), (INT8, capability::Int8)];

impl Features {
    /// Those that some module of a pipeline computes with, which the device must therefore support.
    pub(in crate::spirv) fn of<'a>(modules: impl Iterator<Item = &'a Module> + Clone) -> Self {
        let declared = ARITHMETIC.iter().filter(|entry| modules.clone().any(|module| module.has_capability(entry.1)));
        Self(declared.fold(0, |all, entry| all | entry.0 .0))
    }

    fn of_scalar(scalar: Scalar) -> Self {
        match (scalar.kind, scalar.bits) {
            (ScalarKind::Float, 16) => FLOAT16,
            (_, 16) => INT16,
            (_, 8) => INT8,
            _ => Self(0),
        }
    }

    /// Those within each type, or nothing if no type has any.
    pub(super) fn by_type(types: &Types) -> Vec<Self> {
        if !types.iter().any(|(_, ty)| matches!(ty, Type::Scalar(Scalar { bits: 8 | 16, .. }))) {
            return Vec::new();
        }
        let mut table: Vec<Self> = Vec::with_capacity(types.count());
        for (id, ty) in types.iter() {
            table.push(match ty {
                Type::Scalar(scalar) => Self::of_scalar(*scalar),
                Type::Struct(fields) => {
                    Self(fields.members.iter().fold(0, |all, member| all | table[member.ty.index()].0))
                }
                _ => types.child(id, 0).map_or(Self(0), |child| table[child.index()]),
            });
        }
        table
    }

    fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Writer<'_, '_> {
    #[inline]
    fn narrow_within(&self, ty: TypeId) -> Features {
        if self.narrow.is_empty() {
            return Features(0);
        }
        let made_since = || self.shader.types.scalar_of(ty).map_or(Features(0), Features::of_scalar);
        self.narrow.get(ty.index()).copied().unwrap_or_else(made_since)
    }

    /// Whether the type holds a scalar that no stage computes with.
    pub(super) fn is_storage_only(&self, ty: TypeId) -> bool {
        self.narrow_within(ty).0 & !self.features.0 != 0
    }

    /// The type in which to hold or rearrange a scalar or vector.
    #[inline]
    pub(super) fn widened(&mut self, ty: TypeId) -> TypeId {
        if self.narrow.is_empty() {
            return ty;
        }
        match self.shader.types.as_vector(ty).filter(|_| self.is_storage_only(ty)) {
            Some((scalar, count)) => self.shader.types.vector(Scalar { bits: 32, ..scalar }, count),
            None => {
                self.require_arithmetic(ty);
                ty
            }
        }
    }

    /// Declares what computing with a type needs. That is never a feature that the pipeline did without.
    pub(super) fn require_arithmetic(&mut self, ty: TypeId) {
        if self.is_storage_only(ty) {
            self.refuse("arithmetic on 8- or 16-bit values, without the capability for it,");
        }
        let within = self.narrow_within(ty);
        ARITHMETIC.iter().filter(|entry| within.intersects(entry.0)).for_each(|entry| self.edits.require(entry.1));
    }

    /// Declares what a new variable of this type needs.
    pub(super) fn require_storage(&mut self, storage: u32, ty: TypeId) {
        let within = self.narrow_within(ty);
        let (for_16, for_8) = match storage {
            class::Input | class::Output => (capability::StorageInputOutput16, None),
            class::Uniform => {
                (capability::UniformAndStorageBuffer16BitAccess, Some(capability::UniformAndStorageBuffer8BitAccess))
            }
            class::PushConstant => (capability::StoragePushConstant16, Some(capability::StoragePushConstant8)),
            _ => return self.require_arithmetic(ty),
        };
        if within.intersects(FLOAT16) || within.intersects(INT16) {
            self.edits.require(for_16);
            self.edits.require_extension("SPV_KHR_16bit_storage", 3);
        }
        if let Some(capability) = for_8.filter(|_| within.intersects(INT8)) {
            self.edits.require(capability);
            self.edits.require_extension("SPV_KHR_8bit_storage", 5);
        }
    }
}
