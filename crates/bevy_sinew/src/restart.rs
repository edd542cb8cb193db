//! Starting a new world, with the same pack or another.

use bevy::prelude::*;

use crate::{Players, Sinew, asset};

/// The pack that a new world starts with.
pub(crate) enum NextPack {
    Same,
    /// The pack in this folder of the assets.
    In(String),
}

impl Sinew {
    /// Gives up the world, and starts an empty one in a level of the same pack, on the next frame.
    ///
    /// Any match is left, and every entity of the old world is despawned. Players lose their contexts and their own bindings.
    /// [`PackChanged`](crate::PackChanged) is triggered once the new world is there to spawn pawns in.
    pub fn restart(&mut self, level: Option<&str>) {
        self.give_up_world(level);
        self.restart.get_or_insert(NextPack::Same);
    }

    /// As [`Sinew::restart`], with the pack in another folder of the assets. The world waits until that has loaded.
    /// It needs a plugin from [`SinewPlugin::new`](crate::SinewPlugin::new).
    pub fn change_pack(&mut self, folder: impl Into<String>, level: Option<&str>) {
        self.give_up_world(level);
        self.restart = Some(NextPack::In(folder.into()));
    }

    fn give_up_world(&mut self, level: Option<&str>) {
        #[cfg(feature = "udp")]
        self.leave_match();
        self.reset_world();

        let others = [&mut self.object_entities, &mut self.holder_entities].map(std::mem::take);
        self.stale_entities.extend(others.into_iter().flat_map(|entities| entities.into_values()));
        self.queued_commands.clear();
        self.level = level.map(Into::into);
        self.set_paused(false);
        self.ready = false;
    }
}

/// Starts the world that [`Sinew::restart`] or [`Sinew::change_pack`] has asked for.
pub(crate) fn carry_out(world: &mut World) {
    if world.resource::<Sinew>().restart.is_none() {
        return;
    }

    world.insert_resource(Players::default());
    let mut sinew = world.resource_mut::<Sinew>();
    match sinew.restart.take() {
        Some(NextPack::In(folder)) => asset::switch_to(world, &folder),
        _ => {
            let pack = sinew.pack.clone();
            asset::install(world, Ok(pack));
        }
    }
}
