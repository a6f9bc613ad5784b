//! The files of the browser's board and of the reports, which are built into the program.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// All of `web/src`, by the path within it.
#[derive(rust_embed::Embed)]
#[folder = "web/src"]
pub(crate) struct WebFiles;

/// What a `data:` URL, or the script element around it, would take for something other than text.
const RESERVED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'<');

pub(super) fn text(path: &str) -> String {
    let file = WebFiles::get(path).expect("the file is in web/src");
    String::from_utf8_lossy(&file.data).into()
}

/// An import map that holds each module of `folders` itself, under a name such as `view/dom.js`.
pub(super) fn import_map(folders: &[&str]) -> String {
    let module = |path: &str| {
        let (folder, _) = path.split_once('/').filter(|(own, _)| folders.contains(own))?;
        // Nothing is relative to a `data:` URL, so a neighbour too must go by its name in the map.
        let source = text(path).replace(r#"from "./"#, &format!(r#"from "{folder}/"#));
        let source = source.replace(r#"from "../"#, r#"from ""#);
        let url = format!("data:text/javascript,{}", utf8_percent_encode(&source, RESERVED));
        Some((path.to_owned(), url))
    };
    let imports: BTreeMap<String, String> =
        WebFiles::iter().filter_map(|path| module(&path)).collect();
    serde_json::json!({ "imports": imports }).to_string()
}
