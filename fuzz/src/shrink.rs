//! Making a failing case small, by dropping whatever it still fails without.

use serde_json::Value;

use crate::case::UNUSABLE;
use crate::{Case, Failure, check};

/// The smallest case found that fails in the same variant, and its failure. Stops early once `go_on` is false.
pub fn shrink(mut case: Case, mut failure: Failure, go_on: impl Fn() -> bool) -> (Case, Failure) {
    // Without these the other commands would mean something else, and could fail for another reason.
    let frame =
        |case: &Case| (case.extent(), case.document.get("settings").map(|settings| settings["tick_rate"].clone()));
    let (variant, kept) = (failure.variant, frame(&case));
    let mut fails = |case: &Case| {
        let result = (go_on() && frame(case) == kept).then(|| check(case, variant.as_slice()));
        let same = |new: &Failure| new.variant == variant && !new.message.starts_with(UNUSABLE);
        result.and_then(Result::err).filter(same).map(|new| failure = new).is_some()
    };
    loop {
        let before = case.clone();
        for cut in (0..=case.ticks.max(1).ilog2()).rev().map(|power| 1 << power) {
            let shorter = Case { ticks: case.ticks.saturating_sub(cut), ..case.clone() };
            if fails(&shorter) {
                case = shorter;
            }
        }
        let mut scene = serde_json::to_value(&case).expect("a case is a table");
        prune(&mut scene, "", &mut |scene| serde_json::from_value(scene.clone()).is_ok_and(|case| fails(&case)));
        case = serde_json::from_value(scene).expect("only cases are kept");
        if case == before {
            return (case, failure);
        }
    }
}

/// Drops parts of the table or the list of tables at `pointer`, in ever smaller runs, and then parts of those parts.
fn prune(scene: &mut Value, pointer: &str, fails: &mut impl FnMut(&Value) -> bool) {
    let keys = |scene: &Value| match scene.pointer(pointer) {
        Some(Value::Object(table)) => table.keys().cloned().collect(),
        Some(Value::Array(list)) if list.iter().all(Value::is_object) => {
            (0..list.len()).map(|n| n.to_string()).collect()
        }
        _ => Vec::<String>::new(),
    };
    let mut run = keys(scene).len();
    while run > 0 {
        for start in (0..keys(scene).len()).step_by(run).rev() {
            let mut smaller = scene.clone();
            let mut place = 0..;
            let mut keep = || place.next().is_some_and(|place| !(start..start + run).contains(&place));
            match smaller.pointer_mut(pointer) {
                Some(Value::Object(table)) => table.retain(|_, _| keep()),
                Some(Value::Array(list)) => list.retain(|_| keep()),
                _ => {}
            }
            if fails(&smaller) {
                *scene = smaller;
            }
        }
        run /= 2;
    }
    for key in keys(scene) {
        prune(scene, &format!("{pointer}/{key}"), fails);
    }
}
