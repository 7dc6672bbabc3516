//! A row is what it sends, also to a journal of version 1.

use extension_core::sheet::*;
use serde_json::json;

fn batch(file: &str, left_out: &[&str], journal: &[Entry]) -> Batch {
    let fields = left_out.iter().map(|name| ((*name).into(), String::new())).collect();
    let terms = Terms { url: "https://a.test/form".into(), fields, ..Default::default() };
    Batch::new(Table::read(file.as_bytes(), &Reading::default()).unwrap(), terms, "key", journal.to_vec()).unwrap()
}

fn send_all(batch: &mut Batch) -> Vec<Entry> {
    let outcome = || {
        serde_json::from_value(
            json!({ "verified": true, "status": "done", "delivery": "sent", "checks": [], "writes": [] }),
        )
    };
    std::iter::from_fn(|| Some(batch.record(batch.task()?.index, outcome().unwrap(), Moment::default()).entry))
        .collect()
}

/// Sent, in doubt, and pending.
fn counts(batch: &Batch) -> [usize; 3] {
    let RowCounts { sent, doubt, pending, .. } = batch.tally();
    [sent, doubt, pending]
}

#[test]
fn columns_that_are_left_out_are_no_part_of_a_row() {
    let journal = send_all(&mut batch("No,Name,City\n1,Ana,Oslo\n2,Bo,Rome", &["No"], &[]));
    let later = batch("No,Name,City,Done\n1,Abe,Graz,\n2,Ana,Oslo,yes\n3,Bo,Rome,yes", &["No", "Done"], &journal);
    assert_eq!(counts(&later), [2, 0, 1]);
}

/// Ana's row was sent and Bjørn's is in doubt, from a file with the columns Name, Zip, Due and Amount.
fn version_1() -> Vec<Entry> {
    serde_json::from_str(include_str!("records/journal-1.json")).unwrap()
}

#[test]
fn version_1_knows_its_rows_after_columns_are_added_or_those_left_out_are_edited() {
    let added = "Name,Zip,Due,Amount,Done\nAna Ruiz,01234,2027-03-14,1234.50,yes\nBjørn,00501,2027-04-02,7.25,\nCy,9,2027-05-01,1,";
    let edited = "Name,Zip,Due,Amount\nCy,9,2027-05-01,1\nAna Ruiz,01234,2028-01-01,5\nBjørn,00501,2028-01-01,6";
    for (file, left_out) in [(added, &["Done"][..]), (added, &["Done", "Due"]), (edited, &["Due", "Amount"])] {
        let first = batch(file, left_out, &version_1());
        assert_eq!((counts(&first), first.migrated.len()), ([1, 1, 1], 2), "{left_out:?}");
        let second = batch(file, left_out, &[version_1(), first.migrated].concat());
        assert_eq!((counts(&second), second.migrated.len()), ([1, 1, 1], 0));
    }
}

#[test]
fn a_row_that_version_1_only_nearly_knows_is_in_doubt() {
    assert_eq!(counts(&batch("Name,Zip,Due,Amount\nAna Ruiz,01234,2027-03-14,", &[], &version_1())), [0, 1, 0]);
    assert_eq!(counts(&batch("Name,Zip,Due,Amount\nAna Ruiz,01234,2027-03-14,9", &[], &version_1())), [0, 1, 0]);
}

#[test]
fn a_corrected_row_goes_once_whether_or_not_its_file_is_corrected() {
    let mut first = batch("Name,City\nAna,Olso\nBo,Rome", &[], &[]);
    let twin = [("Name".into(), "Bo".into()), ("City".into(), "Rome".into())];
    assert!(first.correct(0, &twin).is_err());
    first.correct(0, &[("City".into(), "Oslo".into())]).unwrap();
    assert_eq!(first.task().unwrap().goal.values[1].1, "Oslo");
    let journal = send_all(&mut first);
    for file in ["Name,City\nAna,Olso\nBo,Rome", "Name,City\nAna,Oslo\nBo,Rome"] {
        assert_eq!(counts(&batch(file, &[], &journal)), [2, 0, 0]);
    }
    assert!(first.settle(RowStatus::Sent, None, false, Moment::default()).is_err() && first.skip(0).is_err());
}

#[test]
fn a_cell_cannot_take_a_secret_that_only_the_goal_names() {
    let terms = Terms { text: "password: {{PW}}".into(), ..Default::default() };
    let table = Table::read(b"Name,Comment\nAna,see {{PW}}\nBo,{{first_name}}", &Reading::default()).unwrap();
    let batch = Batch::new(table, terms, "", Vec::new()).unwrap();
    assert_eq!((batch.tally().failed, batch.task().unwrap().line), (1, 3));
}
