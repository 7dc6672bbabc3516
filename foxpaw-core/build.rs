//! Writes the names of countries, states and months as compact tables: a line per thing, its names between bars.

use std::{env, fs, path::Path};

use pure_rust_locales::{Locale, locale_match};

/// Countries whose forms ask for a state or province.
const WITH_STATES: [&str; 9] = ["US", "CA", "AU", "BR", "MX", "IN", "DE", "ES", "IT"];

fn main() -> std::io::Result<()> {
    let countries = rust_iso3166::ALL.iter().map(|country| {
        let short = country.name.split([',', '(']).next().unwrap_or(country.name).trim();
        let is_unique = rust_iso3166::ALL.iter().filter(|other| other.name.starts_with(short)).count() == 1;
        format!(
            "{}|{}|{}|{}",
            country.alpha2,
            country.alpha3,
            country.name,
            if is_unique { short } else { country.name }
        )
    });
    let states =
        WITH_STATES.iter().filter_map(|code| Some(rust_iso3166::from_alpha2(code)?.subdivisions()?.to_vec())).flatten();
    let states = states.map(|state| format!("{}|{}|{}", &state.code[3..], state.code, state.name));
    let months = (0..12).map(|month| {
        let locales = [Locale::en_US, Locale::fr_FR, Locale::de_DE, Locale::es_ES];
        let names =
            |locale| [locale_match!(locale => LC_TIME::MON)[month], locale_match!(locale => LC_TIME::ABMON)[month]];
        locales.map(names).concat().join("|")
    });
    let out = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    let write = |name: &str, lines: Vec<String>| fs::write(Path::new(&out).join(name), lines.join("\n"));
    println!("cargo::rerun-if-changed=build.rs");
    write("countries.txt", countries.collect())?;
    write("states.txt", states.collect())?;
    write("months.txt", months.collect())
}
