//! Java: the names of its files, the class that starts, and several readers of `System.in`.

use anyhow::{Result, ensure};

use super::{Changes, PAUSE};
use crate::language::paths::{self, folder, stem};
use crate::language::project::{File, ProgramFiles, Project};
use crate::language::{DRIVER, Language, SourceFile, Unclear};
use crate::syntax::{Function, Grammar, Node, Syntax, children, in_word};

/// From this version on, a `main` needs no class, `static` or arguments.
const COMPACT_SINCE: u32 = 25;

/// Gives each file the name of its public class, as `javac` demands. One without a class is named like one.
pub fn name_after_classes(project: &Project, needs: &ProgramFiles, changes: &mut Changes) -> Result<()> {
    let mut names = Vec::new();
    for &at in &needs.files {
        let (file, outline) = (&project[at], project[at].outline());
        let own = stem(&file.name);
        let is_name = own.chars().all(in_word)
            && own.starts_with(char::is_alphabetic)
            && !outline.globals.iter().any(|class| class == own);
        let is_compact = outline.functions.iter().any(Function::is_free_main);
        let class = match &outline.public_class {
            _ if is_compact && is_name => own,
            _ if is_compact => "Main_",
            Some(class) => class,
            None => own,
        };
        let name = paths::join(folder(&file.name), &format!("{class}.{}", paths::extension(&file.name)));
        ensure!(!names.contains(&name), Unclear(format!("two files hold the class in {name}")));
        if class != own {
            changes.repairs.push(format!("renamed {} to {name}, after its class", file.name));
            changes.renamed.insert(at, name.clone());
        }
        names.push(name);
    }
    Ok(())
}

pub fn start(project: &Project, needs: &ProgramFiles, language: &Language, changes: &mut Changes) {
    let file = &project[needs.files[0]];
    let (outline, own) = (file.outline(), stem(changes.renamed.get(&needs.files[0]).unwrap_or(&file.name)));
    let mains: Vec<_> = outline.functions.iter().filter(|function| function.name == "main").collect();
    let is_called = |main: &Function, name: &str| main.owners.last().is_some_and(|class| class == name);
    let main =
        mains.iter().rev().max_by_key(|main| (main.is_free_main(), is_called(main, own), is_called(main, "Main")));
    let class = main.filter(|main| !main.is_free_main()).map_or(own.into(), |main| main.owners.join("$"));
    if mains.iter().any(|other| Some(&other.owners) != main.map(|main| &main.owners)) && class != own {
        changes.guess = Some(format!("the `main` of {class} was run, but {} has another", file.name));
    }
    changes.class = if outline.package.is_empty() { class } else { format!("{}.{class}", outline.package) };

    let is_new = |main: &&Function| main.is_on_object || file.text[main.heading.clone()].contains("main()");
    let has_own_io = needs.files.iter().any(|at| project[*at].outline().globals.iter().any(|class| class == "IO"));
    let uses_new_io = outline.mentions("IO") && !has_own_io;
    let is_old = || major_version(language).is_some_and(|version| version < COMPACT_SINCE);
    if (main.is_some_and(is_new) || uses_new_io) && is_old() {
        changes.guess = Some(format!("it is written for Java {COMPACT_SINCE}, and this machine has an older one"));
    }
    share_input(project, needs, changes);
    main.into_iter().for_each(|main| last_pause(project, needs.files[0], main, changes));
}

/// A `nextLine()` at the end of `main` keeps a window open on Windows. Here there is no line left for it.
fn last_pause(project: &Project, at: usize, main: &Function, changes: &mut Changes) {
    if !project[at].text[main.span.clone()].contains(".nextLine();") {
        return;
    }
    let syntax = Grammar::Java.parse(&project[at].text);
    let body = syntax.nodes().find(|node| node.byte_range() == main.span).and_then(|it| it.child_by_field_name("body"));
    let statements = body.into_iter().flat_map(children).rev().filter(|it| !it.kind().ends_with("comment"));
    let mut called = statements.map_while(|statement| statement.named_child(0)?.child_by_field_name("name"));
    let last = called.find(|name| syntax.text(*name) != "close");
    let is_scanner = |call: Node| syntax.code.contains(&format!("Scanner {}", syntax.field(call, "object")));
    let has_own = project[at].outline().functions.iter().any(|function| function.name == "nextLine");
    if let Some(name) =
        last.filter(|it| syntax.text(*it) == "nextLine" && !has_own && it.parent().is_some_and(is_scanner))
    {
        changes.edit(at, name.byte_range(), "hasNextLine");
        changes.repairs.push(PAUSE.into());
    }
}

fn major_version(language: &Language) -> Option<u32> {
    let version = &language.toolchain().ok()?.version;
    version.split(|c: char| !c.is_ascii_digit()).find(|number| !number.is_empty())?.parse().ok()
}

/// At a keyboard, input comes a line at a time, so each new `Scanner` gets the next line. From a file the first takes all.
fn share_input(project: &Project, needs: &ProgramFiles, changes: &mut Changes) {
    // These count on getting all of the input at once.
    let reads_blocks = |file: &File| {
        [".ready()", ".available()"].iter().any(|call| file.text.contains(call))
            || file.text.matches(".read(").count() > file.text.matches(".read()").count()
    };
    if needs.files.iter().any(|at| reads_blocks(&project[*at])) {
        return;
    }
    let mut readers = Vec::new();
    let mut may_repeat = false;
    for &at in needs.files.iter().filter(|at| project[**at].text.contains("System.in")) {
        let syntax = Grammar::Java.parse(&project[at].text);
        for node in syntax.nodes().filter(|node| node.kind() == "object_creation_expression") {
            let first = node.child_by_field_name("arguments").and_then(|arguments| arguments.named_child(0));
            if let Some(input) = first.filter(|first| syntax.text(*first) == "System.in") {
                let is_scanner = syntax.field(node, "type").ends_with("Scanner");
                may_repeat = !readers.is_empty() || !is_made_once(&syntax, node, is_scanner, 0);
                readers.push((at, input.byte_range()));
            }
        }
    }
    if may_repeat {
        for (at, span) in readers {
            changes.edit(at, span, format!("{DRIVER}_lines.{DRIVER}_input.in"));
        }
        changes.added.push(SourceFile::new(format!("{DRIVER}_input.java"), include_str!("input.java")));
        let repair = "gave it its input a line at a time, since it has several readers of System.in; use one";
        changes.repairs.push(repair.into());
    }
}

/// Whether it is outside any loop, and in a static field, in `main` or in a method that is called once.
/// Fast readers are wrapped in a class of their own, but a `Scanner` in an object comes with each object.
fn is_made_once(syntax: &Syntax, node: Node, is_scanner: bool, depth: usize) -> bool {
    let decide = |around: Node| match (around.kind(), syntax.field(around, "name")) {
        ("for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement" | "lambda_expression", _) => {
            Some(false)
        }
        ("method_declaration", "main") => Some(true),
        ("method_declaration", name) => {
            let is_call = |it: &Node| it.kind() == "method_invocation" && syntax.field(*it, "name") == name;
            let calls: Vec<_> = syntax.nodes().filter(is_call).collect();
            Some(
                name == "run" && calls.is_empty()
                    || matches!(calls[..], [call] if depth < 4 && is_made_once(syntax, call, is_scanner, depth + 1)),
            )
        }
        ("constructor_declaration", _) => Some(!is_scanner),
        ("field_declaration", _) => Some(!is_scanner || syntax.text(around).contains("static ")),
        _ => None,
    };
    std::iter::successors(node.parent(), Node::parent).take(50).find_map(decide).unwrap_or(true)
}
