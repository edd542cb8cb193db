//! The workload through the two Bevy libraries. Each holds only the context in force, which is its cheapest way.

use bevy::input::InputPlugin;
use bevy::prelude::*;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant};
use bevy::time::TimeUpdateStrategy;
use bevy_enhanced_input::prelude as bei;
use bevy_enhanced_input::prelude::InputContextAppExt;
use leafwing_input_manager::prelude as lw;
use sinew_input::{Control, Toward};

use crate::Library;
use crate::workload::{Reading, Workload, signs};

#[derive(Clone, Copy)]
enum Input {
    Key(KeyCode),
    Mouse(MouseButton),
}

fn input(key: Control) -> Input {
    let variant = |name: &str| DynamicEnum::new(name, DynamicVariant::Unit);
    match key.name() {
        name if name.starts_with("Mouse") => {
            Input::Mouse(MouseButton::from_reflect(&variant(&name[5..])).unwrap())
        }
        name if name.len() == 1 => {
            Input::Key(KeyCode::from_reflect(&variant(&format!("Key{name}"))).unwrap())
        }
        name => Input::Key(KeyCode::from_reflect(&variant(name)).unwrap()),
    }
}

/// An app with no input library, whose time is subtracted from each library's. Each frame is one fixed tick long.
pub struct Empty(pub App);

impl Empty {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(add: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, InputPlugin));
        add(&mut app);
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.finish();
        app.update();
        Self(app)
    }
}

impl Library for Empty {
    fn enter(&mut self, _: &Workload, _: usize) {}

    fn frame(&mut self, key: Control, down: bool) {
        let world = self.0.world_mut();
        let state = if down {
            bevy::input::ButtonState::Pressed
        } else {
            bevy::input::ButtonState::Released
        };

        let window = Entity::PLACEHOLDER;
        match input(key) {
            Input::Key(key_code) => {
                let logical_key = bevy::input::keyboard::Key::Space;
                world.write_message(bevy::input::keyboard::KeyboardInput {
                    key_code,
                    logical_key,
                    state,
                    text: None,
                    repeat: false,
                    window,
                });
            }
            Input::Mouse(button) => {
                _ = world.write_message(bevy::input::mouse::MouseButtonInput {
                    button,
                    state,
                    window,
                })
            }
        }

        self.0.update();
    }

    fn read(&mut self, _: usize) -> Reading {
        [0, 0]
    }
}

#[derive(Component)]
struct Context;

#[derive(bei::InputAction)]
#[action_output(bool)]
struct Press;

#[derive(bei::InputAction)]
#[action_output(Vec2)]
struct Axes;

pub struct Enhanced {
    app: Empty,
    count: usize,
    players: Vec<Entity>,
    /// The last player's.
    actions: Vec<Option<Entity>>,
}

impl Enhanced {
    pub fn new(count: usize) -> Self {
        let app = Empty::with(|app| {
            _ = app.add_plugins(bei::EnhancedInputPlugin).add_input_context::<Context>()
        });
        Self { app, count, players: Vec::new(), actions: Vec::new() }
    }
}

impl Library for Enhanced {
    fn enter(&mut self, work: &Workload, context: usize) {
        let world = self.app.0.world_mut();
        for player in self.players.drain(..) {
            _ = world.despawn(player);
        }

        for _ in 0..self.count {
            let player = world.spawn(Context).id();
            self.players.push(player);
            self.actions = vec![None; work.axes.len()];

            for binding in &work.contexts[context] {
                let action = *self.actions[binding.action].get_or_insert_with(|| {
                    let shared = (
                        bei::ActionOf::<Context>::new(player),
                        bei::ActionSettings { consume_input: false, ..default() },
                    );

                    match work.axes[binding.action] {
                        true => world.spawn((bei::Action::<Axes>::new(), shared)).id(),
                        false => world.spawn((bei::Action::<Press>::new(), shared)).id(),
                    }
                });

                let source = match input(binding.key) {
                    Input::Key(key) => bei::Binding::from(key),
                    Input::Mouse(button) => bei::Binding::from(button),
                };

                let mut entity = world.spawn((source, bei::BindingOf(action)));
                if matches!(binding.toward, Some(Toward::Left | Toward::Down)) {
                    entity.insert(bei::Negate::all());
                }
                if matches!(binding.toward, Some(Toward::Up | Toward::Down)) {
                    entity.insert(bei::SwizzleAxis::YXZ);
                }
            }
        }

        self.app.0.update();
    }

    fn frame(&mut self, key: Control, down: bool) {
        self.app.frame(key, down);
    }

    fn read(&mut self, action: usize) -> Reading {
        let value = self.actions[action]
            .and_then(|entity| self.app.0.world().get::<bei::ActionValue>(entity));
        value.map_or([0, 0], |value| signs(value.as_axis2d().x, value.as_axis2d().y))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
struct Action(usize, bool);

impl lw::Actionlike for Action {
    fn input_control_kind(&self) -> leafwing_input_manager::InputControlKind {
        use leafwing_input_manager::InputControlKind::{Button, DualAxis};
        if self.1 { DualAxis } else { Button }
    }
}

pub struct Leafwing {
    app: Empty,
    players: Vec<Entity>,
    axes: Vec<bool>,
}

impl Leafwing {
    pub fn new(count: usize) -> Self {
        // Resolving clashes would only cost it time: the workload has no chords.
        let mut app = Empty::with(|app| {
            _ = app
                .add_plugins(lw::InputManagerPlugin::<Action>::default())
                .insert_resource(lw::ClashStrategy::PressAll)
        });

        let players = (0..count).map(|_| app.0.world_mut().spawn_empty().id()).collect();
        Self { app, players, axes: Vec::new() }
    }
}

impl Library for Leafwing {
    fn enter(&mut self, work: &Workload, context: usize) {
        self.axes = work.axes.clone();
        let mut map = lw::InputMap::<Action>::default();
        let bindings = &work.contexts[context];

        for binding in bindings.iter().filter(|binding| !work.axes[binding.action]) {
            match input(binding.key) {
                Input::Key(key) => map.insert(Action(binding.action, false), key),
                Input::Mouse(button) => map.insert(Action(binding.action, false), button),
            };
        }

        for action in (0..work.axes.len()).filter(|action| work.axes[*action]) {
            let keys = |toward| {
                bindings
                    .iter()
                    .filter(move |b| (b.action, b.toward) == (action, Some(toward)))
                    .map(|b| input(b.key))
            };

            for set in 0..keys(Toward::Right).count() {
                let key = |toward| {
                    if let Some(Input::Key(key)) = keys(toward).nth(set) {
                        key
                    } else {
                        KeyCode::F24
                    }
                };

                map.insert_dual_axis(
                    Action(action, true),
                    lw::VirtualDPad::new(
                        key(Toward::Up),
                        key(Toward::Down),
                        key(Toward::Left),
                        key(Toward::Right),
                    ),
                );
            }
        }

        for &player in &self.players {
            self.app
                .0
                .world_mut()
                .entity_mut(player)
                .insert((map.clone(), lw::ActionState::<Action>::default()));
        }

        self.app.0.update();
    }

    fn frame(&mut self, key: Control, down: bool) {
        self.app.frame(key, down);
    }

    fn read(&mut self, action: usize) -> Reading {
        let state = self
            .app
            .0
            .world()
            .get::<lw::ActionState<Action>>(self.players[self.players.len() - 1])
            .unwrap();

        match self.axes[action] {
            true => signs(
                state.axis_pair(&Action(action, true)).x,
                state.axis_pair(&Action(action, true)).y,
            ),
            false => [state.pressed(&Action(action, false)).into(), 0],
        }
    }
}
