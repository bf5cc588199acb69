//! Running statements.

use super::ir::{Case, Expr, Loop, Statement};
use super::{Here, Machine};
use crate::failure::{Located, Result};
use crate::value::Value;

pub enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl<'a> Machine<'a> {
    pub(super) fn statements(&mut self, statements: &'a [Statement], here: &Here) -> Result<Flow> {
        for statement in statements {
            match self.statement(statement, here)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, statement: &'a Statement, here: &Here) -> Result<Flow> {
        match statement {
            Statement::Evaluate(Expr::Builtin(function, call)) => {
                drop(self.builtin(call, here.shape, here, |call| {
                    call.is_result_used = false;
                    function(call)
                })?)
            }
            Statement::Evaluate(expression) => drop(self.value(expression, here)?),
            Statement::Declare(slot, value) => {
                let at = self.position(*slot);
                // A query can hand out its array again once the last turn of a loop has let go of it.
                if let old @ Value::Array(_) = &mut self.stack[at] {
                    *old = Value::Unset;
                }
                self.stack[at] = self.value(value, here)?;
            }
            Statement::Param(param) => self.param(param, here)?,
            Statement::Block(statements) => return self.statements(statements, here),
            Statement::If(branches, otherwise) => {
                for (condition, then) in branches {
                    if self.truth(condition, here)? {
                        return self.statement(then, here);
                    }
                }
                return otherwise.as_ref().map_or(Ok(Flow::Next), |otherwise| self.statement(otherwise, here));
            }
            Statement::Loop(repeated) => return self.repeat(repeated, here),
            Statement::ForEach { slot, list, member, body, span } => {
                // Members that the body appends are not visited.
                let list = self.value(list, here)?;
                for index in 0..list.with_members(<[Value]>::len) {
                    self.spend(1, *span)?;
                    let (value, at) = (list.with_members(|members| members[index].clone()), self.position(*slot));
                    self.stack[at] = if let Some(ty) = member { value.conform(*ty).at(*span)? } else { value };
                    if let Some(flow) = leaving_loop(self.statement(body, here)?) {
                        return Ok(flow);
                    }
                }
            }
            Statement::Switch(value, cases) => return self.switch(value, cases, here),
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Return(None) => return Ok(Flow::Return(Value::Unset)),
            Statement::Return(Some(value)) => return Ok(Flow::Return(self.value(value, here)?)),
            Statement::Rules { start, first } => {
                match start.as_ref().map(|start| self.value(start, here)).transpose()? {
                    Some(shapes @ Value::Array(_)) => self.derive_from_each(&shapes.shapes(), first, here)?,
                    start => self.derive_from(start.map(|start| start.shape()), here, |machine, here| {
                        machine.first_rule(first, here)
                    })?,
                }
            }
        }
        Ok(Flow::Next)
    }

    fn repeat(&mut self, repeated: &'a Loop, here: &Here) -> Result<Flow> {
        let mut goes_on = !repeated.tests_first || self.truth(&repeated.condition, here)?;
        while goes_on {
            self.spend(1, repeated.span)?;
            if let Some(flow) = leaving_loop(self.statement(&repeated.body, here)?) {
                return Ok(flow);
            }
            for step in &repeated.steps {
                self.value(step, here)?;
            }
            goes_on = self.truth(&repeated.condition, here)?;
        }
        Ok(Flow::Next)
    }

    fn switch(&mut self, value: &'a Expr, cases: &'a [Case], here: &Here) -> Result<Flow> {
        let value = self.value(value, here)?;
        let mut first = cases.iter().position(|case| case.values.is_empty()).unwrap_or(cases.len());
        'search: for (at, case) in cases.iter().enumerate() {
            for candidate in &case.values {
                if self.value(candidate, here)?.equals(&value) {
                    first = at;
                    break 'search;
                }
            }
        }
        for case in &cases[first..] {
            match self.statements(&case.body, here)? {
                Flow::Next if case.falls_through => {}
                Flow::Next | Flow::Break => break,
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }
}

/// What follows a loop, if its body's flow ends it.
#[inline]
fn leaving_loop(flow: Flow) -> Option<Flow> {
    match flow {
        Flow::Next | Flow::Continue => None,
        Flow::Break => Some(Flow::Next),
        Flow::Return(_) => Some(flow),
    }
}
