//! What an expectation can look at.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::{AbilityEvent, AbilityId, AttributeId, EffectId, EndReason, Refusal};
use sinew_combat::{Denial, FireRefusal, Reaction, WeaponId, Zone};
use sinew_core::data::{Data, Loader, Shorthand, Value, describe, to_value, variants_of};
use sinew_core::{CellId, Id, Names, PawnId, Severity, Tag, TagQuery, did_you_mean};
use sinew_input::{ActionDiagnosis, ActionId, ContextId, Keys, ModeId, Phase};
use sinew_movement::Stance;
use sinew_sim::{Content, LocalPlayer, MoveReasonId, MovementId, Pawn, PropId, WorldEvent};

use crate::LogEntry;
use crate::animation::AnimationCheck;
use crate::log::rounded;
use crate::near::{Near, TOLERANCE, all_near};
use crate::tick_state::TickState;

/// Any of three axes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Axes {
    x: Option<Near>,
    y: Option<Near>,
    z: Option<Near>,
}

/// An event of one kind, with any of its fields.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("kind"))]
pub(crate) struct Pattern {
    #[serde(alias = "$value")]
    kind: String,
    /// Exactly how many there are, over the ticks looked at.
    count: Option<usize>,
    ability: Option<AbilityId>,
    effect: Option<EffectId>,
    attribute: Option<AttributeId>,
    action: Option<ActionId>,
    tag: Option<Tag>,
    cell: Option<CellId>,
    mode: Option<ModeId>,
    movement: Option<MovementId>,
    prop: Option<PropId>,
    source: Option<PawnId>,
    target: Option<PawnId>,
    reason: Option<String>,
    stacks: Option<u16>,
    spoke: Option<u8>,
    inhibited: Option<bool>,
    local: Option<bool>,
    old: Option<f32>,
    new: Option<f32>,
    magnitude: Option<f32>,
    range: Option<f32>,
    at: Option<Vec<f32>>,
    weapon: Option<WeaponId>,
    damage: Option<f32>,
    zone: Option<Zone>,
    reaction: Option<Reaction>,
    critical: Option<bool>,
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
    Event(Pattern),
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
}

/// Reports `name` unless it is one of `known`.
fn require_known(loader: &mut Loader<'_>, node: &Value, what: &str, name: &str, known: &[&str]) {
    if !known.contains(&name) {
        loader.problems.report(
            Severity::Error,
            node.span,
            format!("unknown {what} `{name}`"),
            did_you_mean(name, known.iter().copied()),
        );
    }
}

fn names_of<T: serde::de::DeserializeOwned>() -> Vec<&'static str> {
    variants_of::<T>().into_iter().map(|variant| variant.0).collect()
}

impl Pattern {
    /// Reports a kind of event, a field or a reason that does not exist.
    fn validate(&self, loader: &mut Loader<'_>, node: &Value) {
        let actions = names_of::<Phase>().into_iter().map(|phase| (phase, &["action"][..]));
        let kinds: Vec<_> = variants_of::<AbilityEvent>()
            .into_iter()
            .chain(variants_of::<WorldEvent>())
            .chain(actions)
            .collect();
        let kind_names: Vec<_> = kinds.iter().map(|(name, _)| *name).collect();
        require_known(loader, node.at("kind"), "event", &self.kind, &kind_names);

        let Some((_, fields)) = kinds.iter().find(|(name, _)| *name == self.kind) else { return };
        for entry in
            node.entries().iter().filter(|entry| !["kind", "count"].contains(&entry.key.as_str()))
        {
            require_known(loader, &entry.value, "field of this event", &entry.key, fields);
        }

        let Some(reason) = &self.reason else { return };
        let move_reasons: Vec<_> = loader.names.all(MoveReasonId::KIND).map(String::from).collect();
        let known = match self.kind.as_str() {
            "move_refused" => move_reasons.iter().map(String::as_str).collect(),
            "weapon_refused" => names_of::<FireRefusal>(),
            "hit_denied" => names_of::<Denial>(),
            kind if kind.ends_with("refused") => names_of::<Refusal>(),
            _ => names_of::<EndReason>(),
        };
        require_known(loader, node.at("reason"), "reason", reason, &known);
    }

    /// Whether `entry` is an event of `pawn`, or of the world, that has every field of this pattern.
    fn matches(&self, entry: &LogEntry, pawn: PawnId, names: &Names) -> bool {
        if self.kind != entry.kind || entry.pawn.as_ref().is_some_and(|(id, _)| *id != pawn) {
            return false;
        }

        let wanted = to_value(self, names).unwrap_or_default();
        wanted.entries().iter().all(|field| {
            entry.fields.get(&field.key).is_none_or(|actual| agrees(&field.value, actual))
        })
    }
}

impl Check {
    /// Refuses what could never match, since under `never` that would pass unnoticed.
    pub(crate) fn validate(&self, loader: &mut Loader<'_>, node: &Value) {
        match self {
            Self::Why { is, .. } => require_known(
                loader,
                node.at("why").at("is"),
                "reason",
                is,
                &names_of::<ActionDiagnosis>(),
            ),
            Self::Animation(check) => check.validate(loader, node),
            Self::Position(axes) | Self::Velocity(axes) => {
                loader.require(axes.x.or(axes.y).or(axes.z).is_some(), node, "give `x`, `y` or `z`")
            }
            Self::Event(pattern) => pattern.validate(loader, node.at("event")),
            _ => {}
        }
    }

    pub(crate) fn count(&self) -> Option<usize> {
        if let Self::Event(pattern) = self { pattern.count } else { None }
    }

    /// The events of this tick that the check is about.
    pub(crate) fn matching<'m>(
        &self,
        pawn: PawnId,
        state: &TickState<'m>,
    ) -> impl Iterator<Item = &'m LogEntry> {
        let pattern = if let Self::Event(pattern) = self { Some(pattern) } else { None };
        let names = state.names;
        state
            .log
            .iter()
            .filter(move |entry| pattern.is_some_and(|pattern| pattern.matches(entry, pawn, names)))
    }

    /// Whether the check holds, and what is there, in words.
    pub(crate) fn observe(&self, id: PawnId, state: &TickState<'_>) -> (bool, String) {
        let world = state.world;
        let names = state.names;
        match (self, world.pawn(id)) {
            (Self::Event(_), _) => self
                .matching(id, state)
                .next()
                .map_or((false, "no such event".into()), |entry| (true, entry.summary())),
            (Self::Flag { cell, name, is }, _) => {
                let value = world.flags().get(*cell, *name).and_then(|flag| flag.value);
                (value.is_some() && (is.is_none() || *is == value), show(&value, names))
            }
            (Self::Animation(check), Some(pawn)) => check.observe(pawn, state),
            (Self::Prop { name, on }, _) => {
                (world.prop(*name) == Some(*on), show(&world.prop(*name), names))
            }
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
            Self::Attribute { name, is } => (
                actor.value(name).is_some_and(|value| all_near([Some(is)], [value])),
                show(&actor.value(name), names),
            ),
            Self::Tags(ref query) => (
                query.matches(actor.tags().iter()),
                show(&actor.tags().iter().collect::<Vec<_>>(), names),
            ),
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
            Self::Stance(stance) => (mover.stance() == stance, show(&mover.stance(), names)),
            Self::Mode(mode) => (pawn.mode() == Some(mode), show(&pawn.mode(), names)),
            Self::Cell(cell) => (actor.cell() == Some(cell), show(&actor.cell(), names)),
            Self::Running(ability) => (
                actor.running().any(|running| running == ability),
                show(&actor.running().collect::<Vec<_>>(), names),
            ),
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
            Self::Stacks { effect, is } => {
                (actor.stacks(effect) == is, actor.stacks(effect).to_string())
            }
            _ => (false, String::new()),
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

fn show(value: &impl Serialize, names: &Names) -> String {
    rounded(&to_value(value, names).unwrap_or_default()).to_string()
}

/// Whether a field of an event is what a pattern asks for.
fn agrees(wanted: &Value, actual: &Value) -> bool {
    match (&wanted.data, wanted.as_number().zip(actual.as_number())) {
        (Data::Null, _) => true,
        (_, Some((wanted, actual))) => (wanted - actual).abs() <= TOLERANCE,
        (Data::Text(name), _) => actual.as_variant().is_some_and(|(actual, _)| actual == name),
        (Data::List(items), _) => {
            items.len() == actual.items().len()
                && items.iter().zip(actual.items()).all(|(a, b)| agrees(a, b))
        }
        _ => wanted.fingerprint() == actual.fingerprint(),
    }
}
