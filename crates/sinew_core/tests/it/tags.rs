use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sinew_core::{TagCounts, TagQuery, TagTree};

use crate::reading::load;

#[test]
fn a_tag_matches_its_parents_but_not_exactly() {
    let tree = TagTree::new(["A.B.C", "A.BC", "A B"]).unwrap();
    let tag = |name| tree.find(name).unwrap();
    let mut held = TagCounts::default();
    held.add(tag("a.b.c"));
    assert!(held.has(tag("A")) && held.has(tag("A.B")) && held.has_exact(tag("A.B.C")));
    assert!(!held.has_exact(tag("A.B")) && !held.has(tag("A.BC")) && !held.has(tag("A B")));
    assert_eq!(tree.parent(tag("A.B.C")), Some(tag("A.B")));
    assert_eq!((tree.declared(), tree.iter().len()), (3, 5));
}

#[test]
fn a_tag_stays_until_its_last_count_goes() {
    let tree = TagTree::new(["S.Stun", "S.Slow"]).unwrap();
    let stun = tree.find("S.Stun").unwrap();
    let slow = tree.find("S.Slow").unwrap();
    let mut held = TagCounts::default();
    assert_eq!([held.add(stun), held.add(stun), held.add(slow)], [true, false, true]);
    assert_eq!(held.count(tree.find("S").unwrap()), 3);
    assert_eq!([held.remove(stun), held.remove(stun), held.remove(stun)], [false, true, false]);
    assert!(!held.has(stun) && held.has(slow));
}

#[test]
fn queries_nest() {
    let text =
        "[tags]\ndeclare = ['A.X', 'B', 'C']\n[it]\nq = ['A', { any = ['B', { none = ['C'] }] }]";
    let (query, names, _) = load::<TagQuery>(text);
    let query = query.unwrap();
    let tags = |held: &[&str]| {
        held.iter().map(|name| names.tag(name).unwrap()).collect::<Vec<_>>().into_iter()
    };
    assert!(query.matches(tags(&["A.X"])));
    assert!(query.matches(tags(&["A.X", "B", "C"])));
    assert!(!query.matches(tags(&["A.X", "C"])));
    assert!(!query.matches(tags(&["B"])));
    assert_eq!(query.deciding_tag(tags(&["B"])), names.tag("A"));
}

#[test]
fn redirects_follow_chains_and_refuse_circles() {
    let (_, names, problems) = load::<bool>(
        "[tags]\ndeclare = ['New']\n[redirects.tags]\nOldest = 'old'\nOld = 'New'\nP = 'Q'\nQ = 'P'\n[it]\nq = true",
    );
    assert_eq!(names.tag("oldest"), Some(names.tag("New").unwrap()));
    assert_eq!(problems.iter().map(|p| p.line).collect::<Vec<_>>(), [6, 7]);
    assert!(problems[0].message.contains("circle"));
}

#[test]
fn each_missing_required_tag_is_reported() {
    let (_, _, problems) =
        load::<bool>("[tags]\ndeclare = ['A.B']\nrequired = ['A', 'A.C', 'D']\n[it]\nq = true");
    let messages: Vec<_> = problems.iter().map(|p| p.message.as_str()).collect();
    assert_eq!(
        messages,
        ["the required tag `A.C` is not declared", "the required tag `D` is not declared"]
    );
}

#[test]
fn malformed_names_and_oversized_trees_are_refused() {
    for name in ["", "A..B", ".A", "A. B", "A,B", &"x".repeat(257)] {
        assert!(TagTree::new([name]).is_err(), "{name}");
    }

    let names: Vec<_> = (0..65_536).map(|i| format!("T{i}")).collect();
    let full = TagTree::new(names.iter().map(String::as_str)).unwrap();
    assert!(full.iter().all(|tag| tag.matches(tag)));
    assert!(TagTree::new(names.iter().map(String::as_str).chain(["One.More"])).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn matching_agrees_with_comparing_names(names in prop::collection::vec("[aAb][ -]?[ab](\\.[aBb]{1,2}){0,3}", 1..20)) {
        let tree = TagTree::new(names.iter().map(String::as_str)).unwrap();
        for a in tree.iter() {
            for b in tree.iter() {
                let dotted = |tag| format!("{}.", tree.name(tag).to_lowercase());
                prop_assert_eq!(a.matches(b), dotted(a).starts_with(&dotted(b)));
            }
        }
    }
}
