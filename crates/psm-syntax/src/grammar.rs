//! The parser that pest generates from `psm.pest`, and a way to walk what it finds.

#[derive(pest_derive::Parser)]
#[grammar = "psm.pest"]
pub(crate) struct Grammar;

pub(crate) type Node<'t> = pest::iterators::Pair<'t, Rule>;

/// A node's children, without the punctuation and keywords that say nothing once it has matched.
#[derive(Clone)]
pub(crate) struct Children<'t> {
    next: Option<Node<'t>>,
    rest: pest::iterators::Pairs<'t, Rule>,
}

impl<'t> Children<'t> {
    pub fn of(node: Node<'t>) -> Self {
        let mut children = Children { next: None, rest: node.into_inner() };
        children.next();
        children
    }

    pub fn peek(&self) -> Option<&Node<'t>> {
        self.next.as_ref()
    }

    /// The next child, which the grammar guarantees.
    pub fn required(&mut self) -> Node<'t> {
        self.next().expect("the grammar requires this part")
    }

    pub fn optional(&mut self, rule: Rule) -> Option<Node<'t>> {
        if self.peek()?.as_rule() == rule { self.next() } else { None }
    }

    pub fn repeated(&mut self, rule: Rule) -> impl Iterator<Item = Node<'t>> {
        std::iter::from_fn(move || self.optional(rule))
    }
}

impl<'t> Iterator for Children<'t> {
    type Item = Node<'t>;

    fn next(&mut self) -> Option<Node<'t>> {
        std::mem::replace(&mut self.next, self.rest.find(|node| !is_filler(node.as_rule())))
    }
}

fn is_filler(rule: Rule) -> bool {
    use Rule::*;
    let punctuation = [
        close_brace,
        close_bracket,
        close_paren,
        colon,
        comma,
        dot,
        double_colon,
        open_brace,
        open_paren,
        semicolon,
        EOI,
    ];
    let keywords = [
        attributes_word,
        case_word,
        default_word,
        do_word,
        else_word,
        extends_word,
        for_word,
        group_word,
        if_word,
        import_word,
        instanceof_word,
        new_word,
        options_word,
        package_word,
        param_word,
        range_word,
        return_word,
        rules_word,
        switch_word,
        while_word,
    ];
    punctuation.contains(&rule) || keywords.contains(&rule)
}
