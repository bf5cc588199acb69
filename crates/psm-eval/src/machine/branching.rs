//! The successors that pick one of their chains: `if` and `oneOf`.

use smallvec::SmallVec;

use super::ir::Branches;
use super::{Here, Machine, odds};
use crate::failure::{Located, Result};

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn choose(&mut self, branches: &'a Branches, here: &mut Here) -> Result<()> {
        let mut chosen = 0;
        while let Some(condition) = branches.heads.get(chosen)
            && !self.condition(condition, here)?
        {
            chosen += 1;
        }
        self.chain(&branches.chains[chosen], 0, 0, here)
    }

    #[inline(never)]
    pub(super) fn draw(&mut self, branches: &'a Branches, here: &mut Here) -> Result<()> {
        let chosen = self.lot(branches, here)?;
        self.chain(&branches.chains[chosen], 0, 0, here)
    }

    #[inline(never)]
    fn lot(&mut self, branches: &'a Branches, here: &Here) -> Result<usize> {
        let given = branches.heads.iter().map(|head| self.value(head, here)).collect::<Result<SmallVec<[_; 8]>>>()?;
        let mut left = odds::whole(&given, branches.has_else()).at(branches.span)? * self.random.fraction();
        let drawn = given.iter().position(|one| {
            left -= odds::amount(one);
            left < 0.0
        });
        // With no `else`, only rounding can leave anything.
        let last = || given.iter().rposition(|one| odds::amount(one) > 0.0).filter(|_| !branches.has_else());
        Ok(drawn.or_else(last).unwrap_or(given.len()))
    }
}
