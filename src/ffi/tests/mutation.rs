//! Damaged structs give an error or a shader that the passes can take, never a panic.

use crate::ffi::export::export;
use crate::ffi::fuzz::fuzz_structs;
use crate::ffi::import::import;
use crate::ffi::mutate::MUTATION_BYTES;
use crate::ir::Shader;
use std::panic::catch_unwind;

#[test]
fn every_seed_imports_undamaged() {
    for seed in 0..64 {
        assert!(fuzz_structs(&[seed, seed / 2, 0]), "seed {seed}");
    }
}

#[test]
fn seeded_mutations_never_panic() {
    let runs = std::env::var("STAGELINK_MUTATIONS").map_or(2000, |runs| runs.parse().expect("a number of runs"));
    let mut state = 1u64;
    let mut byte = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 56) as u8
    };
    let mut imported = 0;
    for run in 0..runs {
        let data: Vec<u8> = (0..3 + (1 + run % 3) * MUTATION_BYTES).map(|_| byte()).collect();
        imported += usize::from(catch_unwind(|| fuzz_structs(&data)).unwrap_or_else(|_| panic!("fails on {data:?}")));
    }
    assert!((runs / 10..runs * 9 / 10).contains(&imported), "{imported} of {runs} reach the passes");
}

#[test]
fn a_struct_with_no_members_may_name_any_first_one() {
    let text = "stagelink 1\nshader vertex\nstruct $Empty {\n}\nprivate @empty: $Empty\nfunction @main {\nreturn\n}";
    let shader: Shader = text.parse().unwrap();
    let mut exported = export(&shader);
    exported.arrays.types.iter_mut().for_each(|ty| ty.first_member = u32::MAX);
    // SAFETY: the pointers and counts are those that `export` made, and no array has moved.
    assert_eq!(unsafe { import(&exported.desc) }.unwrap().to_string(), shader.to_string());
}
