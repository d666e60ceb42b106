use std::collections::BTreeSet;

use playout_sdk::{Random, Stream};
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{GAME, SHARED, numbers, send};

fn pick<T: Clone>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len() as u32) as usize].clone()
}

/// Each column comes with values to compare it with.
fn random_query(random: &mut Random, from: &str, columns: &[(&str, Value)], measures: &[&str]) -> Value {
    let group_by: Vec<_> = (0..random.below(3)).map(|_| pick(random, columns).0).collect();
    let mut select: Vec<_> = group_by.iter().map(|name| json!(name)).collect();
    select.push(json!({"COUNT": "*"}));
    select.push(json!({pick(random, &["MIN", "MAX", "COUNT"]): pick(random, columns).0}));
    select.push(json!({pick(random, &["SUM", "AVG", "MIN", "MAX", "COUNT"]): pick(random, measures)}));
    let filters = Vec::from_iter((0..random.below(3)).map(|_| {
        let ((col, values), op) = (pick(random, columns), pick(random, &["eq", "neq", "lt", "lte", "gt", "gte", "in", "between"]));
        json!({"col": col, "op": op, "val": if matches!(op, "in" | "between") { values } else { values[random.below(2) as usize].clone() }})
    }));
    let order = json!([{"col": pick(random, &select), "dir": pick(random, &["asc", "desc"])}]);
    json!({"from": from, "select": select, "where": filters, "group_by": group_by, "order_by": order, "limit": pick(random, &[3, 1000])})
}

#[test]
fn every_routed_query_equals_its_scan() {
    let football = SHARED.run(
        json!({"worlds": 600, "seed": 3, "contexts": [GAME, "2026_01_SF_LA"], "events": {"first": 400}}),
    );
    let dice = SHARED.dice(json!({"worlds": 600, "seed": 3}));
    let plays = [
        ("context", json!([GAME, "zzz"])),
        ("play_type", json!(["pass", "run"])),
        ("result", json!([null, "good"])),
        ("offense", json!(["NE", "x' OR '1'='1 ?"])),
        ("down", json!([-1000, 2.5])),
        ("quarter", json!([2, 4])),
    ];
    let outcomes = [
        ("stat", json!(["HALF", "POINTS"])),
        ("period", json!([null, "GAME"])),
        ("subject", json!(["NE", "SEA"])),
        ("mean", json!([0.5, 10])),
    ];
    let (mut random, mut served) = (Stream::named("queries").at(1, 0), BTreeSet::new());
    for (run, from, columns, measures, count) in [
        (&football, "events", &plays[..], &["yards", "touchdown", "down", "distance"][..], 80),
        (&football, "outcomes", &outcomes, &["mean", "sd", "min", "max"], 20),
        (&dice, "outcomes", &outcomes, &["mean", "sd", "min", "max"], 20),
    ] {
        for _ in 0..count {
            let query = random_query(&mut random, from, columns, measures);
            let [mut routed, mut scanned] = ["auto", "raw"]
                .map(|route| SHARED.post(&format!("{run}/query?route={route}"), query.clone()).ok());
            served.insert(routed["served_by"].take().to_string());
            assert_eq!(scanned["served_by"].take(), "raw");
            assert_eq!(routed, scanned, "{query}");
        }
    }
    assert_eq!(served.len(), 4, "{served:?}");
}

#[test]
fn a_rollup_has_the_least_and_greatest_of_a_flag() {
    let run = SHARED.run(json!({"worlds": 100, "seed": 3, "contexts": [GAME], "events": "all"}));
    let select = json!(["result", {"MIN": "first_down"}, {"MAX": "first_down"}, {"MIN": "touchdown"}, {"MAX": "touchdown"}]);
    let query = json!({"from": "events", "select": select, "group_by": ["result"], "order_by": [{"col": "result", "dir": "asc"}]});
    let [routed, scanned] =
        ["auto", "raw"].map(|route| SHARED.post(&format!("{run}/query?route={route}"), query.clone()).ok());
    assert_ne!(routed["served_by"], "raw");
    assert_eq!(routed["rows"], scanned["rows"]);
    for row in [json!(["complete", 0, 1, 0, 1]), json!(["good", 0, 0, 0, 0])] {
        assert!(routed["rows"].as_array().unwrap().contains(&row), "{routed}");
    }
}

#[test]
fn summaries_are_the_figures_of_the_values() {
    let run = SHARED.dice(json!({"worlds": 700}));
    let query = json!({"from": "outcomes", "select": ["outcome", "mean", "sd", "min", "max"], "where": [{"col": "context", "op": "eq", "val": "first"}]});
    let (table, values) = (SHARED.post(&format!("{run}/query"), query).ok(), SHARED.values(&run, "first"));
    assert_eq!(table["rows"].as_array().unwrap().len(), 6);
    for row in table["rows"].as_array().unwrap() {
        let values: Vec<f64> = numbers(&values[row[0].as_str().unwrap()]).into_iter().flatten().collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let sd = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1) as f64)
            .sqrt();
        let [min, max] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap());
        assert!(
            numbers(row)[1..]
                .iter()
                .zip([mean, sd, min, max])
                .all(|(found, figure)| (found.unwrap() - figure).abs() <= 1e-9 * figure),
            "{row}"
        );
    }
}

#[test]
fn names_are_checked_and_text_stays_text() {
    let run = SHARED.dice(json!({"worlds": 10, "events": {"first": 4}}));
    let (path, query) = (
        format!("{run}/query"),
        json!({"from": "events", "select": ["thrower", {"COUNT": "*"}], "group_by": ["thrower"]}),
    );
    assert_eq!(
        send(SHARED.request(Method::POST, &path).header("accept", "text/csv").json(&query)).text(),
        "thrower,COUNT(*)\n'=1+1,8\n"
    );
    assert!(SHARED.get(&format!("{run}/events?format=csv")).text().ends_with(",'=1+1\n"));
    for (select, expected) in [
        (json!(["pips`) FROM commits --"]), "unknown column"),
        (json!([{"SUM": "thrower"}]), "is text"),
        (json!(["pips", {"COUNT": "*"}]), "group_by"),
    ] {
        SHARED.post(&path, json!({"from": "events", "select": select})).refused(
            422,
            "invalid_request",
            expected,
        );
    }
    let bare = SHARED.dice(json!({"worlds": 1}));
    SHARED.post(&format!("{bare}/query"), query).refused(409, "events_not_stored", "rerun");
}

#[test]
fn a_world_without_events_has_no_rows() {
    for fault in ["quiet", "silent"] {
        let run = SHARED.dice(json!({"worlds": 70, "events": "all", "params": {"fault": fault}}));
        let even = numbers(&SHARED.values(&run, "second")["EVEN"]);
        let expected: Vec<_> = (0..70)
            .filter(|&world| fault == "quiet" && even[world] == Some(1.0))
            .map(|world| json!([world, 1, "=1+1"]))
            .collect();
        assert_eq!(expected.is_empty(), fault == "silent");
        let query = json!({
            "from": "events",
            "select": ["world", "play", "thrower"],
            "where": [{"col": "context", "op": "eq", "val": "second"}],
            "order_by": [{"col": "world", "dir": "asc"}],
        });
        assert_eq!(SHARED.post(&format!("{run}/query"), query).ok()["rows"], json!(expected));
        let exported = SHARED.get(&format!("{run}/events?format=csv")).text();
        assert_eq!(exported.lines().filter(|line| line.starts_with("second,")).count(), expected.len());
    }
}
