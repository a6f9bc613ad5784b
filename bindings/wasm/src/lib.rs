//! The engine as WebAssembly. `web/src/host/engine.js` is the other side of these few calls.
#![cfg(target_family = "wasm")]

use std::{cell::RefCell, sync::atomic::AtomicBool, time::Duration};

use ninefold::{Engine, Limits, host::PageSession};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// The time in milliseconds.
    safe fn now() -> f64;
    /// Hands over some UTF-8, which the host copies before it returns.
    safe fn send(start: *const u8, length: usize);
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<PageSession> = RefCell::new(session());
}

/// A table that is quick to make, and that a phone can spare.
const HASH_MEGABYTES: usize = 16;

fn session() -> PageSession {
    let mut engine = engine();
    // With too little memory for this, the first search says so.
    let _ = engine.set_hash(HASH_MEGABYTES);
    PageSession::new(engine)
}

fn engine() -> Engine {
    ninefold::set_clock(|| Duration::from_secs_f64(now() / 1000.0));
    Engine::new()
}

fn say(text: String) {
    send(text.as_ptr(), text.len());
}

/// Makes room for a request, and says where to write it.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        request.resize(length, 0);
        request.as_mut_ptr()
    })
}

/// Answers the request that has been written. Nothing can interrupt it, so it must be a short one.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    let request = REQUEST.take();
    let request = String::from_utf8_lossy(&request);
    SESSION.with_borrow_mut(|session| session.answer(&request, &AtomicBool::new(false), &mut say));
}

/// Takes what has been written as the file of a built-in book.
#[unsafe(no_mangle)]
extern "C" fn supply_book() {
    SESSION.with_borrow_mut(|session| session.supply_book(REQUEST.take()));
}

/// The same for the built-in puzzles.
#[unsafe(no_mangle)]
extern "C" fn supply_puzzles() {
    SESSION.with_borrow_mut(|session| session.supply_puzzles(&REQUEST.take()));
}

/// Sends the totals of `ninefold bench --json`.
#[unsafe(no_mangle)]
extern "C" fn bench() {
    let reports = engine().bench(&Limits::default()).unwrap_or_default();
    let nodes: u64 = reports.iter().map(|(_, report)| report.nodes()).sum();
    let seconds: f64 = reports.iter().map(|(_, report)| report.time().as_secs_f64()).sum();
    let nps = (nodes as f64 / seconds) as u64;
    say(format!(r#"{{"nodes":{nodes},"nps":{nps},"kernel":"{}"}}"#, Engine::kernel()));
}
