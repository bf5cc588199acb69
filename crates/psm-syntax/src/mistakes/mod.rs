//! Error recovery: explains why the grammar stopped, and says how to get past that place.
//!
//! `diagnose` tries the causes from the most specific to the most general.

mod expected;
mod failure;
mod habits;
mod outline;
mod unbalanced;

pub(crate) use failure::Failure;
use failure::Mistake;

pub(crate) fn diagnose(failure: &Failure) -> Mistake {
    failure
        .unclosed_comment()
        .or_else(|| habits::stray_character(failure).map(|diagnostic| failure.skip(diagnostic)))
        .or_else(|| failure.unclosed_block())
        .or_else(|| failure.follows_repair().then(|| Mistake { diagnostic: None, repair: failure.drop_statement() }))
        .or_else(|| failure.unmatched_brace())
        .or_else(|| habits::recognise(failure).map(|diagnostic| failure.skip(diagnostic)))
        .unwrap_or_else(|| expected::explain(failure))
}
