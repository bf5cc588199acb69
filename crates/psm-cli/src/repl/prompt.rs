//! The line editor of a REPL on a terminal: history, colours and completion.

use std::collections::BTreeSet;
use std::sync::Arc;

use nu_ansi_term::{Color, Style};
use parking_lot::Mutex;
use psm_syntax::{KEYWORDS, Token};
use reedline::{
    ColumnarMenu, Completer, CompletionResult, DefaultPrompt, DefaultPromptSegment, Emacs, FileBackedHistory,
    Highlighter, KeyCode, KeyModifiers, MenuBuilder, Reedline, ReedlineEvent, ReedlineMenu, Signal, Span, StyledText,
    Suggestion, ValidationResult, Validator,
};

use super::commands::COMMANDS;
use super::entry::{code, goes_on};

const HISTORY_LENGTH: usize = 2000;
const MENU: &str = "completion";

pub struct Prompt {
    editor: Reedline,
    words: Words,
}

impl Prompt {
    pub fn new(has_colour: bool) -> Prompt {
        let words = Words::default();
        let mut keys = reedline::default_emacs_keybindings();
        let complete = ReedlineEvent::UntilFound(vec![ReedlineEvent::Menu(MENU.into()), ReedlineEvent::MenuNext]);
        keys.add_binding(KeyModifiers::NONE, KeyCode::Tab, complete);
        let mut editor = Reedline::create()
            .with_validator(Box::new(Syntax))
            .with_highlighter(Box::new(Syntax))
            .with_completer(Box::new(words.clone()))
            .with_menu(ReedlineMenu::EngineCompleter(Box::new(ColumnarMenu::default().with_name(MENU))))
            .with_quick_completions(true)
            .with_edit_mode(Box::new(Emacs::new(keys)))
            .with_ansi_colors(has_colour);
        let file = dirs::data_local_dir().map(|folder| folder.join("psm").join("history.txt"));
        if let Some(history) = file.and_then(|file| FileBackedHistory::with_file(HISTORY_LENGTH, file).ok()) {
            editor = editor.with_history(Box::new(history));
        }
        Prompt { editor, words }
    }

    /// The next entry; `None` at Ctrl-D. The names in `draft` are offered for completion.
    pub fn read(&mut self, draft: &str) -> std::io::Result<Option<String>> {
        let own = code(draft).filter(|(token, _)| *token == Token::Word).map(|(_, word)| word);
        let known = own.chain(KEYWORDS.iter().copied()).chain(COMMANDS.map(|(name, ..)| name)).map(String::from);
        *self.words.0.lock() = known.chain(psm_eval::reference::names()).collect();
        let signal = self
            .editor
            .read_line(&DefaultPrompt::new(DefaultPromptSegment::Basic("psm".into()), DefaultPromptSegment::Empty))?;
        // History that cannot be saved is no reason to stop.
        let _ = self.editor.sync_history();
        Ok(match signal {
            Signal::Success(text) => Some(text),
            Signal::CtrlD => None,
            _ => Some(String::new()),
        })
    }
}

struct Syntax;

impl Validator for Syntax {
    fn validate(&self, text: &str) -> ValidationResult {
        if goes_on(text) { ValidationResult::Incomplete } else { ValidationResult::Complete }
    }
}

impl Highlighter for Syntax {
    fn highlight(&self, text: &str, _cursor: usize) -> StyledText {
        let (mut styled, mut end) = (StyledText::new(), 0);
        for (token, bytes) in psm_syntax::tokens(text) {
            let style = match token {
                Token::Word if KEYWORDS.contains(&&text[bytes.clone()]) => Color::Purple.normal(),
                Token::Word if text[bytes.end..].starts_with('(') => Color::Blue.normal(),
                Token::Number => Color::Cyan.normal(),
                Token::Text | Token::UnclosedText => Color::Green.normal(),
                Token::DoubleColon => Style::new().bold(),
                Token::Invalid => Color::Red.normal(),
                _ if token.is_comment() => Style::new().dimmed(),
                _ => Style::new(),
            };
            styled.push((Style::new(), text[end..bytes.start].into()));
            end = bytes.end;
            styled.push((style, text[bytes].into()));
        }
        styled.push((Style::new(), text[end..].into()));
        styled
    }
}

#[derive(Clone, Default)]
struct Words(Arc<Mutex<BTreeSet<String>>>);

impl Completer for Words {
    fn complete(&mut self, text: &str, cursor: usize) -> CompletionResult {
        let before = text[..cursor].trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        let start = if before == ":" { 0 } else { before.strip_suffix("std.").unwrap_or(before).len() };
        let suggestion =
            |word: &String| Suggestion { value: word.clone(), span: Span::new(start, cursor), ..Suggestion::default() };
        let found: Vec<_> =
            self.0.lock().iter().filter(|word| word.starts_with(&text[start..cursor])).map(suggestion).collect();
        CompletionResult::fresh(found)
    }
}
