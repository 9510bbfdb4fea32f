//! Messages on the wire. `lsp_server`'s own reader stops at the first bad one, so this one frames
//! them itself and finds the next header after any garbage.

use std::io::{self, BufRead, Read, Write};

use gen_lsp_types::{MessageType, ShowMessageNotification, ShowMessageParams};
use lsp_server::{ErrorCode, Message, Notification, Request};
use serde::Deserialize;
use serde_json::{Value, json};

/// Far more than the largest script takes as JSON. A longer length is a broken header.
const MAX_MESSAGE_BYTES: u64 = 64 << 20;

#[derive(Debug)]
pub struct Malformed {
    /// Null unless the message is a request with a readable id.
    id: Value,
    code: ErrorCode,
    cause: String,
}

impl Malformed {
    fn unreadable(cause: impl ToString) -> Self {
        Self { id: Value::Null, code: ErrorCode::ParseError, cause: cause.to_string() }
    }
}

/// The next message; `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let Some(length) = read_header(input)? else {
        return Some(Err(Malformed::unreadable("the header has no usable Content-Length")));
    };
    let mut body = Vec::new();
    let count = input.take(length).read_to_end(&mut body).ok()?;
    (count as u64 == length).then(|| decode(&body))
}

/// Reads through the empty line, and gives the length that was announced before it.
fn read_header(input: &mut impl BufRead) -> Option<Option<u64>> {
    let (mut length, mut has_begun) = (None, false);
    loop {
        let mut line = Vec::new();
        input
            .take(MAX_MESSAGE_BYTES)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() && has_begun {
            return Some(length);
        }
        has_begun |= !line.is_empty();
        // The rest of a message whose length was too short stands before the next header.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok().filter(|&length| length <= MAX_MESSAGE_BYTES);
        }
    }
}

fn decode(body: &[u8]) -> Result<Message, Malformed> {
    let json: Value = serde_json::from_slice(body).map_err(Malformed::unreadable)?;
    let invalid = |cause: &str| Malformed {
        id: if json["id"].is_number() || json["id"].is_string() {
            json["id"].clone()
        } else {
            Value::Null
        },
        code: ErrorCode::InvalidRequest,
        cause: cause.to_owned(),
    };
    match Message::deserialize(&json) {
        Ok(Message::Notification(_)) if !json["id"].is_null() => {
            Err(invalid("an id is a string or a 32-bit integer"))
        }
        Ok(message) if json.is_object() => Ok(message),
        _ => Err(invalid("this is no request, response or notification")),
    }
}

/// The sending side. It keeps the first failure for the loop to find.
pub struct Client<'a> {
    output: &'a mut dyn Write,
    requests: i32,
    pub failure: Option<io::Error>,
}

impl<'a> Client<'a> {
    pub fn new(output: &'a mut dyn Write) -> Self {
        Self { output, requests: 0, failure: None }
    }

    pub fn send(&mut self, message: impl Into<Message>) {
        let outcome = message.into().write(&mut self.output);
        self.keep_failure(outcome);
    }

    pub fn notify<N: gen_lsp_types::Notification>(&mut self, params: N::Params) {
        self.send(Notification::new(N::METHOD.to_string(), params));
    }

    /// The answer is ignored.
    pub fn ask<R: gen_lsp_types::Request>(&mut self, params: R::Params) {
        self.requests += 1;
        self.send(Request::new(self.requests.into(), R::METHOD.to_string(), params));
    }

    pub fn show(&mut self, kind: MessageType, message: &str) {
        let message = crate::source::printable(message).into_owned();
        self.notify::<ShowMessageNotification>(ShowMessageParams { kind, message });
    }

    /// `lsp_server` cannot write a response whose id is null.
    pub fn refuse(&mut self, Malformed { id, code, cause }: Malformed) {
        let error = json!({"code": code as i32, "message": cause});
        let body = json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string();
        let outcome = write!(self.output, "Content-Length: {}\r\n\r\n{body}", body.len());
        let outcome = outcome.and_then(|()| self.output.flush());
        self.keep_failure(outcome);
    }

    fn keep_failure(&mut self, outcome: io::Result<()>) {
        self.failure = self.failure.take().or(outcome.err());
    }
}
