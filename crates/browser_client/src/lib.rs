//! A whole client for a browser, with no engine. `index.html`, beside this crate's manifest, gives it keys and draws it from above.

use std::time::Duration;

use sinew::content::Bundle;
use sinew::net::browser::BrowserTransport;
use sinew::net::transport::{Connection, Token};
use sinew::net::udp::PORT;
use sinew::net::{Client, ClientStatus};
use sinew::prelude::*;
use wasm_bindgen::prelude::*;

const PLAYER: ControllerId = ControllerId(1);

/// One player in a match.
#[wasm_bindgen]
pub struct Game {
    connection: Connection,
    client: Client,
    simulation: Simulation,
    player: LocalPlayer,
    /// The names of the abilities that the player's pawn has activated.
    activated: Vec<String>,
}

#[wasm_bindgen]
impl Game {
    /// Starts to join the server at a URL, which runs the pack in `bundle`. An open server needs no token.
    ///
    /// # Errors
    /// If the bundle, the URL, the transport's name or the token cannot be read.
    #[wasm_bindgen(constructor)]
    pub fn new(
        bundle: &[u8],
        server: &str,
        transport: &str,
        token: Option<String>,
    ) -> Result<Self, String> {
        let bundle =
            Bundle::from_bytes("pack.sinew", bundle).map_err(|problem| problem.to_string())?;
        let pack = Pack::load_with(bundle.files(), &Extensions::default())
            .map_err(|problems| problems.to_string())?;
        let content = pack.content;

        let token = token.map_or_else(
            || Ok(Token::anonymous(([127, 0, 0, 1], PORT).into())),
            |text| text.parse(),
        )?;
        let connection = BrowserTransport::new(server, transport.parse()?)
            .and_then(|transport| Connection::over(transport, &token))
            .map_err(|error| error.to_string())?;

        Ok(Self {
            connection,
            client: Client::new(content.clone(), PLAYER),
            player: LocalPlayer::new(&content, PLAYER),
            simulation: Simulation::new(content.clone(), World::new(&content, None, 0)),
            activated: Vec::new(),
        })
    }

    /// Takes a key that has gone down or come up, by its name in a pack. Any other name is passed over.
    pub fn key(&mut self, name: &str, is_down: bool) {
        if let Ok(control) = name.parse() {
            let event =
                if is_down { DeviceEvent::Press(control) } else { DeviceEvent::Release(control) };
            self.player.feed(DeviceId(0), event);
        }
    }

    /// Runs one frame, at a time in milliseconds.
    pub fn frame(&mut self, milliseconds: f64) {
        let now = Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default();
        self.connection.receive(now, &mut self.client);

        for _ in 0..self.client.update(now, &mut self.simulation) {
            let command = self.player.command(self.simulation.content(), self.simulation.world());
            self.client.step(&mut self.simulation, command);
            self.note_abilities();
        }

        self.connection.send(now, &mut self.client);
    }

    fn note_abilities(&mut self) {
        for (pawn, event) in self.simulation.events().iter().filter_map(Event::ability) {
            if let AbilityEvent::Activated { ability, .. } = event
                && Some(pawn) == self.client.pawn()
            {
                self.activated.push(self.simulation.content().names().of(ability).into());
            }
        }
    }

    /// `joining`, `joined`, or why the connection has ended.
    pub fn status(&self) -> String {
        match self.client.status() {
            ClientStatus::Ended(reason) => reason.to_string(),
            ClientStatus::Joined => "joined".into(),
            _ => "joining".into(),
        }
    }

    /// The x, y and z of each pawn, with the player's first.
    pub fn positions(&self) -> Vec<f32> {
        let mut pawns: Vec<_> = self.simulation.world().pawns().iter().collect();
        pawns.sort_by_key(|pawn| pawn.controller() != Some(PLAYER));
        pawns.iter().flat_map(|pawn| pawn.position().to_array()).collect()
    }

    /// The abilities that the player has activated so far.
    pub fn activated(&self) -> Vec<String> {
        self.activated.clone()
    }

    /// How often the player's pawn has not been as predicted.
    pub fn corrections(&self) -> u32 {
        self.client.stats().corrections as u32
    }

    /// Leaves the match, on the next frame.
    pub fn leave(&mut self) {
        self.client.leave();
    }
}
