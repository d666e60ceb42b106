//! Checks an emitted column, and stores it in the narrowest type that its values fit.

use std::hint::select_unpredictable;

use multiversion::multiversion;
use playout_contract::Width;

/// Room for one column's values as they are stored. An absent value is its type's least value, or NaN.
#[derive(Debug, Default)]
pub struct Narrowed(Vec<u8>);

/// A value outside its outcome's range.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stray {
    /// The value's position in the column.
    pub index: usize,
    pub value: f64,
}

/// A column as a plugin emitted it.
#[derive(Debug, Clone, Copy)]
pub struct Emitted<'a> {
    pub bytes: &'a [u8],
    pub width: Width,
    /// The whole numbers allowed. Floats have only to be finite.
    pub range: Option<(i32, i32)>,
    /// One byte for each world, 0 where the value is absent.
    pub present: Option<&'a [u8]>,
}

impl Narrowed {
    /// Checks a column, and holds it in place of the last. Returns its stored type and its bytes.
    pub fn fill(&mut self, column: Emitted) -> Result<(Width, &[u8]), Stray> {
        // Most flags are set in every world, and an unmasked loop is about twice as fast.
        let present = column.present.filter(|flags| flags.contains(&0));
        let width = fill(self, Emitted { present, ..column })?;
        Ok((width, &self.0))
    }

    /// Takes whole numbers of `N` bytes. It is inlined so that each CPU's version of [`fill`] has its own.
    #[inline(always)]
    fn whole<T: Whole<N>, const N: usize>(&mut self, column: Emitted) -> Result<Width, Stray> {
        let values = column.bytes.as_chunks::<N>().0;
        let (min, max) = column.range.unwrap_or((i32::MIN + 1, i32::MAX));
        let Extremes { low, high } = Extremes::<T>::of(values, column.present);
        let is_all_absent = low > high;
        let low = if is_all_absent { min } else { low.into() };
        let high = if is_all_absent { min } else { high.into() };

        // The slow search for the value at fault runs only when there is one.
        if low < min || high > max {
            let numbers = values.iter().map(|&bytes| f64::from(T::read(bytes).into()));
            let allowed = f64::from(min)..=f64::from(max);
            check_each(numbers, column.present, |number| allowed.contains(&number))?;
        }

        let read = |bytes| -> i32 { T::read(bytes).into() };
        let out = &mut self.0;
        let width = Width::enclosing(low, high);
        match width {
            Width::Int8 => {
                write(out, values, column.present, i8::MIN, |bytes| read(bytes) as i8, i8::to_le_bytes);
            }
            Width::Int16 => {
                write(out, values, column.present, i16::MIN, |bytes| read(bytes) as i16, i16::to_le_bytes);
            }
            _ => write(out, values, column.present, i32::MIN, read, i32::to_le_bytes),
        }
        Ok(width)
    }
}

/// The least and the greatest of a column's present values. With none, `low` is above `high`.
struct Extremes<T> {
    low: T,
    high: T,
}

impl<T> Extremes<T> {
    #[inline(always)]
    fn of<const N: usize>(values: &[[u8; N]], present: Option<&[u8]>) -> Self
    where
        T: Whole<N>,
    {
        let numbers = || values.iter().map(|&bytes| T::read(bytes));
        let Some(flags) = present else {
            return Self { low: numbers().fold(T::MAX, T::min), high: numbers().fold(T::MIN, T::max) };
        };
        // An absent value is replaced and not skipped: a loop with no branch vectorises.
        let absent_as =
            |other: T| move |(value, &flag): (T, &u8)| select_unpredictable(flag == 0, other, value);
        Self {
            low: numbers().zip(flags).map(absent_as(T::MAX)).fold(T::MAX, T::min),
            high: numbers().zip(flags).map(absent_as(T::MIN)).fold(T::MIN, T::max),
        }
    }
}

/// Checks and takes a column, with AVX2 where the CPU has it.
#[multiversion(targets("x86_64+avx2"))]
fn fill(out: &mut Narrowed, column: Emitted) -> Result<Width, Stray> {
    match column.width {
        Width::Int8 => out.whole::<i8, 1>(column),
        Width::Int16 => out.whole::<i16, 2>(column),
        Width::Int32 => out.whole::<i32, 4>(column),
        Width::Float64 => {
            let values = column.bytes.as_chunks().0;
            let numbers = values.iter().map(|&bytes| f64::from_le_bytes(bytes));
            check_each(numbers, column.present, f64::is_finite)?;

            write(&mut out.0, values, column.present, f64::NAN, f64::from_le_bytes, f64::to_le_bytes);
            Ok(Width::Float64)
        }
    }
}

/// Fails with the first value that is present and not allowed.
fn check_each(
    values: impl Iterator<Item = f64>,
    present: Option<&[u8]>,
    allowed: impl Fn(f64) -> bool,
) -> Result<(), Stray> {
    for (index, value) in values.enumerate() {
        let is_present = present.is_none_or(|flags| flags[index] != 0);
        if is_present && !allowed(value) {
            return Err(Stray { index, value });
        }
    }
    Ok(())
}

/// Writes each value converted, or `absent` where its flag is 0. Sizing `out` first lets it vectorise.
#[inline(always)]
fn write<T: Copy, const FROM: usize, const TO: usize>(
    out: &mut Vec<u8>,
    values: &[[u8; FROM]],
    present: Option<&[u8]>,
    absent: T,
    convert: impl Fn([u8; FROM]) -> T,
    to_bytes: impl Fn(T) -> [u8; TO],
) {
    out.resize(values.len() * TO, 0);
    let pairs = out.as_chunks_mut::<TO>().0.iter_mut().zip(values);
    match present {
        None => pairs.for_each(|(out, &value)| *out = to_bytes(convert(value))),
        Some(flags) => {
            for ((out, &value), &flag) in pairs.zip(flags) {
                *out = to_bytes(select_unpredictable(flag == 0, absent, convert(value)));
            }
        }
    }
}

/// A type of whole number that is emitted as `N` little-endian bytes.
trait Whole<const N: usize>: Copy + Ord + Into<i32> {
    const MIN: Self;
    const MAX: Self;
    fn read(bytes: [u8; N]) -> Self;
}

macro_rules! whole {
    ($($type:ty),+) => {$(
        impl Whole<{ size_of::<$type>() }> for $type {
            const MIN: Self = Self::MIN;
            const MAX: Self = Self::MAX;

            #[inline(always)]
            fn read(bytes: [u8; size_of::<$type>()]) -> Self {
                Self::from_le_bytes(bytes)
            }
        }
    )+};
}
whole!(i8, i16, i32);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::column::Column;

    fn stored(column: Emitted) -> Result<(Width, Vec<Option<f64>>), Stray> {
        let mut narrowed = Narrowed(vec![1; 50]);
        let chunk = narrowed.fill(column)?;
        Ok((chunk.0, Column::from_chunks(0, &[chunk]).iter().collect()))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_column_reads_back_exactly_or_is_refused(
            cells in prop_oneof![Just(130), Just(33_000), Just(1_010_000)]
                .prop_flat_map(|bound| prop::collection::vec((-bound..bound, prop::bool::weighted(0.8)), 1..70)),
        ) {
            let bytes: Vec<u8> = cells.iter().flat_map(|cell: &(i32, bool)| cell.0.to_le_bytes()).collect();
            let flags: Vec<u8> = cells.iter().map(|cell| cell.1.into()).collect();
            let range = Some((-1_000_000, 1_000_000));
            let stored = stored(Emitted { bytes: &bytes, width: Width::Int32, range, present: Some(&flags) });
            match cells.iter().position(|&(value, present)| present && value.abs() > 1_000_000) {
                Some(index) => prop_assert_eq!(stored, Err(Stray { index, value: cells[index].0.into() })),
                None => {
                    let expected: Vec<_> = cells.iter().map(|&(v, present)| present.then_some(f64::from(v))).collect();
                    prop_assert_eq!(stored.unwrap().1, expected);
                }
            }
        }
    }

    #[test]
    fn a_value_that_looks_like_an_absence_takes_a_wider_type() {
        for (value, width) in [(-127_i16, Width::Int8), (-128, Width::Int16)] {
            let range = Some((-500, 500));
            let column = Emitted { bytes: &value.to_le_bytes(), width: Width::Int16, range, present: None };
            assert_eq!(stored(column), Ok((width, vec![Some(value.into())])));
        }
    }

    #[test]
    fn a_float_must_be_finite_where_it_is_present() {
        let bytes: Vec<u8> = [0.5, f64::INFINITY].iter().flat_map(|v| v.to_le_bytes()).collect();
        let column = Emitted { bytes: &bytes, width: Width::Float64, range: None, present: None };
        assert_eq!(stored(column).unwrap_err().index, 1);
        let masked = Emitted { present: Some(&[1, 0]), ..column };
        assert_eq!(stored(masked), Ok((Width::Float64, vec![Some(0.5), None])));
    }
}
