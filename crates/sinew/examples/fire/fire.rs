//! A fire that spreads over the ground, square by square, until walls and edges stop it.
//!
//! The flames are objects, so the pack says how long they last and whom they hurt. Nothing here is about rollback,
//! saves or the network.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew::prelude::{Extensions, Time, Vec3};
use sinew::sim::{
    Audience, Channel, Filter, Holder, Object, ObjectDefId, ObjectKind, ObjectSpawn, Section,
    SectionCheck, System, SystemContext, TickPhase,
};

/// How high a wall must be to stop the fire, and how far the ground may rise or fall from one square to the next.
const STEP_HEIGHT: f32 = 0.3;

/// How fire spreads.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FireRules {
    /// The type of object that a flame is. It needs a `lifetime` that is longer than `delay`.
    flame: ObjectDefId,
    /// How long a flame burns before it spreads.
    delay: Time,
    /// The side of a square, in metres.
    square: f32,
}

impl Section for FireRules {
    fn check(&self, check: &mut SectionCheck) {
        check.require(
            (0.5..=10.0).contains(&self.square),
            "square",
            "a square is from 0.5 to 10 m wide",
        );
        check.require(self.delay > Time::ZERO, "delay", "the delay must be above 0");
    }
}

/// The match's state: the squares that have caught fire. None burns twice.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Burnt {
    squares: Vec<[i32; 2]>,
}

impl Burnt {
    /// Notes the square of a point. Returns false if it has burnt before.
    fn add(&mut self, point: Vec3, rules: &FireRules) -> bool {
        let square = [point.x, point.z].map(|metres| (metres / rules.square).round() as i32);
        let Err(index) = self.squares.binary_search(&square) else { return false };
        self.squares.insert(index, square);
        true
    }
}

/// Lights the four neighbours of each flame that has burnt for long enough.
struct Spread;

impl System for Spread {
    fn run(&self, tick: &mut SystemContext) {
        let Some(rules) = tick.content.section::<FireRules>() else { return };
        let world = tick.world;
        let delay = tick.content.tick_rate().ticks(rules.delay);
        let is_due = |object: &&Object| {
            object.kind() == ObjectKind::Typed(rules.flame)
                && object.born().0 + delay == world.tick().0
        };

        let mut due = world.active_objects().filter(is_due).peekable();
        if due.peek().is_none() {
            return;
        }

        let mut burnt: Burnt = world.state(tick.content, Holder::Match.id());
        for flame in due {
            spread_from(flame, rules, &mut burnt, tick);
        }
        tick.commands.set_state(Holder::Match.id(), &burnt);
    }

    fn is_predicted(&self) -> bool {
        true
    }
}

fn spread_from(flame: &Object, rules: &FireRules, burnt: &mut Burnt, tick: &mut SystemContext) {
    let at = flame.position(tick.content);
    burnt.add(at, rules);

    let filter = Filter::new(Channel::Pawns);
    let from = at + Vec3::Y * STEP_HEIGHT;
    for (way, index) in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().zip(0..) {
        let wall = tick.view.cast_ray(tick.content, from, way, rules.square, filter);
        let ground = tick.view.cast_ray(
            tick.content,
            from + way * rules.square,
            Vec3::NEG_Y,
            2.0 * STEP_HEIGHT,
            filter,
        );

        if let (None, Some(ground)) = (wall, ground)
            && burnt.add(ground.point, rules)
        {
            let key = tick.key.child(flame.id().0.into()).child(index);
            tick.commands.spawn_object(key, ObjectSpawn::new(rules.flame, ground.point));
        }
    }
}

pub(crate) fn add_to(extensions: &mut Extensions) {
    extensions.add_section::<FireRules>("fire");
    extensions.add_state::<Burnt>("burnt", Audience::Everyone);
    extensions.add_system("spread_fire", TickPhase::End, Spread);
}
