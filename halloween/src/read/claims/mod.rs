//! Files of answers: a judge's numbers, JSON plans, or other solvers' listings and strings of moves.

mod json;
mod listing;
mod moves;
mod object;
mod table;
mod text;

use std::fmt;
use std::io::Read;
use std::iter::FusedIterator;

use self::listing::{Listing, LogHead, Row};
use self::moves::MoveStrings;
use self::table::Table;
use self::text::{LONGEST_PLAN_BYTES, TOO_LONG, Text};
use super::error::{ReadError, quoted};
use super::header::whole_number;
use super::lines::Line;
use crate::floor::claim::{Assertion, Claim, Figures};
use crate::floor::paths::Paths;

const LONGEST_WORD_BYTES: usize = 64;
/// LaCAM's log lists every start and goal above its plan.
const LONGEST_REMARKS_BYTES: usize = 16 << 20;

/// Reads answers one at a time. [`verify`](crate::verify) has an example.
///
/// | Form | Claims |
/// |---|---|
/// | a number, `-1` or `?`, as [`Format::Judge`](crate::Format::Judge) writes them | that answer |
/// | an object, as [`Format::Json`](crate::Format::Json) writes it | its `status`; with none, a shortest plan |
/// | a JSON array of objects, or of plans' paths | the same; with no `status`, a legal plan |
/// | the paths of one plan: `[[[x,y],[x,y]], …]` | a legal plan |
/// | `0:(x,y),(x,y),` for each step, as mapf-visualizer reads it | a legal plan |
/// | `Agent 0: (row,column)->(row,column)->` for each ghost | a legal plan |
/// | PlanViz's object, with `actualPaths` such as `"R,R,D"` | a legal plan |
/// | the MAPF tracker's object or CSV table, with a `solution_plan` such as `2rd` | a legal plan |
/// | nothing but such strings of moves, a line for each ghost | a legal plan |
///
/// In a plan that is only called legal, a ghost whose path ends early stays where it is. Other lines
/// around the two forms with numbered lines are skipped, up to 16 MiB in a row, unless they begin as
/// one of the forms does. Code fences are skipped anywhere. Objects may span lines and have unknown
/// keys. A plan may take up to 1 GiB, or 50 million moves in strings. Encodings and line ends are
/// treated as by [`FloorReader`](crate::FloorReader). After an error it yields nothing more.
pub struct ClaimReader<R> {
    text: Text<R>,
    /// What came after a plan of several lines, and so showed that it had ended.
    unread: Option<Item>,
    log_head: LogHead,
    /// Once its heading has come, a table takes the rest of the file.
    table: Option<Table>,
    is_in_array: bool,
    has_ended: bool,
}

enum Item {
    Claim(Claim),
    Row(Row),
    Remark(Line),
    End,
}

impl<R: Read> ClaimReader<R> {
    /// Reads from `reader`, which needs no buffering.
    pub fn new(reader: R) -> Self {
        Self {
            text: Text::new(reader),
            unread: None,
            log_head: LogHead::default(),
            table: None,
            is_in_array: false,
            has_ended: false,
        }
    }

    fn read_claim(&mut self) -> Result<Option<Claim>, ReadError> {
        match self.read_item()? {
            Item::End => Ok(None),
            Item::Claim(claim) => Ok(Some(claim)),
            Item::Row(row) => self.read_listing(row).map(Some),
            // Among numbers or JSON, skipping a word could give an answer to the wrong floor.
            Item::Remark(line) => {
                if let Some(claim) = self.read_move_strings(&line)? {
                    return Ok(Some(claim));
                }
                match self.skip_remarks() {
                    Ok(Item::Claim(claim)) if self.table.is_some() => Ok(Some(claim)),
                    Ok(Item::Row(row)) => self.read_listing(row).map(Some),
                    Err(error) if self.text.line > line.number => Err(error),
                    Ok(Item::End) => Err(line
                        .error(format!("{}, and no plan after it", unexpected(&line).message()))),
                    _ => Err(unexpected(&line)),
                }
            }
        }
    }

    /// The plan, if every line from `first` to the end is a string of moves.
    fn read_move_strings(&mut self, first: &Line) -> Result<Option<Claim>, ReadError> {
        let (mut strings, mut item) = (MoveStrings::default(), Item::Remark(first.clone()));
        while let Item::Remark(line) = &item
            && MoveStrings::is_string(&line.text)
        {
            strings.push(&line.text, None).map_err(|cause| line.error(cause))?;
            item = self.read_item()?;
        }
        let is_plan = matches!(item, Item::End);
        self.unread = Some(item);
        Ok(is_plan.then(|| Claim::legal_plan(Paths::Moves(strings.lists))))
    }

    fn read_listing(&mut self, first: Row) -> Result<Claim, ReadError> {
        let figures = std::mem::take(&mut self.log_head).into_figures();
        let mut listing = Listing::begin(first)?;
        loop {
            match self.skip_remarks()? {
                Item::Row(row) if !listing.is_ended_by(&row) => listing.add(row)?,
                item => {
                    self.unread = Some(item);
                    return Ok(Claim { figures, ..listing.into_claim() });
                }
            }
        }
    }

    /// The next item that is no remark, or the last of too many.
    fn skip_remarks(&mut self) -> Result<Item, ReadError> {
        let mut bytes = 0;
        loop {
            match self.read_item()? {
                Item::Remark(line) if bytes + line.text.len() <= LONGEST_REMARKS_BYTES => {
                    bytes += line.text.len() + 1;
                }
                item => return Ok(item),
            }
        }
    }

    fn read_item(&mut self) -> Result<Item, ReadError> {
        if let Some(item) = self.unread.take() {
            return Ok(item);
        }
        loop {
            if self.is_in_array {
                self.text.skip_past(b',')?;
                self.is_in_array = !self.text.skip_past(b']')?;
            }
            let unstated =
                if self.is_in_array { Assertion::LegalPlan } else { Assertion::OptimalPlan };
            let item = match (self.text.skip_blanks()?, &mut self.table) {
                (None, _) if self.is_in_array => Err(self.text.error("the JSON array is cut off"))?,
                (None, _) => Some(Item::End),
                (Some(b'`' | b'#'), _) => self.read_words()?,
                (Some(_), Some(table)) => table.read_claim(&mut self.text)?.map(Item::Claim),
                (Some(b'{'), _) => Some(Item::Claim(json::read_object(&mut self.text, unstated)?)),
                (Some(b'['), _) => self.read_brackets()?,
                (Some(_), _) => self.read_words()?,
            };
            match item {
                Some(Item::Remark(line)) if is_code_fence(&line.text) => {}
                Some(Item::Remark(_)) if self.table.is_some() => {}
                Some(Item::Remark(line)) => {
                    self.table = Table::under(&line.text);
                    if self.table.is_none() {
                        self.log_head.read(&line.text);
                        return Ok(Item::Remark(line));
                    }
                }
                Some(item) => return Ok(item),
                None => {}
            }
        }
    }

    /// Tells an array of answers from one plan's paths, by how many brackets open it.
    fn read_brackets(&mut self) -> Result<Option<Item>, ReadError> {
        let mut brackets = 0;
        while brackets < 4 - usize::from(self.is_in_array) && self.text.skip_past(b'[')? {
            brackets += 1;
        }
        let of_paths = match (self.is_in_array, brackets) {
            // A log's line, such as `[INFO] solving`.
            (false, 1) if self.text.is_word_next()? => {
                return self.read_line(b"[".into()).map(Some);
            }
            (false, 1) => {
                self.is_in_array = true;
                return Ok(None);
            }
            (false, 4) => {
                self.is_in_array = true;
                3
            }
            _ => brackets,
        };
        json::read_paths(&mut self.text, of_paths).map(|claim| Some(Item::Claim(claim)))
    }

    /// A judge's answer, or else the rest of the line. `None` for a blank that is not ASCII.
    fn read_words(&mut self) -> Result<Option<Item>, ReadError> {
        let mut bytes = Vec::new();
        let ends: &[u8] = if self.is_in_array { b" \t\x0c\r\n{,]" } else { b" \t\x0c\r\n{[" };
        self.text.take_until(ends, LONGEST_WORD_BYTES, &mut bytes)?;
        let word = Line::decode(self.text.line, &bytes);
        let claim = match (word.text.trim(), whole_number(word.text.trim())) {
            ("", _) if !bytes.is_empty() => return Ok(None),
            ("-1", _) => Claim::bare(Assertion::Unsolvable),
            ("?", _) => Claim::bare(Assertion::Unproved),
            (text, Some(_)) if bytes.len() > LONGEST_WORD_BYTES => {
                return Err(word.error(format!("too long for an answer: {}", quoted(text))));
            }
            (_, Some(_)) if !self.is_in_array && self.text.is_word_next()? => {
                bytes.push(b' ');
                return self.read_line(bytes).map(Some);
            }
            (_, steps @ Some(_)) => {
                let figures = Figures { steps, ..Figures::default() };
                Claim { figures, ..Claim::bare(Assertion::FewestSteps) }
            }
            _ if self.is_in_array => return Err(unexpected(&word)),
            _ => return self.read_line(bytes).map(Some),
        };
        Ok(Some(Item::Claim(claim)))
    }

    /// The row or the remark that begins with `bytes`.
    fn read_line(&mut self, mut bytes: Vec<u8>) -> Result<Item, ReadError> {
        let may_be_row = Row::may_begin(&Line::decode(self.text.line, &bytes).text);
        let most = if may_be_row { LONGEST_PLAN_BYTES } else { LONGEST_REMARKS_BYTES };
        self.text.take_until(b"\r\n", most, &mut bytes)?;
        let line = Line::decode(self.text.line, &bytes);
        match (bytes.len() > most, may_be_row) {
            (true, true) => Err(line.error(TOO_LONG)),
            (true, false) => Err(unexpected(&line)),
            (false, _) => Ok(Row::parse(&line)?.map_or(Item::Remark(line), Item::Row)),
        }
    }
}

/// Markdown's, with or without the name of a language.
fn is_code_fence(text: &str) -> bool {
    text.trim()
        .strip_prefix("```")
        .is_some_and(|it| it.chars().all(|it| it.is_alphanumeric() || "` ".contains(it)))
}

fn unexpected(line: &Line) -> ReadError {
    line.error(format!(
        "expected steps, -1, ?, JSON, or lines such as `0:(1,2),`, `Agent 0: (2,1)->` or `3r2d`; found {}",
        quoted(&line.text)
    ))
}

impl<R: Read> Iterator for ClaimReader<R> {
    type Item = Result<Claim, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = if self.has_ended { None } else { self.read_claim().transpose() };
        self.has_ended = !matches!(item, Some(Ok(_)));
        item
    }
}

impl<R: Read> FusedIterator for ClaimReader<R> {}

impl<R> fmt::Debug for ClaimReader<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ClaimReader").finish_non_exhaustive()
    }
}
