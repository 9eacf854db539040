//! Edits that reach further into the writer than the linker's do on any one shader.

use super::{write, Features};
use crate::ir::{Builder, Length, Mode, Op, Origin, Scalar, Shader, Stage, Type, Value};
use crate::spirv::module::Module;
use crate::spirv::read::{read, Purpose};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn examples() -> Vec<PathBuf> {
    let list = |folder: &Path| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let folders = list(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples"));
    let files = folders.flat_map(|folder| list(&folder));
    let modules: Vec<_> = files.filter(|file| file.extension().is_some_and(|extension| extension == "spv")).collect();
    assert!(modules.len() > 20);
    modules
}

/// Edits a module's shader, checks that `spirv-val` accepts the result, and reads that back.
fn edited(path: &Path, edit: impl FnOnce(&mut Shader)) -> (Shader, Shader) {
    let modules = [Module::parse(&std::fs::read(path).unwrap()).unwrap()];
    let stage = modules[0].entry_point(0).stage().unwrap();
    let mut stages = [read(&modules[0], 0, stage, Purpose::Linking).unwrap()];
    edit(&mut stages[0].0);
    stages[0].0.verify().unwrap();
    let words =
        write(&modules[0], stages.iter_mut().map(|(shader, source)| (shader, &*source)), Features::of(modules.iter()))
            .unwrap();
    let bytes: Vec<_> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();

    let mut validator = Command::new("spirv-val");
    let mut validator = validator.args(["--target-env", "vulkan1.3", "-"]).stdin(Stdio::piped()).spawn().unwrap();
    validator.stdin.take().unwrap().write_all(&bytes).unwrap();
    assert!(validator.wait().unwrap().success(), "{} became invalid", path.display());
    let [(shader, _)] = stages;
    (shader, read(&Module::parse(&bytes).unwrap(), 0, stage, Purpose::Linking).unwrap().0)
}

fn operations(shader: &Shader) -> Vec<Op> {
    let blocks = shader.functions.iter().flat_map(|(_, function)| &function.blocks);
    blocks.flat_map(|&block| shader.insts(block)).map(|value| shader[value].op).collect()
}

#[test]
fn code_that_lost_its_origins_is_rebuilt_with_the_same_operations() {
    let can_be_new = |shader: &Shader, value: Value| match shader[value].op {
        Op::Foreign => shader.effects(value).is_portable(),
        Op::Call | Op::Param | Op::EmitVertex | Op::EndPrimitive => false,
        op if shader[value].block().is_none() => op == Op::Const,
        op => !op.is_terminator() && op != Op::Copy,
    };
    for path in examples() {
        let (before, after) = edited(&path, |shader| {
            for value in shader.values() {
                if can_be_new(shader, value) {
                    shader[value].origin = Origin::NEW;
                }
            }
        });
        assert_eq!(operations(&before), operations(&after), "{}", path.display());
    }
}

#[test]
fn any_input_or_output_can_become_private() {
    for path in examples() {
        let (_, after) = edited(&path, |shader| {
            let inputs = shader.variables_of(Mode::Input).chain(shader.variables_of(Mode::Output));
            for id in inputs.map(|(id, _)| id).collect::<Vec<_>>() {
                shader[id].make_private();
            }
            for value in shader.values() {
                if shader[value].op.is_interpolate_at() {
                    shader.redefine(value, Op::Load, &[shader.args(value)[0]], &[]);
                }
            }
        });
        assert_eq!(after.variables_of(Mode::Input).chain(after.variables_of(Mode::Output)).count(), 0);
    }
}

/// Builds at the start of a vertex shader, and returns the operations that this became.
fn built(build: impl FnOnce(&mut Builder)) -> Vec<Op> {
    let is_vertex =
        |path: &PathBuf| path.parent().unwrap().ends_with("basic") && path.to_string_lossy().contains("vert");
    let mut length = 0;
    let (_, after) = edited(&examples().into_iter().find(is_vertex).unwrap(), |shader| {
        assert_eq!(shader.stage, Stage::Vertex);
        length = operations(shader).len();
        build(&mut Builder::at_start(shader, shader.entry_block()));
    });
    let all = operations(&after);
    all[..all.len() - length].to_vec()
}

/// A value that is not a constant, at the cost of one `Load`.
fn loaded(builder: &mut Builder, scalar: Scalar, count: u32) -> Value {
    let ty = builder.shader.types.vector(scalar, count);
    let variable = builder.shader.add_variable(crate::ir::Variable::new("", ty, Mode::Private));
    let address = builder.address(variable);
    builder.load(address)
}

#[test]
fn every_componentwise_operation_takes_any_kind_of_scalar() {
    let wide = |kind| Scalar { kind, bits: 64 };
    for scalar in [Scalar::F32, Scalar::I32, Scalar::U32] {
        let ops = Op::ALL.iter().copied().filter(|op| op.is_componentwise() && *op > Op::Call);
        let written = built(|builder| {
            let (vector, single) = (loaded(builder, scalar, 3), loaded(builder, scalar, 1));
            for op in ops.clone() {
                let (result, count) = match op {
                    Op::FNeg | Op::INeg | Op::Not => (scalar, 1),
                    Op::Fma | Op::Mix => (scalar, 3),
                    _ if op >= Op::FToF => (wide(scalar.kind), 1),
                    _ if op >= Op::IEq => (Scalar::BOOL, 2),
                    _ => (scalar, 2),
                };
                let ty = builder.shader.types.vector(result, 3);
                builder.push(op, ty, &[vector, single, vector][..count], &[]);
            }
        });
        assert!(written.into_iter().filter(|op| op.is_componentwise() && *op != Op::Bitcast).eq(ops));
    }
}

#[test]
fn shapes_that_spirv_lacks_are_spelled_out() {
    use Op::*;
    let written = built(|builder| {
        let (vector, single) = (loaded(builder, Scalar::F32, 2), loaded(builder, Scalar::F32, 1));
        let (vector_type, single_type) = (builder.shader[vector].ty, builder.shader[single].ty);
        builder.push(Shuffle, vector_type, &[single, vector], &[2, 0]);
        builder.push(Construct, single_type, &[single], &[]);
        builder.push(Dot, single_type, &[single, single], &[]);
        let address = builder.shader.args(vector)[0];
        builder.effect(Store, &[address, vector], &[0b10]);
    });
    assert_eq!(written, [Load, Load, Extract, Construct, FMul, Extract, Access, Store]);
}

#[test]
fn matrices_and_arrays_are_handled_part_by_part() {
    use Op::*;
    let written = built(|builder| {
        let condition = loaded(builder, Scalar::BOOL, 1);
        let types = &mut builder.shader.types;
        let (element, column) = (types.scalar(Scalar::I32), types.vector(Scalar::F32, 2));
        let matrix = types.intern(Type::Matrix { column, count: 2 });
        let array = types.intern(Type::Array { element, length: Length::Fixed(1), stride: 0, origin: Origin::NEW });
        let [matrix_zero, array_zero] = [matrix, array].map(|ty| builder.shader.create(Const, ty, &[], &[]));
        builder.push(FNeg, matrix, &[matrix_zero], &[]);
        builder.push(Select, array, &[condition, array_zero, array_zero], &[]);
    });
    assert_eq!(written, [Load, Extract, FNeg, Extract, FNeg, Construct, Extract, Extract, Select, Construct]);
}

#[test]
fn a_new_floating_operation_is_computed_ahead_of_its_use() {
    let written = built(|builder| {
        let (value, one) = (loaded(builder, Scalar::I32, 1), builder.index(1));
        let ty = builder.shader[one].ty;
        let negated = builder.shader.create(Op::INeg, ty, &[one], &[]);
        builder.push(Op::IAdd, ty, &[value, negated], &[]);
    });
    assert_eq!(written, [Op::INeg, Op::Load, Op::IAdd]);
}
