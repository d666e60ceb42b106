//! A table query, checked, and the rollups that can answer it.

use std::fmt;

use playout_contract::{EventType, Rollup, Unknown, excerpt};
use serde_json::Value;

use crate::manifest::Manifest;
use crate::request::Invalid;

const DEFAULT_ROWS: u32 = 10_000;
const MAX_ROWS: u32 = 100_000;
const MAX_TERMS: usize = 100;
const MAX_VALUES: usize = 1_000;
const MAX_TEXT: usize = 1_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Events,
    Outcomes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aggregate {
    Sum,
    Avg,
    Min,
    Max,
    Count,
}

impl Aggregate {
    pub const NAMES: [&str; 5] = ["SUM", "AVG", "MIN", "MAX", "COUNT"];

    fn named(name: &str) -> Result<Self, String> {
        let found = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
        let found = found.map(|at| [Self::Sum, Self::Avg, Self::Min, Self::Max, Self::Count][at]);
        found.ok_or_else(|| Unknown::among("aggregate", name, Self::NAMES).listing(&Self::NAMES))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Eq,
    Neq,
    Lt,
    Lte,
    Gt,
    Gte,
    In,
    Between,
}

/// A query as a user wrote it. A term is a column, or an aggregate written `AVG(yards)`.
#[derive(Debug, Clone)]
pub struct QueryRequest {
    pub source: Source,
    pub select: Vec<String>,
    pub filters: Vec<(String, Operator, Value)>,
    pub group_by: Vec<String>,
    /// Each with whether it descends.
    pub order_by: Vec<(String, bool)>,
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    /// Stored as the empty string where it is null.
    Text,
    Whole,
    Float,
}

/// A column of the source. Its name is safe in SQL.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field<'a> {
    pub name: &'a str,
    pub kind: Type,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Term<'a> {
    Field(Field<'a>),
    Of(Aggregate, Field<'a>),
    Rows,
}

#[derive(Debug, Clone)]
pub struct Filter<'a> {
    pub field: Field<'a>,
    pub operator: Operator,
    /// Strings or numbers, as the field is: two for `between`, any number for `in`, and otherwise one.
    pub values: Vec<Value>,
}

#[derive(Debug, Clone)]
pub struct Query<'a> {
    pub source: Source,
    pub select: Vec<Term<'a>>,
    pub filters: Vec<Filter<'a>>,
    pub group_by: Vec<Field<'a>>,
    /// A total order, so that every route gives the same rows.
    pub order_by: Vec<(Term<'a>, bool)>,
    pub limit: u32,
    is_grouped: bool,
}

impl<'a> Query<'a> {
    pub fn new(request: &QueryRequest, manifest: &'a Manifest) -> Result<Self, Invalid> {
        let (fields, key) = fields(request.source, manifest);
        let select = each("select", &request.select, |text| term(text, &fields))?;
        let group_by = each("group_by", &request.group_by, |name| field(name, &fields))?;
        let mut order_by =
            each("order_by", &request.order_by, |(text, descends)| Ok((term(text, &fields)?, *descends)))?;
        let filters = each("where", &request.filters, |(name, operator, value)| {
            Filter::new(field(name, &fields)?, *operator, value)
        })?;
        if select.is_empty() {
            return Err(Invalid::new("select", "is empty; name a column or an aggregate"));
        }
        let limit = request.limit.unwrap_or(DEFAULT_ROWS);
        if !(1..=MAX_ROWS).contains(&limit) {
            return Err(Invalid::new("limit", format!("must be from 1 to {MAX_ROWS}, not {limit}")));
        }
        let terms = || select.iter().chain(order_by.iter().map(|order| &order.0));
        let is_grouped = !group_by.is_empty() || terms().any(|term| !matches!(term, Term::Field(_)));
        if let Some(stray) =
            terms().find(|term| is_grouped && matches!(term, Term::Field(field) if !group_by.contains(field)))
        {
            return Err(Invalid::new(
                "group_by",
                format!("must include `{stray}`, unless that is inside an aggregate"),
            ));
        }
        let ties = if is_grouped { &group_by[..] } else { &fields[..key] };
        order_by.extend(ties.iter().map(|&field| (Term::Field(field), false)));
        Ok(Self { source: request.source, select, filters, group_by, order_by, limit, is_grouped })
    }

    /// Every column that it reads, some more than once.
    pub fn fields(&self) -> impl Iterator<Item = Field<'a>> {
        let in_terms = self.terms().filter_map(|term| match *term {
            Term::Field(field) | Term::Of(_, field) => Some(field),
            Term::Rows => None,
        });
        in_terms.chain(self.filters.iter().map(|filter| filter.field))
    }

    /// Whether the rollup gives exactly the scan's answer.
    pub fn is_answered_by(&self, rollup: &Rollup) -> bool {
        let among = |names: &[String], field: &Field| names.iter().any(|name| name == field.name);
        let has = |term: &Term| match term {
            Term::Rows | Term::Of(Aggregate::Count, Field { kind: Type::Whole | Type::Float, .. }) => true,
            Term::Field(field) => among(&rollup.by, field),
            Term::Of(_, field) => among(&rollup.by, field) || among(&rollup.measures, field),
        };
        self.is_grouped
            && self.terms().all(has)
            && self.filters.iter().all(|filter| among(&rollup.by, &filter.field))
    }

    fn terms(&self) -> impl Iterator<Item = &Term<'a>> {
        self.select.iter().chain(self.order_by.iter().map(|order| &order.0))
    }
}

impl<'a> Filter<'a> {
    fn new(field: Field<'a>, operator: Operator, value: &Value) -> Result<Self, String> {
        let values = match (operator, value.as_array().map(Vec::as_slice)) {
            (Operator::In, Some(values)) if (1..=MAX_VALUES).contains(&values.len()) => values,
            (Operator::In, _) => return Err(format!("`in` takes a list of 1 to {MAX_VALUES} values")),
            (Operator::Between, Some(values @ [_, _])) => values,
            (Operator::Between, _) => {
                return Err("`between` takes a list of two values, both included".into());
            }
            _ => std::slice::from_ref(value),
        };
        let check = |value: &Value| match (field.kind, value) {
            (Type::Text, Value::String(text)) if text.len() <= MAX_TEXT => Ok(value.clone()),
            (Type::Text, Value::Null) => Ok("".into()),
            (Type::Whole | Type::Float, Value::Number(_)) => Ok(value.clone()),
            (Type::Whole, &Value::Bool(flag)) => Ok(u8::from(flag).into()),
            (kind, _) => {
                let wanted = if kind == Type::Text {
                    format!("text of up to {MAX_TEXT} bytes")
                } else {
                    "a number".into()
                };
                Err(format!(
                    "`{}` is compared with {wanted}, not {}",
                    field.name,
                    excerpt(&value.to_string())
                ))
            }
        };
        Ok(Self { field, operator, values: values.iter().map(check).collect::<Result<_, _>>()? })
    }
}

impl fmt::Display for Term<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(field) => f.write_str(field.name),
            Self::Of(aggregate, field) => {
                write!(f, "{}({})", Aggregate::NAMES[*aggregate as usize], field.name)
            }
            Self::Rows => f.write_str("COUNT(*)"),
        }
    }
}

/// A source's columns, and how many of them, from the first, tell its rows apart.
fn fields(source: Source, manifest: &Manifest) -> (Vec<Field<'_>>, usize) {
    let typed = |kind| move |name| Field { name, kind };
    match source {
        Source::Outcomes => {
            let names = ["context", "outcome", "stat", "period", "subject"].map(typed(Type::Text));
            (names.into_iter().chain(["mean", "sd", "min", "max"].map(typed(Type::Float))).collect(), 2)
        }
        Source::Events => {
            let declared = manifest.events.iter().map(|column| match column.value_type {
                EventType::Label => typed(Type::Text)(&column.name),
                EventType::Float64 => typed(Type::Float)(&column.name),
                _ => typed(Type::Whole)(&column.name),
            });
            let key = [typed(Type::Text)("context"), typed(Type::Whole)("world"), typed(Type::Whole)("play")];
            (key.into_iter().chain(declared).collect(), key.len())
        }
    }
}

fn each<T, U>(part: &str, items: &[T], read: impl Fn(&T) -> Result<U, String>) -> Result<Vec<U>, Invalid> {
    if items.len() > MAX_TERMS {
        return Err(Invalid::new(part, format!("may have at most {MAX_TERMS} items")));
    }
    items
        .iter()
        .enumerate()
        .map(|(at, item)| read(item).map_err(|why| Invalid::new(format!("{part}[{at}]"), why)))
        .collect()
}

fn field<'a>(name: &str, fields: &[Field<'a>]) -> Result<Field<'a>, String> {
    fields.iter().copied().find(|field| field.name == name).ok_or_else(|| {
        let names: Vec<&str> = fields.iter().map(|field| field.name).collect();
        Unknown::among("column", name, &names).listing(&names)
    })
}

fn term<'a>(text: &str, fields: &[Field<'a>]) -> Result<Term<'a>, String> {
    let Some((aggregate, name)) = text.strip_suffix(')').and_then(|call| call.split_once('(')) else {
        return field(text, fields).map(Term::Field);
    };
    match (Aggregate::named(aggregate)?, field(name, fields)) {
        (Aggregate::Count, _) if name == "*" => Ok(Term::Rows),
        (Aggregate::Sum | Aggregate::Avg, Ok(Field { kind: Type::Text, .. })) => {
            Err(format!("`{name}` is text, and cannot be added up"))
        }
        (aggregate, field) => Ok(Term::Of(aggregate, field?)),
    }
}
