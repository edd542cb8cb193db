//! Movement in a whole simulation: packs, commands, saves and replays.

use std::sync::Arc;

use sinew::movement::features::Traversal;
use sinew::prelude::*;
use sinew::sim::{Role, StepOutput, WorldView};

use crate::holds;

const PLAYER: ControllerId = ControllerId(1);

const YARD: &str = r#"
    tags.declare = ["Jump", "Vaulting"]
    actions.Jump = {}
    input_configs.Own.native = [{ action = "Jump", tag = "Jump", handler = "jump" }]
    levels.Yard.boxes = [{ at = [0, -1, 0], size = [40, 2, 40] }, { at = [0, 0.5, -1], size = [4, 1, 0.5] }]
    [pawns.Hero]
    input_configs = ["Own"]
    features = ["swimming", "traversal"]
    movement_tags.vaulting = "Vaulting"
"#;

fn start(content: &Arc<Content>, z: f32) -> Simulation {
    let mut sim =
        Simulation::new(content.clone(), World::new(content, content.names().find("Yard"), 0));
    sim.spawn(Spawn::new(content.names().find("Hero").unwrap(), Vec3::Z * z).possessed_by(PLAYER));
    sim.step();
    sim
}

fn jump(content: &Content) -> Command {
    Command::default().with(content.names().find("Jump").unwrap(), Vec3::X)
}

fn mode(sim: &Simulation) -> &str {
    sim.content().names().of(sim.world().pawns()[0].movement_mode(sim.content()))
}

#[test]
fn a_vault_that_takes_over_a_jump_also_happens_on_the_server_and_in_a_replay() {
    let pack = Pack::from_toml(YARD).unwrap();
    let content = &pack.content;
    let mut client = start(content, 0.0).world().pawns()[0].clone();
    let mut around = WorldView::default();
    let mut out = StepOutput::default();
    around.update(content, start(content, 0.0).world());

    let mut command = jump(content);
    client.step(content, Some(&command), &around, Role::Prediction, &mut out);
    client.finish_tick(content);
    command.features.absorb(&out.hints);
    assert_eq!(content.names().of(client.movement_mode(content)), "vaulting");

    // The second server has the pawn 15 cm further back, where only the hint reaches.
    for z in [0.0, 0.15] {
        let mut server = start(content, z);
        let mut recorder = Recorder::new(&pack, server.world()).unwrap();
        server.command(PLAYER, command.clone());

        for tick in 0..60 {
            server.step();
            recorder.record(&server);
            assert!(
                tick > 0
                    || mode(&server) == "vaulting"
                        && (z > 0.0 || server.world().pawns()[0] == client)
            );
        }

        let replayed = recorder.finish(server.world()).play(content, |_| {}).unwrap().world;
        assert!(replayed == *server.world() && replayed.pawns()[0].position().z < -1.59);
    }
}

#[test]
fn a_save_in_mid_vault_goes_on_when_the_features_change() {
    let before = Pack::from_toml(YARD).unwrap().content;
    let mut sim = start(&before, 0.0);
    sim.command(PLAYER, jump(&before));
    for _ in 0..5 {
        _ = sim.step();
    }

    let save =
        Save::from_json("save", &Save::of_world(&before, sim.world()).unwrap().to_json()).unwrap();

    for (features, then) in [
        (r#""traversal""#, "vaulting"),
        (r#""climbing", "zero_g", "traversal""#, "vaulting"),
        (r#""swimming", "climbing""#, "falling"),
        ("", "falling"),
    ] {
        let mut text = YARD.replace(r#""swimming", "traversal""#, features);
        if then == "falling" {
            text = text.replace("movement_tags.vaulting", "movement_tags.prone");
        }

        let content = Pack::from_toml(&text).unwrap().content;
        let mut sim = Simulation::new(content.clone(), save.world(&content).unwrap().value);
        sim.step();

        let pawn = &sim.world().pawns()[0];
        let rise = pawn
            .features(&content)
            .state::<Traversal>(pawn.mover())
            .map_or(0.0, |state| state.crossing.rise);

        let vaulting = then == "vaulting";
        assert_eq!(
            (mode(&sim), rise > 0.99, pawn.actor().tags().iter().len() == 1),
            (then, vaulting, vaulting),
            "{features}"
        );

        for _ in 0..120 {
            _ = sim.step();
        }
        assert_eq!(mode(&sim), "walking");
    }
}

#[test]
fn riders_of_one_platform_do_not_push_each_other() {
    holds(
        "props.Raft = { level = 'Yard', boxes = [{ at = [-15, 1, 0], size = [4, 0.2, 4] }], route.stops = [{ to = [0, 0, -18], time = 2 }] }",
        "level = 'Yard'
        pawns.a = { type = 'Dummy', at = [-15, 1.1, 0], tick = 0 }
        pawns.b = { type = 'Dummy', at = [-15, 1.1, 0.7], tick = 0 }
        # Each is carried from tick 1, at 9 m/s.
        expect = [{ at = 100, pawn = 'a', position = { z = -15 } }, { at = 100, pawn = 'b', position = { z = -14.3 } }]",
    );
}

#[test]
fn the_dead_and_those_who_block_no_one_are_walked_through() {
    holds(
        "pawns.Ghost.movement.blocks_pawns = false",
        "pawns.ghost = { type = 'Ghost', at = [0, 0, -1] }
        pawns.corpse = { type = 'Dummy', at = [0, 0, -2] }
        pawns.guard = { type = 'Dummy', at = [0, 0, -4] }
        script = [{ tick = 0, set_attribute = { pawn = 'corpse', attribute = 'Health', value = 0 } }, { tick = 1, press = 'W' }]
        expect = [{ at = 90, position = { x = 0, z = -3.315 } }]",
    );
}

#[test]
fn a_shot_follows_the_pawns_own_gravity() {
    holds(
        "",
        "pawns.above = { type = 'Dummy', at = [0, 6, 0] }
        # Down is now +Z, so that forward is what was down, and looking back is up.
        script = [
            { tick = 0, set_movement = { pawn = 'above', custom = 0 } },
            { tick = 0, teleport = { pawn = 'hero', to = [0, 2, 0.54], yaw = 180 } },
            { tick = 0, set_gravity = { pawn = 'hero', down = [0, 0, 1] } },
            { tick = 1, tap = 'MouseLeft' },
        ]
        expect = [{ at = 1, pawn = 'above', attribute = { name = 'Health', is = 75 } }]",
    );
}

#[test]
fn wrong_movement_and_level_data_is_refused_at_its_line() {
    let cases = [
        ("pawns.P.features = ['traversel']", "unknown movement feature `traversel`"),
        ("pawns.P.features = ['cover', 'cover']", "`cover` is in this list already"),
        ("pawns.P.features = [{ swimming = { sped = 3 } }]", "unknown key `sped`"),
        ("pawns.P.features = [{ swimming = { speed = -3 } }]", "`speed` must be from 0 to 200"),
        ("pawns.P.features = ['mount']", "mount"),
        ("pawns.P = { first_mode = 254, features = ['traversal'] }", "need modes up to 257"),
        ("pawns.P.movement_tags.swimming = 'A'", "this pawn has no mode or stance `swimming`"),
        ("pawns.P.movement = { jump_height = 1, jump_speed = 4 }", "give only one of them"),
        ("pawns.P.movement.jump_time = 0.4", "`jump_time` needs a `jump_height`"),
        ("pawns.P.movement.radius = 1", "`height` must be from 2 to 50"),
        ("cells.C.movement.plane_lock = [0, 1, 0]", "right angles to gravity"),
        ("levels.L.boxs = []", "unknown key `boxs`"),
        ("levels.L.boxes = [{ at = [0, 0, 20000], size = [1, 1, 1] }]", "within 16 km"),
        (
            "levels.L.boxes = [{ at = [0, 0, 0], size = [1, 1, 1], surface = 'Ice' }]",
            "unknown surface `Ice`",
        ),
        (
            "levels.L.hulls = [{ points = [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]] }]",
            "not all in one plane",
        ),
        (
            "levels.L.meshes = [{ vertices = [[0, 0, 0]], triangles = [[0, 0, 1]] }]",
            "there is no vertex 1",
        ),
        (
            "levels.L.height_fields = [{ corner = [0, 0, 0], spacing = 1, heights = [[0, 0], [0]] }]",
            "this row has 1 heights, and the first has 2",
        ),
        (
            "levels.L.volumes = [{ at = [0, 0, 0], size = [1, 1, 1], current = [1, 0, 0] }]",
            "only water has a current",
        ),
        ("levels.L.gltf = 'gone.glb'", "`gone.glb`: there is no such file"),
        (
            "props.P = { level = 'Home', route.stops = [{ to = [1, 0, 0], time = 0 }] }",
            "a leg needs a time above 0",
        ),
        ("root_motions.R.keys = [[0, 0, 0, 0], [0, 0, 0, 1]]", "not later than the one before"),
        (
            "abilities.A.steps = [{ knock_back = { distance = 3, time = 0 } }]",
            "needs a time above 0",
        ),
    ];

    for (line, message) in cases {
        let problems =
            Pack::from_toml(&format!("tags.declare = ['A']\nlevels.Home = {{}}\n{line}"))
                .err()
                .unwrap_or_else(|| panic!("{line}"));

        assert!(
            problems.len() == 1 && problems[0].line == 3 && problems[0].message.contains(message),
            "{line}\n{problems}"
        );
    }
}
