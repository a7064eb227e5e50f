//! The examples of `docs/formats.md`.

/// The bytes of the example of this name.
pub fn example(name: &str) -> Vec<u8> {
    let page = include_str!("../../docs/formats.md").replace('\r', "");
    let text = page.split(&format!("```text\n# {name}\n")).nth(1).unwrap().split("```").next();
    let words = text.unwrap().lines().flat_map(|line| line.split('#').take(1));
    words
        .flat_map(str::split_whitespace)
        .map(|word| u8::from_str_radix(word, 16).unwrap())
        .collect()
}
