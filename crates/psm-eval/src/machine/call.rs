//! Calling built-ins, functions and methods, and starting new uses of grammars.

use psm_geometry::Shape;
use psm_geometry::memory::{self, Need};
use psm_model::QueryScope;
use psm_syntax::Span;

use super::ir::{BuiltinCall, DynamicCall, Ending, Expr, Function, FunctionCall, MethodReference};
use super::random::Branch;
use super::statement::Flow;
use super::{Call, Frame, Here, Machine};
use crate::binding::Label;
use crate::failure::{Failure, Located, Result};
use crate::types::Type;
use crate::value::{Instance, MethodValue, ShapeRef, Value, with_capacity};

/// A call whose variables have their room on the stack.
#[derive(Clone, Copy)]
struct PendingCall<'a> {
    function: &'a Function,
    /// Missing for a new use, whose variables start at `base`.
    grammar: Option<Instance>,
    base: usize,
    locals: usize,
    /// How many of the function's parameters no argument reaches.
    skipped: usize,
    /// Whether the variables of its new use outlive it, for the stages.
    keeps_grammar: bool,
    span: Span,
}

impl PendingCall<'_> {
    #[inline]
    fn position(&self, argument: usize) -> usize {
        let parameter = argument + self.skipped;
        parameter.checked_sub(self.function.parameters.len()).map_or(self.locals + parameter, |param| self.base + param)
    }
}

impl<'a> Machine<'a> {
    /// Evaluates the arguments of a built-in, which is to act on `subject`.
    #[inline]
    pub(super) fn builtin<T>(
        &mut self,
        call: &'a BuiltinCall,
        subject: &Shape,
        here: &Here,
        act: impl FnOnce(&mut Call) -> Result<T>,
    ) -> Result<T> {
        let base = self.stack.len();
        self.push_arguments(call.slot_count, &call.arguments, here)?;
        self.run_builtin(base, call.span, subject, here, act)
    }

    /// Its arguments lie on the stack from `base` on, and are gone afterwards.
    #[inline(always)]
    pub(super) fn run_builtin<T>(
        &mut self,
        base: usize,
        span: Span,
        subject: &Shape,
        here: &Here,
        act: impl FnOnce(&mut Call) -> Result<T>,
    ) -> Result<T> {
        self.note_location(span, here.node);
        let result = act(&mut Call { machine: self, base, subject, here, span, is_result_used: true });
        self.pop_to(base);
        result.at(span)
    }

    /// The built-in gets two arrays that are its own: the members, and the last argument's value for each.
    pub(super) fn builtin_for_each(
        &mut self,
        call: &'a BuiltinCall,
        here: &Here,
        act: fn(&mut Call) -> Result<Value>,
    ) -> Result<Value> {
        let (base, Some(((position, each), others))) = (self.stack.len(), call.arguments.split_last()) else {
            return Ok(Value::Unset);
        };
        self.push_arguments(call.slot_count, others, here)?;
        self.note_location(call.span, here.node);
        let members: Vec<Value> = self.stack[base].members(Value::clone);
        let mut results = with_capacity(members.len());
        for member in &members {
            results.push(self.for_member(member, each, call.span, here)?);
        }
        (self.stack[base], self.stack[base + position]) = (members.into(), results.into());
        self.run_builtin(base, call.span, here.shape, here, act)
    }

    /// Makes `count` places on the stack, and fills those that have an argument.
    #[inline(always)]
    pub(super) fn push_arguments(&mut self, count: usize, arguments: &'a [(usize, Expr)], here: &Here) -> Result<()> {
        let base = self.stack.len();
        for (position, argument) in arguments {
            if matches!(argument, Expr::Number(_) | Expr::Arithmetic(..)) && base + position == self.stack.len() {
                let number = self.number_inline(argument, here)?;
                self.push_with(|| Value::Number(number));
            } else {
                let value = self.value(argument, here)?;
                self.grow_stack_to(base + position + 1);
                self.stack[base + position] = value;
            }
        }
        self.grow_stack_to(base + count);
        Ok(())
    }

    #[inline(always)]
    fn grow_stack_to(&mut self, height: usize) {
        while self.stack.len() < height {
            self.push_with(|| Value::Unset);
        }
    }

    /// The value is made once there is room, so that it is written straight to its place.
    #[inline(always)]
    fn push_with(&mut self, value: impl FnOnce() -> Value) {
        self.stack.extend(std::iter::once_with(value));
    }

    /// Numbers need no dropping, which `truncate` would call a function to find out.
    #[inline(always)]
    pub(super) fn pop_to(&mut self, height: usize) {
        while self.stack.len() > height {
            match self.stack.last() {
                Some(Value::Number(_)) => std::mem::forget(self.stack.pop()),
                _ => return self.stack.truncate(height),
            }
        }
    }

    pub(super) fn start(&mut self, function: &'a Function, here: &Here) -> Result<()> {
        let pending = PendingCall { keeps_grammar: true, ..self.reserve(function, None, true, function.span) };
        self.define(&pending);
        self.enter(pending, here, self.frame.method).map(drop)
    }

    /// With the variables that [`Machine::start`] has left.
    pub(super) fn resume_with(&mut self, function: &'a Function, grammar: Instance, here: &Here) -> Result<()> {
        let pending = self.reserve(function, Some(grammar), false, function.span);
        self.enter(pending, here, self.frame.method).map(drop)
    }

    fn define(&mut self, pending: &PendingCall) {
        for define in self.job.defines {
            if let unset @ Value::Unset = &mut self.stack[pending.base + define.0] {
                *unset = define.value();
            }
        }
    }

    pub(super) fn call_function(&mut self, call: &'a FunctionCall, here: &Here) -> Result<Value> {
        let pending = self.with_arguments(call, false, here)?;
        let function = pending.function;
        match self.enter(pending, here, self.frame.method) {
            Ok(Value::Unset) if function.result != Some(Type::VOID) => {
                Err(Failure::new(format!("`{}` ended without returning a value", function.name)).at(function.span))
            }
            Err(mut failure) if !failure.0.is_traced => {
                failure.0.functions.push(function.name.clone());
                Err(failure)
            }
            result => result,
        }
    }

    pub(super) fn call_method(&mut self, call: &'a FunctionCall, here: &Here) -> Result<Value> {
        let pending = self.with_arguments(call, true, here)?;
        self.derive(pending, here)
    }

    fn with_arguments(&mut self, call: &'a FunctionCall, is_successor: bool, here: &Here) -> Result<PendingCall<'a>> {
        let grammar = (!call.is_new_use).then_some(self.frame.grammar());
        let pending = self.reserve(&self.job.program.functions[call.function], grammar, is_successor, call.span);
        for (position, argument) in &call.arguments {
            self.stack[pending.position(*position)] = self.value(argument, here)?;
        }
        Ok(pending)
    }

    #[inline]
    fn reserve(
        &mut self,
        function: &'a Function,
        grammar: Option<Instance>,
        is_successor: bool,
        span: Span,
    ) -> PendingCall<'a> {
        let base = self.stack.len();
        let locals = base + if grammar.is_none() { self.job.program.units[function.unit].variable_count } else { 0 };
        memory::grow(&mut self.stack, locals - base + function.slot_count, Need::Values);
        self.stack.resize_with(locals + function.slot_count, Value::default);
        PendingCall {
            function,
            grammar,
            base,
            locals,
            skipped: usize::from(is_successor && function.takes_shape),
            keeps_grammar: false,
            span,
        }
    }

    /// Makes a method's node, and runs the method on it.
    fn derive(&mut self, pending: PendingCall<'a>, here: &Here) -> Result<Value> {
        let PendingCall { function, span, .. } = pending;
        self.check_shape_budget(1, span)?;
        let Here { shape, style, place, .. } = *here;
        let is_java_root = self.job.program.has_java_start && here.node.index() == 0 && self.scratch_depth == 0;
        let node = if is_java_root && pending.grammar.is_none() {
            if function.unit == 0 {
                self.define(&pending);
            }
            self.model.add_root(function.label, shape, style, function.origin, self.job.site.map(|(at, _)| at))
        } else {
            self.model.add_node(here.node, function.label, here.piece(), style, function.origin)
        };
        let outer = self.random;
        self.random = outer.branch(Branch::Node, 0);
        let method = QueryScope { node, since: self.model.mark() };
        let result = self.enter(pending, &Here::receiving(node, shape, style, place), method);
        self.random = outer;
        match result {
            Ok(Value::Unset) => Ok(ShapeRef::Node(node).into()),
            result => result.map_err(|failure| self.traced(failure, node)),
        }
    }

    fn enter(&mut self, pending: PendingCall<'a>, here: &Here, method: QueryScope) -> Result<Value> {
        let PendingCall { function, base, locals, span, .. } = pending;
        self.descend(span)?;
        let program = self.job.program;
        let (outer, unit) = (self.frame, &program.units[function.unit]);
        let enters_library = unit.is_standard && !program.is_standard(span);
        let grammar = pending.grammar.unwrap_or_else(|| self.new_instance(base));
        let user_call = if enters_library { Some(span) } else { outer.user_call };
        self.frame = Frame { bases: [locals, 0, grammar.globals, 0], serial: grammar.serial, method, user_call };
        let result = self.body(&pending, here);
        self.frame = outer;
        if pending.grammar.is_none() && !pending.keeps_grammar {
            self.instances.pop();
        }
        self.stack.truncate(if pending.keeps_grammar { locals } else { base });
        self.ascend();
        result.map_err(|failure| {
            let is_in_library = failure.0.diagnostic.span.is_some_and(|at| program.is_standard(at));
            if failure.0.blames_caller || enters_library && is_in_library { failure.moved_to(span) } else { failure }
        })
    }

    pub(super) fn new_instance(&mut self, globals: usize) -> Instance {
        self.instance_count += 1;
        self.instances.push(self.instance_count);
        Instance { globals, serial: self.instance_count }
    }

    fn body(&mut self, pending: &PendingCall<'a>, here: &Here) -> Result<Value> {
        let function = pending.function;
        if pending.grammar.is_none() && !function.includes_setup {
            self.statements(&self.job.program.units[function.unit].setup, here)?;
        }
        if pending.skipped == 1 {
            self.note_escape();
            self.stack[pending.locals] = ShapeRef::Node(here.node).into();
        }
        self.fill_defaults(&function.defaults, pending.locals, here)?;
        Ok(if let Flow::Return(value) = self.statements(&function.body, here)? { value } else { Value::Unset })
    }

    #[inline]
    pub(super) fn fill_defaults(&mut self, defaults: &'a [(usize, Expr)], base: usize, here: &Here) -> Result<()> {
        for (position, default) in defaults {
            if let Value::Unset = self.stack[base + position] {
                self.stack[base + position] = self.value(default, here)?;
            }
        }
        Ok(())
    }

    /// A variable of another grammar, as it is when that grammar starts.
    pub(super) fn imported(&mut self, unit: usize, slot: usize, span: Span, here: &Here) -> Result<Value> {
        if !self.shared.contains_key(&unit) {
            self.needs_order()?;
            self.descend(span)?;
            self.shared.insert(unit, None);
            let (outer, base, setup) = (self.frame, self.stack.len(), &self.job.program.units[unit]);
            self.stack.resize_with(base + setup.variable_count, Value::default);
            let grammar = self.new_instance(base);
            self.frame.set_grammar(grammar);
            let random = self.random;
            self.random = super::Random::new(self.seed, (unit, usize::MAX));
            self.statements(&setup.setup, here)?;
            (self.frame, self.random) = (outer, random);
            self.instances.pop();
            self.shared.insert(unit, Some(self.stack.split_off(base)));
            self.ascend();
        }
        match self.shared[&unit].as_ref().map(|values| &values[slot]) {
            None | Some(Value::Unset) => Err(self.no_value_yet(span)),
            Some(value) => Ok(value.clone()),
        }
    }

    pub(super) fn method_value(&mut self, reference: &'a MethodReference, here: &Here) -> Result<Value> {
        fn nesting(value: &Value) -> usize {
            match value {
                Value::Method(method) => method.nesting + 1,
                Value::Array(array) => array.read().iter().map(nesting).max().unwrap_or(0),
                _ => 0,
            }
        }
        let (mut arguments, mut deepest) = (Vec::new(), 0);
        for (position, argument) in &reference.arguments {
            let value = self.value(argument, here)?;
            self.spend_on(&value, reference.span)?;
            deepest = deepest.max(nesting(&value));
            arguments.push((*position, value));
        }
        if deepest > MethodValue::MAX_DEPTH {
            let message = format!("methods are given to methods more than {} levels deep here", MethodValue::MAX_DEPTH);
            return Err(Failure::new(message).at(reference.span));
        }
        memory::claim(size_of::<MethodValue>() + size_of_val(&arguments[..]), Need::Values);
        let grammar = (!reference.is_new_use).then_some(self.frame.grammar());
        Ok(Value::Method(
            MethodValue { overloads: reference.overloads.clone(), grammar, arguments, nesting: deepest }.into(),
        ))
    }

    pub(super) fn call_dynamic(&mut self, call: &'a DynamicCall, here: &Here) -> Result<Value> {
        let Value::Method(method) = self.value(&call.method, here)? else { return Err(self.no_value_yet(call.span)) };
        let program = self.job.program;
        if method.grammar.is_some_and(|grammar| self.instances.binary_search(&grammar.serial).is_err()) {
            let name = &program.functions[method.overloads[0]].name;
            return Err(Failure::new(format!("the method `{name}` belongs to a use of its grammar that has ended"))
                .at(call.span));
        }
        let labels: Vec<Label> = call.arguments.iter().map(|(name, span, _)| (name.as_deref(), *span)).collect();
        let given: Vec<usize> = method.arguments.iter().map(|(position, _)| *position).collect();
        let bind = |overload: usize| {
            let function = &program.functions[overload];
            let callee = function.as_successor(method.grammar.map_or(&program.units[function.unit].params, |_| &[]));
            let positions = callee.positions(&labels, &given)?;
            callee.check_complete(&[&given[..], &positions].concat(), call.span).map(|()| (function, callee, positions))
        };
        let found = method.overloads.iter().find_map(|&overload| bind(overload).ok());
        let (function, callee, positions) = found.map_or_else(|| bind(method.overloads[0]), Ok)?;

        let pending = self.reserve(function, method.grammar, true, call.span);
        for (position, value) in &method.arguments {
            self.stack[pending.position(*position)] = value.clone();
        }
        for (position, (_, span, argument)) in positions.into_iter().zip(&call.arguments) {
            let value = self.value(argument, here)?;
            self.spend_on(&value, *span)?;
            self.stack[pending.position(position)] = value.conform(callee.parameter(position).ty).at(*span)?;
        }
        self.derive(pending, here)
    }

    pub(super) fn derive_outside_chain(
        &mut self,
        shape: Option<&'a Expr>,
        ending: &'a Ending,
        here: &Here,
    ) -> Result<Value> {
        let start = shape.map(|shape| self.value(shape, here)).transpose()?;
        self.note_escape();
        // Arguments belong to the caller, so they see its shape and draw from its stream.
        let pending =
            if let Ending::Method(call) = ending { Some(self.with_arguments(call, true, here)?) } else { None };
        self.derive_from(start.map(|start| start.shape()), here, |machine, here| match (pending, ending) {
            (Some(pending), _) => machine.derive(pending, here),
            (_, Ending::Dynamic(call)) => machine.call_dynamic(call, here),
            _ => Ok(Value::Unset),
        })
    }
}
