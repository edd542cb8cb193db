//! Formulas written in a pack, compiled at load to a short stack program.

use sinew_core::{Id, Names, did_you_mean, math};
use std::ops::Range;

use crate::function::{Functions, OutsideRead};
use crate::{AttributeId, CurveId, MagnitudeInput, MagnitudeInputs, Recipient};

const MAX_BYTES: usize = 2000;
const MAX_DEPTH: usize = 32;
/// A time in frames is in these parts of a second, at any tick rate.
const FRAMES_A_SECOND: f32 = 60.0;

type Function = fn(&[f32]) -> f32;

fn truth(holds: bool) -> f32 {
    f32::from(holds)
}

/// The binary operators, each with its precedence. Longer symbols come before their prefixes.
const OPERATORS: &[(&str, u8, Function)] = &[
    ("or", 1, |x| truth(x[0] != 0.0 || x[1] != 0.0)),
    ("and", 2, |x| truth(x[0] != 0.0 && x[1] != 0.0)),
    ("<=", 3, |x| truth(x[0] <= x[1])),
    (">=", 3, |x| truth(x[0] >= x[1])),
    ("==", 3, |x| truth(x[0] == x[1])),
    ("!=", 3, |x| truth(x[0] != x[1])),
    ("<", 3, |x| truth(x[0] < x[1])),
    (">", 3, |x| truth(x[0] > x[1])),
    ("+", 4, |x| x[0] + x[1]),
    ("-", 4, |x| x[0] - x[1]),
    ("*", 5, |x| x[0] * x[1]),
    ("/", 5, |x| x[0] / x[1]),
    ("^", 7, |x| math::pow(x[0], x[1])),
];

/// The functions, each with its number of arguments.
const FUNCTIONS: &[(&str, usize, Function)] = &[
    ("min", 2, |x| math::at_most(x[0], x[1])),
    ("max", 2, |x| math::at_least(x[0], x[1])),
    ("clamp", 3, |x| math::at_most(math::at_least(x[0], x[1]), x[2])),
    ("abs", 1, |x| x[0].abs()),
    ("floor", 1, |x| x[0].floor()),
    ("ceil", 1, |x| x[0].ceil()),
    ("round", 1, |x| x[0].round()),
    ("sqrt", 1, |x| x[0].sqrt()),
    ("not", 1, |x| truth(x[0] == 0.0)),
];

const VARIABLES: &[(&str, Op)] = &[
    ("level", Op::Level),
    ("random", Op::Input(MagnitudeInput::Random)),
    ("elapsed", Op::Input(MagnitudeInput::Elapsed)),
    ("event", Op::Input(MagnitudeInput::Event)),
    ("targets", Op::Input(MagnitudeInput::Targets)),
    ("held", Op::Input(MagnitudeInput::Held)),
];

/// The prefixes that name another holder, besides `target.`.
const RELATIONS: &[(&str, Recipient)] = &[
    ("instigator.", Recipient::Instigator),
    ("player.", Recipient::Player),
    ("team.", Recipient::Team),
    ("match.", Recipient::Match),
    ("owner.", Recipient::Owner),
];

/// One instruction of the stack program.
#[derive(Clone, Copy, Debug)]
enum Op {
    Number(f32),
    Level,
    Input(MagnitudeInput),
    Curve(CurveId),
    Call(usize, Function),
    /// `if(test, then, otherwise)`. The side not chosen may be undefined.
    Choose,
}

#[derive(Debug, Default)]
pub(crate) struct Formula(Vec<Op>);

/// What is wrong with a formula.
pub(crate) struct Flaw {
    pub message: String,
    /// A suggestion for mending it.
    pub help: Option<String>,
    /// The part of the formula's text that is wrong.
    pub bytes: Range<usize>,
}

impl Formula {
    /// Compiles a formula, and adds what it reads of other holders and of `functions` to `outside_reads`.
    pub(crate) fn parse(
        text: &str,
        names: &Names,
        functions: &Functions,
        outside_reads: &mut Vec<OutsideRead>,
    ) -> Result<Self, Flaw> {
        if text.len() > MAX_BYTES {
            let message = format!("a formula is at most {MAX_BYTES} bytes");
            return Err(Flaw { message, help: None, bytes: 0..text.len() });
        }

        let mut parser = Parser {
            text,
            rest: text,
            names,
            functions,
            outside_reads,
            ops: Vec::new(),
            depth: 0,
            live: false,
            base: false,
        };
        parser.expression(0)?;
        if parser.rest.trim().is_empty() {
            Ok(Self(parser.ops))
        } else {
            Err(parser.expected("an operator"))
        }
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = MagnitudeInput> {
        self.0.iter().filter_map(|op| if let Op::Input(input) = op { Some(*input) } else { None })
    }

    /// The value, or NaN if any part that counts is not finite: `min(1 / 0, 5)` is not 5.
    pub(crate) fn evaluate(&self, inputs: &MagnitudeInputs<'_>) -> f32 {
        // Each level of nesting leaves at most two arguments waiting.
        let mut stack = [f32::NAN; MAX_DEPTH * 2 + 6];
        let mut top = 0;

        for op in &self.0 {
            let taken = match op {
                Op::Call(arguments, _) => *arguments,
                Op::Choose => 3,
                Op::Curve(_) => 1,
                _ => 0,
            };

            let x = &stack[top - taken..top];
            let value = match op {
                Op::Choose if x[0].is_finite() => x[if x[0] != 0.0 { 1 } else { 2 }],
                _ if !x.iter().all(|argument| argument.is_finite()) => f32::NAN,
                Op::Number(number) => *number,
                Op::Level => inputs.level,
                Op::Input(input) => inputs.get(*input),
                Op::Curve(curve) => math::piecewise(&inputs.rules.curves[*curve], x[0]),
                Op::Call(_, function) => function(x),
                Op::Choose => f32::NAN,
            };

            top = top - taken + 1;
            stack[top - 1] = value;
        }

        stack[0]
    }
}

struct Parser<'a> {
    text: &'a str,
    /// The part of `text` that is still to be read.
    rest: &'a str,
    names: &'a Names,
    functions: &'a Functions,
    outside_reads: &'a mut Vec<OutsideRead>,
    ops: Vec<Op>,
    depth: usize,
    /// Whether the parser is inside `live(…)`.
    live: bool,
    /// Whether the parser is inside `base(…)`.
    base: bool,
}

pub(crate) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

impl<'a> Parser<'a> {
    /// A flaw at `part`, which is a slice of the formula's text.
    fn flaw(&self, part: &str, message: String, help: Option<String>) -> Flaw {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Flaw { message, help, bytes: start..start + part.len() }
    }

    /// The word or the symbol that comes next, which is empty at the end.
    fn next_token(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let word_end = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        &rest[..rest.ceil_char_boundary(word_end.max(1))]
    }

    fn expected(&self, what: &str) -> Flaw {
        let rest = self.rest.trim();
        let comma = rest
            .strip_prefix(',')
            .is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()));
        let place = if rest.is_empty() {
            "its end".into()
        } else {
            format!("`{}`", &rest[..rest.floor_char_boundary(24)])
        };

        self.flaw(
            self.next_token(),
            format!("the formula needs {what} at {place}"),
            comma.then(|| "write decimals with a point, as in 1.5".into()),
        )
    }

    /// Skips `symbol` if it comes next. Returns whether it did.
    fn eat(&mut self, symbol: &str) -> bool {
        let Some(after) = self.rest.trim_start().strip_prefix(symbol) else { return false };
        let is_inside_word = symbol.ends_with(is_word) && after.starts_with(is_word);
        if !is_inside_word {
            self.rest = after;
        }
        !is_inside_word
    }

    fn expect(&mut self, symbol: &str) -> Result<(), Flaw> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    /// The text up to `end`, for names that may hold spaces.
    fn name_before(&mut self, end: char) -> &'a str {
        let (name, rest) = self.rest.split_at(self.rest.find(end).unwrap_or(self.rest.len()));
        self.rest = rest;
        name.trim()
    }

    fn unknown(&self, kind: &str, name: &str) -> Flaw {
        self.flaw(name, format!("unknown {kind} `{name}`"), self.names.suggest(kind, name))
    }

    fn find<I: Id>(&self, name: &str) -> Result<I, Flaw> {
        self.names.find(name).ok_or_else(|| self.unknown(I::KIND, name))
    }

    /// Parses an expression whose operators have a precedence of `least` or more.
    fn expression(&mut self, least: u8) -> Result<(), Flaw> {
        if self.depth > MAX_DEPTH {
            return Err(self.flaw(
                self.next_token(),
                format!("a formula nests at most {MAX_DEPTH} deep"),
                None,
            ));
        }
        self.depth += 1;

        self.operand()?;
        while let Some(&(symbol, precedence, function)) =
            OPERATORS.iter().find(|op| op.1 >= least && self.eat(op.0))
        {
            self.expression(precedence + u8::from(symbol != "^"))?;
            self.ops.push(Op::Call(2, function));
        }

        self.depth -= 1;
        Ok(())
    }

    fn operand(&mut self) -> Result<(), Flaw> {
        if self.eat("(") {
            return self.expression(0).and_then(|()| self.expect(")"));
        }

        let op = if self.eat("-") {
            self.expression(6)?;
            Op::Call(1, |x| -x[0])
        } else {
            let text = self.rest.trim_start();
            let (word, rest) = text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()));
            if word.is_empty() {
                return Err(self.expected("a number or a name"));
            }

            self.rest = rest;
            if self.eat("(") {
                return self.call(word).and_then(|()| self.expect(")"));
            }
            self.word(word)?
        };

        self.ops.push(op);
        Ok(())
    }

    /// The instruction that reads `read`.
    fn outside(&mut self, read: OutsideRead) -> Op {
        self.outside_reads.push(read);
        Op::Input(MagnitudeInput::Outside(self.outside_reads.len() as u32 - 1))
    }

    fn word(&mut self, word: &str) -> Result<Op, Flaw> {
        if word.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            let number: f32 = word
                .parse()
                .map_err(|_| self.flaw(word, format!("`{word}` is not a number"), None))?;
            let is_frames = self.eat("frames") || self.eat("frame");
            return Ok(Op::Number(if is_frames { number / FRAMES_A_SECOND } else { number }));
        }

        if let Some((_, op)) = VARIABLES.iter().find(|variable| variable.0 == word) {
            return Ok(*op);
        }

        // An attribute's own name may start as a prefix does.
        let relation = relation_of(word).filter(|_| self.names.find::<AttributeId>(word).is_none());
        let (source, name) = side_of(relation.map_or(word, |(_, name)| name));
        let attribute: AttributeId = self.find(name)?;
        let input =
            MagnitudeInput::Attribute { attribute, source, base: self.base, live: self.live };

        Ok(relation
            .map_or(Op::Input(input), |(whom, _)| self.outside(OutsideRead::Holder(whom, input))))
    }

    /// Parses a call of another holder's `has`, or of a function in Rust. Returns `None` if `name` is neither.
    fn outside_call(&mut self, name: &str) -> Result<Option<OutsideRead>, Flaw> {
        if let Some((whom, "has")) = relation_of(name) {
            let name = self.name_before(')');
            let tag = self.names.tag(name).ok_or_else(|| self.unknown("tag", name))?;
            return Ok(Some(OutsideRead::Holder(whom, MagnitudeInput::Tag { tag, source: true })));
        }

        let Some(parse) = self.functions.get(name) else { return Ok(None) };
        let text = self.name_before(')');
        let arguments: Vec<_> =
            text.split(',').map(str::trim).filter(|_| !text.is_empty()).collect();
        let function =
            parse(&arguments, self.names).map_err(|message| self.flaw(name, message, None))?;
        Ok(Some(OutsideRead::Function(function)))
    }

    fn call(&mut self, name: &str) -> Result<(), Flaw> {
        if let Some(read) = self.outside_call(name)? {
            let op = self.outside(read);
            self.ops.push(op);
            return Ok(());
        }

        let (arguments, op) = match side_of(name) {
            (source, function @ ("has" | "caller")) => {
                let name = self.name_before(')');
                let tag = self.names.tag(name).ok_or_else(|| self.unknown("tag", name))?;
                (
                    0,
                    Op::Input(if function == "has" {
                        MagnitudeInput::Tag { tag, source }
                    } else {
                        MagnitudeInput::Caller(tag)
                    }),
                )
            }
            (_, "live" | "base") => {
                let flag = if name == "live" { &mut self.live } else { &mut self.base };
                let outside = std::mem::replace(flag, true);
                self.expression(0)?;
                let flag = if name == "live" { &mut self.live } else { &mut self.base };
                *flag = outside;
                return Ok(());
            }
            (_, "curve") => {
                let curve = self.name_before(',');
                let curve = self.find(curve)?;
                self.expect(",")?;
                (1, Op::Curve(curve))
            }
            (_, "if") => (3, Op::Choose),
            _ => {
                let known = FUNCTIONS
                    .iter()
                    .map(|f| f.0)
                    .chain(["if", "curve", "has", "caller", "live", "base"])
                    .chain(self.functions.keys().copied());

                let found = FUNCTIONS.iter().find(|function| function.0 == name);
                let &(_, arguments, function) = found.ok_or_else(|| {
                    self.flaw(name, format!("unknown function `{name}`"), did_you_mean(name, known))
                })?;
                (arguments, Op::Call(arguments, function))
            }
        };

        for argument in 0..arguments {
            if argument > 0 {
                self.expect(",")?;
            }
            self.expression(0)?;
        }

        self.ops.push(op);
        Ok(())
    }
}

/// Splits off a `source.` or `target.` prefix. Returns whether the word is about the source, as it is by default.
fn side_of(word: &str) -> (bool, &str) {
    word.strip_prefix("target.")
        .map_or((true, word.strip_prefix("source.").unwrap_or(word)), |name| (false, name))
}

/// Splits off a prefix that names another holder.
fn relation_of(word: &str) -> Option<(Recipient, &str)> {
    RELATIONS.iter().find_map(|&(prefix, whom)| Some((whom, word.strip_prefix(prefix)?)))
}
