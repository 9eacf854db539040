//! The summary's JSON, whose fields scripts depend on.

use stagelink::ir::Shader;
use stagelink::scan::scan_shader;

#[test]
fn json_has_every_field() {
    let text = "stagelink 1
        shader fragment clip_distances=2
        uniform @picture: image(1) binding=1
        in @shade: f32 location=3 sample driver_location=1
        out @color: f32x2 location=0 driver_location=0
        function @main {
          %shade = load @shade
          foreign @picture, %shade [1, known writes_memory image]
          kill
        }";
    let expected = concat!(
        r#"{"stage":"fragment","processor":4,"empty":false,"properties":{"fs_coord_pixel_center":0,"#,
        r#""fs_color0_writes_all_cbufs":0,"fs_depth_layout":0,"fs_early_depth_stencil":0,"fs_post_depth_coverage":0},"#,
        r#""inputs":[{"semantic":null,"index":0,"interpolate":"constant","interpolate_at":"center","usage_mask":0},"#,
        r#"{"semantic":"generic","index":3,"interpolate":"perspective","interpolate_at":"sample","usage_mask":1}],"#,
        r#""outputs":[{"semantic":"color","index":0,"usage_mask":3,"streams":[0,0,0,0]}],"#,
        r#""stream_components":[2,0,0,0],"colors_read":0,"colors_written":1,"#,
        r#""clip_distances":{"count":2,"mask":3},"cull_distances":{"count":0,"mask":0},"#,
        r#""plain_samples":0,"highest_constant":-1,"reads":[],"writes":["memory"],"uses":["discard"],"#,
        r#""barycentrics":["perspective_sample"],"bindless":[],"samplers":{"mask":0,"highest":-1},"#,
        r#""sampler_views":{"mask":0,"highest":-1},"images":{"mask":2,"highest":1},"#,
        r#""constant_buffers":{"mask":0,"highest":-1}}"#,
    );
    assert_eq!(scan_shader(&text.parse::<Shader>().unwrap(), true).unwrap().to_json(), expected);
}
