//! The values that a chain names, and the grammars that its imported operations enter.
//!
//! They lie in the first places of the stack, which all chains share. Derivation is depth first, so a chain can simply
//! write its own there, and put the old ones back when it has ended.

use super::ir::{Binding, GrammarUse};
use super::{Here, Machine};
use crate::failure::Result;
use crate::value::{Instance, Value};

#[derive(Default)]
pub struct Bindings {
    changes: Vec<Change>,
    /// The grammars of the chains that are inside an imported operation.
    callers: Vec<Instance>,
}

/// With what is needed to take it back.
enum Change {
    Bound(usize, Value),
    Entered(Instance),
    Left(Instance),
}

impl Bindings {
    /// For [`Machine::unbind_to`].
    #[inline]
    pub fn height(&self) -> usize {
        self.changes.len()
    }

    /// A fork takes back nothing that it did not do.
    pub fn for_fork(&self) -> Bindings {
        Bindings { changes: Vec::new(), callers: self.callers.clone() }
    }
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn bind(&mut self, binding: &'a Binding, here: &Here) -> Result<()> {
        let change = match binding {
            Binding::Value(slot, value) => {
                let value = self.value(value, here)?;
                Change::Bound(*slot, std::mem::replace(&mut self.stack[*slot], value))
            }
            Binding::Enter(new_use) => Change::Entered(self.enter_grammar(new_use, here)?),
            Binding::Leave => Change::Left(self.leave_grammar()),
        };
        self.bindings.changes.push(change);
        Ok(())
    }

    #[inline]
    pub(super) fn unbind_to(&mut self, height: usize) {
        while self.bindings.height() > height {
            match self.bindings.changes.pop() {
                Some(Change::Bound(slot, old)) => self.stack[slot] = old,
                Some(Change::Entered(grammar)) => {
                    self.leave_grammar();
                    self.instances.pop();
                    self.stack.truncate(grammar.globals);
                }
                Some(Change::Left(grammar)) => self.switch_grammar(grammar),
                None => {}
            }
        }
    }

    /// Starts a new use of a grammar, as a call of one of its methods does.
    #[inline(never)]
    fn enter_grammar(&mut self, new_use: &'a GrammarUse, here: &Here) -> Result<Instance> {
        let (base, unit) = (self.stack.len(), &self.job.program.units[new_use.unit]);
        self.push_arguments(unit.variable_count, &new_use.params, here)?;
        let grammar = self.new_instance(base);
        self.switch_grammar(grammar);
        self.descend(new_use.span)?;
        let blamed = |failure: crate::failure::Failure| {
            if failure.0.blames_caller { failure.moved_to(new_use.span) } else { failure }
        };
        self.statements(&unit.setup, here).map_err(blamed)?;
        self.ascend();
        Ok(grammar)
    }

    fn switch_grammar(&mut self, grammar: Instance) {
        self.bindings.callers.push(self.frame.grammar());
        self.frame.set_grammar(grammar);
    }

    /// Gives the one that it has left.
    fn leave_grammar(&mut self) -> Instance {
        let left = self.frame.grammar();
        self.frame.set_grammar(self.bindings.callers.pop().unwrap_or(left));
        left
    }
}
