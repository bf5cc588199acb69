//! What can be said of a program's params without running it.

use psm_model::AttributeValue;

use crate::machine::Program;
use crate::machine::ir::{Expr, Statement};
use crate::params::ParamState;

impl Program {
    /// The params of the file that is run. A default, a range or options that only a run can work out are missing.
    pub fn declared_params(&self) -> Vec<ParamState> {
        let unit = &self.units[0];
        let state = |statement: &Statement| {
            let Statement::Param(param) = statement else { return None };
            Some(ParamState {
                name: unit.params[param.slot].name.clone(),
                type_name: unit.params[param.slot].ty.to_string(),
                doc: param.doc.clone(),
                value: written_out(&param.default),
                range: param.range.as_ref().and_then(|[low, high]| Some([low.as_number()?, high.as_number()?])),
                options: param.options.as_ref().and_then(|options| options.iter().map(written_out).collect()),
                is_angle: param.is_angle,
            })
        };
        unit.setup.iter().filter_map(state).collect()
    }
}

fn written_out(expr: &Expr) -> Option<AttributeValue> {
    match expr {
        Expr::Array(members) => members.iter().map(written_out).collect::<Option<_>>().map(AttributeValue::List),
        _ => expr.as_constant()?.to_attribute().ok(),
    }
}
