//! A chart is well-formed SVG whatever its labels, and its bars are in proportion.

use std::assert_matches;

use emberfield_render::{Chart, Error, Series};

fn svg(label: &str, values: &[f64]) -> Result<String, Error> {
    let series = vec![Series { label: label.into(), values: values.into() }];
    let chart = Chart { title: label.into(), unit: label.into(), categories: vec![label.into(); 2], series };
    let mut file = Vec::new();
    chart.write_svg(&mut file)?;
    Ok(String::from_utf8(file).unwrap())
}

#[test]
fn labels_stay_text() {
    let file = svg("<b>\"é\" &amp;\0]]>", &[0.0, 0.0]).unwrap();
    let document = roxmltree::Document::parse(&file).unwrap();
    let labels = document.descendants().filter(|node| node.has_tag_name("text"));
    assert_eq!(labels.filter(|node| node.text() == Some("<b>\"é\" &amp; ]]>")).count(), 5);
}

#[test]
fn bars_are_in_proportion() {
    let file = svg("heat", &[1e9, 4e9]).unwrap();
    let document = roxmltree::Document::parse(&file).unwrap();
    let bars = document.descendants().filter(|node| node.has_tag_name("rect")).rev().take(2);
    let widths: Vec<f64> = bars.map(|bar| bar.attribute("width").unwrap().parse().unwrap()).collect();
    assert_eq!(widths[0] / widths[1], 4.0);
    assert!(file.contains(">4.00 G<"));
}

#[test]
fn a_series_that_does_not_fit_is_refused() {
    for values in [&[1.0][..], &[1.0, f64::NAN], &[1.0, -1.0]] {
        assert_matches!(svg("heat", values), Err(Error::Series(label)) if label == "heat");
    }
}
