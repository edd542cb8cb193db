//! A pack's clips on one skeleton.

use std::sync::Arc;

use sinew_anim::{
    ActionClip, ActionClipId, AimOffset, AnimationLibrary, BlendSettings, BlendSpace, BodyId, Clip,
    ClipLayer, Database, DatabaseId, Hands, Mask, Physique, Pose, Skeleton, Socket, SocketId,
};
use sinew_core::{Id, Table, Vec2, Vec3};
use sinew_sim::Pawn;

use crate::pawn_facts::PawnFacts;

/// A database that has been retargeted to the set's skeleton.
struct RetargetedDatabase {
    source: Arc<Database>,
    database: Arc<Database>,
    /// What the source's distances were multiplied by.
    scale: f32,
}

/// The retargeted clip of one action.
pub(crate) struct ActionSource {
    database: Arc<Database>,
    clip: usize,
    /// What the clip's distances were multiplied by.
    pub scale: f32,
    /// The pose that an additive clip departs from.
    pub base: Pose,
    pub aim: Option<AimOffset>,
}

/// The first database that has a clip with this name, and the clip's index in it.
fn find<'a>(
    fitted: &'a [RetargetedDatabase],
    name: &str,
) -> Option<(&'a RetargetedDatabase, usize)> {
    fitted.iter().find_map(|own| {
        let index =
            own.database.clips().iter().position(|clip| clip.name.eq_ignore_ascii_case(name))?;
        Some((own, index))
    })
}

impl ActionSource {
    fn new(def: &ActionClip, fitted: &[RetargetedDatabase]) -> Option<Self> {
        let first_frame = |name: &str| {
            let (own, index) = find(fitted, name)?;
            let mut pose = Pose::default();
            own.database.clips()[index].sample(0.0, &mut pose);
            Some(pose)
        };

        // A model's own `Roll` must not be taken for the built-in `roll`, whose times the action has.
        let (own, clip) =
            find(if def.is_built_in() { &fitted[fitted.len() - 1..] } else { fitted }, &def.clip)?;
        let mut ahead = Pose::default();
        own.database.clips()[clip].sample(0.0, &mut ahead);

        let aiming = def
            .aim
            .iter()
            .filter_map(|pose| Some((Vec2::new(pose.yaw, pose.pitch), first_frame(&pose.clip)?)));
        Some(Self {
            database: own.database.clone(),
            clip,
            scale: own.scale,
            aim: (!def.aim.is_empty()).then(|| AimOffset::new(ahead.clone(), aiming)),
            base: def.base.as_deref().and_then(first_frame).unwrap_or(ahead),
        })
    }

    pub(crate) fn clip(&self) -> &Clip {
        &self.database.clips()[self.clip]
    }
}

/// Every clip of a pack, retargeted once to one skeleton. All bodies with that skeleton share it.
pub struct ClipSet {
    pub(crate) library: Arc<AnimationLibrary>,
    pub(crate) body: Option<BodyId>,
    pub(crate) databases: Table<DatabaseId, Arc<Database>>,
    /// The database for a pawn that none of the pack's suits.
    pub(crate) fallback: Arc<Database>,
    /// The clip of each action, or `None` for one that only the game has.
    pub(crate) actions: Table<ActionClipId, Option<ActionSource>>,
    /// The pack's blend spaces in the order of their ids, and then those of the model's own clips.
    pub(crate) blend_spaces: Vec<(Arc<BlendSpace>, BlendSettings)>,
    /// Each socket, or `None` for one whose joint the skeleton lacks.
    pub(crate) sockets: Table<SocketId, Option<Socket>>,
    pub(crate) hands: Option<Hands>,
    upper_body: Mask,
    arms: Mask,
    left_arm: Mask,
}

impl ClipSet {
    /// Retargets the clips to `skeleton`, or else to that of the first database. `body` is one of the pack's `[bodies]`.
    /// `fallback` takes the place of the built-in clips where no database of the pack suits a pawn.
    ///
    /// # Errors
    /// If the clips cannot be retargeted to the skeleton.
    pub fn new(
        library: &Arc<AnimationLibrary>,
        skeleton: Option<&Skeleton>,
        body: Option<BodyId>,
        fallback: Option<Arc<Database>>,
    ) -> Result<Arc<Self>, String> {
        let sources = library.databases().map(|_, def| def.database());
        let model = library.model_clips();
        let model_spaces =
            model.filter(|_| fallback.is_none()).map_or(&[][..], |(_, spaces)| spaces);

        // The built-in clips come last, so that any others of the same names are found first.
        let built_in = Database::built_in();
        let fallback = fallback.unwrap_or_else(Database::built_in);
        let all: Vec<_> = sources
            .iter()
            .map(|(_, source)| source.clone())
            .chain(model.map(|(clips, _)| clips.clone()))
            .chain([fallback.clone()])
            .collect();

        let skeleton = skeleton.unwrap_or(all[0].skeleton());
        let rig = skeleton.rig().map_err(|why| format!("the skeleton has no rig: {why}"))?;
        let build = body
            .and_then(|body| library.bodies().get(body)?.build)
            .unwrap_or(Physique::of(skeleton));

        let mut fitted = Vec::<RetargetedDatabase>::new();

        for source in all.iter().filter(|source| !Arc::ptr_eq(source, &built_in)).chain([&built_in])
        {
            if !fitted.iter().any(|done| Arc::ptr_eq(&done.source, source)) {
                let scale = sinew_anim::Retarget::new(source.skeleton(), skeleton, build)?.scale();
                let database = if source.skeleton() == skeleton {
                    source.clone()
                } else {
                    Arc::new(source.retargeted(skeleton, build)?)
                };

                fitted.push(RetargetedDatabase { source: source.clone(), database, scale });
            }
        }

        let fit = |source: &Arc<Database>| {
            fitted
                .iter()
                .find(|done| Arc::ptr_eq(&done.source, source))
                .unwrap_or(&fitted[0])
                .database
                .clone()
        };

        let actions = library.action_clips().map(|_, def| ActionSource::new(def, &fitted));

        let clip_named = |name: &str| {
            find(&fitted, name).map(|(own, index)| (&own.database.clips()[index], own.scale))
        };
        let mut blend_spaces = Vec::new();
        for def in library.blend_spaces().iter().map(|(_, def)| def).chain(model_spaces) {
            blend_spaces.push((Arc::new(def.build(skeleton, clip_named)?), def.warping));
        }

        // A four-legged body stands on its front legs, so no layer moves them as arms.
        let arms = rig.arms.iter().flatten().filter(|_| !rig.four_legged).map(|limb| limb.upper);
        let trunk = if rig.four_legged { rig.neck.first() } else { rig.spine.first() };

        Ok(Arc::new(Self {
            databases: sources.map(|_, source| fit(source)),
            fallback: fit(&fallback),
            upper_body: Mask::under(skeleton, trunk.copied()),
            left_arm: Mask::under(skeleton, arms.clone().take(1)),
            arms: Mask::under(skeleton, arms),
            sockets: library.sockets().map(|_, def| Socket::new(def, skeleton)),
            hands: Hands::new(library, skeleton),
            blend_spaces,
            library: library.clone(),
            body,
            actions,
        }))
    }

    /// The skeleton that the clips are on.
    pub fn skeleton(&self) -> &Skeleton {
        self.fallback.skeleton()
    }

    /// The index of the blend space that a pawn plays. One of the model's is used only where no database of the pack suits.
    pub(crate) fn blend_space_for(&self, pawn: &Pawn, now: &PawnFacts<'_>) -> Option<usize> {
        if self.blend_spaces.is_empty() {
            return None;
        }

        let cell = pawn.actor().cell();
        let tags = pawn.actor().tags();
        if let Some(id) = self.library.blend_space_for(cell, &now.modes(), tags.iter()) {
            return Some(id.index());
        }

        let (_, own) = self.library.model_clips()?;
        let suited =
            own.iter().position(|def| def.modes.iter().any(|mode| mode == now.pace.name()))?;
        let index = self.library.blend_spaces().len() + suited;
        let has_database = self.library.database_for(cell, &now.modes(), tags.iter()).is_some();
        (index < self.blend_spaces.len() && !has_database).then_some(index)
    }

    /// Where an action's clip leaves the head, in the body's space.
    pub(crate) fn last_head_place(&self, action: ActionClipId) -> Option<Vec3> {
        let clip = self.actions[action].as_ref()?.clip();
        let head = *self.skeleton().rig().ok()?.neck.last()?;

        let mut pose = Pose::default();
        clip.sample(clip.seconds(), &mut pose);
        Some(self.skeleton().place(&pose, head).translation)
    }

    pub(crate) fn mask(&self, layer: ClipLayer) -> Option<&Mask> {
        match layer {
            ClipLayer::UpperBody => Some(&self.upper_body),
            ClipLayer::Arms => Some(&self.arms),
            ClipLayer::LeftArm => Some(&self.left_arm),
            _ => None,
        }
    }
}
