//! Sinew in a plain loop, with no engine: hold the trigger, and print what the shots do.

use sinew::prelude::*;

fn main() -> Result<(), Diagnostics> {
    let pack = Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../packs/starter"))?;
    let content = &pack.content;
    let names = pack.content.names();
    let pawn_type = |name| names.find(name).expect("the starter pack has this pawn");

    let mut sim = Simulation::new(content.clone(), World::new(content, names.find("Yard"), 0));
    let mut player = LocalPlayer::new(content, ControllerId(1));
    sim.spawn(Spawn::new(pawn_type("Hero"), Vec3::ZERO).possessed_by(player.controller()));
    sim.spawn(Spawn::new(pawn_type("Dummy"), Vec3::new(0.0, 0.0, -5.0)).in_team(1));

    for tick in 0..90 {
        if tick == 10 {
            player.feed(DeviceId(0), DeviceEvent::Press(Control::MouseLeft));
        }

        player.drive(&mut sim);
        for (pawn, event) in sim.step().iter().filter_map(Event::ability) {
            if let AbilityEvent::AttributeChanged { attribute, new, .. } = event {
                println!("tick {tick}: {pawn} has {new} {}", names.of(attribute));
            }
        }
    }

    Ok(())
}
