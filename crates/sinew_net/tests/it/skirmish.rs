//! Eight clients who fight a match of the skirmish pack.

use std::path::Path;

use sinew_ability::AbilityEvent;
use sinew_content::Pack;
use sinew_core::{PawnId, Rng, Tick, Vec2, Vec3, math};
use sinew_input::{Aim, Command};
use sinew_net::{ClientId, Peer};
use sinew_sim::{ControllerId, Event, EventKind, Spawn, WorldEvent};

use crate::rig::{BAD, LOCAL, Match};

const PLAYERS: usize = 8;

/// A player who makes for the nearest enemy, strafes at some metres from them, shoots, jumps and uses abilities.
struct Fighter {
    rng: Rng,
    /// The metres that the player keeps from their enemy.
    range: f32,
    side: f32,
    button: Option<&'static str>,
    /// The ticks for which the player still goes round a wall.
    detour: u32,
}

impl Fighter {
    fn new(number: usize) -> Self {
        Self {
            rng: Rng::new(number as u64),
            range: 3.0 + 3.0 * (number % 4) as f32,
            side: 1.0,
            button: None,
            detour: 0,
        }
    }

    fn command(&mut self, peer: &Peer) -> Option<Command> {
        let world = peer.simulation.world();
        let own = world.pawn_of(LOCAL)?;
        let enemies = world
            .pawns()
            .iter()
            .filter(|pawn| pawn.team() != own.team() && !pawn.actor().is_dead());
        let to_enemy = enemies
            .map(|pawn| pawn.position() - own.position())
            .min_by(|a, b| a.length().total_cmp(&b.length()));
        let way = to_enemy.unwrap_or(-own.position());

        if self.rng.below(40) == 0 {
            self.side = if self.detour > 0 { self.side } else { -self.side };
            self.button = ["Jump", "Secondary", "Special", "Ultimate"]
                .get(self.rng.below(8) as usize)
                .copied();
        }
        self.detour = if own.mover().wall().is_some() { 30 } else { self.detour.saturating_sub(1) };

        let stick = match way.length() - self.range {
            beyond if beyond > 0.0 && self.detour > 0 => Vec2::new(self.side, 0.3),
            beyond if beyond > 5.0 => Vec2::Y,
            beyond => Vec2::new(self.side, beyond.clamp(-1.0, 1.0).round()),
        };

        let action = |name| peer.client.content().names().find(name).unwrap();
        let aim = Aim::new(math::yaw_of(way) + self.rng.between(-3.0, 3.0), -2.0);
        // The pack's bots hook only from beyond 6 m.
        let button = self.button.filter(|&name| name != "Special" || way.length() > 6.0);
        let buttons = button.into_iter().chain((way.length() < 25.0).then_some("Fire"));
        let command = Command::looking(aim).with(action("Move"), stick.extend(0.0));
        Some(buttons.fold(command, |command, name| command.with(action(name), Vec3::X)))
    }
}

/// Plays a deathmatch with these definitions over the pack. Returns it with each correction's peer, tick and metres.
fn fight(
    definitions: &str,
    seconds: u32,
    threads: Option<usize>,
) -> (Match, Vec<(usize, Tick, f32)>) {
    let folder = tempfile::tempdir().unwrap();
    let base = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packs/skirmish");
    let manifest = format!(
        "pack = {{ version = 1, extends = [{base:?}] }}\nnet.level = 'Deathmatch'\nnet.bots = {{ seats = 0, types = [] }}\n{definitions}"
    );
    std::fs::write(folder.path().join("pack.toml"), manifest).unwrap();

    let mut game = Match::empty(
        Pack::load(folder.path()).unwrap_or_else(|problems| panic!("{problems}")).content,
        BAD,
    );
    game.net.simulation.set_threads(threads.unwrap_or(1));
    for number in 0..PLAYERS {
        let hero = ["Warden", "Sprinter", "Medic", "Sapper"][number % 4];
        let team = 1 + number as u8 / 4;
        let at =
            Vec3::new((number % 4) as f32 * 3.0 - 4.5, 0.0, if team == 1 { 25.0 } else { -25.0 });
        let controller = ControllerId(50 + number as u32);

        game.net
            .simulation
            .spawn(Spawn::new(game.id(hero), at).in_team(team).possessed_by(controller));
        game.net.server.reserve(ClientId(number as u64), controller);
    }

    // A thread takes 32 pawns at least, so there are bystanders enough for each.
    let bystanders = if threads.is_some() { 90 } else { 0 };
    for number in 0..bystanders {
        let at = Vec3::new((number % 15) as f32 - 7.0, 0.0, 16.0 + (number / 15) as f32);
        game.net.simulation.spawn(Spawn::new(game.id("Sprinter"), at).in_team(2));
    }

    game.run(1);
    for _ in 0..PLAYERS {
        game.join();
    }
    game.run(300);

    let mut fighters: Vec<_> = (0..PLAYERS).map(Fighter::new).collect();
    let mut corrections = Vec::new();
    for _ in 0..seconds * 60 {
        game.run_with(1, |place, peer, command| {
            *command = fighters[place].command(peer).unwrap_or_default()
        });
        for (place, peer) in game.net.peers.iter_mut().enumerate() {
            let new = std::iter::from_fn(|| peer.client.poll_correction());
            corrections.extend(new.map(|correction| (place, correction.tick, correction.distance)));
        }
    }

    game.run(180);
    (game, corrections)
}

fn deaths(events: &[(Tick, Event)]) -> Vec<PawnId> {
    let dead = events
        .iter()
        .filter(|(_, event)| matches!(event.kind, EventKind::World(WorldEvent::Killed { .. })));
    let mut dead: Vec<_> = dead.filter_map(|(_, event)| event.pawn).collect();
    dead.sort();
    dead
}

#[test]
fn fewer_than_one_correction_in_ten_seconds_moves_a_player_by_five_centimetres() {
    const SECONDS: u32 = 60;
    let (game, corrections) = fight("", SECONDS, None);
    assert!(deaths(&game.events).len() >= 8, "they hardly fought");

    // A death, a return from one and a hook are excused for the half second that follows.
    let excuses = |event: &Event| match event.kind {
        EventKind::Ability(AbilityEvent::Activated { ability, .. }) => {
            ability == game.id("BePulled")
        }
        EventKind::Ability(AbilityEvent::Died { .. } | AbilityEvent::Revived { .. })
        | EventKind::World(WorldEvent::Respawned) => true,
        _ => false,
    };
    let is_excused = |place: usize, tick: Tick| {
        let mut own =
            game.events.iter().filter(|(_, event)| event.pawn == Some(PawnId(place as u32)));
        own.any(|(then, event)| (then.0..=then.0 + 30).contains(&tick.0) && excuses(event))
    };

    let moves: Vec<_> = corrections
        .iter()
        .filter(|&&(place, tick, metres)| metres > 0.05 && !is_excused(place, tick))
        .collect();
    let rate = moves.len() as f32 / PLAYERS as f32 / (SECONDS as f32 / 10.0);
    println!(
        "{rate:.2} for each player in 10 s, with {} deaths; others are shown {:.3} s late",
        deaths(&game.events).len(),
        game.view_delay(0).seconds()
    );
    assert!(rate < 1.0, "{rate}: {moves:?}");
}

#[test]
fn with_the_least_budget_each_client_still_hears_every_death_and_score() {
    let (game, _) = fight("net.bytes_per_second = 2000", 30, None);
    let scores = |events: &[(Tick, Event)]| {
        let is_score = |event: &Event| matches!(event.kind, EventKind::Ability(AbilityEvent::AttributeChanged { attribute, .. }) if attribute == game.id("Score"));
        events.iter().filter(|(_, event)| is_score(event)).count()
    };

    assert!(
        deaths(&game.events).len() >= 2
            && scores(&game.events) >= 2
            && game.net.server.stats().dropped_events > 0
    );
    for peer in &game.net.peers {
        assert_eq!(deaths(&peer.events), deaths(&game.events));
        assert_eq!(scores(&peer.events), scores(&game.events));
    }
}

#[test]
fn threads_give_the_same_match_with_lag_compensation_on() {
    let [one, three] =
        [1, 3].map(|threads| fight("", 3, Some(threads)).0.net.simulation.world().hash());
    assert_eq!(one, three);
}
