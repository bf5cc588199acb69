//! Values and params as JSON.

use psm_lang::model::AttributeValue;
use psm_lang::{ParamState, Program, tools};
use serde_json::{Value, json};

pub fn attribute(value: &AttributeValue) -> Value {
    match value {
        AttributeValue::Number(number) => json!(number),
        AttributeValue::Boolean(truth) => json!(truth),
        AttributeValue::Text(text) => json!(**text),
        AttributeValue::List(members) => members.iter().map(attribute).collect(),
    }
}

/// The keys are the fields of `psm.Param`.
pub fn params(program: &Program, states: &[ParamState]) -> String {
    let param = |state: &ParamState| {
        json!({
            "name": state.name,
            "type": state.type_name,
            "value": state.value.as_ref().map(attribute),
            "range": state.range,
            "options": state.options.as_ref().map(|options| options.iter().map(attribute).collect::<Value>()),
            "is_angle": state.is_angle,
            "doc": state.doc,
            "group": tools::checked(program).param_group(&state.name),
        })
    };
    states.iter().map(param).collect::<Value>().to_string()
}
