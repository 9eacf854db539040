//! What vertex formats and write masks may remove.

use super::*;

#[test]
fn a_masked_colour_stays_if_the_host_holds_it_or_it_has_64_bits() {
    assert_stopped_by(
        &format!("{LINK}:color_mask=1=none"),
        &writer("fragment", &["a: f32 location=1"]),
        |passed| !passed.producer_has("store @a"),
        &[
            &[("location=1", "location=1 always_active_io")],
            &[("location=1", "location=1 foreign")],
            &[("location=1", "location=1 fb_fetch")],
            &[("f32", "f64")],
        ],
    );
}

#[test]
fn a_lowered_store_to_no_attachment_goes_whole() {
    let text = changed(&reader("fragment", &[]), &[("return", "store_output 0.5, 0 [location=1, x]\nreturn")]);
    // With a loop that has two entries, no later step removes code.
    let irreducible =
        "%c: bool = foreign [0, unknown]\nbranch %c [x, y]\nx:\njump [y]\ny:\nbranch %c [x, z]\nz:\nreturn";
    for text in [changed(&text, &[("return", irreducible)]), text] {
        link("color_mask=1=none", &text).assert(|passed| !passed.producer_has("store_output"));
    }
}

#[test]
fn a_missing_component_of_an_attribute_is_folded_only_if_it_has_a_default() {
    assert_stopped_by(
        &format!("{LINK}:vertex_format=0=r"),
        &reader("vertex", &["a: f16x2 location=0"]),
        |passed| passed.producer_has("construct"),
        &[&[("vertex", "vertex storage_only_16_bit")], &[("location=0", "location=0 foreign")], &[("f16", "f64")]],
    );
}
