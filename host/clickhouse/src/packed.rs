//! Packs one outcome's whole numbers into as few bits as they need, which costs far less than compressing them.
//!
//! A row's words are a [`Header`], a mask and codes. A value's *code* is its distance from the header's `base`.
//! If the row has a mask, only the worlds whose bits are set have codes, and the others have the `common` one.
//! The view `outcome_chunks` unpacks the same words in SQL.

use multiversion::multiversion;
use playout_contract::Width;
use playout_core::summary::Summary;

const WORD_BITS: usize = u64::BITS as usize;

/// A row's first words, one for each field.
#[derive(Debug, Clone, Copy)]
struct Header {
    worlds: usize,
    /// The size of a code. It is 0 if every world has the common code.
    bits: usize,
    base: i32,
    /// Whether the code 0 means that the value is absent.
    has_absent: bool,
    common: u32,
    mask_words: usize,
}

impl Header {
    const WORDS: usize = 6;

    fn words(self) -> [u64; Self::WORDS] {
        let Self { worlds, bits, base, has_absent, common, mask_words } = self;
        [
            worlds as u64,
            bits as u64,
            i64::from(base) as u64,
            has_absent.into(),
            common.into(),
            mask_words as u64,
        ]
    }

    fn read([worlds, bits, base, has_absent, common, mask_words]: [u64; Self::WORDS]) -> Self {
        Self {
            worlds: worlds as usize,
            bits: bits as usize,
            base: base as i32,
            has_absent: has_absent != 0,
            common: common as u32,
            mask_words: mask_words as usize,
        }
    }
}

/// An unsigned number of the same size as a stored value.
trait Code: bytemuck::Pod + Eq + Into<u64> {
    /// The bits of the value that marks an absence.
    const ABSENT: Self;
    fn truncated(bits: u64) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
}

macro_rules! code {
    ($($type:ty),+) => {$(
        impl Code for $type {
            const ABSENT: Self = 1 << (Self::BITS - 1);

            #[inline(always)]
            fn truncated(bits: u64) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )+};
}
code!(u8, u16, u32);

/// Appends the words of whole numbers, given as they are narrowed and with their summary.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
pub(crate) fn pack(width: Width, bytes: &[u8], summary: &Summary, out: &mut Vec<u64>) {
    match width {
        Width::Int8 => pack_as::<u8>(bytes, summary, out),
        Width::Int16 => pack_as::<u16>(bytes, summary, out),
        _ => pack_as::<u32>(bytes, summary, out),
    }
}

#[inline(always)]
fn pack_as<T: Code>(bytes: &[u8], summary: &Summary, out: &mut Vec<u64>) {
    let worlds = bytes.len() / size_of::<T>();
    let absent = worlds - summary.count as usize;
    let has_absent = absent > 0;
    let base = summary.least as i32 - i32::from(has_absent);
    let greatest_code = if absent == worlds { 0 } else { (summary.greatest as i32).abs_diff(base) };
    let bits = (u32::BITS - greatest_code.leading_zeros()) as usize;
    let mut header = Header { worlds, bits, base, has_absent, common: 0, mask_words: 0 };
    if bits == 0 {
        return out.extend(header.words());
    }

    let mut codes = vec![T::zeroed(); worlds];
    bytemuck::cast_slice_mut(&mut codes).copy_from_slice(bytes);
    let zeros = codes.iter().map(|&value| u32::from(value == T::zeroed())).sum::<u32>() as usize;
    let offset = T::truncated(-i64::from(base) as u64);
    for code in &mut codes {
        *code = if *code == T::ABSENT { T::zeroed() } else { code.wrapping_add(offset) };
    }

    // A mask takes a bit for each world, and saves the codes of the zeros or of the absences.
    if zeros.max(absent) * bits > worlds {
        let common = if zeros > absent { offset } else { T::zeroed() };
        let mask = mask_of(&codes, common);
        keep_masked(&mut codes, &mask);
        header.common = common.into() as u32;
        header.mask_words = mask.len();
        out.extend(header.words());
        out.extend(mask);
    } else {
        out.extend(header.words());
    }
    append_codes(&codes, bits, out);
}

/// A bit for each code, which is set unless it is the common one.
#[inline(always)]
fn mask_of<T: Code>(codes: &[T], common: T) -> Vec<u64> {
    /// Multiplying by this moves the lowest bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    let mut flags = vec![0_u8; codes.len().next_multiple_of(WORD_BITS)];
    for (flag, &code) in flags.iter_mut().zip(codes) {
        *flag = u8::from(code != common);
    }
    let mut mask = vec![0_u64; flags.len() / WORD_BITS];
    for (byte, &eight) in bytemuck::cast_slice_mut::<_, u8>(&mut mask).iter_mut().zip(flags.as_chunks().0) {
        *byte = (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) as u8;
    }
    mask
}

#[inline(always)]
fn keep_masked<T: Code>(codes: &mut Vec<T>, mask: &[u64]) {
    let all = codes.as_mut_slice();
    let mut kept = 0;
    for_each_set(mask, |world| {
        all[kept] = all[world];
        kept += 1;
    });
    codes.truncate(kept);
}

#[inline(always)]
fn for_each_set(mask: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &(mut word)) in mask.iter().enumerate() {
        while word != 0 {
            visit(index * WORD_BITS + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

/// The first codes take the lowest bits of each word in turn, the next ones the bits above those, and so on.
/// That order lets every loop here vectorise.
#[inline(always)]
fn append_codes<T: Code>(codes: &[T], bits: usize, out: &mut Vec<u64>) {
    let start = out.len();
    let count = codes.len().div_ceil(WORD_BITS / bits);
    out.resize(start + count, 0);
    for (layer, codes) in codes.chunks(count.max(1)).enumerate() {
        for (word, &code) in out[start..].iter_mut().zip(codes) {
            *word |= code.into() << (layer * bits);
        }
    }
}

/// Gives a row's values as they were narrowed, or `None` if its words are not as [`pack`] writes them.
pub(crate) fn unpack(row: &[u8]) -> Option<(Width, Vec<u8>)> {
    let words: Vec<u64> = row.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
    let (&header, rest) = words.split_first_chunk()?;
    let header = Header::read(header);
    let (mask, words) = rest.split_at_checked(header.mask_words)?;
    let code_count = match (header.bits, mask.len()) {
        (0, 0) => 0,
        (1..=32, 0) => header.worlds,
        (1..=32, _) => mask.iter().map(|word| word.count_ones() as usize).sum(),
        _ => return None,
    };
    let masked_worlds = mask.len() * WORD_BITS - mask.last().map_or(0, |word| word.leading_zeros() as usize);
    let is_whole = words.len() == code_count.div_ceil(WORD_BITS / header.bits.max(1));
    (is_whole && masked_worlds <= header.worlds).then(|| unpack_checked(header, mask, words, code_count))
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn unpack_checked(header: Header, mask: &[u64], words: &[u64], code_count: usize) -> (Width, Vec<u8>) {
    let mut codes = vec![0_u32; code_count];
    let code_mask = (1_u64 << header.bits) - 1;
    for (layer, codes) in codes.chunks_mut(words.len().max(1)).enumerate() {
        for (code, word) in codes.iter_mut().zip(words) {
            *code = (word >> (layer * header.bits) & code_mask) as u32;
        }
    }

    let greatest_code = codes.iter().copied().fold(header.common, u32::max);
    let least = header.base + i32::from(header.has_absent);
    let width = Width::enclosing(least, header.base.wrapping_add_unsigned(greatest_code).max(least));
    let bytes = match width {
        Width::Int8 => values_as::<u8>(header, mask, &codes),
        Width::Int16 => values_as::<u16>(header, mask, &codes),
        _ => values_as::<u32>(header, mask, &codes),
    };
    (width, bytes)
}

#[inline(always)]
fn values_as<T: Code>(header: Header, mask: &[u64], codes: &[u32]) -> Vec<u8> {
    let value = |code: u32| {
        let value = T::truncated(header.base.wrapping_add_unsigned(code) as u64);
        if header.has_absent & (code == 0) { T::ABSENT } else { value }
    };
    let mut values: Vec<T> = codes.iter().map(|&code| value(code)).collect();
    if values.len() < header.worlds {
        let mut others =
            std::mem::replace(&mut values, vec![value(header.common); header.worlds]).into_iter();
        for_each_set(mask, |world| values[world] = others.next().expect("a code for each bit"));
    }
    bytemuck::cast_slice(&values).to_vec()
}

#[cfg(test)]
mod tests {
    use playout_core::column::Column;
    use playout_core::narrow::{Emitted, Narrowed};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn packed(values: &[Option<i32>]) -> Vec<u64> {
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.unwrap_or(0).to_le_bytes()).collect();
        let flags: Vec<u8> = values.iter().map(|value| value.is_some().into()).collect();
        let mut narrowed = Narrowed::default();
        let emitted = Emitted { bytes: &bytes, width: Width::Int32, range: None, present: Some(&flags) };
        let (width, bytes) = narrowed.fill(emitted).unwrap();
        let mut words = Vec::new();
        pack(width, bytes, &Summary::of(width, bytes), &mut words);
        words
    }

    /// Columns of every width, with any mix of zeros, absences and other values.
    fn columns() -> impl Strategy<Value = Vec<Option<i32>>> {
        let ends = || {
            prop::sample::select(vec![-i32::MAX, -32_768, -128, -127, 0, 1, 5, 127, 128, 32_767, i32::MAX])
        };
        (ends(), ends(), 0..20_u32, 0..20_u32).prop_flat_map(|(a, b, zeros, absences)| {
            let other = prop_oneof![Just(a), Just(b), a.min(b)..=a.max(b)].prop_map(Some);
            let value = prop_oneof![4 => other, zeros.saturating_sub(8) => Just(Some(0)), absences.saturating_sub(8) => Just(None)];
            prop::collection::vec(value, 1..200)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_column_unpacks_exactly(values in columns()) {
            let (width, bytes) = unpack(bytemuck::cast_slice(&packed(&values))).unwrap();
            let unpacked: Vec<_> = Column::from_chunks(0, &[(width, &bytes)]).iter().collect();
            prop_assert_eq!(unpacked, values.iter().map(|value| value.map(f64::from)).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_row_has_the_stored_layout() {
        assert_eq!(packed(&[Some(7); 1000]), [1000, 0, 7, 0, 0, 0]);
        assert_eq!(packed(&[None; 1000]), [1000, 0, u64::MAX, 1, 0, 0]);
        assert_eq!(packed(&[Some(5), None, Some(7)]), [3, 2, 4, 1, 0, 0, 0b11_00_01]);
        assert_eq!(packed(&[Some(0), Some(9), Some(0), Some(-1)]), [4, 4, u64::MAX, 0, 1, 1, 0b1010, 0x0a]);
    }

    #[test]
    fn a_row_that_is_cut_short_is_refused() {
        let words = packed(&[Some(0), Some(9), Some(0), Some(-1)]);
        assert!((0..words.len()).all(|kept| unpack(bytemuck::cast_slice(&words[..kept])).is_none()));
    }
}
