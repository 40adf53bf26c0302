//! Facts from outside the project.

/// OEIS A092113.
pub const NINE_PANCAKES: [u64; 11] =
    [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804];

/// OEIS A089473.
pub const EIGHT_PUZZLE: [u64; 32] = [
    1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
    16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
];

/// One of the two boards in that table's last layer, 31 moves from the goal.
pub const HARDEST_BOARD: [u8; 9] = [8, 0, 6, 5, 4, 7, 2, 3, 1];

/// Slides `tiles` in turn on [`HARDEST_BOARD`], without the plugin's help.
pub fn assert_solves_hardest_board(tiles: &[u8]) {
    let mut board = HARDEST_BOARD;
    for &tile in tiles {
        let [from, to] = [tile, 0].map(|tile| board.iter().position(|&at| at == tile).unwrap());
        assert_eq!((from / 3).abs_diff(to / 3) + (from % 3).abs_diff(to % 3), 1);
        board.swap(from, to);
    }
    assert_eq!((board, tiles.len()), ([0, 1, 2, 3, 4, 5, 6, 7, 8], 31));
}
