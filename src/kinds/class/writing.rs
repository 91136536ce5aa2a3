//! A class's starter and driver.

use itertools::Itertools;

use super::calls::Calls;
use super::forms::{Filling, Forms};
use super::spelling::Spelling;
use crate::input::Part;
use crate::kinds::function::call::Call;
use crate::kinds::function::code::indented;
use crate::kinds::function::driver::Driver;
use crate::kinds::function::signature::{self, Signature};
use crate::language::SourceFile;
use crate::syntax::Grammar;

const OBJECT: &str = "judge_object";

/// The first lines of the constructor, of each method and, in C, of the function that frees the object.
pub fn headings(calls: &Calls, spelling: &Spelling) -> Vec<String> {
    let (dialect, forms) = (spelling.dialect, Forms::of(spelling.dialect));
    let class = Filling { class: &spelling.class, ..Filling::default() };
    let parameters = |signature: &Signature, has_receiver: bool| {
        let receiver = forms.receiver.filter(|_| has_receiver).map(|form| class.fill(form));
        receiver.into_iter().chain((dialect.parameters)(signature)).join(", ")
    };
    let heading = |signature: &Signature, name: &str| (dialect.heading)(signature, name, &parameters(signature, true));

    let list = &parameters(&calls.constructor, dialect.grammar == Grammar::Python);
    let mut headings = vec![Filling { name: &spelling.create, list, ..class }.fill(forms.constructor)];
    headings.extend(calls.methods.iter().zip(&spelling.methods).map(|(method, name)| heading(&method.signature, name)));
    headings
        .extend(spelling.destroy.iter().filter(|_| forms.has_prefixes).map(|it| heading(&Signature::default(), it)));
    headings
}

pub fn starter(calls: &Calls, spelling: &Spelling) -> SourceFile {
    let (dialect, forms) = (spelling.dialect, Forms::of(spelling.dialect));
    let stubs = headings(calls, spelling).iter().map(|heading| (dialect.stub)(heading)).join("\n");
    let list = &if forms.has_prefixes { stubs } else { indented(&stubs) };
    let class = Filling { class: &spelling.class, list, ..Filling::default() }.fill(forms.starter);
    let name = match dialect.grammar {
        Grammar::Java => format!("{}.java", spelling.class),
        _ => dialect.starter_file.into(),
    };
    SourceFile::new(name, &*(dialect.node_comment(&Signature::nodes(calls.signatures())) + &class))
}

/// It reads a line, makes that call, and forgets the line.
pub fn driver(calls: &Calls, spelling: &Spelling) -> Driver {
    let (dialect, forms, input) = (spelling.dialect, Forms::of(spelling.dialect), &calls.input);
    let style = &dialect.style;
    let named = |name| Filling { class: &spelling.class, name, object: OBJECT, list: "" };

    let is_calls = |part: &Part| matches!(part, Part::Block(id) if *id == calls.block);
    let before_calls = input.grammar().split(is_calls).next().unwrap_or_default();
    let mut body = style.lines(input, before_calls);
    let arguments = (dialect.arguments)(&calls.constructor);
    let create = Filling { list: &arguments.expressions.join(", "), ..named(&spelling.create) }.fill(forms.create);
    body.extend(arguments.statements.iter().chain([&create]).map(|statement| format!("{statement}\n")));

    let mut branches = Vec::new();
    for (method, name) in calls.methods.iter().zip(&spelling.methods) {
        let (signature, callee, label) = (&method.signature, &named(name).fill(forms.callee), &method.label());
        let call = Call { signature, callee, object: forms.has_prefixes.then_some(OBJECT), label, is_last: false };
        let mut code = style.rest_of_line(input, &method.parts) + &call.write(dialect);
        code.extend(signature.arguments.iter().map(|argument| style.step(&format!("forget({})", argument.variable))));
        branches.push((&*method.name, code));
    }
    body += &style.while_has_line(&style.by_first_word(&branches));
    body.extend(spelling.destroy.iter().map(|name| named(name).fill(forms.destroy)));
    Driver::new((dialect.frame)(input.variables.len(), &signature::usual_booleans(), &body), calls.signatures())
}
