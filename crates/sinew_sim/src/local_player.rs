//! A player at this machine: from their devices to their pawn's command.

use sinew_core::{CellId, PawnId, Tick, Time, Vec2, math};
use sinew_input::{
    Aim, Command, Commander, DeviceEvent, DeviceId, InputConfigs, Miss, ModeId, PlayerInput,
};

use crate::{Content, ControllerId, Pawn, PawnDefId, Simulation, World};

type Place = (PawnDefId, Option<CellId>, Option<ModeId>);

/// One local player. Their context stack follows their pawn's cell and mode, so it also follows a rollback.
#[derive(Clone)]
pub struct LocalPlayer {
    controller: ControllerId,
    input: PlayerInput,
    commander: Commander,
    /// What their stack was planned for, once it has been.
    following: Option<Option<Place>>,
    /// The pawn whose aim was taken last, and when the game had set it.
    aimed: Option<(PawnId, Tick)>,
    on_rail: bool,
}

impl LocalPlayer {
    /// A player with the default keys.
    pub fn new(content: &Content, controller: ControllerId) -> Self {
        let input = PlayerInput::new(content.input.clone());
        let commander = Commander::new(&content.input);
        Self { controller, input, commander, following: None, aimed: None, on_rail: false }
    }

    /// This player under other content, with their keys and the contexts that the game pushed.
    pub fn under(&self, content: &Content) -> Self {
        Self {
            input: self.input.under(content.input.clone()),
            ..Self::new(content, self.controller)
        }
    }

    /// Makes their view start again from their pawn's aim, as after a rewind.
    pub fn adopt_aim(&mut self) {
        self.aimed = None;
    }

    /// Where they look at this moment, `since` their last command, with the input that no tick has taken yet.
    /// A camera that uses this is never a tick late. It changes nothing, and it allocates.
    pub fn view(&self, content: &Content, world: &World, since: Time) -> Aim {
        let Some(pawn) = world.pawn_of(self.controller) else { return self.commander.aim() };
        let mut ahead = self.clone();
        let since = since.max(Time::from_seconds(1e-5));
        ahead.follow_aim(pawn);
        ahead.commander.turn_left(
            pawn.mover.turned() * since.seconds() / content.tick_rate().tick_length().seconds(),
        );
        ahead.input.tick(since);
        ahead.commander.command(&ahead.input, &pawn.configs, since).aim
    }

    /// Takes the pawn's aim if the game has set it, or if the pawn is new to them.
    fn follow_aim(&mut self, pawn: &Pawn) {
        if self.aimed.replace((pawn.id(), pawn.turned_at)) != self.aimed {
            self.commander.set_aim(pawn.aim);
        }
    }

    /// Their controller.
    pub fn controller(&self) -> ControllerId {
        self.controller
    }

    /// Their actions, stack and keys.
    pub fn input(&self) -> &PlayerInput {
        &self.input
    }

    /// Their input, to push a menu's context or to rebind.
    pub fn input_mut(&mut self) -> &mut PlayerInput {
        &mut self.input
    }

    /// Their view, plan cursor and wheel.
    pub fn commander(&self) -> &Commander {
        &self.commander
    }

    /// Takes one device event, at any time.
    pub fn feed(&mut self, device: DeviceId, event: DeviceEvent) {
        self.input.feed(device, event);
    }

    /// Makes their command for the next tick of `world`. Call it once a tick.
    pub fn command(&mut self, content: &Content, world: &World) -> Command {
        let pawn = world.pawn_of(self.controller);
        let following = pawn.map(|pawn| (pawn.pawn_type, pawn.actor.cell(), pawn.mode));
        if self.following.replace(following) != Some(following) {
            let own =
                following.map_or(&[][..], |(pawn_type, ..)| &content.pawns[pawn_type].contexts);
            self.input.follow(following.and_then(|f| f.1), following.and_then(|f| f.2), own);
        }

        pawn.inspect(|pawn| self.follow_aim(pawn));
        self.commander.turn_left(pawn.map_or(0.0, |pawn| pawn.mover.turned()));

        // A game with cover of its own sets this itself, so it is left alone while the pawn has none.
        let rail = pawn.and_then(|pawn| self.rail(pawn));
        if std::mem::replace(&mut self.on_rail, rail.is_some()) || self.on_rail {
            self.input.set_cover(rail);
        }

        let dt = content.tick_rate().tick_length();
        self.input.tick(dt);

        let mut command = self.commander.command(
            &self.input,
            pawn.map_or(&InputConfigs::default(), |pawn| &pawn.configs),
            dt,
        );

        command.features.bits = pawn.map_or(0, |pawn| self.feature_bits(content, pawn));
        command
    }

    /// The line that the pawn is held to, as the player's stick sees it.
    fn rail(&self, pawn: &Pawn) -> Option<Vec2> {
        let rail = pawn.mover.frame().conjugate() * pawn.mover.rail?;
        let yaw = self.commander.aim().yaw();
        Some(Vec2::from_array(
            [Vec2::X, Vec2::Y].map(|axis| math::stick_to_world(axis, yaw).dot(rail)),
        ))
    }

    fn feature_bits(&self, content: &Content, pawn: &Pawn) -> u32 {
        let actions = pawn
            .features(content)
            .inputs()
            .map(|tag| pawn.configs.find_native(&content.input, tag?, Miss::Silent));

        let held = actions
            .map(|action| action.is_some_and(|action| self.input.action(action).is_triggered()));
        held.zip(0..32).fold(0, |bits, (held, bit)| bits | u32::from(held) << bit)
    }

    /// Makes their command for the next tick, and queues it.
    pub fn drive(&mut self, simulation: &mut Simulation) {
        let command = self.command(simulation.content(), simulation.world());
        simulation.command(self.controller, command);
    }
}
