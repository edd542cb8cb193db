//! How a bot turns its orders and what it sees into a command.

use sinew_combat::FireMode;
use sinew_core::{Rng, Tick, Vec2, Vec3, math};
use sinew_input::{Aim, Command};

use crate::bots::plan::{from_plan, to_plan};
use crate::bots::state::Order;
use crate::content::Content;
use crate::content::brain::BrainDef;
use crate::pawn::Pawn;
use crate::salts;
use crate::world::view::WorldView;

/// A bot looks for enemies once in this many ticks.
const PERCEPTION_PERIOD: u32 = 16;
/// An order to go somewhere is done within this many metres of the place.
const ARRIVAL_RADIUS: f32 = 0.5;
/// A roaming bot picks its next place within this many metres of the last.
const ROAM_ARRIVAL_RADIUS: f32 = 2.0;
/// A roaming bot that is slower than this is stuck, in metres a second.
const STUCK_SPEED: f32 = 0.5;
/// A bot aims this many metres above the middle of its enemy.
const AIM_ABOVE_CENTRE: f32 = 0.15;
/// With a weapon that is not automatic, a bot presses the trigger once in this many ticks.
const TRIGGER_PERIOD: u32 = 8;

impl Pawn {
    /// The command that the pawn's brain gives for this tick; `None` if it has no brain, or is dead.
    ///
    /// A pawn with no controller does this itself. A program can also call it on a copy, to play as a client would.
    #[doc(hidden)]
    pub fn think(&mut self, content: &Content, view: &WorldView) -> Option<Command> {
        let brain = content.pawns[self.pawn_type].brain.as_ref()?;
        if self.actor.is_dead() {
            return None;
        }

        // Each bot's count is offset by its id, so that they do not all look on the same tick.
        let own_tick = view.tick.0.wrapping_add(self.id().0);
        let period = Tick(own_tick / PERCEPTION_PERIOD);
        let mut rng = view.seed.at(self.id(), period).child(salts::BOT).rng();

        let here = to_plan(self.mover.position);
        let eyes = self.capsule(content).axis()[1];
        let order = self.current_order(here);
        if own_tick.is_multiple_of(PERCEPTION_PERIOD) {
            self.bot_state.enemy = self.look_for_enemy(brain, order, eyes, content, view);
            self.update_roaming(brain, here, &mut rng);
        }

        let enemy = self.enemy_aim_point(view);
        let goal = match (order, enemy) {
            (Some(Order::Go(place)), _) | (Some(Order::Attack(place)), None) => Some(place),
            (None, Some(enemy)) if brain.chase.is_some_and(|near| enemy.distance(eyes) > near) => {
                Some(to_plan(enemy))
            }
            (None, _) => self.bot_state.roaming,
            _ => None,
        };
        let watched = if let Some(Order::Watch(place, _)) = order { Some(place) } else { None };

        let aim = if let Some(enemy) = enemy {
            let yaw_error = rng.between(-brain.error, brain.error);
            let pitch_error = rng.between(-brain.error, brain.error);
            self.aim_along(enemy - eyes, [yaw_error, pitch_error])
        } else if let Some(place) = goal.or(watched) {
            self.aim_along(from_plan(place - here), [0.0; 2])
        } else {
            self.aim
        };
        let mut command = Command::looking(aim);

        if let Some((walk, place)) = brain.walk.zip(goal) {
            let stick = self.stick_toward(place - here, command.aim);
            command = command.with(walk, stick.extend(0.0));
        }

        let reach = brain.reach.unwrap_or(brain.sight);
        if let Some((attack, enemy)) = brain.attack.zip(enemy)
            && enemy.distance(eyes) <= reach
            && self.holds_trigger(content, own_tick)
        {
            command = command.with(attack, Vec3::X);
        }
        Some(command)
    }

    /// Drops the orders that are done, and returns the next. An order to stay lasts until there is another.
    fn current_order(&mut self, here: Vec2) -> Option<Order> {
        let orders = &mut self.bot_state.orders;
        while let Some(&order) = orders.first() {
            let is_done = match order {
                Order::Go(place) | Order::Attack(place) => place.distance(here) < ARRIVAL_RADIUS,
                Order::Hold | Order::Watch(..) => orders.len() > 1,
            };
            if !is_done {
                return Some(order);
            }
            orders.remove(0);
        }
        None
    }

    /// Picks a new place around the bot's home, if it has none, has reached the last, or is stuck.
    fn update_roaming(&mut self, brain: &BrainDef, here: Vec2, rng: &mut Rng) {
        let is_stuck = self.mover.velocity.length() < STUCK_SPEED;
        let needs_place = self
            .bot_state
            .roaming
            .is_none_or(|place| is_stuck || place.distance(here) < ROAM_ARRIVAL_RADIUS);
        if !needs_place {
            return;
        }

        // The square root spreads places evenly over the disc.
        let direction = to_plan(math::direction(rng.between(0.0, 360.0), 0.0));
        let place = to_plan(self.home) + direction * brain.roam * rng.unit().sqrt();
        self.bot_state.roaming = (brain.roam > 0.0).then_some(place);
    }

    /// The point to aim at on the bot's enemy, while that lives.
    fn enemy_aim_point(&self, view: &WorldView) -> Option<Vec3> {
        let enemy = view.view_of(self.bot_state.enemy?)?;
        (!enemy.dead).then(|| enemy.capsule.centre() + enemy.capsule.up * AIM_ABOVE_CENTRE)
    }

    /// The stick that walks along a vector of the plan while looking along `aim`.
    fn stick_toward(&self, offset: Vec2, aim: Aim) -> Vec2 {
        let way = from_plan(offset).clamp_length_max(1.0);
        let right = self.mover.frame() * math::stick_to_world(Vec2::X, aim.yaw());
        let forward = self.mover.frame() * math::stick_to_world(Vec2::Y, aim.yaw());
        Vec2::new(right.dot(way), forward.dot(way))
    }

    fn holds_trigger(&self, content: &Content, own_tick: u32) -> bool {
        let is_automatic = self
            .loadout
            .in_hand()
            .is_some_and(|held| content.weapons()[held.weapon].fire == FireMode::Auto);
        is_automatic || own_tick % TRIGGER_PERIOD < TRIGGER_PERIOD / 2
    }
}
