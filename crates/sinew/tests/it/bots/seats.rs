//! Whole matches of bots, and bots that make way for players.

use sinew::core::Time;
use sinew::net::{Client, Network, Server, ServerOptions};
use sinew::prelude::*;
use sinew::scenario::{BotMatch, RunOptions};

use crate::pack_folder;

const MATCHES: [(&str, &str); 4] = [
    ("skirmish", "Capture"),
    ("skirmish", "Flags"),
    ("skirmish", "Deathmatch"),
    ("delve", "Crypt"),
];

fn match_in<'p>(pack: &'p Pack, level: &str) -> BotMatch<'p> {
    let mut game = BotMatch::new(pack);
    game.level = pack.content.names().find(level);
    game
}

/// `SINEW_SOAK_MATCHES` sets how many seeds each is played on.
#[test]
fn bots_play_each_game_to_its_end() {
    let seeds = std::env::var("SINEW_SOAK_MATCHES").map_or(1, |count| count.parse().unwrap());

    for (name, level) in MATCHES {
        let pack = Pack::load(pack_folder(name)).unwrap();
        let mut game = match_in(&pack, level);
        let mut wins = std::collections::BTreeMap::new();

        for seed in 0..seeds {
            game.seed = seed;
            let played = game.run(&RunOptions::default());
            let result = played
                .run
                .world
                .result()
                .unwrap_or_else(|| panic!("{level} did not end on seed {seed}"));

            assert!(
                played.longest_stuck <= Time::from_millis(5000),
                "{level}, seed {seed}: {:?}",
                played.most_stuck
            );
            *wins.entry(result.winner).or_insert(0) += 1;
        }

        println!("{level}: {wins:?}");
        assert!(
            name == "delve" || seeds < 100 || wins.values().all(|count| count * 100 <= 65 * seeds)
        );
    }
}

#[test]
fn the_first_fights_of_each_game_pass_the_sync_test() {
    for (name, level) in [MATCHES[1], MATCHES[3]] {
        let pack = Pack::load(pack_folder(name)).unwrap();
        let mut game = match_in(&pack, level);
        game.limit = Time::from_millis(7000);

        let run = game.run(&RunOptions::sync_test()).run;
        assert!(run.is_ok() && run.ticks == 420, "{run}");
    }
}

#[test]
fn a_bot_that_pushes_at_a_wall_counts_as_stuck() {
    let pack = super::pack(
        "navigate = false, behaviors = ['Go']",
        "
        levels.Yard.boxes = [FLOOR, { at = [0, 2, -0.6], size = [10, 4, 0.4] }]
        behaviors.Go.tasks = [{ go_to = { to = { point = [0, 0, -5] } } }]
        net = { level = 'Yard', extras = [{ type = 'Bot' }] }",
    );
    let mut game = BotMatch::new(&pack);
    game.limit = Time::from_millis(3000);

    assert_eq!(game.run(&RunOptions::default()).longest_stuck, game.limit);
}

#[test]
fn bots_give_their_seats_to_players_and_take_them_back() {
    let content =
        crate::pack_with("skirmish", "net.reconnect = 0\nnet.timeout = 1", &Extensions::default())
            .unwrap()
            .content;
    let world = World::new(&content, content.net().level, 0);
    let server = Server::new(content.clone(), ServerOptions::of(&content));
    let mut network = Network::new(
        server,
        Simulation::new(content.clone(), world),
        "rtt=150,jitter=20,loss=5".parse().unwrap(),
        0,
    );

    // After some ticks: the sizes of the two teams, and the number of bots.
    let census_after = |network: &mut Network, ticks| {
        for _ in 0..ticks {
            network.tick(|_, _| Command::default());
        }

        let pawns = network.simulation.world().pawns();
        let sizes = [1, 2].map(|team| {
            pawns.iter().filter(|pawn| pawn.team() == team && pawn.player().is_some()).count()
        });
        (sizes, pawns.iter().filter(|pawn| pawn.is_bot(&content)).count())
    };

    assert_eq!(census_after(&mut network, 2), ([4, 4], 8));

    for _ in 0..3 {
        network.join(Client::new(content.clone(), ControllerId(1)));
    }
    assert_eq!(census_after(&mut network, 90), ([4, 4], 5));

    network.peers.clear();
    assert_eq!(census_after(&mut network, 120), ([4, 4], 8));
}

#[test]
fn a_steady_tick_of_bots_allocates_nothing() {
    let pack = super::pack("attack = 'Fire', hearing = 20, share = 10, behaviors = ['Range', 'Hunt', 'Roam']", "
        levels.Yard.boxes = [FLOOR, { at = [0, 2, 0], size = [16, 4, 0.4] }, { at = [0, 2, 0], size = [0.4, 4, 16] }]
        behaviors.Range.tasks = [{ keep_distance = { least = 4, most = 8, strafe = true } }]
        behaviors.Hunt.tasks = [{ search = {} }, 'forget']
        behaviors.Roam.tasks = [{ wander = 12 }]
        net = { level = 'Yard', bots = { seats = 12, types = ['Bot'] }, starts = [{ at = [4, 0, 4] }, { at = [-4, 0, -4], team = 1 }] }");
    let mut simulation = BotMatch::new(&pack).start();
    let run =
        |simulation: &mut Simulation| (0..300).map(|_| simulation.step().len()).sum::<usize>();
    run(&mut simulation);

    // The ticks are run twice, since the list of noises grows to the most that there have been at once.
    let snapshot = simulation.world().clone();
    run(&mut simulation);
    simulation.restore(&snapshot);

    let mut events = 0;
    let counted = allocation_counter::measure(|| events = run(&mut simulation));
    assert!(events > 50 && counted.count_total == 0, "{events} events, {counted:?}");
}
