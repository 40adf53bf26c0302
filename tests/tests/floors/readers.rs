//! Files as people save them, and broken ones.

use std::io::{self, Read};

use halloween::{
    Cell, Claim, ClaimReader, Floor, FloorReader, Note, ReadError, ScenarioReader, read_map,
    read_scenario, read_terrain,
};
use search_tests::floor_oracle::drawn;

pub const FLOORS: &str =
    "6 4 2\n######\n#a  B#\n#b# A#\n######\n7 3 1\n#######\n#A   a#\n#######\n0 0 0\n";
pub const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n@.TW\n.GSO\n";
pub const SCENARIO: &str =
    "version 1\n0\tm.map\t4\t2\t0\t1\t2\t1\t2\n0\tm.map\t4\t2\t2\t1\t0\t1\t2.5\n";
pub const CLAIMS: &str =
    "{\"floor\":1,\"status\":\"optimal\",\"steps\":1,\n\"paths\":[[[0,0],[1,0]]]}\n7\n-1\n?\n";

fn floors(bytes: impl Read) -> Result<Vec<Floor>, ReadError> {
    FloorReader::new(bytes).collect()
}

fn crowd(
    map: impl AsRef<[u8]>,
    scenario: impl AsRef<[u8]>,
    agents: Option<usize>,
) -> Result<Floor, ReadError> {
    read_scenario(scenario.as_ref(), read_map(map.as_ref())?, agents)
}

pub fn claims(bytes: impl Read) -> Result<Vec<Claim>, ReadError> {
    ClaimReader::new(bytes).collect()
}

pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let units =
        || format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().collect::<Vec<_>>();
    let ends = ["\r\n", "\r", "\n\n", " \t\n", "\n    "].map(|end| text.replace('\n', end));
    let others =
        [text.replacen('\n', "\r\n", 2), format!("\u{feff}{text}"), text.trim_end().into()];
    let mut forms: Vec<Vec<u8>> = ends.into_iter().chain(others).map(String::into_bytes).collect();
    forms.push(units().into_iter().flat_map(u16::to_le_bytes).collect());
    forms.push(units().into_iter().flat_map(u16::to_be_bytes).collect());
    forms
}

#[track_caller]
pub fn assert_error<T: std::fmt::Debug>(result: Result<T, ReadError>, line: u64, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.line() == line && error.message().contains(cause), "{error}");
}

#[test]
fn every_reader_takes_every_saved_form() {
    let expected = floors(FLOORS.as_bytes()).unwrap();
    assert_eq!(expected[1], drawn("@@@@@@@/@.....@/@@@@@@@", &[[(5, 1), (1, 1)]]));
    for form in saved_forms(FLOORS) {
        assert_eq!(floors(&form[..]).unwrap(), expected);
    }
    for (map, scenario) in saved_forms(MAP).into_iter().zip(saved_forms(SCENARIO)) {
        let expected = drawn("@.@@/...@", &[[(0, 1), (2, 1)], [(2, 1), (0, 1)]]);
        assert_eq!(crowd(map, scenario, None).unwrap(), expected);
    }
    let expected = claims(CLAIMS.as_bytes()).unwrap();
    assert_eq!(expected.len(), 4);
    for form in saved_forms(CLAIMS) {
        assert_eq!(claims(&form[..]).unwrap(), expected);
    }
    assert_eq!(claims(CLAIMS.replace("optimal", " Optimal ").as_bytes()).unwrap(), expected);
}

#[test]
fn floors_may_be_typed_or_pasted() {
    let typed = [
        FLOORS.replace("0 0 0\n", ""),
        FLOORS.replace("  ", ".."),
        FLOORS.replace("#\n#", "#\n      \n#"),
        FLOORS.replace(' ', "\u{a0}"),
        FLOORS.replace(' ', "\u{3000}").replace('#', "＃").replace('7', "７").replace('a', "ａ"),
        format!("Sample Input 1\n\n{FLOORS}Sample Output\n4\n"),
    ];
    for text in typed {
        assert_eq!(floors(text.as_bytes()).unwrap(), floors(FLOORS.as_bytes()).unwrap(), "{text}");
    }
    let walled_above =
        FloorReader::new("4 2 1\n#aA#\n    \n2 1 1\naA".as_bytes()).map(Result::unwrap);
    assert_eq!(walled_above.map(|floor| floor.height()).collect::<Vec<_>>(), [2, 1]);
    let open = drawn("..../.@../....", &[[(1, 0), (2, 1)]]);
    assert_eq!("4 3 1\n a  \n #A \n    \n".parse::<Floor>().unwrap(), open);
}

#[test]
fn text_around_floors_is_skipped_with_a_note() {
    let expected = floors(FLOORS.as_bytes()).unwrap();
    for text in [
        "# TODO",
        "## A",
        "2026-03-14",
        "14/03/2026 10:30",
        "2",
        "Case 2:",
        "```",
        "// 6 4 2",
        "############",
        "a goes to A.\nb goes to B.",
        "样例输入",
    ] {
        let file = FLOORS.replace("7 3 1", &format!("{text}\n7 3 1")).replace("0 0 0", text);
        let file = format!("{text}\n{file}");
        let mut reader = FloorReader::new(file.as_bytes());
        assert_eq!(reader.by_ref().collect::<Result<Vec<_>, _>>().unwrap(), expected, "{text}");
        let lines = text.lines().count() as u64;
        assert!(reader.take_notes().iter().map(Note::line).eq([1, 6 + lines, 10 + 2 * lines]));
    }
    for comment in [" // w h n", "# 2 ghosts", " (sample 1)", ";", " first"] {
        let file = FLOORS.replace("6 4 2", &format!("6 4 2{comment}"));
        assert_eq!(floors(file.as_bytes()).unwrap(), expected, "{comment}");
    }
}

#[test]
fn a_stray_line_of_spaces_never_changes_a_floor() {
    let (mut read, mut refused) = (0, 0);
    for clean in [
        "5 3 1\na.#.A\n..#..\n.....",
        "5 3 1\na # A\n  #  \n     ",
        "5 3 1\n     \n a#A \n  #  ",
        "5 3 1\n##a##\n     \n##A##",
        "5 3 1\n#####\n#a A#\n#####",
    ] {
        let expected = floors(format!("{clean}\n{FLOORS}").as_bytes()).unwrap();
        for (at, spaces) in (1..=4).flat_map(|at| [4, 5, 6].map(|spaces| (at, spaces))) {
            let (mut lines, stray) = (clean.lines().collect::<Vec<_>>(), " ".repeat(spaces));
            lines.insert(at, &stray);
            let file = format!("{}\n{FLOORS}", lines.join("\n"));
            match floors(file.as_bytes()) {
                Ok(found) => {
                    assert_eq!(found, expected, "{file}");
                    read += 1;
                }
                Err(error) => {
                    assert!(clean.contains("     "), "{error} in {file}");
                    refused += 1;
                }
            }
        }
    }
    assert!(read > refused, "{read} {refused}");
}

#[test]
fn a_broken_floor_names_its_line_and_cause() {
    let broken = |from, to| floors(FLOORS.replace(from, to).as_bytes());
    assert_error(broken("A   a", "A a"), 8, "web page");
    assert_error(broken("A   a", "A    a"), 8, "8 wide");
    assert_error(broken("A   a", "A \u{1b} a"), 8, r"'\u{1b}'");
    assert_error(broken("A   a", "A a a"), 8, "repeated");
    assert_error(broken("A   a", "A b a"), 8, "past the 1 ghost");
    assert_error(broken("A   a", "    a"), 6, "'A' is missing");
    assert_error(broken("7 3 1", "7 3"), 6, "three whole numbers");
    for header in ["7 3 1 1", "7 3 1.5", "7 3 1x", "-7 3 1", "7x3 1", "7,3,1", "seven 3 1"] {
        assert_error(broken("7 3 1", header), 6, "three whole numbers");
    }
    assert_error(broken("7 3 1\n", ""), 6, "header is missing");
    assert_error(broken("7 3 1", "Second floor"), 7, "header is missing");
    assert_error(broken("7 3 1", "7 2 1"), 9, "too few rows");
    assert_error(broken("7 3 1", "7 4 1"), 10, "cut off");
    assert_error(broken("7 3 1", "7 4097 1"), 6, "4096");
    assert_error(broken("7 3 1", "7 3 27"), 6, "26");
    assert_error(broken("6 4 2\n", ""), 1, "header is missing");
    assert_error(floors(&FLOORS.as_bytes()[..20]), 3, "cut off");
    assert_error(floors("3 2 1\n   \na#A\n.#\n0 0 0".as_bytes()), 4, "2 wide");
    assert_error(floors(io::empty()), 1, "empty");
}

#[test]
fn endless_input_is_refused() {
    assert_error(floors(io::repeat(b'#')), 1, "longer than");
    assert_error(read_map(io::repeat(0)), 1, "longer than");
    assert_error(claims(io::repeat(b'7')), 1, "too long");
}

#[test]
fn moving_ai_files_come_in_several_dialects() {
    let expected = crowd(MAP, SCENARIO, None).unwrap();
    let scenarios = [
        SCENARIO.replace("version 1\n", ""),
        SCENARIO.replace("version 1", "version 1.0"),
        SCENARIO.replace('\t', " "),
        SCENARIO.replace("m.map\t4\t2", "my maps/m.map\t0\t0"),
        SCENARIO.replace("version 1\n", "").replace("\t4\t2", ""),
        SCENARIO.replace("version 1", "version 0").replace("m.map\t4\t2", "my own old m.map"),
        SCENARIO.replace('\t', ",").replace('\n', ",,\n,,,\n").replace("2.5", "\"2,5\""),
        SCENARIO.replace('\t', ";").replace("2.5", "2,5").replace("m.map", "\"a;b.map\""),
        SCENARIO.replace("\t4\t2", "\t4.0\t2.0").replace('\n', " # 1 2 3\n"),
        SCENARIO.replace("\n0", "\nbucket map w h sx sy gx gy length\n0"),
        SCENARIO.replace("\n0", "\n-"),
        SCENARIO.replace("\n0", "\n?").replace("m.map", "my maps/m.map"),
        SCENARIO.replace("2.5", "2.5\tfirst try, 3"),
        SCENARIO.replace('\n', "\t17\n").replacen("\t17", "", 1),
        SCENARIO.replace('\n', " note\n").replace("version 1", "").replace("\t4\t2", ""),
        "2\n1,0,1,2,\n1,2,1,0,\n".into(),
        "Run 4\n2,\n1, 0, 1, 2\n1, 2, 1, 0".into(),
        format!("2\n{SCENARIO}"),
        format!("2 agents, 2026\n```\n{SCENARIO}```\n"),
    ];
    for scenario in scenarios {
        assert_eq!(crowd(MAP.replace("type octile\n", ""), scenario, None).unwrap(), expected);
    }
    for mark in ["#", "# ", "//", "% ", ";", "-- "] {
        let scenario = SCENARIO.replace("\n0", &format!("\n{mark}0 m.map 4 2 1 1 1 0 1\n0"));
        assert_eq!(crowd(MAP, scenario, None).unwrap(), expected, "{mark}");
    }
    for map in [
        MAP.to_lowercase(),
        MAP.replace('S', "E"),
        MAP.replace("GS", "hb"),
        MAP.replace("type octile\nheight 2\nwidth 4\nmap", "2,4"),
        format!("3,2026\n{MAP}"),
        MAP.replace('\n', " // note\n# note\n"),
        format!("Map\n```\n{MAP}```\nDrawn in 2026\n"),
    ] {
        assert_eq!(crowd(&map, SCENARIO, None).unwrap(), expected, "{map}");
    }
    assert_eq!(crowd(MAP, SCENARIO, Some(1)).unwrap().ghosts(), &expected.ghosts()[..1]);
}

#[test]
fn water_is_a_wall_unless_the_terrain_is_read() {
    for form in saved_forms(MAP).into_iter().chain([MAP.to_lowercase().into_bytes()]) {
        assert_eq!(read_map(&form[..]).unwrap(), drawn("@.@@/...@", &[]));
        let terrain = read_terrain(&form[..]).unwrap();
        assert_eq!(terrain.land_and_water(), drawn("@.@./...@", &[]));
        let cells = (0..3).flat_map(|y| (0..9).map(move |x| Cell::new(x, y)));
        let water: Vec<_> = cells.filter(|&cell| terrain.is_water(cell)).collect();
        assert_eq!(water, [Cell::new(3, 0)]);
    }
}

#[test]
fn another_size_is_only_a_note_if_the_scenario_names_this_map() {
    let map = read_map(MAP.as_bytes()).unwrap();
    let scenario = SCENARIO.replace("m.map\t4\t2", "maps\\M.map\t8\t8");
    let reader = |name| ScenarioReader::new(scenario.as_bytes(), &map).map_name(name);
    let mut named = reader("here/m.map");
    assert_eq!(named.read_floor(None).unwrap(), crowd(MAP, SCENARIO, None).unwrap());
    assert!(named.take_notes().iter().map(Note::line).eq([2]));
    assert_error(reader("room.map").read_floor(None), 2, "for a 8x8 map");
}

#[test]
fn a_scenario_gets_one_note_if_it_names_another_map() {
    let map = read_map(MAP.as_bytes()).unwrap();
    let notes = |scenario: &str, name| {
        let mut reader = ScenarioReader::new(scenario.as_bytes(), &map).map_name(name);
        reader.read_floor(None).unwrap();
        reader.take_notes().iter().map(Note::to_string).collect::<Vec<_>>()
    };
    let note = "line 2: the scenario names another map, \"m.map\"";
    assert_eq!(notes(SCENARIO, "room.map"), [note]);
    assert_eq!(notes(&SCENARIO.replace("\t4\t2", "").replace("n 1", "n 0"), "room.map"), [note]);
    assert!(notes(SCENARIO, "maps/M.map").is_empty() && notes("1\n1,0,1,2", "room.map").is_empty());
}

#[test]
fn a_broken_scenario_names_its_row_and_cause() {
    let second_row = |row: &str| crowd(MAP, SCENARIO.replace("4\t2\t2\t1\t0\t1", row), None);
    assert_error(second_row("4 2 0 1 1 1"), 3, "row 2: the start (0,1) is also the start of row 1");
    assert_error(second_row("4 2 1 1 2 1"), 3, "row 2: the goal (2,1) is also the goal of row 1");
    assert_error(second_row("4 2 0 0 1 1"), 3, "on a wall");
    assert_error(second_row("4 2 1 2 1 1"), 3, "off the map; x and y look swapped");
    assert_error(second_row("0 0 0 0 1 1 1"), 3, "expected nine fields");
    assert_error(second_row("2 1 0 1"), 3, "expected nine fields");
    assert_error(second_row("4 2 2 1 0 1.5"), 3, "a whole number");
    assert_error(crowd(MAP, format!("{SCENARIO}0 m.map"), None), 4, "expected nine fields");
    assert_error(crowd(MAP, SCENARIO.replace("version 1", "0 m.map 4 2"), None), 1, "fields");
    assert_error(crowd(MAP, "3\n1,0,1,2\n1,2,1,0", None), 3, "after 2 of its 3 rows");
    assert_error(crowd(MAP, "1\n1,0,1,2\n1,2,1,0", None), 3, "past its count");
    assert_error(crowd(MAP, "2\n1,0,1,2\n1,2,1", None), 3, "expected four fields");
    assert_error(crowd(MAP, "1\n0,1,2,1", None), 2, "the row must come before");
    assert_error(crowd(MAP, "1,0,1,2", None), 1, "needs the number of agents");
    assert_error(crowd(MAP, "version 2", None), 1, "versions 0 and 1");
    assert_error(crowd(MAP, "# nothing", None), 1, "no rows");
    assert_error(second_row("5 2 2 1 0 1"), 3, "for a 5x2 map");
    assert_error(crowd(MAP, SCENARIO, Some(3)), 3, "ends after row 2");
    assert_error(crowd(MAP, SCENARIO, Some(10_001)), 1, "at most 10000");
    assert_error(crowd(MAP, "0 m 0 0 0 1 2 1 2\n".repeat(10_001), None), 10_001, "at most 10000");
    assert_error(crowd(MAP.replace(".GSO", ".GS"), SCENARIO, None), 6, "3 wide");
    assert_error(crowd(MAP.replace(".GSO", "#..#"), SCENARIO, None), 6, "'#' in column 1");
    assert_error(crowd(MAP.replace("height", "heigth"), SCENARIO, None), 4, "height is missing");
    assert_error(crowd(MAP.replace("map\n", ""), SCENARIO, None), 4, "`map`");
    assert_error(crowd(format!("{MAP}...."), SCENARIO, None), 7, "past its height");
    assert_error(crowd(MAP.replace("width 4", "width 4097"), SCENARIO, None), 3, "4096");
}

#[test]
fn broken_claims_name_their_line_and_cause() {
    assert_error(claims(&CLAIMS.as_bytes()[..55]), 1, "cut off");
    let broken = |from, to| claims(CLAIMS.replace(from, to).as_bytes());
    assert_error(broken("[1,0]", "[1,0,0]"), 2, "bad JSON");
    assert_error(broken("optimal", "\\u001b[2J"), 1, r"\u{1b}");
    assert_error(broken("\"steps\":1", "\"steps\":-7"), 1, "`steps` must be a whole number");
    assert_error(broken("-1", "-2"), 4, "\"-2\"");
}
