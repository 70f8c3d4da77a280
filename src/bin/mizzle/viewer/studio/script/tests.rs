use super::{Pace, Text};

fn text(code: &str) -> Text {
    Text::new(code.into())
}

fn numbers(text: &Text) -> Vec<f64> {
    (0..text.tokens.len()).filter_map(|token| text.number(token)).collect()
}

fn token_of(text: &Text, word: &str) -> usize {
    (0..text.tokens.len()).rfind(|&token| text.word(token) == word).unwrap()
}

fn dragged(code: &str, word: &str, points: f64, pace: Pace) -> String {
    let text = text(code);
    let edits: Vec<_> = text.dragged(token_of(&text, word), points, pace).into_iter().collect();
    String::from_utf8(text.edited(&edits).bytes).unwrap()
}

#[test]
fn numbers_are_found_in_code_alone() {
    let code =
        "local v2 = vec3(1, -.5, 2e-3) -- 4\r\n--[==[ 5 ]] 6 ]==] x = 0x1F + 0b11 + 1_000 - 7 .. '8\\'9' .. [[10]]
        .. `11 {12}` .. \"13\\\r\n14\" .. t[15]-16, 1e999";
    assert_eq!(numbers(&text(code)), [1.0, -0.5, 0.002, 31.0, 3.0, 1000.0, 7.0, 12.0, 15.0, 16.0]);
}

#[test]
fn a_drag_suits_the_size_and_the_use_of_its_number() {
    for (code, word, points, pace, wanted) in [
        ("a = 0.6", "0.6", 30.0, Pace::Usual, "a = 0.72"),
        ("a = 0.6", "0.6", 30.0, Pace::Fine, "a = 0.612"),
        ("a = 0.6", "0.6", 30.0, Pace::Whole, "a = 2"),
        ("a = 0.60", "0.60", 0.5, Pace::Usual, "a = 0.60"),
        ("a = 0.6", "0.6", -150.0, Pace::Usual, "a = 0"),
        ("a = 0.007", "0.007", 15.0, Pace::Usual, "a = 0.0077"),
        ("a = 9000", "9000", 31.0, Pace::Usual, "a = 10900"),
        ("a = 12", "12", 31.0, Pace::Usual, "a = 14"),
        ("a = 0", "0", -30.0, Pace::Usual, "a = -0.2"),
        ("a = 3", "3", 20.0, Pace::Whole, "a = 4"),
        ("{ segments = { 8, 4 } }", "4", 20.0, Pace::Fine, "{ segments = { 8, 5 } }"),
        ("for i = 1, 3 do", "3", 20.0, Pace::Usual, "for i = 1, 4 do"),
        ("t[2]", "2", -20.0, Pace::Usual, "t[1]"),
    ] {
        assert_eq!(dragged(code, word, points, pace), wanted);
    }
}

#[test]
fn a_change_of_sign_keeps_the_meaning_of_the_code_around_it() {
    for (code, word, points, wanted) in [
        ("a-1", "1", -300.0, "a- -1"),
        ("a - 1", "1", -300.0, "a - -1"),
        ("f(a)-1", "1", 150.0, "f(a)-2"),
        ("a*-1", "-1", 300.0, "a*1"),
        ("return-1", "1", -300.0, "return- -1"),
        ("return -1", "-1", 300.0, "return 1"),
    ] {
        assert_eq!(dragged(code, word, points, Pace::Usual), wanted);
    }
}

#[test]
fn a_colour_keeps_its_form() {
    for (code, old, wanted) in [
        ("'#f80'", [255, 136, 0], "'#ff80ab'"),
        ("\"#C0FFEE\"", [192, 255, 238], "\"#FF80AB\""),
        ("rgb( 255.0,1 , --[[blue]] 2 )", [255, 1, 2], "rgb( 255.0,128 , --[[blue]] 171 )"),
    ] {
        let text = text(code);
        assert_eq!((text.color(0), text.recolored(0, old)), (Some(old), Vec::new()));
        assert_eq!(text.edited(&text.recolored(0, [255, 128, 171])).bytes, wanted.as_bytes());
    }
    for code in ["'#ff00'", "'#gggggg'", "'#ééé'", "rgb(a, 1, 2)", "'"] {
        assert_eq!(text(code).color(0), None, "{code}");
    }
}

#[test]
fn a_curve_gives_the_keys_whose_times_are_numbers() {
    let keys =
        text("curve(f(p.t, { 9, 9 }), { 0, -1 }, { T, 2 }, { 0.5, 2 * x }, { 0.7, '#f00' * 2 }, {1,rgb(1, 2, 3),})");
    let keys: Vec<_> = keys.curve(0).iter().map(|key| (key.time, key.number, key.color)).collect();
    assert_eq!(keys, [(0.0, Some(-1.0), None), (0.5, None, None), (0.7, None, None), (1.0, None, Some([1, 2, 3]))]);
    assert!(text("curve(t, { 0, 1 }").curve(0).is_empty());
}

/// Every literal of every bundled script, in a file as Windows might save it.
#[test]
fn an_edit_changes_its_own_bytes_alone_and_leaves_a_script_that_compiles() {
    let engine = mizzle::Engine::new(mizzle::Pack::builtin(), mizzle::Limits::default());
    let lua = mlua::Lua::new();
    let mut count = 0;
    for effect in engine.effects() {
        let clean = engine.pack().read(&format!("effects/{effect}.lua"), usize::MAX).unwrap();
        let lines: Vec<&[u8]> = clean.split(|&byte| byte == b'\n').collect();
        let text = Text::new([b"\xEF\xBB\xBF-- caf\xE9 1\r\n", &lines.join(&b"\r\n"[..])[..]].concat());
        for token in 0..text.tokens.len() {
            let Some(edit) = text.dragged(token, -400.0, Pace::Usual) else { continue };
            let (span, edited) = (&text.tokens[token].span, text.edited(std::slice::from_ref(&edit)));
            assert!(
                edited.bytes.starts_with(&text.bytes[..span.start]) && edited.bytes.ends_with(&text.bytes[span.end..])
            );
            assert_eq!((edited.tokens.len(), edited.word(token)), (text.tokens.len(), &*edit.1), "{effect}");
            lua.load(&edited.bytes[3..]).into_function().unwrap();
            count += 1;
        }
    }
    assert!(count > 1000);
}

#[test]
fn any_bytes_can_be_scanned() {
    use rand_pcg::rand_core::Rng;
    let pieces: Vec<&[u8]> =
        b"- -- [ ] = [[ ' \" ` \\ z 1 . e 0x curve( rgb( { } , ) # \r \n \xE9".split(|&byte| byte == b' ').collect();
    let mut dice = rand_pcg::Pcg32::new(1, 1);
    for _ in 0..20_000 {
        let text = Text::new((0..12).flat_map(|_| pieces[dice.next_u32() as usize % pieces.len()]).copied().collect());
        assert!(text.tokens.is_sorted_by(|a, b| a.span.end <= b.span.start));
        assert!(text.tokens.iter().all(|token| !token.span.is_empty() && token.span.end <= text.bytes.len()));
        for token in 0..text.tokens.len() {
            text.curve(token);
            text.edited(&text.recolored(token, [1, 2, 3]));
        }
    }
}
