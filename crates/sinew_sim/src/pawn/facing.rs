//! Keeping a pawn turned to its enemy, as in a fighting game.

use sinew_core::{Vec3, math};
use sinew_input::{Aim, Facing};

use crate::content::Content;
use crate::pawn::Pawn;
use crate::tick::context::TickContext;

/// An enemy who is less than this many metres to one side, as one who is overhead is, turns no one.
const LEAST_OFFSET: f32 = 0.05;

impl Pawn {
    /// The direction that is right on the screen, if the pawn has both `face_enemy` and a plane lock.
    fn screen_right(&self, content: &Content) -> Option<Vec3> {
        content.pawns[self.pawn_type].face_enemy.as_ref()?;
        self.mover.up().cross(self.movement(content).plane_lock?).try_normalize()
    }

    /// The direction of the side that the pawn faces, if `face_enemy` decides that.
    pub(super) fn faced_side(&self, content: &Content) -> Option<Vec3> {
        self.screen_right(content).map(|right| self.side_toward(right))
    }

    fn side_toward(&self, right: Vec3) -> Vec3 {
        if self.facing == Facing::Left { -right } else { right }
    }

    /// Turns a pawn that has `face_enemy` to the side of its nearest enemy, if it is free to. Returns its aim.
    pub(super) fn face_enemy(&mut self, context: TickContext<'_>) -> Option<Aim> {
        let content = context.content;
        let right = self.screen_right(content)?;
        let rule = content.pawns[self.pawn_type].face_enemy.as_ref()?;

        let is_held = rule.unless.iter().any(|&tag| self.actor.tags().has(tag));
        if self.mover.ground().is_some() && !is_held {
            let enemies = context.view.all_seen().filter(|other| {
                other.view.team() != self.team()
                    && !other.view.is_civilian()
                    && !other.view.is_dead()
            });
            let offsets =
                enemies.map(|enemy| (enemy.capsule().feet - self.mover.position).dot(right));
            let nearest = offsets.min_by(|a, b| a.abs().total_cmp(&b.abs()));

            if let Some(offset) = nearest.filter(|offset| offset.abs() > LEAST_OFFSET) {
                self.facing = if offset < 0.0 { Facing::Left } else { Facing::Right };
            }
        }

        let side = self.mover.frame().conjugate() * self.side_toward(right);
        Some(Aim::new(math::yaw_of(side), 0.0))
    }
}
