//! Floats to and from text, spelled as Rust's `parse` and `{:?}` spell them.

use super::{Float, Real};
use std::fmt;

/// No tie between two floats has this many digits, so of later ones it only matters whether all are 0.
const DECIDING_DIGITS: usize = 800;
/// With a power of ten beyond this, that many digits give zero or infinity.
const LARGEST_POWER: i64 = 1200;

impl Float {
    /// The float nearest to a decimal number, or `inf`, `infinity` or `nan`.
    pub(crate) fn parse(text: &str, width: u8) -> Option<Self> {
        let (negative, text) = split_sign(text);
        if let Some(word) = ["inf", "infinity", "nan"].into_iter().find(|word| text.eq_ignore_ascii_case(word)) {
            return Some(Self::non_finite(negative, word == "nan", width));
        }
        let (digits, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let (digits, (divides, power)) = ([whole, fraction].concat(), split_sign(power));
        if [&digits, power].iter().any(|part| part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_digit())) {
            return None;
        }
        let digits = digits.trim_start_matches('0').as_bytes();
        let (deciding, rest) = digits.split_at(digits.len().min(DECIDING_DIGITS));
        let mut integer = Natural(Vec::new());
        deciding.iter().for_each(|digit| integer.multiply_add(10, (digit - b'0').into()));
        integer.multiply_add(10, rest.iter().any(|&digit| digit != b'0').into());

        let power = i64::from(power.parse().unwrap_or(u32::MAX)) * if divides { -1 } else { 1 };
        let power = (power + rest.len() as i64 - fraction.len() as i64 - 1).clamp(-LARGEST_POWER, LARGEST_POWER);
        Some(Self::nearest(integer.scaled(negative, 0, power as i32), width))
    }

    /// The fewest digits that read back as this float, which is `number`, and the last one's power of ten.
    fn shortest(self, number: Real) -> (u128, i32) {
        // 1233 / 4096 is about log10(2). This gives some 20 digits, where 17 always suffice.
        let power = ((number.exponent * 1233) >> 12) - 20;
        let digits = Natural::from(number.top_bits(64)).scaled(false, number.exponent - 63, -power).in_units(-1) >> 1;
        let mut candidates = (1..=digits.ilog10()).rev().flat_map(|dropped| {
            let unit = 10u128.pow(dropped);
            let (below, nearest) = (digits / unit, (digits + unit / 2) / unit);
            [nearest, below, below + 1].map(|digits| (digits, power + dropped as i32))
        });
        let read = |digits, power| Self::nearest(Natural::from(digits).scaled(number.negative, 0, power), self.width);
        candidates.find(|&(digits, power)| read(digits, power) == self).unwrap_or((digits, power))
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negative() { "-" } else { "" };
        let (digits, last_power) = match self.real() {
            None if self.is_nan() => return f.write_str("NaN"),
            None => return write!(f, "{sign}inf"),
            Some(number) if number.is_zero() => return write!(f, "{sign}0.0"),
            Some(number) => self.shortest(number),
        };
        let (power, digits) = (last_power + digits.ilog10() as i32, digits.to_string());
        let digits = digits.trim_end_matches('0');
        let places = power.unsigned_abs() as usize;
        match power {
            -4..0 => write!(f, "{sign}0.{}{digits}", "0".repeat(places - 1)),
            0..16 if digits.len() <= places + 1 => write!(f, "{sign}{digits:0<0$}.0", places + 1),
            0..16 => write!(f, "{sign}{}.{}", &digits[..=places], &digits[places + 1..]),
            _ if digits.len() == 1 => write!(f, "{sign}{digits}e{power}"),
            _ => write!(f, "{sign}{}.{}e{power}", &digits[..1], &digits[1..]),
        }
    }
}

/// An integer of any size, lowest word first.
struct Natural(Vec<u32>);

impl From<u128> for Natural {
    fn from(integer: u128) -> Self {
        Self([0, 32, 64, 96].map(|shift| (integer >> shift) as u32).to_vec())
    }
}

impl Natural {
    fn multiply_add(&mut self, factor: u32, mut carry: u32) {
        for word in &mut self.0 {
            let sum = u64::from(*word) * u64::from(factor) + u64::from(carry);
            (*word, carry) = (sum as u32, (sum >> 32) as u32);
        }
        self.0.extend((carry != 0).then_some(carry));
    }

    /// Returns the remainder.
    fn divide(&mut self, divisor: u32) -> u64 {
        self.0.iter_mut().rev().fold(0, |remainder, word| {
            let dividend = remainder << 32 | u64::from(*word);
            *word = (dividend / u64::from(divisor)) as u32;
            dividend % u64::from(divisor)
        })
    }

    /// `±self * 2^twos * 10^tens`, to at least 96 bits.
    fn scaled(mut self, negative: bool, twos: i32, tens: i32) -> Real {
        /// The highest power of 5 that fits a word.
        const STEP: u32 = 13;
        // A division takes less than a word.
        let spare_words = 4 + tens.min(0).unsigned_abs().div_ceil(STEP) as usize;
        self.0.splice(..0, std::iter::repeat_n(0, spare_words));
        let mut is_inexact = false;
        for left in (1..=tens.unsigned_abs()).rev().step_by(STEP as usize) {
            match 5u32.pow(left.min(STEP)) {
                fives if tens < 0 => is_inexact |= self.divide(fives) != 0,
                fives => self.multiply_add(fives, 0),
            }
        }
        let lowest_kept = self.0.iter().rposition(|&word| word != 0).map_or(0, |top| top - 3);
        let (dropped, kept) = self.0.split_at(lowest_kept);
        let kept = kept[..4].iter().rev().fold(0, |kept, &word| kept << 32 | u128::from(word));
        is_inexact |= kept & 1 != 0 || dropped.iter().any(|&word| word != 0);
        let scale = twos + tens + 32 * (lowest_kept as i32 - spare_words as i32) + 1;
        Real::new(negative, kept >> 1 | u128::from(is_inexact), scale)
    }
}
