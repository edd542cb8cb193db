//! From a bot's goal to its stick, and to its jump and crouch buttons.

use std::sync::Arc;

use sinew_core::{Time, Vec2, Vec3, math};
use sinew_input::{ActionId, Aim, Command, Firing, Handler};
use sinew_nav::{Controls, NavMesh, Neighbour, Progress, Surroundings, Walker};

use crate::{BotContext, BotWishes, BrainDef, Content, Pawn, WorldView, from_plan, to_plan};

/// A bot that walks straight has come to any goal within this many metres.
const LEAST_ARRIVAL_RADIUS: f32 = 0.3;

/// How a bot moves on one tick.
#[derive(Default)]
pub(super) struct Course {
    pub controls: Controls,
    /// The point that the bot is heading for.
    pub ahead: Option<Vec3>,
}

impl Course {
    /// Adds the actions that move the bot to a command.
    pub(super) fn add_to(
        &self,
        command: &mut Command,
        bot: &BotContext<'_>,
        walk: Option<ActionId>,
    ) {
        let Controls { wish, jump, crouch, .. } = self.controls;

        if let Some(walk) = walk.filter(|_| wish != Vec3::ZERO) {
            let stick = stick_toward(bot.pawn, wish, command.aim);
            command.set(walk, Firing::Triggered, stick.extend(0.0));
        }

        for (handler, _) in [(Handler::Jump, jump), (Handler::Crouch, crouch)]
            .into_iter()
            .filter(|&(_, is_held)| is_held)
        {
            if let Some(action) = action_of(bot, handler) {
                command.set(action, Firing::Triggered, Vec3::X);
            }
        }
    }
}

/// The world around one bot's navigator.
struct Around<'a> {
    content: &'a Content,
    view: &'a WorldView,
    pawn: &'a Pawn,
    mesh: std::cell::OnceCell<Option<Arc<NavMesh>>>,
}

impl Surroundings for Around<'_> {
    /// A bot that stands by with no one near never asks, and so causes no bake.
    fn mesh(&self) -> Option<&NavMesh> {
        self.mesh.get_or_init(|| self.view.nav_mesh(self.content, self.pawn)).as_deref()
    }

    /// Only allies make way for each other.
    fn neighbours(&self, bounds: [Vec3; 2], mut found: impl FnMut(Neighbour)) {
        if !self.pawn.movement(self.content).blocks_pawns {
            return;
        }

        self.view.crowd().sample_within(bounds, |member| {
            if (member.blocks || member.soft_push > 0.0) && member.id != self.pawn.id() {
                let ally =
                    self.view.pawn(member.id).filter(|other| other.team() == self.pawn.team());
                found(Neighbour::new(
                    member.capsule,
                    member.velocity,
                    ally.and_then(|ally| ally.intent()),
                ));
            }
        });
    }

    fn lift_shift(&self, lift: u32, after: Time) -> Option<Vec3> {
        self.view.lift_shift(self.content, lift, after)
    }
}

/// Moves a bot toward the goal that it wishes for, and notes how it is getting on.
pub(super) fn steer(
    bot: &mut BotContext<'_>,
    brain: &BrainDef,
    wishes: &BotWishes,
    can_walk: bool,
) -> Course {
    let position = bot.pawn.position();
    let is_away = |(goal, within): (Vec3, f32)| {
        position.distance(goal) > math::at_least(within, LEAST_ARRIVAL_RADIUS)
    };

    let (course, progress) = if can_walk && navigates(bot, brain) {
        (follow_path(bot, wishes), bot.state.navigator.progress())
    } else {
        bot.state.navigator.stop();
        walk_straight(position, wishes)
    };

    bot.state.journey = wishes.goal.map(|(goal, _)| (goal, progress));
    bot.state.wants_to_move =
        can_walk && progress == Progress::Moving && wishes.goal.is_some_and(is_away);
    course
}

/// Whether a bot uses its navigator, which needs level ground under gravity that points along −Y.
fn navigates(bot: &BotContext<'_>, brain: &BrainDef) -> bool {
    let BotContext { content, pawn, .. } = *bot;
    let flies =
        content.pawns()[pawn.pawn_type()].fly_when.iter().any(|&tag| pawn.actor().tags().has(tag));

    brain.navigate
        && !flies
        && pawn.mover().up() == Vec3::Y
        && pawn.movement(content).plane_lock.is_none()
}

fn follow_path(bot: &mut BotContext<'_>, wishes: &BotWishes) -> Course {
    let BotContext { content, view, pawn, .. } = *bot;
    let navigator = &mut bot.state.navigator;

    // A navigator that has arrived would take a new journey to the same place as done.
    if bot.state.journey.is_none() || wishes.goal.is_none() {
        navigator.stop();
    }
    if let Some((goal, within)) = wishes.goal {
        navigator.go_to(goal, within);
    }

    let walker = Walker::new(
        pawn.mover(),
        pawn.movement(content),
        pawn.features(content),
        content.tick_rate().tick_length(),
    );
    let mut controls =
        navigator.steer(&walker, &Around { content, view, pawn, mesh: Default::default() });

    // A link was tried at full speed, from a run at its start.
    let nears_link = navigator.path().iter().take(2).any(|point| point.is_on_link());
    if !nears_link {
        controls.wish = controls.wish.clamp_length_max(wishes.speed);
    }
    Course { controls, ahead: navigator.path().first().map(|point| point.at) }
}

fn walk_straight(position: Vec3, wishes: &BotWishes) -> (Course, Progress) {
    let Some((goal, within)) = wishes.goal else { return (Course::default(), Progress::Idle) };

    let offset = from_plan(to_plan(goal) - to_plan(position));
    if offset.length() < math::at_least(within, LEAST_ARRIVAL_RADIUS) {
        return (Course::default(), Progress::Arrived);
    }

    let mut controls = Controls::default();
    controls.wish = offset.clamp_length_max(wishes.speed);
    (Course { controls, ahead: Some(goal) }, Progress::Moving)
}

/// The point of the world that a place on the plan stands for: the floor there that was nearest to the bot's own height
/// when it set off.
pub(super) fn on_floor(bot: &BotContext<'_>, brain: &BrainDef, place: Vec2) -> Vec3 {
    if let Some((goal, _)) = bot.state.journey.filter(|(goal, _)| to_plan(*goal) == place) {
        return goal;
    }

    let level = from_plan(place).with_y(bot.pawn.position().y);
    let mesh = navigates(bot, brain).then(|| bot.view.nav_mesh(bot.content, bot.pawn)).flatten();
    mesh.and_then(|mesh| mesh.floor_at(level)).unwrap_or(level)
}

/// The first action that the bot's input configs bind to a handler.
pub(super) fn action_of(bot: &BotContext<'_>, handler: Handler) -> Option<ActionId> {
    let mut bindings =
        bot.pawn.configs().iter().flat_map(|config| &bot.content.input().configs()[config].native);
    bindings.find(|binding| binding.handler == handler).map(|binding| binding.action)
}

/// The stick that walks along a vector of the world while looking along `aim`.
fn stick_toward(pawn: &Pawn, way: Vec3, aim: Aim) -> Vec2 {
    let (sin, cos) = math::sin_cos(aim.yaw());
    let right = pawn.mover().frame() * Vec3::new(cos, 0.0, -sin);
    let forward = pawn.mover().frame() * Vec3::new(-sin, 0.0, -cos);

    Vec2::new(right.dot(way), forward.dot(way))
}
