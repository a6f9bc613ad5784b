//! One game from its tokens: the tags, a start in any notation, the moves and the result.

use super::{
    movetext::Movetext,
    tags::{self, Tags},
};
use crate::{
    game::{Game, Outcome, Position, Rules, Square},
    notation::{
        self, Dialect, Notation, ParseError, Problem, Token, excerpt, foreign, moves::RESULT, start,
    },
    records::{GameTree, Reading, Record, link},
};

/// The game that `tokens` give, or `None` if they name no position and no move.
pub(in crate::records) fn read(
    dialect: Dialect,
    tokens: &[Token],
) -> Result<Option<Reading>, ParseError> {
    if let links @ [_, ..] = &links(tokens)?[..] {
        return link::read(links, dialect);
    }
    let tags = read_tags(tokens)?;
    let movetext = Movetext::new(tokens, dialect.keeps_variations)?;
    let is_startpos = tokens.iter().any(|token| token.word() == Some("startpos"));
    if !tags.is_game && !is_startpos && movetext.words.iter().all(|&word| word == RESULT) {
        return Ok(None);
    }
    refuse_comments_in_a_command(tokens)?;

    let stated = stated_result(&tags, tokens)?;
    let told = Dialect { rules: dialect.rules.or(tags.rules), ..dialect };
    let (start, words) = match tagged_start(&tags, told)? {
        Some(start) => (Some(start), &movetext.words[..]),
        None => start::read(&movetext.words, told)?,
    };
    let start = start.unwrap_or_else(|| Position::new(told.rules.unwrap_or(told.usual_rules)));
    let is_uttt_org = tags.is_uttt_org && words.iter().any(|word| is_board_cell(word));
    let notation = if is_uttt_org { Notation::BoardCell } else { dialect.notation };

    let skipped = movetext.words.len() - words.len();
    let mut played = movetext.play(start, skipped, notation)?;
    let mut note = None;
    if let Some((stated, rules)) = rules_for_result(&played.game, stated)? {
        let stated = notation::result(Some(stated));
        note = Some(if dialect.rules.is_some() {
            format!(
                "its result, {stated}, holds under {rules} rules, and not under those asked for"
            )
        } else {
            played = movetext.play(start.with_rules(rules).unwrap_or(start), skipped, notation)?;
            format!(
                "its result, {stated}, holds only under {rules} rules, so it is read under those"
            )
        });
    }

    let outcome = played.game.position().outcome();
    let tree = GameTree::new(played.game.clone());
    let mut record = Record { tree, result: outcome.or(stated), ..tags.record };
    record.opening_plies = record.opening_plies.map(|plies| plies.min(record.tree.end()));
    if record.result != outcome {
        tags::read_reason(&mut record);
    }
    let nodes: Vec<usize> = (0..=record.tree.end()).collect();
    movetext.annotate(&played, &nodes, notation, &mut record)?;
    Ok(Some(Reading { record, note }))
}

/// The links that stand for the whole text. Words may stand round them, but no moves of their own.
fn links(tokens: &[Token]) -> Result<Vec<&str>, Problem> {
    let is_link = |token: &Token| matches!(token, Token::Link(_));
    if !tokens.iter().any(is_link) {
        return Ok(Vec::new());
    }
    // In a sentence, but not in a game, a link in brackets is still what is meant.
    let is_game =
        tokens.iter().any(|token| matches!(token, Token::Tag { .. } | Token::Number { .. }));
    let places: Vec<&Token> =
        if is_game { main_line(tokens).collect() } else { tokens.iter().collect() };
    let mut links = Vec::new();
    for (place, token) in places.iter().enumerate() {
        let Token::Link(link) = token else { continue };
        let is_move = |word: &str| word.parse::<Square>().is_ok() || is_board_cell(word);
        if [0, place + 1].iter().filter_map(|&place| places.get(place)?.word()).any(is_move) {
            return Err(Problem::Malformed(
                "link",
                "moves stand beside it; give one or the other".into(),
            ));
        }
        links.push(link.as_str());
    }
    Ok(links)
}

const fn is_board_cell(word: &str) -> bool {
    matches!(word.as_bytes(), [b'1'..=b'9', b'-', b'1'..=b'9'])
}

/// The tokens outside all variations.
pub(super) fn main_line(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let mut depth = 0_u32;
    tokens.iter().filter(move |token| {
        match token {
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => return depth == 0,
        }
        false
    })
}

fn read_tags(tokens: &[Token]) -> Result<Tags<'_>, ParseError> {
    let mut tags = Tags::default();
    for token in tokens {
        match token {
            Token::Tag { name, value } => tags.add(name, value)?,
            Token::Bad(problem) => return Err(problem.clone().into()),
            _ => {}
        }
    }
    Ok(tags)
}

/// A program that sends a `position` command means every word of it.
fn refuse_comments_in_a_command(tokens: &[Token]) -> Result<(), Problem> {
    let is_command = tokens.first().and_then(Token::word) == Some("position");
    let hides_words =
        |token: &Token| matches!(token, Token::Comment(_) | Token::Open | Token::Tag { .. });
    if is_command && tokens.iter().any(hides_words) { Err(Problem::Comment) } else { Ok(()) }
}

/// The result in the tag, or after the moves.
fn stated_result(tags: &Tags, tokens: &[Token]) -> Result<Option<Outcome>, Problem> {
    let last = main_line(tokens).find_map(|token| match token {
        Token::Result(result) => *result,
        _ => None,
    });
    match (tags.record.result, last) {
        (tagged @ Some(_), Some(_)) if tagged != last => {
            let why = format!("its moves are followed by {}", notation::result(last));
            Err(Problem::WrongResult(notation::result(tagged), why))
        }
        (tagged, _) => Ok(tagged.or(last)),
    }
}

/// The other rule set, with the `stated` result, if that is what the end of `game` takes to give it.
fn rules_for_result(
    game: &Game,
    stated: Option<Outcome>,
) -> Result<Option<(Outcome, Rules)>, Problem> {
    let end = game.position();
    let Some((stated, outcome)) = stated.zip(end.outcome()).filter(|(stated, own)| stated != own)
    else {
        return Ok(None);
    };
    let gives_it =
        |&rules: &Rules| end.with_rules(rules).and_then(|end| end.outcome()) == Some(stated);
    match Rules::ALL.into_iter().find(gives_it) {
        Some(rules) => Ok(Some((stated, rules))),
        None => Err(Problem::WrongResult(notation::result(Some(stated)), outcome.to_string())),
    }
}

/// The start that a `FEN` or a `Position` tag gives.
fn tagged_start(tags: &Tags, dialect: Dialect) -> Result<Option<Position>, ParseError> {
    let malformed = |why: String| Problem::Malformed("PGN", why).into();
    let Some(text) = tags.fen.or(tags.position) else {
        let why = "its SetUp tag says that it has a start, but it has no FEN tag";
        return if tags.is_set_up { Err(malformed(why.into())) } else { Ok(None) };
    };
    let tokens = notation::tokens(text);
    let words: Vec<&str> = tokens.iter().filter_map(Token::word).collect();
    if tags.fen.is_none() && words.len() < 4 {
        return foreign::read_uttt_org(&words, dialect.rules.or(Some(dialect.usual_rules)))
            .map(Some);
    }
    match start::read(&words, dialect)? {
        (None, ["startpos"]) => Ok(None),
        (Some(start), []) => Ok(Some(start)),
        _ => Err(malformed(format!("its start, {}, is not a position", excerpt(text)))),
    }
}
