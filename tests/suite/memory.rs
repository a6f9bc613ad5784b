//! What the binary takes from the machine, as Linux reports it.
#![cfg(target_os = "linux")]

use crate::support::Dialogue;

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
