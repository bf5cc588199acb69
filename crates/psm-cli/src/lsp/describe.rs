//! Hover, signature help and the outline.

use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, Documentation, Hover, HoverContents, HoverParams, MarkupContent, MarkupKind,
    ParameterInformation, ParameterLabel, SignatureHelp, SignatureHelpParams, SignatureInformation, SymbolKind,
};
use psm_eval::{Definition, DefinitionKind, Referent};

use super::Answer;
use super::analysis::DOCUMENT;
use super::context::{self, Signature, parameter_name};
use super::positions::Lines;
use super::workspace::Workspace;

pub fn hover(workspace: &Workspace, params: HoverParams) -> Answer<Option<Hover>> {
    let (analysis, offset) = workspace.at(&params.text_document_position_params)?;
    Ok(analysis.use_at(offset).map(|(span, referent)| {
        let value = match referent {
            Referent::Builtin(builtin) => builtin.page(),
            Referent::Definition(at) => {
                let Definition { detail, doc, .. } = &analysis.definitions()[at];
                format!("```psm\n{detail}\n```\n{}", doc.as_deref().unwrap_or_default())
            }
        };
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Hover { contents, range: Some(Lines::new(analysis.text()).range(span.range())) }
    }))
}

pub fn signature_help(workspace: &Workspace, params: SignatureHelpParams) -> Answer<Option<SignatureHelp>> {
    let (analysis, offset) = workspace.at(&params.text_document_position_params)?;
    let Some(call) = context::open_call(&context::before(analysis.text(), offset)) else { return Ok(None) };
    let signatures = call.signatures(&analysis, offset);
    let active = |signature: &Signature| match call.label {
        Some(label) => signature.parameters.iter().position(|written| parameter_name(written) == label),
        None => Some(call.argument).filter(|&argument| argument < signature.parameters.len()),
    };
    let information = |signature: &Signature| {
        let parameter = |written: &String| ParameterInformation {
            label: ParameterLabel::Simple(written.clone()),
            documentation: None,
        };
        SignatureInformation {
            label: signature.label.clone(),
            documentation: signature.doc.clone().map(Documentation::String),
            parameters: Some(signature.parameters.iter().map(parameter).collect()),
            active_parameter: active(signature).map(|at| at as u32),
        }
    };
    let chosen = signatures.iter().position(|signature| active(signature).is_some()).unwrap_or(0);
    Ok(signatures.get(chosen).map(|signature| SignatureHelp {
        signatures: signatures.iter().map(information).collect(),
        active_signature: Some(chosen as u32),
        active_parameter: active(signature).map(|at| at as u32),
    }))
}

pub fn outline(workspace: &Workspace, params: DocumentSymbolParams) -> Answer<Vec<DocumentSymbol>> {
    let analysis = workspace.document(&params.text_document.uri)?;
    let is_listed = |one: &&Definition| {
        let is_part = one.is_member || matches!(one.kind, DefinitionKind::Rule | DefinitionKind::Grammar);
        one.span.file == DOCUMENT && one.span.start < one.span.end && is_part
    };
    let mut listed: Vec<_> = analysis.definitions().iter().filter(is_listed).collect();
    listed.sort_by_key(|one| one.span.start);
    Ok(symbols(&listed, &Lines::new(analysis.text())))
}

/// Each grammar and method holds the definitions that follow within it.
fn symbols(mut listed: &[&Definition], lines: &Lines) -> Vec<DocumentSymbol> {
    let mut result = Vec::new();
    while let [first, rest @ ..] = listed {
        let (kind, is_container) = match first.kind {
            DefinitionKind::Grammar | DefinitionKind::Import(_) => (SymbolKind::CLASS, true),
            DefinitionKind::Method => (SymbolKind::METHOD, true),
            DefinitionKind::Function => (SymbolKind::FUNCTION, true),
            DefinitionKind::Rule => (SymbolKind::KEY, false),
            DefinitionKind::Param => (SymbolKind::PROPERTY, false),
            DefinitionKind::Variable => (SymbolKind::VARIABLE, false),
            DefinitionKind::Constant => (SymbolKind::CONSTANT, false),
        };
        let inside;
        (inside, listed) =
            rest.split_at(rest.partition_point(|next| is_container && next.span.start < first.extent.end));
        #[expect(deprecated, reason = "the field must be given")]
        result.push(DocumentSymbol {
            name: first.name.clone(),
            detail: Some(first.detail.clone()),
            kind,
            tags: None,
            deprecated: None,
            range: lines.range(first.extent.range()),
            selection_range: lines.range(first.span.range()),
            children: Some(symbols(inside, lines)),
        });
    }
    result
}
