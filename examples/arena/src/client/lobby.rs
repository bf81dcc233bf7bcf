//! Draws the lobby, with its search of the achievements and the bestiary.

use anyhow::Result;
use lorepack::typed::Hit;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph, Wrap};

use super::Client;
use crate::data::Label;

pub(super) fn draw(client: &Client, frame: &mut Frame<'_>) -> Result<()> {
    let rows = [
        Constraint::Length(4),
        Constraint::Length(3),
        Constraint::Fill(1),
        Constraint::Length(1),
    ];
    let [head, search, results, keys] = Layout::vertical(rows).areas(frame.area());
    let [left, right] = Layout::horizontal([Constraint::Fill(1); 2]).areas(results);
    let boxed = |label, lines| -> Result<Paragraph<'_>> {
        Ok(Paragraph::new::<Vec<Line<'_>>>(lines)
            .block(Block::bordered().title(client.say(label)?)))
    };

    let karma = client.say(Label::Karma)?;
    let players = client.say(Label::Players)?;
    let summary = format!(
        "   {karma} {}   {players} ‹{}›",
        client.profile.karma, client.players
    );
    let lines = vec![
        client.say(Label::Title)?.bold() + Span::from(summary),
        client.notice.as_str().yellow().into(),
        client.trouble.as_str().red().into(),
    ];
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: true }), head);
    frame.render_widget(
        boxed(Label::Search, vec![format!("{}▏", client.typed).into()])?,
        search,
    );
    frame.render_widget(boxed(Label::Achievements, achievements(client)?)?, left);
    frame.render_widget(boxed(Label::Bestiary, bestiary(client)?)?, right);
    frame.render_widget(client.say(Label::LobbyKeys)?.dim(), keys);
    Ok(())
}

fn achievements(client: &Client) -> Result<Vec<Line<'_>>> {
    let mut lines = Vec::new();
    for hit in client.data.achievement().search(&client.typed).hits()? {
        let achievement = hit.record;
        let goal = achievement.goal();
        let done = client
            .profile
            .feats
            .get(achievement.feat().name())
            .map_or(0, |&count| count.min(goal));
        let progress = if done == goal {
            " ✓".green()
        } else {
            format!(" {done}/{goal}").dim()
        };
        lines.extend([
            highlighted(&hit, achievement.name()?).bold() + progress,
            highlighted(&hit, achievement.description()?),
        ]);
    }
    Ok(lines)
}

fn bestiary(client: &Client) -> Result<Vec<Line<'_>>> {
    let mut lines = Vec::new();
    for hit in client.data.bot().search(&client.typed).hits()? {
        let mut likes = highlighted(&hit, hit.record.likes()?.name()?);
        likes
            .spans
            .insert(0, format!("{} ", client.say(Label::Likes)?).dim());
        lines.extend([
            highlighted(&hit, hit.record.name()?).bold(),
            highlighted(&hit, hit.record.description()?),
            likes,
        ]);
    }
    Ok(lines)
}

/// One of a record's texts, with highlights if it is the one that matched.
fn highlighted<'p, T>(hit: &Hit<'p, T>, text: &'p str) -> Line<'p> {
    hit.pieces_of(text)
        .map(|(piece, is_match)| {
            if is_match {
                piece.reversed()
            } else {
                piece.into()
            }
        })
        .collect()
}
