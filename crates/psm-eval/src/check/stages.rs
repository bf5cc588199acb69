//! `before`, `stage` and `after`: the blocks that a run goes through besides `main`.

use psm_syntax::ast::{self, ExpressionKind, Member, StatementKind};
use psm_syntax::{Diagnostic, Span, StageKind};
use rustc_hash::FxHashSet;

use super::Checker;
use super::scope::definition;
use crate::index::{Definition, DefinitionKind, Referent};
use crate::machine::ir::{Function, Slot, Statement};
use crate::machine::{Stage, Stages};

impl<'m> Checker<'m> {
    /// Its body is checked as a method's is, but nothing can call it.
    pub(super) fn declare_stage(&mut self, written: &'m ast::Function, kind: StageKind) {
        let (unit, name) = (self.context.unit, &written.name);
        let title = self.one_line(Span { end: written.body.span.start, ..written.span });
        let described = definition(name, DefinitionKind::Method, title.clone());
        let described = Definition { doc: written.doc.clone(), extent: written.span, visible: name.span, ..described };
        let (function, definition) = (self.program.functions.len(), self.define(described));
        let (label, origin) = match kind {
            StageKind::Before => self.node_name("before", name.span, false),
            _ => (self.program.names.intern(&self.program.units[unit].name), 0),
        };
        self.written.push((Some(written), definition));
        self.program
            .functions
            .push(Function { is_successor: false, ..Function::method(&title, label, origin, unit, name.span) });

        if let Some(earlier) = self.grammars[unit].stages.insert((kind, &name.text), definition) {
            let error = Diagnostic::error(name.span, format!("this file already has its `{title}`"));
            let error = error.with_related(self.index.definitions[earlier].span, "it is here");
            let hint = if kind == StageKind::Named { "rename one of them" } else { "join the two" };
            return self.report(error.with_hint(hint));
        }
        if unit != 0 {
            let warning =
                Diagnostic::warning(name.span, format!("this `{title}` does not run, since its file is imported"));
            return self.report(warning.with_hint("put its work in a method, and call that from the file that is run"));
        }
        let stages = &mut self.program.stages;
        match kind {
            StageKind::Before => stages.before = Some(function),
            StageKind::After => stages.after = Some(function),
            _ => stages.named.push(Stage { name: name.text.as_str().into(), functions: vec![function] }),
        }
    }

    /// Each run of a script's loose statements goes on from the stage above it. The first is its `main`.
    pub(super) fn share_out_loose_statements(&mut self, main: usize, runs: Vec<Vec<Statement>>) {
        let (mut runs, slot_count) = (runs.into_iter(), self.context.slot_count);
        let first = &mut self.program.functions[main];
        (first.body, first.slot_count) = (runs.next().unwrap_or_default(), slot_count);
        for (stage, body) in self.program.stages.named.iter_mut().zip(runs) {
            let Function { label, origin, unit, span, .. } = self.program.functions[main];
            stage.functions.push(self.program.functions.len());
            let rest = Function::method("", label, origin, unit, span);
            self.program.functions.push(Function { body, slot_count, is_successor: false, ..rest });
            self.written.push((None, self.written[main].1));
        }
    }

    /// To be called when all is checked, and so every use of a name is known.
    pub(super) fn finish_stages(&mut self) {
        let is_scene =
            |referent: &Referent| matches!(referent, Referent::Builtin(builtin) if builtin.name() == "scene");
        self.program.stages.takes_scenes = self.index.uses.iter().any(|(_, referent)| is_scene(referent));
        let Stages { before, after, .. } = self.program.stages;
        if let Some(after) = after {
            self.program.stages.read_after = self.variables_needed_by(after);
            self.program.stages.after_reads_shapes = !self.only_computes(after);
        }
        // There is no site yet, which the other variables may need.
        if let Some(before) = before {
            let needed: FxHashSet<_> = self.variables_needed_by(before).into_iter().map(|(slot, _)| slot).collect();
            let setup = self.program.units[0].setup.iter().filter(|statement| match statement {
                Statement::Declare(Slot::Global(slot), _) => needed.contains(slot),
                Statement::Param(param) => needed.contains(&param.slot),
                _ => false,
            });
            let function = &mut self.program.functions[before];
            function.body.splice(..0, setup.cloned());
            function.includes_setup = true;
            self.program.stages.default_seed = self.written_default_seed();
        }
    }

    /// Every name that it uses, itself or through the functions and variables of its file.
    fn names_reached_from(&self, function: usize) -> Vec<Referent> {
        let (definitions, own) = (&self.index.definitions, self.written[function].1);
        let file = definitions[own].span.file;
        let mut uses = Vec::from_iter(self.index.uses.iter().filter(|(span, _)| span.file == file));
        uses.sort_unstable_by_key(|(span, _)| *span);
        let (mut reached, mut seen, mut pending) = (Vec::new(), FxHashSet::from_iter([own]), vec![own]);
        while let Some(extent) = pending.pop().map(|at| definitions[at].extent) {
            let before = |place: u32| uses.partition_point(|(span, _)| span.start < place);
            for &&(_, referent) in &uses[before(extent.start)..before(extent.end)] {
                match referent {
                    Referent::Definition(at) if !seen.insert(at) => continue,
                    Referent::Definition(at) if definitions[at].is_member && definitions[at].span.file == file => {
                        pending.push(at);
                    }
                    _ => {}
                }
                reached.push(referent);
            }
        }
        reached
    }

    /// Whether it surely does no more than work with numbers and text, and print and report them.
    fn only_computes(&self, function: usize) -> bool {
        const TOPICS: [&str; 5] = ["Arrays", "Strings", "Maths", "Messages and reports", "Drawings and cameras"];
        let file = self.index.definitions[self.written[function].1].span.file;
        self.names_reached_from(function).into_iter().all(|referent| match referent {
            Referent::Builtin(builtin) => TOPICS.contains(&builtin.topic),
            Referent::Definition(at) => {
                use DefinitionKind::*;
                let Definition { kind, span, .. } = self.index.definitions[at];
                span.file == file && matches!(kind, Param | Variable | Constant | Function)
            }
        })
    }

    /// The slots and names of the file's variables that it names, itself or through its functions and their values.
    fn variables_needed_by(&self, function: usize) -> Vec<(usize, String)> {
        let definition = |referent| if let Referent::Definition(at) = referent { Some(at) } else { None };
        let needed: FxHashSet<_> = self.names_reached_from(function).into_iter().filter_map(definition).collect();
        let variables = self.grammars[0].variables.iter().filter(|(_, one)| needed.contains(&one.definition));
        let slots =
            variables.filter_map(
                |(&name, one)| if let Slot::Global(slot) = one.slot { Some((slot, name.into())) } else { None },
            );
        slots.collect()
    }

    /// The number in a `defaultSeed(7);` among the statements that a run starts with.
    fn written_default_seed(&self) -> Option<u64> {
        let loose = self.modules[0].tree.members.iter().filter_map(|member| match member {
            Member::Statement(statement) => Some(statement),
            _ => None,
        });
        let main = self.program.start.and_then(|start| self.written[start].0);
        loose.chain(main.into_iter().flat_map(|main| &main.body.statements)).find_map(|statement| {
            let StatementKind::Expression(call) = &statement.kind else { return None };
            let ExpressionKind::Call { target: None, name, arguments } = &call.kind else { return None };
            let [seed] = &arguments[..] else { return None };
            self.text(seed.value.span).parse().ok().filter(|_| name.text == "defaultSeed")
        })
    }
}
