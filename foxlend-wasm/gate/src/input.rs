//! Copies any JavaScript value into an [`Input`], calling no `toJSON`.

use foxgate_shim::{Canonical, Input};
use js_sys::{Array, JsString, Object, Reflect};
use wasm_bindgen::prelude::*;

pub fn copy(value: &JsValue) -> Input {
    // Each value and each character takes a byte or more of JSON, so past this nothing is canonical anyway.
    Copier { budget: 2 * Canonical::MAX_BYTES, ancestors: Vec::new() }.copy(value).unwrap_or(Input::Foreign)
}

/// Copies each member on a budget of its own, so that one oversized member does not hide the others.
pub fn copy_members(value: &JsValue) -> Input {
    let keys = if is_plain(value) { Object::keys(value.unchecked_ref::<Object>()) } else { return Input::Foreign };
    let member = |key: JsValue| Some((units(&key), copy(&Reflect::get(value, &key).ok()?)));
    keys.iter().take(64).map(member).collect::<Option<_>>().map_or(Input::Foreign, Input::Object)
}

pub fn is_plain(value: &JsValue) -> bool {
    let is_bare = |prototype: Object| prototype.is_null() || prototype == Object::get_prototype_of(&Object::new());
    value.is_object() && !Array::is_array(value) && Reflect::get_prototype_of(value).is_ok_and(is_bare)
}

fn units(text: &JsValue) -> Vec<u16> {
    text.unchecked_ref::<JsString>().iter().collect()
}

struct Copier {
    budget: usize,
    ancestors: Vec<JsValue>,
}

impl Copier {
    /// `None` if a getter throws.
    fn copy(&mut self, value: &JsValue) -> Option<Input> {
        let text = value.dyn_ref::<JsString>().map(JsString::length);
        let size = text.or_else(|| value.dyn_ref::<Array>().map(Array::length)).unwrap_or(0);
        let Some(left) = self.budget.checked_sub((size as usize).saturating_add(1)) else {
            self.budget = 0;
            return Some(Input::Oversized);
        };
        self.budget = left;
        if !value.is_object() {
            return Some(primitive(value));
        }
        if self.ancestors.len() > Canonical::MAX_DEPTH || self.ancestors.contains(value) {
            return Some(Input::Foreign);
        }
        self.ancestors.push(value.clone());
        let copied = self.container(value);
        self.ancestors.pop();
        copied
    }

    fn container(&mut self, value: &JsValue) -> Option<Input> {
        if Array::is_array(value) {
            let items = (0..value.unchecked_ref::<Array>().length()).map(|index| Reflect::get_u32(value, index).ok());
            return items.map(|item| self.copy(&item?)).collect::<Option<_>>().map(Input::List);
        }
        if !is_plain(value) || Object::get_own_property_symbols(value.unchecked_ref::<Object>()).length() > 0 {
            return Some(Input::Foreign);
        }
        let member = |key: JsValue| Some((units(&key), self.copy(&Reflect::get(value, &key).ok()?)?));
        Object::keys(value.unchecked_ref::<Object>()).iter().map(member).collect::<Option<_>>().map(Input::Object)
    }
}

fn primitive(value: &JsValue) -> Input {
    match (value.as_bool(), value.as_f64()) {
        (Some(flag), _) => Input::Bool(flag),
        (_, Some(number)) => Input::Number(number),
        _ if value.is_string() => Input::Text(units(value)),
        _ if value.is_null() => Input::Null,
        _ if value.is_undefined() => Input::Missing,
        _ => Input::Foreign,
    }
}
