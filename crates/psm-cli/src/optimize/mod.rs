//! `psm optimize`

mod driver;
mod figure;
mod findings;
mod goals;
mod outputs;
mod requirement;
mod results;
mod search;
mod space;
mod study;
mod variable;

use std::path::Path;

use psm_syntax::Sources;

use crate::batch::page;
use crate::batch::saving::{Saver, refusal_to_resume};
use crate::batch::table::Standing;
use crate::console::{Console, Failed};
use crate::interrupt;
use crate::options::Optimize;
use crate::progress::Progress;
use driver::{Ending, Stop};
pub use requirement::Requirement;
use results::Results;
use study::{NOUN, Study};

pub fn run(options: &Optimize, console: &Console) -> Result<(), Failed> {
    interrupt::stop_work();
    let engine = options.run.common.engine();
    engine.install(|| {
        let study = Study::new(options, &engine, console)?;
        conclude(&study, &search(&study, console)?, console)
    })
}

/// Does the runs, and writes the table.
fn search(study: &Study, console: &Console) -> Result<Ending, Failed> {
    let Optimize { table, resume, run, .. } = study.options;
    let path = table.as_deref().unwrap_or(Path::new(""));
    let refuse = |cause: String| console.tell(refusal_to_resume(path, NOUN, &cause));
    let earlier = if *resume { Results::resumed(study, path).map_err(refuse)? } else { Results::new(study) };
    let mut ending =
        Progress::during(console, run.common.quiet, true, |progress| driver::drive(study, earlier, progress));
    let searched = match ending.stop.take() {
        Some(Stop::Strayed(run)) => {
            return Err(refuse(format!("its run {run} has other params than this search gives that run")));
        }
        Some(Stop::Error(message)) => Err(message),
        None => Ok(()),
    };
    let saved = Saver::new(table.as_deref()).finish(ending.results.judge(), console);
    saved.and(searched).map(|()| ending).map_err(|message| console.fail(message))
}

/// Shows the front, and writes its outputs and the page.
fn conclude(study: &Study, ending: &Ending, console: &Console) -> Result<(), Failed> {
    let (options, results) = (study.options, &ending.results);
    // Without --table, standard output holds the rows and nothing else.
    let table = options.table.as_deref().filter(|_| !options.run.common.quiet);
    if let Some(path) = table {
        let (done, rows, front) = (ending.new_runs, results.table.entries.len(), results.front().len());
        let feasible = results.table.runs(|entry| entry.standing != Standing::Infeasible).len();
        let all = if ending.is_exhausted { ", one for every combination" } else { "" };
        let path = path.display();
        console.print(&format!(
            "{done} runs done; {path} has {rows} rows{all}: {feasible} feasible, {front} on the front"
        ));
        if front > 0 {
            console.write(&findings::front_table(study, results));
        }
    }
    let written = outputs::write(study, results)?;
    let aims = study.goals.aims(|requirement| results.breakers(requirement));
    page::write(&options.page, &results.table, &aims, &study.runner, &|run| results.variant(run))?;
    if table.is_some() {
        match &written[..] {
            [] => {}
            [only] => console.print(&format!("wrote {}", only.display())),
            [first, others @ ..] => console.print(&format!("wrote {} and {} more", first.display(), others.len())),
        }
        options.page.path.iter().for_each(|page| console.print(&format!("wrote {}", page.display())));
    }
    console.report(&findings::remarks(study, results), &Sources::default())
}
