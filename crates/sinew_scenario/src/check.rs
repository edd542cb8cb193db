//! What an expectation can look at.

use crate::game_checks::{InteractionCheck, ItemCheck, MemoryCheck, PawnsCheck, ResultCheck};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::{AbilityId, Actor, AttributeId, EffectId};
use sinew_combat::WeaponId;
use sinew_core::data::{Loader, Value, describe, to_value};
use sinew_core::{CellId, Names, PawnId, Tag, TagQuery};
use sinew_input::{ActionDiagnosis, ActionId, ContextId, Keys, ModeId};
use sinew_movement::Stance;
use sinew_sim::PawnDefId;
use sinew_sim::{
    Content, Holder, HolderId, LevelId, LocalPlayer, MovementId, Object, ObjectDefId, ObjectKind,
    Pawn, PropId,
};

use crate::LogEntry;
use crate::animation::AnimationCheck;
use crate::log::rounded;
use crate::near::{Near, all_near};
use crate::pattern::{Pattern, agrees, names_of, require_known};
use crate::tick_state::TickState;

const BACKWARDS: &str = "this range is backwards, so no number is in it; write it as [least, most]";

/// Any of three axes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Axes {
    x: Option<Near>,
    y: Option<Near>,
    z: Option<Near>,
}

/// The holder that an expectation is about.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Holder(HolderId),
    /// The newest object of this type. For an event, any of them.
    ObjectOfType(ObjectDefId),
}

impl Subject {
    fn includes(self, id: HolderId, state: &TickState<'_>) -> bool {
        match self {
            Self::Holder(own) => own == id,
            Self::ObjectOfType(object_type) => state.objects.is_of_type(id, object_type),
        }
    }

    fn id(self, state: &TickState<'_>) -> Option<HolderId> {
        match self {
            Self::Holder(id) => Some(id),
            Self::ObjectOfType(object_type) => state.objects.newest(object_type, state.world),
        }
    }
}

/// What an expectation checks.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Check {
    /// An attribute's current value.
    Attribute { name: AttributeId, is: Near },
    /// The pawn's tags pass this query.
    Tags(TagQuery),
    /// The position of the pawn's feet.
    Position(Axes),
    /// The pawn's velocity.
    Velocity(Axes),
    /// Where the pawn looks, in degrees. Yaw is from −180 to 180.
    Aim { yaw: Option<Near>, pitch: Option<Near> },
    /// The pawn's movement mode, such as `walking`.
    Movement(MovementId),
    /// How tall the pawn stands.
    Stance(Stance),
    /// The pawn's mode of play.
    Mode(ModeId),
    /// The pawn's cell.
    Cell(CellId),
    /// An ability is running.
    Running(AbilityId),
    /// The stacks of an effect.
    Stacks { effect: EffectId, is: u32 },
    /// An event of the pawn, of its player's actions, or of the world.
    Event(Box<Pattern>),
    /// An action of the pawn's player fires, with this value.
    Action { name: ActionId, x: Option<Near>, y: Option<Near>, z: Option<Near> },
    /// Why an action of the pawn's player did not fire.
    Why { action: ActionId, is: String },
    /// A context is on the pawn's player's stack.
    Context(ContextId),
    /// The keys that a prompt for an action would show.
    Prompt { action: ActionId, is: Keys },
    /// A narrative flag is set, to this value if one is given.
    Flag { cell: CellId, name: Tag, is: Option<i32> },
    /// What the pawn's animation is doing.
    Animation(AnimationCheck),
    /// The weapon in the pawn's hand.
    Weapon(WeaponId),
    /// The rounds in the weapon in hand, and to spare.
    Ammo { loaded: Option<u16>, reserve: Option<u16> },
    /// How many living pawns its team has.
    TeamSize(usize),
    /// A prop is on, or off.
    Prop { name: PropId, on: bool },
    /// How many objects of a type the world has, of one team if that is given.
    Objects {
        #[serde(rename = "type")]
        object_type: ObjectDefId,
        team: Option<u8>,
        count: usize,
    },
    /// How many projectiles are in flight.
    Projectiles(usize),
    /// How many pawns are inside the object's trigger, of one team if that is given.
    Inside { team: Option<u8>, count: usize },
    /// A state of the game's own has these fields.
    State {
        name: String,
        #[schemars(with = "serde_json::Value")]
        is: Value,
    },
    /// The world's level.
    Level(LevelId),
    /// A level has been added to the world's own as a part, or has not.
    Part { name: LevelId, added: bool },
    /// Whether the match has ended, and who has won.
    Result(ResultCheck),
    /// How many pawns the world has.
    Pawns(PawnsCheck),
    /// The pawn's type.
    PawnType(PawnDefId),
    /// The pawn's team.
    Team(u8),
    /// What the pawn or the object has of an item.
    Item(ItemCheck),
    /// What the pawn is offered to use.
    Interaction(InteractionCheck),
    /// What the holder remembers.
    Memory(MemoryCheck),
}

impl Check {
    /// Refuses what could never match, since under `never` that would pass unnoticed.
    pub(crate) fn validate(&self, loader: &mut Loader<'_>, node: &Value) {
        self.refuse_backwards_ranges(loader, node);
        match self {
            Self::Why { is, .. } => require_known(
                loader,
                node.at("why").at("is"),
                "reason",
                is,
                &names_of::<ActionDiagnosis>(),
            ),
            Self::Animation(check) => check.validate(loader, node),
            Self::Item(check) => {
                loader.require(!check.has_backwards_range(), node.at("item"), BACKWARDS)
            }
            Self::Memory(check) => loader.require(
                !check.at.iter().flatten().any(|axis| axis.is_backwards()),
                node.at("memory"),
                BACKWARDS,
            ),
            Self::Position(axes) | Self::Velocity(axes) => {
                loader.require(axes.x.or(axes.y).or(axes.z).is_some(), node, "give `x`, `y` or `z`")
            }
            Self::Event(pattern) => pattern.validate(loader, node.at("event")),
            Self::State { name, .. } => {
                let states: Vec<_> = loader.names.state_names().map(String::from).collect();
                let states: Vec<_> = states.iter().map(String::as_str).collect();
                require_known(loader, node.at("state").at("name"), "state", name, &states);
            }
            _ => {}
        }
    }

    fn refuse_backwards_ranges(&self, loader: &mut Loader<'_>, node: &Value) {
        let axes = |x, y, z| vec![("x", x), ("y", y), ("z", z)];
        let (check, ranges) = match *self {
            Self::Attribute { is, .. } => ("attribute", vec![("is", Some(is))]),
            Self::Position(Axes { x, y, z }) => ("position", axes(x, y, z)),
            Self::Velocity(Axes { x, y, z }) => ("velocity", axes(x, y, z)),
            Self::Action { x, y, z, .. } => ("action", axes(x, y, z)),
            Self::Aim { yaw, pitch } => ("aim", vec![("yaw", yaw), ("pitch", pitch)]),
            Self::Interaction(ref interaction) => ("interaction", vec![("held", interaction.held)]),
            Self::Animation(ref animation) => ("animation", vec![("time", animation.time)]),
            _ => return,
        };

        for (key, range) in ranges {
            loader.require(
                !range.is_some_and(Near::is_backwards),
                node.at(check).at(key),
                BACKWARDS,
            );
        }
    }

    pub(crate) fn count(&self) -> Option<usize> {
        if let Self::Event(pattern) = self { pattern.count } else { None }
    }

    /// The events of this tick that the check is about: those of the subject, and those of the world.
    pub(crate) fn matching<'m>(
        &self,
        subject: Subject,
        state: &TickState<'m>,
    ) -> impl Iterator<Item = &'m LogEntry> {
        let pattern = if let Self::Event(pattern) = self { Some(pattern) } else { None };
        let is_of_subject = move |entry: &LogEntry| {
            entry.pawn.as_ref().is_none_or(|(id, _)| subject.includes(*id, state))
        };
        state.log.iter().filter(move |entry| {
            pattern
                .is_some_and(|pattern| is_of_subject(entry) && pattern.matches(entry, state.names))
        })
    }

    /// Whether the check holds, and what is there, in words.
    pub(crate) fn observe(&self, subject: Subject, state: &TickState<'_>) -> (bool, String) {
        if let Self::Event(_) = self {
            let first = self.matching(subject, state).next();
            return first.map_or((false, "no such event".into()), |entry| (true, entry.summary()));
        }
        if let Some(observed) = self.observe_world(state) {
            return observed;
        }

        let Some(id) = subject.id(state) else {
            return (false, "the world has no such object".into());
        };
        match self {
            Self::Item(check) => return check.observe(id, state),
            Self::Interaction(check) => return check.observe(id, state),
            Self::Memory(check) => return check.observe(id, state),
            _ => {}
        }

        let world = state.world;
        if let Self::State { name, is } = self {
            let states = world.named_states(state.content, id);
            return states
                .get(name)
                .map_or((false, "no such state has been set".into()), |actual| {
                    (agrees(is, actual), rounded(actual).to_string())
                });
        }

        let of_object = || self.observe_object(world.object(id)?, state);
        let of_actor = || self.observe_actor(world.actor(id)?, state.names);
        match (of_object().or_else(of_actor), Holder::of(id)) {
            (Some(observed), _) => observed,
            (None, Holder::Pawn(_)) => self.observe_pawn_or_player(id, state),
            (None, _) if world.object(id).is_some() || world.actor(id).is_some() => {
                (false, "this holder has no such part".into())
            }
            (None, _) => (false, "the holder is not in the world".into()),
        }
    }

    /// Returns `None` unless the check is about the world as a whole.
    fn observe_world(&self, state: &TickState<'_>) -> Option<(bool, String)> {
        let TickState { world, names, .. } = *state;
        Some(match *self {
            Self::Flag { cell, name, is } => {
                let value = world.flags().get(cell, name).and_then(|flag| flag.value);
                (value.is_some() && (is.is_none() || is == value), show(&value, names))
            }
            Self::Prop { name, on } => {
                (world.prop(name) == Some(on), show(&world.prop(name), names))
            }
            Self::Objects { object_type, team, count } => {
                let of_type = world
                    .objects()
                    .filter(|object| object.kind() == ObjectKind::Typed(object_type));
                counted(of_type.filter(|object| team.is_none() || team == object.team()), count)
            }
            Self::Result(ref check) => check.observe(state),
            Self::Pawns(ref check) => check.observe(state),
            Self::Projectiles(count) => counted(world.projectiles(), count),
            Self::Level(level) => (world.level() == Some(level), show(&world.level(), names)),
            Self::Part { name, added } => {
                (world.parts().contains(&name) == added, show(&world.parts(), names))
            }
            _ => return None,
        })
    }

    /// Returns `None` unless the check is about an object's own parts.
    fn observe_object(&self, object: &Object, state: &TickState<'_>) -> Option<(bool, String)> {
        let names = state.names;
        Some(match *self {
            Self::Tags(ref query) => {
                let tags = object.tags(state.content);
                (query.matches(tags.clone()), show(&tags.collect::<Vec<_>>(), names))
            }
            Self::Position(Axes { x, y, z }) => {
                let position = object.position(state.content);
                (all_near([x, y, z], position.to_array()), show(&position, names))
            }
            Self::Velocity(Axes { x, y, z }) => {
                let velocity = object.flight().map(|flight| flight.velocity).unwrap_or_default();
                (all_near([x, y, z], velocity.to_array()), show(&velocity, names))
            }
            Self::Inside { team, count } => counted(
                object
                    .inside()
                    .iter()
                    .filter(|occupant| team.is_none_or(|team| team == occupant.team)),
                count,
            ),
            _ => return None,
        })
    }

    /// Returns `None` unless the check is about attributes, tags, effects or abilities.
    fn observe_actor(&self, actor: &Actor, names: &Names) -> Option<(bool, String)> {
        Some(match *self {
            Self::Attribute { name, is } => (
                actor.value(name).is_some_and(|value| all_near([Some(is)], [value])),
                show(&actor.value(name), names),
            ),
            Self::Tags(ref query) => (
                query.matches(actor.tags().iter()),
                show(&actor.tags().iter().collect::<Vec<_>>(), names),
            ),
            Self::Running(ability) => (
                actor.running().any(|running| running == ability),
                show(&actor.running().collect::<Vec<_>>(), names),
            ),
            Self::Stacks { effect, is } => {
                (actor.stacks(effect) == is, actor.stacks(effect).to_string())
            }
            _ => return None,
        })
    }

    fn observe_pawn_or_player(&self, id: PawnId, state: &TickState<'_>) -> (bool, String) {
        let TickState { world, names, .. } = *state;
        match (self, world.pawn(id)) {
            (Self::Animation(check), Some(pawn)) => check.observe(pawn, state),
            (_, None) => (false, "the pawn is not in the world".into()),
            (
                Self::Action { .. } | Self::Why { .. } | Self::Context(_) | Self::Prompt { .. },
                Some(pawn),
            ) => {
                let scripted = state
                    .scripted_players
                    .iter()
                    .find(|scripted| Some(scripted.player.controller()) == pawn.controller());

                scripted.map_or((false, "the pawn has no player".into()), |scripted| {
                    self.observe_player(&scripted.player, names)
                })
            }
            (Self::TeamSize(size), Some(pawn)) => {
                let living = world
                    .pawns()
                    .iter()
                    .filter(|other| other.team() == pawn.team() && !other.actor().is_dead())
                    .count();

                (living == *size, living.to_string())
            }
            (_, Some(pawn)) => self.observe_pawn(pawn, state.content, names),
        }
    }

    fn observe_pawn(&self, pawn: &Pawn, content: &Content, names: &Names) -> (bool, String) {
        let actor = pawn.actor();
        let mover = pawn.mover();
        match *self {
            Self::Position(Axes { x, y, z }) => {
                (all_near([x, y, z], mover.position.to_array()), show(&mover.position, names))
            }
            Self::Velocity(Axes { x, y, z }) => {
                (all_near([x, y, z], mover.velocity.to_array()), show(&mover.velocity, names))
            }
            Self::Aim { yaw, pitch } => {
                let actual =
                    [180.0 - (180.0 - pawn.aim().yaw()).rem_euclid(360.0), pawn.aim().pitch()];
                (all_near([yaw, pitch], actual), show(&actual, names))
            }
            Self::Movement(mode) => {
                (pawn.movement_mode(content) == mode, show(&pawn.movement_mode(content), names))
            }
            Self::PawnType(wanted) => (pawn.pawn_type() == wanted, show(&pawn.pawn_type(), names)),
            Self::Team(team) => (pawn.team() == team, pawn.team().to_string()),
            Self::Stance(stance) => (mover.stance() == stance, show(&mover.stance(), names)),
            Self::Mode(mode) => (pawn.mode() == Some(mode), show(&pawn.mode(), names)),
            Self::Cell(cell) => (actor.cell() == Some(cell), show(&actor.cell(), names)),
            Self::Weapon(weapon) => {
                let held = pawn.loadout().in_hand().map(|held| held.weapon);
                (held == Some(weapon), show(&held, names))
            }
            Self::Ammo { loaded, reserve } => {
                let held = pawn.loadout().in_hand();
                let fits = held.is_some_and(|held| {
                    loaded.is_none_or(|loaded| loaded == held.loaded)
                        && (reserve.is_none() || reserve == held.reserve)
                });

                (fits, show(&held, names))
            }
            _ => (false, "a pawn has no such part".into()),
        }
    }

    fn observe_player(&self, player: &LocalPlayer, names: &Names) -> (bool, String) {
        let input = player.input();
        match *self {
            Self::Action { name, x, y, z } if input.action(name).is_triggered() => {
                let value = input.action(name).value;
                (all_near([x, y, z], value.to_array()), show(&value, names))
            }
            Self::Action { name, .. } => {
                (false, format!("it did not fire: {}", describe(&input.why(name), names)))
            }
            Self::Why { action, ref is } => {
                let why = input.why(action);
                (
                    to_value(&why, names)
                        .is_ok_and(|why| why.as_variant().is_some_and(|(name, _)| name == is)),
                    describe(&why, names),
                )
            }
            Self::Context(context) => {
                let stack: Vec<_> = input.stack().iter().map(|entry| entry.context).collect();
                (stack.contains(&context), show(&stack, names))
            }
            Self::Prompt { action, is } => {
                (input.prompt(action) == Some(is), show(&input.prompt(action), names))
            }
            _ => (false, String::new()),
        }
    }
}

pub(crate) fn show(value: &impl Serialize, names: &Names) -> String {
    rounded(&to_value(value, names).unwrap_or_default()).to_string()
}

/// Whether there are `wanted` items, and how many there are.
fn counted(items: impl Iterator, wanted: usize) -> (bool, String) {
    let count = items.count();
    (count == wanted, count.to_string())
}
