//! Reading a shader's properties.

use super::{Distances, Reader};
use crate::ir::{Builtin, DepthLayout, Location, Mode, Primitive, ShaderFlags, Spacing, Stage, Type, TypeId};
use crate::spirv::binary::Raw;
use crate::spirv::entry::EntryPoint;
use crate::spirv::generated::{built_in, capability, class, decoration, mode};
use crate::spirv::module::Section;
use crate::spirv::operations::{Constant, Form};

impl Reader<'_> {
    pub(super) fn read_modes(&mut self, entry: EntryPoint) {
        self.shader.info.invocations = u32::from(self.shader.stage == Stage::Geometry);
        for raw in entry.modes() {
            match raw.word(2) {
                mode::Xfb => self.find_xfb_blocks(entry),
                mode::LocalSizeId => self.read_workgroup_size(|axis| (raw.word(3 + axis as usize), 0)),
                mode::FPFastMathDefault => {
                    let bits = self.module.definition(raw.word(3)).word(2);
                    let mask = self.evaluator.value(self.module, raw.word(4)).and_then(|mask| mask.bits);
                    // A mask that cannot be read allows nothing.
                    self.source.fast_math.set_default(bits, mask.unwrap_or(0) as u32);
                    self.shader.info.flags |= self.source.fast_math.flags_for(bits);
                }
                _ => self.read_mode(raw),
            }
        }
        if matches!(self.shader.stage, Stage::Compute | Stage::Task | Stage::Mesh) {
            let module = self.module;
            for raw in module.instructions(module.section(Section::Globals)) {
                let is_constant = Constant::of(raw.opcode()).is_some_and(|constant| constant.form != Form::Scalar);
                if is_constant && module.decoration(raw.word(2), decoration::BuiltIn) == Some(built_in::WorkgroupSize) {
                    self.read_workgroup_size(|axis| (raw.word(2), axis));
                }
            }
        }
    }

    fn read_mode(&mut self, raw: Raw) {
        let info = &mut self.shader.info;
        match raw.word(2) {
            mode::Invocations => info.invocations = raw.word(3),
            mode::OutputVertices => info.vertices_out = raw.word(3),
            mode::LocalSize => info.workgroup_size = [raw.word(3), raw.word(4), raw.word(5)],
            mode::SpacingEqual => info.spacing = Spacing::Equal,
            mode::SpacingFractionalEven => info.spacing = Spacing::FractionalEven,
            mode::SpacingFractionalOdd => info.spacing = Spacing::FractionalOdd,
            mode::InputPoints => info.input_primitive = Primitive::Points,
            mode::InputLines => info.input_primitive = Primitive::Lines,
            mode::InputLinesAdjacency => info.input_primitive = Primitive::LinesAdjacency,
            mode::Triangles => info.input_primitive = Primitive::Triangles,
            mode::InputTrianglesAdjacency => info.input_primitive = Primitive::TrianglesAdjacency,
            mode::Quads => info.input_primitive = Primitive::Quads,
            mode::Isolines => info.input_primitive = Primitive::Isolines,
            mode::OutputPoints => info.output_primitive = Primitive::Points,
            mode::OutputLinesEXT => info.output_primitive = Primitive::Lines,
            mode::OutputLineStrip => info.output_primitive = Primitive::LineStrip,
            mode::OutputTrianglesEXT => info.output_primitive = Primitive::Triangles,
            mode::OutputTriangleStrip => info.output_primitive = Primitive::TriangleStrip,
            mode::DepthReplacing => info.depth_layout = info.depth_layout.max(DepthLayout::Any),
            mode::DepthGreater => info.depth_layout = DepthLayout::Greater,
            mode::DepthLess => info.depth_layout = DepthLayout::Less,
            mode::DepthUnchanged => info.depth_layout = DepthLayout::Unchanged,
            mode::VertexOrderCcw => info.flags |= ShaderFlags::COUNTER_CLOCKWISE,
            mode::PointMode => info.flags |= ShaderFlags::POINT_MODE,
            mode::PixelCenterInteger => info.flags |= ShaderFlags::PIXEL_CENTER_INTEGER,
            mode::EarlyFragmentTests => info.flags |= ShaderFlags::EARLY_FRAGMENT_TESTS,
            mode::PostDepthCoverage => info.flags |= ShaderFlags::POST_DEPTH_COVERAGE,
            mode::SignedZeroInfNanPreserve => {
                info.flags |= ShaderFlags::PRESERVE_INF_NAN;
                self.source.fast_math.preserve_special_values(raw.word(3));
            }
            mode::DenormPreserve | mode::DenormFlushToZero | mode::RoundingModeRTE | mode::RoundingModeRTZ => {
                info.flags |= ShaderFlags::FLOAT_CONTROLS;
            }
            // Under it a division by zero is harmless, which it need not be in another stage.
            mode::ArithmeticPoisonKHR => info.flags |= ShaderFlags::FLOAT_CONTROLS,
            // It may change arithmetic in any way.
            unknown if !mode::ALL.contains(&unknown) => {
                info.flags |= ShaderFlags::FLOAT_CONTROLS | ShaderFlags::PRESERVE_INF_NAN;
            }
            _ => {}
        }
    }

    /// `side` gives the constant and its component for each axis. The IR has 0 for one that is not known.
    fn read_workgroup_size(&mut self, side: impl Fn(u32) -> (u32, u32)) {
        for (size, (id, component)) in self.shader.info.workgroup_size.iter_mut().zip((0..).map(side)) {
            *size = self.evaluator.component(self.module, id, component).and_then(|size| size.bits).unwrap_or(0) as u32;
        }
    }

    fn find_xfb_blocks(&mut self, entry: EntryPoint) {
        let module = self.module;
        self.xfb_blocks.get_or_insert_with(|| {
            let listed = entry.interface().iter().map(|&id| module.definition(id));
            let outputs = listed.filter(|variable| variable.word(3) == class::Output);
            let mut blocks: Vec<_> =
                outputs.map(|output| module.without_arrays(module.pointee(output)).word(1)).collect();
            blocks.sort_unstable();
            blocks
        });
    }

    /// Sets the flags that depend on which scalar types the shader has.
    pub(super) fn note_scalar_types(&mut self) {
        for (_, ty) in self.shader.types.iter() {
            let Type::Scalar(scalar) = ty else { continue };
            let arithmetic = if scalar.is_float() { capability::Float16 } else { capability::Int16 };
            if scalar.bits == 16 && !self.module.has_capability(arithmetic) {
                self.shader.info.flags |= ShaderFlags::STORAGE_ONLY_16_BIT;
            }
            if self.source.fast_math.is_stated && scalar.is_float() {
                self.shader.info.flags |= self.source.fast_math.flags_for(scalar.bits.into());
            }
        }
    }

    /// Counts the clip and cull distances that the stage writes or, in a fragment shader, reads.
    pub(super) fn count_distances(&mut self) {
        let (shader, types) = (&self.shader, &self.shader.types);
        let innermost_length = |ty: TypeId| {
            let levels = std::iter::successors(Some(ty), |&ty| types.child(ty, 0));
            levels.filter(|&ty| matches!(types[ty], Type::Array { .. })).last().map_or(0, |ty| types.child_count(ty))
        };
        let count = |builtin: Builtin, capability: u32| {
            let location = Location::Builtin(builtin);
            // glslang declares both in every block of built-ins, and the capability only on use.
            let members_count = self.module.has_capability(capability);
            let mode = if shader.stage == Stage::Fragment { Mode::Input } else { Mode::Output };
            let ty = shader.variables_of(mode).find_map(|(_, variable)| {
                if variable.io.location == location {
                    return Some(variable.ty);
                }
                let block = types.struct_under_arrays(variable.ty).filter(|_| members_count)?;
                block.members.iter().find(|member| member.io.location == location).map(|member| member.ty)
            });
            ty.map_or(0, innermost_length)
        };
        let clip = count(Builtin::ClipDistance0, capability::ClipDistance);
        let cull = count(Builtin::CullDistance0, capability::CullDistance);
        (self.shader.info.clip_distances, self.shader.info.cull_distances) = (clip, cull);
        self.source.distances = Distances { clip, cull };
    }
}
