//! Terraform's numbers have 512 bits. Decimals agree with them wherever a result can be written out exactly.

use super::{Data, Outcome, Stop, UNSUPPORTED, Written};
use bigdecimal::{BigDecimal, ToPrimitive};

/// A number with more digits came from a division that does not end, and Terraform would print others.
const EXACT_DIGITS: usize = 80;
const LARGEST_EXPONENT: u64 = 400;

pub fn parse(text: &str) -> Outcome {
    if let Ok(integer) = text.parse::<i64>() {
        return Ok(integer_value(integer));
    }
    let is_infinite = text
        .trim_start_matches(['+', '-'])
        .eq_ignore_ascii_case("inf");
    (!is_infinite && text.len() as u64 <= LARGEST_EXPONENT).ok_or(UNSUPPORTED)?;
    let is_numeral = text.bytes().all(|byte| b"0123456789.eE+-".contains(&byte));
    (is_numeral && text.parse::<f64>().is_ok()).ok_or(Stop::Fails)?;
    value(&text.parse().map_err(|_| UNSUPPORTED)?)
}

pub fn integer_value(integer: i64) -> Written {
    Written::new(Data::Number(compact_str::format_compact!("{integer}")))
}

pub fn value(number: &BigDecimal) -> Outcome {
    let is_moderate = number.fractional_digit_count().unsigned_abs() <= LARGEST_EXPONENT
        && number.digits() <= LARGEST_EXPONENT;
    is_moderate.ok_or(UNSUPPORTED)?;
    let digits = number.normalized().to_plain_string();
    Ok(Written::new(Data::Number(digits.into())))
}

/// The result of a sum or a product, rounded so that a third times three is one.
pub fn rounded(number: &BigDecimal) -> Outcome {
    match number.digits() {
        ..=90 => value(number),
        _ => value(&number.with_prec(90)),
    }
}

/// The digits as Terraform would print them.
pub fn printed(digits: &str) -> Outcome<&str> {
    (digits.len() <= EXACT_DIGITS).ok_or(UNSUPPORTED)?;
    Ok(digits)
}

impl Written {
    /// This value as a number, converted from a string if need be.
    pub fn number(&self) -> Outcome<BigDecimal> {
        match &self.data {
            Data::Number(digits) => digits.parse().map_err(|_| UNSUPPORTED),
            Data::Text(text) => parse(text.as_str())?.number(),
            _ => Err(self.unusable()),
        }
    }

    pub fn integer(&self) -> Outcome<i64> {
        let number = self.number()?;
        number.is_integer().ok_or(Stop::Fails)?;
        number.to_i64().ok_or(UNSUPPORTED)
    }

    /// An index or a count.
    pub fn natural(&self) -> Outcome<usize> {
        self.integer()?.try_into().map_err(|_| Stop::Fails)
    }
}
