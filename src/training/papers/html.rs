//! Markup. Text becomes [`Html`] only by being escaped, so users' words cannot become anything else.

use std::fmt;

use crate::input::plain;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Html(String);

/// Like `format!`, but every argument is escaped unless it is [`Html`] already. `concat!` stops the
/// template from capturing a variable, which would not be.
macro_rules! html {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        Html::of_template(format!(concat!($template) $(, Html::from($argument))*))
    };
}
pub(super) use html;

impl Html {
    /// For [`html!`] alone.
    pub fn of_template(markup: String) -> Self {
        Self(markup)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Some texts, each on a line of its own.
    pub fn lines(texts: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        texts.into_iter().map(|text| html!("<div>{}</div>", text.into())).collect()
    }
}

impl From<&str> for Html {
    fn from(text: &str) -> Self {
        Self(quick_xml::escape::escape(plain(text)).into_owned())
    }
}

impl From<&String> for Html {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Html {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<usize> for Html {
    fn from(number: usize) -> Self {
        Self(number.to_string())
    }
}

/// A length in a drawing, to a tenth of its unit.
impl From<f64> for Html {
    fn from(length: f64) -> Self {
        Self(format!("{length:.1}"))
    }
}

impl<T: Into<Html>> From<Option<T>> for Html {
    fn from(content: Option<T>) -> Self {
        content.map(Into::into).unwrap_or_default()
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

impl fmt::Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
