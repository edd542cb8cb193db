//! A pack's clips on one skeleton.

use std::sync::Arc;

use sinew_anim::{
    ActionClipId, AnimationLibrary, BodyId, Clip, ClipLayer, Database, DatabaseId, Mask, Physique,
    Pose, Skeleton,
};
use sinew_core::Table;

/// A database on the set's skeleton, and what its distances were multiplied by.
struct Fitted {
    source: Arc<Database>,
    database: Arc<Database>,
    scale: f32,
}

pub(crate) struct Source {
    database: Arc<Database>,
    clip: usize,
    pub scale: f32,
    /// Its first frame, which an additive clip departs from.
    pub base: Pose,
}

impl Source {
    pub(crate) fn clip(&self) -> &Clip {
        &self.database.clips()[self.clip]
    }
}

/// Every clip of a pack, retargeted once to one skeleton. All bodies with that skeleton share it.
pub struct ClipSet {
    pub(crate) repertoire: Arc<AnimationLibrary>,
    pub(crate) body: Option<BodyId>,
    pub(crate) databases: Table<DatabaseId, Arc<Database>>,
    /// For a pawn that none of those suits.
    pub(crate) fallback: Arc<Database>,
    /// `None` for a clip that only the game has.
    pub(crate) actions: Table<ActionClipId, Option<Source>>,
    upper_body: Mask,
    arms: Mask,
}

impl ClipSet {
    /// On `skeleton`, or else on that of the first database. `body` is one of the pack's `[bodies]`. `fallback` takes
    /// the place of the built-in clips where no database of the pack suits a pawn.
    ///
    /// # Errors
    /// If the clips cannot be retargeted to the skeleton.
    pub fn new(
        repertoire: &Arc<AnimationLibrary>,
        skeleton: Option<&Skeleton>,
        body: Option<BodyId>,
        fallback: Option<Arc<Database>>,
    ) -> Result<Arc<Self>, String> {
        let sources = repertoire.databases().map(|_, def| def.database());
        let fallback = fallback.unwrap_or_else(Database::built_in);
        let all: Vec<_> = sources
            .iter()
            .map(|own| own.1.clone())
            .chain([fallback.clone(), Database::built_in()])
            .collect();

        let skeleton = skeleton.unwrap_or(all[0].skeleton());
        let rig = skeleton.rig().map_err(|why| format!("the skeleton has no rig: {why}"))?;
        let build = body
            .and_then(|body| repertoire.bodies().get(body)?.build)
            .unwrap_or(Physique::of(skeleton));
        let mut fitted = Vec::<Fitted>::new();

        for source in &all {
            if !fitted.iter().any(|own| Arc::ptr_eq(&own.source, source)) {
                let scale = sinew_anim::Retarget::new(source.skeleton(), skeleton, build)?.scale();
                let database = if source.skeleton() == skeleton {
                    source.clone()
                } else {
                    Arc::new(source.retargeted(skeleton, build)?)
                };

                fitted.push(Fitted { source: source.clone(), database, scale });
            }
        }

        let fit = |source: &Arc<Database>| {
            fitted
                .iter()
                .find(|own| Arc::ptr_eq(&own.source, source))
                .unwrap_or(&fitted[0])
                .database
                .clone()
        };

        let actions = repertoire.action_clips().map(|_, def| {
            fitted.iter().find_map(|Fitted { database, scale, .. }| {
                let clip = database
                    .clips()
                    .iter()
                    .position(|own| own.name.eq_ignore_ascii_case(&def.clip))?;

                let mut base = Pose::default();
                database.clips()[clip].sample(0.0, &mut base);
                Some(Source { database: database.clone(), clip, scale: *scale, base })
            })
        });

        // A beast's front legs are for standing on.
        let arms = rig.arms.iter().flatten().filter(|_| !rig.four_legged).map(|limb| limb.upper);
        let trunk = if rig.four_legged { rig.neck.first() } else { rig.spine.first() };

        Ok(Arc::new(Self {
            databases: sources.map(|_, source| fit(source)),
            fallback: fit(&fallback),
            upper_body: Mask::under(skeleton, trunk.copied()),
            arms: Mask::under(skeleton, arms),
            repertoire: repertoire.clone(),
            body,
            actions,
        }))
    }

    /// Its skeleton.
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
