use furlong_formats::{Csv, PendingFile, write_atomic, write_atomic_with};

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.txt");
    write_atomic(&path, "old").unwrap();
    let half = write_atomic_with(&path, |file| {
        file.write_all(&[1; 100_000]).and(Err(std::io::Error::other("disk full")))
    });
    assert!(half.unwrap_err().to_string().contains("kept.txt: disk full"));
    assert!(PendingFile::beside(&path).unwrap().commit_new().is_err());
    assert_eq!(
        (std::fs::read_to_string(&path).unwrap().as_str(), folder.path().read_dir().unwrap().count()),
        ("old", 1)
    );
}

#[test]
fn csv_keeps_text_as_text_and_marks_what_excel_would_garble() {
    let folder = tempfile::tempdir().unwrap();
    let mut csv = Csv::new(["name"]);
    for name in ["=A1", " +1", "@x", "-2", "a,\"b\"", "ウマ"] {
        csv.text(name).end_row();
    }
    csv.save(&folder.path().join("a.csv")).unwrap();
    let text = std::fs::read_to_string(folder.path().join("a.csv")).unwrap();
    assert_eq!(text, "\u{feff}name\n'=A1\n' +1\n'@x\n'-2\n\"a,\"\"b\"\"\"\nウマ\n");
}
