//! What a name in the student's code stands for: something of their own, or something from outside.

use itertools::Itertools;

use super::code::{FunctionId, OwnCode};
use crate::language::paths;
use crate::syntax::Grammar;
use crate::syntax::usage::{Base, Meaning, PYTHON_TYPES, Reference, Role};

/// A name with more definitions than this is taken to mean one of the first, which keeps the call graph small.
const MAX_CALLEES: usize = 64;

/// Neither part is set for a variable of the student's.
#[derive(Default)]
pub struct Target {
    /// The student's functions that it may call.
    pub callees: Vec<FunctionId>,
    pub outside: Option<Outside>,
    /// False if it may be something else than these.
    pub is_certain: bool,
}

pub enum Outside {
    /// With aliases spelled out.
    Path(Vec<String>),
    /// A method, and the type of the value that it is called on if that is known.
    Method { receiver: Option<String>, name: String },
}

pub struct Resolver<'a> {
    pub code: &'a OwnCode,
    pub file: usize,
    pub reference: &'a Reference,
}

impl Resolver<'_> {
    pub fn target(&self) -> Target {
        let path = &self.reference.path[..];
        match &self.reference.base {
            Base::Value(r#type) => self.member(r#type.as_deref(), path),
            Base::Parent => self.inherited(),
            Base::Name | Base::Qualifier => self.named(),
        }
    }

    fn named(&self) -> Target {
        let Self { code, file, reference } = *self;
        let (first, rest) = (&reference.path[0], &reference.path[1..]);
        let has_bare_methods = matches!(code.grammar, Grammar::Java | Grammar::Cpp) && reference.class.is_some();
        let is_bare_call = reference.is_call() && rest.is_empty() && reference.base == Base::Name;
        let methods = if has_bare_methods && is_bare_call { self.methods(first) } else { Vec::new() };
        let own_class = self.of_class(&methods, reference.class.as_deref());
        if !own_class.is_empty() {
            return self.own(own_class, true);
        }
        // C++ writes a function of the staff's namespace as it does a method: `int search::find(...) { ... }`.
        if let (Grammar::Cpp, [.., owner, last]) = (code.grammar, &reference.path[..])
            && reference.base == Base::Qualifier
            && let own @ [_, ..] = &self.of_class(&self.methods(last), Some(owner))[..]
        {
            return self.own(own.into(), true);
        }
        let usage = &code.files[file].usage;
        for meanings in usage.meanings(reference, code.grammar) {
            if let Some(target) = self.bound(meanings.into_iter().map(|meaning| (file, meaning))) {
                return target;
            }
        }
        if let Some(r#type) = code.field(first).filter(|_| has_bare_methods && self.may_be_variable()) {
            return self.member(r#type, rest);
        }
        let has_own_wildcard = usage.wildcards.iter().any(|module| code.is_own_path(module));
        if has_own_wildcard || !matches!(code.grammar, Grammar::Python | Grammar::Rust) {
            let others = code.files.iter().enumerate().filter(|(at, _)| *at != file);
            let exported = others.flat_map(|(at, other)| other.usage.exported(first).map(move |it| (at, it)));
            if let Some(target) = self.bound(exported) {
                return target;
            }
        }
        if let Some(target) = self.bound(code.prelude.iter().flat_map(|it| it.exported(first)).map(|it| (file, it))) {
            return target;
        }
        if code.grammar == Grammar::Cpp && is_bare_call {
            let is_taken_in = |name: &String| {
                code.is_own_path(std::slice::from_ref(name)) || usage.wildcards.iter().any(|it| it.last() == Some(name))
            };
            let mut functions = self.methods(first);
            functions.retain(|function| code.definition(*function).class.as_ref().is_some_and(is_taken_in));
            if !functions.is_empty() {
                return self.own(functions, true);
            }
        }
        let is_nested = code.grammar != Grammar::Python && code.is_own_path(&reference.path);
        match (code.grammar, reference.role) {
            // Of an outer class, or inherited.
            _ if !methods.is_empty() => self.own(methods, code.grammar == Grammar::Java),
            _ if is_nested && !rest.is_empty() && self.reference.base == Base::Qualifier => {
                self.own_path(&reference.path)
            }
            (Grammar::Java | Grammar::Cpp, _) if code.has_type(first) => self.own_path(&reference.path),
            // A variable that is bound in a way that is not followed here.
            (Grammar::Java, Role::Value) if rest.is_empty() => Target::default(),
            (Grammar::Rust, _) if reference.base == Base::Name && !rest.is_empty() => self.member(None, rest),
            (Grammar::Rust, Role::Value) if rest.is_empty() => Target::default(),
            _ => outside(Outside::Path(reference.path.clone())),
        }
    }

    fn may_be_variable(&self) -> bool {
        let Reference { base, path, role, .. } = self.reference;
        let is_other_namespace = match role {
            Role::Type => self.code.grammar != Grammar::Python,
            Role::Call(_) => self.code.grammar == Grammar::Java,
            Role::Value | Role::MethodValue => false,
        };
        *base == Base::Name && !(is_other_namespace && path.len() == 1)
    }

    /// What the reference is, if its first name can have one of these meanings. Each comes with its file.
    fn bound<'m>(&self, meanings: impl Iterator<Item = (usize, &'m Meaning)>) -> Option<Target> {
        let Reference { base, path, role, .. } = self.reference;
        let mut functions = Vec::new();
        let mut types = Vec::new();
        let mut found = None;
        for (file, meaning) in meanings {
            match meaning {
                Meaning::Function(at) if *base == Base::Name && *role != Role::Type => functions.push((file, *at)),
                Meaning::Variable(r#type) if self.may_be_variable() => types.push(r#type.as_deref()),
                Meaning::Function(_) | Meaning::Variable(_) => {}
                Meaning::Type | Meaning::Module => found = Some(self.own_path(path)),
                Meaning::Alias(start) => {
                    let whole = [start, &path[1..]].concat();
                    let is_own = self.code.is_own_path(&whole);
                    found.get_or_insert(if is_own { self.own_path(&whole) } else { outside(Outside::Path(whole)) });
                }
            }
        }
        // A function that always reaches a call of its own name means an overload, such as the library's.
        let is_endless = |function: &FunctionId| {
            Some(*function) == self.reference.site.within.map(|within| (self.file, within))
                && self.code.definition(*function).has_no_branch
        };
        functions.retain(|function| self.takes_arguments(*function) && !is_endless(function));
        if !functions.is_empty() {
            return Some(if path.len() == 1 { self.own(functions, true) } else { Target::default() });
        }
        let agreed = types.iter().copied().all_equal_value().ok().flatten();
        found.or_else(|| (!types.is_empty()).then(|| self.member(agreed, &path[1..])))
    }

    /// A path that starts in a type or a module of the student's.
    fn own_path(&self, path: &[String]) -> Target {
        let code = self.code;
        let Some((last, before)) = path.split_last() else { return Target::default() };
        if code.has_type(last) {
            let name = if code.grammar == Grammar::Python { "__init__" } else { last };
            let mut constructors = self.of_class(&self.methods(name), Some(last));
            constructors.retain(|function| code.definition(*function).is_constructor && self.reference.is_call());
            return self.own(constructors, true);
        }
        if let Some(at) = before.iter().rposition(|name| code.has_type(name)) {
            return self.member(Some(&before[at]), &path[at + 1..]);
        }
        if before.last().is_some_and(|module| code.is_staff_module(module)) {
            return outside(Outside::Path(path.into()));
        }
        let mut functions = self.functions(last);
        let is_in_module =
            |(file, _): &FunctionId| before.last().is_some_and(|it| it == paths::stem(&code.files[*file].name));
        if functions.iter().any(is_in_module) {
            functions.retain(is_in_module);
        }
        // A variable of that module, and then a method.
        if functions.is_empty() && before.len() > 1 {
            self.member(None, &path[before.len() - 1..])
        } else {
            self.own(functions, true)
        }
    }

    /// `path` is some fields and then a last name, after a value of this type.
    fn member(&self, r#type: Option<&str>, path: &[String]) -> Target {
        let Self { code, file, reference } = *self;
        let Some((name, fields)) = path.split_last().filter(|_| code.grammar != Grammar::C) else {
            return Target::default();
        };
        let receiver = fields.last().map_or(r#type, |field| code.field(field).flatten());
        let is_own_type = receiver.is_some_and(|receiver| code.has_type(receiver));
        let is_builtin = code.grammar == Grammar::Python && receiver.is_some_and(|it| PYTHON_TYPES.contains(&it));
        let is_called = matches!(reference.role, Role::Call(_) | Role::MethodValue);
        let may_be_property = code.grammar == Grammar::Python && code.field(name).is_none();
        if !is_called && !is_builtin && !may_be_property {
            return Target::default();
        }
        let mut methods = self.methods(name);
        let of_receiver = self.of_class(&methods, receiver);
        if receiver.is_some_and(|receiver| !code.extends(receiver)) {
            // Another class's method can then only be inherited.
            methods.retain(|method| code.definition(*method).class.as_ref().is_some_and(|class| code.extends(class)));
        }
        let method =
            || Outside::Method { receiver: receiver.filter(|_| !is_own_type).map(String::from), name: name.clone() };
        if !of_receiver.is_empty() {
            let may_be_overridden = receiver.is_some_and(|receiver| code.extends(receiver));
            // Java's arrays have the type of their items here.
            let may_be_array = code.grammar == Grammar::Java && name == "clone";
            self.own(if may_be_overridden { methods } else { of_receiver }, !may_be_array)
        } else if !methods.is_empty() && receiver.is_none_or(|receiver| is_own_type || code.extends(receiver)) {
            // In `def sort(self, items): items.sort()` it may well be the library's.
            let is_inside = reference.site.within.is_some_and(|within| methods.contains(&(file, within)));
            Target { outside: (is_inside && is_called && !is_own_type).then(method), ..self.own(methods, false) }
        } else if (is_called || is_builtin) && !(is_own_type && code.field(name).is_some()) {
            outside(method())
        } else {
            Target::default()
        }
    }

    fn inherited(&self) -> Target {
        let name = &self.reference.path[self.reference.path.len() - 1];
        let mut methods = self.methods(name);
        methods.retain(|method| self.code.definition(*method).class != self.reference.class);
        if methods.is_empty() && self.reference.is_call() {
            return outside(Outside::Method { receiver: None, name: name.clone() });
        }
        // A parent's method is further up each time, so this is no recursion.
        Target::default()
    }

    fn own(&self, callees: Vec<FunctionId>, is_known: bool) -> Target {
        Target { is_certain: is_known && callees.len() == 1 && self.reference.is_call(), callees, outside: None }
    }

    fn takes_arguments(&self, function: FunctionId) -> bool {
        match self.reference.role {
            Role::Call(Some(count)) if self.code.grammar != Grammar::C => {
                self.code.definition(function).arguments.contains(&count)
            }
            _ => true,
        }
    }

    fn candidates(&self, name: &str, is_method: bool) -> Vec<FunctionId> {
        let fits =
            |it: &FunctionId| self.code.definition(*it).class.is_some() == is_method && self.takes_arguments(*it);
        self.code.functions_named(name).iter().copied().take(MAX_CALLEES).filter(fits).collect()
    }

    fn functions(&self, name: &str) -> Vec<FunctionId> {
        self.candidates(name, false)
    }

    fn methods(&self, name: &str) -> Vec<FunctionId> {
        self.candidates(name, true)
    }

    fn of_class(&self, methods: &[FunctionId], class: Option<&str>) -> Vec<FunctionId> {
        methods.iter().copied().filter(|method| self.code.definition(*method).class.as_deref() == class).collect()
    }
}

fn outside(outside: Outside) -> Target {
    Target { callees: Vec::new(), outside: Some(outside), is_certain: true }
}
