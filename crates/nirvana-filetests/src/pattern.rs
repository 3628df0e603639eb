//! What `check`, `check-not` and `count` look for.

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_%@$.".contains(character)
}

/// Whether the line holds the pattern, in which `*` stands for any text. The pattern's ends do not
/// match the inside of a word, so `branch` matches neither `branch_if` nor `%branch`.
pub fn matches(line: &str, pattern: &str) -> bool {
    let last = pattern.matches('*').count();
    let splits_word =
        |at: usize| line[..at].ends_with(is_in_word) && line[at..].starts_with(is_in_word);
    let find = |from: usize, (index, piece): (usize, &str)| {
        (from..=line.len()).find_map(|start| {
            let end = start + piece.len();
            let is_there = line.get(start..end) == Some(piece);
            let is_whole =
                || !((index == 0 && splits_word(start)) || (index == last && splits_word(end)));
            (is_there && is_whole()).then_some(end)
        })
    };
    pattern.split('*').enumerate().try_fold(0, find).is_some()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn patterns_match_whole_words_and_wildcards() {
        let line = "    %branch = iadd %x, 12 [exact]";
        for pattern in ["iadd", "iadd *, 12", "= i*", "%* = iadd", "[exact]", "*add"] {
            assert!(matches(line, pattern), "{pattern}");
        }
        for pattern in ["branch", "add", "iadd *, 1", "12 * iadd"] {
            assert!(!matches(line, pattern), "{pattern}");
        }
    }
}
