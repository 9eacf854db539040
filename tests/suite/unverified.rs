//! Each public pass refuses a shader that Rust code has left invalid, and changes nothing.

use stagelink::ir::{Handle, Mode, Shader, TypeId};
use stagelink::link::{self, LocationFlags};
use stagelink::lower::{self, MediumpFlags, Modes, ScalarFlags, SplitFlags};
use stagelink::{passes, scan, ErrorKind, Result};

const PIPELINE: &str = "stagelink 1
    shader vertex
    out @unread: f32 location=0
    out @color: f32x4 location=3
    function @main {
      store @unread, 1.0
      store @color, zero f32x4
      return
    }
    shader fragment
    in @color: f32x4 location=3
    out @result: f32x4 location=0
    function @main {
      copy_memory @result, @color
      return
    }";

const DAMAGES: [fn(&mut Shader); 3] = [
    |shader| *shader = Shader::new(shader.stage),
    |shader| _ = shader.add_block(shader.entry),
    |shader| {
        let (variable, _) = shader.variables().last().unwrap();
        shader[variable].ty = TypeId::from_index(999);
    },
];

/// Damages each stage in each way, and gives `pass` the pipeline and the damaged stage's index.
fn assert_refuses(name: &str, pass: impl Fn(&mut [Shader; 2], usize) -> Result<()>) {
    for (damage, stage) in DAMAGES.iter().flat_map(|damage| [(damage, 0), (damage, 1)]) {
        let mut shaders: [Shader; 2] = Shader::parse_all(PIPELINE).unwrap().try_into().unwrap();
        damage(&mut shaders[stage]);
        let (before, fault) = (format!("{shaders:?}"), shaders[stage].verify().unwrap_err());
        assert_eq!(fault.kind(), ErrorKind::InvalidShader);
        assert_eq!(pass(&mut shaders, stage), Err(fault), "{name}");
        assert_eq!(format!("{shaders:?}"), before, "{name}");
    }
}

#[test]
fn passes_on_one_stage() {
    let passes: [fn(&mut Shader) -> Result<()>; 9] = [
        |shader| link::remove_unused_io_vars(shader, Mode::Output, &Default::default()).map(drop),
        |shader| link::assign_io_var_locations(shader, Mode::Output, LocationFlags::EMPTY).map(drop),
        |shader| lower::lower_variables_scalar(shader, ScalarFlags::LOWER_IO).map(drop),
        |shader| lower::lower_io(shader, &Default::default()).map(drop),
        |shader| lower::lower_io_to_scalar(shader, Modes::IO).map(drop),
        |shader| lower::lower_io_to_scalar_if(shader, Modes::IO, &mut |_, _| true).map(drop),
        |shader| lower::lower_io_to_scalar_early(shader, Modes::IO, SplitFlags::EMPTY).map(drop),
        |shader| lower::lower_mediump_io(shader, &Default::default()).map(drop),
        |shader| scan::scan_shader(shader, false).map(drop),
    ];
    for (index, pass) in passes.iter().enumerate() {
        assert_refuses(&format!("pass {index}"), |shaders, stage| pass(&mut shaders[stage]));
    }
}

#[test]
fn passes_on_two_stages() {
    let passes: [fn(&mut Shader, &mut Shader) -> Result<()>; 9] = [
        |producer, consumer| link::link_pipeline(&mut [producer, consumer], &Default::default()).map(drop),
        |producer, consumer| link::match_varyings(&mut [producer, consumer], &Default::default()).map(drop),
        |producer, consumer| link::remove_unused_varyings(producer, consumer).map(drop),
        |producer, consumer| link::link_opt_varyings(producer, consumer).map(drop),
        |producer, consumer| link::compact_varyings(producer, consumer, &Default::default()).map(drop),
        |producer, consumer| link::link_xfb_varyings(producer, consumer).map(drop),
        |producer, consumer| link::link_varying_precision(producer, consumer).map(drop),
        |producer, consumer| link::assign_linked_io_var_locations(producer, consumer).map(drop),
        |producer, consumer| link::mediump_varyings(producer, consumer, MediumpFlags::EMPTY).map(drop),
    ];
    for (index, pass) in passes.iter().enumerate() {
        assert_refuses(&format!("pass {index}"), |[producer, consumer], _| pass(producer, consumer));
    }
}

#[test]
fn passes_by_name() {
    for (name, _) in passes::list() {
        assert_refuses(name, |shaders, _| passes::run(name, shaders).map(drop));
    }
}
