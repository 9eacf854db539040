use super::*;

fn slot(location: u32, patch: bool, names: [&str; 4]) -> Slot {
    Slot { location, patch, components: names.map(|name| (!name.is_empty()).then(|| name.to_owned())) }
}

fn varying(name: &str, fate: Fate, reason: &str, to: Option<Place>) -> Varying {
    let from = Some(Place { patch: false, location: 1, component: 0 });
    Varying { name: name.into(), fate, reason: reason.into(), from, to, cost_of_moving: None }
}

fn report(before: Vec<Slot>, after: Vec<Slot>, varyings: Vec<Varying>) -> Report {
    let stage = StageReport {
        stage: Stage::Vertex,
        instructions_added: 1,
        instructions_removed: 7,
        cost_before: Some(90),
        cost_after: Some(40),
        unused_attributes: vec![Unused { name: "tangent".into(), location: Some(3), descriptor: None }],
        unused_resources: vec![Unused { name: String::new(), location: None, descriptor: Some((0, 2)) }],
    };
    Report {
        boundaries: vec![Boundary {
            producer: Stage::Vertex,
            consumer: Some(Stage::Fragment),
            before,
            after,
            varyings,
        }],
        stages: vec![stage],
        warnings: vec!["a\nb".into()],
    }
}

#[test]
fn text_joins_vectors_and_escapes_names() {
    let before = vec![
        slot(0, true, ["level", "", "", ""]),
        slot(0, false, ["uv.x", "uv.y", "", ""]),
        slot(1, false, ["f\x1b", "", "s.a", "s.b"]),
    ];
    let after = vec![slot(0, false, ["uv.x", "uv.y", "f\x1b", "uv.z"])];
    let varyings = vec![
        varying("uv", Fate::Kept, "captured by transform feedback", None),
        varying("f\x1b", Fate::Moved, "", Some(Place { patch: false, location: 0, component: 2 })),
    ];
    let expected = r"vertex -> fragment: 3 slots before, 1 after

  slot     before             after
  0        uv.xy - -          uv.xy f\u{1b} uv.z
  1        f\u{1b} - s.a s.b
  patch 0  level - - -

  uv       kept: captured by transform feedback
  f\u{1b}  moved to 0.z

vertex: 1 instruction added, 7 removed
  cost was 90, is 40
  unused attribute tangent (location 3)
  unused resource (set 0, binding 2)
warning: a\nb
";
    assert_eq!(report(before, after, varyings).to_string(), expected);
}

#[test]
fn json_has_every_field() {
    let report =
        report(vec![slot(1, false, ["a", "", "", ""])], vec![], vec![varying("a", Fate::Removed, "why", None)]);
    let expected = concat!(
        r#"{"boundaries":[{"producer":"vertex","consumer":"fragment","#,
        r#""before":[{"location":1,"patch":false,"components":["a",null,null,null]}],"after":[],"#,
        r#""varyings":[{"name":"a","fate":"removed","reason":"why","#,
        r#""from":{"location":1,"component":0,"patch":false},"to":null,"cost_of_moving":null}]}],"#,
        r#""stages":[{"stage":"vertex","instructions_added":1,"instructions_removed":7,"cost_before":90,"cost_after":40,"#,
        r#""unused_attributes":[{"name":"tangent","location":3,"set":null,"binding":null}],"#,
        r#""unused_resources":[{"name":"","location":null,"set":0,"binding":2}]}],"warnings":["a\u000ab"]}"#,
    );
    assert_eq!(report.to_json(), expected);
}
