//! Reading outcomes and events, through the commits.

use std::borrow::Cow;
use std::ops::Range;

use bytes::Bytes;
use playout_contract::{EventColumn, EventType, Width};
use playout_core::catalogue::Outcome;
use playout_core::chunk::Placement;
use playout_core::column::Column;
use playout_core::manifest::Manifest;

use crate::event_schema::all_unnested;
use crate::native::Reader;
use crate::packed::unpack;
use crate::{ClickHouse, Committed, Error, Result, with_timeout};

/// One row of a reply: the values of one outcome in one chunk.
#[derive(Debug)]
struct Piece<'a> {
    /// The outcome's index in the request.
    outcome: usize,
    first_world: u32,
    width: Width,
    values: Cow<'a, [u8]>,
}

/// The columns that hold values unpacked, in the order that they are read in. Only old rows have whole numbers there.
const PLAIN_COLUMNS: [(Width, &str); 4] = [
    (Width::Int8, "Array(Int8)"),
    (Width::Int16, "Array(Int16)"),
    (Width::Int32, "Array(Int32)"),
    (Width::Float64, "Array(Float64)"),
];

impl ClickHouse {
    /// Reads one context's events in some worlds, in order, as an Arrow stream.
    pub async fn events(
        &self,
        run: &Committed,
        manifest: &Manifest,
        context: &str,
        worlds: Range<u32>,
    ) -> Result<Bytes> {
        let table = run.tables.events.as_ref().ok_or_else(Error::no_events)?;
        let events = all_unnested(table, manifest);
        let columns: String =
            manifest.events.iter().map(|column| format!(", {}", for_arrow(column))).collect();
        let committed = run.holding(worlds.clone());
        let Range { start, end } = worlds;

        let sql = format!(
            "SELECT toString(context), toInt32(world), toInt32(play){columns} FROM {events}
             WHERE {committed} AND context = ? AND world >= {start} AND world < {end}
             ORDER BY world, play
             SETTINGS output_format_arrow_compression_method = 'none',
                 output_format_arrow_string_as_string = 1"
        );
        let mut cursor = self.client.query(&sql).bind(context).fetch_bytes("ArrowStream")?;
        with_timeout(cursor.collect()).await
    }

    /// Reads distinct stored outcomes of one context, in the order given. `worlds` spans whole chunks.
    pub async fn columns(
        &self,
        run: &Committed,
        worlds: Range<u32>,
        outcomes: &[Outcome<'_>],
    ) -> Result<Vec<Column>> {
        // Each column that a query names is opened in every part, so the others are named only if they are needed.
        let has_floats = outcomes.iter().any(|outcome| outcome.kind().width() == Width::Float64);
        if !has_floats
            && let Some(columns) = self.read_columns(run, &worlds, outcomes, Stored::Packed).await?
        {
            return Ok(columns);
        }
        self.read_columns(run, &worlds, outcomes, Stored::AnyWay).await?.ok_or_else(Error::cut_short)
    }

    /// Gives `None` if some row's values are not stored in the way that is asked for.
    async fn read_columns(
        &self,
        run: &Committed,
        worlds: &Range<u32>,
        outcomes: &[Outcome<'_>],
        stored: Stored,
    ) -> Result<Option<Vec<Column>>> {
        let Some(first) = outcomes.first() else { return Ok(Some(Vec::new())) };
        let ids: Vec<String> = outcomes.iter().map(|outcome| outcome.id()).collect();
        let table = &run.tables.outcomes;
        let committed = match run.tables.placement {
            // A partition is one attempt's, so choosing parts is enough, and two columns need not be opened.
            Placement::Large => format!("indexHint({})", run.holding(worlds.clone())),
            Placement::Small => run.holding(worlds.clone()),
        };
        let plain = if stored == Stored::AnyWay { ", int8, int16, int32, float64" } else { "" };

        let sql = format!(
            "WITH ? AS ids
             SELECT toUInt32(indexOf(ids, outcome)), first_world, packed{plain} FROM {table}
             WHERE {committed} AND context = ? AND outcome IN ids"
        );
        let mut cursor = self.client.query(&sql).bind(&ids).bind(first.context.id()).fetch_bytes("Native")?;
        let reply = with_timeout(cursor.collect()).await?;

        // A reply that ends in an error after its first rows fails one of these two steps.
        let rows = parse_rows(&reply, stored).ok_or_else(Error::cut_short)?;
        let pieces: Option<Vec<Piece>> = rows.into_iter().collect();
        pieces.map(|pieces| join_pieces(pieces, outcomes, worlds.clone())).transpose()
    }
}

/// Which columns a query looks for values in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stored {
    Packed,
    AnyWay,
}

/// An expression that gives an event column the type that it has in an Arrow stream.
fn for_arrow(column: &EventColumn) -> String {
    let name = &column.name;
    match column.value_type {
        EventType::Label => format!("nullIf(toString(`{name}`), '')"),
        EventType::Int32 | EventType::Float64 => format!("`{name}`"),
        EventType::Flag | EventType::Int8 | EventType::Int16 => format!("toInt16(`{name}`)"),
    }
}

/// Gives each row's piece, which is `None` if it has no values in the columns that were read.
fn parse_rows(reply: &[u8], stored: Stored) -> Option<Vec<Option<Piece<'_>>>> {
    let plain_columns = if stored == Stored::AnyWay { &PLAIN_COLUMNS[..] } else { &[] };
    let mut reader = Reader::new(reply);
    let mut pieces = Vec::new();
    while !reader.is_at_end() {
        let rows = reader.block()?;
        let positions = reader.numbers("UInt32", rows)?;
        let first_worlds = reader.numbers("UInt32", rows)?;
        let packed = reader.arrays("Array(UInt64)", size_of::<u64>(), rows)?;
        let mut plain = Vec::new();
        for &(width, column_type) in plain_columns {
            plain.push((width, reader.arrays(column_type, width.bytes(), rows)?));
        }

        for row in 0..rows {
            // `indexOf` counts from 1.
            let outcome = (u32::from_le_bytes(positions[row]) as usize).checked_sub(1)?;
            let first_world = u32::from_le_bytes(first_worlds[row]);
            // A row fills only one of its arrays.
            let found = if packed[row].is_empty() {
                let filled = plain.iter().find(|(_, arrays)| !arrays[row].is_empty());
                filled.map(|(width, arrays)| (*width, Cow::from(arrays[row])))
            } else {
                let (width, values) = unpack(packed[row])?;
                Some((width, values.into()))
            };
            pieces.push(found.map(|(width, values)| Piece { outcome, first_world, width, values }));
        }
    }
    Some(pieces)
}

/// Makes a column of each outcome's pieces. Fails unless they cover `worlds`.
fn join_pieces(mut pieces: Vec<Piece>, outcomes: &[Outcome], worlds: Range<u32>) -> Result<Vec<Column>> {
    pieces.sort_unstable_by_key(|piece| (piece.outcome, piece.first_world));
    let mut pieces = pieces.iter().peekable();

    let mut columns = Vec::with_capacity(outcomes.len());
    for (index, outcome) in outcomes.iter().enumerate() {
        let mut chunks = Vec::new();
        let mut next_world = worlds.start;
        while let Some(piece) =
            pieces.next_if(|piece| piece.outcome == index && piece.first_world == next_world)
        {
            next_world += (piece.values.len() / piece.width.bytes()) as u32;
            chunks.push((piece.width, &*piece.values));
        }
        if next_world != worlds.end {
            return Err(Error::Incomplete(format!("`{}` lacks world {next_world}", outcome.id())));
        }
        columns.push(Column::from_chunks(outcome.kind().scale(), &chunks));
    }
    Ok(columns)
}
