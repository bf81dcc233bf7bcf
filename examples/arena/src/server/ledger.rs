//! What outlasts the server: each player's karma and feats, and how many games there were.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::data::Feat;
use crate::data::server::KarmaRules;
use crate::game::{Fate, Game};
use crate::protocol::Profile;

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    pub profiles: BTreeMap<String, Profile>,
    /// How many games were started with each number of players.
    pub games: BTreeMap<usize, u64>,
    #[serde(skip)]
    path: PathBuf,
}

impl Ledger {
    pub fn load(path: &Path) -> Result<Self> {
        let context = || format!("cannot read {}", path.display());
        let mut ledger = match fs::read(path) {
            Ok(bytes) => serde_json::from_slice(&bytes).with_context(context)?,
            Err(error) if error.kind() == ErrorKind::NotFound => Self::default(),
            Err(error) => return Err(error).with_context(context),
        };
        ledger.path = path.to_owned();
        Ok(ledger)
    }

    /// Replaces the ledger's file in one step.
    pub fn save(&self) -> Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(self.path.with_file_name("."))?;
        draft.write_all(&serde_json::to_vec_pretty(self)?)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.path)?;
        Ok(())
    }

    /// Returns a player's profile, after lifting a ban that has run out. `now` is the time since
    /// 1970.
    pub fn profile(&mut self, name: &str, rules: KarmaRules<'_>, now: Duration) -> &mut Profile {
        let profile = self
            .profiles
            .entry(name.to_owned())
            .or_insert_with(|| Profile {
                karma: rules.start(),
                ..Profile::default()
            });
        if profile.karma == 0 && profile.banned_until <= now.as_secs() {
            profile.karma = rules.after_ban();
        }
        profile
    }

    pub fn fine(&mut self, name: &str, points: u8, rules: KarmaRules<'_>, now: Duration) {
        let profile = self.profile(name, rules, now);
        profile.karma = profile.karma.saturating_sub(points);
        if profile.karma == 0 {
            profile.banned_until = (now + Duration::from_millis(rules.ban_ms().into())).as_secs();
        }
    }

    /// Fines or rewards a player who is leaving a match.
    pub fn settle(
        &mut self,
        name: &str,
        game: &Game,
        seat: usize,
        rules: KarmaRules<'_>,
        now: Duration,
    ) {
        let player = game.players[seat];
        if let Fate::Burnt { tick, is_own_doing } = player.fate
            && is_own_doing
            && tick < rules.throwing_ticks()
        {
            self.fine(name, rules.throwing(), rules, now);
            return;
        }
        if player.fate == Fate::Left || (player.is_alive() && !game.is_over()) {
            self.fine(name, rules.leaving(), rules, now);
            return;
        }

        let profile = self.profile(name, rules, now);
        if profile.karma > 0 {
            profile.karma = profile
                .karma
                .saturating_add(rules.finishing())
                .min(rules.most());
        }
        let has_won = game.winner() == Some(seat);
        let feats = [
            (Feat::Games, 1),
            (Feat::Wins, has_won.into()),
            (Feat::Crates, player.crates_broken),
            (Feat::PowerUps, player.gifts_taken),
        ];
        for (feat, count) in feats {
            *profile.feats.entry(feat.name().to_owned()).or_default() += u32::from(count);
        }
    }
}
