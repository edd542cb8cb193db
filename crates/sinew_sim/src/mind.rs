//! Bots. A pawn with a `brain` and no controller makes its own commands from what it can see.

use arrayvec::ArrayVec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_combat::FireMode;
use sinew_core::collision::Collision;
use sinew_core::data::{Loader, Value};
use sinew_core::{PawnId, Tag, TagQuery, Vec2, Vec3, math};
use sinew_input::{ActionId, Aim, Command};

use crate::{Content, Pawn, PawnView, Surroundings};

/// A bot looks for enemies once in so many ticks.
const GLANCE: u32 = 16;
/// It has got to a place within this many metres of it.
const ARRIVED: f32 = 0.5;

/// How a bot plays. It uses the pawn's own actions, so it can do only what a player can.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BrainDef {
    /// The action that walks.
    pub walk: Option<ActionId>,
    /// The action that attacks.
    pub attack: Option<ActionId>,
    /// How far it sees; 20 by default.
    pub sight: f32,
    /// The degrees to each side that it sees, until it has been hit; 180 by default.
    pub half_angle: f32,
    /// It notices only enemies whose tags pass this, such as those who are lit.
    pub sees: Option<TagQuery>,
    /// It sees nothing while it has one of these tags.
    pub blind_when: Vec<Tag>,
    /// It attacks from this near; `sight` by default.
    pub reach: Option<f32>,
    /// With no orders, it goes after an enemy until it is this near. By default it stays.
    pub chase: Option<f32>,
    /// With nothing to do, it roams this far from where it began.
    pub roam: f32,
    /// The degrees that its aim is off by, at most; 2 by default.
    pub error: f32,
}

impl Default for BrainDef {
    fn default() -> Self {
        Self {
            walk: None,
            attack: None,
            sight: 20.0,
            half_angle: 180.0,
            sees: None,
            blind_when: Vec::new(),
            reach: None,
            chase: None,
            roam: 0.0,
            error: 2.0,
        }
    }
}

impl BrainDef {
    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let lengths = [
            ("sight", self.sight),
            ("reach", self.reach.unwrap_or(0.0)),
            ("chase", self.chase.unwrap_or(0.0)),
            ("roam", self.roam),
        ];

        for (key, value) in lengths {
            loader.require_within(node, key, value, 0.0..=1000.0);
        }
        for (key, value) in [("half_angle", self.half_angle), ("error", self.error)] {
            loader.require_within(node, key, value, 0.0..=180.0);
        }
    }
}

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
}

/// A bot's state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mind {
    pub(crate) orders: ArrayVec<Order, 8>,
    enemy: Option<PawnId>,
    /// Whether it has been hit, and so looks all round.
    alert: bool,
    roaming: Option<Vec2>,
}

impl Mind {
    /// What it has still to do, first first.
    pub fn orders(&self) -> &[Order] {
        &self.orders
    }

    pub(crate) fn provoke(&mut self) {
        self.alert = true;
    }
}

fn on_plan(point: Vec3) -> Vec2 {
    Vec2::new(point.x, -point.z)
}

fn in_world(way: Vec2) -> Vec3 {
    Vec3::new(way.x, 0.0, -way.y)
}

impl Pawn {
    /// Its orders, if it is a bot.
    pub fn mind(&self) -> &Mind {
        &self.mind
    }

    /// The command that its brain gives for this tick; `None` if it has no brain, or is dead.
    ///
    /// A pawn with no controller does this itself. A program can also call it on a copy, to play as a client would.
    #[doc(hidden)]
    pub fn think(&mut self, content: &Content, around: &Surroundings) -> Option<Command> {
        let brain =
            content.pawns[self.pawn_type].brain.as_ref().filter(|_| !self.actor.is_dead())?;
        let here = on_plan(self.mover.position);
        let eyes = self.capsule(content).axis()[1];
        let beat = around.tick.0.wrapping_add(self.id().0);
        let mut rng =
            around.seed.at(self.id(), sinew_core::Tick(beat / GLANCE)).child(5 << 40).rng();

        // An order to stay lasts until there is another.
        while self.mind.orders.first().is_some_and(|order| match *order {
            Order::Go(place) | Order::Attack(place) => place.distance(here) < ARRIVED,
            _ => self.mind.orders.len() > 1,
        }) {
            self.mind.orders.remove(0);
        }

        let order = self.mind.orders.first().copied();
        if beat.is_multiple_of(GLANCE) {
            self.mind.enemy = self.look_for_enemy(brain, order, eyes, content, around);
            let stuck = self.mover.velocity.length() < 0.5;
            if self.mind.roaming.is_none_or(|place| stuck || place.distance(here) < 2.0) {
                let place = on_plan(self.home)
                    + on_plan(math::direction(rng.between(0.0, 360.0), 0.0))
                        * brain.roam
                        * rng.unit().sqrt();
                self.mind.roaming = Some(place).filter(|_| brain.roam > 0.0);
            }
        }

        let enemy = self
            .mind
            .enemy
            .and_then(|enemy| around.view_of(enemy))
            .filter(|enemy| !enemy.dead)
            .map(|enemy| enemy.capsule.centre() + enemy.capsule.up * 0.15);

        let goal = match (order, enemy) {
            (Some(Order::Go(place)), _) | (Some(Order::Attack(place)), None) => Some(place),
            (None, Some(enemy)) if brain.chase.is_some_and(|near| enemy.distance(eyes) > near) => {
                Some(on_plan(enemy))
            }
            (None, _) => self.mind.roaming,
            _ => None,
        };

        let watched = if let Some(Order::Watch(place, _)) = order { Some(place) } else { None };
        let look = enemy
            .map(|enemy| enemy - eyes)
            .or(goal.or(watched).map(|place| in_world(place - here)));
        let error = [(); 2]
            .map(|()| if enemy.is_some() { rng.between(-brain.error, brain.error) } else { 0.0 });
        let mut command =
            Command::looking(look.map_or(self.aim, |look| self.aim_along(look, error)));

        if let Some((walk, place)) = brain.walk.zip(goal) {
            let way = in_world(place - here).clamp_length_max(1.0);
            let stick = [Vec2::X, Vec2::Y].map(|axis| {
                (self.mover.frame() * math::stick_to_world(axis, command.aim.yaw())).dot(way)
            });
            command = command.with(walk, Vec2::from(stick).extend(0.0));
        }

        let automatic = self
            .arms
            .in_hand()
            .is_some_and(|held| content.armoury.weapons[held.weapon].fire == FireMode::Auto);

        let in_reach =
            enemy.is_some_and(|enemy| enemy.distance(eyes) <= brain.reach.unwrap_or(brain.sight));
        Some(
            brain
                .attack
                .filter(|_| in_reach && (automatic || beat % 8 < 4))
                .into_iter()
                .fold(command, |command, attack| command.with(attack, Vec3::X)),
        )
    }

    /// The aim that looks along a vector of the world, off by some degrees of yaw and pitch.
    pub(crate) fn aim_along(&self, look: Vec3, [yaw, pitch]: [f32; 2]) -> Aim {
        aim_along(self.mover.frame().conjugate() * look, [yaw, pitch])
    }

    /// The nearest enemy that it can see, of the three that are nearest.
    fn look_for_enemy(
        &self,
        brain: &BrainDef,
        order: Option<Order>,
        eyes: Vec3,
        content: &Content,
        around: &Surroundings,
    ) -> Option<PawnId> {
        if matches!(order, Some(Order::Go(_)))
            || brain.blind_when.iter().any(|&tag| self.actor.tags().has(tag))
        {
            return None;
        }

        let (front, half_angle, sight) = match order {
            Some(Order::Watch(place, half_angle)) => {
                let (way, length) = in_world(place - on_plan(eyes)).normalize_and_length();
                (way, half_angle, math::at_most(length, brain.sight))
            }
            _ => (
                self.mover.level(self.look()).normalize_or_zero(),
                if self.mind.alert { 180.0 } else { brain.half_angle },
                brain.sight,
            ),
        };

        let least = math::sin_cos(half_angle).1 - 1e-4;
        let scene = around.scene(content);
        let noticed = |view: &&PawnView| {
            view.team != self.team
                && !view.civilian
                && brain.sees.as_ref().is_none_or(|query| query.matches(view.tags.iter()))
        };

        let visible = |view: &PawnView| {
            let (way, distance) = (view.capsule.axis()[1] - eyes).normalize_and_length();
            scene.cast_ray(eyes, way, distance).is_none()
        };

        // Near first, so that a crowd costs no more than an empty field.
        [0.125, 0.35, 1.0].into_iter().map(|share| share * sight).find_map(|range| {
            let mut nearest = ArrayVec::<(f32, &PawnView), 4>::new();
            around.crowd.within([eyes - range, eyes + range], |member| {
                let offset = member.capsule.centre() - eyes;
                // The cheap tests first: most members fail them.
                let limit = nearest.get(2).map_or(range, |third| third.0);
                let in_view = offset.length_squared() <= limit * limit * 1.001
                    && offset.length() <= range
                    && (half_angle >= 180.0
                        || self.mover.level(offset).normalize_or(front).dot(front) >= least);

                if let Some(view) = Some(member.id)
                    .filter(|_| in_view)
                    .and_then(|id| around.view_of(id))
                    .filter(noticed)
                {
                    let at = nearest.partition_point(|other| {
                        (other.0, other.1.id) < (offset.length(), view.id)
                    });
                    nearest.insert(at, (offset.length(), view));
                    nearest.truncate(3);
                }
            });

            nearest.into_iter().find(|(_, view)| visible(view)).map(|(_, view)| view.id)
        })
    }
}

/// The aim that looks along a vector of a pawn's own frame.
pub(crate) fn aim_along(look: Vec3, [yaw, pitch]: [f32; 2]) -> Aim {
    let rise = math::angle_of(Vec2::new(look.with_y(0.0).length(), look.y));
    Aim::new(math::yaw_of(look) + yaw, if rise > 180.0 { rise - 360.0 } else { rise } + pitch)
}
