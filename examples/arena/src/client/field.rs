//! Draws a match, with two columns of the terminal for each cell.

use anyhow::Result;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span, Text};

use super::{Client, Playing};
use crate::data::{Gift, Label};
use crate::game::{Fate, Game, Ground, MOST_PLAYERS};
use crate::protocol::Entrant;

const COLOURS: [Color; MOST_PLAYERS] = [Color::Cyan, Color::Magenta, Color::Green, Color::Blue];

pub(super) fn draw(client: &Client, playing: &Playing, frame: &mut Frame<'_>) -> Result<()> {
    let prediction = &playing.prediction;
    let seat = prediction.seat;
    let view = if prediction.confirmed.is_over() {
        prediction.confirmed.view(seat)
    } else {
        prediction.predicted.view(seat)
    };
    let [head, body, keys] = Layout::vertical([
        Constraint::Length(3),
        Constraint::Fill(1),
        Constraint::Length(1),
    ])
    .areas(frame.area());
    let [field, side] = Layout::horizontal([
        Constraint::Length(2 * view.width as u16 + 2),
        Constraint::Fill(1),
    ])
    .areas(body);

    let ticks_left = view.rules.match_ticks.saturating_sub(view.tick);
    let seconds = (client.tick_length()? * ticks_left).as_secs();
    let clock = format!("   {}:{:02}", seconds / 60, seconds % 60);
    let arena = client.data.arena().require(&playing.arena)?;
    let title = arena.name()?.bold() + clock.into();
    let outcome = match outcome(&prediction.confirmed, seat) {
        Some(label) => client.phrase(label)?,
        None => "",
    };
    let head_lines = vec![
        title,
        outcome.yellow().bold().into(),
        client.notice.as_str().red().into(),
    ];
    frame.render_widget(Text::from(head_lines), head);
    frame.render_widget(board(client, &view, seat)?, field);
    frame.render_widget(roster(client, playing, &view)?, side);
    frame.render_widget(client.phrase(Label::MatchKeys)?.dim(), keys);
    Ok(())
}

/// How the match ended for `seat`, or `None` while it goes on.
fn outcome(game: &Game, seat: usize) -> Option<Label> {
    if !game.is_over() {
        None
    } else if game.winner() == Some(seat) {
        Some(Label::Won)
    } else if game.players[seat].is_alive() {
        Some(Label::Draw)
    } else {
        Some(Label::Lost)
    }
}

fn board<'p>(client: &'p Client, view: &Game, seat: usize) -> Result<Text<'p>> {
    let mut text = Text::default();
    for row_start in (0..view.cells.len()).step_by(view.width) {
        let mut line = Line::default();
        for at in row_start..row_start + view.width {
            line.push_span(cell(client, view, seat, at)?);
        }
        text.push_line(line);
    }
    Ok(text)
}

fn cell<'p>(client: &'p Client, view: &Game, seat: usize, at: usize) -> Result<Span<'p>> {
    let cell = view.cells[at];
    if !cell.is_seen_by(seat) {
        return Ok("░░".dark_gray());
    }
    let bomb = view.bombs.iter().find(|bomb| bomb.at == at);
    // Where several players share a cell, our own is the one shown.
    for shown in [seat].into_iter().chain(0..view.players.len()) {
        let player = &view.players[shown];
        if player.is_alive() && player.at == at {
            let mark = if bomb.is_some() { '*' } else { 'P' };
            return Ok(token(shown, mark));
        }
    }
    if cell.flame > 0 {
        return Ok("**".yellow().on_red());
    }
    if let Some(bomb) = bomb {
        if bomb.fuse <= view.rules.fuse_ticks / 3 {
            return Ok("()".white().on_red());
        }
        return Ok("()".red().bold());
    }
    if let Some(gift) = cell.gift {
        let symbol = client.data.power_up().require(gift)?.symbol()?;
        return Ok(symbol.green().bold());
    }
    Ok(match cell.ground {
        Ground::Solid => "██".gray(),
        Ground::Crate => "[]".yellow(),
        Ground::Open => "  ".into(),
    })
}

fn token(seat: usize, mark: char) -> Span<'static> {
    format!("{mark}{}", seat + 1).black().bg(COLOURS[seat])
}

/// The players with their powers, and below them a legend of the power-ups.
fn roster<'p>(client: &'p Client, playing: &'p Playing, view: &Game) -> Result<Text<'p>> {
    let mut lines = Vec::new();
    for (seat, (entrant, player)) in playing.entrants.iter().zip(&view.players).enumerate() {
        let name = match entrant {
            Entrant::Human(name) => name,
            Entrant::Bot(id) => client.data.bot().require(id)?.name()?,
        };
        let state = match player.fate {
            Fate::Alive => "",
            Fate::Unseen => client.phrase(Label::Unseen)?,
            Fate::Burnt { .. } | Fate::Left => client.phrase(Label::Out)?,
        };
        let mut line = token(seat, 'P') + format!(" {name:20}").into() + state.dim();
        for gift in Gift::ALL {
            if !player.is_alive() || player.power(gift) == 0 {
                continue;
            }
            line.extend([
                client.data.power_up().require(gift)?.symbol()?.green(),
                format!("{} ", player.power(gift)).into(),
            ]);
        }
        lines.push(line);
    }
    lines.push(Line::default());
    for gift in Gift::ALL {
        let power_up = client.data.power_up().require(gift)?;
        lines.push(power_up.symbol()?.green() + format!(" {}", power_up.name()?).into());
    }
    Ok(lines.into())
}
