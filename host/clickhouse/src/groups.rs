//! Groups events by the values of some of their columns.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use multiversion::multiversion;

/// There are two to this power places for recent keys.
const RECENT_BITS: u32 = 13;
/// An odd number whose multiples are evenly spread: 2^64 divided by the golden ratio.
const SCRAMBLER: u64 = 0x9E37_79B9_7F4A_7C15;

/// How many events' keys are built at once. They stay in the nearest cache, and leave the plugin's tables in the next.
const STRIP: usize = 512;

/// What groups a batch's events. A key is the bytes of some columns, the first lowest.
#[derive(Debug, Default)]
pub(crate) struct Keys<'a> {
    /// The bytes that every event's key has.
    shared: u128,
    columns: Vec<KeyColumn<'a>>,
    bytes: usize,
}

#[derive(Debug)]
struct KeyColumn<'a> {
    /// Its first byte in a key.
    offset: usize,
    /// The bytes in a value.
    size: usize,
    values: &'a [u8],
}

impl<'a> Keys<'a> {
    /// Adds a column whose values have `size` bytes.
    pub fn push(&mut self, size: usize, values: &'a [u8]) {
        self.columns.push(KeyColumn { offset: self.bytes, size, values });
        self.bytes += size;
    }

    /// Adds a label that every event has.
    pub fn push_shared(&mut self, label: u16) {
        self.shared |= u128::from(label) << (8 * self.bytes);
        self.bytes += size_of::<u16>();
    }

    /// One half of each key in the strip from the event `first`: its bytes from `start`. Halves vectorise.
    #[inline(always)]
    fn halves(&self, first: usize, start: usize) -> [u64; STRIP] {
        let mut halves = [(self.shared >> (8 * start)) as u64; STRIP];
        for &KeyColumn { offset, size, values } in &self.columns {
            if offset < start + size_of::<u64>() && start < offset + size {
                let (left, right) = (8 * offset.saturating_sub(start), 8 * start.saturating_sub(offset));
                add_to_halves(&mut halves, size, &values[first * size..], left, right);
            }
        }
        halves
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_to_halves(halves: &mut [u64], size: usize, values: &[u8], left: usize, right: usize) {
    let add = |(key, value): (&mut u64, u64)| *key |= value << left >> right;
    let keys = halves.iter_mut();
    match size {
        1 => keys.zip(values.iter().map(|&value| value.into())).for_each(add),
        2 => {
            keys.zip(values.as_chunks().0.iter().map(|&value| u16::from_le_bytes(value).into())).for_each(add)
        }
        _ => {
            keys.zip(values.as_chunks().0.iter().map(|&value| u32::from_le_bytes(value).into())).for_each(add)
        }
    }
}

/// The groups that have been seen, numbered in that order.
#[derive(Debug, Default)]
pub(crate) struct Groups {
    numbers: HashMap<u128, u32, RandomState>,
    /// By a hash of a key, the last group that had it. Most events find theirs here, in half the time of the map.
    recent: Vec<u32>,
    /// By group.
    pub keys: Vec<u128>,
}

impl Groups {
    /// Gives the number of the group of each of so many events. A new group is added.
    pub fn find(&mut self, events: usize, event_keys: &Keys) -> Vec<u32> {
        let Self { numbers, recent, keys } = self;
        recent.resize(1 << RECENT_BITS, 0);
        let recent: &mut [u32; 1 << RECENT_BITS] = recent.as_mut_slice().try_into().expect("that size");

        let mut event_groups = vec![0; events];
        for (strip, first) in event_groups.chunks_mut(STRIP).zip((0..).step_by(STRIP)) {
            let lows = event_keys.halves(first, 0);
            let highs = event_keys.halves(first, size_of::<u64>());
            for (group, (&low, &high)) in strip.iter_mut().zip(lows.iter().zip(&highs)) {
                let key = u128::from(low) | u128::from(high) << 64;
                let hash = (low ^ low >> 29 ^ high).wrapping_mul(SCRAMBLER) >> (u64::BITS - RECENT_BITS);
                let last = &mut recent[hash as usize];
                if keys.get(*last as usize) != Some(&key) {
                    *last = find_or_add(numbers, keys, key);
                }
                *group = *last;
            }
        }
        event_groups
    }
}

#[inline(never)]
fn find_or_add(numbers: &mut HashMap<u128, u32, RandomState>, keys: &mut Vec<u128>, key: u128) -> u32 {
    *numbers.entry(key).or_insert_with(|| {
        keys.push(key);
        keys.len() as u32 - 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_may_lie_across_both_halves_of_a_key() {
        let mut keys = Keys::default();
        [7, 0, 0].into_iter().for_each(|label| keys.push_shared(label));
        keys.push(4, bytemuck::cast_slice(&[0x0102_0304_u32, 0x0902_0304, 0x0102_0304]));
        keys.push(1, &[0xff; 3]);
        let mut groups = Groups::default();
        assert_eq!(groups.find(3, &keys), [0, 1, 0]);
        assert_eq!(groups.keys, [0x0102_0304, 0x0902_0304].map(|value: u128| 7 | value << 48 | 0xff << 80));
    }

    #[test]
    fn events_past_the_first_strip_have_their_own_keys() {
        let values: Vec<u16> = (0..1300).map(|event| event % 700).collect();
        let mut keys = Keys::default();
        keys.push(2, bytemuck::cast_slice(&values));
        let groups = Groups::default().find(values.len(), &keys);
        assert_eq!(groups, Vec::from_iter(values.iter().map(|&value| u32::from(value))));
    }
}
