//! Plays a whole game with the library: `cargo run --release --example best_move`.

use ninefold::{Engine, Limits, Position, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut engine = Engine::new();
    let limits = Limits::default().nodes(20_000);
    let mut position = Position::parse("e5 d6", Rules::Standard)?;

    while let Some(line) = engine.search(&position, &limits)?.lines().first() {
        println!("{} plays {}: {:?}", position.side_to_move(), line.first_move(), line.score());
        position = position.play(line.first_move())?;
    }
    println!("{position}: {}", position.outcome().ok_or("the game should be over")?);
    Ok(())
}
