//! Numbers as spreadsheets of any country write them.

const TWO_WAYS: &str = "this number reads two ways, with decimals or with a thousands separator; \
    save it with no separator, or with more or fewer than three decimals";
const GROUPED: &str = "this may have a thousands separator; save the number without one";

/// Spaces and apostrophes, which only ever group thousands.
const GROUPING: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// What a file's own numbers show of its decimal mark.
#[derive(Clone, Copy, Default)]
pub(super) struct DecimalMarks {
    has_points: bool,
    has_commas: bool,
    /// Whether commas part the file's cells. Spreadsheets choose that when the decimal mark is a point.
    pub is_parted_by_commas: bool,
}

/// Splits a cell into the number that it starts with, and what follows that.
pub(super) fn split_unit(text: &str) -> Option<(&str, &str)> {
    let is_exponent = |at: usize| {
        text[at..].strip_prefix(['e', 'E']).is_some_and(|rest| {
            rest.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit())
        })
    };
    let is_of_number = |&(at, c): &(usize, char)| {
        c.is_ascii_digit() || "+-\u{2212}.,".contains(c) || GROUPING.contains(&c) || is_exponent(at)
    };

    let end = text.char_indices().find(|pair| !is_of_number(pair)).map_or(text.len(), |(at, _)| at);
    let digits = text[..end].trim_end_matches(GROUPING);
    digits.contains(|c: char| c.is_ascii_digit()).then(|| (digits, text[digits.len()..].trim()))
}

/// The one point or comma in a number, and whether that could be grouping thousands.
fn mark_of(digits: &str) -> Option<(char, bool)> {
    let (whole, part) =
        digits.split_once(['.', ',']).filter(|(_, part)| !part.contains(['.', ',']))?;
    let mark = digits[whole.len()..].chars().next()?;

    let whole = whole.trim_start_matches(['-', '+', '\u{2212}']);
    let is_group = part.len() == 3 && part.bytes().all(|byte| byte.is_ascii_digit());
    Some((mark, is_group && (1..=3).contains(&whole.len()) && !whole.starts_with('0')))
}

impl DecimalMarks {
    /// Notes the mark of a cell that is a number, if that can only be a decimal one.
    pub(super) fn learn(&mut self, cell: &str) {
        match split_unit(cell).and_then(|(digits, _)| mark_of(digits)) {
            Some(('.', false)) => self.has_points = true,
            Some((_, false)) => self.has_commas = true,
            _ => {}
        }
    }

    /// Whether the file shows that a mark is its decimal one.
    fn is_decimal(self, mark: char) -> bool {
        match mark {
            '.' => !self.has_commas && (self.has_points || self.is_parted_by_commas),
            _ => self.has_commas && !self.has_points,
        }
    }

    /// Reads a number. Returns `Ok(None)` for text that is none, and `Err` for a number that could be read two ways.
    pub(super) fn read(self, digits: &str) -> Result<Option<f64>, &'static str> {
        let mut groups = digits.split(GROUPING);
        let first = groups.next().unwrap_or_default();
        let is_group =
            |group: &str| group.split(['.', ',']).next().is_some_and(|whole| whole.len() == 3);
        if digits != first && (first.contains(['.', ',']) || !groups.all(is_group)) {
            return Ok(None);
        }

        let digits = digits.replace(GROUPING, "").replace('\u{2212}', "-");
        match mark_of(&digits) {
            Some((mark, true)) if !self.is_decimal(mark) => Err(TWO_WAYS),
            None if digits.contains(['.', ',']) => Err(GROUPED),
            _ => Ok(digits.replace(',', ".").parse().ok()),
        }
    }
}
