//! Rules that SPIR-V has, whatever the target says.

use super::tools::*;
use stagelink::link::{LinkOptions, Packing};

#[test]
fn patch_slots_are_numbered_with_the_others_on_any_target() {
    let control = "layout(vertices = 3) out; layout(location = 0) in vec4 a[];
        layout(location = 3) out vec4 b[]; layout(location = 5) patch out vec4 p;
        void main() { b[gl_InvocationID] = a[gl_InvocationID]; p = a[0] * a[1]; }";
    let evaluation = "layout(triangles) in; layout(location = 3) in vec4 b[]; layout(location = 5) patch in vec4 p;
        void main() { gl_Position = b[0] * gl_TessCoord.x + b[1] * p; }";
    let modules = [compile("tesc", control), compile("tese", evaluation)];
    let expressible = Packing::NAMED.iter().map(|named| named.0).filter(|&rule| rule != Packing::PAIR_16_BIT);
    for packing in expressible.chain([Packing::EMPTY]) {
        let mut options = LinkOptions::default();
        options.target.packing = packing;
        let [_, evaluation] = link_with(modules.each_ref(), &[], &options);
        assert_eq!((lines(&evaluation, &["Location 0"]), lines(&evaluation, &["Location 1"])), (1, 1));
    }
}
