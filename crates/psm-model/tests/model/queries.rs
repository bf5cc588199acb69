//! Queries, against a plain matcher that tries every way to lay the parts on a path.

use psm_model::{Mark, Model, NodeId, Query, QueryScope};

use crate::random_trees::{NAMES, Random};
use crate::{add_child, add_root, seeds};

/// Each pattern with those of [`NAMES`] that it stands for.
const PATTERNS: [(&str, &[&str]); 9] = [
    ("a", &["a"]),
    ("b", &["b"]),
    ("ab", &["ab"]),
    ("d", &[]),
    ("a|b", &["a", "b"]),
    ("a.*", &["a", "ab"]),
    ("[^a]", &["b", "c"]),
    ("b?a", &["a", "ba"]),
    (".*", &NAMES),
];

struct Part {
    names: &'static [&'static str],
    is_child_of_previous: bool,
}

/// Whether the last part fits the last name, and the others fit names before it.
fn ends_with(path: &[&str], parts: &[Part]) -> bool {
    let (Some((name, above)), Some((part, earlier))) = (path.split_last(), parts.split_last()) else {
        return parts.is_empty();
    };
    part.names.contains(name)
        && if part.is_child_of_previous { ends_with(above, earlier) } else { passes(above, earlier) }
}

/// Whether the path or any beginning of it ends with the parts.
fn passes(path: &[&str], parts: &[Part]) -> bool {
    (0..=path.len()).any(|length| ends_with(&path[..length], parts))
}

fn random_query(random: &mut Random) -> (String, Vec<Part>) {
    let (mut text, mut parts) = (String::new(), Vec::new());
    for at in 0..=random.below(4) {
        let (pattern, names) = random.pick(&PATTERNS);
        let separator = random.pick(if at == 0 { &["", "", "/"] } else { &["/", ">", " / ", " > "] });
        text += &format!("{separator}{pattern}");
        parts.push(Part { names, is_child_of_previous: separator.contains('>') });
    }
    (text, parts)
}

/// The names down to a node, from below `top` if that is on the way.
fn path_below(model: &Model, top: Option<NodeId>, node: NodeId) -> Vec<&str> {
    let mut path: Vec<_> =
        model.ancestry(node).take_while(|&one| Some(one) != top).map(|one| model.name(one)).collect();
    path.reverse();
    path
}

/// A mark, and how many nodes came before it.
fn moment(model: &Model) -> (Mark, usize) {
    (model.mark(), model.node_count())
}

#[test]
fn queries_find_what_a_plain_matcher_finds() {
    let (mut asked, mut answered) = (0, 0);
    for seed in seeds(40) {
        let (mut model, mut random) = (Model::default(), Random::new(seed));
        let grow_anywhere = |model: &mut Model, random: &mut Random| {
            let nodes: Vec<_> = model.nodes().collect();
            random.grow(model, &nodes, if seed == 0 { 1000 } else { 40 });
        };
        let roots = ["a", "c"].map(|name| add_root(&mut model, name, None));
        grow_anywhere(&mut model, &mut random);
        let method = random.child(&mut model, roots[1]);
        let start = moment(&model);
        random.grow(&mut model, &[method], 40);
        // A method may also derive under nodes that it did not make.
        grow_anywhere(&mut model, &mut random);
        let later = moment(&model);
        grow_anywhere(&mut model, &mut random);

        for _ in 0..20 {
            let (text, parts) = random_query(&mut random);
            let query = Query::parse(&text).unwrap();
            let scope = random.pick(&[None, Some(QueryScope { node: method, since: start.0 })]);
            let after = random.pick(&[None, Some(later)]);
            let top = scope.filter(|_| !text.starts_with('/')).map(|scope| scope.node);
            let (since, first) = after.or(top.map(|_| start)).unwrap_or_default();

            let nodes = model.nodes().filter(|node| node.index() >= first);
            let nodes: Vec<_> = nodes.filter(|&node| ends_with(&path_below(&model, top, node), &parts)).collect();
            let terminals =
                model.terminals_since(since).filter(|one| passes(&path_below(&model, top, one.node()), &parts));
            let terminals: Vec<_> = terminals.map(|one| one.id()).collect();
            (asked, answered) = (asked + 1, answered + usize::from(!terminals.is_empty()));
            let found = match after {
                None => (query.nodes(&model, scope), query.terminals(&model, scope)),
                Some(_) => {
                    (query.nodes_after(&model, scope, Some(since)), query.terminals_after(&model, scope, Some(since)))
                }
            };
            assert_eq!(found, (nodes, terminals), "seed {seed}: {text} in {scope:?} after {after:?}");
        }
    }
    assert!(3 * answered > asked, "only {answered} of {asked} queries find anything");
}

#[test]
fn a_slash_alone_finds_everything_whatever_the_scope() {
    let mut model = Model::default();
    let root = add_root(&mut model, "house", None);
    let method = add_child(&mut model, root, "wall");
    let scope = QueryScope { node: method, since: model.mark() };
    let brick = add_child(&mut model, method, "brick");
    let [everything, own] = [" / ", ".*"].map(|text| Query::parse(text).unwrap());
    assert_eq!(
        (everything.nodes(&model, Some(scope)), everything.first_searched(scope)),
        (vec![root, method, brick], 0)
    );
    assert_eq!((own.nodes(&model, Some(scope)), own.first_searched(scope)), (vec![brick], 2));
}

#[test]
fn a_query_can_have_31_parts() {
    let mut model = Model::default();
    let mut line = vec![add_root(&mut model, "a", None)];
    (0..32).for_each(|at| line.push(add_child(&mut model, line[at], "a")));
    let terminals: Vec<_> = line.iter().map(|&node| model.add_terminal(node, Default::default(), None)).collect();
    for separator in ["/", ">"] {
        let query = Query::parse(&["a"; 31].join(separator)).unwrap();
        assert_eq!(query.nodes(&model, None), line[30..]);
        assert_eq!(query.terminals(&model, None), terminals[30..]);
        assert!(Query::parse(&["a"; 32].join(separator)).unwrap_err().contains("at most 31 parts"));
    }
}

#[test]
fn a_missing_name_is_refused() {
    for text in ["", " ", "//", "a/", "a//b", "a/ /b", ">a", "/>a", "a>", "a>>b", "a>/b"] {
        let error = Query::parse(text).unwrap_err();
        assert!(error.contains(&format!("\"{text}\" lacks a name")), "{error}");
    }
}

#[test]
fn a_bad_pattern_is_named_in_one_line() {
    for part in ["*", "*wall", "(a", "a)(b", "[a", "a{2,1}", r"a\", "(a{1000}){1000}"] {
        let error = Query::parse(&format!("house/{part}>brick")).unwrap_err();
        assert!(error.starts_with(&format!("`{part}` in this query is not a valid pattern: ")), "{error}");
        assert!(!error.contains('\n') && !error.contains("error:"), "{error}");
    }
}

#[test]
fn a_query_tells_which_of_its_parts_are_just_names() {
    let cases: [(&str, &[&str], &[&str]); 5] = [
        ("house/wall>brick", &["house", "wall", "brick"], &["brick"]),
        ("/wall|roof / tür|tor", &["wall", "roof", "tür", "tor"], &["tür", "tor"]),
        ("wall/brick.*", &["wall"], &[]),
        ("wall|r.of/brick", &["brick"], &["brick"]),
        ("wall|", &[], &[]),
    ];
    for (text, all, targets) in cases {
        let query = Query::parse(text).unwrap();
        assert_eq!(query.plain_names().collect::<Vec<_>>(), all, "{text}");
        assert_eq!(query.target_names().collect::<Vec<_>>(), targets, "{text}");
    }
}
