//! Paths select what the XPath 1.0 recommendation says, and the rest is refused by name.

use super::select;
use crate::diagnostics::Origin;
use crate::tree::Tree;

fn yard() -> Tree {
    let text = r#"<yard>
        <shed name="a" size="10"><tool name="a1" use="cut"/><tool name="a2" use="dig"/></shed>
        <shed name="b" size="9.0"><box name="bx"><tool name="b1" use="cut"/></box></shed>
        <pond name="c" note=" deep  cold "/>
    </yard>"#;
    crate::xml::parse(text, &Origin::whole("yard.xml".as_ref())).unwrap()
}

#[test]
fn paths_select_in_document_order() {
    let tree = yard();
    for (path, expected) in [
        ("/yard/shed", "a b"),
        ("yard/*", "a b c"),
        ("/yard/shed[@name='b']", "b"),
        ("/yard/tool[@name='a1']", ""),
        ("/yard/pond[@name='a']", ""),
        ("//tool[@name = \"b1\"]", "b1"),
        ("//tool[1]", "a1 b1"),
        ("(//tool)[3]", "b1"),
        ("//tool[last()]", "a2 b1"),
        ("//tool[position() > 1]", "a2"),
        ("//tool[last() - 1]", "a1"),
        ("//tool[@use='cut'][2]", ""),
        ("//*[@use='dig' or @name='c' and @note]", "a2 c"),
        ("//shed[not(box)]", "a"),
        ("//shed[box[tool[@use='cut']]]", "b"),
        ("//shed[.//tool/@use='cut']", "a b"),
        ("//shed[tool/@use != 'cut']", "a"),
        ("//shed[@size = 9]", "b"),
        ("//shed[@size = '9']", ""),
        ("//shed[@size > '9']", "a"),
        ("//shed[@size mod 3 = 1 and -@size * 2 div 4 <= -5]", "a"),
        ("//shed[box = false()]", "a"),
        ("//*[starts-with(@name, 'b') and not(contains(@name, 'x'))]", "b b1"),
        ("//*[ends-with(@name, '1')]", "a1 b1"),
        ("//*[count(tool) = 2]", "a"),
        ("//*[name() = 'pond']", "c"),
        ("//*[normalize-space(@note) = 'deep cold']", "c"),
        ("//*[translate(@use, 'cut', 'CU') = 'CU']", "a1 b1"),
        ("//pond[substring('12345', 1.5, 2.6) = '234']", "c"),
        ("//*[concat(substring-before(@use, 'i'), substring-after(@use, 'i')) = 'dg']", "a2"),
        ("//*[string-length(@name) = 1]", "a b c"),
        ("//pond | //tool/.. | //box", "a bx c"),
        ("//tool/@use[. = 'dig']/..", "a2"),
        ("//tool[@name='b1']/ancestor::*[@name]", "b bx"),
        ("//tool[@name='b1']/ancestor::*[1]", "bx"),
        ("//pond/preceding-sibling::*[1]", "b"),
        ("//shed/following-sibling::*", "b c"),
        ("//shed/@size", "10 9.0"),
    ] {
        let label = |hit: super::Hit| match hit.attribute {
            Some(_) => hit.text(&tree),
            None => tree[hit.element].value("name").unwrap(),
        };
        let found: Vec<_> = select(&tree, path).unwrap().into_iter().map(label).collect();
        assert_eq!(found.join(" "), expected, "{path}");
    }
}

#[test]
fn what_cannot_be_evaluated_is_named() {
    let deep = format!("{}1{}", "(".repeat(10_000), ")".repeat(10_000));
    for (path, expected) in [
        ("//shed/text()", "`text()` is not supported"),
        ("//shed[lang('en')]", "`lang()` is not supported"),
        ("//shed/following::*", "the axis `following`"),
        ("//shed[contains(@name)]", "arguments to `contains()`"),
        ("//shed[@name='a'", "expected `]`"),
        ("//shed[@name=$x]", "`$x]`"),
        ("count(//shed)", "expected a path"),
        ("", "expected a name"),
        (&deep, "more than 32 levels"),
    ] {
        let why = select(&yard(), path).unwrap_err();
        assert!(why.contains(expected), "{why}");
    }
}

#[test]
fn a_long_list_of_alternatives_is_not_nesting() {
    let path = format!("//shed[{}@name='b']", "@name='x' or ".repeat(20_000));
    assert_eq!(select(&yard(), &path).unwrap().len(), 1);
}

#[test]
fn a_path_of_exponential_cost_runs_out_of_steps() {
    let path = format!("{}//*{}", "//*[".repeat(20), "]".repeat(20));
    assert!(select(&yard(), &path).unwrap_err().contains("steps to evaluate"));
}
