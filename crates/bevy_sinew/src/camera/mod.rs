//! Cameras that follow a pawn.

mod shake;
mod views;

use bevy::prelude::*;
use sinew::content::presentation::{CameraDef, CameraId, CameraView};

use self::shake::Shake;
use self::views::{Subject, ViewState};
use crate::{Look, Player, Players, Simulated, Sinew, SinewSystems};

/// Whose pawn a camera follows.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Followed {
    Player(u32),
    Pawn(Entity),
}

/// A 3D camera that follows a pawn, with whichever of the pack's `[cameras]` suits it. With none, it is over the shoulder.
///
/// It writes the entity's `Transform` and its field of view.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_sinew::PawnCamera;
/// # use bevy_sinew::sinew::content::presentation::{CameraDef, CameraView};
/// fn spawn(mut commands: Commands) {
///     commands.spawn(PawnCamera::for_player(1).with_view(CameraDef::new(CameraView::FirstPerson)));
/// }
/// # bevy::ecs::system::assert_is_system(spawn);
/// ```
#[derive(Component, Clone, Debug)]
#[require(Camera3d)]
pub struct PawnCamera {
    /// The camera to use, whatever the pack says.
    pub view: Option<CameraDef>,
    /// What a lock-on camera frames. With none, it takes the enemy that is nearest to the aim.
    pub target: Option<Entity>,
    /// What shake is multiplied by, for a player who wants less; 1 by default.
    pub shake_scale: f32,
    followed: Followed,
    /// The pawn, the pack's camera and the view of the latest frame.
    latest: Option<(Entity, Option<CameraId>, CameraView)>,
    /// Where the camera was when it changed its view, from the pawn's eyes, and the seconds since.
    leaving: Option<(Transform, f32)>,
    state: ViewState,
    shake: Shake,
}

impl PawnCamera {
    /// A camera for whichever pawn a local player has.
    pub fn for_player(number: u32) -> Self {
        Self::new(Followed::Player(number))
    }

    /// A camera for one pawn.
    pub fn for_pawn(pawn: Entity) -> Self {
        Self::new(Followed::Pawn(pawn))
    }

    fn new(followed: Followed) -> Self {
        Self {
            view: None,
            target: None,
            shake_scale: 1.0,
            followed,
            latest: None,
            leaving: None,
            state: ViewState::default(),
            shake: Shake::default(),
        }
    }

    /// Uses this camera, whatever the pack says.
    pub fn with_view(self, view: CameraDef) -> Self {
        Self { view: Some(view), ..self }
    }

    /// Shakes the camera, by a strength from 0 to 1. Shakes add up, and die away within a second.
    pub fn shake(&mut self, strength: f32) {
        self.shake.add(strength);
    }

    /// The pawn that the camera followed on the latest frame.
    pub fn pawn(&self) -> Option<Entity> {
        self.latest.map(|(pawn, ..)| pawn)
    }

    /// The view that the camera had on the latest frame.
    pub fn current_view(&self) -> Option<CameraView> {
        self.latest.map(|(.., view)| view)
    }

    /// What a lock-on camera framed on the latest frame.
    pub fn locked_on(&self) -> Option<Entity> {
        self.state.locked_on
    }

    /// Eases from where the camera was when its view changed to `goal`.
    fn blended(&mut self, goal: Transform, eyes: Vec3, blend: f32, seconds: f32) -> Transform {
        self.leaving =
            self.leaving.map(|(from, age)| (from, age + seconds)).filter(|(_, age)| *age < blend);
        let Some((from, age)) = self.leaving else { return goal };

        let share = EaseFunction::SmoothStep.sample_clamped(age / blend);
        Transform::from_translation((eyes + from.translation).lerp(goal.translation, share))
            .with_rotation(from.rotation.slerp(goal.rotation, share))
    }
}

pub(crate) fn register(app: &mut App) {
    app.add_systems(RunFixedMainLoop, follow.in_set(SinewSystems::Present));
}

pub(crate) fn follow(
    mut cameras: Query<(&mut PawnCamera, &mut Transform, &mut Projection)>,
    pawns: Query<(Entity, &Simulated, &Look, Option<&Player>)>,
    sinew: Res<Sinew>,
    players: Res<Players>,
    time: Res<Time<Virtual>>,
) {
    let seconds = time.delta_secs();
    let fallback = CameraDef::default();

    for (camera, mut transform, mut lens) in &mut cameras {
        let camera = camera.into_inner();
        let followed = match camera.followed {
            Followed::Pawn(pawn) => pawns.get(pawn).ok(),
            Followed::Player(number) => {
                pawns.iter().find(|(.., player)| *player == Some(&Player(number)))
            }
        };
        let Some((entity, id, look, player)) = followed else { continue };
        let Some(pawn) = sinew.pawn(id.id()) else { continue };

        let chosen = sinew.presentation().camera_for(pawn).filter(|_| camera.view.is_none());
        let own = camera.view.clone();
        let def = own
            .as_ref()
            .or(chosen.map(|id| &sinew.presentation().cameras[id]))
            .unwrap_or(&fallback);

        let now = (entity, chosen, def.view);
        if camera.latest.replace(now).is_some_and(|before| before.0 == entity && before != now) {
            camera.leaving =
                Some((transform.with_translation(transform.translation - look.eyes), 0.0));
        }

        let looks = |entity: Entity| pawns.get(entity).ok().map(|(_, _, look, _)| *look);
        let subject = Subject {
            sinew: &sinew,
            pawn,
            look: *look,
            player: player.and_then(|player| players.get(player.0)),
            target: camera.target,
            looks: &looks,
        };
        let goal = camera.state.place(def, &subject, seconds);
        let placed = camera.blended(goal, look.eyes, def.blend, seconds);
        *transform = placed * camera.shake.advance(seconds, camera.shake_scale);

        if let Projection::Perspective(lens) = &mut *lens {
            let rules = sinew.content().combat();
            let narrowed = pawn.loadout().fov(rules) / rules.fov.max(1.0);
            lens.fov = (def.fov * narrowed).clamp(1.0, 170.0).to_radians();
        }
    }
}
