//! A Markdown statement as the LaTeX that a legacy package holds.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// Signs that LaTeX's text fonts lack.
const SIGNS: [(char, &str); 16] = [
    ('≤', "le"),
    ('≥', "ge"),
    ('≠', "ne"),
    ('×', "times"),
    ('·', "cdot"),
    ('⋅', "cdot"),
    ('→', "to"),
    ('←', "gets"),
    ('∞', "infty"),
    ('∈', "in"),
    ('≈', "approx"),
    ('±', "pm"),
    ('∑', "sum"),
    ('⊕', "oplus"),
    ('π', "pi"),
    ('√', "surd"),
];

pub struct Latex {
    pub text: String,
    /// The pictures that it shows, as the Markdown names each and as the LaTeX does.
    pub images: Vec<(String, String)>,
}

pub fn latex(title: &str, markdown: &str) -> Latex {
    let mut out = Latex { text: format!("\\problemname{{{}}}\n\n", escaped(title)), images: Vec::new() };
    let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH).peekable();
    // The package prints the title itself.
    if events.next_if(|event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }))).is_some() {
        events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    }
    let (mut is_verbatim, mut is_first_cell) = (false, true);
    while let Some(event) = events.next() {
        let piece = match event {
            Event::Text(text) if is_verbatim => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) => escaped(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code)),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math) => format!("\\[{math}\\]"),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => "\\newline\n".into(),
            Event::Start(Tag::TableCell) => if std::mem::take(&mut is_first_cell) { "" } else { " & " }.into(),
            Event::Start(Tag::Image { dest_url, .. }) if !dest_url.contains("://") => {
                events.find(|event| matches!(event, Event::End(TagEnd::Image)));
                let name = image_name(out.images.len() + 1, &dest_url);
                out.images.push((dest_url.into_string(), name.clone()));
                format!("\\includegraphics[width=0.6\\textwidth]{{{name}}}")
            }
            Event::Start(Tag::Table(columns)) => {
                format!("\\begin{{tabular}}{{|{}}}\n\\hline\n", "l|".repeat(columns.len()))
            }
            Event::Start(tag) => {
                is_verbatim = matches!(tag, Tag::CodeBlock(_));
                around(tag.to_end()).0.into()
            }
            Event::End(tag) => {
                is_verbatim = false;
                is_first_cell |= matches!(tag, TagEnd::TableHead | TagEnd::TableRow);
                around(tag).1.into()
            }
            Event::InlineHtml(tag) => match &*tag {
                "<sup>" => "\\textsuperscript{",
                "<sub>" => "\\textsubscript{",
                "</sup>" | "</sub>" => "}",
                _ => "",
            }
            .into(),
            _ => String::new(),
        };
        out.text += &piece;
    }
    out
}

fn image_name(number: usize, path: &str) -> String {
    let extension: String = path.rsplit('.').next().unwrap_or_default().matches(char::is_alphanumeric).collect();
    format!("figure{number}.{}", extension.to_lowercase())
}

/// What opens an element, and what closes it.
fn around(tag: TagEnd) -> (&'static str, &'static str) {
    match tag {
        TagEnd::Paragraph => ("", "\n\n"),
        TagEnd::Heading(HeadingLevel::H1 | HeadingLevel::H2) => ("\\section*{", "}\n\n"),
        TagEnd::Heading(_) => ("\\subsection*{", "}\n\n"),
        TagEnd::BlockQuote(_) => ("\\begin{quote}\n", "\\end{quote}\n\n"),
        TagEnd::CodeBlock => ("\\begin{verbatim}\n", "\\end{verbatim}\n\n"),
        TagEnd::List(false) => ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
        TagEnd::List(true) => ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
        TagEnd::Item => ("\\item{} ", "\n"),
        TagEnd::Table => ("", "\\end{tabular}\n\n"),
        TagEnd::TableHead | TagEnd::TableRow => ("", " \\\\ \\hline\n"),
        TagEnd::Emphasis => ("\\emph{", "}"),
        TagEnd::Strong => ("\\textbf{", "}"),
        _ => ("", ""),
    }
}

fn escaped(text: &str) -> String {
    let math = |formula: String| format!("\\ensuremath{{{formula}}}");
    let spell = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' | '>' | '|' => math(c.into()),
        '−' => math("-".into()),
        _ => {
            let raised = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|own| own == c).map(|digit| format!("^{digit}"));
            let sign = || SIGNS.iter().find(|(sign, _)| *sign == c).map(|(_, name)| format!("\\{name}"));
            raised.or_else(sign).map_or(c.into(), math)
        }
    };
    text.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let markdown = "# Old\n\n50% of `a_i` ≤ $n^2$, \\input{x}\n\n|a|b|\n|-|-|\n|1|2|\n";
        let expected = "\\problemname{R\\&D}\n\n\
            50\\% of \\texttt{a\\_i} \\ensuremath{\\le} $n^2$, \\textbackslash{}input\\{x\\}\n\n\
            \\begin{tabular}{|l|l|}\n\\hline\na & b \\\\ \\hline\n1 & 2 \\\\ \\hline\n\\end{tabular}\n\n";
        assert_eq!(latex("R&D", markdown).text, expected);
    }
}
