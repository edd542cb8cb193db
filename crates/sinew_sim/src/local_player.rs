//! A player at this machine: from their devices to their pawn's command.

use sinew_core::{CellId, PawnId, Tick, Time, Vec2, math};
use sinew_input::{
    Aim, Command, CommandBuilder, DeviceEvent, DeviceId, InputConfigs, Miss, ModeId, PlayerInput,
};

use crate::{Content, ControllerId, Pawn, PawnDefId, Simulation, World};

/// What decides a player's context stack: their pawn's type, cell and mode.
#[derive(Clone, Copy, PartialEq)]
struct StackKey {
    pawn_type: PawnDefId,
    cell: Option<CellId>,
    mode: Option<ModeId>,
}

/// One local player. Their context stack follows their pawn's cell and mode, so it also follows a rollback.
#[derive(Clone)]
pub struct LocalPlayer {
    controller: ControllerId,
    input: PlayerInput,
    command_builder: CommandBuilder,
    /// What the context stack was last planned for. The inner `None` is a player with no pawn.
    following: Option<Option<StackKey>>,
    /// The pawn whose aim was taken last, and when the game had set it.
    aimed: Option<(PawnId, Tick)>,
    /// Whether the pawn was held to a line of cover on the last tick.
    on_rail: bool,
}

impl LocalPlayer {
    /// A player with the default keys.
    pub fn new(content: &Content, controller: ControllerId) -> Self {
        let input = PlayerInput::new(content.input.clone());
        let command_builder = CommandBuilder::new(&content.input);
        Self { controller, input, command_builder, following: None, aimed: None, on_rail: false }
    }

    /// This player under other content, with their keys, what they hold down, and the contexts that the game pushed.
    pub fn under(&self, content: &Content) -> Self {
        Self {
            input: self.input.under(content.input.clone()),
            ..Self::new(content, self.controller)
        }
    }

    /// Makes the player's view start again from their pawn's aim, as after a rewind.
    pub fn adopt_aim(&mut self) {
        self.aimed = None;
    }

    /// Where the player looks at this moment, `since` their last command, with the input that no tick has taken yet.
    /// A camera that uses this is never a tick late. It changes nothing, and it allocates.
    pub fn view(&self, content: &Content, world: &World, since: Time) -> Aim {
        let Some(pawn) = world.pawn_of(self.controller) else { return self.command_builder.aim() };
        let mut ahead = self.clone();
        let since = since.max(Time::from_seconds(1e-5));
        ahead.follow_aim(pawn);
        let tick_seconds = content.tick_rate().tick_length().seconds();
        ahead.command_builder.turn_left(pawn.mover.turned() * since.seconds() / tick_seconds);
        ahead.input.tick(since);
        ahead.command_builder.command(&ahead.input, &pawn.configs, since).aim
    }

    /// Takes the pawn's aim if the game has set it, or if the pawn is new to the player.
    fn follow_aim(&mut self, pawn: &Pawn) {
        let aimed = Some((pawn.id(), pawn.turned_at));
        if self.aimed != aimed {
            self.aimed = aimed;
            self.command_builder.set_aim(pawn.aim);
        }
    }

    /// The controller that the player's commands go to.
    pub fn controller(&self) -> ControllerId {
        self.controller
    }

    /// The player's actions, context stack and keys.
    pub fn input(&self) -> &PlayerInput {
        &self.input
    }

    /// The player's input, to push a menu's context or to rebind.
    pub fn input_mut(&mut self) -> &mut PlayerInput {
        &mut self.input
    }

    /// The player's view, plan cursor and wheel.
    pub fn command_builder(&self) -> &CommandBuilder {
        &self.command_builder
    }

    /// Takes one device event, at any time.
    pub fn feed(&mut self, device: DeviceId, event: DeviceEvent) {
        self.input.feed(device, event);
    }

    /// Makes the player's command for the next tick of `world`. Call it once a tick.
    pub fn command(&mut self, content: &Content, world: &World) -> Command {
        let pawn = world.pawn_of(self.controller);
        self.follow_contexts(content, pawn);
        if let Some(pawn) = pawn {
            self.follow_aim(pawn);
        }
        self.command_builder.turn_left(pawn.map_or(0.0, |pawn| pawn.mover.turned()));
        self.follow_rail(pawn);

        let dt = content.tick_rate().tick_length();
        self.input.tick(dt);

        let no_configs = InputConfigs::default();
        let configs = pawn.map_or(&no_configs, |pawn| &pawn.configs);
        let mut command = self.command_builder.command(&self.input, configs, dt);

        command.features.bits = pawn.map_or(0, |pawn| self.feature_bits(content, pawn));
        command
    }

    /// Plans the context stack again if the pawn's type, cell or mode has changed.
    fn follow_contexts(&mut self, content: &Content, pawn: Option<&Pawn>) {
        let key = pawn.map(|pawn| StackKey {
            pawn_type: pawn.pawn_type,
            cell: pawn.actor.cell(),
            mode: pawn.mode,
        });
        if self.following == Some(key) {
            return;
        }

        self.following = Some(key);
        match key {
            Some(key) => {
                self.input.follow(key.cell, key.mode, &content.pawns[key.pawn_type].contexts)
            }
            None => self.input.follow(None, None, &[]),
        };
    }

    /// Tells the input of the pawn's cover. A game with cover of its own sets that itself, so it is left alone
    /// while the pawn has none.
    fn follow_rail(&mut self, pawn: Option<&Pawn>) {
        let rail = pawn.and_then(|pawn| self.rail(pawn));
        if self.on_rail || rail.is_some() {
            self.input.set_cover(rail);
        }
        self.on_rail = rail.is_some();
    }

    /// The line that the pawn is held to, as the player's stick sees it.
    fn rail(&self, pawn: &Pawn) -> Option<Vec2> {
        let rail = pawn.mover.frame().conjugate() * pawn.mover.rail?;
        let yaw = self.command_builder.aim().yaw();
        let right = math::stick_to_world(Vec2::X, yaw);
        let forward = math::stick_to_world(Vec2::Y, yaw);
        Some(Vec2::new(right.dot(rail), forward.dot(rail)))
    }

    /// One bit for each input of the pawn's movement features, set while its action is triggered.
    fn feature_bits(&self, content: &Content, pawn: &Pawn) -> u32 {
        let mut bits = 0;
        for (tag, bit) in pawn.features(content).inputs().zip(0..u32::BITS) {
            let action =
                tag.and_then(|tag| pawn.configs.find_native(&content.input, tag, Miss::Silent));
            if action.is_some_and(|action| self.input.action(action).is_triggered()) {
                bits |= 1 << bit;
            }
        }
        bits
    }

    /// Makes the player's command for the next tick, and queues it.
    pub fn drive(&mut self, simulation: &mut Simulation) {
        let command = self.command(simulation.content(), simulation.world());
        simulation.command(self.controller, command);
    }
}
