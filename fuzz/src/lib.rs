//! What the fuzz targets share.

const EXTREMES: [&str; 16] = [
    "0",
    "-1",
    "1",
    "255",
    "65535",
    "16001",
    "4294967295",
    "18446744073709551615",
    "9e9",
    "3e38",
    "-3e38",
    "1e19",
    "1e-5",
    "1e-40",
    "nan",
    "inf",
];

/// Mutates text. Half of the time it makes one number extreme, which changing bytes seldom does without spoiling the syntax.
pub fn mutate(bytes: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let text = &bytes[..size];
    let seed = seed as usize;
    let is_start = |at: &usize| {
        text[*at].is_ascii_digit()
            && (*at == 0 || !text[at - 1].is_ascii_alphanumeric() && text[at - 1] != b'.')
    };

    let starts: Vec<_> = (0..size).filter(is_start).collect();
    if seed.is_multiple_of(2)
        && let Some(&start) = starts.get(seed / 32 % starts.len().max(1))
    {
        let length = text[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit() || b".e".contains(byte))
            .count();

        let changed =
            [&text[..start], EXTREMES[seed / 2 % 16].as_bytes(), &text[start + length..]].concat();
        if changed.len() <= room {
            bytes[..changed.len()].copy_from_slice(&changed);
            return changed.len();
        }
    }

    libfuzzer_sys::fuzzer_mutate(bytes, size, room)
}
