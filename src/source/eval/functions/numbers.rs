//! Functions on numbers.

use super::{Function, Reads, exactly, only};
use crate::source::written::{ListKind, Outcome, Stop, Type, UNSUPPORTED, Written, number};
use bigdecimal::{BigDecimal, RoundingMode, Signed, Zero};
use itertools::Itertools;
use std::num::IntErrorKind;

/// Terraform's own limit.
const LONGEST_RANGE: usize = 1024;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "abs" => (Reads::All, |it| number::value(&only(it)?.number()?.abs())),
        "signum" => (Reads::All, |it| {
            Ok(number::integer_value(only(it)?.integer()?.signum()))
        }),
        "ceil" => (Reads::All, |it| whole(only(it)?, RoundingMode::Ceiling)),
        "floor" => (Reads::All, |it| whole(only(it)?, RoundingMode::Floor)),
        "max" => (Reads::All, |it| {
            number::value(numbers(it)?.iter().max().ok_or(Stop::Fails)?)
        }),
        "min" => (Reads::All, |it| {
            number::value(numbers(it)?.iter().min().ok_or(Stop::Fails)?)
        }),
        "sum" => (Reads::All, sum),
        "pow" => (Reads::All, pow),
        "parseint" => (Reads::All, parseint),
        "range" => (Reads::All, range),
        _ => return None,
    })
}

fn numbers(values: &[Written]) -> Outcome<Vec<BigDecimal>> {
    values.iter().map(Written::number).collect()
}

fn whole(value: &Written, mode: RoundingMode) -> Outcome {
    number::value(&value.number()?.with_scale_round(0, mode))
}

fn sum(arguments: &[Written]) -> Outcome {
    let terms = numbers(&only(arguments)?.as_list()?.members)?;
    number::rounded(&terms.into_iter().reduce(|a, b| a + b).ok_or(Stop::Fails)?)
}

/// Terraform computes it in 64-bit floats, so only small whole powers are certain.
fn pow(arguments: &[Written]) -> Outcome {
    let [base, exponent] = exactly(arguments)?;
    let whole = base.integer().ok().zip(exponent.integer().ok());
    let power = whole.and_then(|(base, exponent)| base.checked_pow(exponent.try_into().ok()?));
    let exact = power.filter(|power| power.unsigned_abs() < 1 << f64::MANTISSA_DIGITS);
    exact.map(number::integer_value).ok_or(UNSUPPORTED)
}

fn parseint(arguments: &[Written]) -> Outcome {
    let [digits, base] = exactly(arguments)?;
    let base @ 2..=36 = base.natural()? else {
        return Err(UNSUPPORTED);
    };
    match i64::from_str_radix(digits.as_str().ok_or(Stop::Fails)?, base as u32) {
        Ok(integer) => Ok(number::integer_value(integer)),
        Err(error)
            if matches!(
                error.kind(),
                IntErrorKind::Empty | IntErrorKind::InvalidDigit
            ) =>
        {
            Err(Stop::Fails)
        }
        Err(_) => Err(UNSUPPORTED),
    }
}

fn range(arguments: &[Written]) -> Outcome {
    let towards = |start: &BigDecimal, end| BigDecimal::from(if end < start { -1 } else { 1 });
    let (zero, given) = (BigDecimal::zero(), numbers(arguments)?);
    let (start, end, step) = match &given[..] {
        [end] => (&zero, end, towards(&zero, end)),
        [start, end] => (start, end, towards(start, end)),
        [start, end, step] => (start, end, step.clone()),
        _ => return Err(Stop::Fails),
    };
    let direction = step.signum();
    (!step.is_zero() && !((end - start) * &direction).is_negative()).ok_or(Stop::Fails)?;
    let items = std::iter::successors(Some(start.clone()), |last| Some(last + &step));
    let items = items.take_while(|item| ((end - item) * &direction).is_positive());
    let items: Vec<_> = items
        .take(LONGEST_RANGE + 1)
        .map(|it| number::value(&it))
        .try_collect()?;
    (items.len() <= LONGEST_RANGE).ok_or(Stop::Fails)?;
    Written::list(items, ListKind::List(Type::Number))
}
