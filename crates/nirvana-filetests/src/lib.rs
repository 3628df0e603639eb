//! File tests: IR text whose comments say what to run and what must come of it.
//! `docs/testing.md` lists the directives.

mod eval;
mod pattern;
mod run;

/// One test of a file.
#[derive(Clone, Debug)]
pub struct Case {
    /// Empty if the file has no `; case:` line.
    pub name: String,
    /// The file with the other cases blanked out, so that line numbers still hold.
    text: String,
}

/// Each `; case: name` starts a case, and all of them share what stands above the first.
pub fn cases(file: &str) -> Vec<Case> {
    let mut shared = String::new();
    let mut cases: Vec<Case> = Vec::new();
    let mut shared_lines = 0;
    for (number, line) in file.trim_start_matches('\u{feff}').lines().enumerate() {
        if let Some(("case", name)) = directive(line) {
            let text = shared.clone() + &"\n".repeat(number - shared_lines);
            cases.push(Case { name: name.into(), text });
        }
        shared_lines += usize::from(cases.is_empty());
        let text = cases.last_mut().map_or(&mut shared, |case| &mut case.text);
        text.extend([line, "\n"]);
    }
    if cases.is_empty() { vec![Case { name: String::new(), text: shared }] } else { cases }
}

/// A comment that starts with one lower-case word and a colon.
fn directive(line: &str) -> Option<(&str, &str)> {
    let (word, rest) = line.trim().strip_prefix(';')?.trim().split_once(':')?;
    word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-').then(|| (word, rest.trim()))
}

#[cfg(test)]
mod tests {
    const DOUBLE: &str = "; run:\nfn @f(%x: u32) -> u32 {\n%y = iadd %x, %x\nreturn %y\n}\n";

    #[test]
    fn each_kind_of_expectation_can_fail() {
        let wrong = [
            ("; check: imul", "line 6"),
            ("; check: return\n; check: iadd", "line 7"),
            ("; check-not: iadd %x, *", "line 6"),
            ("; count: 2 iadd", "found 1"),
            ("; eval: @f(2) == 5", "gives 4"),
            ("; error: anything", "no pass failed"),
            ("; chekc: iadd", "unknown directive"),
            ("", "expects nothing"),
        ];
        for (directives, cause) in wrong {
            let error = super::cases(&format!("{DOUBLE}{directives}"))[0].run().unwrap_err();
            assert!(format!("{error:#}").contains(cause), "{directives}: {error:#}");
        }
    }
}
