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

    let karma = client.format(Label::Karma, &[("karma", client.profile.karma.into())])?;
    let players = client.format(Label::Players, &[("n", client.players.into())])?;
    let summary = format!("   {karma}   {players}");
    let lines = vec![
        client.phrase(Label::Title)?.bold() + Span::from(summary),
        client.notice.as_str().yellow().into(),
        client.data_error.as_str().red().into(),
    ];
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: true }), head);

    let search_line = Line::from(format!("{}▏", client.search_text));
    for (title, lines, area) in [
        (Label::Search, vec![search_line], search),
        (Label::Achievements, achievements(client)?, left),
        (Label::Bestiary, bestiary(client)?, right),
    ] {
        let border = Block::bordered().title(client.phrase(title)?);
        frame.render_widget(Paragraph::new(lines).block(border), area);
    }
    frame.render_widget(client.phrase(Label::LobbyKeys)?.dim(), keys);
    Ok(())
}

fn achievements(client: &Client) -> Result<Vec<Line<'_>>> {
    let mut lines = Vec::new();
    for hit in client
        .data
        .achievement()
        .search(&client.search_text)
        .hits()?
    {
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
    for hit in client.data.bot().search(&client.search_text).hits()? {
        let caption = format!("{} ", client.phrase(Label::Likes)?);
        let mut likes = highlighted(&hit, hit.record.likes()?.name()?);
        likes.spans.insert(0, caption.dim());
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
    let mut line = Line::default();
    for (piece, is_match) in hit.pieces_of(text) {
        if is_match {
            line.push_span(piece.reversed());
        } else {
            line.push_span(piece);
        }
    }
    line
}
