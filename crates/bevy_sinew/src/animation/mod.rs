//! Posing a pawn's model.

mod binding;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use sinew::anim::{AnimationLibrary, BodyId, Database};
use sinew::stage::{Animator, ClipSet, Frame, MontagePlayer};

use self::binding::{Binding, Tree};
use crate::action_clips::{self, ClipTime, Clocks, Directed};
use crate::simulation::lookup;
use crate::{Simulated, Sinew, SinewSystems, ToSinew};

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
    binding: Option<Binding>,
    performer: Option<Animator>,
    /// Why it is not animated, until the pack changes.
    problem: Option<String>,
}

impl Animated {
    /// For joints that are not a skin's: entities under the pawn, each with a `Name`.
    pub fn with_joints(joints: Vec<Entity>) -> Self {
        Self { joints, ..default() }
    }

    /// As one of the pack's `[bodies]`, which can give its build, and the names of its joints.
    pub fn as_body(self, body: impl Into<Cow<'static, str>>) -> Self {
        Self { body: Some(body.into()), ..self }
    }

    /// It always faces its aim. By default it does so with a weapon up or in an ability's clip, and else faces where it goes.
    pub fn strafing(self) -> Self {
        Self { strafes: true, ..self }
    }

    /// Its pose and its matching, once its model has been found.
    pub fn performer(&self) -> Option<&Animator> {
        self.performer.as_ref()
    }

    /// The action clips that are playing, oldest first.
    pub fn playing(&self) -> impl Iterator<Item = ClipTime<'_>> {
        self.performer.iter().flat_map(|own| action_clips::times(&own.director))
    }

    /// Why its model cannot be animated. This has been logged.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }
}

impl Directed for Animated {
    fn director(&mut self) -> Option<&mut MontagePlayer> {
        self.performer.as_mut().map(|own| &mut own.director)
    }
}

/// Insert this to match other clips than the built-in ones, wherever no database of the pack suits a pawn.
#[derive(Resource, Clone)]
pub struct DefaultClips(pub Arc<Database>);

/// The clips of one pack, for each skeleton and body that has been met.
#[derive(Default)]
struct Wardrobe {
    repertoire: Option<Arc<AnimationLibrary>>,
    sets: BTreeMap<(u64, Option<BodyId>), Arc<ClipSet>>,
}

fn cast(
    mut pawns: Query<(Entity, &Simulated, &mut Animated)>,
    (tree, sinew, fallback): (Tree, Res<Sinew>, Option<Res<DefaultClips>>),
    mut wardrobe: Local<Wardrobe>,
) {
    let repertoire = sinew.repertoire();
    let is_same = wardrobe.repertoire.as_ref().is_some_and(|own| Arc::ptr_eq(own, repertoire));
    if !is_same || fallback.as_ref().is_some_and(Res::is_changed) {
        *wardrobe = Wardrobe { repertoire: Some(repertoire.clone()), sets: BTreeMap::new() };
        for (_, _, mut own) in pawns.iter_mut() {
            own.performer = None;
            own.problem = None;
        }
    }

    for (entity, id, mut own) in &mut pawns {
        // A model that is spawned again has new entities.
        if own.binding.as_ref().is_some_and(|binding| !binding.is_alive(&tree)) {
            own.binding = None;
            own.performer = None;
            own.problem = None;
        }

        if own.binding.is_none() {
            own.binding = Binding::find(entity, &own.joints, &tree);
        }

        let Some(binding) =
            own.binding.as_ref().filter(|_| own.performer.is_none() && own.problem.is_none())
        else {
            continue;
        };

        let mut fit = || {
            let body = own
                .body
                .as_deref()
                .map(|body| lookup::<BodyId>(repertoire.names(), body))
                .transpose()?;

            let skeleton = binding.skeleton(
                &body.map(|body| repertoire.bodies()[body].joints.clone()).unwrap_or_default(),
            )?;
            let key = (skeleton.hash().0, body);
            if let Some(known) = wardrobe.sets.get(&key) {
                return Ok(known.clone());
            }

            let set = ClipSet::new(
                repertoire,
                Some(&skeleton),
                body,
                fallback.as_ref().map(|own| own.0.clone()),
            )?;

            wardrobe.sets.insert(key, set.clone());
            Ok::<_, String>(set)
        };

        match fit() {
            Ok(set) => {
                let strafes = own.strafes;
                own.performer.insert(Animator::new(set, id.id())).strafes = strafes;
            }
            Err(why) => {
                error!("{entity} cannot be animated: {why}");
                own.problem = Some(why);
            }
        }
    }
}

fn perform(mut pawns: Query<(&Transform, &mut Animated)>, clocks: Clocks) {
    let (seconds, share) = clocks.now();
    let simulation = &clocks.sinew.simulation;
    for (place, mut own) in pawns.par_iter_mut() {
        if let Some(performer) = &mut own.performer {
            performer.update(simulation, Frame::new(place.translation.to_sinew(), seconds, share));
            performer.warning().inspect(|why| warn_once!("{why}"));
        }
    }
}

fn pose(
    pawns: Query<(&Transform, &Animated)>,
    mut joints: Query<&mut Transform, Without<Animated>>,
) {
    for (place, own) in &pawns {
        if let Some((binding, performer)) = own.binding.as_ref().zip(own.performer()) {
            binding.pose(place, performer, &mut joints);
        }
    }
}

pub(crate) fn register(app: &mut App) {
    app.add_systems(FixedUpdate, action_clips::hear::<Animated>.in_set(SinewSystems::Publish))
        .add_systems(
            RunFixedMainLoop,
            (cast, perform, pose, action_clips::notify::<Animated>)
                .chain()
                .in_set(SinewSystems::Animate),
        );
}
