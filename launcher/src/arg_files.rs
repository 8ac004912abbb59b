//! Splits the text of an `@file`, or of an environment variable, into arguments as the `java` command does.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

/// Quotes keep spaces. In a file, `#` starts a comment, and a quotation has escapes and ends with its line.
pub fn split(text: &[u8], is_file: bool) -> Vec<OsString> {
    let mut words = Vec::new();
    let (mut word, mut quote) = (None::<Vec<u8>>, None);
    let mut bytes = text.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        match (byte, quote) {
            (b'\n' | b'\r', _) if is_file => {
                words.extend(word.take());
                quote = None;
            }
            (b'\\', Some(_)) if is_file => match bytes.next() {
                Some(b'\n' | b'\r') => while bytes.next_if(u8::is_ascii_whitespace).is_some() {},
                escaped => word.get_or_insert_default().extend(escaped.map(unescape)),
            },
            (_, Some(opening)) if byte == opening => quote = None,
            (b'"' | b'\'', None) => {
                word.get_or_insert_default();
                quote = Some(byte);
            }
            (b'#', None) if is_file => {
                word = None;
                while bytes.next_if(|byte| !matches!(byte, b'\n' | b'\r')).is_some() {}
            }
            (_, None) if byte.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}

fn unescape(letter: u8) -> u8 {
    match letter {
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'f' => b'\x0c',
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn files_have_quotes_comments_and_continued_lines() {
        let text = "-cp \"a b\"/c # no\r\n'x\\ty' \"one\\\r\n   two\" \"\" a\\b 'open\r\nlast";
        assert_eq!(split(text.as_bytes(), true), ["-cp", "a b/c", "x\ty", "onetwo", "", "a\\b", "open", "last"]);
    }

    #[test]
    fn variables_have_only_quotes() {
        assert_eq!(split(br#" -Da='b c'  #d "e\n" "#, false), ["-Da=b c", "#d", "e\\n"]);
    }
}
