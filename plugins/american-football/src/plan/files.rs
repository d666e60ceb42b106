//! Reads every file that is about players.

use std::collections::{BTreeMap, BTreeSet};

use playout_sdk::contract::excerpt;
use playout_sdk::{Faults, Inputs, Refusal};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::game::play::Kind;
use crate::input::player_stats::{Gap, Line, PlayerStats};
use crate::input::plays::{Named, RealPlay};
use crate::input::props::{self, Prop};
use crate::input::rosters::{self, WeeklyRosters};
use crate::input::schedule::{PastGame, Schedule};
use crate::input::snap_counts::{self, Snaps};
use crate::input::{When, Window, depth_chart, injuries};
use crate::league::{TEAMS, Team};
use crate::live::Accounts;
use crate::live::figures::{Figures, Given};
use crate::players::record::{Evidence, Record};
use crate::players::{BUNDLED, Depth, Person, Position, Total};

/// The files about players. One that is missing or at fault is empty.
pub struct Files {
    pub stats: Option<PlayerStats>,
    pub chart: Option<Depth>,
    pub rosters: WeeklyRosters,
    pub snaps: Snaps,
    pub reports: injuries::Reports,
    pub props: Vec<Prop>,
    /// Whether a file that says who is on each team is at fault.
    pub are_teams_unknown: bool,
}

impl Files {
    pub fn read(
        inputs: &Inputs,
        schedule: &Schedule,
        window: Window,
        warnings: &mut Vec<String>,
        faults: &mut Faults,
    ) -> Self {
        fn kept<T>(file: Option<Result<T, Refusal>>, faults: &mut Faults) -> Option<T> {
            faults.keep(file?)
        }

        let last_day = window.as_of_week.and_then(|week| schedule.first_day(week));
        let stats = PlayerStats::read(inputs, schedule);
        let chart = depth_chart::read(inputs, window, last_day, warnings);
        let rosters = rosters::read(inputs, window);
        let needs_stats = chart.is_none() && schedule.season != BUNDLED.season();
        if inputs.get(snap_counts::INPUT).is_some() && (rosters.is_none() || stats.is_none()) {
            warnings.push("`snap_counts` is not used without both `rosters` and `player_stats`.".into());
        }
        let mut files = Self {
            are_teams_unknown: matches!(chart, Some(Err(_)))
                || matches!(rosters, Some(Err(_)))
                || (needs_stats && matches!(stats, Some(Err(_)))),
            stats: kept(stats, faults),
            chart: kept(chart, faults),
            rosters: kept(rosters, faults).unwrap_or_default(),
            snaps: kept(snap_counts::read(inputs, window), faults).unwrap_or_default(),
            reports: kept(injuries::read(inputs, window), faults).unwrap_or_default(),
            props: kept(props::read(inputs, window), faults).unwrap_or_default(),
        };
        files.steady_names();
        warnings.extend(files.nameless_members());
        files
    }

    /// A warning if the rosters have no names or no positions, and list a player whom no other file knows.
    fn nameless_members(&self) -> Option<String> {
        let members = &self.rosters.members;
        if members.is_empty() || members.values().any(|member| member.person.is_some()) {
            return None;
        }
        let charted = self.chart.iter().flat_map(|chart| chart.teams.iter().flatten());
        let known: BTreeSet<_> =
            BUNDLED.people().chain(charted.map(|known| &known.person)).map(|person| &person.id).collect();
        let stranger = members.keys().find(|id| !known.contains(id) && self.named(id).is_none())?;
        Some(format!(
            "`rosters` lacks `full_name` or `position`, so a player whom no other file knows, such as {}, cannot play.",
            excerpt(stranger)
        ))
    }

    /// Outcomes' ids are made from names, which nflverse's files spell differently from week to week. So a player
    /// takes his chart's name, his bundled one, or else his roster's made plain, and a bet on him outlasts a newer file.
    fn steady_names(&mut self) {
        let charted =
            self.chart.iter().flat_map(|chart| chart.teams.iter().flatten()).map(|known| &known.person);
        let known: BTreeMap<_, _> =
            BUNDLED.people().chain(charted).map(|person| (&person.id, &person.name)).collect();
        let steady = |person: &Person| match known.get(&person.id) {
            Some(name) => name.to_string(),
            None => without_suffix(&person.name).nfd().filter(|&letter| !is_combining_mark(letter)).collect(),
        };
        for person in self.rosters.members.values_mut().filter_map(|member| member.person.as_mut()) {
            person.name = steady(person);
        }
        let careers = self.stats.iter_mut().flat_map(|stats| stats.players.values_mut());
        for person in careers.filter_map(|career| career.person.as_mut()) {
            let listed = self.rosters.members.get(&person.id).and_then(|member| member.person.as_ref());
            person.name = steady(listed.unwrap_or(person));
        }
    }

    /// The newest season for which the statistics or the rosters give every team a quarterback.
    pub fn season_of_teams(&self, season: i32) -> Option<i32> {
        let is_passer =
            |person: &Option<Person>| person.as_ref().is_some_and(|person| person.position == Position::QB);
        let mut newest = [None; TEAMS];
        let mut add = |team: Team, season| newest[team.index()] = newest[team.index()].max(Some(season));
        for career in self
            .stats
            .iter()
            .flat_map(|stats| stats.players.values())
            .filter(|career| is_passer(&career.person))
        {
            career.lines.iter().for_each(|line| add(line.team, line.season));
        }
        for member in self.rosters.members.values().filter(|member| is_passer(&member.person)) {
            let listings = member.listings.iter().filter(|listing| listing.when.season == season);
            listings.for_each(|listing| add(listing.team, season));
        }
        newest.into_iter().min().flatten()
    }

    /// Adds the games in the files to a record.
    pub fn extend(&self, record: &mut Record, schedule: &Schedule, chart: Option<&Depth>) {
        let this_season = schedule.regular.iter().map(|game| PastGame::of(schedule.season, game));
        let lines: Vec<_> = schedule.past.iter().copied().chain(this_season).collect();
        let charted = chart.iter().flat_map(|chart| chart.teams.iter().flatten());
        let positions = charted.map(|known| (known.person.id.as_str(), known.person.position)).collect();
        let evidence = Evidence {
            stats: self.stats.as_ref(),
            rosters: &self.rosters,
            snaps: &self.snaps,
            lines: &lines,
            positions,
        };
        record.extend(&evidence, schedule.season);
    }

    /// Who a player is, by his nflverse id.
    pub fn find(&self, id: &str) -> Option<&Person> {
        self.named(id).or_else(|| BUNDLED.only_person(|person| person.id == id))
    }

    /// Who the rosters or the statistics say that a player is.
    pub fn named(&self, id: &str) -> Option<&Person> {
        let listed = self.rosters.members.get(id).and_then(|member| member.person.as_ref());
        listed.or_else(|| self.stats.as_ref()?.players.get(id)?.person.as_ref())
    }

    /// Who the players in the plays are, by id. One whom the statistics have at no modelled position is left out.
    pub fn identify(&self, named: &[Named]) -> BTreeMap<String, Person> {
        if named.is_empty() {
            return BTreeMap::new();
        }
        let bundled = BUNDLED.depth();
        let charts = [Some(&bundled), self.chart.as_ref()];
        let [bundled, charted] = charts.map(|chart| -> BTreeMap<_, _> {
            let players = chart.into_iter().flat_map(|chart| chart.teams.iter().flatten());
            players.map(|known| (&known.person.id, &known.person)).collect()
        });

        let mut people = BTreeMap::new();
        for Named { id, name, position } in named {
            let known =
                charted.get(id).copied().or_else(|| self.named(id)).or_else(|| bundled.get(id).copied());
            let is_unmodelled = self.stats.as_ref().is_some_and(|stats| stats.has_player(id));
            let position = position.filter(|_| !is_unmodelled);
            let guessed =
                || Some(Person { id: id.clone(), name: name.clone(), position: position?, espn_id: None });
            people.extend(known.cloned().or_else(guessed).map(|person| (id.clone(), person)));
        }
        people
    }

    /// Counts from the plays each fixed game that the statistics lack.
    pub fn add_played_games(
        &mut self,
        accounts: &Accounts,
        schedule: &Schedule,
        people: &BTreeMap<String, Person>,
    ) {
        let played = schedule.regular.iter().filter(|game| game.points.is_some());
        let played: Vec<_> = played.filter_map(|game| Some((game, accounts.plays(game)?))).collect();
        if played.is_empty() {
            return;
        }
        let season = schedule.season;
        let stats = self.stats.get_or_insert_with(|| PlayerStats::empty(season, Given::default()));
        if stats.known.totals.is_empty() {
            stats.known.totals = Total::ALL.into();
        }

        let gaps = stats.gaps(schedule);
        for (game, plays) in played {
            let is_missing = game.teams.map(|team| gaps.contains(&Gap { team, week: game.week }));
            if is_missing == [false; 2] {
                continue;
            }
            if plays.iter().any(|real| real.play.kind == Kind::FieldGoal && real.kicker.is_none()) {
                stats.known.totals.retain(|&total| total != Total::FieldGoals);
            }
            let sides: BTreeMap<_, _> = plays.iter().flat_map(RealPlay::players).collect();
            for (who, figures) in Figures::of_plays(plays) {
                let person = people.get(&accounts.people[usize::from(who)].id);
                if let Some((person, &side)) =
                    person.zip(sides.get(&who)).filter(|(_, side)| is_missing[**side])
                {
                    stats.add(
                        person,
                        Line::of_plays(When { season, week: game.week }, game.teams[side], figures),
                    );
                }
            }
        }
    }
}

fn without_suffix(name: &str) -> &str {
    const SUFFIXES: [&str; 6] = ["Jr", "Sr", "II", "III", "IV", "V"];
    match name.trim_end_matches('.').rsplit_once(' ') {
        Some((rest, last)) if SUFFIXES.contains(&last) && rest.contains(' ') => rest.trim_end_matches(','),
        _ => name,
    }
}
