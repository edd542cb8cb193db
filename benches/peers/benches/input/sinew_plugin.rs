//! The workload through `bevy_sinew`. A frame also makes each player's command, and runs a tick of a world with no pawns.

use bevy_sinew::prelude::{Player, Players, SinewPlugin};
use bevy_sinew::sinew::content::Pack;
use sinew_core::Id;
use sinew_input::{Control, DeviceEvent};

use crate::Library;
use crate::bevy_peers::Empty;
use crate::workload::{Reading, Workload, signs};

pub struct Plugin {
    app: Empty,
    count: u32,
}

impl Plugin {
    pub fn new(work: &Workload, count: usize) -> Self {
        let count = count as u32;
        let pack = Pack::from_toml(&crate::sinew::definitions(work)).unwrap();
        let app = Empty::with(|app| {
            app.add_plugins(SinewPlugin::from_pack(pack));
            app.world_mut().spawn_batch((1..=count).map(Player));
        });
        Self { app, count }
    }
}

impl Library for Plugin {
    fn enter(&mut self, _: &Workload, context: usize) {
        let mut players = self.app.0.world_mut().resource_mut::<Players>();
        for number in 1..=self.count {
            let input = players.get_mut(number).unwrap().input_mut();
            input.clear_contexts();
            input.push_context(Id::from_index(context), 100, "game");
        }
        self.app.0.update();
    }

    fn frame(&mut self, key: Control, down: bool) {
        // The plugin gives the keyboard to player 1 alone.
        let event = if down { DeviceEvent::Press(key) } else { DeviceEvent::Release(key) };
        let mut players = self.app.0.world_mut().resource_mut::<Players>();
        for number in 2..=self.count {
            players.get_mut(number).unwrap().feed(Players::KEYBOARD, event);
        }

        self.app.frame(key, down);
    }

    fn read(&mut self, action: usize) -> Reading {
        let player = self.app.0.world().resource::<Players>().get(self.count).unwrap();
        let value = player.input().action(Id::from_index(action)).value;
        signs(value.x, value.y)
    }
}
