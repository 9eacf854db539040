//! Which arithmetic may cross a boundary.

use super::assert_stopped_by;

const MOVE: &str = "link_pipeline:report:costs=slots:move_code";

#[test]
fn flat_inputs_of_a_step_are_not_merged_with_the_producers_arithmetic() {
    let text = "
shader vertex
in @p: f32x4 location=0
in @q: f32x4 location=1
out @a: f32x4 location=0
out @b: f32x4 location=1
function @main {
  copy_memory @a, @p
  copy_memory @b, @q
  return
}
shader fragment
in @a: f32x4 location=0 flat
in @b: f32x4 location=1 flat
function @main {
  %a = load @a
  %b = load @b
  %product = fmul %a, %b
  foreign %product [1, known side_effect]
  return
}";
    let is_hoisted = |passed: &super::Passed| passed.slots() == 1 && passed.fates("b") == ["hoisted"];
    assert_stopped_by(
        MOVE,
        text,
        is_hoisted,
        &[&[("foreign %product", "%whole: i32x4 = ftos %product\n  foreign %whole")]],
    );
}
