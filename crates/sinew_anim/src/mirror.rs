//! A pose's mirror image.

use sinew_core::{Quat, Vec3};

use crate::{Rig, Skeleton, Transform};

/// Mirrors a pose. Each joint departs from the neutral pose as its opposite did, reflected. So joints may have any axes,
/// the two sides need not be equal, and doing it twice changes nothing.
pub(crate) fn mirror(skeleton: &Skeleton, rig: &Rig, pose: &mut [Transform]) {
    let before = pose.to_vec();
    let places = skeleton.all_places(pose);
    let turned = |joint: usize| {
        let opposite = rig.pairs[joint];
        let [x, y, z, w] =
            (places[opposite].rotation * rig.upright[opposite].rotation.conjugate()).to_array();
        Quat::from_xyzw(x, -y, -z, w) * rig.upright[joint].rotation
    };

    let frame = |joint| {
        skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| rig.upright[parent].rotation)
    };

    for (joint, (local, &opposite)) in pose.iter_mut().zip(&rig.pairs).enumerate() {
        let above = skeleton.parent(joint).map_or(Quat::IDENTITY, turned);
        let shift =
            frame(opposite) * (before[opposite].translation - rig.neutral[opposite].translation);
        local.rotation = (above.conjugate() * turned(joint)).normalize();
        local.translation = rig.neutral[joint].translation
            + frame(joint).conjugate() * (shift * Vec3::new(-1.0, 1.0, 1.0));
    }
}
