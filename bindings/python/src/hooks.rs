//! Python functions as hooks. An exception cannot pass through a tick, so it waits here until the tick ends.

use std::sync::{Arc, Mutex};

use emberfield::World;
use pyo3::prelude::*;
use serde_json::{Value, json};

/// The first exception that a world's hooks have raised since it was last taken.
#[derive(Clone, Default)]
pub struct Pending(Arc<Mutex<Option<PyErr>>>);

impl Pending {
    pub fn raise(&self) -> PyResult<()> {
        self.0.lock().ok().and_then(|mut error| error.take()).map_or(Ok(()), Err)
    }

    /// Has `ask(kind, json)` answer both of the world's questions.
    pub fn install(&self, world: &mut World, ask: Py<PyAny>) {
        let ask = Arc::new(ask);
        let (pending, hook) = (self.clone(), ask.clone());
        world.on_enter(move |enter| pending.call(&hook, "enter", json!(enter)).unwrap_or(true));
        let pending = self.clone();
        world.on_strike(move |strike| pending.call(&ask, "strike", json!(strike)).unwrap_or(Some(strike.heat)));
    }

    fn call<T: for<'py> FromPyObjectOwned<'py>>(&self, ask: &Py<PyAny>, kind: &str, question: Value) -> Option<T> {
        Python::attach(|py| {
            let answer = ask.bind(py).call1((kind, question.to_string()));
            match answer.and_then(|answer| answer.extract().map_err(Into::into)) {
                Ok(answer) => Some(answer),
                Err(error) => {
                    self.0.lock().ok()?.get_or_insert(error);
                    None
                }
            }
        })
    }
}
