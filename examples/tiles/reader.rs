//! Reads fifteen-puzzles as people write them: on one line or on four, with any punctuation.

use anyhow::{Context, Result, bail, ensure};

use super::{Board, Tiles};
use crate::text;

const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;
const LABEL_ENDS: [char; 2] = [':', '='];

/// A board in a file.
#[derive(Debug)]
pub struct Puzzle<'a> {
    /// The number of its first line.
    pub line: usize,
    /// The word or the label before its tiles.
    pub id: Option<&'a str>,
    /// Its tiles.
    pub board: Board,
}

/// Reads the puzzles in a text, one by one.
#[derive(Debug)]
pub struct PuzzleReader<'a> {
    lines: std::vec::IntoIter<(usize, &'a str)>,
}

impl<'a> PuzzleReader<'a> {
    /// Comments are passed over, and so are lines that only draw a frame or close a bracket.
    #[must_use]
    pub fn new(text: &'a str) -> Self {
        let lines = text::lines(text).map(|(number, line)| (number, without_comment(line)));
        let lines = lines.filter(|(_, line)| line.contains(char::is_alphanumeric));
        Self { lines: Vec::from_iter(lines).into_iter() }
    }

    /// The next puzzle, if there is one. `skip` gets the number of each line of other text.
    ///
    /// # Errors
    ///
    /// If a line has tiles that make no board. The error names the line.
    pub fn read(&mut self, mut skip: impl FnMut(usize)) -> Result<Option<Puzzle<'a>>> {
        let mut label = None;
        while let Some((line, text)) = self.lines.next() {
            let place = || format!("line {line}");
            let (id, rest) = split_id(text).with_context(place)?;
            if fields(rest).next().is_none() && text.contains(LABEL_ENDS) {
                label = id;
            } else if fields(text).filter_map(tile).count() < SIDE - 1 {
                // A title, or a count of boards. Three numbers would be a row that has lost one.
                skip(line);
            } else {
                let board = self.board(rest).with_context(place)?;
                return Ok(Some(Puzzle { line, id: id.or(label), board }));
            }
        }
        Ok(None)
    }

    /// The board that begins with `first`. Whatever follows 16 tiles on a line is a remark.
    fn board(&mut self, first: &str) -> Result<Board> {
        let mut tiles = tiles_of(first)?;
        ensure!(
            [SIDE, CELLS].contains(&tiles.len()),
            "expected a board of 16 tiles or a row of 4, with 0 for the blank"
        );
        while tiles.len() < CELLS {
            let rows = tiles.len() / SIDE;
            let Some((line, text)) = self.lines.next() else {
                bail!("the board ends after {rows} of its 4 rows");
            };
            let place = || format!("row {} of the board, on line {line}", rows + 1);
            let row = tiles_of(text).with_context(place)?;
            ensure!(row.len() == SIDE, "{}: expected 4 tiles, with 0 for the blank", place());
            tiles.extend(row);
        }
        Tiles::new(SIDE, SIDE)?.board(&tiles)
    }
}

/// An id is a label such as `Puzzle 1:`, or the first word of a line that has one too many.
fn split_id(line: &str) -> Result<(Option<&str>, &str)> {
    if let Some((label, rest)) = line.split_once(LABEL_ENDS)
        && fields(label).count() < SIDE
        && fields(rest).next().is_none_or(is_numeric)
    {
        return Ok((Some(label.trim()), rest));
    }
    let numbers = Vec::from_iter(fields(line).take(CELLS + 1).take_while(|it| is_numeric(it)));
    if [SIDE, CELLS].contains(&numbers.len()) {
        return Ok((None, line));
    }
    let ends_in_mark = numbers.get(CELLS).is_some_and(|&last| last != "0" && tile(last) == Some(0));
    ensure!(
        !(ends_in_mark && numbers[0] == "0"),
        "the first 0 may be an id or the blank; put `:` after an id, or `#` before a remark"
    );
    let ends_id = |mark: char| mark.is_whitespace() || ",;".contains(mark);
    let (id, rest) = line.split_once(ends_id).unwrap_or((line, ""));
    Ok((Some(id.trim_matches('"')), rest))
}

fn is_numeric(field: &str) -> bool {
    tile(field).is_some() || field.bytes().all(|byte| byte.is_ascii_digit())
}

fn tiles_of(text: &str) -> Result<Vec<u8>> {
    let read =
        |field| tile(field).with_context(|| format!("{} is not a tile", text::quoted(field)));
    fields(text).take(CELLS).map(read).collect()
}

/// The blank is also written as 16, as `x`, or as a mark such as `_`.
fn tile(field: &str) -> Option<u8> {
    let is_mark = field.chars().all(|mark| "_-.*xX□".contains(mark));
    let number = if is_mark { Some(0) } else { field.parse().ok() };
    number.filter(|&number| number <= 16).map(|number: u8| number % 16)
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |mark: char| mark.is_whitespace() || ",;/|│║()[]{}\"'".contains(mark);
    text.split(is_gap).filter(|field| !field.is_empty())
}

/// A comment opens only at the start of a word, and `#7` is an id.
fn without_comment(line: &str) -> &str {
    let after_blanks = line.match_indices(char::is_whitespace).map(|(at, blank)| at + blank.len());
    let opens_comment = |&at: &usize| match line[at..].strip_prefix('#') {
        Some(rest) => !rest.starts_with(char::is_numeric),
        None => line[at..].starts_with("//"),
    };
    &line[..[0].into_iter().chain(after_blanks).find(opens_comment).unwrap_or(line.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15";
    const ROWS: &str = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 0 15";
    const BOARD: Board = 0xf0ed_cba9_8765_4321;

    type Found<'a> = Vec<(&'a str, Board)>;

    /// The id and the board of each puzzle, and the lines that were skipped.
    fn read_all(text: &str) -> Result<(Found<'_>, Vec<usize>)> {
        let (mut reader, mut puzzles, mut skipped) = (PuzzleReader::new(text), vec![], vec![]);
        while let Some(Puzzle { id, board, .. }) = reader.read(|line| skipped.push(line))? {
            puzzles.push((id.unwrap_or_default(), board));
        }
        Ok((puzzles, skipped))
    }

    #[test]
    fn a_board_is_the_same_however_it_is_typed() {
        let framed = |rule: &str, bar: &str| {
            let rows = ROWS.replace(' ', bar).replace('\n', &format!("{bar}\n{rule}\n{bar}"));
            format!("{rule}\n{bar}{rows}{bar}\n{rule}")
        };
        let nested = |gap| format!("[[{}]]", ROWS.replace(' ', ", ").replace('\n', gap));
        let blanks = ["_", "__", ".", "-", "*", "x", "16", "00"];
        let forms = [
            LINE.into(),
            ROWS.into(),
            LINE.replace(' ', ","),
            ROWS.replace(' ', ";"),
            ROWS.replace(' ', "\t").replace('\n', " # a row\n\n"),
            ROWS.replace('\n', " / "),
            format!("# 1 2 3 4\n{LINE} optimal: 1"),
            nested("], ["),
            nested("],\n ["),
            framed("+----+----+", " | "),
            framed("├──┼──┤", "│"),
        ];
        for form in forms.into_iter().chain(blanks.map(|it| ROWS.replace(" 0", &format!(" {it}"))))
        {
            let twice = format!("{form}\n{form}");
            assert_eq!(read_all(&twice).unwrap(), (vec![("", BOARD); 2], vec![]), "{form}");
        }
    }

    #[test]
    fn ids_are_kept_and_titles_are_skipped() {
        for (before, id) in [
            ("15 ", "15"),
            ("99,", "99"),
            ("x ", "x"),
            ("#7 ", "#7"),
            ("set#a ", "set#a"),
            ("Board #7: ", "Board #7"),
            ("set/7 ", "set/7"),
            ("a:b ", "a:b"),
            ("Puzzle 15: ", "Puzzle 15"),
            ("Puzzle 15:\n", "Puzzle 15"),
            ("start = [\n", "start"),
        ] {
            for text in [LINE, ROWS].map(|tiles| format!("{before}{tiles}")) {
                assert_eq!(read_all(&text).unwrap(), (vec![(id, BOARD)], vec![]), "{text}");
            }
        }
        let titled = format!("My puzzles\n2\n{ROWS}\n4 4\n{LINE}");
        assert_eq!(read_all(&titled).unwrap(), (vec![("", BOARD); 2], vec![1, 2, 7]));
    }

    #[test]
    fn a_damaged_board_is_named() {
        for (text, message) in [
            ("\n7 0 1 2", "line 2: the board ends after 1 of its 4 rows"),
            ("1 2 3\n4 5 6\n7 8 0", "line 1: expected a board of 16 tiles or a row of 4"),
            (&LINE.replace(" 0", ""), "line 1: expected a board of 16 tiles or a row of 4"),
            (&LINE.replace("15", "14"), "line 1: tile 15 is missing"),
            (&LINE.replace("15", "51"), "line 1: \"51\" is not a tile"),
            (&ROWS.replace(" 0", "  "), "line 1: row 4 of the board, on line 4: expected 4 tiles"),
            (&ROWS.replace('6', "b"), "line 1: row 2 of the board, on line 2: \"b\" is not a tile"),
            (&format!("0 {} _", LINE.replace(" 0", "")), "line 1: the first 0 may be an id"),
        ] {
            let error = format!("{:#}", read_all(text).unwrap_err());
            assert!(error.starts_with(message), "{error}");
        }
    }
}
