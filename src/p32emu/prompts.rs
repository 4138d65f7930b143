//! `-w`: recognising a prompt at the end of a UART's output.

const USUAL: [&str; 9] = [
    "# ",
    "$ ",
    "> ",
    "login: ",
    "Password: ",
    "Ok\r\n",
    "*? ",
    ">>> ",
    "... ",
];

#[derive(Clone)]
pub struct Prompts {
    prompts: Vec<String>,
    /// The end of what has been printed since the last line was released.
    tail: Vec<u8>,
    longest: usize,
    has_been_seen: bool,
}

impl Prompts {
    /// With none given, the usual ones.
    pub fn new(given: &[String]) -> Self {
        let prompts: Vec<String> = match given {
            [] => USUAL.map(Into::into).into(),
            _ => given.into(),
        };
        Self {
            longest: prompts.iter().map(String::len).max().unwrap_or(0),
            prompts,
            tail: Vec::new(),
            has_been_seen: false,
        }
    }

    pub fn hear(&mut self, output: &[u8]) {
        self.tail.extend(output);
        let excess = self.tail.len().saturating_sub(self.longest + 1);
        self.tail.drain(..excess);
        let before = |prompt: &str| self.tail.strip_suffix(prompt.as_bytes())?.last();
        // A prompt starts a line, unless it is written with a `*`.
        self.has_been_seen = self
            .prompts
            .iter()
            .any(|prompt| match prompt.strip_prefix('*') {
                Some(prompt) => before(prompt).is_some(),
                None => before(prompt) == Some(&b'\n'),
            });
    }

    pub fn has_been_seen(&self) -> bool {
        self.has_been_seen
    }

    pub fn answer(&mut self) {
        self.tail.clear();
        self.has_been_seen = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case(&[], "a\r\n# ", true)]
    #[case(&[], "# ", false)]
    #[case(&[], "a# ", false)]
    #[case(&[], "\n# x", false)]
    #[case(&[], "\nOk\r\n", true)]
    #[case(&[], "remove it? ", true)]
    #[case(&[], "? ", false)]
    #[case(&["% "], "\n# ", false)]
    #[case(&["% ", "*:"], "name:", true)]
    fn a_prompt_ends_the_output(#[case] given: &[&str], #[case] output: &str, #[case] seen: bool) {
        let given: Vec<_> = given.iter().map(|&prompt| prompt.to_owned()).collect();
        let mut prompts = Prompts::new(&given);
        output.bytes().for_each(|byte| prompts.hear(&[byte]));
        assert_eq!(prompts.has_been_seen(), seen);
    }
}
