//! From text to trees.

/// What is wrong, and at which byte.
pub struct Mistake {
    pub at: usize,
    pub message: String,
}

pub fn mistake<T>(at: usize, message: impl Into<String>) -> Result<T, Mistake> {
    Err(Mistake { at, message: message.into() })
}

/// The line and column of a byte, counted from 1.
pub fn position(text: &str, at: usize) -> (usize, usize) {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    (text[..at].matches('\n').count() + 1, line.chars().count() + 1)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Syntax {
    Name(String),
    /// `#name`.
    ConstantName(String),
    Integer(i32),
    Real(f32),
    Boolean(bool),
    Call(String, Vec<Tree>),
    /// An operator, by the name of its operation.
    Operator(&'static str, Vec<Tree>),
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub at: usize,
    pub syntax: Syntax,
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.syntax == other.syntax
    }
}

pub struct Written {
    pub at: usize,
    pub name: String,
    pub pattern: Tree,
    pub result: Tree,
    pub condition: Option<Tree>,
}

/// Each operator's operation, and whether it swaps its operands, from the loosest binding up.
const OPERATORS: [&[(&str, &str, bool)]; 9] = [
    &[("||", "or", false)],
    &[("&&", "and", false)],
    &[
        ("==", "ieq", false),
        ("!=", "ine", false),
        ("<", "ult", false),
        (">=", "uge", false),
        (">", "ult", true),
        ("<=", "uge", true),
    ],
    &[("|", "ior", false)],
    &[("^", "ixor", false)],
    &[("&", "iand", false)],
    &[("<<", "shl", false), (">>", "ushr", false)],
    &[("+", "iadd", false), ("-", "isub", false)],
    &[("*", "imul", false), ("/", "udiv", false), ("%", "umod", false)],
];

fn tokens(text: &str) -> Vec<(usize, &str)> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let (mut found, mut rest) = (Vec::new(), text.trim_start_matches('\u{feff}').trim_start());
    while let Some(first) = rest.chars().next() {
        let pairs = ["=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"];
        let len = match first {
            _ if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ if pairs.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        if !rest.starts_with("//") {
            found.push((text.len() - rest.len(), &rest[..len]));
        }
        rest = rest[len..].trim_start();
    }
    found.push((text.len(), ""));
    found
}

struct Parser<'t> {
    tokens: Vec<(usize, &'t str)>,
    next: usize,
    /// What the enclosing `for`s put in place of their variables.
    bindings: Vec<(&'t str, &'t str)>,
    rules: Vec<Written>,
}

pub fn parse(text: &str) -> Result<Vec<Written>, Mistake> {
    let mut parser = Parser { tokens: tokens(text), next: 0, bindings: vec![], rules: vec![] };
    parser.items_until("")?;
    Ok(parser.rules)
}

impl<'t> Parser<'t> {
    fn at(&self) -> usize {
        self.tokens[self.next].0
    }

    fn peek(&self) -> &'t str {
        self.tokens[self.next].1
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found && !token.is_empty());
        found
    }

    fn expect(&mut self, token: &str) -> Result<(), Mistake> {
        if self.eat(token) { Ok(()) } else { mistake(self.at(), format!("expected `{token}`")) }
    }

    fn substitute(&self, word: &'t str) -> &'t str {
        self.bindings.iter().rfind(|(name, _)| *name == word).map_or(word, |binding| binding.1)
    }

    fn word(&mut self) -> Result<&'t str, Mistake> {
        let word = self.peek();
        if !word.starts_with(char::is_alphanumeric) {
            return mistake(self.at(), "expected a name or a number");
        }
        self.next += 1;
        Ok(self.substitute(word))
    }

    fn words_until(&mut self, ends: &[&str]) -> Result<Vec<&'t str>, Mistake> {
        let mut words = Vec::new();
        while !ends.contains(&self.peek()) {
            words.push(self.word()?);
        }
        Ok(words)
    }

    fn items_until(&mut self, end: &str) -> Result<(), Mistake> {
        while !self.eat(end) {
            if self.eat("for") { self.family()? } else { self.rule()? }
        }
        Ok(())
    }

    /// `for A B in a b, c d { ... }` reads its body once for each row.
    fn family(&mut self) -> Result<(), Mistake> {
        let names = self.words_until(&["in"])?;
        self.expect("in")?;
        let mut rows = Vec::new();
        while rows.is_empty() || self.eat(",") {
            let (at, row) = (self.at(), self.words_until(&[",", "{"])?);
            if row.len() != names.len() {
                return mistake(at, format!("expected {} words in this row", names.len()));
            }
            rows.push(row);
        }
        self.expect("{")?;
        let (body, outer) = (self.next, self.bindings.len());
        for row in rows {
            self.next = body;
            self.bindings.extend(names.iter().copied().zip(row));
            self.items_until("}")?;
            self.bindings.truncate(outer);
        }
        Ok(())
    }

    fn rule(&mut self) -> Result<(), Mistake> {
        let at = self.at();
        let parts: Vec<_> = self.word()?.split('_').map(|part| self.substitute(part)).collect();
        self.expect(":")?;
        let pattern = self.tree(0)?;
        self.expect("=>")?;
        let result = self.tree(0)?;
        let condition = if self.eat("if") { Some(self.tree(0)?) } else { None };
        self.rules.push(Written { at, name: parts.join("_"), pattern, result, condition });
        self.expect(";")
    }

    fn tree(&mut self, level: usize) -> Result<Tree, Mistake> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.tree(level + 1)?;
        while let Some(&(_, op, swaps)) = operators.iter().find(|known| self.eat(known.0)) {
            let (at, right) = (left.at, self.tree(level + 1)?);
            let operands = if swaps { vec![right, left] } else { vec![left, right] };
            left = Tree { at, syntax: Syntax::Operator(op, operands) };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Tree, Mistake> {
        let at = self.at();
        let prefixes = [("-", "ineg"), ("~", "inot"), ("!", "not")];
        let syntax = if let Some((_, op)) = prefixes.iter().find(|known| self.eat(known.0)) {
            let operand = self.operand()?;
            match (*op, &operand.syntax) {
                ("ineg", Syntax::Integer(value)) => Syntax::Integer(-value),
                ("ineg", Syntax::Real(value)) => Syntax::Real(-value),
                _ => Syntax::Operator(op, vec![operand]),
            }
        } else if self.eat("(") {
            let inner = self.tree(0)?;
            self.expect(")")?;
            inner.syntax
        } else if self.eat("#") {
            Syntax::ConstantName(self.word()?.into())
        } else {
            self.word_or_call()?
        };
        Ok(Tree { at, syntax })
    }

    fn word_or_call(&mut self) -> Result<Syntax, Mistake> {
        let (at, word) = (self.at(), self.word()?);
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            let number = match word.contains('.') {
                true => word.parse().ok().map(Syntax::Real),
                false => word.parse().ok().map(Syntax::Integer),
            };
            return number.map_or_else(|| mistake(at, "not a decimal number of 32 bits"), Ok);
        }
        if !self.eat("(") {
            return Ok(word.parse().map_or_else(|_| Syntax::Name(word.into()), Syntax::Boolean));
        }
        let mut operands = vec![self.tree(0)?];
        while self.eat(",") {
            operands.push(self.tree(0)?);
        }
        self.expect(")")?;
        Ok(Syntax::Call(word.into(), operands))
    }
}
