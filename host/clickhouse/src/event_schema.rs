//! Each plugin's event tables and `play_by_play` view. Every name comes from a checked manifest.
//!
//! A row is one context in one world, with an array for each event column, except that the joint ones share one.
//! With a row for each event, half of what ClickHouse parsed, sorted and compressed would be keys.

use std::collections::BTreeSet;

use playout_contract::EventType;
use playout_core::chunk::Placement;
use playout_core::manifest::Manifest;

use crate::event_tables::sql_name;
use crate::joint::{self, JOINT};
use crate::tables::engine;
use crate::{ClickHouse, EventTables, PluginSchema, Result, Tables, rollup};

const PLACEMENTS: [Placement; 2] = [Placement::Large, Placement::Small];

/// An event's number in its world is not stored: it is its position in the arrays, from 1.
const PLAY_NUMBERS: &str = "CAST(range(1, _events + 1) AS Array(UInt16)) AS play";

/// The ClickHouse type of one value of an event column.
pub(crate) fn stored_type(value_type: EventType) -> &'static str {
    match value_type {
        EventType::Flag => "UInt8",
        EventType::Int8 => "Int8",
        EventType::Int16 => "Int16",
        EventType::Int32 => "Int32",
        EventType::Float64 => "Float64",
        EventType::Label => "LowCardinality(String)",
    }
}

/// SQL for a `FROM` that has a row for each event, with the table's keys and these columns.
pub(crate) fn unnested<'a>(
    table: &str,
    manifest: &Manifest,
    columns: impl IntoIterator<Item = &'a str>,
) -> String {
    let columns: BTreeSet<&str> = columns.into_iter().collect();
    let mut selected = String::from("run_id, attempt, context, world");
    let mut arrays = BTreeSet::new();
    for name in columns.into_iter().filter(|name| !["context", "world"].contains(name)) {
        let (array, value) = match joint::value(manifest, name) {
            Some(value) => (JOINT.to_owned(), format!("{value} AS `{name}`")),
            None if name == "play" => (PLAY_NUMBERS.to_owned(), name.to_owned()),
            None => (format!("`{name}`"), format!("`{name}`")),
        };
        arrays.insert(array);
        selected += &format!(", {value}");
    }
    // It takes at least one array to make a row for each event.
    if arrays.is_empty() {
        arrays.insert(PLAY_NUMBERS.to_owned());
    }
    format!("(SELECT {selected} FROM {table} ARRAY JOIN {})", Vec::from_iter(arrays).join(", "))
}

/// SQL for a `FROM` that has a row for each event, with every column.
pub(crate) fn all_unnested(table: &str, manifest: &Manifest) -> String {
    let declared = manifest.events.iter().map(|column| column.name.as_str());
    unnested(table, manifest, declared.chain(["play"]))
}

impl ClickHouse {
    /// Makes a plugin's tables of events and rollups. The caller keeps other processes out meanwhile.
    pub async fn prepare_events(&self, schema: &PluginSchema) -> Result<()> {
        for placement in PLACEMENTS {
            if let Some(table) = schema.tables.events_table(placement) {
                self.execute(&create_table(&table, &schema.manifest, placement)).await?;
            }
        }
        for table in Tables::of(schema, Placement::Small).rollups {
            self.execute(&rollup::create_table(&table, &schema.manifest)).await?;
        }
        Ok(())
    }

    /// Drops those of a build's tables that none of the `kept` builds shares.
    pub async fn drop_events(&self, build: &EventTables, kept: &[EventTables]) -> Result<()> {
        let shared: Vec<String> = kept.iter().flat_map(EventTables::all).collect();
        for table in build.all().filter(|table| !shared.contains(table)) {
            self.execute(&format!("DROP TABLE IF EXISTS {table} SYNC")).await?;
        }
        Ok(())
    }

    /// Makes the view over the tables of a plugin's versions. The caller keeps other processes out meanwhile.
    pub async fn publish_events(&self, versions: &[PluginSchema]) -> Result<()> {
        let schemas = with_distinct_tables(versions);
        let Some(first) = schemas.first() else { return Ok(()) };
        let columns = view_columns(&schemas);

        let mut selects = Vec::new();
        for schema in &schemas {
            for placement in PLACEMENTS {
                if let Some(table) = schema.tables.events_table(placement) {
                    selects.push(select_for_view(&table, &schema.manifest, &columns));
                }
            }
        }

        let view = format!("play_by_play_{}", sql_name(&first.manifest));
        let union = selects.join(" UNION ALL ");
        self.execute(&format!("CREATE OR REPLACE VIEW {view} SQL SECURITY DEFINER AS {union}")).await
    }
}

/// The first version to use each table of events.
fn with_distinct_tables(versions: &[PluginSchema]) -> Vec<&PluginSchema> {
    let mut seen = BTreeSet::new();
    let mut schemas = Vec::new();
    for version in versions {
        if let Some(name) = &version.tables.events
            && seen.insert(name)
        {
            schemas.push(version);
        }
    }
    schemas
}

/// Every version's columns. The view only gains columns, so a query for one version works with the next.
fn view_columns<'a>(schemas: &[&'a PluginSchema]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for column in schemas.iter().flat_map(|schema| &schema.manifest.events) {
        let name = column.name.as_str();
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// One table's part of the view. A column that the table lacks is null.
fn select_for_view(table: &str, manifest: &Manifest, view_columns: &[&str]) -> String {
    let mut columns = String::new();
    for &name in view_columns {
        if manifest.events.iter().any(|column| column.name == name) {
            columns += &format!(", `{name}`");
        } else {
            columns += &format!(", NULL AS `{name}`");
        }
    }
    let events = all_unnested(table, manifest);
    format!(
        "SELECT run_id, context, world, play{columns} FROM {events}
         WHERE attempt IN (SELECT attempt FROM commits)"
    )
}

fn create_table(table: &str, manifest: &Manifest, placement: Placement) -> String {
    let mut columns = String::new();
    for (_, column) in joint::lone_columns(manifest) {
        // An event's wide numbers are mostly clocks and running totals, which differ little from the last event's.
        let is_wide = matches!(column.value_type, EventType::Int16 | EventType::Int32);
        let codec = if is_wide { "Delta, ZSTD(1)" } else { "ZSTD(1)" };
        columns += &format!(", `{}` Array({}) CODEC({codec})", column.name, stored_type(column.value_type));
    }
    if !manifest.joint_columns.is_empty() {
        columns += &format!(", {JOINT} Array({}) CODEC(ZSTD(1))", stored_type(EventType::Label));
    }
    let engine = engine(placement, "run_id, context, world");
    format!(
        "CREATE TABLE IF NOT EXISTS {table} (
             run_id UUID, attempt UInt64, context LowCardinality(String), world UInt32,
             _events UInt16{columns})
         {engine}, index_granularity = 512"
    )
}
