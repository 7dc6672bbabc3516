//! Approval tokens: `fgt1.<body>.<MAC of the body's text>`, in unpadded base64url.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use hmac::{Hmac, Mac};
use serde::Deserialize;
use sha2::Sha256;

use crate::{Effect, Reply};

/// What a token says.
#[derive(Deserialize)]
pub(crate) struct Claim {
    pub v: u8,
    pub rid: String,
    pub nonce: String,
    pub exp: f64,
    pub dig: String,
}

impl Claim {
    pub fn body(&self) -> String {
        let [rid, nonce, dig] = [&self.rid, &self.nonce, &self.dig].map(|text| serde_json::Value::from(text.as_str()));
        let mut digits = ryu_js::Buffer::new();
        let exp = digits.format(self.exp);
        BASE64.encode(format!(r#"{{"v":{},"rid":{rid},"nonce":{nonce},"exp":{exp},"dig":{dig}}}"#, self.v))
    }

    /// Call only once the MAC has been verified.
    pub fn from_body(body: &str) -> Option<Self> {
        serde_json::from_slice::<Self>(&BASE64.decode(body).ok()?).ok().filter(|claim| claim.v == 1)
    }
}

pub(crate) fn join(body: &str, mac: &[u8]) -> String {
    format!("fgt1.{body}.{}", BASE64.encode(mac))
}

pub(crate) fn split(token: &str) -> Option<(&str, Vec<u8>)> {
    let (body, mac) = token.strip_prefix("fgt1.")?.split_once('.')?;
    Some((body, BASE64.decode(mac).ok()?))
}

/// An HMAC-SHA-256 key, for programs that have no WebCrypto to sign with.
pub struct SigningKey(Hmac<Sha256>);

impl SigningKey {
    /// A key from 32 random bytes.
    pub fn new(bytes: [u8; 32]) -> Self {
        Self(Hmac::new_from_slice(&bytes).expect("HMAC takes a key of any length"))
    }

    /// Carries out [`Effect::Sign`] and [`Effect::Verify`]. Any other effect gets [`Reply::Done`].
    pub fn answer(&self, effect: &Effect) -> Reply {
        match effect {
            Effect::Sign(text) => Reply::Mac(self.0.clone().chain_update(text).finalize().into_bytes().to_vec()),
            Effect::Verify(text, mac) => Reply::Genuine(self.0.clone().chain_update(text).verify_slice(mac).is_ok()),
            _ => Reply::Done,
        }
    }
}
