//! Declaring a stored type together with its conversions to and from the type in memory. When the
//! one in memory changes, the conversion ceases to compile, and the stored form stays as it was.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::supervise::ProposalId;
use crate::world::{Heading, Point, Turn};

pub trait Store<T> {
    fn store(value: &T) -> Self;
}

pub trait Restore<T> {
    fn restore(self) -> T;
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// `struct Stored for module::Type { field "its key": StoredType, ...; optional fields }`, or
/// `enum Stored for module::Type { Variant, Variant(x: StoredType), Variant { field: StoredType } }`.
/// A variant that differs in memory gives its form there in brackets. `old` types are only read.
macro_rules! stored {
    ($($kind:tt $wire:ident for $module:ident::$name:ident $body:tt)*) => {
        $(stored!(@$kind $wire $module $name $body);)*
    };
    (@struct $wire:ident $module:ident $name:ident {
        $($field:ident $($key:literal)?: $type:ty),*
        $(; $($extra:ident $($extra_key:literal)?: $extra_type:ty),*)?
    }) => {
        #[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $wire {
            $($(#[serde(rename = $key)])? pub $field: $type,)*
            $($(#[serde(default, skip_serializing_if = "is_default" $(, rename = $extra_key)?)]
            pub $extra: $extra_type,)*)?
        }
        stored!(@convert [] $wire, $module::$name, |value| Self {
            $($field: Store::store(&value.$field),)* $($($extra: Store::store(&value.$extra),)*)?
        }, |stored| $module::$name {
            $($field: stored.$field.restore(),)* $($($extra: stored.$extra.restore(),)*)?
        });
    };
    (@enum $wire:ident $module:ident $name:ident {
        $($variant:ident $(($item:ident: $item_type:ty))?
        $({ $($field:ident $($key:literal)?: $type:ty),* })?),*
    }) => {
        stored!(@variants [] $wire $module $name {
            $($variant $(($item: $item_type))? $({ $($field $($key)?: $type),* })?
            [$module::$name::$variant $(($item))? $({ $($field),* })?]),*
        });
    };
    (@variants [$($old:ident)?] $wire:ident $module:ident $name:ident {
        $($variant:ident $(($item:ident: $item_type:ty))?
        $({ $($field:ident $($key:literal)?: $type:ty),* })? [$($form:tt)*]),*
    }) => {
        #[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $wire {
            $($variant $(($item_type))? $({ $($(#[serde(rename = $key)])? $field: $type),* })?),*
        }
        stored!(@convert [$($old)?] $wire, $module::$name, |value| match value {
            $($($form)* => Self::$variant $((Store::store($item)))?
            $({ $($field: Store::store($field)),* })?),*
        }, |stored| match stored {
            $($wire::$variant $(($item))? $({ $($field),* })? => {
                $(let $item = $item.restore();)? $($(let $field = $field.restore();)*)?
                $($form)*
            }),*
        });
    };
    (@convert [old] $wire:ty, $memory:ty, |$value:ident| $store:expr, $($restore:tt)*) => {
        stored!(@restore $wire, $memory, $($restore)*);
    };
    (@convert [] $wire:ty, $memory:ty, |$value:ident| $store:expr, $($restore:tt)*) => {
        impl Store<$memory> for $wire {
            fn store($value: &$memory) -> Self { $store }
        }
        stored!(@restore $wire, $memory, $($restore)*);
    };
    (@restore $wire:ty, $memory:ty, |$stored:ident| $restore:expr) => {
        impl Restore<$memory> for $wire {
            fn restore(self) -> $memory { let $stored = self; $restore }
        }
    };
}
pub(super) use stored;

macro_rules! as_they_are {
    ($($type:ty),*) => { $(stored!(@convert [] $type, $type, |it| Clone::clone(it), |it| it);)* };
}

as_they_are!(bool, u32, u64, usize, f64, String, [f64; 2], [f64; 3], [f64; 12]);
stored!(@convert [] f64, Turn, |turn| turn.degrees(), |it| Turn::from_degrees(it));
stored!(@convert [] f64, Heading, |heading| heading.degrees(), |it| Heading::from_degrees(it));
stored!(@convert [] [f64; 2], Point, |point| point.to_array(), |it| it.into());
stored!(@convert [] u64, ProposalId, |id| id.0, |it| ProposalId(it));

macro_rules! holders {
    ($(<$($stored:ident $memory:ident),*> $wire:ty, $type:ty, |$it:ident| $store:expr, $restore:expr;)*) => {$(
        impl<$($memory, $stored: Store<$memory>),*> Store<$type> for $wire {
            fn store($it: &$type) -> Self { $store }
        }
        impl<$($memory, $stored: Restore<$memory>),*> Restore<$type> for $wire {
            fn restore(self) -> $type { let $it = self; $restore }
        }
    )*};
}

holders! {
    <W T> Option<W>, Option<T>, |it| it.as_ref().map(W::store), it.map(W::restore);
    <W T> Box<W>, Arc<T>, |it| Box::new(W::store(it)), Arc::new(W::restore(*it));
    <W T> [Option<W>; 2], [Option<T>; 2], |it| it.each_ref().map(Store::store), it.map(Restore::restore);
    <W T> Vec<W>, Vec<T>, |it| it.iter().map(W::store).collect(), it.into_iter().map(W::restore).collect();
    <W T> Vec<W>, VecDeque<T>, |it| it.iter().map(W::store).collect(), it.into_iter().map(W::restore).collect();
    <W T> Result<W, String>, Result<T, String>, |it| it.as_ref().map(W::store).map_err(String::clone), it.map(W::restore);
    <V S, W T> (V, W), (S, T), |it| (V::store(&it.0), W::store(&it.1)), (it.0.restore(), it.1.restore());
}
