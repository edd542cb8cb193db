//! What a game writes.

use sinew::core::StateHash;
use sinew::core::data::Value;
use sinew::input::{PlayerInput, PlayerSettings};
use sinew::prelude::*;

use super::{PACK, fixture, play, taken, text};

pub(super) fn replay(bytes: &[u8]) -> bool {
    let mut sealed = bytes.to_vec();
    let mut rest = sealed.get_mut(12..).unwrap_or_default();
    while let Some((length, after)) = rest.split_first_chunk_mut()
        && let Some((body, after)) =
            after.split_at_mut_checked(u32::from_le_bytes(*length) as usize)
        && let Some((sum, after)) = after.split_first_chunk_mut()
    {
        *sum = StateHash::of(&*body).0.to_le_bytes();
        rest = after;
    }

    let replay = taken(Replay::from_bytes("input", &sealed));
    replay.and_then(|replay| taken(replay.play(&PACK.content, |_| {}))).is_some()
}

/// The bytes are a save's `data`.
pub(super) fn save(bytes: &[u8]) -> bool {
    let Some(data) = text(bytes) else { return false };
    let sum =
        serde_json::from_str::<Value>(&data).map(|data| data.fingerprint()).unwrap_or_default();
    let file = format!(r#"{{"format":"sinew-save","version":1,"checksum":"{sum}","data":{data}}}"#);
    let Some(save) = taken(Save::from_json("input", &file)) else { return false };
    let content = &PACK.content;
    taken(save.flags(content));

    let world = taken(save.world(content))
        .or_else(|| taken(save.pawns_into(content, &World::new(content, None, 0))));
    world.map(|world| play(Simulation::new(content.clone(), world.value), 40)).is_some()
}

pub(super) fn save_seeds() -> Vec<Vec<u8>> {
    let file: Value = serde_json::from_slice(&fixture("save.json")).expect("it is JSON");
    vec![serde_json::to_vec(file.at("data")).expect("it was JSON")]
}

pub(super) fn settings(bytes: &[u8]) -> bool {
    let read = text(bytes).and_then(|text| taken(PlayerSettings::from_toml("input", &text)));
    let Some(settings) = read else { return false };
    let written = PlayerSettings::from_toml("output", &settings.to_toml());
    assert_eq!(written.as_ref(), Ok(&settings));
    PlayerInput::new(PACK.content.input().clone()).set_settings(settings);
    true
}
