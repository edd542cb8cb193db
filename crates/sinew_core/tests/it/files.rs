use sinew_core::file::{decode, read_bytes, write_atomically};

#[test]
fn every_usual_encoding_reads_the_same() {
    let text = "a = 'é'\nb = 2\n";
    let windows = text.replace('\n', "\r\n");
    let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let marked = format!("\u{feff}{windows}");
    let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [
        marked.clone().into_bytes(),
        little(&marked),
        little(&windows),
        big,
        text.replace('\n', "\r").into_bytes(),
    ] {
        assert_eq!(decode("f", &bytes).unwrap(), text);
    }
}

#[test]
fn another_encoding_is_named_with_its_line() {
    let problem = decode("f", b"a = 1\r\nb = '\xE9'").unwrap_err();
    assert_eq!((problem.line, problem.column), (2, 6));
    assert!(problem.message.contains("UTF-8"));
}

#[test]
fn a_write_replaces_the_file_and_leaves_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saves/one");
    write_atomically(&path, b"old").unwrap();
    write_atomically(&path, b"newer").unwrap();
    assert_eq!(read_bytes(&path, 5).unwrap(), b"newer");
    assert!(read_bytes(&path, 4).unwrap_err().message.contains("limit"));
    assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}
