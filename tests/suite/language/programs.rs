//! Writes random Lua functions of `a`, `b` and `c`. They keep to small whole numbers, which f32 holds exactly.

use crate::support::Dice;

/// In a form, `N` stands for a number, `T` for a test, `B` for a block, `L` for a loop's block and `V` for a variable.
#[rustfmt::skip]
const NUMBERS: [&str; 13] = [
    "(N + N)", "(N - N)", "(N * N % 7)", "math.max(N, N)", "(T and N or N)", "(if T then N elseif T then N else N)",
    "list[N % 3 + 1]", "helper(N)", "(maybe or N)", "sizes[word]", "#word", "box.n", "(box.extra or N)",
];
const LEAVES: [&str; 9] = ["a", "b", "c", "x", "y", "0", "1", "2", "-1"];
#[rustfmt::skip]
const TESTS: [&str; 13] = [
    "N < N", "N <= N", "N > N", "N >= N", "N == N", "N ~= N", "(T and T)", "(T or T)", "not (T)", "flag", "maybe",
    "word == 'hot'", "box == other",
];
#[rustfmt::skip]
const STATEMENTS: [&str; 17] = [
    "V = N % 9", "V += N % 3", "y, x = N % 5, y", "flag = T", "maybe = T and N % 5 or nil", "word = T and 'hot' or 'cold'",
    "box.n = N % 9", "box.extra = T and N % 4 or nil", "box, other = other, box", "list[2] = N % 9", "sizes[word] -= 1",
    "if T then B end", "if T then B else B end", "if T then B elseif T then B else B end", "do local x = N % 9 B end",
    "for i = 1, 2 do y = (y + i) % 9 L end", "for _, item in ipairs(list) do x = (x + item) % 9 L end",
];

pub fn random_body(dice: &mut Dice) -> String {
    let mut writer = Writer { dice, may_call_helper: false };
    let helper = writer.block(2, false) + &writer.expand(" return N % 9", 1, false);
    writer.may_call_helper = true;
    let main: String = (0..3).map(|_| writer.statement(3, false)).collect();
    format!(
        "local x, y, flag, maybe, word = 0, 1, false, nil, 'hot'
         local list, sizes, box, other = {{ a, 5, b }}, {{ hot = 3, cold = c }}, {{ n = 1 }}, {{ n = 2 }}
         local function helper(c) local x, y = x, c local flag, maybe, word, box, other = flag, maybe, word, {{ n = 0 }}, {{ n = c }}
         local list, sizes = {{ 1, x, y }}, {{ hot = 1, cold = 2 }} {helper} end
         {main}
         return x + 3 * y + 5 * box.n + 7 * list[2] + sizes.hot + (maybe or 11) + (flag and 13 or 0) + #word"
    )
}

struct Writer<'a> {
    dice: &'a mut Dice,
    may_call_helper: bool,
}

impl Writer<'_> {
    fn expand(&mut self, form: &str, depth: u32, is_in_loop: bool) -> String {
        let deeper = depth.saturating_sub(1);
        let piece = |letter| match letter {
            'N' => self.number(deeper.min(1)),
            'T' => self.test(deeper.min(1)),
            'B' => self.block(deeper, is_in_loop),
            'L' => self.block(deeper, true),
            'V' => self.dice.pick(&["x", "y"]).into(),
            other => other.to_string(),
        };
        form.chars().map(piece).collect()
    }

    fn number(&mut self, depth: u32) -> String {
        match self.dice.pick(&NUMBERS) {
            form if depth > 0 && (self.may_call_helper || !form.contains("helper")) => self.expand(form, depth, false),
            _ => self.dice.pick(&LEAVES).into(),
        }
    }

    fn test(&mut self, depth: u32) -> String {
        let form = self.dice.pick(if depth == 0 { &TESTS[..6] } else { &TESTS });
        self.expand(form, depth, false)
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) -> String {
        let (simple, nesting) = STATEMENTS.split_at(11);
        let nests = self.dice.below(4) < depth as usize;
        let form = self.dice.pick(if nests { nesting } else { simple });
        self.expand(form, depth.max(if nests { 0 } else { 2 }), is_in_loop) + "\n"
    }

    fn block(&mut self, depth: u32, is_in_loop: bool) -> String {
        let statements: String = (0..=self.dice.below(2)).map(|_| self.statement(depth, is_in_loop)).collect();
        let exit = match self.dice.below(8) {
            0 => "if T then return N end",
            1 if is_in_loop => "if T then break end",
            2 if is_in_loop => "if T then continue end x = (x + 1) % 9",
            _ => "",
        };
        statements + &self.expand(exit, 2, false)
    }
}
