//! `psm view`

use std::io;

use psm_lang::Disk;
use psm_view::Viewer;

use crate::command_line::run_command;
use crate::console::{Console, Failed};
use crate::interrupt;
use crate::options::{Common, Run, Serving};

pub fn run(Run { file, common }: &Run, serving: Serving, console: &Console) -> Result<(), Failed> {
    if let Err(error) = std::fs::metadata(file) {
        return Err(console.tell(psm_eval::unreadable(&Disk::default(), file, &error, None)));
    }
    interrupt::end_process();
    let given = (file.clone(), common.clone());
    let command = move |overrides: &_| run_command(&given.0, &given.1, overrides);
    let serve = |port| Viewer::with_controls(port, common.output_options(), &common.overrides(), command);
    announced(serve, serving, console)?.watch(&common.engine(), file, &common.options(), |result| {
        if let Ok(derivation) = result
            && derivation.has_model()
        {
            let _ = console.report_writing(derivation.write_all(common.outputs_to(&common.outputs)));
        }
        let _ = console.show(&result.map_or_else(|error| error.messages().clone(), |derivation| derivation.remarks()));
    })
}

/// For the REPL, which has commands in place of the page's controls.
pub fn start(common: &Common, serving: Serving, console: &Console) -> Result<Viewer, Failed> {
    announced(|port| Viewer::serve(port, common.output_options()), serving, console)
}

fn announced(
    serve: impl FnOnce(u16) -> io::Result<Viewer>,
    serving: Serving,
    console: &Console,
) -> Result<Viewer, Failed> {
    let port = serving.port.unwrap_or(0);
    let viewer = serve(port).map_err(|error| console.fail(format!("cannot listen on port {port}: {error}")))?;
    announce(&viewer, serving, console);
    Ok(viewer)
}

pub fn announce(viewer: &Viewer, serving: Serving, console: &Console) {
    let address = viewer.address();
    console.print(&format!("live view at {address}"));
    console.flush();
    if !serving.no_open && open::that_detached(&address).is_err() {
        console.note("no browser could be started; open that address in one");
    }
}
