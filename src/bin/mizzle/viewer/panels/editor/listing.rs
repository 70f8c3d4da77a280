//! The script's lines, with a grip on each literal.

use std::ops::Range;

use egui::text::{CCursor, LayoutJob, TextFormat};
use egui::{Align2, Color32, CursorIcon, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};

use super::{SELECTED_HEIGHT, dragged_by};
use crate::viewer::studio::script::{Edit, OpenFile, Pace, Text, TokenKind};
use crate::viewer::theme::ACCENT;

const FONT: FontId = FontId::monospace(12.0);
/// Points.
const MARGIN: f32 = 32.0;
const PLAIN: Color32 = Color32::from_gray(0xd0);
const COMMENT: Color32 = Color32::from_rgb(0x78, 0x86, 0x94);
const KEYWORD: Color32 = Color32::from_rgb(0xc8, 0x9c, 0xf0);
const STRING: Color32 = Color32::from_rgb(0xa4, 0xd0, 0x98);
const NUMBER: Color32 = Color32::from_rgb(0xff, 0xcc, 0x70);
const BEHIND_NUMBER: Color32 = Color32::from_rgb(0x3c, 0x34, 0x24);
const BEHIND_CURVE: Color32 = Color32::from_rgb(0x1c, 0x3c, 0x58);

/// A line, and for each literal its token and its characters.
#[derive(Default)]
struct Line {
    job: LayoutJob,
    length: usize,
    literals: Vec<(usize, Range<usize>)>,
}

/// `marks` tint some lines, by their numbers. Returns the edits of a number that is being dragged.
pub fn show(ui: &mut Ui, open: &mut OpenFile, marks: &[(u32, Color32)]) -> Option<Vec<Edit>> {
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut edits = None;
    for (number, Line { mut job, literals, .. }) in (1..).zip(lines(open.shown())) {
        job.wrap.max_width = ui.available_width() - MARGIN;
        let galley = ui.fonts_mut(|fonts| fonts.layout_job(job));
        let (_, area) = ui.allocate_space(vec2(ui.available_width(), galley.size().y));
        if !ui.is_rect_visible(area) {
            continue;
        }
        if let Some((_, color)) = marks.iter().find(|(line, _)| *line == number) {
            ui.painter().rect_filled(area, 2, color.gamma_multiply(0.25));
        }
        let corner = area.min + vec2(MARGIN, 0.0);
        ui.painter().text(corner - vec2(8.0, 0.0), Align2::RIGHT_TOP, number, FONT, COMMENT.gamma_multiply(0.6));
        ui.painter().galley(corner, galley.clone(), PLAIN);
        for (token, characters) in literals {
            let first = galley.pos_from_cursor(CCursor { prefer_next_row: true, ..CCursor::new(characters.start) });
            let last = galley.pos_from_cursor(CCursor::new(characters.end));
            // Of one that wraps, the first row's part.
            let right = if last.top() == first.top() { last.right() } else { galley.size().x };
            let place = Rect::from_min_max(first.min, pos2(right, first.bottom())).translate(corner.to_vec2());
            edits = grip(ui, place, token, open).or(edits);
        }
    }
    edits
}

fn grip(ui: &mut Ui, place: Rect, token: usize, open: &mut OpenFile) -> Option<Vec<Edit>> {
    let is_number = open.saved.is(token, TokenKind::Number);
    let (sense, cursor) =
        if is_number { (Sense::DRAG, CursorIcon::ResizeHorizontal) } else { (Sense::CLICK, CursorIcon::PointingHand) };
    // If a save shifts the tokens under the pointer, the drag ends and does not pass to another number.
    let id = ui.scope_id().with((&open.path, open.saved.tokens.len(), token));
    let grip = ui.interact(place.expand2(vec2(2.0, 1.0)), id, sense).on_hover_and_drag_cursor(cursor);
    if grip.hovered() || grip.dragged() || open.selected == Some(token) {
        ui.painter().rect_stroke(place, 2, Stroke::new(1.0, Color32::WHITE), egui::StrokeKind::Outside);
    }
    if grip.clicked() {
        if open.selected.is_none() {
            ui.scroll_to_rect(place.with_max_y(place.bottom() + SELECTED_HEIGHT), None);
        }
        open.selected = (open.selected != Some(token)).then_some(token);
    }
    if !grip.dragged() {
        return None;
    }
    let pace = match ui.input(|input| input.modifiers) {
        keys if keys.command => Pace::Whole,
        keys if keys.shift => Pace::Fine,
        _ => Pace::Usual,
    };
    Some(open.saved.dragged(token, dragged_by(ui)?.x.into(), pace).into_iter().collect())
}

fn lines(text: &Text) -> Vec<Line> {
    let mut lines = vec![Line::default()];
    let mut done = if text.bytes.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 };
    for (number, token) in text.tokens.iter().enumerate() {
        append(&mut lines, &text.bytes[done..token.span.start], TextFormat::simple(FONT, COMMENT));
        let format = format_of(text, number);
        let is_literal = format.background != Color32::TRANSPARENT;
        let start = lines.last().map_or(0, |line| line.length);
        append(&mut lines, &text.bytes[token.span.clone()], format);
        if is_literal && let Some(line) = lines.last_mut() {
            line.literals.push((number, start..line.length));
        }
        done = token.span.end;
    }
    append(&mut lines, &text.bytes[done..], TextFormat::simple(FONT, COMMENT));
    lines
}

fn append(lines: &mut Vec<Line>, bytes: &[u8], format: TextFormat) {
    for (number, part) in String::from_utf8_lossy(bytes).replace('\r', "").split('\n').enumerate() {
        if number > 0 {
            lines.push(Line::default());
        }
        if let Some(line) = lines.last_mut() {
            line.job.append(part, 0.0, format.clone());
            line.length += part.chars().count();
        }
    }
}

/// What can be changed has a background.
fn format_of(text: &Text, token: usize) -> TextFormat {
    let (ink, background) = match text.tokens[token].kind {
        TokenKind::Number if text.number(token).is_some() => (NUMBER, BEHIND_NUMBER),
        _ if let Some([r, g, b]) = text.color(token) => {
            let color = Color32::from_rgb(r, g, b);
            (if color.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE }, color)
        }
        TokenKind::Name if !text.curve(token).is_empty() => (ACCENT, BEHIND_CURVE),
        TokenKind::Keyword => (KEYWORD, Color32::TRANSPARENT),
        TokenKind::String => (STRING, Color32::TRANSPARENT),
        _ => (PLAIN, Color32::TRANSPARENT),
    };
    TextFormat { background, ..TextFormat::simple(FONT, ink) }
}
