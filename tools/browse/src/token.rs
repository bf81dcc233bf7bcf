//! The secret that tells the user's own browser from anything else that can reach the port.
//!
//! It comes in the printed address, and the page then sends it in a header. A cookie would not do:
//! browsers send the cookies of 127.0.0.1 to every port, and so to other people's servers.

use std::{fmt, io};

use axum::extract::Request;
use axum::http::header;
use constant_time_eq::constant_time_eq;

/// 192 random bits, in hexadecimal.
#[derive(Clone)]
pub(crate) struct Token(String);

/// Whether a request has the token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenCheck {
    Valid,
    Invalid,
    Absent,
}

impl Token {
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 24];
        getrandom::fill(&mut bytes)?;
        let digits = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self(digits))
    }

    pub fn check(&self, request: &Request) -> TokenCheck {
        match offered_token(request) {
            Some(offered) if constant_time_eq(offered.as_bytes(), self.0.as_bytes()) => {
                TokenCheck::Valid
            }
            Some(_) => TokenCheck::Invalid,
            None => TokenCheck::Absent,
        }
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// From `?token=…`, or else from `Authorization: Bearer …`.
fn offered_token(request: &Request) -> Option<String> {
    let query = request.uri().query().unwrap_or_default();
    for (name, value) in form_urlencoded::parse(query.as_bytes()) {
        if name == "token" {
            return Some(value.into_owned());
        }
    }
    let authorization = request
        .headers()
        .get(header::AUTHORIZATION)?
        .to_str()
        .ok()?;
    authorization.strip_prefix("Bearer ").map(str::to_owned)
}
