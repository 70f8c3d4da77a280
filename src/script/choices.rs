//! Conditions and choices, as the API's functions meet them. `branching/choices.lua` says what they are.

use mlua::{Lua, Table, Value};

use super::api_error::ApiError;
use super::convert::stale_formula;
use super::state::State;
use crate::formula::condition::{Condition, MAX_CONDITIONS, MAX_TESTS};
use crate::formula::graph::Term;
use crate::formula::library::Val;

impl State {
    /// Each trace numbers its conditions from a later start, so that an old one is known.
    pub(super) fn first_condition(&self) -> f64 {
        (f64::from(self.tracing.generation) + 1.0) * MAX_CONDITIONS as f64
    }

    pub(super) fn condition(&self, number: f64) -> Result<Condition, ApiError> {
        if number == 0.0 || number == 1.0 {
            return Ok((number == 1.0).into());
        }
        let index = Some(number - self.first_condition()).filter(|index| *index >= 0.0);
        index.and_then(|index| self.tracing.conditions.with_index(index as usize)).ok_or_else(stale_formula)
    }

    pub(super) fn condition_to_lua(&self, condition: Condition) -> Result<f64, ApiError> {
        self.check_conditions()?;
        let is_constant = [Condition::NEVER, Condition::ALWAYS].contains(&condition);
        Ok(condition.index() as f64 + if is_constant { 0.0 } else { self.first_condition() })
    }

    pub(super) fn check_conditions(&self) -> Result<(), ApiError> {
        if !self.tracing.conditions.is_over_limit() {
            return Ok(());
        }
        let message = format!(
            "a traced function may test formulas {MAX_TESTS} times, and combine the tests in {MAX_CONDITIONS} ways"
        );
        Err(ApiError::new(message).hint("look for a loop or a recursion that only a formula would end"))
    }

    /// `term` for the particles in the mask, and 0 for the rest.
    pub(super) fn masked(&mut self, term: Term) -> Term {
        let tracing = &mut self.tracing;
        tracing.conditions.only(&mut tracing.graph, tracing.mask, term)
    }

    pub(super) fn select(&mut self, test: Condition, yes: Val, no: Val) -> Val {
        let tracing = &mut self.tracing;
        tracing.graph.each([yes, no], |graph, [yes, no]| tracing.conditions.select(graph, test, yes, no))
    }

    /// Those that a particle in the mask may have. `None` if it is no choice.
    fn cases(&mut self, value: &Value) -> Result<Option<Vec<(Condition, Value)>>, ApiError> {
        let is_choice = |table: &&Table| self.choice_metatable.is_some() && table.metatable() == self.choice_metatable;
        let Some(choice) = value.as_table().filter(is_choice) else { return Ok(None) };
        let (Ok(conditions), Ok(values)) = (choice.raw_get::<Vec<f64>>(1), choice.raw_get::<Table>(2)) else {
            return Ok(None);
        };
        let mut cases = Vec::new();
        for (place, number) in (1..).zip(conditions) {
            let condition = self.condition(number)?;
            if self.tracing.conditions.and(self.tracing.mask, condition) != Condition::NEVER {
                cases.push((condition, values.raw_get(place).unwrap_or_default()));
            }
        }
        Ok(Some(cases))
    }

    /// One formula for a choice whose cases are all of one kind. `default` stands in for nil.
    pub(super) fn collapse(&mut self, value: &Value, default: Option<Val>) -> Result<Option<Val>, ApiError> {
        let Some(cases) = self.cases(value)? else { return Ok(None) };
        let (mut vals, mut unclaimed) = (Vec::new(), self.tracing.mask);
        for (condition, case) in cases {
            let val = match case {
                Value::Nil => default,
                Value::Table(_) => None,
                _ => self.try_val(&case)?,
            };
            let Some(val) = val else { return Ok(None) };
            let conditions = &mut self.tracing.conditions;
            // Each needs only tell itself from the cases after it.
            vals.push((conditions.simplify(condition, unclaimed), val));
            let rest = conditions.not(condition);
            unclaimed = conditions.and(unclaimed, rest);
        }
        let Some((_, last)) = vals.pop().filter(|last| vals.iter().all(|case| case.1.kind() == last.1.kind())) else {
            return Ok(None);
        };
        Ok(Some(vals.into_iter().rev().fold(last, |rest, (test, val)| self.select(test, val, rest))))
    }

    /// Where a boolean, or a choice of them, is true.
    pub(super) fn try_condition(&mut self, value: &Value) -> Result<Option<Condition>, ApiError> {
        let Some(cases) = self.cases(value)? else { return Ok(value.as_boolean().map(Condition::from)) };
        let holds = cases.iter().find(|case| case.1 == Value::Boolean(true)).map_or(Condition::NEVER, |case| case.0);
        Ok(cases.iter().all(|case| case.1.is_boolean()).then_some(holds))
    }

    pub(super) fn give_condition(&mut self, lua: &Lua, holds: Condition) -> mlua::Result<Value> {
        if [Condition::NEVER, Condition::ALWAYS].contains(&holds) {
            return Ok(Value::Boolean(holds == Condition::ALWAYS));
        }
        let fails = self.tracing.conditions.not(holds);
        let conditions = lua.create_sequence_from([self.condition_to_lua(holds)?, self.condition_to_lua(fails)?])?;
        let choice = lua.create_sequence_from([conditions, lua.create_sequence_from([true, false])?])?;
        choice.set_metatable(self.choice_metatable.clone())?;
        Ok(Value::Table(choice))
    }
}
