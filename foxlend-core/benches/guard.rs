//! A verdict on a host and its address, beside `Url::parse` of the same URLs. Prints one JSON row per size, for `cargo xtask bench`.

use std::hint::black_box;
use std::time::Instant;

use foxlend_core::{Config, Effect, Lender, Reply, Request, Wire, domain_by_default_rule};
use serde_json::{Value, json};

/// Nanoseconds per URL in the median round.
fn cost(urls: &[&str], mut work: impl FnMut(&str)) -> f64 {
    let mut round = || {
        let start = Instant::now();
        (0..2000).for_each(|_| urls.iter().for_each(|url| work(black_box(url))));
        start.elapsed().as_secs_f64() * 1e9 / (2000 * urls.len()) as f64
    };
    let mut rounds: Vec<f64> = (0..15).map(|_| round()).collect();
    rounds.sort_by(f64::total_cmp);
    rounds[7]
}

fn lender_with(size: usize) -> Lender {
    let sample: Value = serde_json::from_str(include_str!("../tests/records/version-0.json")).expect("a fixture");
    let loan = |n: usize| {
        let mut loan = sample["loans"][0].clone();
        loan["cookieStoreId"] = json!(format!("firefox-container-{n}"));
        let extra = (1..if n == 0 { size } else { 0 }).map(|k| format!("*.host{k}.test"));
        loan["patterns"] = ["shop.test".to_owned(), "*.shop.test".to_owned()].into_iter().chain(extra).collect();
        loan
    };
    let record = json!({ "loans": (0..size).map(loan).collect::<Vec<_>>() }).to_string();
    let lender = Lender::new(Config::default(), |host: &str| domain_by_default_rule(host, || false).map(String::from));
    lender.loans().run(|_: Effect| Reply::Record(Some(record.clone()))).expect("a sound record");
    lender
}

fn main() {
    let urls: Vec<&str> = include_str!("urls.txt").lines().collect();
    for size in [1, 1000] {
        let lender = lender_with(size);
        let ours = cost(&urls, |url| {
            _ = black_box((lender.judge(&Request::new(url, "firefox-container-0"), 1e12), Wire::is_suspect(url)))
        });
        let baseline = cost(&urls, |url| _ = black_box(url::Url::parse(url)));
        println!("{}", json!({ "size": size, "ours": ours, "baseline": baseline }));
    }
}
