//! Rebinding, and keeping each player's keys.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::core::Diagnostics;
use bevy_sinew::sinew::input::{BindingRef, Control, OnConflict, PlayerInput, PlayerSettings};

use super::Menu;
use crate::{Options, platform};

fn file(player: u32, options: &Options) -> PathBuf {
    options.data.join(format!("keys-{player}.toml"))
}

/// A player's keys, which are the defaults until they have changed any.
fn read(player: u32, options: &Options) -> Result<PlayerSettings, Diagnostics> {
    let path = file(player, options);
    platform::read(&path)?
        .map_or(Ok(default()), |text| PlayerSettings::from_toml(&path.display().to_string(), &text))
}

pub(super) fn save(input: &PlayerInput, player: u32, options: &Options) -> Result<(), String> {
    // A file that cannot be read is someone's work, and is left for them to mend.
    read(player, options)
        .map_err(|_| format!("Not saved: {} has problems.", file(player, options).display()))?;
    platform::write(&file(player, options), &input.settings().to_toml())
        .map_err(|problem| format!("Not saved: {}", problem.message))
}

/// Gives each player their keys, once they have joined and the pack is there.
pub(super) fn load(
    sinew: Res<Sinew>,
    options: Res<Options>,
    mut players: ResMut<Players>,
    mut loaded: Local<Vec<u32>>,
) {
    let present: Vec<_> =
        players.iter().map(|player| player.controller().0).filter(|_| sinew.is_ready()).collect();
    for &number in present.iter().filter(|number| !loaded.contains(number)) {
        match (read(number, &options), players.get_mut(number)) {
            (Ok(settings), Some(player)) => {
                for note in player.input_mut().set_settings(settings) {
                    warn!("{note}");
                }
            }
            (Err(problems), _) => error!("\n{problems}"),
            _ => {}
        }
    }

    *loaded = present;
}

/// What a binding does, as "Move left".
pub(super) fn purpose(input: &PlayerInput, binding: BindingRef) -> String {
    input.rules().binding(binding).map_or(String::new(), |def| {
        let toward =
            def.toward.map_or(String::new(), |toward| format!(" {toward:?}").to_lowercase());
        format!("{}{toward}", input.rules().actions()[def.action].name)
    })
}

pub(super) fn finish_listening(
    mut menu: ResMut<Menu>,
    mut players: ResMut<Players>,
    options: Res<Options>,
) {
    let Some((open, player)) =
        menu.0.as_mut().and_then(|open| players.get_mut(open.player).map(|player| (open, player)))
    else {
        return;
    };

    let input = player.input_mut();
    let Some((keys, binding)) =
        input.take_heard().and_then(|keys| Some((keys, open.listening.take()?)))
    else {
        return;
    };

    if matches!(keys.control(), Control::Escape | Control::Start) {
        return open.note.clear();
    }

    let note = match input.rebind(binding, Some(keys), OnConflict::Swap) {
        Ok(swapped) => swapped.first().map_or("Saved.".into(), |other| {
            format!("Swapped with {}, and saved.", purpose(input, *other))
        }),
        Err(fixed) => format!(
            "{} has that key, and cannot be changed.",
            fixed.first().map_or(String::new(), |other| purpose(input, *other))
        ),
    };

    open.note = save(input, open.player, &options).err().unwrap_or(note);
}
