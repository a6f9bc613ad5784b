//! Links that hold a game: those of our own page, of uttt.ai and of uttt.org.

use std::{borrow::Cow, collections::BTreeMap};

use super::{GameTree, Reading, pgn};
use crate::{
    game::{Rules, Square},
    notation::{self, Dialect, Notation, ParseError, Problem, Token, excerpt},
};

/// The version of our own links.
const VERSION: &str = "1";

type Fields<'a> = BTreeMap<Cow<'a, str>, Cow<'a, str>>;

fn malformed(why: String) -> ParseError {
    Problem::Malformed("link", why).into()
}

/// The game of the one among `links` that has any. A link knows its own notation and rules.
pub(super) fn read(links: &[&str], dialect: Dialect) -> Result<Option<Reading>, ParseError> {
    let mut games = links.iter().filter_map(|link| read_one(without_punctuation(link), dialect));
    match (games.next(), games.next()) {
        (None, _) => Err(Problem::Link(excerpt(links[0])).into()),
        (Some(game), None) => game,
        (Some(_), Some(_)) => Err(malformed("there are two; give one game at a time".into())),
    }
}

/// `link` without the end of the sentence or the brackets that it stands in.
fn without_punctuation(link: &str) -> &str {
    let mut link = link.split(['"', '>', '\u{201d}']).next().unwrap_or(link);
    let mut surplus = link.matches(')').count().saturating_sub(link.matches('(').count());
    loop {
        link =
            link.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '`', ']', '\u{2019}', '»']);
        match link.strip_suffix(')') {
            Some(shorter) if surplus > 0 => link = shorter,
            _ => return link,
        }
        surplus -= 1;
    }
}

/// `None` if `link` is of no kind that holds a game.
fn read_one(link: &str, dialect: Dialect) -> Option<Result<Option<Reading>, ParseError>> {
    // A link that was copied from a page's source has its ampersands escaped.
    let link = link.replace("&amp;", "&");
    let link = link.as_str();
    let (address, fragment) = link.split_once('#').unwrap_or((link, ""));
    let fragment: Fields = form_urlencoded::parse(fragment.as_bytes()).collect();
    if fragment.contains_key("v") {
        return Some(read_ours(&fragment, dialect));
    }
    let query = address.split_once('?')?.1.to_ascii_lowercase();
    let query: Fields = form_urlencoded::parse(query.as_bytes()).collect();
    let sites =
        [(["state", "actions"], Notation::Names), (["position", "moves"], Notation::BoardCell)];
    let (keys, notation) =
        sites.into_iter().find(|(keys, _)| keys.iter().any(|&key| query.contains_key(key)))?;
    let text = keys.map(|key| query.get(key).map_or("", |value| value)).join(" ");
    Some(read_game(&text, Dialect { notation, usual_rules: Rules::Standard, ..dialect }))
}

fn read_game(text: &str, dialect: Dialect) -> Result<Option<Reading>, ParseError> {
    let tokens = notation::tokens(text);
    if tokens.iter().any(|token| matches!(token, Token::Link(_))) {
        return Err(malformed("it holds another link".into()));
    }
    pgn::read(dialect, &tokens)
}

fn read_ours(fields: &Fields, dialect: Dialect) -> Result<Option<Reading>, ParseError> {
    if fields["v"] != VERSION {
        let version = excerpt(&fields["v"]);
        return Err(malformed(format!(
            "it has version {version}, which this Ninefold does not know"
        )));
    }
    let usual_rules = fields.get("rules").map_or(Ok(Rules::default()), |rules| rules.parse())?;
    let dialect =
        Dialect { usual_rules, notation: Notation::Names, keeps_variations: true, ..dialect };
    let game = fields.get("game").map_or("", |game| game);
    let mut reading =
        read_game(game, dialect)?.ok_or_else(|| malformed("it has no game=".into()))?;
    if let Some(path) = fields.get("at") {
        let why =
            || malformed(format!("its at= is {}, which is no move of its game", excerpt(path)));
        reading.record.focus = Some(follow(&reading.record.tree, path).ok_or_else(why)?);
    }
    Ok(Some(reading))
}

/// The node at the end of `path`, which has the index of each square from the start: `40.32`.
fn follow(tree: &GameTree, path: &str) -> Option<usize> {
    let mut nodes = vec![0];
    for index in path.split_terminator('.') {
        let square = Square::new(index.parse().ok()?)?;
        // A variation may begin with the move whose place it takes.
        let children = nodes.iter().flat_map(|&node| tree.children(node));
        nodes = children.filter(|&(own, _)| own == square).map(|(_, child)| child).collect();
    }
    nodes.first().copied()
}

/// The moves from the start to `node`.
#[cfg(feature = "page")]
pub(crate) fn path_to(tree: &GameTree, node: usize) -> Vec<Square> {
    let nodes = std::iter::successors(Some(node), |&node| Some(tree.parent(node)));
    let moves = nodes.take_while(|&node| node > 0).map(|node| tree.position(node).last_move());
    let mut path: Vec<Square> = moves.flatten().collect();
    path.reverse();
    path
}

/// The end of the page's address that opens `record`, with all that it holds.
#[cfg(feature = "page")]
pub(crate) fn fragment(record: &super::Record) -> String {
    let mut fields = form_urlencoded::Serializer::for_suffix(String::from("#"), 1);
    fields.append_pair("v", VERSION);
    fields.append_pair("rules", record.game().start().rules().name());
    fields.append_pair("game", &pgn::brief(record));
    if let Some(node) = record.focus.filter(|&node| node != record.tree.end()) {
        let path = path_to(&record.tree, node);
        let indices: Vec<String> = path.iter().map(|square| square.index().to_string()).collect();
        fields.append_pair("at", &indices.join("."));
    }
    fields.finish()
}
