//! Posing a pawn's model.

mod attachments;
mod binding;
mod detail;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use sinew::anim::{AnimationLibrary, BodyId, Database};
use sinew::stage::{Animator, ClipSet, Frame, MontagePlayer};

pub use self::attachments::{Armed, Attachment, InSocket};
use self::binding::{Binding, Hierarchy};
pub use self::detail::AnimationDetail;
use self::detail::Viewers;
use crate::action_clips::{self, ClipTime, Clocks, PlaysMontages};
use crate::names::lookup;
use crate::{Player, Simulated, Sinew, SinewSystems, ToSinew};

/// Add this to a pawn to animate the first skinned mesh under it, once that has spawned.
///
/// The model may have any rest pose, size and facing, as long as Y is up. The pack's clips are retargeted to it once,
/// for all models like it. With no clips in the pack it has the built-in ones.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_sinew::prelude::*;
/// fn spawn(mut commands: Commands) {
///     // With a child that has `WorldAssetRoot(assets.load("hero.glb#Scene0"))`.
///     commands.spawn((Pawn::new("Hero"), Player(1), Animated::default()));
/// }
/// # bevy::ecs::system::assert_is_system(spawn);
/// ```
#[derive(Component, Default)]
pub struct Animated {
    body: Option<Cow<'static, str>>,
    joints: Vec<Entity>,
    strafes: bool,
    own_clips: Option<Arc<Database>>,
    binding: Option<Binding>,
    animator: Option<Animator>,
    /// Why the model is not animated. It is tried again when the pack changes.
    problem: Option<String>,
}

impl Animated {
    /// Animates joints that are not a skin's: entities under the pawn, each with a `Name`.
    pub fn with_joints(joints: Vec<Entity>) -> Self {
        Self { joints, ..default() }
    }

    /// Animates the model as one of the pack's `[bodies]`, which can give its build and the names of its joints.
    pub fn as_body(self, body: impl Into<Cow<'static, str>>) -> Self {
        Self { body: Some(body.into()), ..self }
    }

    /// Makes the model always face its aim. By default it does so with a weapon up or in an ability's clip, and otherwise faces where it goes.
    pub fn strafing(self) -> Self {
        Self { strafes: true, ..self }
    }

    /// Uses the clips that came with the model, where they have [usual names](AnimationLibrary::with_model_clips). Give
    /// every such model the same `Arc`, so that they are retargeted once.
    pub fn with_clips(self, clips: Arc<Database>) -> Self {
        Self { own_clips: Some(clips), ..self }
    }

    /// The pawn's pose and motion matching, once its model has been found.
    pub fn animator(&self) -> Option<&Animator> {
        self.animator.as_ref()
    }

    /// The action clips that are playing, oldest first.
    pub fn playing(&self) -> impl Iterator<Item = ClipTime<'_>> {
        self.animator.iter().flat_map(|animator| action_clips::times(&animator.director))
    }

    /// Why the pawn's model cannot be animated, if it cannot. The same message has been logged.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }
}

impl PlaysMontages for Animated {
    fn montage_player(&mut self) -> Option<&mut MontagePlayer> {
        self.animator.as_mut().map(|animator| &mut animator.director)
    }
}

/// Insert this to match other clips than the built-in ones, wherever no database of the pack suits a pawn.
#[derive(Resource, Clone)]
pub struct DefaultClips(pub Arc<Database>);

/// The clips of one pack, retargeted to each skeleton and body that has been seen.
#[derive(Default)]
struct ClipCache {
    library: Option<Arc<AnimationLibrary>>,
    /// By the skeleton's hash, the body, and the address of the model's own clips.
    sets: BTreeMap<(u64, Option<BodyId>, Option<usize>), Arc<ClipSet>>,
}

impl ClipCache {
    /// The clips for a model, which are retargeted the first time that its skeleton is seen.
    fn clips_for(
        &mut self,
        library: &Arc<AnimationLibrary>,
        binding: &Binding,
        animated: &Animated,
        fallback: Option<&DefaultClips>,
    ) -> Result<Arc<ClipSet>, String> {
        let body = animated
            .body
            .as_deref()
            .map(|body| lookup::<BodyId>(library.names(), body))
            .transpose()?;
        let joint_names =
            body.map(|body| library.bodies()[body].joints.clone()).unwrap_or_default();
        let skeleton = binding.skeleton(&joint_names)?;

        let own_clips = animated.own_clips.as_ref();
        let key = (skeleton.hash().0, body, own_clips.map(|clips| Arc::as_ptr(clips).addr()));
        if let Some(known) = self.sets.get(&key) {
            return Ok(known.clone());
        }

        let recast = own_clips.map(|clips| Arc::new(library.with_model_clips(clips.clone())));
        let library = recast.as_ref().unwrap_or(library);
        let set =
            ClipSet::new(library, Some(&skeleton), body, fallback.map(|clips| clips.0.clone()))?;
        self.sets.insert(key, set.clone());
        Ok(set)
    }
}

/// Gives each [`Animated`] an animator once its model has spawned, and a new one when the model or the clips change.
fn create_animators(
    mut pawns: Query<(Entity, &Simulated, &mut Animated)>,
    hierarchy: Hierarchy,
    sinew: Res<Sinew>,
    fallback: Option<Res<DefaultClips>>,
    mut cache: Local<ClipCache>,
) {
    let library = sinew.animation_library();
    let is_same_pack = cache.library.as_ref().is_some_and(|cached| Arc::ptr_eq(cached, library));
    if !is_same_pack || fallback.as_ref().is_some_and(Res::is_changed) {
        *cache = ClipCache { library: Some(library.clone()), sets: BTreeMap::new() };
        for (_, _, mut animated) in &mut pawns {
            animated.animator = None;
            animated.problem = None;
        }
    }

    for (entity, simulated, mut animated) in &mut pawns {
        // A model that is spawned again has new entities.
        if animated.binding.as_ref().is_some_and(|binding| !binding.is_alive(&hierarchy)) {
            animated.binding = None;
            animated.animator = None;
            animated.problem = None;
        }
        if animated.binding.is_none() {
            animated.binding = Binding::find(entity, &animated.joints, &hierarchy);
        }

        let Some(binding) = &animated.binding else { continue };
        if animated.animator.is_some() || animated.problem.is_some() {
            continue;
        }

        match cache.clips_for(library, binding, &animated, fallback.as_deref()) {
            Ok(clips) => {
                let mut animator = Animator::new(clips, simulated.id());
                animator.strafes = animated.strafes;
                animated.animator = Some(animator);
            }
            Err(why) => {
                error!("{entity} cannot be animated: {why}");
                animated.problem = Some(why);
            }
        }
    }
}

fn update_animators(
    mut pawns: Query<(&Transform, &mut Animated, Has<Player>)>,
    viewers: Viewers,
    clocks: Clocks,
) {
    let (seconds, tick_fraction) = clocks.now();
    let simulation = &clocks.sinew.simulation;

    pawns.par_iter_mut().for_each(|(transform, mut animated, is_played)| {
        let Some(animator) = &mut animated.animator else { return };

        let frame = Frame::new(transform.translation.to_sinew(), seconds, tick_fraction);
        let detail =
            if is_played { frame.detail } else { viewers.detail_at(transform.translation) };
        animator.update(simulation, frame.with_detail(detail));
        if let Some(why) = animator.warning() {
            warn_once!("{why}");
        }
    });
}

fn pose_models(
    pawns: Query<(&Transform, &Animated)>,
    mut joints: Query<&mut Transform, Without<Animated>>,
) {
    for (transform, animated) in &pawns {
        if let Some(binding) = &animated.binding
            && let Some(animator) = animated.animator()
        {
            binding.pose(transform, animator, &mut joints);
        }
    }
}

pub(crate) fn register(app: &mut App) {
    app.init_resource::<AnimationDetail>();
    app.add_systems(
        FixedUpdate,
        action_clips::handle_events::<Animated>.in_set(SinewSystems::Publish),
    )
    .add_systems(
        RunFixedMainLoop,
        (
            create_animators,
            update_animators,
            pose_models,
            attachments::follow_sockets,
            attachments::follow_weapons,
            action_clips::notify::<Animated>,
        )
            .chain()
            .in_set(SinewSystems::Animate),
    );
}
