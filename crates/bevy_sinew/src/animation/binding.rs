//! Between a model's entities and a skeleton.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use sinew::anim::{self, Joint, RigNames, Skeleton};
use sinew::stage::Animator;

use super::Animated;
use crate::{ToBevy, ToSinew};

#[derive(SystemParam)]
pub(super) struct Tree<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    nodes: Query<'w, 's, (&'static Transform, Option<&'static Name>)>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
}

struct Bone {
    entity: Entity,
    /// In the pawn's space, with scale baked in, as the model was spawned.
    joint: Joint,
    /// From the pawn's space to that of its parent entity, and that one's scale.
    from_pawn: Affine3A,
    scale: f32,
}

/// Parents come first.
pub(super) struct Binding(Vec<Bone>);

fn rigid(place: Affine3A) -> anim::Transform {
    let (_, rotation, translation) = place.to_scale_rotation_translation();
    anim::Transform::new(translation.to_sinew(), rotation.normalize().to_sinew())
}

impl Binding {
    /// Of the given joints, or else of the first skin under the pawn, with any entities between them.
    pub(super) fn find(pawn: Entity, given: &[Entity], tree: &Tree) -> Option<Self> {
        let skin = || {
            tree.skins
                .iter_many(tree.children.iter_descendants(pawn))
                .next()
                .map(|skin| &skin.joints[..])
        };

        let joints = if given.is_empty() { skin()? } else { given };
        let leading: std::collections::BTreeSet<_> = joints
            .iter()
            .flat_map(|joint| tree.parents.iter_ancestors(*joint).chain([*joint]))
            .collect();

        let under = |entity| {
            tree.children
                .get(entity)
                .into_iter()
                .flat_map(|own| own.iter().rev())
                .filter(|own| leading.contains(own))
        };

        let mut waiting: Vec<_> =
            under(pawn).map(|entity| (entity, None, Affine3A::IDENTITY)).collect();
        let mut bones = Vec::new();

        while let Some((entity, parent, above)) = waiting.pop() {
            let (local, name) = tree.nodes.get(entity).ok()?;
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

    pub(super) fn is_alive(&self, tree: &Tree) -> bool {
        tree.nodes.contains(self.0[0].entity)
    }

    pub(super) fn skeleton(&self, names: &RigNames) -> Result<Skeleton, String> {
        Skeleton::standing(self.0.iter().map(|bone| bone.joint.clone()).collect(), names)
    }

    pub(super) fn pose(
        &self,
        pawn: &Transform,
        performer: &Animator,
        joints: &mut Query<&mut Transform, Without<Animated>>,
    ) {
        let body = anim::Transform::new(pawn.translation.to_sinew(), pawn.rotation.to_sinew())
            .inverse()
            * performer.root();

        for (bone, own) in self.0.iter().zip(performer.pose().iter()) {
            let Ok(mut joint) = joints.get_mut(bone.entity) else { continue };
            (joint.translation, joint.rotation) = match bone.joint.parent {
                Some(_) => (own.translation.to_bevy() / bone.scale, own.rotation.to_bevy()),
                None => {
                    let place = body * *own;
                    let turn = rigid(bone.from_pawn).rotation;
                    (
                        bone.from_pawn.transform_point3(place.translation.to_bevy()),
                        (turn * place.rotation).to_bevy(),
                    )
                }
            };
        }
    }
}
