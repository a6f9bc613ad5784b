use ninefold::{Mark, Position, Rules, Square};

use crate::support::{Folder, feed, run, table};

const AFTER_TWO: &str = "9/9/9/3o5/4x4/9/9/9/9 x 2 d6";

fn read(text: &str) -> Position {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn every_notation_reads_to_the_same_position_and_is_written_back() {
    let essence =
        |p: Position| (p.marks(Mark::X), p.marks(Mark::O), p.side_to_move(), p.playable_boards());
    let rows = table("notations");
    let column =
        |index: usize| rows.iter().map(|row| format!("{}\n", row[index])).collect::<String>();
    for row in &rows {
        let links = [
            format!("https://uttt.ai/init?state={}", row[2]),
            format!("uttt.ai/?actions={}&x=1", row[3]),
        ];
        for text in row[1..5].iter().chain(&links) {
            assert_eq!(essence(read(text)), essence(read(&row[0])), "{text}");
            assert_eq!(read(&read(text).to_string()), read(text));
        }
    }
    for (form, index) in [("fen", 1), ("utttai", 2), ("ultimattt", 4)] {
        assert_eq!(
            feed(&format!("show --file - --as {form}"), column(0)).ok().stdout,
            column(index)
        );
    }
    assert_eq!(
        feed("show --file - --as fen --notation codingame", column(5)).ok().stdout,
        column(1)
    );
}

#[test]
fn moves_are_read_as_people_paste_them() {
    for text in [
        "E5, D6",
        "1. e5 d6",
        "1.e5! 1...d6?! *",
        "\u{feff}\u{201c}e5\u{a0}d6\u{201d}",
        "[\"e5\", \"d6\"]",
        "e5; d6;",
        "('e5', 'd6')",
        "[x40o36 ]",
        "position startpos moves e5 moves d6",
        "9/9/9/9/4x4/9/9/9/9 O 1 E5 moves d6",
        "[White \"a \\\"]\\\" b\"]\n\n1. e5 {best; (really)} (1. a1 (1. b2)) d6 $1 ; and so on\n1-0",
        "[FEN \"9/9/9/9/4x4/9/9/9/9 o 1 e5\"] 1... d6 1/2-1/2",
        "[Event unquoted] e5 d6",
    ] {
        assert_eq!(read(text).to_string(), AFTER_TWO, "{text}");
    }
    assert_eq!(read("9/9/9/9/9/9/9/9/9 o 7 - e5").to_string(), "9/9/9/9/4o4/9/9/9/9 x 1 e5");
    assert_eq!(read("[Variant \"codingame\"] e5").rules(), Rules::Codingame);
}

#[test]
fn errors_name_the_cause() {
    for (text, cause) in [
        ("e5 a1", "move 2: a1 is not in the centre board, where O must play"),
        ("e5 e5", "already taken by X"),
        ("e7 e3 e8 e6 e9 d9", "d9 is in the top board, which is closed"),
        ("e5 j4", "'j4' is not a square"),
        ("4 4, 3 3", "different squares on different sites"),
        ("x01", "not a list of uttt.ai actions"),
        ("{e5, d6}", "no position and no moves"),
        ("fen", "no position and no moves"),
        ("2. ?", "no position and no moves"),
        ("uttt.ai/?state=", "no position and no moves"),
        ("e5 $d6", "not a square"),
        ("[Rules \"chess\"] e5", "not a rule set"),
        ("e5 1-0 d6", "one game at a time"),
        ("9/9/9/9/9/9/9/9/xx7 o 1 a1", "X has 2 marks and O has 0"),
        ("9/9/9/9/9/9/9/ooo6/xxx6 x 4 0000", "won by both"),
        ("9/9/9/9/4x4/9/9/9/9 o 1 a1", "last move a1 is not a mark of X"),
        ("9/9/9/9/4x5/9/9/9/9 o 1 e5", "rank 5 has 10 squares"),
        ("9/9/9/9/4x4/9/9/9/9 o 4", "small boards"),
        ("ooo/xx1/x1x o 4 0000", "already won"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn classic_coordinates_count_from_the_top_left() {
    for (text, fen) in [
        ("x01", "3/x2/3 o 1 a2"),
        ("o22", "3/3/2o x 1 c1"),
        ("x20", "2x/3/3 o 1 c3"),
        ("o02", "3/3/o2 x 1 a1"),
        ("o11", "3/1o1/3 x 1 b2"),
        ("0,1", "3/x2/3 o 1 a2"),
        ("X 0 1, (2,2) xb2", "3/xx1/2o o 2 b2"),
    ] {
        assert_eq!(Position::parse(text, Rules::Classic).unwrap().to_string(), fen, "{text}");
    }
    for (text, cause) in [
        ("x00 x11", "it is O's turn, not X's"),
        ("0,3", "not a classic move"),
        ("1", "not a classic move"),
        ("0.1 2.1", "not a classic move"),
        ("e5", "off the board"),
    ] {
        assert!(
            Position::parse(text, Rules::Classic).unwrap_err().to_string().contains(cause),
            "{text}"
        );
    }
}

#[test]
fn no_text_makes_a_parser_panic() {
    let mut seeds: Vec<String> = table("notations").into_iter().flatten().collect();
    seeds.extend(["[FEN \"3/3/3 x 1 -\"] 1. b2 {c} (x) 0-1".into(), "x0,1 o22 ?state=".into()]);
    let mut rng = fastrand::Rng::with_seed(4);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut bytes = rng.choice(&seeds).unwrap().clone().into_bytes();
        for _ in 0..rng.usize(..4) {
            let at = rng.usize(..=bytes.len());
            let noise =
                [rng.u8(..), *rng.choice(b"xo/;@#.[]{}()\"\\ 0189").unwrap()][rng.usize(..2)];
            bytes.splice(at..bytes.len().min(at + rng.usize(..3)), rng.bool().then_some(noise));
        }
        let text = String::from_utf8_lossy(&bytes);
        let rules = [Rules::Standard, Rules::Classic][rng.usize(..2)];
        let _ = (text.parse::<Square>(), text.parse::<Rules>());
        if let Ok(position) = Position::parse(&text, rules) {
            assert_eq!(Position::parse(&position.to_string(), rules), Ok(position));
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn untidy_files_read_like_the_clean_one() {
    let expected = format!("{AFTER_TWO}\n9/9/9/9/9/9/9/9/x8 o 1 a1\n");
    let utf16 = "\u{feff}e5 d6\r\na1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 10] = [
        "\u{feff}e5 d6\r\n\r\n# a comment\r\nA1 # another".into(),
        "e5 d6\ra1\r".into(),
        utf16,
        b"\x93e5\xa0d6\x94,,\n,,\na1\n".into(),
        "My openings (2026)\ne5 d6\na1\n".into(),
        "[Event \"?\"]\n\n1. e5\nd6 *\n\n[Event \"?\"]\n1. a1\n".into(),
        "fen\ne5 d6\na1\n".into(),
        "[Opening book]\ne5 d6\na1\n".into(),
        "Book of 2026/12/25, seed=5\n1. e5 d6\n1. a1\n".into(),
        "[Event \"?\"]\n1. e5 {so it was 1-0\nin the end} d6 *\na1\n".into(),
    ];
    for (index, file) in files.into_iter().enumerate() {
        let output = feed("show --as fen --file -", file).ok();
        assert_eq!(output.stdout, expected, "file {index}");
        assert_eq!(output.stderr.contains("skipped the title"), [4, 6, 7, 8].contains(&index));
    }
}

#[test]
fn numbered_moves_go_on_from_line_to_line() {
    let sheet = "1. e5 d6 # the centre\n2. b8\ne4 3. e2 d5\n1. a1\n";
    let expected = format!("{}\n{}\n", read("e5 d6 b8 e4 e2 d5"), read("a1"));
    let folder = Folder::new();
    folder.write("sheet", sheet);
    assert_eq!(folder.run("show --as fen --file sheet").ok().stdout, expected);
    feed("show --file -", sheet).fails(1, "line 2: these moves go on from an earlier line");
}

#[test]
fn bad_files_are_named_with_the_line_and_the_cause() {
    let folder = Folder::new();
    let long = format!("{}\ne5 d6\n", "e".repeat(2 << 20));
    for (bytes, cause, rest_is_done) in [
        (&b""[..], "f.txt: there are no positions", false),
        (b"\x1f\x8b\x08", "f.txt: this is a gzip file", false),
        (b"\x7fELF\x02\x01\0\0", "f.txt, line 1: this is a binary file", false),
        (b"opening e5\ne5 d6\n", "f.txt, line 1: move 1: 'opening' is not a square", true),
        (b"\n\ne5 a1\ne5 d6\n", "f.txt, line 3: move 2", true),
        (long.as_bytes(), "line 1: the line is longer than 1 MB", true),
    ] {
        folder.write("f.txt", bytes);
        assert_eq!(
            folder.run("show --as fen --file f.txt").fails(1, cause).stdout.contains(AFTER_TWO),
            rest_is_done
        );
    }
    run("show --file missing.txt").fails(1, "missing.txt");
}
