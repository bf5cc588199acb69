//! What the REPL says about a model.

use std::collections::HashMap;

use psm_model::{Kind, Model, NodeId, Summary, Symbol, Totals};

use crate::quantities::{amount, decimals, grouped};

const MOST_CHANGES: usize = 6;
const MOST_TREE_LINES: usize = 200;

/// The totals, and the labels whose count or size differs.
pub fn changes(before: Option<&Summary>, after: &Summary) -> String {
    let kinds = [Kind::Solid, Kind::Void, Kind::Sheet].map(|kind| (kind, after.totals(kind)));
    let totals = kinds.iter().filter(|(_, totals)| totals.count > 0).map(|(kind, totals)| {
        let plural = if totals.count == 1 { "" } else { "s" };
        format!("{} {}{plural}, {}", grouped(totals.count), kind.name(), measure(*kind, totals))
    });
    let totals = totals.collect::<Vec<_>>().join("; ");
    let mut changes = Vec::new();
    let earlier = before.map_or(&[][..], |summary| &summary.labels);
    let gone =
        earlier.iter().filter(|old| !after.labels.iter().any(|new| (&new.label, new.kind) == (&old.label, old.kind)));
    for row in after.labels.iter().chain(gone) {
        let [old, new] = [earlier, &after.labels].map(|rows| {
            rows.iter()
                .find(|other| (&other.label, other.kind) == (&row.label, row.kind))
                .map(|row| row.totals)
                .unwrap_or_default()
        });
        let [(old_count, old_size), (count, size)] =
            [old, new].map(|totals| (grouped(totals.count), measure(row.kind, &totals)));
        match (old.count, new.count) {
            (0, _) => changes.push(format!("+{count} {} ({size})", row.label)),
            (_, 0) => changes.push(format!("-{old_count} {}", row.label)),
            _ if old_count != count => changes.push(format!("{} {old_count} → {count} ({size})", row.label)),
            _ if old_size != size => changes.push(format!("{} {old_size} → {size}", row.label)),
            _ => {}
        }
    }
    if changes.len() > MOST_CHANGES {
        let more = changes.split_off(MOST_CHANGES).len();
        changes.push(format!("and {more} more"));
    }
    let totals = if totals.is_empty() { "an empty model" } else { &totals };
    format!("{totals}: {}", if changes.is_empty() { "no change".into() } else { changes.join(", ") })
}

fn measure(kind: Kind, totals: &Totals) -> String {
    let amount = amount(kind, totals);
    let digits = format!("{amount:.0$}", decimals(amount));
    format!("{} {}", digits.trim_end_matches('0').trim_end_matches('.'), if kind == Kind::Sheet { "m²" } else { "m³" })
}

/// The nodes of one path, counted together.
struct Branch {
    name: Symbol,
    count: u64,
    terminals: Option<(Kind, Totals)>,
    children: Vec<usize>,
}

/// What is at and below `tops`, with namesakes on one line.
pub fn tree(model: &Model, tops: &[NodeId]) -> String {
    let (mut branches, mut roots) = (Vec::<Branch>::new(), Vec::new());
    let (mut by_place, mut of_node) = (HashMap::new(), vec![None; model.node_count()]);
    for node in model.nodes() {
        let parent: Option<usize> = model.parent(node).and_then(|parent| of_node[parent.index()]);
        if parent.is_none() && tops.binary_search(&node).is_err() {
            continue;
        }
        let branch = *by_place.entry((parent, model.symbol(node))).or_insert_with(|| {
            let new = branches.len();
            branches.push(Branch { name: model.symbol(node), count: 0, terminals: None, children: Vec::new() });
            parent.map_or(&mut roots, |parent| &mut branches[parent].children).push(new);
            new
        });
        branches[branch].count += 1;
        of_node[node.index()] = Some(branch);
    }
    for terminal in model.terminals() {
        if let Some(branch) = of_node[terminal.node().index()] {
            let (shape, (_, totals)) =
                (terminal.shape(), branches[branch].terminals.get_or_insert((terminal.kind(), Totals::default())));
            totals.add(shape.volume(), shape.area());
        }
    }
    let mut waiting: Vec<_> = roots.into_iter().rev().map(|root| (root, 0)).collect();
    let mut lines = Vec::new();
    while let Some((at, depth)) = waiting.pop() {
        if lines.len() == MOST_TREE_LINES {
            lines.push(format!("and {} more; `:tree PATH` shows a part", branches.len() - MOST_TREE_LINES));
            break;
        }
        let Branch { name, count, terminals, children } = &branches[at];
        let times = if *count > 1 { format!(" × {}", grouped(*count)) } else { String::new() };
        let size = terminals.map(|(kind, totals)| format!("  {}, {}", kind.name(), measure(kind, &totals)));
        lines.push(format!("{}{}{times}{}", "  ".repeat(depth), model.names.text(*name), size.unwrap_or_default()));
        waiting.extend(children.iter().rev().map(|&child| (child, depth + 1)));
    }
    lines.join("\n")
}
