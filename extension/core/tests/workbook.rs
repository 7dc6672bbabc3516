//! A workbook sends what the person who made it sees.

use std::io::{Cursor, Write};

use extension_core::sheet::*;
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};
use serde_json::json;

/// What is sent, a line for each row, and then what is told beforehand.
fn entered(file: &[u8]) -> Vec<String> {
    let table = Table::read(file, &Reading::default()).unwrap();
    let mut batch = Batch::new(table, Terms::default(), "", Vec::new()).unwrap();
    let (notes, mut lines) = (batch.notes(), Vec::new());
    while let Some(task) = batch.task() {
        lines.push(task.goal.values.iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join("|"));
        let outcome = json!({ "verified": true, "status": "done", "delivery": "sent", "checks": [], "writes": [] });
        batch.record(task.index, serde_json::from_value(outcome).unwrap(), Moment::default());
    }
    [lines, notes].concat()
}

fn xlsx(
    rows: &[&str],
    finish: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, rust_xlsxwriter::XlsxError>,
) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for (line, row) in (0..).zip(rows) {
        for (column, text) in (0..).zip(row.split('|')) {
            match (text.parse::<f64>(), text.strip_prefix('=').and_then(|rest| rest.split_once('→'))) {
                (Ok(number), _) => sheet.write(line, column, number),
                (_, Some((formula, value))) => sheet.write(line, column, Formula::new(formula).set_result(value)),
                _ => sheet.write(line, column, text),
            }
            .unwrap();
        }
    }
    finish(sheet).unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn what_is_hidden_stays_out_and_a_merged_cell_is_in_each_of_its_rows() {
    let file = xlsx(&["Name|Team|Id", "Ana||1", "Bo||2", "Cy||3", "", "Di|Blue|4"], |sheet| {
        sheet.merge_range(1, 1, 3, 1, "Red", &Format::new())?.merge_range(4, 0, 4, 1, "Juniors", &Format::new())?;
        sheet.set_row_hidden(1)?.set_column_hidden(2)
    });
    let told = entered(&file);
    assert_eq!(told[..3], ["Bo|Red", "Cy|Red", "Di|Blue"]);
    assert!(
        told[3].starts_with("1 row is hidden") && told[4].contains("\"Id\" is hidden") && told[5].contains("a heading"),
        "{told:?}"
    );
}

#[test]
fn totals_are_known_by_their_label_their_formula_or_their_sum() {
    let rows = ["Name|Fee", "Ana|12", "Bo|7", "Red subtotal|19", "Total Fitness|5", "Cy|6"];
    let told = entered(&xlsx(&rows, |sheet| Ok(sheet)));
    assert_eq!(told[..4], ["Ana|12", "Bo|7", "Total Fitness|5", "Cy|6"]);
    let wide = ["Name|Mail|Fee", "Ana|a@b.c|12", "Bo|b@b.c|7", "Mean||=AVERAGE(C2:C3)→9.5", "Cy|c@b.c|19", "||38"];
    let told = entered(&xlsx(&wide, |sheet| Ok(sheet)));
    assert_eq!((told.len(), &*told[2]), (5, "Cy|c@b.c|19"));
    let running = ["Name|Fee|So far", "Ana|12|=SUM(B2:B2)→12", "Bo|12|=SUM(B2:B3)→24", "Cy|24|=SUM(B2:B4)→48"];
    assert_eq!(entered(&xlsx(&running, |sheet| Ok(sheet))), ["Ana|12|12", "Bo|12|24", "Cy|24|48"]);
    assert_eq!(
        entered(b"Name,Fee\nAna,12\nBo,7\n,19\n").last().unwrap(),
        "Row 4 will not be sent: it is the total of the rows above it."
    );
}

#[test]
fn a_formula_that_was_never_calculated_fails_its_row() {
    let told = entered(&xlsx(&["Name|Fee", "Ana|12", "Bo|=B2*2→0"], |sheet| Ok(sheet)));
    assert!(
        told[0] == "Ana|12" && told[1].contains("Row 3 will not be sent: \"Fee\" is a formula with no stored value"),
        "{told:?}"
    );
}

#[test]
fn a_moment_has_the_parts_that_its_format_shows() {
    let file = xlsx(&["Day|Both|Time"], |sheet| {
        let moment = ExcelDateTime::parse_from_str("2027-04-02T14:30:20")?;
        for (column, code) in (0..).zip(["dd/mm/yyyy", "yyyy-mm-dd hh:mm", "h:mm AM/PM"]) {
            sheet.write_with_format(1, column, &moment, &Format::new().set_num_format(code))?;
        }
        Ok(sheet)
    });
    assert_eq!(entered(&file), ["2027-04-02|2027-04-02T14:30|14:30"]);
}

#[test]
fn an_ods_file_reads_alike() {
    let text = |text: &str| format!(r#"<t:table-cell o:value-type="string"><x:p>{text}</x:p></t:table-cell>"#);
    let zip = r#"<t:table-cell o:value-type="float" o:value="501"><x:p>00501</x:p></t:table-cell>"#;
    let day =
        r#"<t:table-cell o:value-type="date" o:date-value="2027-04-02T14:30:00"><x:p>02/04/27</x:p></t:table-cell>"#;
    let team = r#"<t:table-cell t:number-rows-spanned="3"><o:annotation><x:p>Hm</x:p></o:annotation><x:p>R&amp;D</x:p></t:table-cell>"#;
    let covered = "<t:covered-table-cell/>";
    let content = format!(
        r#"<o:document><t:table t:name="One"><t:table-row>{}</t:table-row><t:table-row>{team}{}{zip}{day}</t:table-row>
        <t:table-row t:visibility="filter">{covered}{}</t:table-row><t:table-row>{covered}{}</t:table-row>
        <t:table-row t:number-rows-repeated="1048000"><t:table-cell t:number-columns-repeated="1024"/></t:table-row></t:table></o:document>"#,
        ["Team", "Name", "Zip", "Joined"].map(text).concat(),
        text("Ana"),
        text("Bo"),
        text("Cy<x:s/>Li"),
    );
    let mut file = zip::ZipWriter::new(Cursor::new(Vec::new()));
    file.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    file.write_all(content.as_bytes()).unwrap();
    assert_eq!(entered(&file.finish().unwrap().into_inner())[..2], ["R&D|Ana|00501|2027-04-02", "R&D|Cy Li"]);
}

/// `records/members.xls` was written by xlwt: Bo's row is hidden, the team is merged, and the zip has the format 00000.
#[test]
fn an_xls_file_reads_alike() {
    let told = entered(include_bytes!("records/members.xls"));
    assert_eq!(told[..2], ["Ana|Red|00501|2027-04-02|3.33", "Cy|Red|01234|2027-03-14|7.00"]);
    assert!(told[2].starts_with("1 row is hidden"), "{told:?}");
}
