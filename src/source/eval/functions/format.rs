//! `format` and `formatlist`.

use super::strings::text_of;
use super::{Function, Reads};
use crate::limits::VALUE_WEIGHT;
use crate::source::written::{
    Builder, Data, OVER_BUDGET, Outcome, Quoting, Stop, UNSUPPORTED, Written, json,
};
use bigdecimal::RoundingMode;
use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

const WIDEST: usize = 1 << 12;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "format" => (Reads::AllOrHoles, format),
        "formatlist" => (Reads::AllOrHoles, formatlist),
        _ => return None,
    })
}

/// `%-8.2[1]f`.
struct Verb<'a> {
    flags: &'a str,
    width: Option<usize>,
    precision: Option<usize>,
    argument: Option<usize>,
    letter: char,
}

impl<'a> Verb<'a> {
    /// Takes a verb, without its `%`, off the start of `rest`.
    fn take(rest: &mut &'a str) -> Outcome<Self> {
        let end = rest
            .find(|it: char| it.is_ascii_alphabetic() || it == '%')
            .ok_or(Stop::Fails)?;
        let (spec, letter) = (&rest[..end], char::from(rest.as_bytes()[end]));
        *rest = &rest[end + 1..];
        let number = |digits: &str| match digits.parse() {
            Ok(number @ ..=WIDEST) => Ok(number),
            _ => Err(UNSUPPORTED),
        };
        let (spec, argument) = match spec.strip_suffix(']').and_then(|it| it.split_once('[')) {
            Some((spec, argument)) => (spec, Some(number(argument)?)),
            None => (spec, None),
        };
        let (spec, precision) = match spec.split_once('.') {
            Some((spec, precision)) => (spec, Some(number(precision)?)),
            None => (spec, None),
        };
        let width = spec.trim_start_matches(['0', '#', '-', '+', ' ']);
        Ok(Self {
            flags: &spec[..spec.len() - width.len()],
            width: (!width.is_empty()).then(|| number(width)).transpose()?,
            precision,
            argument,
            letter,
        })
    }

    fn show(&self, value: &Written) -> Outcome<String> {
        let string = || {
            let length = self.precision.filter(|it| *it > 0).unwrap_or(usize::MAX);
            Ok(value
                .string()?
                .graphemes(true)
                .take(length)
                .collect::<String>())
        };
        let is_plain = !self.flags.contains('#');
        let shown = match (self.letter, &value.wholly_known()?.data) {
            // Go's `%g` has an exponent beyond these.
            ('v', Data::Number(digits))
                if is_plain && (digits.len() > 6 || digits.contains("0.0000")) =>
            {
                return Err(UNSUPPORTED);
            }
            ('v', Data::Text(text)) if is_plain => text.as_str().to_owned(),
            ('v', _) => json::encode(value)?.string()?.into(),
            ('s', _) => string()?,
            ('q', _) => json::encode(&string()?.into())?.string()?.into(),
            ('t', _) => return Ok(value.boolean()?.to_string()),
            _ if is_plain => return self.show_number(value),
            _ => return Err(UNSUPPORTED),
        };
        Ok(self.padded("", &shown))
    }

    fn show_number(&self, value: &Written) -> Outcome<String> {
        let number = value.number()?;
        let integer = || value.integer().map(i64::unsigned_abs);
        let digits = match (self.letter, self.precision) {
            ('d', None) => integer()?.to_string(),
            ('b', None) => format!("{:b}", integer()?),
            ('o', None) => format!("{:o}", integer()?),
            ('x', None) => format!("{:x}", integer()?),
            ('X', None) => format!("{:X}", integer()?),
            ('f', precision @ (None | Some(..=40))) => {
                let scale = precision.unwrap_or(6) as i64;
                let rounded = |mode| number.abs().with_scale_round(scale, mode);
                // Which way a half goes depends on its bits.
                (rounded(RoundingMode::HalfUp) == rounded(RoundingMode::HalfDown))
                    .ok_or(UNSUPPORTED)?;
                rounded(RoundingMode::HalfUp).to_plain_string()
            }
            _ => return Err(UNSUPPORTED),
        };
        let sign = ["+", " "].into_iter().find(|it| self.flags.contains(it));
        Ok(self.padded(if number < 0 { "-" } else { sign.unwrap_or("") }, &digits))
    }

    fn padded(&self, sign: &str, text: &str) -> String {
        let length = sign.len() + text.graphemes(true).count();
        let padding = |with: &str| with.repeat(self.width.unwrap_or(0).saturating_sub(length));
        match (self.flags.contains('-'), self.flags.contains('0')) {
            (true, _) => format!("{sign}{text}{}", padding(" ")),
            (false, true) => format!("{sign}{}{text}", padding("0")),
            (false, false) => format!("{}{sign}{text}", padding(" ")),
        }
    }
}

fn format(arguments: &[Written]) -> Outcome {
    let text = text_of(arguments.first().ok_or(Stop::Fails)?.wholly_known()?)?;
    let (mut builder, mut rest) = (Builder::default(), text.as_str());
    let (mut next, mut highest) = (1, 0);
    loop {
        let (start, percent) = (text.as_str().len() - rest.len(), rest.find('%'));
        builder.push_part(
            &text,
            start..start + percent.unwrap_or(rest.len()),
            Quoting::Bare,
        )?;
        let Some(percent) = percent else { break };
        rest = &rest[percent + 1..];
        let verb = Verb::take(&mut rest)?;
        if verb.letter == '%' {
            builder.push_str("%")?;
            continue;
        }
        let at = verb.argument.unwrap_or(next);
        let value = arguments.get(at).filter(|_| at > 0).ok_or(Stop::Fails)?;
        (next, highest) = (at + 1, highest.max(at));
        if verb.letter == 's' && verb.width.or(verb.precision).is_none() {
            builder.push_value(value, None)?;
            continue;
        }
        match verb.show(value) {
            Ok(shown) => builder.push_str(&shown)?,
            Err(Stop::Unknown(why)) => builder.push_value(&Written::unknown(why), None)?,
            Err(fails) => return Err(fails),
        }
    }
    (highest + 1 == arguments.len()).ok_or(Stop::Fails)?;
    Ok(builder.finish())
}

fn formatlist(arguments: &[Written]) -> Outcome {
    if let Some(unknown) = arguments.iter().find(|it| it.is_unknown()) {
        return Err(unknown.unusable());
    }
    let lists = arguments.iter().filter_map(|it| it.as_list().ok());
    let counts = lists.map(|list| list.members.len()).unique();
    let count = counts.at_most_one().map_err(|_| Stop::Fails)?.unwrap_or(1);
    let (mut lines, mut weight) = (Vec::new(), 0);
    for at in 0..count {
        let pick = |it: &Written| it.as_list().map_or(it, |list| &list.members[at]).clone();
        let line = format(&arguments.iter().map(pick).collect_vec())?;
        weight += arguments.len() + lines.push_mut(line).weight();
        (weight <= VALUE_WEIGHT).ok_or(OVER_BUDGET)?;
    }
    Written::strings(lines)
}
