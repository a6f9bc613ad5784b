//! The page's files, which are built into the program.

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../web/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = &embed![
    "index.html",
    "icon.svg",
    "style/base.css",
    "style/board.css",
    "style/app.css",
    "view/dom.js",
    "view/board.js",
    "view/graph.js",
    "host/channel.js",
    "app/analyse.js",
    "app/app.js",
    "app/exchange.js",
    "app/library.js",
    "app/main.js",
    "app/moves.js",
    "app/notice.js",
    "app/play.js",
    "app/review.js",
    "app/setup.js",
    "app/storage.js",
    "app/tree.js",
];

/// The type and the text of the file at `path`, if there is one.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let &(name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
