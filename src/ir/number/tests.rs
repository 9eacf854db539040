//! The processor and the standard library must give the same answers.

use super::{Float, Real};

/// Floats from a fixed seed. Many have an extreme exponent, one near the last float's, or few bits set or clear.
fn samples(width: u8, count: usize) -> Vec<Float> {
    let count = std::env::var("STAGELINK_FLOATS").map_or(count, |count| count.parse().expect("a number of floats"));
    let mut state = u64::from(width);
    let mut random = move || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb).rotate_left(32)
    };
    let (fraction_bits, exponents) = if width == 32 { (23, 256) } else { (52, 2048) };
    let mut exponent = 0;
    let sample = |_| {
        let near = exponent + exponents + random() % 5 - 2;
        let choices = [random(), near, near, near + random() % 60, exponents - 2 + random() % 5, exponents / 2];
        exponent = choices[random() as usize % choices.len()] % exponents;
        let run = u64::MAX << (random() % 54);
        let fraction = [random(), random(), random() & run, random() | !run, run, !run][random() as usize % 6];
        let magnitude = exponent << fraction_bits | fraction & ((1 << fraction_bits) - 1);
        Float::new((random() & 1) << (width - 1) | magnitude, width)
    };
    (0..count).map(sample).collect()
}

macro_rules! agrees_with {
    ($name:ident, $native:ident, $width:literal) => {
        mod $name {
            use super::*;

            fn native(float: Float) -> $native {
                $native::from_bits(float.bits as _)
            }

            fn soft(number: $native) -> Float {
                Float::new(number.to_bits().into(), $width)
            }

            #[test]
            fn arithmetic() {
                for floats in samples($width, 200_000).windows(3) {
                    let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(|at| floats[at].real()) else { continue };
                    let [x, y, z] = [0, 1, 2].map(|at| native(floats[at]));
                    let round = |number: Real| Float::nearest(number, $width);
                    let ours = [a, a + b, a + -b, a * b, a * b + c].map(round);
                    assert_eq!(ours, [x, x + y, x - y, x * y, x.mul_add(y, z)].map(soft), "{x:e} {y:e} {z:e}");
                    assert_eq!(a.checked_div(b).map(round), (y != 0.0).then(|| soft(x / y)), "{x:e} / {y:e}");
                    if let Some(product) = round(a * b).real() {
                        assert_eq!(round(a * b + -product), soft(x.mul_add(y, -(x * y))), "{x:e} {y:e}");
                    }
                    assert_eq!(Some(floats[0].rank().cmp(&floats[1].rank())), x.partial_cmp(&y));
                }
            }

            #[test]
            fn conversions() {
                for float in samples($width, 100_000) {
                    let number = native(float);
                    assert_eq!((float.real().is_some(), float.is_nan()), (number.is_finite(), number.is_nan()));
                    assert_eq!(float.is_denormal(), number.is_subnormal());
                    if !number.is_nan() {
                        assert_eq!(float.convert(32).bits, (number as f32).to_bits().into());
                        assert_eq!(float.convert(64).bits, (number as f64).to_bits());
                    }
                    let whole = (number.abs() < (1u128 << 64) as $native).then_some(number as i128);
                    assert_eq!(float.real().and_then(Real::to_integer), whole);
                    let integer = float.bits as i64 >> (float.bits % 41);
                    assert_eq!(Float::nearest(integer, $width), soft(integer as $native));
                }
            }

            #[test]
            fn printing() {
                let tens = (-330..310).map(|power| soft(format!("1e{power}").parse().unwrap()));
                for float in samples($width, 3000).into_iter().chain(tens) {
                    assert_eq!(float.to_string(), format!("{:?}", native(float)));
                }
            }

            #[test]
            fn parsing() {
                let odd =
                    "|.|-|+.5|5.|-0|1e|e1|1e+|1E+2|1e--2|--1|1.2.3|0x10| 1|1_0|1f|٣|iNf|-Infinity|infinit|nan|-NaN|\
                    1e99999999999999999999|1e-99999999999999999999|0e999999|9007199254740993|16777217";
                let zeros = "0".repeat(5000);
                let long = [
                    format!("0.{zeros}1e5001"),
                    format!("1{zeros}e-5000"),
                    format!("16777217.{zeros}1"),
                    format!("9007199254740993.{zeros}1"),
                ];
                let mut texts: Vec<_> = odd.split('|').map(String::from).chain(long).collect();
                for (at, float) in samples($width, 3000).into_iter().enumerate() {
                    // A double holds the tie between two singles.
                    let next = native(Float::new(float.bits ^ 1, $width));
                    let tie = (f64::from(native(float)) + f64::from(next)) / 2.0;
                    let tie = format!("{tie:.150e}");
                    texts.extend([format!("{:.*e}", at % 25, native(float)), tie.replace('e', "1e"), tie]);
                }
                for text in texts {
                    assert_eq!(Float::parse(&text, $width), text.parse().ok().map(soft), "{text}");
                }
            }
        }
    };
}
agrees_with!(singles, f32, 32);
agrees_with!(doubles, f64, 64);

#[test]
fn halves_widen_exactly() {
    for bits in 0..0x7c00 {
        let (exponent, fraction) = (bits >> 10, f64::from(bits & 0x3ff));
        let value = if exponent == 0 { fraction * 2.0 } else { 1024.0 + fraction } * 2f64.powi(exponent - 25);
        assert_eq!(Float::new(bits as u64 | 0x8000, 16).convert(64).bits, (-value).to_bits());
    }
    assert_eq!([0xfc00, 0x7c01].map(|bits| Float::new(bits, 16).convert(32).bits), [0xff80_0000, 0x7fc0_0000]);
}

#[test]
fn halves_round_to_the_nearest_even() {
    for bits in 0..0x7bff {
        let [low, high] = [bits, bits + 1].map(|bits| f64::from_bits(Float::new(bits, 16).convert(64).bits));
        let tie = ((low + high) / 2.0).to_bits();
        let rounded = [tie - 1, tie, tie + 1].map(|wide| Float::new(wide, 64).convert(16).bits);
        assert_eq!(rounded, [bits, bits + bits % 2, bits + 1]);
    }
    let parsed = ["65519.9", "65520", "2049.0000000000000001"].map(|text| Float::parse(text, 16).unwrap().bits);
    assert_eq!(parsed, [0x7bff, 0x7c00, 0x6801]);
}
