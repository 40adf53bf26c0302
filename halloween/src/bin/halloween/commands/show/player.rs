//! Plays frames on the terminal, under the keyboard's control.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use signal_hook::consts::TERM_SIGNALS;

use super::frame::{Frames, Look};
use crate::ending::{Ending, Failure};
use crate::session::Session;

const KEYS: &str = "space: pause   left, right: step   q: quit";
const ROWS_OF_TEXT: u32 = 2;
/// How long a signal may go unnoticed.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

pub fn play(session: &Session, frames: &Frames<'_>) -> Result<Ending, Failure> {
    fit(frames, terminal::size()?).map_err(Failure::Message)?;
    let is_told_to_end = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&is_told_to_end))?;
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&is_told_to_end))?;
    }
    let terminals_at_first = terminals();
    let is_closed = || terminals() != terminals_at_first;
    let ending = session.attend(|| {
        let _screen = Screen::enter()?;
        let player = Player { frames, step: 0, is_paused: false };
        player.run(|| is_told_to_end.load(SeqCst) || is_closed())
    });
    Ok(if is_closed() { Ending::Interrupted } else { ending? })
}

/// A terminal that is closed stops being one, whether or not a signal says so.
fn terminals() -> [bool; 2] {
    [io::stdin().is_terminal(), io::stdout().is_terminal()]
}

/// The best look that a window of this size allows.
fn fit(frames: &Frames<'_>, (columns, rows): (u16, u16)) -> Result<Look, String> {
    let (width, height) = (frames.floor.width(), frames.floor.height() + ROWS_OF_TEXT);
    if width > columns.into() || height > rows.into() {
        return Err(format!(
            "this floor needs a window of {width}x{height}, not {columns}x{rows}; \
             enlarge the window, or use --svg"
        ));
    }
    let is_coloured = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    Ok(Look { is_coloured, is_wide: 2 * width <= columns.into() })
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
}

impl Player<'_> {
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
            _ => return None,
        };
        None
    }

    fn draw(&self) -> io::Result<()> {
        let size = terminal::size()?;
        let state = match self.is_paused {
            _ if self.has_ended() => ", done (space plays it again)",
            true => ", paused",
            false => "",
        };
        let heading = format!("step {} of {}{state}", self.step, self.frames.steps());
        let lines: Vec<String> = match fit(self.frames, size) {
            Ok(look) => {
                let rows = self.frames.rows(self.step, look);
                [heading].into_iter().chain(rows).chain([KEYS.into()]).collect()
            }
            Err(message) => {
                message.split_inclusive([',', ';']).map(|part| part.trim().into()).collect()
            }
        };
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
