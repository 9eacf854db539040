//! Small edits that often leave an input well formed, and so get past its reader. The fuzz targets share this file.

use crate::random::Random;

const EDGES: [u32; 16] = [0, 1, 2, 3, 4, 5, 16, 31, 32, 64, 255, 1024, 0xffff, 1 << 28, i32::MAX as u32, u32::MAX];

const QUALIFIERS: &[&str] = &[
    "flat",
    "centroid",
    "sample",
    "patch",
    "per_view",
    "per_primitive",
    "per_vertex",
    "compact",
    "invariant",
    "mediump",
    "explicit",
    "always_active_io",
    "explicit_xfb_offset",
    "is_xfb",
    "packed_streams",
    "high_half",
    "foreign",
    "index=1",
    "component=2",
    "stream=1",
    "location=31",
    "location=patch:1",
    "location=other",
    "location=color0",
    "location=packed16:0",
    "driver_location=0",
    "bindless",
    "exact",
    "volatile",
    "origin=7",
];

const TYPES: &[&str] = &[
    "f16",
    "f64",
    "f8",
    "u8",
    "i64",
    "bool",
    "f32x16",
    "f64x3",
    "f32x2x2",
    "[f32]",
    "[f32; 0]",
    "[f32x4; spec 2]",
    "foreign(1, 64)",
];

/// Repeats, drops or swaps items.
fn rearrange<T: Clone>(items: &mut Vec<T>, at: usize, random: &mut Random) {
    let other =
        if random.percent(70) { (at + random.below(4)).min(items.len() - 1) } else { random.below(items.len()) };
    match random.below(3) {
        0 => items.insert(other, items[at].clone()),
        1 => drop(items.remove(at)),
        _ => items.swap(at, other),
    }
}

pub fn edit_text(data: &[u8], random: &mut Random) -> Vec<u8> {
    let text = String::from_utf8_lossy(data);
    let mut lines: Vec<String> = text.lines().filter(|line| !line.starts_with("//>")).map(str::to_owned).collect();
    lines.push(String::new());
    let is_token = |c: char| c.is_ascii_alphanumeric() || "%@$_.".contains(c);
    let at = random.below(lines.len());
    let token =
        random.choose(lines[at].split(|c| !is_token(c)).filter(|token| !token.is_empty())).unwrap_or("f32").to_owned();
    match random.below(10) {
        0 | 1 => rearrange(&mut lines, at, random),
        2 | 3 => {
            let declarations = lines.iter_mut().filter(|line| line.contains("location"));
            let qualifier = random.pick(QUALIFIERS);
            random
                .choose(declarations)
                .into_iter()
                .for_each(|line| *line = line.replacen(" location", &format!(" {qualifier} location"), 1));
        }
        4 => {
            let (old, new) = (random.pick(&["f32x4", "f32x2", "f32", "i32", "u32"]), random.pick(TYPES));
            lines.iter_mut().for_each(|line| *line = line.replace(&format!("{old} "), &format!("{new} ")));
        }
        _ => {
            let is_alike =
                |other: &&str| other.starts_with(&token[..1]) || (token.len() > 3 && other.len() == token.len());
            let other = match token.parse::<u32>() {
                Ok(_) => random.pick(&EDGES).to_string(),
                Err(_) => random.choose(text.split(|c| !is_token(c)).filter(is_alike)).unwrap_or_default().into(),
            };
            let start = random.choose(lines[at].match_indices(&token).map(|(start, _)| start));
            start.into_iter().for_each(|start| lines[at].replace_range(start..start + token.len(), &other));
        }
    }
    lines.join("\n").into_bytes()
}

pub fn edit_spirv(data: &[u8], random: &mut Random) -> Vec<u8> {
    let words: Vec<u32> =
        data.chunks_exact(4).map(|word| u32::from_le_bytes([word[0], word[1], word[2], word[3]])).collect();
    let mut insts = vec![Vec::new()];
    let mut rest = &words[..];
    while let Some(&first) = rest.first() {
        let length = if first == 0x0723_0203 { 5 } else { (first >> 16).max(1) as usize };
        let (inst, after) = rest.split_at(length.min(rest.len()));
        insts.push(inst.to_vec());
        rest = after;
    }
    let (at, donor) = (random.below(insts.len()), random.pick(&insts));
    let (operand, choice) = (random.below(insts[at].len().max(1)), random.below(10));
    match insts[at].get_mut(operand) {
        Some(word) if choice > 1 && operand == 0 => {
            *word = *word & !0xffff | donor.first().map_or(0, |first| first & 0xffff)
        }
        Some(word) if choice > 2 => {
            let nearby = word.wrapping_add(random.below(7) as u32).wrapping_sub(3);
            let others = [random.pick(&EDGES), nearby, nearby, donor.get(operand).copied().unwrap_or(1)];
            *word = random.pick(&others);
        }
        Some(_) if choice == 2 => {
            insts[at].pop();
            insts[at][0] = insts[at][0].wrapping_sub(1 << 16);
        }
        _ => rearrange(&mut insts, at, random),
    }
    insts.concat().into_iter().flat_map(u32::to_le_bytes).collect()
}
