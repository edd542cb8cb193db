//! What a bot remembers from tick to tick.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_ability::Target;
use sinew_core::{PawnId, Time, Vec2, Vec3, math};
use sinew_nav::{Navigator, Progress};

use crate::pawn::optional_part::Blank;
use crate::{BehaviorId, TaskMemory};

/// What a unit has been told to do. Places on the plan are (x, −z).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Order {
    /// Go there, and fight no one on the way.
    Go(Vec2),
    /// Go there, and stop to fight.
    Attack(Vec2),
    /// Stay, and fight whoever comes.
    Hold,
    /// Stay, and fight only those within so many degrees of the way to a point, and no further off than it.
    Watch(Vec2, f32),
    /// As `Go`, to a point of the world, which also says the floor.
    GoTo(Vec3),
}

impl Order {
    /// Whether the order's numbers can be used.
    pub(crate) fn is_sound(&self) -> bool {
        match *self {
            Self::Go(place) | Self::Attack(place) => place.is_finite(),
            Self::Hold => true,
            Self::Watch(place, half_angle) => place.is_finite() && half_angle.is_finite(),
            Self::GoTo(point) => math::in_world(point),
        }
    }
}

/// What a bot knows of an enemy that it has seen, heard or been told of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// The last known place.
    pub at: Vec3,
    /// How sure the bot is, from 0 to 1.
    pub suspicion: f32,
}

impl Contact {
    /// A contact at a place.
    pub fn new(at: Vec3, suspicion: f32) -> Self {
        Self { at, suspicion }
    }
}

/// How far a bot has got with a behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Activity {
    /// The behaviour.
    pub behavior: BehaviorId,
    /// The index of the running task. It is past the last once all are done.
    pub task: u8,
    /// What the running task keeps.
    pub memory: TaskMemory,
    /// What the latest `pick` has chosen.
    pub picked: Option<Target>,
}

impl Activity {
    /// The start of a behaviour.
    pub fn new(behavior: BehaviorId) -> Self {
        Self { behavior, task: 0, memory: TaskMemory::default(), picked: None }
    }
}

/// A bot's state.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BotState {
    /// Pending orders, the next one first.
    pub(crate) orders: ArrayVec<Order, 8>,
    /// The enemy that the bot saw when it last looked.
    pub enemy: Option<PawnId>,
    /// Whether the bot has been hit, and so looks all round.
    pub alert: bool,
    /// The place on the plan that the bot walks to while it has nothing to do.
    pub roaming: Option<Vec2>,

    /// What the bot knows of an enemy, until its suspicion has faded.
    pub contact: Option<Contact>,
    /// What is left of the bot's reaction time.
    pub reacts_in: Time,
    /// Whether an ally or a civilian was in the line of fire when the bot last checked.
    pub holds_fire: bool,

    /// The behaviour that the bot has chosen.
    pub activity: Option<Activity>,
    /// A bit for each of the brain's behaviours that has failed lately, and the time until they are tried again.
    pub failures: (u32, Time),
    /// The index of the latest of the brain's `presses`.
    pub latest_press: u8,
    /// While that press lasts: what is left of it, and what it is aimed at.
    pub pressing: Option<(Time, Option<Target>)>,

    /// The goal that the bot had on its last tick, and how it was getting on.
    pub journey: Option<(Vec3, Progress)>,
    /// Whether the bot was trying to get somewhere on its last tick, and not waiting for a lift.
    pub wants_to_move: bool,
    /// The bot's path.
    pub navigator: Navigator,
}

sinew_core::clone_in_place!(BotState {
    orders,
    enemy,
    alert,
    roaming,
    contact,
    reacts_in,
    holds_fire,
    activity,
    failures,
    latest_press,
    pressing,
    journey,
    wants_to_move,
    navigator
});

impl Blank for BotState {
    fn blank() -> &'static Self {
        static BLANK: LazyLock<BotState> = LazyLock::new(BotState::default);
        &BLANK
    }
}

impl BotState {
    /// Pending orders, the next one first.
    pub fn orders(&self) -> &[Order] {
        &self.orders
    }

    /// Drops the next order, since it is done.
    pub fn finish_order(&mut self) {
        self.orders.pop_at(0);
    }
}
