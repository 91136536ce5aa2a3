//! The walk that fills a [`Usage`]. Each grammar says what its nodes mean.

use super::{Base, Binding, Construct, Definition, Meaning, Reference, Role, Scope, Site, Usage};
use crate::syntax::{Node, Syntax, children, in_word, is_comment};

/// The walk is recursive, so deeper code is left unread.
const MAX_DEPTH: usize = 300;
/// A name is given only so many meanings in one scope, so that looking it up stays quick.
const MAX_BINDINGS: usize = 64;
/// Types that say nothing about whose methods a value has.
const OPAQUE_TYPES: &str = "auto var decltype unique_ptr shared_ptr weak_ptr optional iterator const_iterator \
    Box Rc Arc Ref RefMut Option Optional Union Any Object object dyn impl";

pub struct Reader<'a> {
    pub syntax: &'a Syntax<'a>,
    pub usage: Usage,
    visit: fn(&mut Reader, Node),
    depth: usize,
    pub scope: usize,
    pub within: Option<usize>,
    pub class: Option<Class>,
}

#[derive(Clone)]
pub struct Class {
    pub name: String,
    /// Whether code that is not in sight may call its methods.
    pub has_parent: bool,
}

/// One step of a path, as a grammar sees it.
pub enum Link<'t> {
    /// What comes before the dot, and the name after it.
    Member(Node<'t>, Node<'t>),
    /// The same for `::`.
    Scoped(Node<'t>, Node<'t>),
    /// It means what this node inside it does.
    Inner(Node<'t>),
    Name,
    This,
    Parent,
    /// Any other expression, with its type if that is plain.
    Value(Option<String>),
}

impl<'a> Reader<'a> {
    pub fn new(syntax: &'a Syntax<'a>, visit: fn(&mut Reader, Node)) -> Self {
        let usage = Usage { scopes: vec![Scope::default()], ..Usage::default() };
        Self { syntax, usage, visit, depth: 0, scope: 0, within: None, class: None }
    }

    pub fn finish(mut self) -> Usage {
        if let Some(root) = self.syntax.root() {
            self.usage.is_complete = !root.has_error();
            self.read(root);
        }
        self.usage
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.syntax.text(node)
    }

    pub fn read(&mut self, node: Node) {
        self.deeper(|reader| (reader.visit)(reader, node));
    }

    /// Every recursive step goes through this.
    pub fn deeper(&mut self, step: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            self.usage.is_complete = false;
            return;
        }
        self.depth += 1;
        step(self);
        self.depth -= 1;
    }

    pub fn read_field(&mut self, node: Node, field: &str) {
        fields(node, field).into_iter().for_each(|part| self.read(part));
    }

    /// Reads the parts of a node, but for those with these names.
    pub fn read_except(&mut self, node: Node, except: &[&str]) {
        let mut cursor = node.walk();
        let mut has_more = cursor.goto_first_child();
        while has_more {
            if cursor.node().is_named() && cursor.field_name().is_none_or(|field| !except.contains(&field)) {
                self.read(cursor.node());
            }
            has_more = cursor.goto_next_sibling();
        }
    }

    pub fn site(&self, node: Node) -> Site {
        Site { line: node.start_position().row + 1, within: self.within }
    }

    pub fn note(&mut self, construct: Construct, node: Node) {
        self.usage.constructs.push((construct, self.site(node)));
    }

    pub fn import(&mut self, path: Vec<String>, node: Node) {
        self.usage.imports.push((path, self.site(node)));
    }

    /// Binds a name in the whole of the current scope.
    pub fn bind(&mut self, name: &str, meaning: Meaning) {
        self.bind_from(name, meaning, 0);
    }

    pub fn bind_from(&mut self, name: &str, meaning: Meaning, from: usize) {
        let bindings = self.usage.scopes[self.scope].names.entry(name.into()).or_default();
        if bindings.len() < MAX_BINDINGS && bindings.iter().all(|known| known.meaning != meaning) {
            bindings.push(Binding { meaning, from });
        }
    }

    pub fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.scope;
        self.scope = self.usage.scopes.len();
        self.usage.scopes.push(Scope { parent: Some(outer), ..Scope::default() });
        inside(self);
        self.scope = outer;
    }

    pub fn class_name(&self) -> Option<String> {
        self.class.as_ref().map(|class| class.name.clone())
    }

    /// `parents` is the text that says what it extends or implements.
    pub fn in_class(&mut self, name: &str, parents: &str, inside: impl FnOnce(&mut Self)) {
        let parents = words(&without_type_arguments(parents));
        let has_parent = parents.iter().any(|parent| parent != "object");
        self.usage.parents.extend(parents);
        let outer = self.class.replace(Class { name: name.into(), has_parent });
        self.scoped(inside);
        self.class = outer;
    }

    /// Adds a definition and reads its inside. One that is no method is bound in the current scope, from `from` on.
    pub fn define(&mut self, mut definition: Definition, from: usize, inside: impl FnOnce(&mut Self)) {
        let place = self.usage.definitions.len();
        match definition.class {
            Some(_) => definition.is_called_implicitly |= self.class.as_ref().is_some_and(|class| class.has_parent),
            None => self.bind_from(&definition.name, Meaning::Function(place), from),
        }
        self.usage.definitions.push(definition);
        let outer = self.within.replace(place);
        self.scoped(inside);
        self.within = outer;
    }

    /// Notes the path that ends in `node`, and reads whatever else is in it.
    pub fn refer(&mut self, node: Node, role: Role, link: for<'t> fn(&mut Reader, Node<'t>) -> Link<'t>) {
        self.refer_from(node, Vec::new(), role, link);
    }

    /// The same for a path that goes on with `names`, the last of them first.
    pub fn refer_from<'t>(
        &mut self,
        mut node: Node<'t>,
        mut names: Vec<Node<'t>>,
        role: Role,
        link: for<'n> fn(&mut Reader, Node<'n>) -> Link<'n>,
    ) {
        let mut is_scoped = false;
        let base = loop {
            match link(self, node) {
                Link::Member(before, name) => {
                    names.push(name);
                    node = before;
                }
                Link::Scoped(before, name) => {
                    is_scoped = true;
                    names.push(name);
                    node = before;
                }
                Link::Inner(inner) => node = inner,
                Link::Name => {
                    names.push(node);
                    break if is_scoped { Base::Qualifier } else { Base::Name };
                }
                Link::This => break Base::Value(self.class_name()),
                Link::Parent => break Base::Parent,
                Link::Value(r#type) => {
                    self.read(node);
                    break Base::Value(r#type);
                }
            }
        };
        let Some(last) = names.first().copied() else { return };
        let path = names.iter().rev().map(|name| self.text(*name).into()).collect();
        self.add_reference(base, path, role, last);
    }

    pub fn add_reference(&mut self, base: Base, path: Vec<String>, role: Role, last: Node) {
        let (site, class) = (self.site(last), self.class_name());
        self.usage.references.push(Reference {
            base,
            path,
            role,
            site,
            scope: self.scope,
            at: last.start_byte(),
            class,
        });
    }

    /// `List` for `java.util.List<T>`, unless the type does not tell what a value is.
    pub fn type_name(&self, node: Node) -> Option<String> {
        let text = self.text(node);
        if text.contains(">::") || text.contains(['|', '(']) {
            return None;
        }
        let head = text.split(['<', '[']).next()?;
        let words = words(head);
        let is_opaque = |word: &String| OPAQUE_TYPES.split_whitespace().any(|opaque| opaque == word);
        let name = words.last().filter(|_| !words.iter().any(is_opaque))?;
        match name.as_str() {
            "Self" => self.class_name(),
            "mut" => None,
            // A parameter of a generic type.
            name if name.len() == 1 && self.class_name().is_none_or(|class| class != name) => None,
            name => Some(name.into()),
        }
    }
}

pub fn fields<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(field, &mut node.walk()).filter(Node::is_named).collect()
}

/// The parts of a node, without comments.
pub fn parts(node: Node) -> Vec<Node> {
    children(node).into_iter().filter(|part| !is_comment(part)).collect()
}

fn without_type_arguments(text: &str) -> String {
    let mut depth = 0;
    let is_outside = |c: &char| {
        depth += i32::from(*c == '<') - i32::from(*c == '>');
        depth == 0
    };
    text.chars().filter(is_outside).collect()
}

/// The names in a path.
pub fn words(path: &str) -> Vec<String> {
    path.split(|c| !in_word(c)).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// A [`Link::Member`] or [`Link::Scoped`] from two named parts of a node.
pub fn pair<'t>(node: Node<'t>, [before, name]: [&str; 2], link: fn(Node<'t>, Node<'t>) -> Link<'t>) -> Link<'t> {
    match (node.child_by_field_name(before), node.child_by_field_name(name)) {
        (Some(before), Some(name)) => link(before, name),
        (None, Some(name)) => Link::Inner(name),
        _ => Link::Name,
    }
}

/// What is inside brackets, if that is one thing.
pub fn unwrapped(node: Node) -> Link {
    match parts(node)[..] {
        [inner] => Link::Inner(inner),
        _ => Link::Value(None),
    }
}
