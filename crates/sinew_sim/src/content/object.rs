//! Types of object, and props.

use crate::{InteractionDef, Loot};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::Magnitude;
use sinew_ability::{AbilitySetId, AttributeSetId, EffectId, Teams};
use sinew_collision::{Geometry, Shapes};
use sinew_combat::WeaponId;
use sinew_core::data::{Loader, Value};
use sinew_core::level::VolumeKind;
use sinew_core::{Tag, TagQuery, Time, Vec3};

use crate::{Audience, HolderDef, LevelId, PropPose, Route};

sinew_core::define_id!(
    /// Names a [`PropDef`].
    PropId, "$id:prop", "props"
);
sinew_core::define_id!(
    /// Names an [`ObjectDef`].
    ObjectDefId, "$id:object type", "objects"
);

/// A prop, as `[props.NAME]` defines it: one object of a level, whose shapes are in that level's coordinates.
pub type PropDef = ObjectDef;

/// A type of object, as `[objects.NAME]` defines it, or one object of a level, as `[props.NAME]` does. It has only the
/// parts that are given.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ObjectDef {
    /// The level that a prop is in. A type of object has none.
    pub level: Option<LevelId>,
    /// What is there while the object is on, where it starts, with what `model` adds.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub shapes: Shapes,
    /// A `.gltf`, `.glb` or `.fbx` file of more shapes, named from this file's folder.
    pub model: Option<String>,
    /// Another name for `model`.
    pub gltf: Option<String>,
    /// What the object's solids stop, and for which teams; everything by default.
    pub blocks: Blocks,
    /// The object's team, unless its maker gives it another.
    pub team: Option<u8>,
    /// Whether the object starts off.
    pub off: bool,
    /// How the object moves.
    pub route: Option<Route>,
    /// How the object flies from where it is made.
    pub flight: Option<FlightDef>,
    /// The object's mass, in kilograms. It makes the object a rigid body, in a game that has a physics engine.
    pub mass: Option<f32>,
    /// Tags that the object starts with. The steps `find` and `switch` look for them.
    pub tags: Vec<Tag>,
    /// The object's attributes. With a fatal one, the object is despawned when that runs out.
    pub attribute_sets: Vec<AttributeSetId>,
    /// The object's abilities.
    pub ability_sets: Vec<AbilitySetId>,
    /// Effects that the object starts with.
    pub effects: Vec<EffectId>,
    /// What happens to a pawn that enters or leaves the object's volumes.
    pub trigger: Option<TriggerDef>,
    /// What a pawn can do with the object, by the step `interact`.
    pub interaction: Option<InteractionDef>,
    /// The items that the object starts with.
    pub items: Vec<Loot>,
    /// How long the object lasts. By default it lasts until it is despawned.
    pub lifetime: Option<Time>,
    /// Whether the object is despawned when its owner dies or leaves the world.
    pub ends_with_owner: bool,
    /// The clients that are told of the object; everyone by default.
    pub audience: Audience,
    /// Whether every such client gets the object's whole state, and predicts its abilities. By default only its owner does.
    pub predicted: bool,
}

/// The teams that something applies to, seen from an object's team.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blocked {
    /// Every team.
    #[default]
    All,
    /// The object's own team.
    Allies,
    /// Every other team.
    Enemies,
    /// No team.
    None,
}

impl Blocked {
    pub(crate) fn includes(self, is_ally: bool) -> bool {
        match self {
            Self::All => true,
            Self::Allies => is_ally,
            Self::Enemies => !is_ally,
            Self::None => false,
        }
    }
}

/// Whose pawns, shots and sight an object's solids stop.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Blocks {
    /// The teams whose pawns bump into the object; all by default.
    pub pawns: Blocked,
    /// The teams whose rays, projectiles, blasts and swings hit the object; all by default.
    pub shots: Blocked,
    /// The teams that cannot see through the object; all by default.
    pub sight: Blocked,
}

/// What a flying object does when it meets something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnContact {
    /// The object stays where it is.
    #[default]
    Stop,
    /// The object bounces with a third of its speed, and stops once it is slow.
    Bounce,
    /// The object is despawned.
    Despawn,
}

/// How an object flies. Its origin is traced as a shot is.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FlightDef {
    /// The speed that the object sets off at, in metres a second.
    pub speed: f32,
    /// The gravity on the object, in m/s²; 9.8 by default.
    pub gravity: f32,
    /// Whether pawns other than its owner stop the object.
    pub hits_pawns: bool,
    /// What the object does when it meets something.
    pub on_contact: OnContact,
    /// A gameplay event that the object then gets. Its instigator is the pawn or the object that was met.
    pub event: Option<Tag>,
}

impl Default for FlightDef {
    fn default() -> Self {
        Self {
            speed: 0.0,
            gravity: 9.8,
            hits_pawns: false,
            on_contact: OnContact::Stop,
            event: None,
        }
    }
}

/// What an object does to a living pawn whose middle enters or leaves its volumes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TriggerDef {
    /// Effects that the trigger applies to a pawn that enters.
    pub effects: Vec<EffectId>,
    /// Lasting effects that a pawn has until it leaves.
    pub while_inside: Vec<EffectId>,
    /// A gameplay event that the trigger sends to a pawn that enters.
    pub event: Option<Tag>,
    /// A gameplay event that the trigger sends to a pawn that leaves.
    pub leave_event: Option<Tag>,
    /// A gameplay event that the object gets when a pawn enters. Its instigator is that pawn.
    pub notify: Option<Tag>,
    /// A gameplay event that the object gets when a pawn leaves. Its instigator is that pawn.
    pub notify_leave: Option<Tag>,
    /// A gameplay event that the match and the pawn's team get when a pawn enters. Its instigator is that pawn.
    pub announce: Option<Tag>,
    /// Whether a pawn that enters takes the object's items, as many as it has room for. An object that is emptied goes as
    /// a pickup does.
    pub collect: bool,
    /// A weapon that the trigger gives.
    pub weapon: Option<WeaponId>,
    /// Whether the trigger fills the pawn's weapons.
    pub restock: bool,
    /// Whether the first pawn to enter takes the object. A prop, or an object with `respawn`, then goes off. Any other is despawned.
    pub pickup: bool,
    /// How long a pickup takes to come back. By default it never does.
    pub respawn: Option<Time>,
    /// A pawn enters only once its tags pass this query.
    pub when: Option<TagQuery>,
    /// A pawn enters only once this formula of its attributes and tags is not 0.
    pub test: Option<Magnitude>,
    /// The teams whose pawns can enter, seen from the object's team; any by default.
    #[serde(rename = "team")]
    pub teams: Teams,
}

impl ObjectDef {
    /// Whether a pawn can take the items that the object holds.
    pub(crate) fn gives_items(&self) -> bool {
        self.trigger.as_ref().is_some_and(|trigger| trigger.collect)
            || self.interaction.as_ref().is_some_and(|interaction| interaction.collect)
    }

    /// Reports what is wrong with a prop, or with `is_prop` false, with a type of object.
    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value, is_prop: bool) {
        if is_prop {
            loader.require(self.level.is_some(), node, "a prop needs a `level`");
            for key in ["flight", "lifetime", "ends_with_owner"] {
                if let Some(value) = node.get(key) {
                    loader.error(
                        value,
                        format!(
                            "`{key}` is for a type under `[objects]`; a prop stays in its level"
                        ),
                    );
                }
            }
        } else {
            let message = "a type of object has no `level`; list it in that level's `objects`";
            loader.require(self.level.is_none(), node.at("level"), message);
        }

        self.shapes.check(loader, node);
        let can_enter = self.trigger.is_none()
            || self.gltf.is_some()
            || self.model.is_some()
            || !self.shapes.volumes.is_empty();
        loader.require(can_enter, node.at("trigger"), "a trigger needs one or more `volumes`");

        if let Some(route) = &self.route {
            route.check(loader, node.at("route"));
            loader.require(
                self.flight.is_none(),
                node.at("flight"),
                "an object has a `route` or `flight`, not both",
            );
        }
        if let Some(mass) = self.mass {
            loader.require_within(node, "mass", mass, 0.01..=1e6);
            loader.require(
                self.route.is_none(),
                node.at("mass"),
                "an object has a `route` or a `mass`, not both",
            );
        }
        if let Some(flight) = &self.flight {
            loader.require_within(node.at("flight"), "speed", flight.speed, 0.0..=2000.0);
            loader.require_within(node.at("flight"), "gravity", flight.gravity, -100.0..=100.0);
        }
        loader.require(
            self.lifetime != Some(Time::ZERO),
            node.at("lifetime"),
            "a lifetime must be above 0",
        );

        if let Some(interaction) = &self.interaction {
            interaction.check(loader, node.at("interaction"));
        }
        if let Some(trigger) = &self.trigger {
            let message = "a trigger that collects goes once it is emptied, so it is no `pickup`";
            loader.require(
                !(trigger.collect && trigger.pickup),
                node.at("trigger").at("pickup"),
                message,
            );
        }

        let interaction_event =
            self.interaction.as_ref().and_then(|interaction| interaction.notify);
        let flight_event = self.flight.and_then(|flight| flight.event);
        let trigger_event =
            self.trigger.as_ref().and_then(|trigger| trigger.notify.or(trigger.notify_leave));
        let can_hear = !self.ability_sets.is_empty() || !self.effects.is_empty();
        let message = "this object is sent an event, and has no `ability_sets` to answer it";
        loader.require(
            can_hear || flight_event.or(trigger_event).or(interaction_event).is_none(),
            node,
            message,
        );
    }
}

/// What loading works out about an [`ObjectDef`].
pub(crate) struct ObjectType {
    pub geometry: Geometry,
    /// What the object's actor starts with, if it has one.
    pub actor: Option<HolderDef>,
    pub has_solids: bool,
    /// Whether the object has a volume that changes a pawn's movement or tags.
    pub has_felt_volume: bool,
    /// Whether the object has water, a ladder, or a volume with a `cost`.
    pub has_path_volume: bool,
    pub has_trigger: bool,
    pub is_findable: bool,
}

impl ObjectType {
    pub(crate) fn new(def: &ObjectDef, geometry: Geometry) -> Self {
        let has_actor = def.attribute_sets.len() + def.ability_sets.len() + def.effects.len() > 0;
        let actor = has_actor.then(|| HolderDef {
            attribute_sets: def.attribute_sets.clone(),
            ability_sets: def.ability_sets.clone(),
            tags: def.tags.clone(),
            effects: def.effects.clone(),
        });

        let has_trigger = def.trigger.is_some();
        let mut volumes = def.shapes.volumes.iter();
        let has_felt_volume = volumes
            .any(|volume| !has_trigger || volume.is != VolumeKind::Air || volume.tag.is_some());

        Self {
            has_solids: geometry.has_solids(),
            has_felt_volume,
            has_path_volume: def
                .shapes
                .volumes
                .iter()
                .any(|volume| volume.is != VolumeKind::Air || volume.cost.is_some()),
            is_findable: has_actor || !def.tags.is_empty() || def.interaction.is_some(),
            has_trigger,
            actor,
            geometry,
        }
    }

    /// The middle of the shapes, where they were defined.
    pub(crate) fn middle(&self) -> Vec3 {
        self.geometry.bounds().map_or(Vec3::ZERO, |[least, most]| least.midpoint(most))
    }

    /// The lowest and highest corners of a box around the shapes in a pose, or around the origin if there are none.
    pub(crate) fn bounds(&self, pose: PropPose) -> [Vec3; 2] {
        let [least, most] = self.geometry.bounds().unwrap_or_default();
        let centre = pose.apply(least.midpoint(most));
        let half = (most - least) / 2.0;

        if !pose.is_upright() {
            let rotation = pose.rotation();
            let reach: Vec3 = Vec3::AXES.iter().map(|&axis| (rotation * (axis * half)).abs()).sum();
            return [centre - reach, centre + reach];
        }

        let (sin, cos) = sinew_core::math::sin_cos(pose.yaw);
        let across = Vec3::new(half.z, 0.0, half.x) * sin.abs();
        let turned_half = (half * cos.abs() + across).with_y(half.y);
        [centre - turned_half, centre + turned_half]
    }
}
