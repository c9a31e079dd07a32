//! Deletes, adds and moves the members of lists, objects and blocks, with their commas and their lines.

use super::edit::{Edit, has_comment, spliced};
use super::place::written_in_place;
use super::{Left, spell};
use crate::model::value::Value;
use crate::source::written::{Entry, File, Form, Language, Span, Written};
use itertools::Itertools;
use std::ops::Range;
use std::sync::Arc;

/// Deletes members of one list or object.
pub fn delete(mut spans: Vec<Arc<Span>>) -> Vec<Edit> {
    spans.sort_by(|a, b| {
        (&a.file.real_path, a.range.start).cmp(&(&b.file.real_path, b.range.start))
    });
    // Neighbours go as one, so that no two claim the comma between them.
    let are_neighbours = |a: &Arc<Span>, b: &Arc<Span>| {
        let end = a.file.after_comma(a.range.end).unwrap_or(a.range.end);
        Arc::ptr_eq(&a.file, &b.file) && a.file.after_space(end) >= b.range.start
    };
    let delete_run = |run: &[Arc<Span>]| {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let range = first.range.start..first.file.before_space(last.range.end);
        Edit::new(
            &first.file,
            with_separator(&first.file, range, first.language),
            "",
        )
    };
    spans.chunk_by(are_neighbours).map(delete_run).collect()
}

fn with_separator(file: &File, member: Range<usize>, language: Language) -> Range<usize> {
    let (comma, previous) = (
        file.after_comma(member.end),
        file.before_space(member.start),
    );
    let end = comma.unwrap_or(member.end);
    let is_last = comma.is_none() && file.bytes[..previous].ends_with(b",");
    let start = match file.text(file.line_start(member.start)..member.start) {
        lead if language == Language::Yaml && lead.trim() == "-" && is_item(file, &member) => {
            file.after_blanks(file.line_start(member.start))
        }
        _ => member.start,
    };
    let has_own_lines = file.starts_line(start) && file.after_blanks(end) == file.line_end(end);
    let keeps_comma = language == Language::Hcl && file.starts_line(start) && file.ends_line(end);
    if is_last && !keeps_comma {
        previous - 1..end
    } else if has_own_lines {
        file.line_start(start)..file.line_range(end).end
    } else if matches!(file.bytes.get(file.after_blanks(end)), Some(b'}' | b']')) {
        let is_alone = matches!(file.bytes[..previous].last(), Some(b'{' | b'['));
        previous..if is_alone {
            file.after_blanks(end)
        } else {
            end
        }
    } else if file.after_blanks(end) == file.line_end(end) {
        // The next key of a YAML item moves up to its dash.
        match language {
            Language::Yaml if comma.is_none() => start..file.after_space(end),
            _ => file.before_blanks(start)..end,
        }
    } else {
        start..file.after_blanks(end)
    }
}

/// Whether what follows a YAML dash is the whole item, and not only its first key.
fn is_item(file: &File, member: &Range<usize>) -> bool {
    let next = file.after_space(file.line_range(member.end).end);
    let column = |at| at - file.line_start(at);
    next == file.bytes.len() || column(next) < column(member.start)
}

/// Adds entries to an object or a block, in the style of those that are `kept`.
pub fn add(object: &Written, kept: &[&Entry], added: &[(&str, &Value)]) -> Result<Edit, Left> {
    let whole = object.origin.span.as_ref().ok_or(Left::Computed(None))?;
    if is_block(object) {
        let line = |(name, value): &(&str, &Value)| {
            (spell::hcl_key(name) == *name).ok_or(Left::Layout)?;
            Ok(format!("{name} = {}", spell::value(value, Language::Hcl)?))
        };
        return append(
            whole,
            &added.iter().map(line).try_collect::<_, Vec<_>, _>()?,
        );
    }
    // A YAML block ends where its last member does, which may be edited too.
    let has_own_end = |it: &Span| it.language != Language::Yaml || !it.text().contains('\n');
    // Of a `merge`, the part that is written in the call is the least likely to be shared.
    let anchors = kept.iter().filter_map(|entry| {
        let (key, member) = (entry.key.span.as_ref()?, entry.key.member.as_ref()?);
        (member.holds(key) && key.range.start == member.range.start).then_some((key, member))
    });
    let Some((key, member)) =
        anchors.max_by_key(|(_, it)| (whole.holds(it), has_own_end(it), it.range.end))
    else {
        let whole = super::place::spelt_out(object).and_then(|it| {
            (object.member_count() == 0)
                .then_some(it)
                .ok_or(Left::Layout)
        })?;
        let entries = added
            .iter()
            .map(|(name, value)| ((*name).into(), (*value).clone()));
        let text = spell::value_at(&Value::object(entries.collect()), whole)?;
        return Ok(Edit::new(&whole.file, whole.range.clone(), text));
    };
    let (file, language) = (&member.file, member.language);
    let after_key = file.text(key.range.end..member.range.end);
    let separator = match language {
        Language::Hcl if after_key.trim_start().starts_with(':') => " : ",
        Language::Hcl => " = ",
        _ => ": ",
    };
    let entry = |(name, value): &(&str, &Value)| {
        let name = match key.text().ends_with('"') {
            true => spell::string(name, language),
            false => spell::hcl_key(name),
        };
        let text = [&name, separator, &spell::value(value, language)?].concat();
        spell::escaped(&text, member.quoting)
    };
    let entries: Vec<_> = added.iter().map(entry).try_collect()?;
    let (start, end) = (member.range.start, file.before_space(member.range.end));
    let is_in_braces = language != Language::Yaml || whole.text().starts_with('{');
    let indent = match is_in_braces {
        true => file.indentation(start).to_owned(),
        false => " ".repeat(start - file.line_start(start)),
    };
    let new_line = [file.newline(start), &indent].concat();
    let comma = file.after_comma(end).filter(|it| *it <= file.line_end(end));
    let has_own_line = file.starts_line(start) && file.ends_line(comma.unwrap_or(end));
    let (at, before, after) = if !is_in_braces || (language == Language::Hcl && has_own_line) {
        (
            file.line_end(end),
            new_line,
            if comma.is_some() { "," } else { "" },
        )
    } else if file.starts_line(start) && language != Language::Hcl {
        (end, format!(",{new_line}"), "")
    } else {
        (end, ", ".to_owned(), "")
    };
    let text: String = entries.iter().flat_map(|it| [&before, it, after]).collect();
    Ok(Edit::new(file, at..at, text))
}

fn is_block(value: &Written) -> bool {
    let is_native = (value.origin.span.as_ref()).is_some_and(|it| it.language == Language::Hcl);
    is_native && matches!(value.origin.form, Form::Block | Form::Content)
}

/// Adds lines at the end of a block.
fn append(block: &Span, lines: &[String]) -> Result<Edit, Left> {
    let (file, closer) = (&block.file, block.range.end.saturating_sub(1));
    file.starts_line(closer).ok_or(Left::Layout)?;
    let (indent, newline) = (file.indentation(closer), file.newline(closer));
    let unit = if indent.contains('\t') { "\t" } else { "  " };
    let text: String = lines
        .iter()
        .flat_map(|line| [indent, unit, line, newline])
        .collect();
    let at = file.line_start(closer);
    Ok(Edit::new(file, at..at, text))
}

/// Writes `blocks` in place of the ones of that name in `parent`.
pub fn replace_blocks(
    parent: &Written,
    name: &str,
    old: Option<&Entry>,
    blocks: &[Value],
) -> Result<Vec<Edit>, Left> {
    let whole = parent.origin.span.as_ref().filter(|_| is_block(parent));
    let whole = whole.ok_or(Left::Layout)?;
    let lines: Vec<_> = blocks
        .iter()
        .map(|it| spell::block(name, it))
        .flatten_ok()
        .try_collect()?;
    let Some(old) = old else {
        return Ok(vec![append(whole, &lines)?]);
    };
    let list = old
        .value
        .as_list()
        .map_err(|_| Left::computed(&old.value))?;
    let span = |block| match is_block(block) {
        true => written_in_place(block).cloned(),
        false => Err(Left::Layout),
    };
    let mut spans: Vec<_> = list.members.iter().map(span).try_collect()?;
    if lines.is_empty() || spans.is_empty() {
        return Ok(delete(spans));
    }
    let first = spans.remove(0);
    let (file, start) = (&first.file, first.range.start);
    let text = lines.join(&[file.newline(start), file.indentation(start)].concat());
    let mut edits = delete(spans);
    // The empty lines that led up to a block go with it.
    for edit in &mut edits {
        let previous = edit.file.before_space(edit.range.start);
        edit.range.start = edit.file.line_range(previous).end.min(edit.range.start);
    }
    edits.push(Edit::new(file, first.range.clone(), text));
    Ok(edits)
}

/// One edit that puts a list's items in another order. It takes over those of `inner` that lie within it.
pub fn reorder(items: &[Written], order: &[usize], inner: &mut Vec<Edit>) -> Result<Edit, Left> {
    let is_moved = |at: &usize| order[*at] != *at;
    let mut moved = (0..order.len()).filter(is_moved);
    let (first, last) = moved.next().zip(moved.next_back()).ok_or(Left::Differs)?;
    let member = |item: &Written| {
        item.origin
            .member
            .clone()
            .ok_or_else(|| Left::computed(item))
    };
    let spans: Vec<_> = items[first..=last].iter().map(member).try_collect()?;
    let file = spans[0].file.clone();
    let slots = slots(&file, &spans)?;
    let whole = slots[0].start..slots[slots.len() - 1].end;
    let lies_in = |edit: &Edit, range: &Range<usize>| {
        Arc::ptr_eq(&edit.file, &file)
            && range.start <= edit.range.start
            && edit.range.end <= range.end
    };
    let within = inner.extract_if(.., |edit| lies_in(edit, &whole));
    let within = within
        .sorted_by_key(|it| (it.range.start, it.range.end))
        .dedup_by(|a, b| a.identity() == b.identity())
        .collect_vec();
    let fill = |(slot, from): (&Range<usize>, &usize)| {
        let from = &slots[from - first];
        let start = within.partition_point(|it| it.range.start < from.start);
        let own = within[start..].iter().take_while(|it| lies_in(it, from));
        let text = String::from_utf8(spliced(&file, from.clone(), own));
        Ok(Edit::new(
            &file,
            slot.clone(),
            text.map_err(|_| Left::Layout)?,
        ))
    };
    let swaps: Vec<_> = slots
        .iter()
        .zip(&order[first..])
        .map(fill)
        .try_collect::<_, _, Left>()?;
    let text = String::from_utf8(spliced(&file, whole.clone(), &swaps));
    Ok(Edit::new(&file, whole, text.map_err(|_| Left::Layout)?))
}

/// The bytes that move with each item. Where there are comments, that is its lines and the comments above them.
fn slots(file: &Arc<File>, items: &[Arc<Span>]) -> Result<Vec<Range<usize>>, Left> {
    let range = |it: &Arc<Span>| it.range.start..it.file.before_space(it.range.end);
    let ranges = items.iter().map(range).collect_vec();
    let is_comment = |line: &str| {
        ["#", "//"]
            .iter()
            .any(|it| line.trim_start().starts_with(it))
    };
    let mut has_comments = false;
    for ((a, b), item) in ranges.iter().tuple_windows().zip(&items[1..]) {
        let gap = file.text(a.end..b.start);
        let is_separator = |line: &str| {
            let rest = line.trim_start_matches([' ', '\t', ',', '-']);
            rest.is_empty() || is_comment(rest)
        };
        let is_one_list =
            Arc::ptr_eq(&item.file, file) && a.end < b.start && gap.lines().all(is_separator);
        is_one_list.ok_or_else(|| Left::Computed(Some(item.location())))?;
        has_comments |= has_comment(gap);
    }
    let with_comments = |item: &Range<usize>| {
        let comma = file.after_comma(item.end);
        let mut start = file.line_start(item.start);
        let lead = file.text(start..item.start).trim();
        let has_own_lines = (lead == "-" || (lead.is_empty() && comma.is_some()))
            && file.ends_line(comma.unwrap_or(item.end));
        while start > 0 && is_comment(file.text(file.line_range(start - 1))) {
            start = file.line_start(start - 1);
        }
        has_own_lines.then(|| start..file.line_end(comma.unwrap_or(item.end)))
    };
    let by_lines: Option<Vec<_>> = ranges.iter().map(with_comments).collect();
    by_lines
        .or_else(|| (!has_comments).then_some(ranges))
        .ok_or(Left::Comment)
}
