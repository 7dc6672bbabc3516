//! The HTTP of each provider, and each way in which an endpoint can fail.

use foxpaw_core::{Endpoint, Heard, Prompt};
use serde_json::{Value, json};

const KEY: &str = "sk-plum-Kettle-42";

fn local() -> Endpoint {
    Endpoint::new("http://localhost:11434/v1", "small", KEY).unwrap()
}

fn heard(endpoint: &mut Endpoint, prompt: &Prompt, status: u16, wait: &str, body: Value) -> String {
    match endpoint.hear(prompt, status, wait, &body.to_string(), 1_800_000_000) {
        Heard::Reply(own) => format!("{} {:?} {:?} {}", own.text, own.prompt_tokens, own.reply_tokens, own.cut),
        Heard::Again(ms) => format!("again in {ms}"),
        Heard::Failed(why) => why,
    }
}

#[test]
fn each_provider_gets_its_own_request() {
    let told = ["https://api.openai.com", "https://openrouter.ai/api/v1/", "https://api.anthropic.com"].map(|url| {
        let post = Endpoint::new(url, "large", KEY).unwrap().post(&Prompt::trial());
        format!("{}\n{:?}\n{}", post.url, post.headers, post.body)
    });
    insta::assert_snapshot!(told.join("\n\n"));
}

#[test]
fn a_key_goes_only_where_it_is_safe() {
    let fault = |url: &str, key: &str| Endpoint::new(url, "small", key).err().unwrap_or_default();
    assert_eq!([fault("http://127.0.0.1:1", KEY), fault("http://10.0.0.5:1", "")], ["", ""]);
    assert_eq!(fault("http://10.0.0.5:1", KEY), "a key is sent only over https, or to this computer");
    assert_eq!(fault("https://ana:plum@a.test", ""), "give the key by itself, and not in the model's address");
    assert_eq!(fault("https://a.test", "a\r\nb: c"), "the model's key holds a character that no key has");
    assert!(!Endpoint::new("http://localhost.a.test", "small", "").unwrap().is_loopback());
}

#[test]
fn each_response_is_a_reply_a_wait_or_a_reason() {
    let choice = |message: Value, end: &str| json!({ "choices": [{ "message": message, "finish_reason": end }], "usage": { "prompt_tokens": 20, "completion_tokens": 5 } });
    let blocks = |end: &str| json!({ "content": [{ "type": "thinking" }, { "text": "{}" }], "stop_reason": end, "usage": { "input_tokens": 21, "output_tokens": 6 } });
    let error = |message: &str| json!({ "error": { "message": message } });
    let all = [
        (200, "", choice(json!({ "content": "{}" }), "stop"), "{} Some(20) Some(5) false"),
        (200, "", choice(json!({ "content": "{" }), "length"), "{ Some(20) Some(5) true"),
        (200, "", blocks("end_turn"), "{} Some(21) Some(6) false"),
        (200, "", blocks("refusal"), "localhost:11434: the model refused: refusal"),
        (200, "", choice(json!({ "refusal": "No." }), "stop"), "localhost:11434: the model refused: No."),
        (200, "", json!("<html>"), "localhost:11434: its answer is in neither OpenAI's protocol nor Anthropic's"),
        (429, "7", json!({}), "again in 7000"),
        (429, "Fri, 15 Jan 2027 08:00:09 GMT", json!({}), "again in 9000"),
        (429, "600", json!({}), "localhost:11434: it answered HTTP 429, and asks for a wait of 600 s"),
        (
            403,
            "",
            json!(""),
            "localhost:11434: it answered HTTP 403: for Ollama, add moz-extension://* to OLLAMA_ORIGINS",
        ),
        (404, "", error(&format!("no model for {KEY}")), "localhost:11434: it answered HTTP 404: no model for •••"),
    ];
    for (status, wait, body, expected) in all {
        assert_eq!(heard(&mut local(), &Prompt::trial(), status, wait, body), expected);
    }
}

#[test]
fn a_busy_endpoint_is_tried_four_times_and_one_that_refuses_a_schema_gets_none() {
    let (mut own, prompt) = (local(), Prompt::trial());
    let tries = [0; 4].map(|_| heard(&mut own, &prompt, 529, "", json!({})));
    assert_eq!(tries, ["again in 1000", "again in 2000", "again in 4000", "localhost:11434: it answered HTTP 529"]);
    assert_eq!(heard(&mut own, &prompt, 400, "", json!({ "error": "response_format is unknown" })), "again in 0");
    assert!(!own.post(&prompt).body.contains("response_format"));
}

#[test]
fn a_prompt_that_was_cut_in_silence_is_noticed() {
    let mut prompt = Prompt::trial();
    prompt.user = "word ".repeat(4000);
    let read =
        |tokens: u32| json!({ "choices": [{ "message": { "content": "{}" } }], "usage": { "prompt_tokens": tokens } });
    let is_cut = |tokens| heard(&mut local(), &prompt, 200, "", read(tokens)).contains("OLLAMA_CONTEXT_LENGTH");
    assert_eq!([4096, 2047, 900, 4500, 6000].map(is_cut), [true, true, true, false, false]);
}
