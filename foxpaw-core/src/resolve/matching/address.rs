//! Cuts a postal address into the fields that a form has.

use crate::prelude::*;
use crate::words::Concept::*;

/// Reads "12 Elm Street, Flat 2, Leeds LS1 4AP, UK". A piece that the form has no field for stays with the street,
/// so that nothing is lost.
pub fn pieces(address: &str, has: &impl Fn(Concept) -> bool) -> Vec<(Concept, String)> {
    let mut segments = address.split([',', '\n']).map(str::trim).filter(|segment| !segment.is_empty()).peekable();
    let mut street = String::from(segments.next().unwrap_or(""));
    let mut found = Vec::<(Concept, String)>::new();
    while let Some(segment) = segments.next() {
        let knows = |concept| found.iter().any(|(known, _)| *known == concept);
        let may_be_state = !knows(State) && has(State) && is_state(segment);
        let first_word = fold(segment.split(' ').next().unwrap_or(""));
        if segment.starts_with('#') || matches!(opening_concept(&[&first_word]), Some((Street2, _))) {
            found.push((Street2, segment.into()));
        } else if segments.peek().is_none() && knows(City) && is_country(segment) && !may_be_state {
            found.push((Country, segment.into()));
        } else {
            let (code, mut place): (Vec<&str>, Vec<&str>) = segment.split(' ').partition(|word| has_digit(word));
            let is_code = |word: &&str| word.len() <= 3 && word.chars().all(char::is_uppercase) && is_state(word);
            let state = if knows(City) {
                Some(core::mem::take(&mut place).join(" "))
            } else {
                place.pop_if(|word| is_code(word)).map(String::from)
            };
            found.extend([(City, place.join(" ")), (State, state.unwrap_or_default()), (PostalCode, code.join(" "))]);
            found.retain(|(_, text)| !text.is_empty());
        }
    }
    // A street given by itself stays whole: it is meant for the field that its key names.
    if has(HouseNumber) && !found.is_empty() {
        let (number, name): (Vec<&str>, Vec<&str>) =
            street.split(' ').partition(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        if let [number] = number[..] {
            found.push((HouseNumber, number.into()));
            street = name.join(" ");
        }
    }
    let (mut placed, homeless): (Vec<_>, Vec<_>) = found.into_iter().partition(|(concept, _)| has(*concept));
    placed.insert(0, (Street, [street].into_iter().chain(homeless.into_iter().map(|(_, text)| text)).join(", ")));
    placed
}
