//! Fast hashing and comparing of member names, without a loop for the short ones.

/// Up to this length, `ends` holds every byte.
const SHORT: usize = 16;

#[inline(always)]
fn ends(bytes: &[u8]) -> (u64, u64) {
    if let Some((a, b)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        (u64::from_le_bytes(*a), u64::from_le_bytes(*b))
    } else if let Some((a, b)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        (u32::from_le_bytes(*a).into(), u32::from_le_bytes(*b).into())
    } else if let Some((a, b)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        (u16::from_le_bytes(*a).into(), u16::from_le_bytes(*b).into())
    } else {
        (bytes.first().map_or(0, |&only| only.into()), 0)
    }
}

#[inline(always)]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && if a.len() <= SHORT { ends(a) == ends(b) } else { a == b }
}

/// A hash under which no two catalogued names collide. The compiler computes it for a literal.
#[inline(always)]
pub fn fingerprint(name: &str) -> u64 {
    let bytes = name.as_bytes();
    let (first, last) = ends(bytes);
    let middle = if bytes.len() > SHORT { ends(&bytes[bytes.len() / 2 - 4..]).0 } else { 0 };
    let mix = |word: u64| word.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    mix(mix(mix(first) ^ last) ^ middle.rotate_left(8) ^ bytes.len() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_counts_at_every_length() {
        for length in 0..2 * SHORT {
            let plain = vec![b'a'; length];
            assert!(same_bytes(&plain, &plain.clone()));
            assert!(!same_bytes(&plain, &vec![b'a'; length + 1]));
            for at in 0..length {
                let mut changed = plain.clone();
                changed[at] = b'b';
                assert!(!same_bytes(&plain, &changed), "byte {at} of {length}");
            }
        }
    }
}
