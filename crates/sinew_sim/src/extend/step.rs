//! What a step written in Rust can reach of the world.

use crate::commands::queue::WorldCommand;
use crate::world::interaction::Interactor;
use crate::{Inventory, ItemId};
use sinew_ability::{StepContext, StepFailure};
use sinew_combat::{Loadout, WeaponDef, WeaponId};
use sinew_core::collision::Capsule;
use sinew_core::data::{RollbackState, StateBytes};
use sinew_core::{Quat, Table, Vec3};
use sinew_input::Aim;
use sinew_movement::{Mover, MoverDef};

use crate::world::states::States;
use crate::world::targeting::aim_along;
use crate::{Attacker, Content, HolderId, WorldCommands, WorldView};

/// Whose side a step's holder is on, and whom it belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Allegiance {
    /// The holder's team.
    pub team: Option<u8>,
    /// A pawn's squad within its team.
    pub squad: Option<u8>,
    /// The holder's player.
    pub player: Option<HolderId>,
    /// The holder that made an object, or a player's pawn.
    pub owner: Option<HolderId>,
}

/// Where a pawn or an object is, and where it looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// A pawn's feet, or an object's position.
    pub position: Vec3,
    /// A pawn's capsule. For an object it is the one point at the middle of its shapes.
    pub body: Capsule,
    /// Where the holder looks, in `frame`. An object looks level.
    pub aim: Aim,
    /// The rotation from the frame of the holder's gravity to the world.
    pub frame: Quat,
}

impl Viewpoint {
    pub(crate) fn of_pawn(mover: &Mover, def: &MoverDef, aim: Aim) -> Self {
        Self { position: mover.position, body: mover.capsule(def), aim, frame: mover.frame() }
    }

    /// The point that the holder looks and shoots from.
    pub fn eyes(&self) -> Vec3 {
        self.body.axis()[1]
    }

    /// The unit vector that the holder looks along, in the world.
    pub fn look(&self) -> Vec3 {
        self.frame * self.aim.direction()
    }

    /// The aim that looks from the holder's eyes at a point.
    pub fn aim_at(&self, point: Vec3) -> Aim {
        aim_along(self.frame.conjugate() * (point - self.eyes()), [0.0; 2])
    }
}

mod sealed {
    #[expect(unnameable_types, reason = "it keeps other types from implementing `WorldStep`")]
    pub trait Sealed {}

    impl Sealed for sinew_ability::StepContext<'_, '_> {}
}

/// The world, as a [`CustomStep`](sinew_ability::CustomStep) reaches it through its context. Each call fails with the
/// cause that the step should report, so a step can use `?` within [`StepContext::attempt`].
///
/// ```
/// use sinew_ability::{CustomStep, Flow, StepContext, StepFailure};
/// use sinew_sim::{Channel, Filter, WorldStep};
///
/// /// Pulls the first pawn along the aim.
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Hook { range: f32 }
///
/// impl Hook {
///     fn pull(&self, step: &mut StepContext) -> Result<Flow, StepFailure> {
///         let own = step.viewpoint()?;
///         let filter = Filter::new(Channel::Shots).ignoring(step.actor().id()).with_pawns();
///         let hit = step.view()?.cast_ray(step.content()?, own.eyes(), own.look(), self.range, filter);
///
///         let pawn = hit.and_then(|hit| hit.holder).ok_or(StepFailure::NoTarget)?;
///         step.commands()?.push(pawn, own.look() * -10.0);
///         Ok(Flow::Done)
///     }
/// }
///
/// impl CustomStep for Hook {
///     type State = ();
///     fn update(&self, (): &mut (), step: &mut StepContext) -> Flow {
///         step.attempt(|step| self.pull(step))
///     }
/// }
/// ```
#[expect(clippy::missing_errors_doc, reason = "the trait's own documentation says it once")]
pub trait WorldStep: sealed::Sealed {
    /// The pack's definitions.
    fn content(&self) -> Result<&Content, StepFailure>;

    /// The rest of the world, to read.
    fn view(&self) -> Result<&WorldView, StepFailure>;

    /// Changes to the rest of the world.
    fn commands(&mut self) -> Result<&mut WorldCommands, StepFailure>;

    /// Whose side the step's holder is on.
    fn allegiance(&self) -> Allegiance;

    /// Where the step's holder is now, if it is a pawn or an object.
    fn viewpoint(&self) -> Result<Viewpoint, StepFailure>;

    /// The step's holder as the source of a shot or a hit.
    fn attacker(&self) -> Result<Attacker, StepFailure>;

    /// The state of type `S` of the step's own holder, or the default if it has none.
    fn state<S: RollbackState>(&self) -> S;

    /// Sets a state of the step's own holder, at once. It fails with `NoWorld` if `S` was not added to the extensions.
    fn set_state<S: RollbackState>(&mut self, state: &S) -> Result<(), StepFailure>;

    /// The items of the step's holder, if it is a pawn or an object.
    fn inventory(&self) -> Result<&Inventory, StepFailure>;

    /// Destroys `count` of the holder's items at once, so that no other step can spend them. If it has fewer, it loses none.
    fn spend_items(&mut self, item: ItemId, count: u16) -> Result<(), StepFailure>;

    /// The best object that the step's pawn can interact with.
    fn best_interaction(&self) -> Result<HolderId, StepFailure>;

    /// Whether the step's pawn can interact with an object, best or not.
    fn can_interact(&self, object: HolderId) -> bool;

    /// Changes the weapons of the step's pawn, with their definitions at hand.
    fn with_loadout<T>(
        &mut self,
        change: impl FnOnce(&mut Loadout, &Table<WeaponId, WeaponDef>) -> T,
    ) -> Result<T, StepFailure>;
}

impl WorldStep for StepContext<'_, '_> {
    fn content(&self) -> Result<&Content, StepFailure> {
        self.part().ok_or(StepFailure::NoWorld)
    }

    fn view(&self) -> Result<&WorldView, StepFailure> {
        self.part().ok_or(StepFailure::NoWorld)
    }

    fn commands(&mut self) -> Result<&mut WorldCommands, StepFailure> {
        self.part_mut().ok_or(StepFailure::NoWorld)
    }

    fn allegiance(&self) -> Allegiance {
        self.part().copied().unwrap_or_default()
    }

    fn viewpoint(&self) -> Result<Viewpoint, StepFailure> {
        let of_pawn = || Some(Viewpoint::of_pawn(self.part()?, self.part()?, *self.part()?));
        of_pawn().or_else(|| self.part().copied()).ok_or(StepFailure::NoPlace)
    }

    fn inventory(&self) -> Result<&Inventory, StepFailure> {
        self.part().ok_or(StepFailure::NoPlace)
    }

    fn spend_items(&mut self, item: ItemId, count: u16) -> Result<(), StepFailure> {
        let holder = self.actor().id();
        let inventory = self.part_mut::<Inventory>().ok_or(StepFailure::NoPlace)?;
        if inventory.count(item) < count.into() {
            return Err(StepFailure::NoItem);
        }

        inventory.remove(item, count);
        self.commands()?.queue.push(WorldCommand::ItemsSpent { holder, item, amount: count });
        Ok(())
    }

    fn best_interaction(&self) -> Result<HolderId, StepFailure> {
        interactor(self)?.best(self.view()?).ok_or(StepFailure::NothingInRange)
    }

    fn can_interact(&self, object: HolderId) -> bool {
        interactor(self)
            .ok()
            .zip(self.view().ok())
            .is_some_and(|(pawn, view)| pawn.can_use(view, object))
    }

    fn attacker(&self) -> Result<Attacker, StepFailure> {
        let content = self.content()?;
        Ok(Attacker::new(content, self.actor(), self.allegiance())
            .remembering(content, self.actor()))
    }

    fn state<S: RollbackState>(&self) -> S {
        let states = self.part::<States>().zip(self.part::<Content>());
        states.and_then(|(states, content)| states.get(content)).unwrap_or_default()
    }

    fn set_state<S: RollbackState>(&mut self, state: &S) -> Result<(), StepFailure> {
        let kind = self.content()?.extensions.state_kind(std::any::TypeId::of::<S>());
        let bytes = StateBytes::new(kind.ok_or(StepFailure::NoWorld)?, state);

        let states = self.part_mut::<States>().ok_or(StepFailure::NoWorld)?;
        states.set(bytes.ok_or(StepFailure::StateTooLarge)?);
        Ok(())
    }

    fn with_loadout<T>(
        &mut self,
        change: impl FnOnce(&mut Loadout, &Table<WeaponId, WeaponDef>) -> T,
    ) -> Result<T, StepFailure> {
        let weapon_table = self.content()?.weapon_table.clone();
        let loadout = self.part_mut::<Loadout>().ok_or(StepFailure::NotAPawn)?;
        Ok(change(loadout, &weapon_table.weapons))
    }
}

/// The step's pawn, as it looks for something to use.
fn interactor<'s>(step: &'s StepContext<'_, '_>) -> Result<Interactor<'s>, StepFailure> {
    step.part::<Mover>().ok_or(StepFailure::NotAPawn)?;
    Ok(Interactor {
        content: step.content()?,
        actor: step.actor(),
        inventory: step.inventory()?,
        team: step.allegiance().team,
        viewpoint: step.viewpoint()?,
    })
}
