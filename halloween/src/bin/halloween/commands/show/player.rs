//! Plays frames on the terminal, under the keyboard's control.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::frame::{Frames, Look};
use super::view::View;
use crate::ending::{Ending, Failure};
use crate::session::Session;
use crate::signals::{self, EndSignals};

const KEYS: &str = "space: pause   left, right: step   q: quit";
const SCROLL_KEYS: &str = "   w a s d: scroll   tab: follow";
/// How long a signal may go unnoticed.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

pub fn play(session: &Session, frames: &Frames<'_>) -> Result<Ending, Failure> {
    let signals = EndSignals::catch()?;
    let terminals_at_first = terminals();
    let is_closed = || terminals() != terminals_at_first;
    let ending = session.attend(|| {
        let screen = Screen::enter()?;
        let ending = Player::new(frames).run(|| signals.has_come() || is_closed());
        drop(screen);
        // In raw mode Ctrl-C is only a key.
        if matches!(ending, Ok(Ending::Interrupted)) && !signals.has_come() && !is_closed() {
            signals::interrupt_job();
        }
        ending
    });
    Ok(if is_closed() { Ending::Interrupted } else { ending? })
}

/// A terminal that is closed stops being one, whether or not a signal says so.
fn terminals() -> [bool; 2] {
    [io::stdin().is_terminal(), io::stdout().is_terminal()]
}

/// Has the terminal in raw mode on its other screen, until dropped: by a return or by a panic.
struct Screen;

impl Screen {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(
            io::stdout(),
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}

struct Player<'a> {
    frames: &'a Frames<'a>,
    step: usize,
    is_paused: bool,
    view: View,
    /// The ghost that the view moves with, until the user scrolls.
    followed: usize,
    is_following: bool,
}

impl<'a> Player<'a> {
    fn new(frames: &'a Frames<'a>) -> Self {
        let (view, followed) = (View::whole(frames.floor), frames.first_to_follow());
        let is_paused = frames.broken_at(0).is_some();
        Self { frames, step: 0, is_paused, view, followed, is_following: true }
    }

    fn run(mut self, must_end: impl Fn() -> bool) -> io::Result<Ending> {
        let pace =
            Duration::from_millis((20_000 / self.frames.steps().max(1)).clamp(50, 300) as u64);
        let mut next_step = Instant::now() + Duration::from_secs(1);
        self.draw()?;
        while !must_end() {
            if event::poll(LONGEST_WAIT)? {
                if let Event::Key(key) = event::read()?
                    && key.kind != KeyEventKind::Release
                    && let Some(ending) = self.press(key)
                {
                    return Ok(ending);
                }
            } else if !self.is_paused && !self.has_ended() && Instant::now() >= next_step {
                self.step += 1;
                self.is_paused = self.frames.broken_at(self.step).is_some();
                next_step = Instant::now() + pace;
            } else {
                continue;
            }
            self.draw()?;
        }
        Ok(Ending::Interrupted)
    }

    fn has_ended(&self) -> bool {
        self.step == self.frames.steps()
    }

    fn press(&mut self, key: KeyEvent) -> Option<Ending> {
        let last = self.frames.steps();
        (self.step, self.is_paused) = match key.code {
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
                return Some(Ending::Interrupted);
            }
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Some(Ending::Done),
            KeyCode::Char(' ') if self.has_ended() => (0, false),
            KeyCode::Char(' ') => (self.step, !self.is_paused),
            KeyCode::Left | KeyCode::Char('h') => (self.step.saturating_sub(1), true),
            KeyCode::Right | KeyCode::Char('l') => ((self.step + 1).min(last), true),
            KeyCode::Home => (0, true),
            KeyCode::End => (last, true),
            KeyCode::Char('f') => {
                let broken = self.frames.replay.broken_rule()?;
                (self.followed, self.is_following) = (self.frames.first_to_follow(), true);
                (broken.step(), true)
            }
            code => {
                self.move_view(code);
                return None;
            }
        };
        None
    }

    fn move_view(&mut self, code: KeyCode) {
        let (span, quarters) = match code {
            KeyCode::Char('w' | 'k') | KeyCode::Up => (&mut self.view.rows, -1),
            KeyCode::Char('s' | 'j') | KeyCode::Down => (&mut self.view.rows, 1),
            KeyCode::PageUp => (&mut self.view.rows, -4),
            KeyCode::PageDown => (&mut self.view.rows, 4),
            KeyCode::Char('a') => (&mut self.view.columns, -1),
            KeyCode::Char('d') => (&mut self.view.columns, 1),
            KeyCode::Tab => {
                let next = self.followed + usize::from(self.is_following);
                (self.followed, self.is_following) =
                    (next % self.frames.floor.ghosts().len(), true);
                return;
            }
            _ => return,
        };
        span.scroll(quarters);
        self.is_following = false;
    }

    /// Fits the view to a window with this much room for the floor.
    fn fit(&mut self, columns: u32, rows: u32) -> Look {
        let width = self.frames.floor.width();
        // Narrow cells are used only where they save scrolling sideways.
        let is_wide = !(width..2 * width).contains(&columns);
        self.view.columns.resize(if is_wide { columns / 2 } else { columns });
        self.view.rows.resize(rows);
        if self.is_following {
            self.view.follow(self.frames.replay.cell(self.followed, self.step));
        }
        let is_coloured = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Look { is_coloured, is_wide }
    }

    fn draw(&mut self) -> io::Result<()> {
        let size = terminal::size()?;
        let state = match self.is_paused {
            _ if self.has_ended() => ", done (space plays it again)",
            true => ", paused",
            false => "",
        };
        let mut heading = format!("step {} of {}{state}", self.step, self.frames.steps());
        let broken =
            self.frames.replay.broken_rule().map(|it| format!("FAULT (f goes to it): {it}"));
        let rows_of_text = 2 + u16::from(broken.is_some());
        let look = self.fit(size.0.into(), size.1.saturating_sub(rows_of_text).into());
        let mut keys = String::from(KEYS);
        if !self.view.is_whole() {
            let (across, down) = (self.view.columns.range(), self.view.rows.range());
            heading += &format!(
                "   from ({},{}) to ({},{})",
                across.start,
                down.start,
                across.end - 1,
                down.end - 1
            );
            if self.is_following {
                let cell = self.frames.replay.cell(self.followed, self.step);
                heading += &format!(", following the ghost on {cell}");
            }
            keys += SCROLL_KEYS;
        }
        let rows = self.frames.rows(self.step, look, &self.view);
        let lines: Vec<String> =
            [heading].into_iter().chain(rows).chain(broken).chain([keys]).collect();
        // One write, so that no half-drawn frame shows.
        let mut screen = Vec::new();
        for row in 0..size.1 {
            queue!(screen, cursor::MoveTo(0, row), Clear(ClearType::UntilNewLine))?;
            screen.extend(lines.get(usize::from(row)).map_or("", String::as_str).as_bytes());
        }
        let mut out = io::stdout().lock();
        out.write_all(&screen).and_then(|()| out.flush())
    }
}
