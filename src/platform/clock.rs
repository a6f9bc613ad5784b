//! Measuring time. Bare WebAssembly has no clock, so there the host lends one.

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use lent::{Stopwatch, set_clock};
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use system::Stopwatch;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
mod system {
    use std::time::{Duration, Instant};

    #[derive(Clone, Copy, Debug)]
    pub struct Stopwatch(Instant);

    impl Stopwatch {
        pub const fn is_available() -> bool {
            true
        }

        pub fn start() -> Self {
            Self(Instant::now())
        }

        pub fn elapsed(self) -> Duration {
            self.0.elapsed()
        }
    }
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod lent {
    use std::{sync::OnceLock, time::Duration};

    static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

    /// Lends the engine a clock, such as JavaScript's `performance.now()`. Until then a search
    /// that is limited by time is refused. Only the first call counts.
    pub fn set_clock(now: fn() -> Duration) {
        CLOCK.get_or_init(|| now);
    }

    fn now() -> Duration {
        CLOCK.get().map_or(Duration::ZERO, |now| now())
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Stopwatch(Duration);

    impl Stopwatch {
        pub fn is_available() -> bool {
            CLOCK.get().is_some()
        }

        pub fn start() -> Self {
            Self(now())
        }

        pub fn elapsed(self) -> Duration {
            now().saturating_sub(self.0)
        }
    }
}
