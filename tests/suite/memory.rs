//! What the binary takes from the machine, as Linux reports it.
#![cfg(target_os = "linux")]

use crate::support::{Dialogue, Folder, wait_until};

/// A field of `/proc/PID/status`, in MB.
fn megabytes(program: &Dialogue, field: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", program.child.id())).unwrap();
    let value = status.split(field).nth(1).unwrap().split_whitespace().next().unwrap();
    value.parse::<u64>().unwrap() >> 10
}

#[test]
fn the_hash_is_paid_for_before_readyok_and_is_all_that_a_search_takes() {
    for search in ["alphabeta", "mcts"] {
        let mut engine = Dialogue::start("");
        engine.send(&format!("setoption name Search value {search}"));
        engine.send("setoption name Hash value 200\nisready").line("readyok");
        assert!(megabytes(&engine, "VmRSS:") >= 200, "{search}");

        let mut engine = Dialogue::start("");
        engine.send(&format!("setoption name Search value {search}"));
        engine.send("setoption name Hash value 1\ngo nodes 4000000").line("bestmove");
        assert!(megabytes(&engine, "VmHWM:") < 81, "{search}");
    }
}

#[test]
fn an_endless_line_is_not_held() {
    let mut engine = Dialogue::start("");
    engine.send("isready").line("readyok");
    let before = megabytes(&engine, "VmHWM:");
    engine.send(&"e".repeat(50 << 20)).send("isready").line("readyok");
    assert!(megabytes(&engine, "VmHWM:") < before + 10);
}

#[test]
fn positions_are_streamed() {
    let mut show = Dialogue::start("show --as fen --file -");
    let mut peak_after = |thousands: usize| {
        show.send(&("e5 d6 b8 e4\n".repeat(1000 * thousands) + "a1")).line("9/9/9/9/9/9/9/9/x8");
        megabytes(&show, "VmHWM:")
    };
    let early = peak_after(10);
    assert!(peak_after(200) <= early + 1);
}

#[test]
fn a_book_grows_by_little_for_each_position_that_is_searched_and_solved() {
    let folder = Folder::new();
    let start = "x2ox3x/o7o/3o5/7x1/x1o1x2xo/3oo2x1/o3oo3/2x6/x3x4 x 12 a3 moves b9 d8 a6";
    let book = folder.path("b");
    let mut grow =
        Dialogue::start(&format!("book grow {} {start} --nodes 1 --threads 1", book.display()));
    let peak_at = |positions: u64| {
        let shown = || folder.run("book show --book b --json").json();
        wait_until(|| book.exists() && shown()["positions"].as_u64() >= Some(positions));
        megabytes(&grow, "VmHWM:")
    };
    let (early, late) = (peak_at(1), peak_at(1000));
    grow.child.kill().unwrap();
    assert!(late < early + 50, "{early} and {late}");
}
