//! A pack's clips on one skeleton.

use std::sync::Arc;

use sinew_anim::{
    ActionClipId, AnimationLibrary, BodyId, Clip, ClipLayer, Database, DatabaseId, Mask, Physique,
    Pose, Skeleton,
};
use sinew_core::Table;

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
    /// The clip's first frame, which an additive clip departs from.
    pub base: Pose,
}

impl ActionSource {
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
    upper_body: Mask,
    arms: Mask,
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
        let fallback = fallback.unwrap_or_else(Database::built_in);
        let all: Vec<_> = sources
            .iter()
            .map(|(_, source)| source.clone())
            .chain([fallback.clone(), Database::built_in()])
            .collect();

        let skeleton = skeleton.unwrap_or(all[0].skeleton());
        let rig = skeleton.rig().map_err(|why| format!("the skeleton has no rig: {why}"))?;
        let build = body
            .and_then(|body| library.bodies().get(body)?.build)
            .unwrap_or(Physique::of(skeleton));

        let mut fitted = Vec::<RetargetedDatabase>::new();

        for source in &all {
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

        let actions = library.action_clips().map(|_, def| {
            fitted.iter().find_map(|RetargetedDatabase { database, scale, .. }| {
                let clip = database
                    .clips()
                    .iter()
                    .position(|clip| clip.name.eq_ignore_ascii_case(&def.clip))?;

                let mut base = Pose::default();
                database.clips()[clip].sample(0.0, &mut base);
                Some(ActionSource { database: database.clone(), clip, scale: *scale, base })
            })
        });

        // A four-legged body stands on its front legs, so no layer moves them as arms.
        let arms = rig.arms.iter().flatten().filter(|_| !rig.four_legged).map(|limb| limb.upper);
        let trunk = if rig.four_legged { rig.neck.first() } else { rig.spine.first() };

        Ok(Arc::new(Self {
            databases: sources.map(|_, source| fit(source)),
            fallback: fit(&fallback),
            upper_body: Mask::under(skeleton, trunk.copied()),
            arms: Mask::under(skeleton, arms),
            library: library.clone(),
            body,
            actions,
        }))
    }

    /// The skeleton that the clips are on.
    pub fn skeleton(&self) -> &Skeleton {
        self.fallback.skeleton()
    }

    pub(crate) fn mask(&self, layer: ClipLayer) -> Option<&Mask> {
        match layer {
            ClipLayer::UpperBody => Some(&self.upper_body),
            ClipLayer::Arms => Some(&self.arms),
            _ => None,
        }
    }
}
