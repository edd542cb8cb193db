//! Reading a node's transform as one that turns only about the vertical.

use glam::{DAffine3, DVec3};
use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{Vec3, math};

/// A node's axes in the world, with their scales.
pub(super) struct Upright {
    axes: [Vec3; 3],
    /// The node's own axes that are its width, its height and its depth.
    order: [usize; 3],
}

impl Upright {
    /// The axis that is nearest to the vertical is the node's height. That is Z under a root that turns Z up into Y up.
    pub(super) fn of(place: DAffine3) -> Self {
        let axes = DVec3::AXES.map(|axis| place.transform_vector3(axis).as_vec3());
        let steepness = Vec3::from_array(axes.map(|axis| axis.normalize_or_zero().y.abs()));
        Self { axes, order: [[1, 0, 2], [0, 1, 2], [0, 2, 1]][steepness.max_position()] }
    }

    /// The way that the node faces, in degrees to the left of −Z: along its own −Z, or with Z up along its +Y.
    pub(super) fn yaw(&self) -> f32 {
        let [_, y, z] = self.axes;
        math::yaw_of(if self.order[1] == 2 { y } else { -z })
    }

    fn is_level(&self) -> bool {
        self.axes[self.order[1]].normalize_or_zero().y.abs() >= 0.999
    }
}

/// The box around some points of a mesh, whose space `place` takes to the world. `what` names it in messages.
pub(super) fn volume(
    what: &str,
    kind: VolumeKind,
    points: impl Iterator<Item = Vec3>,
    place: DAffine3,
) -> Result<Volume, String> {
    let upright = Upright::of(place);
    if !upright.is_level() {
        return Err(format!("{what} can turn only about the vertical; apply its rotation"));
    }

    let [least, most] = points
        .fold([Vec3::MAX, Vec3::MIN], |[least, most], point| [least.min(point), most.max(point)]);
    let size = Vec3::from_array(
        upright.order.map(|axis| (most - least)[axis] * upright.axes[axis].length()),
    );
    let at = place.transform_point3(least.midpoint(most).as_dvec3()).as_vec3();
    if !(size.min_element() > 0.0 && math::in_world(at.abs() + size)) {
        return Err(format!(
            "{what} needs a mesh with width, height and depth, within 16 km of the origin"
        ));
    }

    let mut volume = Volume::new(kind, at, size);
    volume.yaw = upright.yaw();
    Ok(volume)
}
