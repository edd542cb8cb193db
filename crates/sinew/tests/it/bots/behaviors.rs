//! Choosing among behaviours, each built-in task, and a game's own tasks and tests.

use sinew::ability::Target;
use sinew::nav::Progress;
use sinew::prelude::*;
use sinew::sim::{BotTask, BotTest, BotView, TaskContext, TaskStatus};

use super::{holds, pack, pack_text};
use crate::holds_on;

const PAIR: &str = "
    pawns.bot.type = 'Bot'
    pawns.foe = { type = 'Soldier', team = 1, at = [0, 0, -4] }";

#[test]
fn a_more_urgent_behaviour_interrupts_and_an_order_comes_before_both() {
    let behaviors = "
        behaviors.Retreat = { when = [{ test = 'Health < 500' }], tasks = [{ go_to = 'home' }] }
        behaviors.Advance.tasks = [{ go_to = { to = { point = [0, 0, -50] } } }]";
    holds(
        "behaviors = ['Retreat', 'Advance']",
        behaviors,
        "
        pawns.bot.type = 'Bot'
        script = [
            { tick = 60, set_attribute = { pawn = 'bot', attribute = 'Health', value = 100 } },
            { tick = 200, go_to = { pawn = 'bot', to = [5, 0, 0] } },
        ]
        expect = [
            { at = 0, event = { kind = 'decided', behavior = 'Advance' } },
            { at = 64, event = { kind = 'decided', behavior = 'Retreat' } },
            { never = true, from = 65, until = 200, event = 'decided' },
            { at = 199, position = { z = [-0.5, 0.5] } },
            { from = 200, by = 290, event = 'arrived' },
            { at = 420, position = { x = [-0.5, 0.5] } },
        ]",
    );
}

#[test]
fn the_highest_score_wins_whatever_the_order() {
    let behaviors = "
        behaviors.Bold = { score = { test = 'Health / 1000' }, tasks = [{ wait = {} }] }
        behaviors.Wary = { score = { test = 0.5 }, tasks = [{ wait = {} }] }
        behaviors.Never = { score = { test = 0 }, tasks = [{ wait = {} }] }";
    holds("behaviors = ['Never', 'Wary', 'Bold']", behaviors, "
        pawns.bot.type = 'Bot'
        script = [{ tick = 20, set_attribute = { pawn = 'bot', attribute = 'Health', value = 499 } }]
        expect = [{ at = 0, event = { kind = 'decided', behavior = 'Bold' } }, { at = 24, event = { kind = 'decided', behavior = 'Wary' } }]");
}

#[test]
fn a_behaviour_whose_goal_cannot_be_reached_gives_way_to_the_next() {
    let behaviors = "
        levels.Yard.boxes = [FLOOR, { at = [0, 2, -4], size = [4, 4, 4] }]
        behaviors.Missing.tasks = [{ go_to = 'enemy' }]
        behaviors.Climb.tasks = [{ go_to = { to = { point = [0, 4, -4] } } }]
        behaviors.Idle.tasks = [{ wait = {} }]";
    holds(
        "behaviors = ['Missing', 'Climb', 'Idle']",
        behaviors,
        "
        level = 'Yard'
        pawns.bot.type = 'Bot'
        expect = [
            { never = true, event = { kind = 'decided', behavior = 'Missing' } },
            { by = 120, event = 'unreachable' },
            { by = 130, event = { kind = 'decided', behavior = 'Idle' } },
            { from = 180, by = 320, event = { kind = 'decided', behavior = 'Climb' } },
        ]",
    );
}

#[test]
fn a_bot_flees_to_its_distance_and_does_not_fight() {
    let behaviors = "behaviors.Flee = { fights = false, tasks = [{ flee = 12 }] }";
    holds("attack = 'Fire', behaviors = ['Flee']", behaviors, &format!("{PAIR}
        expect = [{{ at = 150, position = {{ z = [7, 11] }} }}, {{ never = true, event = 'fired' }}]"));
}

#[test]
fn a_bot_backs_away_and_closes_in_to_keep_its_distance() {
    let behaviors = "behaviors.Range.tasks = [{ keep_distance = { least = 8, most = 12 } }]";
    holds(
        "sight = 40, behaviors = ['Range']",
        behaviors,
        &format!(
            "{PAIR}
        script = [{{ tick = 120, teleport = {{ pawn = 'foe', to = [0, 0, -20] }} }}]
        expect = [
            {{ at = 119, position = {{ x = [-1, 1], z = [4, 8] }}, }},
            {{ at = 119, aim = {{ yaw = [-10, 10] }} }},
            {{ at = 330, position = {{ z = [-12, -8] }} }},
        ]"
        ),
    );
}

#[test]
fn a_bot_picks_the_cover_that_hides_it_and_crouches_there() {
    // The nearer anchor is on the enemy's side of its wall.
    let behaviors = "
        levels.Yard = { cover = 'Yard', boxes = [FLOOR, { at = [2, 0.6, 2], size = [2, 1.2, 0.4] }, { at = [-5, 0.6, 2], size = [3, 1.2, 0.4] }] }
        cover_graphs.Yard.anchors = [
            { name = 'Exposed', position = [2, 0, 1.8], normal = [0, 0, -1], width = 2 },
            { name = 'Hidden', position = [-5, 0, 2.2], normal = [0, 0, 1], width = 3 },
        ]
        behaviors.Hide = { holds = ['Crouch'], tasks = [
            { pick = { among = 'cover', require = [{ hidden_from = 'contact' }] } },
            { go_to = 'picked' },
            { wait = {} },
        ] }";
    holds("behaviors = ['Hide']", behaviors, &format!("level = 'Yard'\n{PAIR}
        expect = [{{ at = 270, position = {{ x = [-5.6, -4.4], z = [2.4, 3.3] }} }}, {{ at = 270, stance = 'crouching' }}]"));
}

#[test]
fn a_pick_sums_its_scores_among_the_places_that_pass() {
    // From the enemy at z = −4, the points are 5, 9 and 20 m away, and the last is out of the range that is required.
    let behaviors = "behaviors.Post.tasks = [
        { pick = { among = { points = [[0, 0, 1], [0, 0, 5], [0, 0, 16]] }, within = 30, require = [{ near = 15 }, { sees = 'enemy' }], prefer = [
            { by = { distance = 'enemy' }, weight = 2 },
            { by = { distance = 'self' }, weight = -1 },
        ] } },
        { go_to = 'picked' },
        { wait = {} },
    ]";
    holds(
        "behaviors = ['Post']",
        behaviors,
        &format!("{PAIR}\nexpect = [{{ at = 120, position = {{ z = [4.4, 5.6] }} }}]"),
    );
}

#[test]
fn presses_are_made_as_their_tests_allow_and_as_tasks() {
    holds(
        "presses = [{ action = 'Wave', when = [{ ready = 'Wave' }, { near = 5 }] }]",
        "",
        &format!(
            "{PAIR}
        expect = [
            {{ at = 0, event = {{ kind = 'activated', ability = 'Wave' }} }},
            {{ never = true, event = 'refused' }},
            {{ from = 120, by = 130, event = {{ kind = 'activated', ability = 'Wave' }} }},
        ]"
        ),
    );

    let behaviors = "behaviors.Salute.tasks = [{ wait = 0.5 }, { press = { action = 'Fire', at = { point = [9, 0, 0] } } }, { wait = {} }]";
    holds("behaviors = ['Salute']", behaviors, "
        pawns.bot.type = 'Bot'
        expect = [{ at = 30, event = 'fired' }, { at = 30, aim = { yaw = [-90.1, -89.9] } }, { never = true, from = 31, until = 90, event = 'fired' }]");
}

/// Walks so many metres east of where the bot began.
#[derive(serde::Deserialize, schemars::JsonSchema)]
struct GoEast(f32);

impl BotTask for GoEast {
    fn update(&self, task: &mut TaskContext<'_>) -> TaskStatus {
        let progress = task.go_to(task.bot.pawn.home() + Vec3::X * self.0, 0.5);
        if progress == Progress::Arrived { TaskStatus::Done } else { TaskStatus::Running }
    }
}

/// Passes from this tick on.
#[derive(serde::Deserialize, schemars::JsonSchema)]
struct After(u32);

impl BotTest for After {
    fn value(&self, bot: &BotView<'_>, _: Target) -> f32 {
        (bot.view.tick().0 >= self.0).into()
    }
}

#[test]
fn a_game_adds_a_task_and_a_test() {
    let mut extensions = Extensions::default();
    extensions.add_bot_task::<GoEast>("go_east").add_bot_test::<After>("after");

    let text = pack_text(
        "behaviors = ['East']",
        "behaviors.East = { when = [{ after = 40 }], tasks = [{ go_east = 5 }] }",
    );
    holds_on(
        &Pack::from_toml_with(&text, &extensions).unwrap(),
        "
        pawns.bot.type = 'Bot'
        expect = [{ at = 39, position = { x = 0 } }, { at = 140, position = { x = [4.5, 5.5] } }]",
    );
}

#[test]
fn a_bot_says_why_it_does_what_it_does() {
    let content = pack(
        "behaviors = ['Close']",
        "behaviors.Close = { when = [{ exists = 'enemy' }], tasks = [{ chase = 2 }] }",
    )
    .content;
    let mut simulation = Simulation::new(content.clone(), World::new(&content, None, 0));
    simulation.spawn(Spawn::new(content.names().find("Bot").unwrap(), Vec3::ZERO));
    simulation
        .spawn(Spawn::new(content.names().find("Soldier").unwrap(), Vec3::NEG_Z * 9.0).in_team(1));
    simulation.step();

    let reasons: Vec<_> = simulation
        .world()
        .pawns()
        .iter()
        .map(|pawn| pawn.explain(&content, |_| "the foe".into()))
        .collect();
    assert_eq!(
        reasons,
        [
            Some(
                "Close (chase), since it passes [{exists: enemy}]; on its way; sees the foe".into()
            ),
            None
        ]
    );
}

#[test]
fn a_mistake_in_a_behaviour_is_reported_at_its_line() {
    for (definitions, expected) in [
        ("behaviors.A.tasks = [{ go_too = 'home' }]", "did you mean `go_to`"),
        ("behaviors.A.when = [{ exist = 'enemy' }]", "did you mean `exists`"),
        ("behaviors.A.when = [{ test = 'Helth < 5' }]", "unknown attribute `Helth`"),
        ("behaviors.A.when = [{ test = 'distance(target) < 5' }]", "tests of their own"),
        ("behaviors.A.when = [{ not = { any = [{ suspicion = 2 }] } }]", "from 0 to 1"),
        ("behaviors.A.tasks = [{ patrol = { points = [] } }]", "from 1 to 1,024"),
        ("behaviors.A.tasks = [{ keep_distance = { least = 9, most = 2 } }]", "`least` must not"),
        ("behaviors.A.tasks = [{ pick = { among = { ground = 200 } } }]", "from 1 to 64"),
        (
            "behaviors.A.tasks = [{ go_to = { to = { object = 'Chest' } } }]",
            "unknown object type `Chest`",
        ),
        ("behaviors.A.tasks = [{ go_to = { to = { point = [1e9, 0, 0] } } }]", "in the world"),
        ("behaviors.A.speed = 0", "speed"),
        ("pawns.B.brain.behaviors = ['Gone']", "unknown behavior `Gone`"),
        ("pawns.B.brain.presses = [{ action = 'Fire', pitch = 100 }]", "`pitch`"),
        ("net.bots = { seats = 2, types = ['Soldier'] }", "no `brain`"),
        ("navigation.budget = 0", "budget"),
    ] {
        let text = pack_text("", definitions);
        let problems = Pack::from_toml(&text)
            .err()
            .unwrap_or_else(|| panic!("{definitions} was taken"))
            .to_string();

        let place = format!("text.toml:{}:", text.lines().count());
        assert!(
            problems.contains(expected) && problems.contains(&place),
            "{definitions}: {problems}"
        );
    }
}
