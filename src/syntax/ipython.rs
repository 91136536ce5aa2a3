//! A notebook's cell as plain Python. What only IPython understands has no grammar, so lines are told apart here.

/// Magics that run the Python after them, once and in the notebook's own scope.
const WRAPPERS: [&str; 3] = ["time", "capture", "prun"];

/// The cell without its magics, shell commands and requests for help. No line moves.
pub fn plain_python(cell: &str) -> Vec<String> {
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    if let Some(magic) = first.trim_start().strip_prefix("%%")
        && !WRAPPERS.contains(&magic.split_whitespace().next().unwrap_or_default())
    {
        return Vec::new();
    }
    // IPython forgives a cell that is indented as a whole.
    let margin = if first.trim_start().starts_with('#') { "" } else { indentation(first) };
    let mut lines = Vec::new();
    let mut open = Open::default();
    let mut is_in_command = false;
    for line in cell.lines().map(|line| line.strip_prefix(margin).unwrap_or(line)) {
        let statement = line.trim_start();
        let kept = if is_in_command {
            None
        } else if !open.is_closed() || !is_command(statement) {
            Some(line.to_string())
        } else {
            statement.strip_prefix("%time ").map(|timed| format!("{}{}", indentation(line), timed.trim_start()))
        };
        match kept {
            Some(kept) => {
                open.read(&kept);
                lines.push(kept);
            }
            None => {
                // A block needs a statement.
                let is_in_block = !is_in_command && !indentation(line).is_empty();
                lines.push(if is_in_block { format!("{}pass", indentation(line)) } else { String::new() });
                is_in_command = line.ends_with('\\');
            }
        }
    }
    lines
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn is_command(statement: &str) -> bool {
    let is_names = |text: &str| text.chars().all(|c| super::in_word(c) || " ,.".contains(c));
    let assigned = statement.split_once('=').filter(|(names, _)| is_names(names)).map(|(_, value)| value.trim_start());
    let asks_for_help = statement.trim_end().ends_with('?') && is_names(statement.trim_end().trim_end_matches('?'));
    statement.starts_with(['%', '!', '?'])
        || assigned.is_some_and(|value| value.starts_with(['%', '!']))
        || asks_for_help
        || ["pwd", "ls", "whos"].contains(&statement.trim_end())
        || ["pip install ", "conda install ", "get_ipython()."].iter().any(|start| statement.starts_with(start))
}

/// What the lines so far have left open, so that the next line goes on with the same statement.
#[derive(Default)]
struct Open {
    brackets: usize,
    quote: Option<&'static str>,
    has_backslash: bool,
}

impl Open {
    fn is_closed(&self) -> bool {
        self.brackets == 0 && self.quote.is_none() && !self.has_backslash
    }

    fn read(&mut self, line: &str) {
        self.has_backslash = false;
        let mut rest = line.as_bytes();
        while let Some(first) = rest.first() {
            let starting = || ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote.as_bytes()));
            let mut length = 1;
            match (self.quote, first) {
                (_, b'\\') => {
                    self.has_backslash = rest.len() == 1;
                    length = rest.len().min(2);
                }
                (Some(quote), _) if rest.starts_with(quote.as_bytes()) => {
                    self.quote = None;
                    length = quote.len();
                }
                (Some(_), _) => {}
                (None, b'#') => return,
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                (None, _) => {
                    self.quote = starting();
                    length = self.quote.map_or(1, str::len);
                }
            }
            rest = &rest[length..];
        }
        self.quote.take_if(|quote| quote.len() == 1 && !self.has_backslash);
    }
}
