//! Arithmetic, comparison, logic and `? :`.

use super::{Evaluator, Scope, TYPES_IN_A_STEP};
use crate::source::syntax::{BinaryOperator, Expr, Kind, UnaryOperator};
use crate::source::written::{Data, Outcome, Stop, Type, UNSUPPORTED, Why, Written, number};
use bigdecimal::Zero;

impl Evaluator<'_, '_> {
    pub(super) fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: &Expr,
        scope: Scope,
    ) -> Outcome {
        let operand = self.eval(operand, scope)?;
        self.spend(operand.text_weight())?;
        let result = match operator {
            UnaryOperator::Not => (!operand.boolean()?).into(),
            UnaryOperator::Neg => number::value(&-operand.number()?)?,
        };
        Ok(result.marked_like(&operand))
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        operands: &[Expr; 2],
        scope: Scope,
    ) -> Outcome {
        let (left, right) = (
            self.eval(&operands[0], scope),
            self.eval(&operands[1], scope),
        );
        let secret = [&left, &right]
            .into_iter()
            .flatten()
            .any(Written::holds_secret);
        let result = match operator {
            BinaryOperator::And => self.logical(false, [left, right]),
            BinaryOperator::Or => self.logical(true, [left, right]),
            _ => {
                let (left, right) = (left?, right?);
                self.spend(match operator {
                    BinaryOperator::Eq | BinaryOperator::NotEq => {
                        left.weight().min(right.weight()) / TYPES_IN_A_STEP
                    }
                    _ => left.text_weight() + right.text_weight(),
                })?;
                calculate(operator, &left, &right)
            }
        };
        Ok(Written { secret, ..result? })
    }

    /// Either operand settles the result if it is `decisive`.
    fn logical(&mut self, decisive: bool, operands: [Outcome; 2]) -> Outcome {
        let [left, right] = operands.map(|operand| operand?.boolean());
        if matches!(left, Ok(it) if it == decisive) || matches!(right, Ok(it) if it == decisive) {
            // Only newer versions of Terraform overlook an error in the other operand.
            self.doubts += usize::from(left.is_err() || right.is_err());
            return Ok(decisive.into());
        }
        match (left, right) {
            (Err(stop @ Stop::Unknown(_)), _) | (_, Err(stop)) | (Err(stop), _) => Err(stop),
            _ => Ok((!decisive).into()),
        }
    }

    pub(super) fn conditional(&mut self, operands: &[Expr; 3], scope: Scope) -> Outcome {
        let [condition, then, otherwise] = operands;
        let condition = self.eval(condition, scope)?;
        let (chosen, other) = match condition.boolean() {
            Ok(true) => (then, otherwise),
            Ok(false) => (otherwise, then),
            Err(stop) => {
                if self.source.is_edited {
                    // Only to note what they read.
                    _ = [then, otherwise].map(|branch| self.eval(branch, scope));
                }
                return Err(stop);
            }
        };
        let chosen = self.eval(chosen, scope)?.marked_like(&condition);
        if matches!(chosen.data, Data::Text(_) | Data::Unknown(_)) {
            return Ok(chosen);
        }
        // The other branch gives only its type, and its errors do not count.
        let (doubts, inputs) = (self.doubts, self.inputs);
        let is_string = matches!(other.kind, Kind::Template(_));
        let other = self.eval(other, scope);
        (self.doubts, self.inputs) = (doubts, inputs);
        match other {
            Ok(other) => self.unified(chosen, &other),
            Err(_) if is_string => self.unified(chosen, &"".into()),
            Err(_) => Ok(chosen),
        }
    }

    fn unified(&mut self, chosen: Written, other: &Written) -> Outcome {
        let (own, others) = (chosen.type_of(), other.type_of());
        if others == Type::Any || (own == Type::Any && !chosen.is_null()) {
            return Ok(chosen);
        }
        self.spend((chosen.weight() + other.weight()) / TYPES_IN_A_STEP)?;
        match Type::unify(&[&own, &others]) {
            Some(unified) if unified != own && unified.is_moderate() => chosen.convert(&unified),
            None if !own.holds_any() && !others.holds_any() => Err(Stop::Fails),
            _ => Ok(chosen),
        }
    }
}

fn calculate(operator: BinaryOperator, left: &Written, right: &Written) -> Outcome {
    if let BinaryOperator::Eq | BinaryOperator::NotEq = operator {
        return Ok((left.equals(right)? == (operator == BinaryOperator::Eq)).into());
    }
    if let Some(why) = Why::among([left, right].into_iter().filter_map(Written::why)) {
        return Err(Stop::Unknown(why));
    }
    let (left, right) = (left.number()?, right.number()?);
    match operator {
        BinaryOperator::Less => Ok((left < right).into()),
        BinaryOperator::LessEq => Ok((left <= right).into()),
        BinaryOperator::Greater => Ok((left > right).into()),
        BinaryOperator::GreaterEq => Ok((left >= right).into()),
        BinaryOperator::Plus => number::rounded(&(left + right)),
        BinaryOperator::Minus => number::rounded(&(left - right)),
        BinaryOperator::Mul => number::rounded(&(left * right)),
        BinaryOperator::Div if !right.is_zero() => number::value(&(left / right)),
        BinaryOperator::Mod if !right.is_zero() => number::rounded(&(left % right)),
        _ => Err(UNSUPPORTED),
    }
}
