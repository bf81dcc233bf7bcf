//! Draws a match, two columns a cell.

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
    let (seat, confirmed) = (playing.prediction.seat, &playing.prediction.confirmed);
    let view = if confirmed.is_over() {
        confirmed
    } else {
        &playing.prediction.predicted
    }
    .view(seat);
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

    let seconds =
        (client.tick_length()? * view.rules.match_ticks.saturating_sub(view.tick)).as_secs();
    let title = client.data.arena().require(&playing.arena)?.name()?.bold()
        + format!("   {}:{:02}", seconds / 60, seconds % 60).into();
    let outcome = match confirmed.winner() {
        _ if !confirmed.is_over() => "",
        Some(winner) => client.say(if winner == seat {
            Label::Won
        } else {
            Label::Lost
        })?,
        None => client.say(if confirmed.players[seat].is_alive() {
            Label::Draw
        } else {
            Label::Lost
        })?,
    };
    frame.render_widget(
        Text::from(vec![
            title,
            outcome.yellow().bold().into(),
            client.notice.as_str().red().into(),
        ]),
        head,
    );
    let cells = (0..view.cells.len())
        .map(|at| cell(client, &view, seat, at))
        .collect::<Result<Vec<_>>>()?;
    frame.render_widget(
        Text::from_iter(cells.chunks(view.width).map(|row| Line::from(row.to_vec()))),
        field,
    );
    frame.render_widget(roster(client, playing, &view)?, side);
    frame.render_widget(client.say(Label::MatchKeys)?.dim(), keys);
    Ok(())
}

fn cell<'p>(client: &'p Client, view: &Game, seat: usize, at: usize) -> Result<Span<'p>> {
    let (cell, bomb) = (view.cells[at], view.bombs.iter().find(|bomb| bomb.at == at));
    let mut seats = [seat].into_iter().chain(0..view.players.len());
    Ok(
        match (
            seats.find(|&it| view.players[it].is_alive() && view.players[it].at == at),
            cell.gift,
        ) {
            _ if !cell.is_seen_by(seat) => "░░".dark_gray(),
            (Some(player), _) => token(player, if bomb.is_some() { '*' } else { 'P' }),
            _ if cell.flame > 0 => "**".yellow().on_red(),
            _ if bomb.is_some_and(|bomb| bomb.fuse <= view.rules.fuse_ticks / 3) => {
                "()".white().on_red()
            }
            _ if bomb.is_some() => "()".red().bold(),
            (_, Some(gift)) => client
                .data
                .power_up()
                .require(gift)?
                .symbol()?
                .green()
                .bold(),
            _ if cell.ground == Ground::Solid => "██".gray(),
            _ if cell.ground == Ground::Crate => "[]".yellow(),
            _ => "  ".into(),
        },
    )
}

fn token(seat: usize, mark: char) -> Span<'static> {
    format!("{mark}{}", seat + 1).black().bg(COLOURS[seat])
}

fn roster<'p>(client: &'p Client, playing: &'p Playing, view: &Game) -> Result<Text<'p>> {
    let mut lines = Vec::new();
    for (seat, (entrant, player)) in playing.entrants.iter().zip(&view.players).enumerate() {
        let name = match entrant {
            Entrant::Human(name) => name,
            Entrant::Bot(id) => client.data.bot().require(id)?.name()?,
        };
        let state = match player.fate {
            Fate::Alive => "",
            Fate::Unseen => client.say(Label::Unseen)?,
            Fate::Burnt { .. } | Fate::Left => client.say(Label::Out)?,
        };
        let mut line = token(seat, 'P') + format!(" {name:20}").into() + state.dim();
        for gift in Gift::ALL
            .into_iter()
            .filter(|&gift| player.is_alive() && player.power(gift) > 0)
        {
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
