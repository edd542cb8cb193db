//! The file of a whole pack.

use sinew::content::Bundle;
use sinew::core::StateHash;
use sinew::prelude::*;

use super::{fixture, taken};

/// Where a bundle's length starts. Its hash and its body follow.
const LENGTH_AT: usize = 12;

pub(super) fn bundle(bytes: &[u8]) -> bool {
    let mut sealed = bytes.to_vec();
    if let Some((sums, body)) =
        sealed.get_mut(LENGTH_AT..).and_then(<[u8]>::split_first_chunk_mut::<16>)
    {
        sums[..8].copy_from_slice(&(body.len() as u64).to_le_bytes());
        sums[8..].copy_from_slice(&StateHash::of(&*body).0.to_le_bytes());
    }

    let Some(bundle) = taken(Bundle::from_bytes("input", &sealed)) else { return false };
    taken(Pack::load_with(bundle.files(), &Extensions::default())).is_some()
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    vec![fixture("pack.sinew")]
}
