//! Stores a manifest's joint columns as one column of labels, which names each combination of their values once.
//!
//! A combination's label is its values with tabs between them. No plugin's label has a control character.

use playout_contract::{EventColumn, EventType};
use playout_core::Breach;
use playout_core::catalogue::Catalogue;
use playout_core::manifest::Manifest;

use crate::groups::{Groups, Keys};

/// A plugin's column starts with a letter, so none has this name.
pub(crate) const JOINT: &str = "_joint";
/// A block is sent once it has this many combinations, and one batch may add no more. So two bytes number them all.
const MAX_COMBINATIONS: usize = i16::MAX as usize;

/// The combinations that one block has seen.
#[derive(Debug, Default)]
pub(crate) struct Combinations {
    groups: Groups,
}

impl Combinations {
    /// Gives each event's label: the number of its combination, from 1.
    pub fn number(
        &mut self,
        manifest: &Manifest,
        rows: usize,
        columns: &[&[u8]],
    ) -> Result<Vec<u16>, Breach> {
        let mut keys = Keys::default();
        for (column, values) in manifest.events.iter().zip(columns) {
            if manifest.is_joint(&column.name) {
                keys.push(column.value_type.bytes(), values);
            }
        }

        let known = self.groups.keys.len();
        let groups = self.groups.find(rows, &keys);
        if self.groups.keys.len() - known > MAX_COMBINATIONS {
            return Err(Breach(format!(
                "one context's events have over {MAX_COMBINATIONS} combinations of the joint columns; name fewer columns"
            )));
        }
        Ok(groups.into_iter().map(|group| group as u16 + 1).collect())
    }

    pub fn is_full(&self) -> bool {
        self.groups.keys.len() >= MAX_COMBINATIONS
    }

    /// Each combination's label, in the order of their numbers.
    pub fn labels(&self, manifest: &Manifest, catalogue: &Catalogue) -> Vec<String> {
        let label = |&key: &u128| {
            let mut rest = key;
            let values = joint_columns(manifest).map(|column| {
                let value = text(column, rest, catalogue);
                rest >>= 8 * column.value_type.bytes();
                value
            });
            values.collect::<Vec<_>>().join("\t")
        };
        self.groups.keys.iter().map(label).collect()
    }
}

/// The joint columns, in the order of the manifest's events.
fn joint_columns(manifest: &Manifest) -> impl Iterator<Item = &EventColumn> {
    manifest.events.iter().filter(|column| manifest.is_joint(&column.name))
}

/// The other columns, each with its index among the manifest's events.
pub(crate) fn lone_columns(manifest: &Manifest) -> impl Iterator<Item = (usize, &EventColumn)> {
    manifest.events.iter().enumerate().filter(|(_, column)| !manifest.is_joint(&column.name))
}

/// The value in the lowest bytes of a key, which is a flag or a label.
fn text<'a>(column: &EventColumn, key: u128, catalogue: &'a Catalogue) -> &'a str {
    if column.value_type == EventType::Flag {
        return if key as u8 == 0 { "0" } else { "1" };
    }
    // Labels are numbered from 1, and 0 is null.
    let index = usize::from(key as u16).checked_sub(1);
    index.map_or("", |index| &catalogue.event_labels(&column.name)[index])
}

/// SQL for a column's value in an event's row, if it is joint. ClickHouse works it out once for each combination.
pub(crate) fn value(manifest: &Manifest, name: &str) -> Option<String> {
    let (column, place) = joint_columns(manifest).zip(1..).find(|(column, _)| column.name == name)?;
    let text = format!(r"substringIndex(substringIndex({JOINT}, '\t', {place}), '\t', -1)");
    Some(if column.value_type == EventType::Flag { format!("CAST({text} = '1' AS UInt8)") } else { text })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Numbers events that have these values in their one column.
    fn number(
        combinations: &mut Combinations,
        values: impl Iterator<Item = u16>,
    ) -> Result<Vec<u16>, Breach> {
        let manifest = json!({
            "format": playout_contract::FORMAT, "name": "dice", "version": "1.0.0", "summary": "", "params": {},
            "inputs": [], "events": [{"name": "who", "type": "label", "description": ""}], "joint_columns": ["who"],
        });
        let values: Vec<u16> = values.collect();
        let manifest = Manifest::parse(&manifest.to_string()).unwrap();
        combinations.number(&manifest, values.len(), &[bytemuck::cast_slice(&values)])
    }

    #[test]
    fn a_number_never_wraps() {
        let mut combinations = Combinations::default();
        number(&mut combinations, 0..32_766).unwrap();
        assert!(!combinations.is_full());
        assert_eq!(number(&mut combinations, 32_766..65_533).unwrap().last(), Some(&65_533));
        assert!(combinations.is_full());

        let refused = number(&mut Combinations::default(), 0..32_768).unwrap_err();
        assert!(refused.0.contains("over 32767 combinations"));
    }
}
