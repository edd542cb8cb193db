//! The facts about a pawn that choosers and databases ask for.

use sinew_anim::Pace;
use sinew_combat::WeaponId;
use sinew_core::{Vec3, math};
use sinew_movement::Stance;
use sinew_sim::{Content, Pawn};

pub(crate) struct PawnFacts<'a> {
    pub mode: &'static str,
    pub stance: &'static str,
    pub pace: Pace,
    pub speed: f32,
    content: &'a Content,
    pawn: &'a Pawn,
}

/// The yaw of a vector in the frame of a pawn's gravity.
pub(crate) fn yaw_for(pawn: &Pawn, way: Vec3) -> f32 {
    math::yaw_of(pawn.mover().frame().conjugate() * way)
}

impl<'a> PawnFacts<'a> {
    pub(crate) fn of(content: &'a Content, pawn: &'a Pawn) -> Self {
        let mover = pawn.mover();
        let speed = pawn.mover().velocity.length();
        let stance = match mover.stance() {
            Stance::Crouching => "crouch",
            Stance::Prone => "prone",
            _ => "stand",
        };

        let mode = pawn.features(content).mode_name(mover.mode);
        let pace = Pace::of(speed, stance != "stand");
        Self { mode, stance, pace, speed, content, pawn }
    }

    /// What a database's or a blend space's `modes` are compared with.
    pub(crate) fn modes(&self) -> [&'static str; 2] {
        [self.mode, self.pace.name()]
    }

    /// The facts that are words. They are of the weapon in hand, unless another is given. `more` is two facts about an event.
    pub(crate) fn words<'b>(
        &self,
        weapon: Option<WeaponId>,
        more: [(&'b str, &'b str); 2],
    ) -> [(&'b str, &'b str); 12]
    where
        'a: 'b,
    {
        let names = self.content.names();
        let pawn = self.pawn;
        let weapon = weapon.or(pawn.loadout().in_hand().map(|held| held.weapon));
        let def = weapon.and_then(|weapon| self.content.weapons().get(weapon));
        let name = weapon.map_or("none", |weapon| names.of(weapon));

        [
            ("cell", pawn.actor().cell().map_or("none", |cell| names.of(cell))),
            ("pawn", names.of(pawn.pawn_type())),
            ("mode", self.mode),
            ("stance", self.stance),
            ("pace", self.pace.name()),
            ("life", if pawn.actor().is_dead() { "dead" } else { "alive" }),
            ("weapon", name),
            (
                "weapon_kind",
                def.map_or("none", |def| if def.is_melee() { "melee" } else { "ranged" }),
            ),
            ("weapon_class", def.map_or("none", |def| def.class.name())),
            (
                "reload_animation",
                def.map(|def| def.reload_animation.as_str())
                    .filter(|name| !name.is_empty())
                    .unwrap_or(name),
            ),
            more[0],
            more[1],
        ]
    }
}
