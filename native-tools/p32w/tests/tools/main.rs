mod formats;
mod language;
mod seeded;

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect()
}

/// In the tests' sources, `|` between blanks ends a line.
fn lines(source: &str) -> Vec<u8> {
    source.replace(" | ", "\n").into_bytes()
}

fn object(source: &str) -> Vec<u8> {
    oldiron_p32w_tools::assemble_object("dir/t.s", &lines(source))
        .unwrap_or_else(|error| panic!("{error}"))
}
