//! Strings with a source map, so that what is parsed out of one still knows where it was written.

use super::{
    Data, File, Form, Language, OVER_BUDGET, Origin, Outcome, Quoting, Span, Unknown, Why, Written,
    digest_of,
};
use crate::limits::{JSON_DEPTH, VALUE_WEIGHT};
use crate::model::value::Str;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Stands in a text for an unknown. It is valid in a JSON string and as a YAML scalar.
const HOLE: &str = "___";

/// The content of a string.
#[derive(Default)]
pub struct Text {
    text: Str,
    /// In order. Text that a function made up lies in none.
    segments: Vec<Segment>,
    holes: Vec<Hole>,
    /// The value of which this is the `jsonencode`.
    pub(super) encodes: Option<Box<Written>>,
    pub(super) depth: usize,
    digest: OnceLock<u64>,
}

#[derive(Clone)]
pub(super) struct Hole {
    pub range: Range<usize>,
    pub value: Arc<Unknown>,
}

struct Segment {
    range: Range<usize>,
    from: From,
}

enum From {
    File(Arc<File>),
    /// A copy of part of another text or, if the lengths differ, what an escape there stands for.
    Part(Arc<Text>, Range<usize>, Quoting),
    /// An interpolated value, and the `${…}` that put it here.
    Value(Box<Written>, Option<Arc<Span>>),
}

impl Text {
    pub fn plain(text: impl Into<Str>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// `text` has to be as long as the file.
    pub fn of_file(file: &Arc<File>, text: impl Into<Str>) -> Self {
        Self {
            segments: vec![Segment {
                range: 0..file.bytes.len(),
                from: From::File(file.clone()),
            }],
            ..Self::plain(text)
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn weight(&self) -> usize {
        let hidden = self.encodes.as_ref().filter(|_| !self.holes.is_empty());
        1 + self.text.len() / 16 + hidden.map_or(0, |value| value.weight())
    }

    pub(super) fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            if let (Some(value), [_]) = (&self.encodes, &*self.holes) {
                return digest_of(('j', value.digest()));
            }
            let add = |sum, hole: &Hole| {
                digest_of((
                    sum,
                    Written::new(Data::Unknown(hole.value.clone())).digest(),
                ))
            };
            self.holes.iter().fold(digest_of(&self.text), add)
        })
    }

    pub(super) fn holes_in(&self, range: &Range<usize>) -> &[Hole] {
        let start = self
            .holes
            .partition_point(|hole| hole.range.end <= range.start);
        let count = self.holes[start..].partition_point(|hole| hole.range.start < range.end);
        &self.holes[start..start + count]
    }

    fn segment_at(&self, offset: usize) -> Option<&Segment> {
        let at = self
            .segments
            .partition_point(|segment| segment.range.end <= offset);
        self.segments
            .get(at)
            .filter(|segment| segment.range.start <= offset)
    }

    /// The innermost value that was interpolated at exactly this range.
    pub(super) fn interpolated(&self, range: &Range<usize>) -> Option<Written> {
        let segment = self.segment_at(range.start)?;
        let inner = segment.inner(range)?;
        match &segment.from {
            From::Part(of, part, _) if part.len() == segment.range.len() => {
                of.interpolated(&(part.start + inner.start..part.start + inner.end))
            }
            From::Value(value, span) => {
                let deeper = value.partial_text().and_then(|of| of.interpolated(&inner));
                let whole = || (**value).clone().with_member(span.clone());
                deeper.or_else(|| (segment.range == *range).then(whole))
            }
            _ => None,
        }
    }

    /// Where a range of this text is written, taken to be in `language`.
    pub fn origin(&self, range: Range<usize>, language: Language) -> Origin {
        let traced = self.trace(&range);
        traced.map_or_default(|(form, mut span)| {
            if form == Form::Literal {
                span.language = language;
            }
            Origin::new(form, Some(Arc::new(span)))
        })
    }

    fn trace(&self, range: &Range<usize>) -> Option<(Form, Span)> {
        let first = self.segment_at(range.start)?;
        if let Some(inner) = first.inner(range) {
            return first.trace(inner);
        }
        let (form, start) = first.edge(range.start..first.range.end)?;
        let end = self
            .segment_at(range.end - 1)
            .and_then(|last| last.edge(last.range.start..range.end));
        Some(match end {
            Some((Form::Literal, end))
                if form == Form::Literal
                    && Arc::ptr_eq(&start.file, &end.file)
                    && start.range.start < end.range.end =>
            {
                let range = start.range.start..end.range.end;
                (form, Span { range, ..start })
            }
            _ => (Form::Computed, start),
        })
    }
}

impl Segment {
    /// The range from this segment's start, if it lies wholly in it.
    fn inner(&self, range: &Range<usize>) -> Option<Range<usize>> {
        (range.end <= self.range.end)
            .then(|| range.start - self.range.start..range.end - self.range.start)
    }

    fn trace(&self, inner: Range<usize>) -> Option<(Form, Span)> {
        match &self.from {
            From::File(file) => Some((
                Form::Literal,
                Span {
                    file: file.clone(),
                    range: inner,
                    language: Language::Plain,
                    quoting: Quoting::Bare,
                },
            )),
            From::Part(of, part, quoting) => {
                let (form, mut span) = if part.len() == self.range.len() {
                    of.trace(&(part.start + inner.start..part.start + inner.end))?
                } else {
                    of.trace(part)?
                };
                if form == Form::Literal {
                    span.quoting = quoting.within(span.quoting);
                }
                Some((form, span))
            }
            From::Value(value, _) => value
                .partial_text()
                .and_then(|text| text.trace(&inner))
                .or_else(|| Some((Form::Computed, Span::clone(value.origin.span.as_ref()?)))),
        }
    }

    /// One end of a range that covers several segments, where a whole interpolation counts as its `${…}`.
    fn edge(&self, range: Range<usize>) -> Option<(Form, Span)> {
        match &self.from {
            From::Value(_, Some(span)) if range == self.range => {
                Some((Form::Literal, Span::clone(span)))
            }
            _ => self.trace(self.inner(&range)?),
        }
    }
}

/// Puts a string together, and keeps its source map.
#[derive(Default)]
pub struct Builder {
    text: Text,
    secret: bool,
}

impl Builder {
    pub fn mark_like(&mut self, value: &Written) {
        self.secret |= value.secret;
    }

    /// Text that is written nowhere.
    pub fn push_str(&mut self, text: &str) -> Outcome<()> {
        let size = self.text.text.len() + text.len() + 16 * self.text.segments.len();
        (size / 16 < VALUE_WEIGHT).ok_or(OVER_BUDGET)?;
        self.text.text.push_str(text);
        Ok(())
    }

    fn push(&mut self, text: &str, from: From, depth: usize) -> Outcome<()> {
        (depth < JSON_DEPTH).ok_or(OVER_BUDGET)?;
        let start = self.text.text.len();
        self.push_str(text)?;
        if !text.is_empty() {
            let range = start..start + text.len();
            self.text.segments.push(Segment { range, from });
            self.text.depth = self.text.depth.max(depth + 1);
        }
        Ok(())
    }

    fn copy_holes(&mut self, of: &Text, part: &Range<usize>) {
        let here =
            |offset: usize| self.text.text.len() + offset.clamp(part.start, part.end) - part.start;
        let moved = |hole: &Hole| Hole {
            range: here(hole.range.start)..here(hole.range.end),
            value: hole.value.clone(),
        };
        self.text.holes.extend(of.holes_in(part).iter().map(moved));
    }

    /// Copies a part of another text as it is.
    pub fn push_part(
        &mut self,
        of: &Arc<Text>,
        part: Range<usize>,
        quoting: Quoting,
    ) -> Outcome<()> {
        self.copy_holes(of, &part);
        let text = &of.text[part.clone()];
        self.push(text, From::Part(of.clone(), part, quoting), of.depth)
    }

    /// Copies a part of another text, and reads the escapes that `quoting` has.
    pub fn push_unescaped(
        &mut self,
        of: &Arc<Text>,
        part: Range<usize>,
        quoting: Quoting,
    ) -> Outcome<()> {
        let (mut copied, text) = (part.start, &of.text[..part.end]);
        let starts = memchr::memchr3_iter(b'\\', b'$', b'%', &text.as_bytes()[part.clone()]);
        for at in starts.map(|at| part.start + at) {
            if at >= copied
                && let Some((meaning, length)) = super::escape::read(&text[at..], quoting)
            {
                self.push_part(of, copied..at, quoting)?;
                copied = at + length;
                self.push(
                    &meaning,
                    From::Part(of.clone(), at..copied, quoting),
                    of.depth,
                )?;
            }
        }
        self.push_part(of, copied..part.end, quoting)
    }

    /// Interpolates a value. An unknown leaves a hole.
    pub fn push_value(&mut self, value: &Written, span: Option<Arc<Span>>) -> Outcome<()> {
        self.mark_like(value);
        let from = From::Value(Box::new(value.clone()), span);
        match (value.partial_text(), &value.data) {
            (Some(text), _) => {
                self.copy_holes(text, &(0..text.text.len()));
                self.push(&text.text, from, text.depth)
            }
            (None, Data::Unknown(unknown)) => {
                let start = self.text.text.len();
                self.text.holes.push(Hole {
                    range: start..start + HOLE.len(),
                    value: unknown.clone(),
                });
                self.push(HOLE, from, 0)
            }
            (None, _) => self.push(&value.string()?, from, 0),
        }
    }

    pub fn append(&mut self, other: Self) -> Outcome<()> {
        let (start, text) = (self.text.text.len(), other.text);
        self.copy_holes(&text, &(0..text.text.len()));
        self.text
            .segments
            .extend(text.segments.into_iter().map(|segment| Segment {
                range: start + segment.range.start..start + segment.range.end,
                ..segment
            }));
        self.text.depth = self.text.depth.max(text.depth);
        self.secret |= other.secret;
        self.push_str(&text.text)
    }

    /// Finishes the text as the JSON encoding of `value`.
    pub(super) fn encoding(mut self, value: &Written) -> Written {
        self.secret |= value.holds_secret();
        self.text.depth = value.depth() + 1;
        self.text.encodes = Some(Box::new(value.clone()));
        self.finish()
    }

    /// A string, or an unknown that keeps what is known of it.
    pub fn finish(mut self) -> Written {
        self.text.segments.shrink_to_fit();
        let why = Why::among(self.text.holes.iter().map(|hole| &hole.value.why));
        let text = Arc::new(self.text);
        let data = match why {
            None => Data::Text(text),
            Some(why) => Data::Unknown(Arc::new(Unknown {
                why,
                partial: Some(text),
                inputs: None,
            })),
        };
        Written {
            secret: self.secret,
            ..Written::new(data)
        }
    }
}
