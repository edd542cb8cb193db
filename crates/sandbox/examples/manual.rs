//! The manual's Bevy fragments, so that they are compiled. A test compares them with its pages.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

/// Adds them all to an app.
pub fn plugin(app: &mut App) {
    app.add_systems(Startup, (host, join, duel, dress));
}

fn host(mut sinew: ResMut<Sinew>) -> Result {
    sinew.host_match("127.0.0.1:7777".parse()?, Access::Open)?;
    Ok(())
}

fn join(mut sinew: ResMut<Sinew>) -> Result {
    Ok(sinew.join_match(&Token::anonymous("127.0.0.1:7777".parse()?), Player(1))?)
}

fn duel(mut sinew: ResMut<Sinew>) -> Result {
    let players = vec!["127.0.0.1:7001".parse()?, "127.0.0.1:7002".parse()?];
    Ok(sinew.join_peers(PeerMatch::new(players, 0))?)
}

fn dress(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        Pawn::new("Hero"),
        Player(1),
        Animated::default(),
        Visibility::default(),
        children![WorldAssetRoot(assets.load("hero.glb#Scene0"))],
    ));
}
