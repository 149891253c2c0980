//! Growing a partition best split first, pruning it, and reading it out as rules.
//!
//! A clause list grows by exceptions: the smaller side of a split becomes a new clause, with one
//! more test than the clause that it came from, and stands just before it.

use super::criteria::Criterion;
use super::moments::Moments;
use super::notation::roundest;
use super::split::{Split, Splitter};
use super::{Encoding, Examples, Learner, MOST_TESTS, Rule, Rules, Test};

struct Node {
    /// The tests that its rule would need.
    body: Vec<Test>,
    rows: Vec<usize>,
    tally: Vec<f64>,
    /// The split that it would take next.
    offer: Option<Split>,
    /// Children always come later in the list than their parent.
    children: Option<[usize; 2]>,
}

pub(super) fn grow<C: Criterion>(
    examples: &Examples,
    criterion: &C,
    learner: Learner,
) -> Rules<C::Head> {
    let Learner { encoding, most_rules, least_cases } = learner;
    let ordered = encoding == Encoding::Clauses;
    let classes = criterion.class_numbers();
    let targets = [Some(examples.amounts()), classes.as_deref()].into_iter().flatten();
    let guides: Vec<_> = targets
        .filter(|_| encoding.tests_sums())
        .map(|target| Moments::new(examples, target))
        .collect();
    let splitter = Splitter::new(examples, criterion, guides, least_cases);
    let tally_of = |rows: &[usize]| {
        let mut tally = vec![0.0; criterion.width()];
        rows.iter().for_each(|&row| criterion.add(row, &mut tally));
        tally
    };
    let node = |body: Vec<Test>, rows: Vec<usize>, tally: Vec<f64>, last: bool| {
        let full = last || (ordered && body.len() >= MOST_TESTS);
        let offer = if full { None } else { splitter.best(&rows) };
        Node { body, rows, tally, offer, children: None }
    };

    let all: Vec<usize> = (0..examples.len()).collect();
    let tally = tally_of(&all);
    let mut nodes = vec![node(Vec::new(), all, tally, false)];
    for rules in 2..=most_rules {
        let offers =
            nodes.iter().enumerate().filter_map(|(i, n)| Some((i, n.offer.as_ref()?.gain)));
        let Some((parent, _)) = offers.min_by(|a, b| b.1.total_cmp(&a.1)) else { break };
        let Some(split) = nodes[parent].offer.take() else { break };
        let sides = divide(examples, &nodes[parent], split, ordered);
        nodes[parent].children = Some([nodes.len(), nodes.len() + 1]);
        let first = tally_of(&sides[0].1);
        let second = nodes[parent].tally.iter().zip(&first).map(|(all, part)| all - part).collect();
        for ((body, rows), tally) in sides.into_iter().zip([first, second]) {
            nodes.push(node(body, rows, tally, rules == most_rules));
        }
    }
    prune(&mut nodes, criterion);

    let (mut rules, mut pending) = (Vec::new(), vec![&nodes[0]]);
    while let Some(node) = pending.pop() {
        match node.children {
            Some([first, second]) => pending.extend([&nodes[second], &nodes[first]]),
            None => rules.push(Rule {
                tests: node.body.clone(),
                then: criterion.head(&node.rows, &node.tally),
                cases: node.rows.len(),
            }),
        }
    }
    Rules(rules)
}

/// The bodies and examples of a node's two children, in the order in which they are tried.
fn divide(
    examples: &Examples,
    parent: &Node,
    split: Split,
    ordered: bool,
) -> [(Vec<Test>, Vec<usize>); 2] {
    let (mut lower, mut upper, mut next_above) = (Vec::new(), Vec::new(), f64::INFINITY);
    for &row in &parent.rows {
        let value = split.sum.of(examples.row(row));
        if value > split.edge {
            next_above = next_above.min(value);
            upper.push(row);
        } else {
            lower.push(row);
        }
    }
    // Any threshold in the gap divides the examples alike, so the easiest to read is taken.
    let margin = (next_above - split.edge) / 4.0;
    let threshold = roundest(split.edge + margin, split.edge + 3.0 * margin);
    let threshold = if threshold < next_above { threshold } else { split.edge };
    let with = |above: bool| {
        let mut body = parent.body.clone();
        body.retain(|test| test.above != above || test.sum != split.sum);
        body.push(Test { sum: split.sum.clone(), above, threshold });
        body
    };
    match (ordered, upper.len() < lower.len()) {
        (false, _) => [(with(false), lower), (with(true), upper)],
        (true, false) => [(with(false), lower), (parent.body.clone(), upper)],
        (true, true) => [(with(true), upper), (parent.body.clone(), lower)],
    }
}

/// From the leaves up, makes a leaf of every node that costs no more than those below it.
fn prune<C: Criterion>(nodes: &mut [Node], criterion: &C) {
    let leaves = nodes.iter().filter(|node| node.children.is_none());
    let impurity: f64 = leaves.map(|node| criterion.impurity(&node.tally)).sum();
    let noise = impurity / nodes[0].rows.len().max(1) as f64;
    let mut costs = vec![0.0; nodes.len()];
    for (index, node) in nodes.iter_mut().enumerate().rev() {
        costs[index] = criterion.pruning_cost(&node.tally, noise);
        match node.children.map(|[first, second]| costs[first] + costs[second]) {
            Some(below) if below < costs[index] => costs[index] = below,
            _ => node.children = None,
        }
    }
}
