//! What a game fills a text in with.

/// The value of a text's argument.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Argument<'a> {
    /// It is inserted as it is.
    Text(&'a str),
    /// It is written in the language's way.
    Int(i128),
    /// Likewise, with up to three digits after the point.
    Float(f64),
}

impl<'a> From<&'a str> for Argument<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a String> for Argument<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text)
    }
}

macro_rules! argument_from {
    ($variant:ident as $wide:ty: $($source:ty),*) => {$(
        impl From<$source> for Argument<'_> {
            fn from(number: $source) -> Self {
                Self::$variant(number as $wide)
            }
        }
    )*};
}

argument_from!(Int as i128: u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
argument_from!(Float as f64: f32, f64);
