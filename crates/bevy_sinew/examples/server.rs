//! A world with no window, in which a bot walks forward for a second.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::prelude::{Command, ControllerId, HostCommand, Vec3 as Stick};

const BOT: ControllerId = ControllerId(7);

fn main() {
    let runner = ScheduleRunnerPlugin::run_loop(Duration::from_millis(4));
    App::new()
        .add_plugins((MinimalPlugins.set(runner), AssetPlugin::default()))
        .add_plugins(SinewPlugin::new("game").with_level("Yard"))
        .add_systems(Startup, |mut commands: Commands| {
            commands
                .spawn(Pawn::new("Hero"))
                .host(|pawn, _| Ok(HostCommand::Possess { pawn, controller: Some(BOT) }));
        })
        .add_systems(FixedUpdate, think.before(SinewSystems::Collect))
        .add_systems(Update, report)
        .run();
}

fn think(mut sinew: ResMut<Sinew>) {
    if let Some(walk) = sinew.names().find("IA_Move") {
        sinew.simulation_mut().command(BOT, Command::default().with(walk, Stick::Y));
    }
}

fn report(
    bot: Single<&Transform, With<Pawn>>,
    sinew: Res<Sinew>,
    mut exit: MessageWriter<AppExit>,
) {
    if sinew.simulation().world().tick().0 >= 60 || sinew.problems().is_some() {
        println!("The bot is at {:.1}.", bot.translation);
        exit.write(AppExit::Success);
    }
}
