//! A simulated network link, with delay, jitter and loss.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use sinew_core::{Rng, did_you_mean};

/// How long a packet that is reordered is held back, in milliseconds.
const HELD_BACK: f32 = 50.0;

/// What a [`Link`] does to packets. The default does nothing.
///
/// ```
/// let bad: sinew_net::LinkConditions = "rtt=150,jitter=20,loss=5".parse()?;
/// assert_eq!((bad.rtt, bad.duplicate), (150.0, 0.0));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkConditions {
    /// The round-trip time, in milliseconds. Each way takes half.
    pub rtt: f32,
    /// Each packet is early or late by up to so many milliseconds.
    pub jitter: f32,
    /// The percentage of packets that are lost, each way.
    pub loss: f32,
    /// The percentage of packets that come twice.
    pub duplicate: f32,
    /// The percentage of packets that are held back for 50 ms, and so overtaken.
    pub reorder: f32,
}

impl LinkConditions {
    /// Each setting with its name and its highest value.
    fn settings(&mut self) -> [(&'static str, &mut f32, f32); 5] {
        [
            ("rtt", &mut self.rtt, 1000.0),
            ("jitter", &mut self.jitter, 250.0),
            ("loss", &mut self.loss, 100.0),
            ("duplicate", &mut self.duplicate, 100.0),
            ("reorder", &mut self.reorder, 100.0),
        ]
    }
}

impl FromStr for LinkConditions {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut own = Self::default();
        let names = own.settings().map(|setting| setting.0);
        for part in text.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()) {
            let Some((name, value)) = part.split_once('=') else {
                return Err(format!(
                    "`{part}` is no setting; write them as in rtt=150,jitter=20,loss=0.5"
                ));
            };

            let mut settings = own.settings().into_iter();
            let Some((name, place, most)) =
                settings.find(|own| own.0.eq_ignore_ascii_case(name.trim()))
            else {
                let help = did_you_mean(name.trim(), names).unwrap_or_default();
                return Err(format!("a link has no `{}`; {help}", name.trim()));
            };

            let unit = if most == 100.0 { "%" } else { "ms" };
            let number = value.trim().trim_end_matches(unit).trim_end().parse().ok();
            *place = number
                .filter(|number| (0.0..=most).contains(number))
                .ok_or_else(|| format!("`{name}` is from 0 to {most} {unit}, not `{value}`"))?;
        }

        Ok(own)
    }
}

impl fmt::Display for LinkConditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut own = *self;
        let given =
            own.settings().into_iter().filter(|(name, value, _)| **value > 0.0 || *name == "rtt");
        let parts: Vec<_> = given.map(|(name, value, _)| format!("{name}={value}")).collect();
        f.write_str(&parts.join(","))
    }
}

/// One direction of a simulated network. The same seed gives the same faults.
pub struct Link<T = Vec<u8>> {
    /// What the link does to the packets that are sent from now on.
    pub conditions: LinkConditions,
    rng: Rng,
    /// The packets in flight, each with its time of arrival, the earliest first.
    flying: VecDeque<(Duration, T)>,
}

impl<T: Clone> Link<T> {
    /// A link with nothing in flight.
    pub fn new(conditions: LinkConditions, seed: u64) -> Self {
        Self { conditions, rng: Rng::new(seed), flying: VecDeque::new() }
    }

    /// Sends a packet at time `now`. It may be lost or doubled.
    pub fn send(&mut self, now: Duration, packet: T) {
        if self.rng.chance(self.conditions.duplicate / 100.0) {
            self.launch(now, packet.clone());
        }
        self.launch(now, packet);
    }

    fn launch(&mut self, now: Duration, packet: T) {
        let LinkConditions { rtt, jitter, loss, reorder, .. } = self.conditions;
        let held = if self.rng.chance(reorder / 100.0) { HELD_BACK } else { 0.0 };
        let delay = rtt / 2.0 + self.rng.between(-jitter, jitter) + held;
        if !self.rng.chance(loss / 100.0) {
            let due = now + Duration::from_micros((delay * 1000.0) as u32 as u64);
            let index = self.flying.partition_point(|(arrival, _)| *arrival <= due);
            self.flying.insert(index, (due, packet));
        }
    }

    /// The next packet that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<T> {
        self.flying.pop_front_if(|next| next.0 <= now).map(|next| next.1)
    }
}
