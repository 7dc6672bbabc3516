//! Files as people save them, and a journal that never lets a row go twice.

use extension_core::scope::Press;
use extension_core::sheet::*;
use proptest::prelude::*;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::json;

const CLEAN: &str = "Name,Zip,Due,Amount\nAna Ruiz,01234,2027-03-14,1234.50\nBjørn,00501,2027-04-02,7.25\n";

fn read_with(bytes: impl AsRef<[u8]>, reading: &Reading) -> Result<String, String> {
    let table = Table::read(bytes.as_ref(), reading).map_err(|error| error.0)?;
    let names: Vec<&str> = table.outline.columns.iter().map(|column| column.name.as_str()).collect();
    let text = [names].into_iter().chain(table.values()).map(|row| row.join(",") + "\n").collect();
    Batch::new(table, Terms::default(), "", Vec::new()).map(|_| text).map_err(|error| error.0)
}

fn read(bytes: impl AsRef<[u8]>) -> Result<String, String> {
    read_with(bytes, &Reading::default())
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, words: &str) {
    let message = read(bytes).unwrap_err();
    assert!(message.contains(words), "{message}");
}

#[test]
fn text_files_as_people_save_them_read_like_a_clean_one() {
    let utf16: Vec<u8> =
        format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16).unwrap(), CLEAN);
    assert_eq!(read(b"Name;City\r\nZo\xe9 M\xfcller;K\xf6ln\r\n").unwrap(), "Name,City\nZoé Müller,Köln\n");
    for file in [
        CLEAN.into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n,,,\n\n"),
        format!("Payments, March 2027\nExported:,2027-03-01\n\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("{CLEAN}Name,Zip,Due,Amount\n"),
        "Name;Zip;Due;Amount\nAna Ruiz;01234;14.03.2027;1.234,50\nBjørn;00501;02.04.2027;7,25".into(),
        "Name, Zip, Due, Amount\nAna Ruiz ,=\"01234\",3/14/27,\"1,234.50\"\nBjørn,00501,4/2/27,7.25".into(),
        "Name|Zip|Due|Amount\nAna Ruiz|01234|14-Mar-27|1 234,50\nBjørn|00501|April 2, 2027|7,25".into(),
    ] {
        assert_eq!(read(&file).as_deref(), Ok(CLEAN), "{file}");
    }
}

#[test]
fn a_workbook_reads_as_it_is_shown() {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("Empty").unwrap();
    let sheet = book.add_worksheet().set_name("March").unwrap();
    sheet.write(0, 1, "Payments").unwrap().write_row(2, 1, ["Name", "Zip", "Due", "Amount"]).unwrap();
    let [zip, day, money] = ["00000", "dd/mm/yyyy", "#,##0.00"].map(|code| Format::new().set_num_format(code));
    for (row, name, code, due, amount) in
        [(3, "Ana Ruiz", 1234, "2027-03-14", 1234.5), (5, "Bjørn", 501, "2027-04-02", 7.15 + 0.1)]
    {
        sheet.write(row, 1, name).unwrap().write_with_format(row, 2, code, &zip).unwrap();
        sheet.write_with_format(row, 3, ExcelDateTime::parse_from_str(due).unwrap(), &day).unwrap();
        sheet.write_with_format(row, 4, amount, &money).unwrap();
    }
    assert_eq!(read(book.save_to_buffer().unwrap()).unwrap(), CLEAN);

    book.add_worksheet().set_name("April").unwrap().write_column(0, 0, ["Name", "Cy"]).unwrap();
    let file = book.save_to_buffer().unwrap();
    refused(&file, "say which worksheet to enter: March, April");
    assert_eq!(
        read_with(&file, &Reading { worksheet: Some("April".into()), ..Default::default() }).unwrap(),
        "Name\nCy\n"
    );
    refused(&file[..300], "not a readable .xlsx");
}

#[test]
fn what_is_ambiguous_is_asked_and_never_guessed() {
    refused("Name,Due\nAna,03/04/2027", "03/04/2027 in row 2 may be 2027-04-03 or 2027-03-04");
    refused("Name,Due\r\n\r\nAna,13/04/2027\r\nBo,04/13/2027", "13/04/2027 in row 3 and 04/13/2027 in row 4");
    refused("Name;Sum\nAna;1.234", "1.234 in row 2 may be 1.234 or 1234");
    refused("Name,Sort code\nAna,20-03-45", "or a code");
    refused("Name,Start date\nAna,46460", "46460 in row 2 may be a date without its format");
    let as_text = Reading { notations: [("Due".into(), Notation::Text)].into(), ..Default::default() };
    assert_eq!(read_with("Zip,Due\n46460,46460", &as_text).unwrap(), "Zip,Due\n46460,46460\n");
    let reading = |fallbacks| Reading { fallbacks, ..Default::default() };
    let file = "Name;Due;Sum\nAna;03/04/2027;1.234";
    let answered = read_with(file, &reading(vec![Notation::DayFirst, Notation::DecimalComma]));
    assert_eq!(answered.unwrap(), "Name,Due,Sum\nAna,2027-04-03,1234\n");
    assert_eq!(read_with(file, &reading(vec![Notation::Text])).unwrap(), file.replace(';', ",") + "\n");
    assert_eq!(
        read("Name;Sum\nA\u{a0}B;(1.200,5)\nC;3,5-\nD;1\u{a0}200").unwrap(),
        "Name,Sum\nA B,-1200.5\nC,-3.5\nD,1200\n"
    );
    let untouched = "Phone,Street,Version\n555 123 456,12 May Street,1.2.3\n";
    assert_eq!(read(untouched).unwrap(), untouched);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    refused("", "the file is empty");
    refused("Name,City\n", "no rows below the header");
    refused(b"Name,City\nAna,\0\0", "line 2 is not UTF-8");
    refused("Name,City\nAna,\"Oslo\nBo,Rome\n", "row 2 opens a quotation mark");
    refused("Name,City\nAna,Oslo\nCy,Rome\nBo,Rome,Italy", "row 4 has a value in column C");
    refused("Name,Name\nAna,Bo", "two columns are named");
    refused("Ana,ana@example.com,12\nBo,bo@example.com,3", "no row names every column");
    refused(format!("Name\n{}", "x\n".repeat(MAX_ROWS + 1)), "more than 50000 rows");
    refused(vec![b'x'; MAX_BYTES + 1], "larger than 16 MB");
}

fn batch(file: &str, journal: &[Entry]) -> Batch {
    let terms = Terms { url: "https://a.test/form".into(), ..Default::default() };
    Batch::new(Table::read(file.as_bytes(), &Reading::default()).unwrap(), terms, "key", journal.to_vec()).unwrap()
}

fn outcome(delivery: &str, more: serde_json::Value) -> Outcome {
    let mut all =
        json!({ "verified": delivery == "sent", "status": "done", "delivery": delivery, "checks": [], "writes": [] });
    all.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    serde_json::from_value(all).unwrap()
}

fn press(label: &str, host: &str) -> Press {
    Press {
        record: None,
        label: label.into(),
        risk: None,
        url: format!("https://{host}/form"),
        destination: None,
        fields: vec![],
        card: false,
        selection: None,
        writes: vec![],
        changes: None,
    }
}

/// Sends every pending row, and gives their first values.
fn send_all(file: &str, journal: &mut Vec<Entry>) -> Vec<String> {
    let (mut batch, mut sent) = (batch(file, journal), Vec::new());
    while let Some(task) = batch.task() {
        sent.push(task.goal.values.iter().find(|(field, _)| field == "Name").unwrap().1.clone());
        journal.push(batch.record(task.index, outcome("sent", json!({})), Moment::default()).entry);
    }
    sent
}

#[test]
fn sent_rows_are_recognised_in_a_corrected_or_resorted_file() {
    let mut journal = Vec::new();
    assert_eq!(
        send_all("Name,City,Sum\n-,,(kg)\nAna,Oslo,1\nBo,Oslo,#N/A\nCy,Rome,3\nCy,Rome,3\nTotal,,7", &mut journal),
        ["Ana", "Cy", "Cy"]
    );
    let later = "Sum;Name;City\n3;Cy;Rome\n2;Bo;Oslo\n3;Cy;Rome\n1;Anna;Oslo\n3;Cy;Rome";
    assert_eq!(send_all(later, &mut journal), ["Bo", "Cy"]);
    let troubles = batch(later, &journal).troubles(9);
    assert_eq!(troubles.iter().map(|row| (row.line, row.status)).collect::<Vec<_>>(), [(5, RowStatus::Doubt)]);
    assert!(!serde_json::to_string(&journal).unwrap().contains("Oslo"));
}

#[test]
fn a_journal_of_version_1_is_still_recognised() {
    let journal: Vec<Entry> = serde_json::from_str(include_str!("records/journal-1.json")).unwrap();
    let tally = batch(CLEAN, &journal).tally();
    assert_eq!(tally, RowCounts { sent: 1, doubt: 1, ..Default::default() });
}

#[test]
fn it_pauses_for_a_person_without_losing_the_row() {
    let mut batch = batch("Name\nA\nB\nC\nD\nE", &[]);
    let mut step = |delivery, more| {
        let Recorded { entry, pause } =
            batch.record(batch.task().unwrap().index, outcome(delivery, more), Moment::default());
        (entry.status, pause.is_some())
    };
    assert_eq!(step("unsent", json!({ "needs": "sign-in" })), (RowStatus::Pending, true));
    assert_eq!(step("rejected", json!({ "httpStatus": 429 })), (RowStatus::Pending, true));
    assert_eq!(step("unknown", json!({ "needs": "sign-in" })), (RowStatus::Doubt, true));
    assert_eq!(step("rejected", json!({})), (RowStatus::Rejected, false));
    assert_eq!(step("unsent", json!({})), (RowStatus::Failed, false));
    assert_eq!(step("unknown", json!({ "httpStatus": 502 })), (RowStatus::Doubt, true));
}

#[test]
fn the_rest_are_approved_only_after_a_verified_trial_and_only_for_its_presses() {
    let mut batch = batch("Name\nA\nB\nC", &[]);
    batch.sending(0, press("Archive", "a.test"));
    batch.record(0, outcome("rejected", json!({})), Moment::default());
    batch.trust.approve();
    assert_eq!(batch.trust.stage(), Stage::Trial);

    batch.sending(1, press("Pay 12.50", "a.test"));
    batch.record(1, outcome("sent", json!({})), Moment::default());
    assert_eq!((batch.trust.stage(), batch.trust.covers(&press("Pay 7", "a.test"))), (Stage::Tried, false));

    batch.trust.approve();
    let later = [press("Pay 7", "a.test"), press("Pay 7", "b.test"), press("Archive", "a.test")];
    assert_eq!(later.map(|press| batch.trust.covers(&press)), [true, false, false]);
}

#[test]
fn the_result_sheet_keeps_text_as_text_and_reads_back() {
    let file = "Name,Note\n=1+1,@x\n+47 22,''-3\n";
    let exported = batch(file, &[]).export();
    assert!(exported.contains("\"'=1+1\",\"'@x\",\"pending\"") && exported.contains("\"'+47 22\""), "{exported}");
    assert_eq!(read(&exported).unwrap(), file.replace("''", "'"));
    assert!(!batch("Name,Password\nAna,hunter2", &[]).export().contains("hunter2"));
    let terms = Terms { fields: [("Word".into(), "Password".into())].into(), ..Default::default() };
    let mapped =
        Batch::new(Table::read(b"Name,Word\nAna,hunter2", &Reading::default()).unwrap(), terms, "", vec![]).unwrap();
    assert!(mapped.holds_secrets() && !mapped.export().contains("hunter2"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_crash_sends_a_row_twice(crashes in prop::collection::vec(0..12_usize, 0..6)) {
        let (mut journal, mut received) = (Vec::new(), Vec::new());
        for mut steps_left in crashes.into_iter().chain([usize::MAX]) {
            let mut batch = batch("Name\nA\nB\nC\nD", &journal);
            let mut lives = || std::mem::replace(&mut steps_left, 0).checked_sub(1).map(|left| steps_left = left).is_some();
            while let Some(task) = batch.task().filter(|_| lives()) {
                journal.push(batch.sending(task.index, press("Save", "a.test")));
                if !lives() { break }
                received.push(task.line);
                if !lives() { break }
                journal.push(batch.record(task.index, outcome("sent", json!({})), Moment::default()).entry);
            }
        }
        let tally = batch("Name\nA\nB\nC\nD", &journal).tally();
        prop_assert!(received.is_sorted_by(|a, b| a < b));
        prop_assert!(tally.sent + tally.doubt == 4 && tally.sent <= received.len());
    }

    #[test]
    fn any_text_is_read_or_refused(text in "[a1,;\"\n\r./é -]{0,60}") {
        prop_assert!(read(&text).unwrap_or_else(|message| message).len() > 1);
    }
}
