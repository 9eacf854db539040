//! The headers and the Rust code give each name the same number.

use stagelink::ir::*;
use stagelink::link::{Blend, Fate, LocationFlags, Packing, PolygonMode, Topology};
use stagelink::lower::{IoFlags, MediumpFlags, Modes, ScalarFlags, SplitFlags};
use stagelink::ErrorKind;
use std::collections::BTreeMap;

const HEADERS: [&str; 3] = [
    include_str!("../../../include/stagelink_enums.h"),
    include_str!("../../../include/stagelink_ops.h"),
    include_str!("../../../include/stagelink.h"),
];

type Numbers = BTreeMap<String, u32>;

/// The constants whose names start with `prefix`, by the rest of their names.
fn in_headers(prefix: &str) -> Numbers {
    let constant = |line: &str| {
        let (name, value) = line.trim().trim_start_matches("#define ").strip_prefix(prefix)?.split_once(' ')?;
        let value = value.trim_matches(['=', ' ', '(', ')', ',']);
        let number = match value.strip_prefix("1 << ") {
            Some(bit) => 1 << bit.parse::<u32>().ok()?,
            None => value.parse().ok()?,
        };
        Some((name.to_lowercase(), number))
    };
    HEADERS.iter().flat_map(|header| header.lines()).filter_map(constant).collect()
}

macro_rules! variants {
    ($enum:ty) => {
        <$enum>::ALL.iter().map(|&variant| (variant.name().replace(' ', "_"), variant as u32)).collect::<Numbers>()
    };
}

macro_rules! flags {
    ($flags:ty) => {
        <$flags>::NAMED.iter().map(|&(flag, name)| (name.to_owned(), flag.bits())).collect::<Numbers>()
    };
}

#[test]
fn enums_and_flags_have_the_same_numbers_in_c() {
    let (mut ops, mut errors) = (variants!(Op), variants!(ErrorKind));
    ops.remove("removed");
    errors.insert("internal".into(), 255);
    let scalars = ScalarKind::ALL.iter().map(|&kind| (format!("{kind:?}").to_lowercase(), kind as u32));
    for (prefix, expected) in [
        ("SLK_STAGE_", variants!(Stage)),
        ("SLK_PRIMITIVE_", variants!(Primitive)),
        ("SLK_SPACING_", variants!(Spacing)),
        ("SLK_DEPTH_LAYOUT_", variants!(DepthLayout)),
        ("SLK_SHADER_", flags!(ShaderFlags)),
        ("SLK_SCALAR_", scalars.collect()),
        ("SLK_RESOURCE_", variants!(ResourceKind)),
        ("SLK_MODE_", variants!(Mode)),
        ("SLK_INTERPOLATION_", variants!(Interpolation)),
        ("SLK_SAMPLING_", variants!(Sampling)),
        ("SLK_PRECISION_", variants!(Precision)),
        ("SLK_VAR_", flags!(VarFlags)),
        ("SLK_BUILTIN_", variants!(Builtin)),
        ("SLK_SYSTEM_", variants!(SystemValue)),
        ("SLK_OP_", ops),
        ("SLK_INST_", flags!(InstFlags)),
        ("SLK_EFFECT_", flags!(Effects)),
        ("SLK_PACKING_", flags!(Packing)),
        ("SLK_MODES_", flags!(Modes)),
        ("SLK_REGISTERS_", flags!(ScalarFlags)),
        ("SLK_LOWER_IO_", flags!(IoFlags)),
        ("SLK_SPLIT_", flags!(SplitFlags)),
        ("SLK_MEDIUMP_", flags!(MediumpFlags)),
        ("SLK_LOCATIONS_", flags!(LocationFlags)),
        ("SLK_TOPOLOGY_", variants!(Topology)),
        ("SLK_POLYGON_MODE_", variants!(PolygonMode)),
        ("SLK_BLEND_", variants!(Blend)),
        ("SLK_FATE_", variants!(Fate)),
        ("SLK_ERROR_", errors),
    ] {
        assert_eq!(in_headers(prefix), expected, "{prefix}");
    }
}

#[test]
fn the_version_is_the_crates() {
    let version = in_headers("SLK_VERSION_");
    assert_eq!(format!("{}.{}.{}", version["major"], version["minor"], version["patch"]), env!("CARGO_PKG_VERSION"));
}
