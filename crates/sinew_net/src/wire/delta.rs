//! Bytes, as their difference from earlier bytes.
//!
//! State is a run of variable-length fields, so what has not changed may have moved. A delta is therefore
//! new bytes and copies in turn, and each copy says how far it is from where the last one left off.

use super::{MAX_MESSAGE, Malformed, Read, Reader, Writer};

/// A copy is worth its cost from this length on.
const LEAST_COPY: usize = 3;
/// The least size of the table that finds four bytes among the old ones. It has two slots for each four, or more.
const MIN_SLOTS: usize = 256;

/// Old bytes that equal the next new ones.
struct Match {
    place: usize,
    length: usize,
}

/// The place of four bytes in that table, whose size is a power of two: the top bits of a multiplicative hash.
fn slot(window: &[u8; 4], slots: usize) -> usize {
    (u32::from_le_bytes(*window).wrapping_mul(0x9E37_79B1) >> (32 - slots.ilog2())) as usize
}

/// The length of the start that two slices share.
#[inline]
fn common(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let mut whole = 0;
    for (a, b) in words {
        let differing = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if differing != 0 {
            return whole + differing.trailing_zeros() as usize / 8;
        }
        whole += 8;
    }
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

/// A place in `old` that may start as `new` does. The table has every fourth place, so four of the new ones are tried.
fn find_far(places: &[u32], old: &[u8], new: &[u8]) -> Option<usize> {
    if places.is_empty() {
        return None;
    }

    new.array_windows().take(4).enumerate().find_map(|(skipped, window)| {
        let place = places[slot(window, places.len())] as usize;
        let start = place.checked_sub(skipped)?;
        (old.get(start..)?.first_chunk::<4>() == new.first_chunk()).then_some(start)
    })
}

/// The delta that turns `old` into `new`.
pub(crate) fn between(old: &[u8], new: &[u8]) -> Vec<u8> {
    // Bytes seldom move far unless the length changes, so only then are the old ones put in a table.
    let mut places = Vec::new();
    if old.len().abs_diff(new.len()) > 1 {
        places.resize((old.len() / 2).next_power_of_two().max(MIN_SLOTS), 0_u32);
        for (window, at) in old.as_chunks().0.iter().zip((0_usize..).step_by(4)) {
            let slot = slot(window, places.len());
            places[slot] = at as u32;
        }
    }

    let mut out = Writer::with_capacity(128);
    // New bytes start at `start`, where the last copy left off at `from` in the old ones.
    let mut start = 0;
    let mut from = 0;
    let mut at = 0;

    while at < new.len() {
        let level = from + at - start;
        let copy_at = |place: usize| Match {
            place,
            length: common(old.get(place..).unwrap_or_default(), &new[at..]),
        };
        let mut best = copy_at(level);

        if best.length < 8 {
            let elsewhere = find_far(&places, old, &new[at..]);
            for place in [level.saturating_sub(1), level + 1].into_iter().chain(elsewhere) {
                // Moving costs bits, and a far place costs more.
                let toll = 1 + place.abs_diff(level).min(3);
                let other = copy_at(place);
                if other.length >= best.length + toll {
                    best = other;
                }
            }
        }

        if best.length < LEAST_COPY {
            at += 1;
            continue;
        }

        write_new(&new[start..at], &mut out);
        out.number(best.length as u32, 4);
        out.change(best.place as i32 - level as i32, 2);
        at += best.length;
        start = at;
        from = best.place + best.length;
    }

    write_new(&new[start..], &mut out);
    out.number(0, 4);
    out.finish()
}

fn write_new(bytes: &[u8], out: &mut Writer) {
    out.number(bytes.len() as u32, 2);
    out.raw(bytes);
}

/// Applies a delta to `old`. One that copies from outside it, or grows past [`MAX_MESSAGE`], is [`Malformed`].
pub(crate) fn apply(old: &[u8], delta: &[u8]) -> Read<Vec<u8>> {
    let mut read = Reader::new(delta);
    let mut new = Vec::with_capacity(old.len());
    let mut from = 0_usize;

    loop {
        for _ in 0..read.number(2)? {
            new.push(read.bits(8)? as u8);
            from += 1;
        }

        let length = read.number(4)? as usize;
        if length == 0 {
            return Ok(new);
        }

        from = from.checked_add_signed(read.change(2)? as isize).ok_or(Malformed)?;
        let copied = old.get(from..).and_then(|rest| rest.get(..length));
        new.extend(copied.filter(|_| new.len() + length <= MAX_MESSAGE).ok_or(Malformed)?);
        from += length;
    }
}

#[cfg(test)]
mod tests {
    use sinew_core::Rng;

    use super::*;

    #[test]
    fn any_edit_comes_back_and_a_small_one_is_small() {
        let mut rng = Rng::new(1);
        for _ in 0..500 {
            let old: Vec<u8> = (0..rng.below(900)).map(|_| rng.below(256) as u8).collect();
            let mut new = old.clone();
            let edits = rng.below(6);

            for _ in 0..edits {
                let at = rng.below(new.len() as u32 + 1) as usize;
                let cut = (at + rng.below(40) as usize).min(new.len());
                new.splice(at..cut, [rng.below(256) as u8; 2]);
            }

            let delta = between(&old, &new);
            assert_eq!(apply(&old, &delta), Ok(new));
            assert!(delta.len() <= 6 + 12 * edits as usize, "{} for {edits}", delta.len());
        }
    }
}
