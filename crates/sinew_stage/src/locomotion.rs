//! The pose under all layers: matched motion, or a blend space.

use std::sync::Arc;

use sinew_anim::{
    BlendSpacePlayer, Database, Drive, Filter, Lean, Matcher, Pose, Root, Side, Terrain, Transform,
};
use sinew_core::{PawnId, Vec3};
use sinew_sim::Pawn;

use crate::ClipSet;
use crate::pawn_facts::PawnFacts;

/// The seconds in which one source of motion gives way to another.
const CROSSFADE: f32 = 0.25;

pub(crate) struct Locomotion {
    pub matcher: Matcher,
    /// The blend space that plays in the matcher's place, by its index in the clip set.
    blended: Option<(usize, BlendSpacePlayer)>,
    /// The latest pose before any layer, with its body's yaw. It is kept only if there is a blend space to switch to.
    latest: (Pose, f32),
    /// What is being faded from, and its weight.
    leaving: ((Pose, f32), f32),
    lean: Lean,
}

impl Locomotion {
    pub(crate) fn new(clips: &ClipSet, pawn: PawnId) -> Self {
        Self {
            matcher: Matcher::new(clips.fallback.clone(), Default::default(), pawn.0.into()),
            blended: None,
            latest: Default::default(),
            leaving: Default::default(),
            lean: Lean::default(),
        }
    }

    pub(crate) fn pose(&self) -> &Pose {
        self.blended.as_ref().map_or(self.matcher.pose(), |(_, player)| player.pose())
    }

    pub(crate) fn pose_mut(&mut self) -> &mut Pose {
        match &mut self.blended {
            Some((_, player)) => player.pose_mut(),
            None => self.matcher.pose_mut(),
        }
    }

    pub(crate) fn root(&self) -> Root {
        self.blended.as_ref().map_or(self.matcher.root(), |(_, player)| player.root())
    }

    pub(crate) fn is_locked(&self, side: Side) -> bool {
        self.blended
            .as_ref()
            .map_or(self.matcher.is_locked(side), |(_, player)| player.is_locked(side))
    }

    pub(crate) fn is_matching(&self) -> bool {
        self.blended.is_none()
    }

    pub(crate) fn teleport(&mut self) {
        self.matcher.teleport();
        self.lean = Lean::default();
        if let Some((_, player)) = &mut self.blended {
            player.teleport();
        }
    }

    pub(crate) fn carry(&mut self, by: Transform) {
        match &mut self.blended {
            Some((_, player)) => player.carry(by),
            None => self.matcher.carry(by),
        }
    }

    pub(crate) fn plant(&mut self, ground: &impl Terrain, seconds: f32) {
        match &mut self.blended {
            Some((_, player)) => player.plant(ground, seconds),
            None => self.matcher.plant(ground, seconds),
        }
    }

    /// Plays on from whatever suits the pawn.
    pub(crate) fn animate(
        &mut self,
        clips: &ClipSet,
        pawn: &Pawn,
        now: &PawnFacts<'_>,
        mut drive: Drive,
        seconds: f32,
    ) {
        self.switch_to(clips, clips.blend_space_for(pawn, now));

        let lean = if let Some((_, player)) = &mut self.blended {
            player.animate(&drive, seconds);
            player.settings.lean
        } else {
            drive.filter = self.choose_poses(clips, pawn, now);
            self.matcher.animate(&drive, seconds);
            self.matcher.settings.lean
        };

        if !clips.blend_spaces.is_empty() {
            self.crossfade(clips, seconds);
        }

        self.lean.follow(drive.velocity, seconds);
        let leaning = self.lean;
        let yaw = self.root().yaw;
        leaning.apply(clips.skeleton(), self.pose_mut(), yaw, lean);
    }

    /// Goes to a blend space, or with `None` to the matcher.
    fn switch_to(&mut self, clips: &ClipSet, wanted: Option<usize>) {
        if self.blended.as_ref().map(|(index, _)| *index) == wanted {
            return;
        }

        self.leaving.0.clone_from(&self.latest);
        self.leaving.1 = 1.0;

        let before = self.blended.take();
        self.blended = wanted.map(|index| {
            let (space, settings) = clips.blend_spaces[index].clone();
            let mut player = before.map_or_else(
                || BlendSpacePlayer::new(space.clone(), settings),
                |(_, player)| player,
            );
            player.switch_to(space);
            player.settings = settings;
            (index, player)
        });
        self.matcher.teleport();
    }

    fn crossfade(&mut self, clips: &ClipSet, seconds: f32) {
        let yaw = self.root().yaw;
        let pose = match &mut self.blended {
            Some((_, player)) => player.pose_mut(),
            None => self.matcher.pose_mut(),
        };

        let ((from, from_yaw), weight) = &mut self.leaving;
        *weight -= seconds / CROSSFADE;
        if *weight > 0.0 && !from.is_empty() {
            // The old pose keeps its facing in the world, whichever way the new body faces.
            clips.skeleton().shift(from, Transform::facing(Vec3::ZERO, *from_yaw - yaw));
            *from_yaw = yaw;
            pose.blend(from, *weight, None);
        }

        self.latest.0.clone_from(pose);
        self.latest.1 = yaw;
    }

    /// Switches to the database that suits the pawn, and returns the filter for its poses.
    fn choose_poses(&mut self, clips: &ClipSet, pawn: &Pawn, now: &PawnFacts<'_>) -> Filter {
        let library = &clips.library;
        let tags = pawn.actor().tags();
        let id = library.database_for(pawn.actor().cell(), &now.modes(), tags.iter());
        let database: &Arc<Database> = id.map_or(&clips.fallback, |id| &clips.databases[id]);

        let def = id.map(|id| &library.databases()[id]);
        self.matcher.switch_to(database);
        self.matcher.settings = def.map_or_else(Default::default, |def| def.matching);

        let tagged = |held: bool| {
            let pose_tags = def.into_iter().flat_map(|def| &def.tagged);
            pose_tags.filter(move |(_, tag)| tags.has(**tag) == held).map(|(name, _)| name.as_str())
        };

        let given = def.and_then(|def| def.never.as_ref());
        let never =
            given.into_iter().flatten().map(String::as_str).chain(given.is_none().then_some("air"));

        // Lying down is shown by a clip of the chooser `movement`.
        let stance = if now.stance == "stand" { "stand" } else { "crouch" };
        database.filter(tagged(true).chain([stance]), tagged(false).chain(never))
    }
}
