//! Values to and from JavaScript, by way of JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

pub type Result<T> = std::result::Result<T, JsError>;

#[wasm_bindgen(js_namespace = JSON)]
extern "C" {
    fn parse(text: &str) -> JsValue;
    #[wasm_bindgen(catch)]
    fn stringify(value: &JsValue) -> std::result::Result<Option<String>, JsValue>;
}

pub fn write(value: &impl Serialize) -> Result<JsValue> {
    Ok(parse(&serde_json::to_string(value)?))
}

/// Reads a value as the kernel reads documents, so an error names the key.
pub fn read<T: DeserializeOwned>(value: &JsValue) -> Result<T> {
    let text = stringify(value).ok().flatten().ok_or_else(|| JsError::new("expected a value that JSON can hold"))?;
    Ok(emberfield::rules::decode(serde_json::from_str(&text)?)?)
}
