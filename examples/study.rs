//! Analyses, solves and reviews a game with the core alone:
//! `cargo run --release --no-default-features --example study`.

use ninefold::{Engine, Game, Judgement, Limits, Rules};

const GAME: &str = "\
    g6 b9 f8 i4 h3 e7 f2 h6 d7 b3 d8 b4 d3 c8 g5 a4 c2 g4 a3 b8 e6 e9 d9 a7 b2 f5 h4 d2 c6 g9 \
    a9 c9 g8 c4 i3 i9 i8 i6 g7 c3 i7 i2 h5 e5 d4 a2 f1 i1 g3 e2 f6 h8 d6 f3 h7 e1 d1 b1 e3 a1 \
    c1";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = Game::parse(GAME, Rules::Standard)?;
    let positions: Vec<_> = game.turns().map(|(position, _)| position).collect();
    let mut engine = Engine::new();

    engine.set_lines(3)?;
    for line in engine.search(&positions[10], &Limits::default().depth(12))?.lines() {
        println!("At move 6, {} has {:?}", line.first_move(), line.wdl());
    }

    let solution = engine.solve(&positions[40], &Limits::default().nodes(10_000_000))?;
    println!("At move 21, X has {:?}: {:?}", solution.value().ok_or("no proof")?, solution.line());

    let review = engine.review(&game, &Limits::default().nodes(20_000))?;
    for reviewed in review.moves().iter().filter(|own| own.judgement() == Judgement::Blunder) {
        let played = reviewed.played().first_move();
        println!("{played} was a blunder, and {} was best", reviewed.best().first_move());
    }
    Ok(())
}
