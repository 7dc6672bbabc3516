//! The rules of docs/architecture.md that can be read off the source.

use std::path::Path;

const MAY_USE: [(&str, &str); 10] = [
    ("words", ""),
    ("page", "words"),
    ("plan", "words"),
    ("resolve", "words page plan"),
    ("policy", "words page plan"),
    ("proof", "words page plan resolve"),
    ("engine", "words page plan resolve policy proof machine"),
    ("planner", "words page plan resolve policy proof"),
    ("recipe", "words page plan resolve policy proof planner"),
    ("api", "words page plan resolve policy proof engine planner recipe machine"),
];

/// Each source file under a folder, by its path from `src`, with its code.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let read = |path: std::path::PathBuf| {
        if path.is_dir() {
            return sources(&path);
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.lines().take_while(|line| !["#[cfg(test)]", "#[test]"].contains(line));
        let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        vec![(path.strip_prefix("src").unwrap().to_str().unwrap().into(), code.join("\n"))]
    };
    std::fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

/// What follows each `mark` in `code`, up to where `goes_on` says that it ends.
fn after<'a>(code: &'a str, mark: &'a str, goes_on: fn(char) -> bool) -> impl Iterator<Item = &'a str> {
    code.split(mark).skip(1).map(move |rest| rest.split(|c| !goes_on(c)).next().unwrap())
}

/// The modules that a file uses and may not. `super` is a way out of its own module too.
fn strays(file: &str, code: &str) -> Vec<String> {
    let own = file.split(['/', '.']).next().unwrap();
    let (_, allowed) = MAY_USE.iter().find(|(name, _)| *name == own).unwrap_or_else(|| panic!("{own} has no row"));
    let outward = "super::".repeat(file.split('/').count());
    let used =
        ["crate::", &outward].into_iter().flat_map(|mark| after(code, mark, |c| c.is_alphanumeric() || c == '_'));
    let is_allowed = |name: &&str| [own, "prelude"].into_iter().chain(allowed.split_whitespace()).any(|it| it == *name);
    used.filter(|name| !is_allowed(name)).map(|name| format!("{file} uses {name}")).collect()
}

#[test]
fn a_module_uses_only_what_its_row_allows() {
    let files = sources(Path::new("src")).into_iter().filter(|(file, _)| file != "lib.rs" && file != "machine.rs");
    assert_eq!(files.flat_map(|(file, code)| strays(&file, &code)).collect::<Vec<_>>(), [""; 0]);
    for code in
        ["use crate::planner::Proposal;", "use super::super::api;", "use crate::{page, api};", "crate::run_task()"]
    {
        assert_eq!(strays("engine/act.rs", code).len(), 1, "{code}");
    }
}

#[test]
fn vocabulary_is_in_its_tables_and_weights_in_theirs() {
    // A pattern may spell out the little words that it turns on.
    const GRAMMAR: &str = "a an the my me us i am im it its her his this that thats which and or but also then not no do \
        does doesnt is are isnt arent was were been be should to from of for in into onto on at as with using under off \
        out up down back now all their every each new another";
    let is_grammar = |word: &str| GRAMMAR.split(' ').any(|own| own == word);
    let mut strays = Vec::new();
    for (file, code) in sources(Path::new("src")).iter().filter(|(file, _)| !file.starts_with("words/vocabulary")) {
        let lists = after(code, "Phrases(\"", |c| c != '"').filter(|list| !list.split(['|', ' ']).all(is_grammar));
        strays.extend(lists.map(|list| format!("{file}: {list}")));
        let scores = file.starts_with("resolve/") || file.starts_with("planner/rules/cut");
        let figures = code.split(|c: char| !c.is_alphanumeric() && c != '.').filter(|own| scores && own.contains('.'));
        let weights = figures.filter(|own| own.parse::<f32>().is_ok_and(|weight| weight != 0.0 && weight != 1.0));
        strays.extend(
            weights.filter(|own| !own.starts_with('.') && !own.ends_with('.')).map(|own| format!("{file}: {own}")),
        );
    }
    assert_eq!(strays, [""; 0]);
}
