//! Making values of the events of a TOML parser.

use crate::data::value::push_tightly;
use toml_parser::decoder::{Encoding, ScalarKind};
use toml_parser::parser::EventReceiver;
use toml_parser::{ErrorSink, ParseError, Raw, Source, Span};

use super::tables::{Breach, Key, Tables, table_at};
use super::{MAX_DEPTH, too_deep};
use crate::FileId;
use crate::data::{Data, Value};

/// A list or an inline table that has not been closed yet.
struct Open {
    value: Value,
    /// The dotted key that the value is for. In a list it has none.
    keys: Vec<Key>,
    /// At least how many tables and lists the value is in.
    depth: usize,
}

pub(super) struct Builder<'s> {
    source: Source<'s>,
    file: FileId,
    root: Value,
    tables: Tables,
    /// The places that lead to the table of the latest header, or `None` if that header was wrong.
    section: Option<Vec<usize>>,
    header_start: usize,
    open: Vec<Open>,
    /// The parts of the key that is being read, or that waits for its value.
    keys: Vec<Key>,
    /// How many more keys there is memory for, or `None` once there have been too many.
    keys_left: Option<usize>,
}

fn report((flaw, span): Breach, errors: &mut dyn ErrorSink) {
    let range = span.range();
    errors.report_error(
        ParseError::new(flaw).with_unexpected(Span::new_unchecked(range.start, range.end)),
    );
}

impl<'s> Builder<'s> {
    pub(super) fn new(source: Source<'s>, file: FileId, max_keys: usize) -> Self {
        Self {
            source,
            file,
            root: Value { data: Data::Table(Vec::new()), span: file.span(0..0) },
            tables: Tables::default(),
            section: Some(Vec::new()),
            header_start: 0,
            open: Vec::new(),
            keys: Vec::new(),
            keys_left: Some(max_keys),
        }
    }

    /// The file's table, unless it had too many keys.
    pub(super) fn finish(self) -> Option<Value> {
        self.keys_left.map(|_| self.root)
    }

    fn raw(&self, span: Span, encoding: Option<Encoding>) -> Raw<'s> {
        let text = self.source.input().get(span.start()..span.end()).unwrap_or_default();
        Raw::new_unchecked(text, encoding, span)
    }

    fn value(&self, data: Data, span: Span) -> Value {
        Value { data, span: self.file.span(span.start()..span.end()) }
    }

    /// At least how many tables and lists the next value is in, below its header's table.
    fn depth(&self) -> usize {
        self.open.last().map_or(0, |open| open.depth) + self.keys.len().max(1)
    }

    /// Adds a finished value to the list or the table that it is in.
    fn add(&mut self, keys: Vec<Key>, value: Value, errors: &mut dyn ErrorSink) {
        let table = match (self.open.last_mut().map(|open| &mut open.value), &self.section) {
            _ if self.keys_left.is_none() => return,
            (Some(Value { data: Data::List(items), .. }), _) => return push_tightly(items, value),
            (Some(table), _) => table,
            (None, Some(places)) => {
                places.iter().fold(&mut self.root, |table, &place| table_at(table, place))
            }
            (None, None) => return,
        };

        if let Err(breach) = self.tables.assign(table, keys, value) {
            report(breach, errors);
        }
    }

    /// Starts a list or an inline table. Returns whether the parser may go into it.
    fn open_value(&mut self, data: Data, span: Span, errors: &mut dyn ErrorSink) -> bool {
        let depth = self.depth();
        let value = self.value(data, span);
        self.open.push(Open { value, keys: std::mem::take(&mut self.keys), depth });

        if depth > MAX_DEPTH {
            errors.report_error(ParseError::new(too_deep()).with_unexpected(span));
        }
        depth <= MAX_DEPTH
    }

    fn close_value(&mut self, span: Span, errors: &mut dyn ErrorSink) {
        self.keys.clear();
        if let Some(Open { mut value, keys, .. }) = self.open.pop() {
            value.span = self.file.span(value.span.range().start..span.end());
            self.add(keys, value, errors);
        }
    }

    fn open_header(&mut self, span: Span) {
        self.header_start = span.start();
        self.section = None;
        self.open.clear();
        self.keys.clear();
    }

    fn close_header(&mut self, span: Span, is_listed: bool, errors: &mut dyn ErrorSink) {
        let header = self.file.span(self.header_start..span.end());
        let keys = std::mem::take(&mut self.keys);
        if !keys.is_empty() {
            let opened = self.tables.open(&mut self.root, keys, header, is_listed);
            self.section = opened.map_err(|breach| report(breach, errors)).ok();
        }
    }
}

impl EventReceiver for Builder<'_> {
    fn std_table_open(&mut self, span: Span, _: &mut dyn ErrorSink) {
        self.open_header(span);
    }

    fn std_table_close(&mut self, span: Span, errors: &mut dyn ErrorSink) {
        self.close_header(span, false, errors);
    }

    fn array_table_open(&mut self, span: Span, _: &mut dyn ErrorSink) {
        self.open_header(span);
    }

    fn array_table_close(&mut self, span: Span, errors: &mut dyn ErrorSink) {
        self.close_header(span, true, errors);
    }

    fn inline_table_open(&mut self, span: Span, errors: &mut dyn ErrorSink) -> bool {
        self.open_value(Data::Table(Vec::new()), span, errors)
    }

    fn inline_table_close(&mut self, span: Span, errors: &mut dyn ErrorSink) {
        self.close_value(span, errors);
    }

    fn array_open(&mut self, span: Span, errors: &mut dyn ErrorSink) -> bool {
        self.open_value(Data::List(Vec::new()), span, errors)
    }

    fn array_close(&mut self, span: Span, errors: &mut dyn ErrorSink) {
        self.close_value(span, errors);
    }

    fn simple_key(&mut self, span: Span, encoding: Option<Encoding>, errors: &mut dyn ErrorSink) {
        self.keys_left = self.keys_left.and_then(|left| left.checked_sub(1));
        if self.keys_left.is_none() {
            return;
        }
        if self.keys.len() > MAX_DEPTH {
            return errors.report_error(ParseError::new(too_deep()).with_unexpected(span));
        }

        let mut text = std::borrow::Cow::Borrowed("");
        self.raw(span, encoding).decode_key(&mut text, errors);
        self.keys.push(Key { text: text.into(), span: self.file.span(span.start()..span.end()) });
    }

    fn scalar(&mut self, span: Span, encoding: Option<Encoding>, errors: &mut dyn ErrorSink) {
        let mut text = std::borrow::Cow::Borrowed("");
        let data = match self.raw(span, encoding).decode_scalar(&mut text, errors) {
            ScalarKind::String => Data::Text(text.into()),
            ScalarKind::Boolean(value) => Data::Bool(value),
            ScalarKind::Float => Data::Float(text.parse().unwrap_or(f64::NAN)),
            ScalarKind::Integer(radix) => {
                Data::Int(i128::from_str_radix(&text, radix.value()).unwrap_or(i128::MAX))
            }
            ScalarKind::DateTime => match text.parse::<toml_datetime::Datetime>() {
                Ok(date) => Data::Text(date.to_string()),
                Err(flaw) => {
                    return errors
                        .report_error(ParseError::new(flaw.to_string()).with_unexpected(span));
                }
            },
        };

        let keys = std::mem::take(&mut self.keys);
        self.add(keys, self.value(data, span), errors);
    }

    /// A key whose value was wrong does not run on into the next line's.
    fn newline(&mut self, _: Span, _: &mut dyn ErrorSink) {
        if self.open.is_empty() {
            self.keys.clear();
        }
    }
}
