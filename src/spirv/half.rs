//! 16-bit floats.

/// The nearest 16-bit float, with ties going to the even one.
pub(super) fn from_f64(number: f64) -> u16 {
    let sign = u16::from(number.is_sign_negative()) << 15;
    if number.is_nan() {
        return sign | 0x7e00;
    }
    let exponent = ((number.abs().to_bits() >> 52) as i32 - 1023).clamp(-14, 16);
    let steps = (number.abs() * 2f64.powi(10 - exponent)).round_ties_even().min(2048.0) as u32;
    sign | ((((exponent + 14) as u32) << 10) + steps).min(0x7c00) as u16
}

pub(super) fn to_f32(bits: u16) -> f32 {
    let magnitude = match (i32::from(bits >> 10 & 0x1f), f32::from(bits & 0x3ff)) {
        (31, 0.0) => f32::INFINITY,
        (31, _) => f32::NAN,
        (0, fraction) => fraction * 2f32.powi(-24),
        (exponent, fraction) => (1024.0 + fraction) * 2f32.powi(exponent - 25),
    };
    magnitude.copysign(if bits >> 15 == 0 { 1.0 } else { -1.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_survives_widening() {
        for bits in (0..=u16::MAX).filter(|&bits| !to_f32(bits).is_nan()) {
            assert_eq!(from_f64(to_f32(bits).into()), bits);
        }
    }

    #[test]
    fn rounding_goes_to_the_nearest_even() {
        let cases =
            [(1.5, 0x3e00), (0.1, 0x2e66), (2049.0, 0x6800), (2051.0, 0x6802), (65520.0, 0x7c00), (-1e-9, 0x8000)];
        assert_eq!(cases.map(|case| from_f64(case.0)), cases.map(|case| case.1));
    }
}
