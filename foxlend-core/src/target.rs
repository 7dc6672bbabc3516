//! Where a URL leads.

use alloc::borrow::Cow;
use alloc::string::ToString;

use url::Url;

use crate::Host;

#[derive(Debug, PartialEq)]
pub(crate) enum Target<'a> {
    /// A normalised host and a port, reached over HTTP or WebSocket.
    Server(Cow<'a, str>, u16),
    /// `data:`, `blob:` or `about:`, which touch no network.
    Inline,
    /// Another scheme, an IPv6 address, or no URL at all.
    Unknown,
}

impl<'a> Target<'a> {
    pub fn of(url: &'a str) -> Self {
        Self::already_normal(url).unwrap_or_else(|| Self::parsed(url))
    }

    /// Firefox hands over normalised URLs, so nearly always the host can be borrowed as it stands. Whatever the
    /// URL standard might rewrite or refuse (user info, numbers, punycode, empty labels) is left to the parser.
    fn already_normal(url: &'a str) -> Option<Self> {
        let schemes = [("https://", 443), ("http://", 80), ("wss://", 443), ("ws://", 80)];
        let (rest, usual_port) = schemes.iter().find_map(|(scheme, port)| Some((url.strip_prefix(scheme)?, *port)))?;
        let end = rest.bytes().position(|b| !matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-'))?;
        let (host, after) = rest.split_at_checked(end)?;
        let port = match after.strip_prefix(':') {
            Some(after) => after.split_once('/').filter(|(digits, _)| !digits.starts_with('+'))?.0.parse().ok()?,
            None => after.starts_with('/').then_some(usual_port)?,
        };
        let mut labels = host.as_bytes().rsplit(|b| *b == b'.').peekable();
        let is_name = labels.peek()?.first()?.is_ascii_lowercase();
        (is_name && labels.all(|label| !label.is_empty() && !label.starts_with(b"xn--")))
            .then_some(Self::Server(Cow::Borrowed(host), port))
    }

    fn parsed(url: &str) -> Self {
        let Ok(url) = Url::parse(url) else { return Self::Unknown };
        match (url.scheme(), url.host_str().map(Host::parse), url.port_or_known_default()) {
            ("data" | "blob" | "about", ..) => Self::Inline,
            ("http" | "https" | "ws" | "wss", Some(Ok(host)), Some(port)) => {
                Self::Server(host.to_string().into(), port)
            }
            _ => Self::Unknown,
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig {
        cases: 5000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn the_shortcut_never_disagrees_with_the_url_parser(
        url in r"(https?|wss?)://(a|b|\.|-|0x|1|xn--|@|\\|A){1,7}(:(|0|80|\+1|99999|1@b|1\t))?(/|/@c/|\?|#|)",
    ) {
        proptest::prop_assert_eq!(Target::of(&url), Target::parsed(&url));
    }
}
