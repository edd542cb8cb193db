//! Binds the entities of a model to the joints of a skeleton.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use sinew::anim::{self, Joint, RigNames, Skeleton};
use sinew::stage::Animator;

use super::Animated;
use crate::{ToBevy, ToSinew};

/// The entity hierarchy, as far as a binding reads it.
#[derive(SystemParam)]
pub(super) struct Hierarchy<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    nodes: Query<'w, 's, (&'static Transform, Option<&'static Name>)>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
}

struct Bone {
    entity: Entity,
    /// The joint's rest pose as the model was spawned, with scale baked in. A root's is in the pawn's space.
    joint: Joint,
    /// From the pawn's space to the space of the bone's parent entity.
    from_pawn: Affine3A,
    /// The parent entity's scale, in the pawn's space.
    scale: f32,
}

/// The bones of a model, each after its parent.
pub(super) struct Binding(Vec<Bone>);

/// The rotation and translation of `place`, without its scale.
fn rigid(place: Affine3A) -> anim::Transform {
    let (_, rotation, translation) = place.to_scale_rotation_translation();
    anim::Transform::new(translation.to_sinew(), rotation.normalize().to_sinew())
}

impl Binding {
    /// Binds the `given` joints, or else those of the first skin under the pawn, with any entities between them.
    ///
    /// Returns `None` until the model has spawned.
    pub(super) fn find(pawn: Entity, given: &[Entity], hierarchy: &Hierarchy) -> Option<Self> {
        let skin = || {
            hierarchy
                .skins
                .iter_many(hierarchy.children.iter_descendants(pawn))
                .next()
                .map(|skin| &skin.joints[..])
        };

        let joints = if given.is_empty() { skin()? } else { given };

        let joints_and_ancestors: std::collections::BTreeSet<_> = joints
            .iter()
            .flat_map(|joint| hierarchy.parents.iter_ancestors(*joint).chain([*joint]))
            .collect();

        let under = |entity| {
            let children = hierarchy
                .children
                .get(entity)
                .into_iter()
                .flat_map(|children| children.iter().rev());
            children.filter(|child| joints_and_ancestors.contains(child))
        };

        let mut waiting: Vec<_> =
            under(pawn).map(|entity| (entity, None, Affine3A::IDENTITY)).collect();
        let mut bones = Vec::new();

        while let Some((entity, parent, above)) = waiting.pop() {
            let (local, name) = hierarchy.nodes.get(entity).ok()?;
            let place = above * local.compute_affine();
            let is_bone = parent.is_some() || joints.contains(&entity);
            waiting
                .extend(under(entity).map(|child| (child, is_bone.then_some(bones.len()), place)));

            if is_bone {
                let rest = parent.map_or(rigid(place), |_| rigid(above).inverse() * rigid(place));
                let joint = Joint::new(name.map_or("", Name::as_str), parent, rest);
                bones.push(Bone {
                    entity,
                    joint,
                    from_pawn: above.inverse(),
                    scale: above.matrix3.x_axis.length(),
                });
            }
        }

        (!bones.is_empty()).then_some(Self(bones))
    }

    pub(super) fn is_alive(&self, hierarchy: &Hierarchy) -> bool {
        hierarchy.nodes.contains(self.0[0].entity)
    }

    pub(super) fn skeleton(&self, names: &RigNames) -> Result<Skeleton, String> {
        Skeleton::standing(self.0.iter().map(|bone| bone.joint.clone()).collect(), names)
    }

    /// Writes the animator's pose to the transforms of the joints.
    pub(super) fn pose(
        &self,
        pawn: &Transform,
        animator: &Animator,
        joints: &mut Query<&mut Transform, Without<Animated>>,
    ) {
        let body = anim::Transform::new(pawn.translation.to_sinew(), pawn.rotation.to_sinew())
            .inverse()
            * animator.root();

        // With no new pose, only the roots are written, so that the body does not turn with its pawn.
        let bones = self.0.iter().zip(animator.pose().iter());
        for (bone, local) in
            bones.filter(|(bone, _)| animator.is_fresh() || bone.joint.parent.is_none())
        {
            let Ok(mut joint) = joints.get_mut(bone.entity) else { continue };

            if bone.joint.parent.is_some() {
                joint.translation = local.translation.to_bevy() / bone.scale;
                joint.rotation = local.rotation.to_bevy();
            } else {
                let in_pawn_space = body * *local;
                joint.translation =
                    bone.from_pawn.transform_point3(in_pawn_space.translation.to_bevy());
                joint.rotation =
                    (rigid(bone.from_pawn).rotation * in_pawn_space.rotation).to_bevy();
            }
        }
    }
}
