//! An overlay that shows why a pawn does what it does.

mod gizmos;
mod navigation;
mod report;

use std::collections::VecDeque;

use bevy::prelude::*;
use sinew::core::data::describe;
use sinew::prelude::{AbilityEvent, EventKind, WorldEvent};

use crate::{PawnEvent, Player, Players, Simulated, Sinew, SinewSystems};

/// How many refusals are kept, of all pawns.
const REFUSALS: usize = 64;

/// How many lines of a pack's problems the banner shows.
const BANNER_LINES: usize = 18;

/// Adds the [`Inspector`], and a banner for a pack that has problems. It needs Bevy's UI and gizmos.
#[derive(Default)]
#[non_exhaustive]
pub struct InspectorPlugin;

/// What the inspector shows.
#[derive(Resource)]
#[non_exhaustive]
pub struct Inspector {
    /// Whether the inspector is shown.
    pub open: bool,
    /// The pawn to look at; by default, that of the first player.
    pub pawn: Option<Entity>,
    /// The key that opens and closes the inspector; F1 by default.
    pub toggle: Option<KeyCode>,
    /// The key that goes on to the next pawn; F2 by default.
    pub next: Option<KeyCode>,
    /// The latest refusals, each with its pawn, oldest first.
    refusals: VecDeque<(Entity, String)>,
}

impl Default for Inspector {
    fn default() -> Self {
        Self {
            open: false,
            pawn: None,
            toggle: Some(KeyCode::F1),
            next: Some(KeyCode::F2),
            refusals: VecDeque::new(),
        }
    }
}

impl Inspector {
    /// The two columns of text for a pawn: its input, and its state.
    pub fn report(
        &self,
        entity: Entity,
        id: Simulated,
        sinew: &Sinew,
        players: &Players,
    ) -> Option<[String; 2]> {
        let pawn = sinew.pawn(id.id())?;
        let player = pawn.controller().and_then(|controller| players.get(controller.0));
        let refusals = self
            .refusals
            .iter()
            .rev()
            .filter(|(refused, _)| *refused == entity)
            .map(|(_, text)| text.clone());

        Some([report::input(pawn, player, sinew, refusals.take(5)), report::state(pawn, sinew)])
    }
}

#[derive(Component)]
struct Column(usize);

#[derive(Component)]
struct Banner;

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Inspector>()
            .init_resource::<gizmos::Traces>()
            .add_observer(note_refusal)
            .add_systems(Startup, set_up)
            .add_systems(FixedUpdate, gizmos::record.after(SinewSystems::Publish))
            .add_systems(
                Update,
                (
                    read_keys,
                    choose_pawn,
                    update_columns,
                    update_banner,
                    (gizmos::draw, navigation::draw).run_if(resource_exists::<GizmoConfigStore>),
                )
                    .chain(),
            );
    }
}

fn set_up(mut commands: Commands) {
    let panel = |color: Color| {
        (
            Text::default(),
            TextFont::from_font_size(11.0),
            BackgroundColor(color),
            Visibility::Hidden,
            GlobalZIndex(100),
        )
    };

    let corner = Node {
        position_type: PositionType::Absolute,
        top: px(8),
        right: px(8),
        column_gap: px(4),
        align_items: AlignItems::Start,
        ..default()
    };

    commands.spawn((corner, GlobalZIndex(100))).with_children(|columns| {
        for column in 0..2 {
            let node = Node { min_width: px(220), padding: UiRect::all(px(6)), ..default() };
            columns.spawn((
                Column(column),
                panel(Color::BLACK.with_alpha(0.92)),
                TextLayout::no_wrap(),
                node,
            ));
        }
    });

    let across = Node {
        position_type: PositionType::Absolute,
        left: px(0),
        right: px(0),
        top: percent(30),
        padding: UiRect::all(px(14)),
        ..default()
    };

    commands
        .spawn((Banner, panel(Color::srgba(0.35, 0.02, 0.02, 0.96)), across))
        .insert(TextFont::from_font_size(15.0));
}

fn note_refusal(event: On<PawnEvent>, sinew: Res<Sinew>, mut inspector: ResMut<Inspector>) {
    let names = sinew.names();
    let (what, why) = match event.kind {
        EventKind::Ability(AbilityEvent::Refused { ability, reason, .. }) => {
            (names.of(ability), describe(&reason, names))
        }
        EventKind::Ability(AbilityEvent::EffectRefused { effect, reason, .. }) => {
            (names.of(effect), describe(&reason, names))
        }
        EventKind::World(WorldEvent::MoveRefused { reason, .. }) => {
            ("movement", describe(&reason, names))
        }
        _ => return,
    };

    if inspector.refusals.len() == REFUSALS {
        inspector.refusals.pop_front();
    }

    inspector.refusals.push_back((
        event.entity,
        format!("{} {what}: {why}", sinew.simulation().world().tick().0 - 1),
    ));
}

fn read_keys(
    keys: Option<Res<ButtonInput<KeyCode>>>,
    pawns: Query<&Simulated>,
    sinew: Res<Sinew>,
    mut inspector: ResMut<Inspector>,
) {
    let pressed = |key: Option<KeyCode>| {
        keys.as_ref().zip(key).is_some_and(|(keys, key)| keys.just_pressed(key))
    };

    if pressed(inspector.toggle) {
        inspector.open = !inspector.open;
    }

    if pressed(inspector.next) && inspector.open {
        let now = inspector.pawn.and_then(|entity| pawns.get(entity).ok()).map(|id| id.id());
        let later = sinew.entities.iter().filter(|(id, _)| Some(**id) > now);
        inspector.pawn = later.chain(&sinew.entities).next().map(|(_, entity)| *entity);
    }
}

fn choose_pawn(
    pawns: Query<(Entity, &Simulated, Option<&Player>)>,
    mut inspector: ResMut<Inspector>,
) {
    if inspector.open && !inspector.pawn.is_some_and(|entity| pawns.contains(entity)) {
        let first = pawns
            .iter()
            .min_by_key(|(_, id, player)| (player.map_or(u32::MAX, |player| player.0), id.id()));
        inspector.pawn = first.map(|(entity, ..)| entity);
    }
}

fn show(shown: Option<String>, text: &mut Mut<Text>, visibility: &mut Mut<Visibility>) {
    visibility.set_if_neq(if shown.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    text.set_if_neq(Text(shown.unwrap_or_default()));
}

fn update_columns(
    mut columns: Query<(&Column, &mut Text, &mut Visibility)>,
    pawns: Query<&Simulated>,
    inspector: Res<Inspector>,
    sinew: Res<Sinew>,
    players: Res<Players>,
) {
    let report = inspector
        .pawn
        .filter(|_| inspector.open)
        .and_then(|entity| inspector.report(entity, *pawns.get(entity).ok()?, &sinew, &players));

    for (column, mut text, mut visibility) in &mut columns {
        show(
            report.as_ref().map(|report| report[column.0].trim_end().to_owned()),
            &mut text,
            &mut visibility,
        );
    }
}

fn update_banner(
    mut banners: Query<(&mut Text, &mut Visibility), With<Banner>>,
    sinew: Res<Sinew>,
) {
    let message = sinew.problems().map(|problems| {
        let heading = if sinew.is_ready() {
            "The edit was not taken, and the game goes on as it was."
        } else {
            "The pack did not load."
        };

        let problems = problems.to_string();
        let first_lines: Vec<_> = problems.lines().take(BANNER_LINES).collect();
        format!("{heading}\n\n{}", first_lines.join("\n").trim_end())
    });

    for (mut text, mut visibility) in banners.iter_mut() {
        show(message.clone(), &mut text, &mut visibility);
    }
}
