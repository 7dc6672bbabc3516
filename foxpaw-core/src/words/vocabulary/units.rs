//! The words and symbols that go with a figure. They are in lower case, but keep their marks.

use crate::words::Phrases;

table! {
    AROUND_A_DATE = "on|the|of|at|de|am|pm|a|p|m|utc|noon|midnight";
    /// Words of a cell that changes with the time alone.
    ELAPSED = "ago|just now|moments|from now";
}

/// Units that can be turned into each other.
pub struct Family {
    /// Each unit's names, and its size.
    pub units: &'static [(Phrases, f64)],
    /// Pages switch between these by size, so a bare figure could be in any of them.
    pub varies: bool,
}

#[rustfmt::skip]
pub const FAMILIES: [Family; 8] = [
    Family { varies: true, units: &[
        (Phrases("b|byte|bytes"), 1.0), (Phrases("kb|kilobyte|kilobytes"), 1e3), (Phrases("mb|megabyte|megabytes"), 1e6),
        (Phrases("gb|gigabyte|gigabytes"), 1e9), (Phrases("tb|terabyte|terabytes"), 1e12), (Phrases("kib"), 1024.0),
        (Phrases("mib"), 1_048_576.0), (Phrases("gib"), 1_073_741_824.0), (Phrases("tib"), 1_099_511_627_776.0),
    ] },
    Family { varies: true, units: &[
        (Phrases("ms|millisecond|milliseconds"), 1e-3), (Phrases("s|sec|secs|second|seconds"), 1.0),
        (Phrases("m|min|mins|minute|minutes"), 60.0), (Phrases("h|hr|hrs|hour|hours"), 3600.0),
        (Phrases("d|day|days"), 86_400.0), (Phrases("wk|week|weeks"), 604_800.0),
        (Phrases("month|months"), 2_629_800.0), (Phrases("yr|year|years"), 31_557_600.0),
    ] },
    Family { varies: false, units: &[
        (Phrases("mg"), 1e-3), (Phrases("g|gram|grams"), 1.0), (Phrases("kg|kilo|kilos|kilogram|kilograms"), 1e3),
        (Phrases("t|tonne|tonnes"), 1e6), (Phrases("oz|ounce|ounces"), 28.349_523_125), (Phrases("lb|lbs"), 453.592_37),
    ] },
    Family { varies: false, units: &[
        (Phrases("mm"), 1e-3), (Phrases("cm"), 1e-2), (Phrases("m|metre|metres|meter|meters"), 1.0),
        (Phrases("km|kilometre|kilometres|kilometer|kilometers"), 1e3), (Phrases("inch|inches"), 0.0254),
        (Phrases("ft|foot|feet"), 0.3048), (Phrases("mi|mile|miles"), 1609.344),
    ] },
    Family { varies: false, units: &[
        (Phrases("ml"), 1e-3), (Phrases("cl"), 1e-2), (Phrases("l|litre|litres|liter|liters"), 1.0), (Phrases("m³"), 1e3),
    ] },
    Family { varies: false, units: &[(Phrases("w|watt|watts"), 1.0), (Phrases("kw"), 1e3), (Phrases("mw"), 1e6)] },
    Family { varies: false, units: &[(Phrases("wh"), 1.0), (Phrases("kwh"), 1e3), (Phrases("mwh"), 1e6)] },
    Family { varies: false, units: &[(Phrases("kbps|kbit/s"), 1e3), (Phrases("mbps|mbit/s"), 1e6), (Phrases("gbps|gbit/s"), 1e9)] },
];

/// The names of one unit each, which may stand before its figure too.
#[rustfmt::skip]
pub const SYMBOLS: [Phrases; 8] = [
    Phrases("$|usd|us$|dollar|dollars"), Phrases("€|eur|euro|euros"), Phrases("£|gbp|pound|pounds"), Phrases("¥|jpy|yen"),
    Phrases("chf"), Phrases("%|percent"), Phrases("°c|celsius"), Phrases("°f|fahrenheit"),
];
pub const MULTIPLES: [(Phrases, f64); 3] =
    [(Phrases("k|thousand"), 1e3), (Phrases("million|mio"), 1e6), (Phrases("bn|billion"), 1e9)];
pub const TICKS: [char; 4] = ['✓', '✔', '☑', '✅'];
pub const CROSSES: [char; 7] = ['✗', '✘', '✕', '✖', '×', '❌', '☐'];
