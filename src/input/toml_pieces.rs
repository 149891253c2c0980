//! Cuts a TOML file into pieces that parse apart, and holds it to the limits on size.
//!
//! The parser takes some forty bytes for each that it is given. So comments and empty lines are left
//! out, and each item of a long top-level list is a document of its own.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use toml_parser::lexer::TokenKind;

use super::{Problem, SourceText, count};

/// How deep brackets may nest, and how many parts a dotted key may have.
const NESTING: usize = 64;
/// How many keys, lists and items of lists a file may have: more than the largest tree needs.
const VALUES: usize = 5_000_000;
/// What makes a document of an item from between brackets.
const BRACKETS: [&str; 2] = ["list = [", "]"];

#[derive(Default)]
pub(super) struct Pieces<'a> {
    /// All that is in no other piece. The first item of each list is here, so that the parser sees
    /// any clash of keys.
    head: List,
    /// The later items, by their list's key and whether it is written between brackets.
    lists: BTreeMap<(Cow<'a, str>, bool), List>,
}

#[derive(Default)]
struct List {
    begun: usize,
    /// Bytes of the file, each range with the number of its item. An item's tables need not adjoin.
    spans: Vec<(usize, Range<usize>)>,
}

/// A document made of parts of a file.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    around: [&'static str; 2],
    spans: &'a [(usize, Range<usize>)],
}

impl<'a> Pieces<'a> {
    /// Cuts up the top-level lists whose keys are `long`.
    pub fn cut(source: &'a SourceText, long: impl Fn(&str) -> bool) -> Result<Self, Problem> {
        let Self { mut head, mut lists } = Self::default();
        let (mut brackets, mut dots, mut values, mut filled) = (0_usize, 0, 0, false);
        // The key of a long list that is being assigned, and whether a header has ended such keys.
        let (mut assigned, mut in_tables) = (None, false);
        let mut owner = &mut head;
        for token in toml_parser::Source::new(source.text()).lex() {
            let (kind, span) = (token.kind(), token.span().start()..token.span().end());
            let is_blank = matches!(kind, TokenKind::Whitespace | TokenKind::Newline);
            if kind == TokenKind::Comment || (is_blank && !filled) {
                continue;
            }
            let is_header = kind == TokenKind::LeftSquareBracket;
            if !filled && brackets == 0 && (is_header || !in_tables) {
                let line = &source.text()[span.start..];
                let (key, next) = first_key(line);
                let is_long = long(&key);
                assigned = (is_long && next == Some(TokenKind::Equals)).then(|| key.clone());
                in_tables = is_header;
                owner = &mut head;
                if is_header && is_long {
                    let list = lists.entry((key, false)).or_default();
                    let is_item = line.starts_with("[[") && next != Some(TokenKind::Dot);
                    list.begun += usize::from(is_item);
                    if list.begun > 1 {
                        owner = list;
                    }
                }
            }
            filled = kind != TokenKind::Newline;
            match kind {
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                    assigned.take_if(|_| brackets == 0 && kind == TokenKind::LeftCurlyBracket);
                    (brackets, values) = (brackets + 1, values + 1);
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    brackets = brackets.saturating_sub(1);
                    if assigned.take_if(|_| brackets == 0).is_some() {
                        owner = &mut head;
                    }
                }
                TokenKind::Dot => dots += 1,
                TokenKind::Comma | TokenKind::Equals => (dots, values) = (0, values + 1),
                TokenKind::Newline => dots = 0,
                _ => {}
            }
            if brackets.max(dots) > NESTING {
                let cause = format!("the nesting is over the limit of {NESTING} levels");
                let remedy = "check that it is the right file, and that every bracket is closed";
                return Err(source.problem(span.start, cause, remedy));
            }
            if values > VALUES {
                let cause = format!("the file is over the limit of {}", count(VALUES, "value"));
                let remedy = "check that it is the right file, or split it";
                return Err(source.whole_problem(cause, remedy));
            }
            owner.add(span);
            if let (TokenKind::Comma, 1, Some(key)) = (kind, brackets, &assigned) {
                owner = lists.entry((key.clone(), true)).or_default();
                owner.begun += 1;
            }
        }
        Ok(Self { head, lists })
    }

    pub fn head(&self) -> Piece<'_> {
        Piece { around: [""; 2], spans: &self.head.spans }
    }

    /// A piece for each item of a list after its first. After a last comma, one may hold no item.
    pub fn later(&self, key: &str) -> impl Iterator<Item = Piece<'_>> {
        let lists = self.lists.iter().filter(move |((name, _), _)| name == key);
        lists.flat_map(|(&(_, is_bracketed), list)| {
            let around = if is_bracketed { BRACKETS } else { [""; 2] };
            list.spans.chunk_by(|a, b| a.0 == b.0).map(move |spans| Piece { around, spans })
        })
    }

    /// The last item in the file. If it leaves a bracket or a quote open, it takes in all that follows.
    pub fn last(&self) -> Option<Piece<'_>> {
        let lasts = self.lists.keys().filter_map(|(key, _)| self.later(key).last());
        lasts.max_by_key(|piece| piece.in_file(usize::MAX))
    }
}

impl List {
    fn add(&mut self, span: Range<usize>) {
        match self.spans.last_mut() {
            Some((item, last)) if *item == self.begun && last.end == span.start => {
                last.end = span.end;
            }
            _ => self.spans.push((self.begun, span)),
        }
    }
}

impl Piece<'_> {
    pub fn text(self, source: &SourceText) -> String {
        let parts = self.spans.iter().map(|(_, span)| &source.text()[span.clone()]);
        [self.around[0]].into_iter().chain(parts).chain([self.around[1]]).collect()
    }

    /// Where a byte of its text is in the file.
    pub fn in_file(self, at: usize) -> usize {
        let mut left = at.saturating_sub(self.around[0].len());
        for (_, span) in self.spans {
            if left < span.len() {
                return span.start + left;
            }
            left -= span.len();
        }
        self.spans.last().map_or(0, |(_, span)| span.end)
    }
}

/// The first key of the header or assignment that begins a text, and the token after it.
fn first_key(text: &str) -> (Cow<'_, str>, Option<TokenKind>) {
    let (source, mut key) = (toml_parser::Source::new(text), Cow::Borrowed(""));
    let skipped = [TokenKind::Whitespace, TokenKind::LeftSquareBracket];
    let mut tokens = source.lex().filter(|token| !skipped.contains(&token.kind()));
    if let Some(raw) = tokens.next().and_then(|token| source.get(token)) {
        // The parser reports a bad key when it comes to it.
        raw.decode_key(&mut key, &mut ());
    }
    (key, tokens.next().map(|token| token.kind()))
}
