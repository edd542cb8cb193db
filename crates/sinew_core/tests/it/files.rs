use sinew_core::file::{check_decoded, decode, read_bytes, write_atomically};

#[test]
fn every_usual_encoding_reads_the_same() {
    let text = "a = 'é'\nb = 2\n";
    let windows = text.replace('\n', "\r\n");
    let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let marked = format!("\u{feff}{windows}");
    let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();

    for bytes in
        [marked.clone().into_bytes(), little(&marked), big, text.replace('\n', "\r").into_bytes()]
    {
        assert_eq!(decode("f", &bytes).unwrap(), text);
    }
}

#[test]
fn utf_16_with_no_byte_order_mark_is_named() {
    let bytes: Vec<u8> = "a = 1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let problem = decode("f", &bytes).unwrap_err();
    assert_eq!((problem.line, problem.column), (1, 2));
    assert!(problem.message.contains("UTF-16"));
}

#[test]
fn a_stray_byte_is_read_and_can_be_found_in_a_name() {
    let text = decode("f", b"Caf\xE9").unwrap();
    assert_eq!(text, "Caf\u{fffd}");
    assert!(check_decoded(&text).unwrap_err().contains("UTF-8"));
    assert_eq!(check_decoded("Café"), Ok(()));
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
