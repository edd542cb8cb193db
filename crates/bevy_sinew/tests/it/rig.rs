//! An app whose frames are as long as a test says.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_sinew::prelude::*;

pub(crate) fn packs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packs")
}

pub(crate) fn plugin_for(pack: &str) -> SinewPlugin {
    SinewPlugin::from_pack(Pack::load(packs().join(pack)).unwrap())
}

#[derive(Deref, DerefMut)]
pub(crate) struct Game(pub App);

impl Game {
    pub(crate) fn new<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins(MinimalPlugins).add_plugins(plugins);
        app.finish();

        let mut game = Self(app);
        game.frame(0.0);
        game
    }

    /// The starter's hero on the plane, after its first tick.
    pub(crate) fn with_hero() -> (Self, Entity) {
        let mut game = Self::new(plugin_for("starter"));
        let hero = game.spawn((Pawn::new("Hero"), Player(1)));
        game.ticks(1);
        (game, hero)
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    /// One frame that is so many ticks long.
    pub(crate) fn frame(&mut self, ticks: f32) -> &mut Self {
        let tick = self.world().resource::<Time<Fixed>>().timestep();
        let length = tick * ticks as u32
            + Duration::from_nanos((tick.as_nanos() as f32 * ticks.fract()).ceil() as u64);
        self.insert_resource(TimeUpdateStrategy::ManualDuration(length)).update();
        self
    }

    /// So many frames of one tick.
    pub(crate) fn ticks(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            _ = self.frame(1.0);
        }
        self
    }

    pub(crate) fn send(&mut self, message: impl Message) -> &mut Self {
        self.world_mut().write_message(message);
        self
    }

    pub(crate) fn key(&mut self, key_code: KeyCode, down: bool) -> &mut Self {
        let state = if down { ButtonState::Pressed } else { ButtonState::Released };
        let window = Entity::PLACEHOLDER;
        self.send(KeyboardInput {
            key_code,
            logical_key: Key::Dead(None),
            state,
            text: None,
            repeat: false,
            window,
        })
    }

    pub(crate) fn tap(&mut self, key: KeyCode) -> &mut Self {
        self.key(key, true).key(key, false)
    }

    pub(crate) fn button(&mut self, button: MouseButton, down: bool) -> &mut Self {
        self.send(MouseButtonInput {
            button,
            state: if down { ButtonState::Pressed } else { ButtonState::Released },
            window: Entity::PLACEHOLDER,
        })
    }

    /// In counts to the right and down, as Bevy gives them.
    pub(crate) fn mouse(&mut self, x: f32, y: f32) -> &mut Self {
        self.send(MouseMotion { delta: Vec2::new(x, y) })
    }

    pub(crate) fn order(
        &mut self,
        entity: Entity,
        give: impl FnOnce(&mut EntityCommands),
    ) -> &mut Self {
        give(&mut self.world_mut().commands().entity(entity));
        self.world_mut().flush();
        self
    }

    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub(crate) fn at(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    pub(crate) fn sinew(&mut self) -> Mut<'_, Sinew> {
        self.world_mut().resource_mut()
    }

    pub(crate) fn tick(&self) -> u32 {
        self.world().resource::<Sinew>().simulation().world().tick().0
    }

    /// Collects what `note` makes of each event from now on.
    pub(crate) fn watch<E: Event, T: Clone + Send + 'static>(
        &mut self,
        note: impl Fn(&E) -> Option<T> + Send + Sync + 'static,
    ) -> impl Fn() -> Vec<T> + 'static {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let shared = seen.clone();
        self.add_observer(move |event: On<E>| shared.lock().unwrap().extend(note(event.event())));
        move || seen.lock().unwrap().clone()
    }
}

#[track_caller]
pub(crate) fn near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.distance(expected.into()) < 0.011, "{actual} is not {expected:?}");
}
