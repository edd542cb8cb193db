//! The names of earlier releases, which keep working. `docs/upgrading.md` maps each to its new name.

/// The earlier name of [`WorldView`](crate::WorldView).
#[deprecated(note = "renamed to `WorldView`")]
pub type Surroundings = crate::WorldView;

/// The earlier name of [`BotState`](crate::BotState).
#[deprecated(note = "renamed to `BotState`")]
pub type Mind = crate::BotState;

/// The earlier name of [`SquadOrders`](crate::SquadOrders).
#[deprecated(note = "renamed to `SquadOrders`")]
pub type Staff = crate::SquadOrders;

/// The earlier name of [`TargetTrace`](crate::TargetTrace).
#[deprecated(note = "renamed to `TargetTrace`")]
pub type Sighting = crate::TargetTrace;

impl crate::Pawn {
    /// The earlier name of [`Self::loadout`].
    #[deprecated(note = "renamed to `loadout`")]
    pub fn arms(&self) -> &sinew_combat::Loadout {
        self.loadout()
    }

    /// The earlier name of [`Self::bot_state`].
    #[deprecated(note = "renamed to `bot_state`")]
    pub fn mind(&self) -> &crate::BotState {
        self.bot_state()
    }

    /// The earlier name of [`Self::squad_orders`].
    #[deprecated(note = "renamed to `squad_orders`")]
    pub fn staff(&self) -> &crate::SquadOrders {
        self.squad_orders()
    }
}

impl crate::Simulation {
    /// The earlier name of [`Self::world_view`].
    #[deprecated(note = "renamed to `world_view`")]
    pub fn surroundings(&self) -> &crate::WorldView {
        self.world_view()
    }

    /// The earlier name of [`Self::target_traces`].
    #[deprecated(note = "renamed to `target_traces`")]
    pub fn sightings(&self) -> &[crate::TargetTrace] {
        self.target_traces()
    }
}

impl crate::WorldView {
    /// The earlier name of [`Self::update`].
    #[deprecated(note = "renamed to `update`")]
    pub fn look_at(&mut self, content: &crate::Content, world: &crate::World) {
        self.update(content, world)
    }
}

impl crate::LocalPlayer {
    /// The earlier name of [`LocalPlayer::command_builder`](Self::command_builder).
    #[deprecated(note = "renamed to `command_builder`")]
    pub fn commander(&self) -> &sinew_input::CommandBuilder {
        self.command_builder()
    }
}
