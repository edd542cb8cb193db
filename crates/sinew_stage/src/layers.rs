//! Blending action clips over the locomotion.

use sinew_anim::{ClipLayer, Playing, Pose, Transform, Warp};
use sinew_core::{Quat, Vec2, Vec3};

use crate::{ClipSet, MontagePlayer};

/// What moves the whole body goes under what moves a part, and what is added goes last.
const ORDER: [ClipLayer; 5] = [
    ClipLayer::Body,
    ClipLayer::Arms,
    ClipLayer::UpperBody,
    ClipLayer::LeftArm,
    ClipLayer::Additive,
];

/// What the layers need to know of one frame.
pub(crate) struct LayerInputs<'a> {
    pub clips: &'a ClipSet,
    pub montages: &'a MontagePlayer,
    /// The body's root and the pawn's feet, in the space that it is animated in.
    pub root: Transform,
    pub feet: Vec3,
    /// The aim's yaw from the body's, and its pitch.
    pub aim: Vec2,
    /// Whether there is a weapon in the hand, whose motions take the place of their actions' clips.
    pub is_armed: bool,
}

/// What the layers leave for the IK.
#[derive(Default)]
pub(crate) struct Layered {
    /// The edge that the hands are on, in the body's space, with how firmly it is held.
    pub ledge: Option<(Transform, f32)>,
    /// How much of the aim's yaw, and of its pitch, aim offsets have shown.
    pub aimed: [f32; 2],
    /// The weight of the clips that move the whole body, other than a movement mode's.
    pub whole_body: f32,
    /// How additive clips have turned the head on its neck, in its own space. A look must not undo that.
    pub head_turn: Quat,
}

#[derive(Default)]
pub(crate) struct Layers {
    /// From the matched body to the body that crosses an edge.
    ledge_offset: Transform,
    scratch: Pose,
}

/// The rotation of the head from the chest.
fn neck_turn(clips: &ClipSet, pose: &Pose) -> Quat {
    let neck = clips.skeleton().rig().into_iter().flat_map(|rig| &rig.neck);
    neck.map(|&joint| pose[joint].rotation).product()
}

impl Layers {
    pub(crate) fn apply(&mut self, pose: &mut Pose, inputs: &LayerInputs<'_>) -> Layered {
        let defs = inputs.clips.library.action_clips();
        let mut layered = Layered::default();

        for layer in ORDER {
            for playing in inputs.montages.actions().playing() {
                let def = &defs[playing.action];
                if def.layer == layer && !(inputs.is_armed && def.weapon_motion.is_some()) {
                    self.blend(pose, playing, inputs, &mut layered);
                }
            }
        }
        layered
    }

    fn blend(
        &mut self,
        pose: &mut Pose,
        playing: &Playing,
        inputs: &LayerInputs<'_>,
        layered: &mut Layered,
    ) {
        let clips = inputs.clips;
        let Some(source) = &clips.actions[playing.action] else { return };
        let def = &clips.library.action_clips()[playing.action];
        let clip = source.clip();
        clip.sample(playing.time, &mut self.scratch);

        if let Some(ledge) = def.ledge {
            if let Some(crossing) =
                inputs.montages.crossing_progress.filter(|_| !playing.is_fading())
            {
                let start = inputs.root.inverse() * crossing.start(inputs.feet);
                let [lip, end] = crossing.marks();
                let warp = Warp::new(clip, clips.skeleton(), ledge.scaled(source.scale), lip, end);

                self.ledge_offset = start * warp.root(clip, playing.time);
                let grip = warp.grip(playing.time) * playing.weight;
                layered.ledge = Some((start * Transform::facing(lip, 0.0), grip));
            }
            clips.skeleton().shift(&mut self.scratch, self.ledge_offset);
        }

        if let Some(offset) = &source.aim {
            offset.add_to(&mut self.scratch, inputs.aim, 1.0, None);
            for (aimed, has_axis) in layered.aimed.iter_mut().zip(offset.axes()) {
                *aimed = aimed.max(if has_axis { playing.weight.min(1.0) } else { 0.0 });
            }
        }

        match def.layer {
            ClipLayer::Additive => {
                let before = neck_turn(clips, pose);
                pose.add(&self.scratch, &source.base, playing.weight, None);
                layered.head_turn *= before.conjugate() * neck_turn(clips, pose);
            }
            layer => pose.blend(&self.scratch, playing.weight, clips.mask(layer)),
        }
        if def.layer == ClipLayer::Body && !inputs.montages.is_mode_clip(playing.action) {
            layered.whole_body = layered.whole_body.max(playing.weight);
        }
    }
}
