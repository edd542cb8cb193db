//! A hero shooter. `cargo run` hosts a match against bots, and `cargo run -- 127.0.0.1:7777` joins it.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::{FeedbackPlugin, Figure, PawnCamera, meshes_of};

fn main() {
    let sinew = SinewPlugin::new("game").with_level("Capture");
    App::new()
        .add_plugins((DefaultPlugins, sinew, FeedbackPlugin))
        .add_systems(Startup, start)
        .add_observer(dress)
        .add_observer(draw)
        .run();
}

fn start(mut sinew: ResMut<Sinew>, mut commands: Commands) -> Result {
    if let Some(server) = std::env::args().nth(1) {
        sinew.join_match(&Token::anonymous(server.parse()?), Player(1))?;
    } else {
        sinew.host_match("127.0.0.1:7777".parse()?, Access::Open)?;
        let hero = Pawn::new("Sapper").in_team(1);
        commands.spawn((hero, Player(1), Transform::from_xyz(0.0, 0.0, 24.0)));
    }

    let sun = Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight::default(), sun));
    commands.spawn(PawnCamera::for_player(1));
    Ok(())
}

fn dress(inserted: On<Insert, Pawn>, pawns: Query<&Pawn>, mut commands: Commands) -> Result {
    let hue = if pawns.get(inserted.entity)?.team() == 1 { 215.0 } else { 5.0 };
    commands.entity(inserted.entity).insert(Figure::new(Color::hsl(hue, 0.8, 0.5)));
    Ok(())
}

fn draw(_: On<PackChanged>, sinew: Res<Sinew>, assets: Res<AssetServer>, mut commands: Commands) {
    let level = sinew.names().find("Capture").map(|level| &sinew.content().levels()[level]);
    for (_, mesh) in level.into_iter().flat_map(|level| meshes_of(&level.shapes)) {
        let stone = StandardMaterial::from(Color::srgb(0.6, 0.6, 0.65));
        commands.spawn((Mesh3d(assets.add(mesh)), MeshMaterial3d(assets.add(stone))));
    }
}
