//! Holds `docs/options.md` to the option table.

#[test]
fn reference_page_is_up_to_date() {
    let (path, page) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/options.md"), merapi::flags::reference_page());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "run `UPDATE_DOCS=1 cargo test -p merapi`");
}
