//! What a bot's tasks and tests can read.

use sinew_ability::{Magnitude, Recipient, Target};
use sinew_core::collision::Collision;
use sinew_core::{Key, Vec3};

use crate::{
    BotContext, BotState, BotTestId, Channel, Content, Filter, Holder, Pawn, WorldView, salts,
};

/// One bot and the world around it, on one tick.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct BotView<'a> {
    /// The pack's definitions.
    pub content: &'a Content,
    /// The rest of the world.
    pub view: &'a WorldView,
    /// The bot's pawn.
    pub pawn: &'a Pawn,
    /// What the bot knows.
    pub state: &'a BotState,
    /// What the latest `pick` of the behaviour has chosen.
    pub picked: Option<Target>,
}

impl BotContext<'_> {
    /// This bot as tasks and tests see it.
    pub fn as_view(&self) -> BotView<'_> {
        let picked = self.state.activity.and_then(|activity| activity.picked);
        BotView {
            content: self.content,
            view: self.view,
            pawn: self.pawn,
            state: self.state,
            picked,
        }
    }
}

impl BotView<'_> {
    /// A bot chooses its behaviour once in this many ticks.
    pub const DECISION_PERIOD: u32 = 8;

    /// The tick's number, offset by the bot's id, so that bots do their periodic work on different ticks.
    pub fn own_tick(&self) -> u32 {
        self.view.tick().0.wrapping_add(self.pawn.id().0)
    }

    /// Whether the bot chooses its behaviour on this tick.
    pub fn decides(&self) -> bool {
        self.own_tick().is_multiple_of(Self::DECISION_PERIOD)
    }

    /// A key that belongs to this bot and this tick. Derive random numbers from it.
    pub fn key(&self) -> Key {
        self.view.seed().at(self.pawn.id(), self.view.tick()).child(salts::BOT_TASKS)
    }

    /// The bot itself, as the subject of a test.
    pub fn as_target(&self) -> Target {
        Target::new(Some(self.pawn.id()), self.pawn.position())
    }

    /// Where a target is now, or `None` if its holder has gone.
    pub fn locate(&self, target: Target) -> Option<Target> {
        let Some(holder) = target.pawn else { return Some(target) };
        Some(Target::new(Some(holder), self.view.position_of(self.content, holder)?))
    }

    /// The middle of a target's pawn or object. For a place, it is where the bot's own middle would be.
    pub fn middle_of(&self, target: Target) -> Vec3 {
        let of_pawn = target.pawn.and_then(|id| self.view.capsule_of(id)).map(|body| body.centre());
        let of_object = || Some(self.view.object(target.pawn?)?.centre(self.content));
        let of_place =
            || target.point + (self.pawn.capsule(self.content).centre() - self.pawn.position());

        of_pawn.or_else(of_object).unwrap_or_else(of_place)
    }

    /// Whether the middle of a target can be seen from a point.
    pub fn is_in_sight(&self, from: Vec3, target: Target) -> bool {
        let filter = Filter::new(Channel::Sight)
            .of_team(Some(self.pawn.team()))
            .ignoring(self.pawn.id())
            .ignoring(target.pawn);
        let (way, distance) = (self.middle_of(target) - from).normalize_and_length();

        self.view.collision_for(self.content, filter).cast_ray(from, way, distance).is_none()
    }

    /// The nearest place within `reach` metres of a point where the bot can stand. With no mesh, it is the point.
    pub fn standing_place(&self, point: Vec3, reach: f32) -> Option<Vec3> {
        self.view
            .nav_mesh(self.content, self.pawn)
            .map_or(Some(point), |mesh| mesh.nearest_point(point, reach))
    }

    /// The value of a test.
    pub fn value_of(&self, test: BotTestId, subject: Target) -> f32 {
        let test = self.content.behavior_table.tests.get(test).and_then(Option::as_ref);
        test.map_or(0.0, |test| test.value(self, subject))
    }

    /// Whether each of these tests has a value above 0.
    pub fn passes(&self, tests: &[BotTestId], subject: Target) -> bool {
        tests.iter().all(|&test| self.value_of(test, subject) > 0.0)
    }

    /// The value of a magnitude, in which `target` is the subject's holder.
    pub fn evaluate(&self, magnitude: &Magnitude, subject: Target) -> f32 {
        let pawn = self.pawn;
        let read = |whom, input| {
            let holder = match whom {
                Recipient::Targets => subject.pawn,
                Recipient::Player => pawn.player(),
                Recipient::Team => Some(Holder::Team(pawn.team()).id()),
                Recipient::Match => Some(Holder::Match.id()),
                Recipient::Owner => pawn.owner(),
                _ => None,
            };
            holder.and_then(|holder| self.view.read(self.content, holder, input)).unwrap_or(0.0)
        };

        let random = self.key().child(subject.point.x.to_bits().into()).rng().unit();
        pawn.actor().magnitude_among(self.content.abilities(), magnitude, random, &read)
    }
}
