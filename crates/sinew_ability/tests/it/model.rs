//! Random applications, removals and ticks, beside a slow and obvious model.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sinew_ability::Removal;
use sinew_core::Key;

use crate::rig::{FOE, Rig};

const OPERATIONS: [&str; 6] = ["add", "multiply", "divide", "compound", "final_add", "override"];
const LIMIT: f64 = 1000.0;

#[derive(Clone, Copy, Debug)]
struct Def {
    operation: usize,
    magnitude: f64,
    /// In ticks; 0 is instant.
    duration: u32,
    /// In ticks; 0 is none.
    period: u32,
    /// 0 is no stacking.
    limit: u32,
}

struct Pile {
    def: usize,
    handle: Key,
    stacks: u32,
    ticks_left: u32,
    until_period: u32,
}

struct Model {
    defs: Vec<Def>,
    base: f64,
    piles: Vec<Pile>,
}

/// `base` under these modifiers, each listed once for each stack.
fn formula(base: f64, copies: &[Def]) -> f64 {
    let of = |operation| {
        copies.iter().filter(move |def| def.operation == operation).map(|def| def.magnitude)
    };
    let summed = |operation| 1.0 + of(operation).map(|magnitude| magnitude - 1.0).sum::<f64>();
    let value = (base + of(0).sum::<f64>()) * summed(1) / summed(2) * of(3).product::<f64>()
        + of(4).sum::<f64>();
    of(5).next_back().unwrap_or(value).clamp(-LIMIT, LIMIT)
}

impl Model {
    fn apply(&mut self, index: usize, handle: Key) {
        let def = self.defs[index];
        let old = self
            .piles
            .iter()
            .position(|pile| pile.def == index && def.limit > 0)
            .map(|at| self.piles.remove(at));

        let stacks = old.map_or(1, |pile| (pile.stacks + 1).min(def.limit));
        if def.duration == 0 || def.period > 0 {
            self.base = formula(self.base, &vec![def; stacks as usize]);
        }

        if def.duration > 0 {
            self.piles.push(Pile {
                def: index,
                handle,
                stacks,
                ticks_left: def.duration,
                until_period: def.period,
            });
        }
    }

    fn tick(&mut self) {
        for pile in &mut self.piles {
            let def = self.defs[pile.def];
            pile.ticks_left -= 1;
            if pile.until_period == 1 {
                self.base = formula(self.base, &vec![def; pile.stacks as usize]);
            }

            pile.until_period =
                if pile.until_period <= 1 { def.period } else { pile.until_period - 1 };
        }

        self.piles.retain(|pile| pile.ticks_left > 0);
    }

    fn current(&self) -> f64 {
        let lasting = self.piles.iter().filter(|pile| self.defs[pile.def].period == 0);
        formula(
            self.base,
            &lasting
                .flat_map(|pile| vec![self.defs[pile.def]; pile.stacks as usize])
                .collect::<Vec<_>>(),
        )
    }
}

fn def() -> impl Strategy<Value = Def> {
    (0usize..6, 1.0f32..1.6, 0u32..12, 0u32..8, 0u32..4).prop_map(
        |(operation, magnitude, duration, period, limit)| {
            let (duration, lasts) = (duration.saturating_sub(1), u32::from(duration > 1));
            Def {
                operation,
                magnitude: magnitude.into(),
                duration,
                period: period.saturating_sub(4) * lasts,
                limit: limit * lasts,
            }
        },
    )
}

fn written(index: usize, def: &Def) -> String {
    let optional = |count: u32, text: String| if count > 0 { text } else { String::new() };
    format!(
        "effects.E{index} = {{ {}{}{}modifiers = [{{ attribute = 'X', {} = {:?} }}] }}\n",
        optional(def.duration, format!("duration = {}, ", f64::from(def.duration) / 60.0)),
        optional(def.period, format!("period = '{} frames', ", def.period)),
        optional(def.limit, format!("stacking.limit = {}, ", def.limit)),
        OPERATIONS[def.operation],
        def.magnitude
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn effects_agree_with_the_model(defs in prop::collection::vec(def(), 6), moves in prop::collection::vec((0u8..5, 0usize..6), 1..60)) {
        let effects: String = defs.iter().enumerate().map(|(index, def)| written(index, def)).collect();
        let mut rig = Rig::new(&["X"], &format!("capacities.effects = 64\nattributes.X = {{ default = 10.1, min = -1000, max = 1000 }}\n{effects}"));
        let mut model = Model { defs, base: 10.1, piles: Vec::new() };
        for (kind, pick) in moves {
            match kind {
                0 | 1 => model.apply(pick, rig.try_apply(FOE, &format!("E{pick}")).unwrap()),
                2 if !model.piles.is_empty() => {
                    let handle = model.piles.remove(pick % model.piles.len()).handle;
                    prop_assert_eq!(rig.act(|hero| hero.remove(Removal::Handle(handle), None)), 1);
                }
                _ => {
                    rig.wait(1.0 / 60.0);
                    model.tick();
                }
            }
            let (actual, expected) = (f64::from(rig.value("X")), model.current());
            prop_assert!((actual - expected).abs() <= expected.abs() * 1e-4, "{} and {}", actual, expected);
        }
        for pile in model.piles {
            rig.act(|hero| hero.remove(Removal::Handle(pile.handle), None));
        }
        prop_assert_eq!(rig.value("X").to_bits(), rig.hero().base(rig.id("X")).unwrap().to_bits());
    }
}
