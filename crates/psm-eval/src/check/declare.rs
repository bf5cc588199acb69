//! The members of each file: first their names and types, then their values and bodies.

use psm_syntax::ast::{self, FunctionKind, Member};
use psm_syntax::{Diagnostic, Span, StageKind};

use super::scope::{Context, Variable, definition, whole_file};
use super::{Checker, Grammar};
use crate::binding::Parameter;
use crate::index::{Definition, DefinitionKind};
use crate::machine::ir::{Function, Slot, Unit};
use crate::types::Type;

const MOST_OVERLOADS: usize = 100;

impl<'m> Checker<'m> {
    pub(super) fn declare_unit(&mut self, unit: usize) {
        let module = &self.modules[unit];
        let start = Span { file: module.file, ..Span::default() };
        let stem = module.path.file_stem().unwrap_or_default().to_string_lossy().into();
        let name = module.tree.grammar.clone().unwrap_or(ast::Name { text: stem, span: start });
        let described = definition(&name, DefinitionKind::Grammar, format!("grammar {}", name.text));
        let extent = Span { end: self.program.sources.file(module.file).text.len() as u32, ..start };
        let definition = self.define(Definition { doc: module.tree.doc.clone(), extent, ..described });
        self.grammars.push(Grammar { definition, ..Grammar::default() });
        let (name, is_standard) = (name.text.into(), module.is_standard);
        self.program.units.push(Unit {
            name,
            file: module.file,
            is_standard,
            params: Vec::new(),
            variable_count: 0,
            setup: Vec::new(),
        });
    }

    pub(super) fn declare_members(&mut self, unit: usize) {
        self.context = Context { unit, ..Context::default() };
        let module = &self.modules[unit];
        for (import, &found) in module.tree.imports.iter().zip(&module.imports) {
            self.declare_import(import, found);
        }
        // Params hold the first slots.
        for member in &module.tree.members {
            let Member::Param(param) = member else { continue };
            let ty = self.explicit_type(&param.ty);
            self.program.units[unit].params.push(Parameter { name: param.name.text.clone(), ty, is_optional: true });
            self.declare_global(&param.name, Some(ty), DefinitionKind::Param, param.span, &param.doc);
        }
        for member in &module.tree.members {
            match member {
                Member::Variables(variables) => {
                    let ty = self.declared_type(&variables.ty);
                    let kind = if variables.constant { DefinitionKind::Constant } else { DefinitionKind::Variable };
                    variables
                        .names
                        .iter()
                        .for_each(|(name, _)| self.declare_global(name, ty, kind, variables.span, &variables.doc));
                }
                Member::Function(function) if let Some(kind) = function.stage() => self.declare_stage(function, kind),
                Member::Function(function) => self.declare_function(function),
                Member::Param(_) | Member::Statement(_) => {}
            }
        }
        if module.tree.grammar.is_none() {
            self.declare_script();
        }
    }

    fn declare_import(&mut self, import: &'m ast::Import, found: Option<usize>) {
        let Some(name) = import.path.last() else { return };
        let grammar = found.map(|unit| self.grammars[unit].definition);
        let doc = grammar.and_then(|at| self.index.definitions[at].doc.clone());
        let described = definition(name, DefinitionKind::Import(grammar), self.one_line(import.span));
        let definition = self.define(Definition { doc, extent: import.span, ..described });
        match self.grammars[self.context.unit].imports.insert(&name.text, (found, definition)) {
            Some((other, earlier)) if other != found => self.report_twice(name, earlier),
            _ => {}
        }
    }

    fn declare_global(
        &mut self,
        name: &'m ast::Name,
        ty: Option<Type>,
        kind: DefinitionKind,
        extent: Span,
        doc: &Option<String>,
    ) {
        let unit = self.context.unit;
        let slot = Slot::Global(self.program.units[unit].variable_count);
        self.program.units[unit].variable_count += 1;
        let described = definition(name, kind, self.one_line(extent));
        let known = ty.unwrap_or(Type::UNKNOWN);
        let definition = self.define(Definition { doc: doc.clone(), extent, is_member: true, ty: known, ..described });
        let is_constant = kind == DefinitionKind::Constant;
        let variable =
            Variable { slot, ty, is_constant, number: None, first_number: None, is_angle: false, definition };
        if let Some(earlier) = self.grammars[unit].variables.insert(&name.text, variable) {
            self.report_twice(name, earlier.definition);
        }
    }

    fn declare_function(&mut self, written: &'m ast::Function) {
        let (unit, name) = (self.context.unit, &written.name);
        let is_main = name.text == "main" && written.kind != FunctionKind::Start;
        let is_operation = written.operation().is_some();
        let (result, takes_shape, is_successor) = match &written.kind {
            _ if is_operation => (None, false, false),
            FunctionKind::Method => (None, false, true),
            FunctionKind::Start => (None, false, false),
            FunctionKind::Constructor { takes_shape } => (None, *takes_shape, true),
            FunctionKind::Function(result) if is_main && result.name.text == "void" => (None, false, true),
            FunctionKind::Function(result) => (Some(self.result_type(result)), false, false),
            FunctionKind::ShapeFunction(result) => (Some(self.result_type(result)), true, true),
        };
        let parameters = self.parameters(&written.parameters);
        let label = if is_main { self.program.units[unit].name.clone() } else { name.text.as_str().into() };
        let (label, origin) = self.node_name(&label, name.span, false);
        let kind = if result.is_none() { DefinitionKind::Method } else { DefinitionKind::Function };
        let described = definition(name, kind, self.one_line(Span { end: written.body.span.start, ..written.span }));
        let shown = self.written_parameters(&written.parameters);
        let described = Definition {
            doc: written.doc.clone(),
            extent: written.span,
            parameters: shown,
            is_member: true,
            ..described
        };
        let (function, definition) = (self.program.functions.len(), self.define(described));

        let Grammar { functions, operations, .. } = &mut self.grammars[unit];
        let overloads = if is_operation { operations } else { functions }.entry(&name.text);
        let overloads = if written.kind == FunctionKind::Start { &mut Vec::new() } else { overloads.or_default() };
        let has_same_types = |other: &&usize| {
            self.program.functions[**other].parameters.iter().map(|one| one.ty).eq(parameters.iter().map(|one| one.ty))
        };
        let twin = overloads.iter().find(has_same_types).or(overloads.get(MOST_OVERLOADS)).copied();
        match twin {
            Some(twin) => self.report_twice(name, self.written[twin].1),
            None => overloads.push(function),
        }
        self.written.push((Some(written), definition));
        self.program.functions.push(Function {
            parameters,
            takes_shape,
            is_successor,
            result,
            ..Function::method(&name.text, label, origin, unit, name.span)
        });
    }

    fn result_type(&mut self, written: &ast::Type) -> Type {
        if written.name.text == "void" && written.dimensions == 0 { Type::VOID } else { self.explicit_type(written) }
    }

    pub(super) fn parameters(&mut self, written: &[ast::Parameter]) -> Vec<Parameter> {
        let parameter = |one: &ast::Parameter| Parameter {
            name: one.name.text.clone(),
            ty: self.explicit_type(&one.ty),
            is_optional: one.default.is_some(),
        };
        written.iter().map(parameter).collect()
    }

    pub(super) fn written_parameters(&self, written: &[ast::Parameter]) -> Vec<String> {
        let whole =
            |one: &ast::Parameter| one.ty.name.span.to(one.default.as_ref().map_or(one.name.span, |value| value.span));
        written.iter().map(|one| self.one_line(whole(one))).collect()
    }

    /// A script's loose statements are its `main`.
    fn declare_script(&mut self) {
        let unit = self.context.unit;
        let loose = self.modules[unit].tree.members.iter().find_map(|member| match member {
            Member::Statement(statement) => Some(statement.span),
            _ => None,
        });
        let own_main = self.program.functions.iter().zip(&self.written).find_map(|(function, (written, _))| {
            let is_operation = written.is_some_and(|written| written.operation().is_some());
            (function.unit == unit && &*function.name == "main" && !is_operation).then_some(function)
        });
        match (own_main.map(|main| main.span), loose) {
            (Some(main), Some(loose)) => self.report(
                Diagnostic::error(loose, "this file has a `main`, so it cannot also have loose statements")
                    .with_related(main, "a run starts here")
                    .with_hint("move this into `main`, or give that method another name"),
            ),
            (Some(_), None) => {}
            (None, _) => {
                let (name, definition) = (self.program.units[unit].name.clone(), self.grammars[unit].definition);
                let span = loose.unwrap_or(self.index.definitions[definition].span);
                let ((label, origin), function) = (self.node_name(&name, span, false), self.program.functions.len());
                self.program
                    .functions
                    .push(Function { includes_setup: true, ..Function::method("main", label, origin, unit, span) });
                self.written.push((None, definition));
                self.grammars[unit].functions.insert("main", vec![function]);
                self.grammars[unit].script = Some(function);
            }
        }
    }

    /// The values of params and variables, and with them a script's loose statements.
    pub(super) fn setup(&mut self, unit: usize) {
        self.context = Context { unit, ..Context::default() };
        let (mut setup, mut body) = (Vec::new(), Vec::new());
        let mut runs = Vec::new();
        for member in &self.modules[unit].tree.members {
            let declarations = match member {
                Member::Param(param) => self.param(param).into_iter().collect(),
                Member::Variables(variables) => self.globals(variables),
                Member::Statement(statement) => {
                    body.push(self.scoped(statement.span, |checker| checker.statement(statement)));
                    continue;
                }
                Member::Function(function) => {
                    runs.extend(
                        (unit == 0 && function.stage() == Some(StageKind::Named)).then(|| std::mem::take(&mut body)),
                    );
                    continue;
                }
            };
            body.extend_from_slice(&declarations);
            setup.extend(declarations);
        }
        self.program.units[unit].setup = setup;
        if let Some(main) = self.grammars[unit].script {
            runs.push(body);
            self.share_out_loose_statements(main, runs);
        }
    }

    pub(super) fn function_body(&mut self, function: usize) {
        let Some(written) = self.written[function].0 else { return };
        if written.operation().is_some() {
            self.check_operation(function);
            return;
        }
        let declared = &self.program.functions[function];
        let types: Vec<_> = declared.parameters.iter().map(|parameter| parameter.ty).collect();
        self.context = Context { unit: declared.unit, result: declared.result, ..Context::default() };
        let (defaults, body) = self.scoped(written.span, |checker| {
            let mut defaults = Vec::new();
            for (position, (parameter, ty)) in written.parameters.iter().zip(types).enumerate() {
                defaults.extend(parameter.default.iter().map(|default| (position, checker.expecting(default, ty))));
                let slot = checker.new_local();
                checker.declare_local(&parameter.name, ty, slot, false);
            }
            (defaults, checker.statements(&written.body.statements))
        });
        let declared = &mut self.program.functions[function];
        (declared.defaults, declared.body, declared.slot_count) = (defaults, body, self.context.slot_count);
    }

    pub(super) fn choose_start(&mut self) {
        let Some(grammar) = self.grammars.first() else { return };
        let functions = &self.program.functions;
        let is_java_start = |at: &usize| self.written[*at].0.is_some_and(|one| one.kind == FunctionKind::Start);
        let java_start = (0..functions.len()).filter(|&at| functions[at].unit == 0).find(is_java_start);
        let mains = grammar.functions.get("main").into_iter().flatten().copied().filter(|&at| {
            functions[at].is_successor
                && functions[at].as_successor(&[]).check_complete(&[], whole_file(functions[at].span)).is_ok()
        });
        self.program.start = java_start.or(mains.min_by_key(|&at| !functions[at].takes_shape));
        self.program.has_java_start = java_start.is_some();
    }

    /// Source text with its line breaks taken out, cut short if it is long.
    pub(super) fn one_line(&self, span: Span) -> String {
        let start: String = self.text(span).chars().take(400).collect();
        start.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches(';').into()
    }
}
